"""Where `eval` and `learn` get their judgments or clicks."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from purport.cli.output import printable, warn
from purport.model.errors import PurportError
from purport.model.feedback import Event, Judgment

if TYPE_CHECKING:
    from opensearchpy import OpenSearch

    from purport.model.profile import Profile

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@dataclass(frozen=True, slots=True)
class FeedbackSource:
    file: Path | None  # None: the UBI records in the cluster
    topics: Path | None = None
    dates: str | None = None
    id_field: str | None = None

    def __str__(self) -> str:
        return self.file.name if self.file else "UBI records"

    def read(self, client: OpenSearch, index: str) -> tuple[list[Event], list[Judgment]]:
        """One of the two is empty. `index` is the name of the profile."""
        from purport.ingest.feedback.read import read_feedback
        from purport.proxy.ubi.store import read_stored_ubi

        notes: list[str] = []
        if self.file:
            found = list(read_feedback(self.file, self.topics, dates=self.dates, notes=notes))
        else:
            found = list(read_stored_ubi(client, index, notes))
        for note in notes:
            warn(printable(f"{self}: {note}"))
        return [one for one in found if isinstance(one, Event)], [one for one in found if isinstance(one, Judgment)]

    def locate(self, client: OpenSearch, index: str, profile: Profile, ids: set[str]) -> dict[str, list[str]]:
        """The `_id` of the documents that go by each id. Warns of ids that the index lacks."""
        from purport.evaluate.products import locate

        found = locate(client, index, profile, ids, self.id_field)
        if missing := sorted(ids - found.keys()):
            examples = ", ".join(repr(id[:40]) for id in missing[:3])
            hint = f"If they are not the documents' {self.id_field or '_id'}, name their field with --id-field."
            if not found:
                raise PurportError(f"{self}: none of its product ids, such as {examples}, is in {index}. {hint}")
            lack = f"{self}: {len(missing):,} of {len(ids):,} product ids are not in {index}, such as {examples}."
            warn(f"{lack} {hint}" if len(missing) > len(found) else lack)
        return found


def feedback_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds the argument FILE and the options about it, which the command receives as `feedback`."""

    @click.argument("file", type=_FILE, required=False)
    @click.option("--ubi", is_flag=True, help="In place of FILE, read the UBI queries and events in the cluster.")
    @click.option("--topics", type=_FILE, help="The text of each query id, for TREC qrels or a file of UBI events.")
    @click.option("--id-field", metavar="FIELD", help="The field that holds the product ids, if it is not _id.")
    @click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="How to read a date such as 03/04/2025.")
    @functools.wraps(command)
    def with_feedback(
        file: Path | None, ubi: bool, topics: Path | None, id_field: str | None, dates: str | None, **others: Any
    ) -> Any:
        if file and ubi:
            raise click.UsageError("Give FILE or --ubi, not both.")
        return command(feedback=FeedbackSource(file, topics, dates, id_field) if file or ubi else None, **others)

    return with_feedback


request_option = click.option(
    "--request",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The site's search body, with {{query}} for the text. Without it, a multi_match of the text fields.",
)
