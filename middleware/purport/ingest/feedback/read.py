"""One reader for every file of judgments or clicks. The contents tell the format."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from purport.ingest.columns import BadValue
from purport.ingest.feedback.layout import layout_of
from purport.ingest.feedback.rows import Ignored, Rows, check_layout
from purport.ingest.feedback.trec import first_line, is_qrel, qrel_records, read_topics
from purport.ingest.feedback.ubi import Joiner, is_ubi
from purport.ingest.feedback.values import Clock, DayOrMonth
from purport.ingest.files import reading
from purport.ingest.formats import open_catalogue
from purport.ingest.rows import FileFault, Record, Refused
from purport.model.feedback import Feedback
from purport.model.json import Json

MOST_FAULTY = 0.05  # a log has the odd broken line, but more than this share means that it is being misread
_SAMPLE = 2000
_Records = Iterable[Record | Refused]
_Convert = Callable[[Json], Sequence[Feedback]]


def read_feedback(
    path: Path, topics: Path | None = None, *, dates: str | None = None, notes: list[str] | None = None
) -> Iterator[Feedback]:
    """Yields judgments or events, never both, and in no set order. What was left out is added to `notes` at the end.

    `topics` gives the text of each query id: TREC topics, or the queries that go with a file of UBI events.
    """
    path, notes, clock = Path(path), [] if notes is None else notes, Clock(dates)
    topics = Path(topics) if topics else None
    with reading(path):
        first = first_line(path)
        if is_qrel(first):
            yield from _from_rows(qrel_records(path), [], topics, clock, notes)
            return
        with open_catalogue(path, notes) as (records, has_types):
            sample = list(islice(records, _SAMPLE))
            records = chain(sample, records)
            if any(isinstance(record, Record) and is_ubi(record.fields) for record in sample):
                yield from read_ubi(chain(_records(topics), records) if topics else records, notes)
            else:
                # A column that is empty in every sampled row shows only in the header.
                header = [] if has_types else re.findall(r'[^,;\t|"\s][^,;\t|"]*', first)
                yield from _from_rows(records, header, topics, clock, notes)


def read_ubi(records: _Records, notes: list[str], most_faulty: float = MOST_FAULTY) -> Iterator[Feedback]:
    joiner, tally = Joiner(Clock("mdy")), _Tally()
    yield from _converted(records, joiner.add, tally)
    for event in joiner.rest():
        if event:
            tally.kept += 1
            yield event
        else:
            tally.ignored.add(None, "it is an event with no user_query, and no query has its query_id")
    tally.close(notes, most_faulty)
    if joiner.disbelieved:
        notes.append(
            f"{joiner.disbelieved:,} actions do not count, since another id at the same address had chosen the product "
            "that day. If they are many, check that X-Forwarded-For ends with the shopper's address."
        )


def _records(path: Path) -> Iterator[Record | Refused]:
    with reading(path), open_catalogue(path, []) as (records, _):
        yield from records


def _from_rows(
    records: _Records, header: list[str], topics: Path | None, clock: Clock, notes: list[str]
) -> Iterator[Feedback]:
    records = iter(records)
    sample = list(islice(records, _SAMPLE))
    filled = [name for record in sample if isinstance(record, Record) for name in record.fields]
    columns, tally = list(dict.fromkeys(header + filled)), _Tally()
    layout = layout_of(columns)
    if filled:
        check_layout(layout, list(dict.fromkeys(filled)), topics is not None)
    rows = Rows(layout, read_topics(topics) if topics and layout.search else None, clock)
    yield from _converted(chain(sample, records), rows.judgments if layout.is_graded else rows.events, tally)
    tally.close(notes)


def _converted(records: _Records, convert: _Convert, tally: "_Tally", is_last_try: bool = False) -> Iterator[Feedback]:
    unsettled: list[Record] = []  # their dates read both ways, until a later one shows which is meant
    for record in records:
        if isinstance(record, Refused):
            tally.faulty.add(record.line, record.reason)
            continue
        try:
            found = convert(record.fields)
        except DayOrMonth as doubt:
            if is_last_try:
                raise FileFault(str(doubt), record.line) from None
            unsettled.append(record)
        except BadValue as error:
            (tally.ignored if isinstance(error, Ignored) else tally.faulty).add(record.line, str(error))
        else:
            tally.kept += len(found)
            yield from found
    if unsettled:
        yield from _converted(unsettled, convert, tally, is_last_try=True)


@dataclass
class _LeftOut:
    count: int = 0
    line: int | None = None  # with `reason`, of the first
    reason: str = ""

    def add(self, line: int | None, reason: str) -> None:
        if not self.count:
            self.line, self.reason = line, reason
        self.count += 1

    def __str__(self) -> str:
        others = f", with {self.count - 1:,} more" if self.count > 1 else ""
        return f"{f'line {self.line}' if self.line else 'a record'} was left out{others}: {self.reason}."


class _Tally:
    def __init__(self) -> None:
        self.kept, self.faulty, self.ignored = 0, _LeftOut(), _LeftOut()

    def close(self, notes: list[str], most_faulty: float = MOST_FAULTY) -> None:
        faulty, ignored = self.faulty, self.ignored
        if faulty.count > most_faulty * (self.kept + ignored.count + faulty.count):
            others = f" {faulty.count - 1:,} more cannot be read either." if faulty.count > 1 else ""
            raise FileFault(f"{faulty.reason}.{others}", faulty.line)
        if not self.kept:
            causes = (f": {left_out}" for left_out in (ignored, faulty) if left_out.count)
            raise FileFault(f"there are no judgments or clicks{next(causes, '.')}")
        notes += [str(left_out) for left_out in (faulty, ignored) if left_out.count]
