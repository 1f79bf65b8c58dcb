"""What `purport learn` does."""

import time
from functools import partial
from pathlib import Path

import click
from opensearchpy import OpenSearch
from rich.table import Table

from purport.cli.explain import stored_rewriter
from purport.cli.feedback import FeedbackSource
from purport.cli.output import console, print_json, progress
from purport.embed.encoder import load_encoder
from purport.engine.client import connect
from purport.evaluate.request import read_request
from purport.index.rules import load_rules
from purport.learn.bench import Bench
from purport.learn.course import Result, Step, Trial, learn
from purport.learn.encoder import learn_encoder, require_trainable
from purport.learn.history import History, history_of, slices_of
from purport.learn.store import publish, roll_back
from purport.learn.suggest import Suggestion, rules_file, suggest
from purport.learn.train import Trainer
from purport.library.catalogues import POLL_SECONDS
from purport.model.errors import PurportError
from purport.model.profile import Profile
from purport.model.settings import Settings
from purport.render.sample import sample_request


def run(
    index: str,
    feedback: FeedbackSource | None,
    request: Path | None,
    suggestions: Path | None,
    encoder: Path | None,
    minutes: float,
    dry_run: bool,
    rollback: bool,
    as_json: bool,
    upstream: str,
    settings: Settings,
) -> None:
    if rollback == bool(feedback) or (rollback and dry_run):
        raise click.UsageError("Name a FILE of clicks or judgments, or add --ubi; or give --rollback alone.")
    if suggestions and (suggestions.exists() or not suggestions.parent.is_dir()):
        raise PurportError(f"{suggestions}: --suggestions needs a new file, in a folder that exists.")
    client, profile = connect(upstream), stored_rewriter(upstream, index, settings).profile
    if feedback is None:
        _roll_back(client, profile.name, as_json)
        return
    if encoder:
        require_trainable(profile)
    bench = _bench(client, profile, request, settings)
    with progress() as display:
        task = display.add_task(f"Reading {feedback}", total=None)
        step: Step = lambda text: display.update(task, description=text)  # noqa: E731
        history, texts = _history(bench, feedback), bench.product_texts()
        slices, trainer = slices_of(history), Trainer(bench.rewriter().plan, texts, history.is_judged)
        result = learn(bench, trainer, history, slices, step)
        suggested = suggest(history.evidence, trainer, bench.rewriter())
        trial, folder = (
            learn_encoder(bench, history, slices, texts, encoder, minutes, step) if encoder else (None, None)
        )
    if suggestions:
        suggestions.write_text(rules_file(suggested), encoding="utf-8")
    if result.learned and not dry_run:
        publish(client, profile.name, result.learned)
        time.sleep(2 * POLL_SECONDS)  # so that a script's next search finds it live
    if as_json:
        print_json(
            {
                "index": profile.name,
                "checked_queries": len(slices.checking),
                "untrained": result.untrained,
                "parts": result.trials,
                "published": bool(result.learned and not dry_run),
                "suggestions": [str(one.rule) for one in suggested],
                "encoder": {"trial": trial, "folder": folder and str(folder)} if trial else None,
            }
        )
        return
    held_back = "held-back queries" if history.is_judged else "queries of the latest clicks"
    click.echo(f"Checked on {len(slices.checking):,} {held_back}.\n")
    _print_parts(result)
    _print_outcome(index, result, dry_run)
    _print_suggestions(suggested, suggestions)
    if trial:
        _print_encoder(index, trial, folder)


def _bench(client: OpenSearch, profile: Profile, request: Path | None, settings: Settings) -> Bench:
    if "learning" in settings.off:
        raise click.UsageError("Nothing can be learned with --off learning.")
    encode = load_encoder(profile.encoder).meaning if profile.encoder and "vectors" not in settings.off else None
    site_request = read_request(request) if request else partial(sample_request, profile)
    return Bench(client, profile, site_request, settings, load_rules(client, profile.name), encode)


def _history(bench: Bench, feedback: FeedbackSource) -> History:
    name = bench.profile.name
    events, judgments = feedback.read(bench.client, name)
    ids = {one.product for one in events} | {one.product for one in judgments}
    ids.update(id for event in events for id in event.shown)
    return history_of(events, judgments, feedback.locate(bench.client, name, bench.profile, ids))


def _roll_back(client: OpenSearch, name: str, as_json: bool) -> None:
    has_model = roll_back(client, name)
    time.sleep(2 * POLL_SECONDS)
    if as_json:
        print_json({"index": name, "has_model": has_model})
    else:
        click.echo(f"{name} is back on {'the model before' if has_model else 'the untrained ranking'}.")


def _print_parts(result: Result) -> None:
    table = Table("Part", "nDCG@10", "Gain", "Error", "On new queries", "", box=None, pad_edge=False)
    table.add_row("untrained", f"{result.untrained:.3f}")
    for one in result.trials:
        table.add_row(
            one.part,
            f"{one.ndcg:.3f}",
            f"{one.gain:+.3f}",
            f"{one.error:.3f}",
            f"{one.gain_on_new:+.3f}",
            "kept" if one.kept else "left out",
        )
    console.print(table, "", sep="\n")


def _print_outcome(index: str, result: Result, dry_run: bool) -> None:
    if result.learned is None:
        click.echo("No part helped by more than chance, so nothing was changed.")
    elif dry_run:
        click.echo("Dry run: nothing was published.")
    else:
        click.echo(f"Published the parts kept, trained on all the data. To undo: purport learn {index} --rollback")


def _print_suggestions(suggested: list[Suggestion], path: Path | None) -> None:
    if path:
        click.echo(f"Synonym and spelling suggestions: {len(suggested):,}, in {path}. Check them, then import them.")
    elif suggested:
        click.echo(f"Synonym and spelling suggestions: {len(suggested):,}. Add --suggestions FILE to write them out.")


def _print_encoder(index: str, trial: Trial, folder: Path | None) -> None:
    click.echo(f"Ranking by vectors alone, the new encoder scores {trial.ndcg:.3f} ({trial.gain:+.3f}).")
    if folder:
        click.echo(f"To move to it: purport index upgrade {index} --model {folder}")
        click.echo("Then learn again without --encoder, so that the ranking weights suit it.")
    else:
        click.echo("That is no better than chance, so it was not kept.")
