"""What `purport eval` does: before and after, on the site's own judgments or clicks."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click
import msgspec
from opensearchpy import OpenSearch
from rich.table import Table

from purport.cli.explain import lay_out, stored_rewriter
from purport.cli.feedback import FeedbackSource
from purport.cli.output import console, errors, print_json, progress, warn, working
from purport.engine.client import connect
from purport.evaluate.cases import Case, cases_of, sample
from purport.evaluate.products import describe
from purport.evaluate.replay import Replay
from purport.evaluate.report import Subject, render
from purport.evaluate.request import read_request
from purport.evaluate.summary import Comparison, Summary, compare, extremes, summarise
from purport.evaluate.wording import headline, rows
from purport.learn.signals import judgments_of, weigh
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.settings import Settings
from purport.render.sample import sample_request

COLOURS = {"better": "green", "worse": "red", "unclear": ""}


def run(
    index: str,
    feedback: FeedbackSource | None,
    request: Path | None,
    k: int,
    max_queries: int,
    jobs: int,
    report: Path,
    no_report: bool,
    fail_under: float | None,
    as_json: bool,
    upstream: str,
    settings: Settings,
) -> None:
    if feedback is None:
        raise click.UsageError("Name a FILE of judgments or clicks, or add --ubi.")
    if not no_report:
        _check_report(report, feedback.file, feedback.topics, request)
    site_request = read_request(request) if request else None
    client, rewriter = connect(upstream), stored_rewriter(upstream, index, settings)
    replay = Replay(client, index, rewriter, site_request or partial(sample_request, rewriter.profile), k)
    cases, by_traffic = _cases(feedback, client, rewriter.profile.name, max_queries)
    comparisons = _replayed(replay, cases, feedback, jobs)
    summary = summarise(comparisons, k)
    if as_json:
        print_json(_as_json(index, summary, comparisons))
    else:
        _print(summary)
    if not no_report:
        subject = Subject(index, str(feedback), "\n".join(lay_out(replay.request("{{query}}"))), by_traffic)
        _write_report(report, subject, summary, comparisons, replay)
    if fail_under is not None and (reached := summary.figures["ndcg"].after) < fail_under:
        raise PurportError(f"nDCG@{k} with purport is {reached:.4f}, which is under {fail_under:g}.")


def _check_report(report: Path, *inputs: Path | None) -> None:
    if not os.access(report if report.exists() else report.parent, os.W_OK):
        raise PurportError(f"{report}: the report cannot be written there. Choose another --report, or --no-report.")
    if report.exists() and any(path and report.samefile(path) for path in inputs):
        raise PurportError(f"{report}: the report would overwrite this input. Choose another --report.")


def _cases(feedback: FeedbackSource, client: OpenSearch, name: str, most: int) -> tuple[list[Case], bool]:
    """The cases, and whether they come from clicks."""
    with working(f"Reading {feedback}"):
        events, judgments = feedback.read(client, name)
        every = cases_of(judgments or judgments_of(weigh(events)), by_traffic=not judgments)
    if not (cases := [case for case in every if case.can_be_scored]):
        raise PurportError(f"{feedback}: no query has a product that was clicked, or graded above 0.")
    if judgments and len(cases) < len(every):
        warn(f"{feedback}: {len(every) - len(cases):,} queries have no product graded above 0, and are left out.")
    if len(cases) > most:
        warn(f"Replaying a sample of {most:,} of the {len(cases):,} queries. Raise --max-queries for more.")
        cases = sample(sorted(cases, key=lambda case: case.query), most)
    return cases, not judgments


def _replayed(replay: Replay, cases: list[Case], feedback: FeedbackSource, jobs: int) -> list[Comparison]:
    ids = {id for case in cases for id in case.gains}
    located = feedback.locate(replay.client, replay.index, replay.rewriter.profile, ids)
    judged_as = {document: id for id, documents in located.items() for document in documents}
    with progress() as display:
        runs = display.track(replay.both([case.query for case in cases], jobs), len(cases), description="Searching")
        comparisons = [compare(case, pair, replay.k, judged_as) for case, pair in zip(cases, runs, strict=True)]
    if refused := [one.case.query for one in comparisons if one.runs[0].result == "refused"]:
        warn(
            f"The cluster refused the site's own request for {len(refused):,} queries, such as {refused[0][:80]!r}. "
            "They count as empty."
        )
    if all(one.runs[1].result == "passed" for one in comparisons):
        warn(f"purport rewrote no search ({comparisons[0].runs[1].cause}). See docs/requests.md for what it reads.")
    return comparisons


def _print(summary: Summary) -> None:
    table = Table("", box=None, pad_edge=False)
    for heading in ("Without", "With purport", "Change", "95% interval"):
        table.add_column(heading, justify="right")
    for row in rows(summary).values():
        change = f"[{colour}]{row.change}" if (colour := COLOURS[row.verdict]) else row.change
        table.add_row(row.label, row.before, row.after, change, row.interval)
    results = ", ".join(f"{count:,} {result}" for result, count in summary.results.items())
    console.print(table, "", headline(summary), sep="\n")
    shares = f"{summary.helped:.1%} helped, {summary.harmed:.1%} harmed"
    console.print(f"Of {summary.queries:,} queries: {shares}; {results}.", markup=False, soft_wrap=True)


def _as_json(index: str, summary: Summary, comparisons: Sequence[Comparison]) -> Json:
    def brief(one: Comparison) -> Json:
        sides = {"before": one.before, "after": one.after}
        return {"query": one.case.query} | {
            name: {"ndcg": side.scores.ndcg, "hits": side.hits} for name, side in sides.items()
        }

    wins, losses = extremes(comparisons)
    return {
        "index": index,
        **msgspec.to_builtins(summary),
        "wins": [*map(brief, wins)],
        "losses": [*map(brief, losses)],
    }


def _write_report(
    path: Path, subject: Subject, summary: Summary, comparisons: Sequence[Comparison], replay: Replay
) -> None:
    shown = (id for listed in extremes(comparisons) for one in listed for id in (*one.before.hits, *one.after.hits))
    products = describe(replay.client, replay.index, replay.rewriter.profile, shown)
    path.write_text(render(subject, summary, comparisons, products), encoding="utf-8")
    errors.print(f"The report is in {path}", markup=False, soft_wrap=True)
