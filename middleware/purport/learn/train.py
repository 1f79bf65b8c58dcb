"""From evidence to the parts of a model. What each is worth is settled in `fit.py`."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from purport.learn.signals import Evidence, voters_in
from purport.model.learned import Importance, Learned, Level, Tree
from purport.plan.label_tree import MOST_PRODUCTS
from purport.plan.plan import Plan
from purport.plan.predict import ENTRY, Spellings, memory_key, spellings_of, word_stem
from purport.understand.tokens import tokenize

MOST_QUERIES = 150_000  # the most frequent
DOUBT = 2  # clicks: with so many, a query's memory counts by half
LEAST_SHARE = 0.005
POPULAR_PRODUCTS, POPULARITY_STEP = 300, 0.5  # their ids go out with every search
FASHION = 5  # what is popular changes so many times faster than what a query means
SHORTEST_ID, FEWEST_TYPED_IDS = 5, 3
_DAY = 86400


class Wanted(NamedTuple):
    """What a query asks for."""

    spellings: Spellings
    stems: frozenset[str]


class Tally(NamedTuple):
    """Of one query's products."""

    shares: dict[str, float]  # recent votes count for more
    votes: float


class Trainer:
    def __init__(self, plan: Callable[[str], Plan], texts: Mapping[str, str], is_judged: bool) -> None:
        self._is_judged = is_judged
        self.wanted = cache(lambda query: _wanted(plan(query)))
        self.stems = cache(lambda id: stems_of(texts.get(id, "")))

    def train(self, evidence: Sequence[Evidence], signals: Collection[str]) -> Learned:
        """`signals` are the fields of `Mix` that the model has to serve."""
        frequent = Counter(item.query for item in evidence).most_common(MOST_QUERIES)
        spelled = {query: spellings for query, _ in frequent if (spellings := self.wanted(query).spellings)}
        read = [item for item in evidence if item.query in spelled]
        if not self._is_judged:
            keys = {query: memory_key(spellings[-1]) for query, spellings in spelled.items()}
            read = seconded(read, lambda item: (keys[item.query], item.product))
        half_life = _half_life(evidence)
        tallies = _tallies(read, lambda query: [query], half_life)
        products = {id: at for at, id in enumerate(sorted({item.product for item in evidence}))}
        needs_products = "memory" in signals or "classifier" in signals
        return Learned(
            products=tuple(products) if needs_products else (),
            memory=_memory(read, evidence, spelled, products, half_life) if "memory" in signals else {},
            tree=_tree(tallies, spelled, products) if "classifier" in signals and tallies else None,
            popular=_popular(evidence, half_life / FASHION) if "popularity" in signals else (),
            words=self._words(tallies) if "needed" in signals else {},
        )

    def _words(self, tallies: Mapping[str, Tally]) -> dict[str, Importance]:
        asked, had, both = (defaultdict[str, float](float) for _ in range(3))
        for query, tally in tallies.items():
            stems = self.wanted(query).stems
            for stem in stems:
                asked[stem] += 1
            for id, share in tally.shares.items():
                for stem in self.stems(id):
                    had[stem] += share
                    both[stem] += share * (stem in stems)
        # Each is smoothed towards what is usual for a word that has been seen seldom.
        return {
            stem: Importance(
                (both[stem] - 0.7 * count) / (count + 1), (0.07 * had[stem] - both[stem]) / (had[stem] + 1.5)
            )
            for stem, count in asked.items()
        }


def stems_of(text: str) -> frozenset[str]:
    return frozenset(token.stem for token in tokenize(text).tokens)


def seconded(evidence: Sequence[Evidence], subject: Callable[[Evidence], object]) -> list[Evidence]:
    """Without the votes for a subject that only one client voted for."""
    first: dict[object, object] = {}
    agreed, voter_of = set(), voters_in(evidence)
    for item in evidence:
        if item.weight > 0 and (voter := voter_of(item)):
            about = subject(item)
            if first.setdefault(about, voter) != voter or item.count > 1:
                agreed.add(about)
    return [item for item in evidence if item.weight < 0 or subject(item) in agreed]


def _wanted(plan: Plan) -> Wanted:
    return Wanted(spellings_of(plan) if plan.terms else (), frozenset(filter(None, map(word_stem, plan.terms))))


def _half_life(evidence: Sequence[Evidence]) -> float:
    """A fifteenth of the log's span, since a quiet shop needs a longer memory than a busy one."""
    times = [item.time for item in evidence if item.time is not None] or [0]
    return float(np.clip(np.ptp(np.percentile(times, [1, 99])) / 15, _DAY, 60 * _DAY))


def _decayed(evidence: Sequence[Evidence], half_life: float) -> Iterator[tuple[Evidence, float]]:
    times = [item.time for item in evidence if item.time is not None] or [0]
    now = float(np.percentile(times, 99))  # not the latest, which may come from a wrong clock
    for item in evidence:
        age = 0 if item.time is None else max(now - item.time, 0)
        yield item, item.weight * 0.5 ** min(age / half_life, 30)


def _tallies(
    evidence: Sequence[Evidence], keys: Callable[[str], Collection[str]], half_life: float
) -> dict[str, Tally]:
    recent: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    votes: dict[str, float] = defaultdict(float)
    for item, weight in _decayed(evidence, half_life):
        for key in keys(item.query):
            recent[key][item.product] += weight
            votes[key] += max(item.weight, 0)
    tallies = {}
    for key, weights in recent.items():
        if total := sum(weight for weight in weights.values() if weight > 0):
            tallies[key] = Tally({id: weight / total for id, weight in weights.items() if weight > 0}, votes[key])
    return tallies


def _memory(
    read: Sequence[Evidence],
    evidence: Sequence[Evidence],
    spelled: Mapping[str, Spellings],
    products: Mapping[str, int],
    half_life: float,
) -> dict[str, bytes]:
    keys = {query: {memory_key(words) for words in spellings} for query, spellings in spelled.items()}
    memory = {}
    # Where shoppers paste ids, they will paste those of other products too.
    if len({item.product for item in evidence if item.query == item.product.lower()}) >= FEWEST_TYPED_IDS:
        ids = (id for id in products if len(id) >= SHORTEST_ID and id.isalnum() and not id.isalpha())
        memory = {id.lower(): ENTRY.pack(products[id], 0.5) for id in ids}
    for key, (shares, votes) in _tallies(read, keys.__getitem__, half_life).items():
        best = Counter(shares).most_common(MOST_PRODUCTS)
        trust = votes / (votes + DOUBT)
        memory[key] = b"".join(ENTRY.pack(products[id], trust * share) for id, share in best if share >= LEAST_SHARE)
    return memory


def _tree(tallies: Mapping[str, Tally], spelled: Mapping[str, Spellings], products: Mapping[str, int]) -> Tree:
    cells = [
        (share * math.sqrt(tally.votes), row, products[id])
        for row, tally in enumerate(tallies.values())
        for id, share in tally.shares.items()
    ]
    from scipy import sparse  # with scikit-learn it takes a second to import, and a rollback never gets here

    from purport.learn.tree import train_tree

    values, rows, columns = zip(*cells, strict=True)
    shares = sparse.csr_matrix((values, (rows, columns)), (len(tallies), len(products)), np.float32)
    return train_tree([spelled[query] for query in tallies], shares)


def _popular(evidence: Sequence[Evidence], half_life: float) -> tuple[Level, ...]:
    """In steps of the logarithm of recent votes, above that of the first product left out."""
    votes: dict[str, float] = defaultdict(float)
    for item, weight in _decayed(seconded(evidence, lambda item: item.product), half_life):
        votes[item.product] += max(weight, 0)
    best = Counter(votes).most_common(POPULAR_PRODUCTS + 1)
    floor = best[-1][1] if len(best) > POPULAR_PRODUCTS else 0
    levels = defaultdict(list)
    for id, count in best:
        levels[round(math.log((1 + count) / (1 + floor)) / POPULARITY_STEP)].append(id)
    return tuple(Level(steps * POPULARITY_STEP, tuple(ids)) for steps, ids in levels.items() if steps)
