"""Measures answers, related entities and expansion.

python benchmarks/questions.py answers [--show]      invented documents and questions, in questions.toml
python benchmarks/questions.py facts INDEX...        questions made from the products of attached indexes
python benchmarks/questions.py expansion INDEX [VOCABULARY]     INDEX holds the scoreboard's homedepot catalogue
python benchmarks/questions.py time INDEX
"""

import statistics
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click
from common import UPSTREAM, scratch_name

from purport.engine.client import connect
from purport.index.attach import attach
from purport.index.rules import attached_profile
from purport.model.json import Json
from purport.model.options import Options
from purport.model.settings import Settings
from purport.rewrite import Rewriter

client = connect(UPSTREAM)
ANSWER = Options(answer=True)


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


if __name__ == "__main__":
    main()
