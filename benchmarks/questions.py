"""Measures answers, related entities and expansion.

python benchmarks/questions.py answers [--show]              invented documents and questions, in questions.toml
python benchmarks/questions.py facts PREFIX                  questions made from the products of a catalogue
python benchmarks/questions.py expansion PREFIX [VOCABULARY]
python benchmarks/questions.py time PREFIX

PREFIX starts the names of the scoreboard's indexes, as `plain-` does.
"""

import random
import re
import statistics
import tomllib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click
from common import SCOREBOARD, UPSTREAM, catalogue, percentile, scoreboard, scratch_name, side_by_side

from purport.engine.client import connect
from purport.index.attach import attach
from purport.index.rules import attached_profile
from purport.ingest.rules.read import read_rule_file
from purport.model.json import Json
from purport.model.options import Options
from purport.model.rules import Rules
from purport.model.settings import Settings
from purport.plan.expansion import in_catalogue
from purport.rewrite import Rewriter

client = connect(UPSTREAM)
ANSWER = Options(answer=True)
SAMPLE = 100
_SIZE = r"(?<![\d./-])(\d+(?:\.\d+)?) "
# For each catalogue, a question, and the field and pattern that give its answer with no help from purport.
FACTS = [
    ("homedepot", "how wide is the {}", "title", _SIZE + r"in\. W\b"),
    ("homedepot", "how tall is the {}", "title", _SIZE + r"in\. H\b"),
    ("homedepot", "how much does the {} weigh", "title", _SIZE + r"lb\. (?!.*(?:Capacity|Load))"),
    ("homedepot", "how much does the {} hold", "title", _SIZE + r"(?:gal|qt)\."),
    ("icecat", "how much is the {}", "price", "(.+)"),
    ("icecat", "who makes the {}", "brand", "(.+)"),
    ("myntra", "what colour is the {}", "color", "(.+)"),
]


def search(index: str, body: Json) -> Json:
    reply: Json = client.search(index=index, body=body)
    return reply


def request(text: str, **options: object) -> Json:
    fields = ["title^2", "description", "brand", "model", "color"]
    return {"query": {"multi_match": {"query": text, "fields": fields, "tie_breaker": 0.3, **options}}}


def ids(index: str, body: Json) -> list[str]:
    return [hit["_id"] for hit in search(index, {**body, "_source": False})["hits"]["hits"]]


@contextmanager
def attached(documents: dict[str, list[str]], analyzer: str) -> Iterator[str]:
    with scratch_name(client) as name:
        text = {"type": "text", "analyzer": analyzer}
        client.indices.create(index=name, body={"mappings": {"properties": {"title": text, "description": text}}})
        rows = [
            ({"index": {"_id": id}}, {"title": title, "description": body}) for id, (title, body) in documents.items()
        ]
        client.bulk(index=name, body=[line for row in rows for line in row], refresh=True)
        attach(client, name)
        yield name


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--show", is_flag=True, help="List the misses of the tuning set.")
def answers(show: bool) -> None:
    sets = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    documents = {id: fields for one in sets.values() for id, fields in one["documents"].items()}
    for analyzer in ("standard", "english"):
        with attached(documents, analyzer) as index:
            profile = attached_profile(client, index)
            rewriter, unread = Rewriter(profile), Rewriter(profile, Settings(off=frozenset({"questions"})))
            for name, one in sets.items():
                firsts: dict[str, list[bool]] = {"site": [], "questions off": [], "purport": []}
                right, wrong, silent = 0, 0, []
                for text, id, expected in one["questions"]:
                    body = request(text)
                    outcome = rewriter.decide(body, partial(search, index), ANSWER)
                    answer = outcome.interpretation["answer"]
                    is_right = bool(answer) and answer["id"] == id and expected in answer["text"]
                    right, wrong = right + is_right, wrong + (bool(answer) and not is_right)
                    silent += [] if id else [not answer]
                    bodies = (body, unread.decide(body).body or body, outcome.body or body)
                    for column, sent in zip(firsts.values(), bodies, strict=True) if id else ():
                        column.append(ids(index, sent)[:1] == [id])
                    if show and name == "tuning" and not (is_right and firsts["purport"][-1] if id else not answer):
                        print(f"  {text!r}: {ids(index, bodies[2])[:2]} {answer and (answer['id'], answer['text'])}")
                print(
                    f"{analyzer}, {name}: {right} of {len(firsts['site'])} answered rightly, {wrong} wrong answers,",
                    f"silent on {sum(silent)} of {len(silent)} with no answer; right document first:",
                    ", ".join(f"{label} {statistics.mean(column):.2f}" for label, column in firsts.items()),
                )


def product_questions(name: str, asking: str, field: str, pattern: str) -> list[tuple[str, str, str]]:
    """Each names a product by the words of its title, less its numbers and the answer."""
    cases = []
    for product in catalogue(name):
        if found := re.search(pattern, str(product.get(field) or "")):
            words = [word for word in product["title"].split() if word.isalpha() and len(word) > 2]
            named = " ".join([word for word in words if word.lower() not in found[1].lower().split()][:8])
            cases += [(asking.format(named), product["id"], found[1])] * (len(words) > 4)
    return random.Random(0).sample(cases, min(SAMPLE, len(cases)))


@main.command()
@click.argument("prefix")
def facts(prefix: str) -> None:
    """Variants share their words, so an answer about another product is counted apart."""
    for name, asking, field, pattern in FACTS:
        index, counts = prefix + name, Counter[str]()
        rewriter = Rewriter(attached_profile(client, index))
        for text, id, expected in product_questions(name, asking, field, pattern):
            answer = rewriter.decide(request(text), partial(search, index), ANSWER).interpretation.get("answer")
            is_right = answer and expected.strip().lower() in answer["text"].lower()
            counts["silent" if not answer else "right" if is_right else "wrong" if answer["id"] == id else "other"] += 1
        print(f"{index}, {asking.format('X')}: {dict(counts)}")


@main.command()
@click.argument("prefix")
@click.argument("vocabulary", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--queries", default=3000, help="How many of the training judgments to use.")
def expansion(prefix: str, vocabulary: Path | None, queries: int) -> None:
    """nDCG@10 of requests that need every word, over the queries to which each kind of expansion applies."""
    index = prefix + "homedepot"
    profile, probe = attached_profile(client, index), partial(search, index)
    rules = [rule for some in read_rule_file(vocabulary).sets.values() for _, rule in some] if vocabulary else []
    rewriter = Rewriter(profile, rules=Rules({"vocabulary": tuple(in_catalogue(rules, profile.vocabulary))}))
    cases = scoreboard().read_jsonl(SCOREBOARD.parent / "data" / "homedepot-train-judgments.jsonl.gz")
    scores: dict[str, list[list[float]]] = {"feedback": [], "vocabulary": []}
    for case in random.Random(0).sample([case for case in cases if any(case["gains"].values())], queries):
        body = request(case["query"], operator="and")
        outcome = rewriter.decide(body, probe)
        for kind in scores.keys() & {one["kind"] for one in outcome.interpretation.get("relaxed", ())}:
            both = (rewriter.decide(body, probe, Options(remove=(kind,))), outcome)
            scores[kind].append([scoreboard().ndcg(ids(index, one.body or body), case["gains"]) for one in both])
    for kind, pairs in scores.items():
        if gains := [after - before for before, after in pairs]:
            print(
                f"{kind}: {len(pairs)} of {queries} queries, from {statistics.mean(pair[0] for pair in pairs):.4f}",
                f"by {statistics.mean(gains):+.4f} ± {statistics.pstdev(gains) / len(gains) ** 0.5:.4f}",
            )


@main.command()
@click.argument("prefix")
def time(prefix: str) -> None:
    name, asking, field, pattern = FACTS[4]
    index, texts = prefix + name, [text for text, _, _ in product_questions(name, asking, field, pattern)]
    profile = attached_profile(client, index)
    rewriter, unread = Rewriter(profile), Rewriter(profile, Settings(off=frozenset({"questions"})))

    def deciding(options: Options) -> Callable[[str], object]:
        return lambda text: rewriter.decide(request(text), partial(search, index), options)

    rivals = {
        "plan, questions off": unread.plan,
        "plan": rewriter.plan,
        "search, questions off": lambda text: search(index, unread.decide(request(text)).body or request(text)),
        "search": lambda text: search(index, rewriter.decide(request(text)).body or request(text)),
        "decide": deciding(Options()),
        "decide and answer": deciding(ANSWER),
        "decide and entities": deciding(Options(entities=True)),
    }
    huge = {
        "hits": {
            "hits": [{"_score": 1, "_source": {"description": "The oak desk is fine. It is 40 cm wide. " * 250_000}}]
            * 5
        }
    }
    rivals["answer from 5 hits of 10 MB, not fetched"] = lambda _: rewriter.decide(
        request("how wide is the oak desk"), lambda _: huge, ANSWER
    )
    for label, times in side_by_side(rivals, texts).items():
        print(f"{label}: p50 {statistics.median(times):.2f} ms, p95 {percentile(times, 95):.2f} ms")


if __name__ == "__main__":
    main()
