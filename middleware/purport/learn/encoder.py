"""Fine-tunes an index's encoder on the past, and checks it on what was held back."""

import shutil
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from purport.embed.encoder import Encoder
from purport.embed.model import WEIGHTS, find_model
from purport.evaluate.cases import Case
from purport.evaluate.metrics import ndcg
from purport.learn.bench import Bench
from purport.learn.course import Step, Trial, compare
from purport.learn.history import Example, History, Slices, cases_of
from purport.learn.listwise import Floats
from purport.learn.train import seconded
from purport.model.errors import PurportError
from purport.model.profile import Profile

EPOCHS = 3
MOST_QUERIES, MOST_CHECKED = 50_000, 400
MINED_HITS, CHECKED_HITS = 30, 20
GOOD, BAD = 0.5, 0.25  # shares of the query's best gain


def require_trainable(profile: Profile) -> str:
    """The model to start from."""
    if not find_spec("sentence_transformers"):
        raise PurportError(
            "Training the encoder needs the train extra. Run, in purport's folder: pip install '.[train]'"
        )
    if profile.encoder is None:
        raise PurportError(f"{profile.name!r} has no vectors. Run `purport index upgrade {profile.name}` first.")
    if not (find_model(profile.encoder).tokenizer.parent / WEIGHTS).exists():
        raise PurportError(f"{profile.encoder} is not a BERT model with {WEIGHTS}, so it cannot be trained.")
    return profile.encoder


def learn_encoder(
    bench: Bench, history: History, slices: Slices, texts: Mapping[str, str], parent: Path, minutes: float, step: Step
) -> tuple[Trial, Path | None]:
    """The new model's folder, if it helps. It never sees the held-back queries, on which its weight is fitted later."""
    base = require_trainable(bench.profile)
    from purport.learn.towers import fine_tune

    step("Mining hard negatives")
    past = slices.past if history.is_judged else seconded(slices.past, lambda item: (item.query, item.product))
    examples = list(_examples(bench, cases_of(past, MOST_QUERIES, history.is_judged), texts))
    if not examples:
        raise PurportError("No product was chosen for a query by two clients, so the encoder has nothing to learn.")
    earlier = set(parent.resolve().glob("*"))
    folder = fine_tune(base, examples, parent, EPOCHS, 60 * minutes, lambda done: step(f"Fine-tuning: {done:.0%}"))
    step("Trying the encoder")
    cases, rewriter = slices.checking[:MOST_CHECKED], bench.rewriter()
    found = bench.search(bench.queries([case.query for case in cases]), CHECKED_HITS)
    hits = [list(dict.fromkeys([*best, *case.gains])) for best, case in zip(found, cases, strict=True)]
    queries = [rewriter.plan(case.query).plain_words() for case in cases]
    marks = (_marks(Encoder(model), cases, queries, hits, texts) for model in (base, str(folder)))
    trial = compare("encoder", cases, *marks)
    if not trial.kept and folder not in earlier:
        shutil.rmtree(folder)
    return trial, folder if trial.kept else None


def _examples(bench: Bench, cases: Sequence[Case], texts: Mapping[str, str]) -> Iterator[Example]:
    rewriter = bench.rewriter()
    for case, hits in zip(cases, bench.search(bench.queries([case.query for case in cases]), MINED_HITS), strict=True):
        best = max(case.gains.values())
        positives = {texts[id]: (gain / best) ** 2 for id, gain in case.gains.items() if gain >= GOOD * best}
        negatives = [texts[id] for id in hits if id in texts and case.gains.get(id, 0) < BAD * best]
        if words := rewriter.plan(case.query).plain_words():
            yield Example(words, positives, negatives)


def _marks(
    encoder: Encoder, cases: Sequence[Case], queries: list[str], hits: list[list[str]], texts: Mapping[str, str]
) -> Floats:
    """How well nearness alone orders each query's best hits and right answers."""
    ids = list({id for some in hits for id in some})
    vectors = dict(zip(ids, encoder.encode([texts.get(id, "") for id in ids]), strict=True))
    marks = []
    for case, query, some in zip(cases, encoder.encode(queries, query=True), hits, strict=True):
        nearness = Counter({id: float(vectors[id] @ query) for id in some})
        marks.append(ndcg([id for id, _ in nearness.most_common()], case.gains))
    return np.array(marks)
