"""Scores the reading of labelled office requests, with and without spaCy's pipeline.

    python benchmarks/sentences.py REQUESTS.jsonl [--show]

docs/sentences.md describes the labels. The index is the demo's office, which lists few of the people that are named.
"""

import gc
import json
import statistics
import time
from datetime import date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import click
from sklearn.metrics import f1_score

from purport.catalogue.roles import detect_roles
from purport.catalogue.schema import flatten
from purport.cli.demo.office import USER, office_items
from purport.index.fields import FieldTypes
from purport.index.surveyor import survey_here
from purport.model.limits import Limit
from purport.model.options import Options
from purport.model.profile import Profile
from purport.model.roles import Overrides
from purport.model.sentence import Person, Wanted
from purport.model.settings import Settings
from purport.resources import load_lexicon
from purport.rewrite import Rewriter
from purport.understand.parser import load_parser
from purport.understand.tokens import phrase

OPTIONS = Options(user=USER, now=datetime(2026, 3, 18, 10, tzinfo=ZoneInfo("Europe/Berlin")), time_zone="Europe/Berlin")
PARTS = ("intent", "words", "people", "when")
# Articles, prepositions and conjunctions.
LITTLE = """a an the about across after against along among around as at before behind between by during for from
in inside into near of off on onto out over per through to towards under up with within and or but that"""


def office_profile():
    items = list(office_items())
    roles, types = detect_roles(None, items, Overrides(), load_lexicon()), FieldTypes()
    for item in items:
        types.add(item)
    outline = Profile(schema=flatten({"properties": types.properties(roles)}), roles=roles)
    return survey_here(outline, ((item["id"], item, None, None) for item in items))


def read(rewriter, text):
    """A request as it is read, in the form of a label."""
    plan = rewriter.plan(text, OPTIONS)
    meanings = [reading.meaning for reading in plan.readings]
    people = [one for one in meanings if isinstance(one, Person)]
    limits = [one for one in meanings if isinstance(one, Limit) and one.on == "date"]
    lows = [date.fromisoformat(one.low[:10]) for one in limits if one.low]
    highs = [date.fromisoformat(one.high[:10]) - timedelta(days=1) for one in limits if one.high]
    return {
        "intent": next((one.kinds[0].intent.value for one in meanings if isinstance(one, Wanted)), None),
        "words": plan.words(),
        "people": [[one.role.replace("people", "with"), name] for one in people for name in one.names],
        "when": [str(max(lows, default=date.min)), str(min(highs, default=date.max))] if limits else None,
    }


def wrong_parts(label, got):
    def topic(words):
        return set(phrase(words.replace("'s", "")).split()) - set(LITTLE.split())

    def people(pairs):
        return {(role, phrase(name)) for role, name in pairs}

    right = {
        "intent": label["intent"] == got["intent"],
        "words": topic(label["words"]) == topic(got["words"]),
        "people": people(label["people"]) == people(got["people"]),
        "when": fits(label["when"], got["when"]),
    }
    return [part for part in PARTS if not right[part]]


def fits(when, days):
    if when is None or days is None:
        return when is days
    must, within = ([first or str(date.min), last or str(date.max)] for first, last in (when["must"], when["within"]))
    return within[0] <= days[0] <= must[0] and must[1] <= days[1] <= within[1]


def report(name, rewriter, labels, show):
    readings, seconds = [], []
    gc.freeze()  # as the proxy does before it forks
    for label in labels:
        started = time.process_time()
        readings.append(read(rewriter, label["text"]))
        seconds.append(time.process_time() - started)
    wrong = [wrong_parts(label, got) for label, got in zip(labels, readings, strict=True)]
    intents = [[one["intent"] or "none" for one in side] for side in (labels, readings)]
    macro, micro = (f1_score(*intents, average=average) for average in ("macro", "micro"))
    whole = wrong.count([]) / len(wrong)
    shares = ", ".join(f"{part} {1 - statistics.mean(part in one for one in wrong):.1%}" for part in PARTS)
    milliseconds = [
        1000 * one
        for one in (
            statistics.median(seconds),
            statistics.quantiles(seconds, n=100, method="inclusive")[98],
            max(seconds),
        )
    ]
    print(f"{name}: intent F1 {macro:.3f} macro, {micro:.3f} micro; wholly right {whole:.1%} ({shares})")
    print("  CPU ms a sentence: median {:.2f}, p99 {:.2f}, most {:.2f}".format(*milliseconds))
    for label, got, parts in zip(labels, readings, wrong, strict=True):
        if show and parts:
            print(
                f"  {label['text']}", *(f"    {part}: {got[part]!r}, not {label[part]!r}" for part in parts), sep="\n"
            )


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--show", is_flag=True, help="List the requests that are misread.")
def main(path, show):
    labels = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    profile = office_profile()
    print(f"{len(labels)} requests")
    report("Without the pipeline", Rewriter(profile, Settings(off=frozenset({"parser"}))), labels, show)
    if load_parser():
        report("With the pipeline", Rewriter(profile), labels, show)
    else:
        print("No pipeline is installed. `purport parser` installs it.")


if __name__ == "__main__":
    main()
