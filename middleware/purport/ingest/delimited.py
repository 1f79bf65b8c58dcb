"""CSV, TSV and their kin. A bad row costs its own line and no other."""

import csv
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from purport.ingest.lines import numbered_lines
from purport.ingest.rows import MAX_ROW_CHARS, TOO_LONG, FileFault, Record, Refused
from purport.ingest.table import SAMPLE_ROWS, Cells, Header, find_header, need_header, table_records, tidy

MAX_ROW_LINES = 5000
_DELIMITERS = ",\t;|"
_SAMPLE_LINES = 500
_ESCAPE = re.compile(r'\\(["\\])')
_OPEN_QUOTE = 'a quoted value is not closed where it should be. Close it, and write a quote inside it as ""'
_Line = tuple[int, str | None]


def delimited_records(file: TextIO, notes: list[str]) -> Iterator[Record | Refused]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARS))
    lines = numbered_lines(file)
    head: list[_Line] = []
    size = 0
    while size < MAX_ROW_CHARS and len(head) < _SAMPLE_LINES and (line := next(lines, None)):
        head.append(line)
        size += len(line[1] or "")
    samples = {delimiter: _sample(head, delimiter) for delimiter in _DELIMITERS}
    delimiter = max(samples, key=lambda delimiter: _fit(samples[delimiter]))
    header = need_header(_header(samples[delimiter]), samples[delimiter], notes)
    body = (line for line in chain(head, lines) if line[0] >= header.line)
    return table_records(_Rows(body, delimiter, _shape(header, samples[delimiter])), header, notes)


def _sample(head: list[_Line], delimiter: str) -> list[Cells]:
    rows = _Rows(head, delimiter, lambda values: None)
    return list(islice((row for row in rows if isinstance(row, Cells) and any(row.values)), SAMPLE_ROWS))


def _header(sample: list[Cells]) -> Header | None:
    """A lone name with a delimiter in it is a row that was cut at the wrong one."""
    header = find_header(sample)
    return None if header and len(header.names) == 1 and set(header.names[0]) & set(_DELIMITERS) else header


def _fit(sample: list[Cells]) -> tuple[int, ...]:
    """How well a delimiter does: in known names, and then in rows as wide as the header."""
    header = _header(sample)
    if header is None:
        return ()
    width = len(header.names)
    return header.known * (width > 1), sum(len(row.values) == width > 1 for row in sample), width


def _shape(header: Header, sample: list[Cells]) -> Callable[[list[str]], str | None]:
    """A test of a row's width. Empty cells may be added or left off at the end only where that is the file's habit."""
    width = len(header.names)
    named = max(place for place, name in enumerate(header.names, 1) if name)
    seen = Counter(len(row.values) for row in sample if row.line > header.line)
    habits = {count for count, rows in seen.items() if rows * 2 > seen.total()}
    is_trimmed = sum(rows for count, rows in seen.items() if 1 < count < named) >= max(3, seen.total() / 4)

    def fault(values: list[str]) -> str | None:
        count = len(values)
        if count in (width, named) or not any(values):
            return None
        if (is_trimmed and 1 < count < named) or (count > named and count in habits and not any(values[named:])):
            return None
        fix = "Put quotes round a value that holds the separator" if count > width else "Add the missing cells"
        return f"the row has {count} {'cell' if count == 1 else 'cells'} and the header has {width}. {fix}"

    return fault


class _Rows:
    """Reads a row in each way that its quotes could be meant, and after a bad row goes back to its second line."""

    def __init__(self, lines: Iterable[_Line], delimiter: str, fault: Callable[[list[str]], str | None]) -> None:
        self._lines, self._delimiter, self._fault = iter(lines), delimiter, fault
        self._ahead: deque[_Line] = deque()
        self._padding = re.compile(rf'" +(?={re.escape(delimiter)}|$)')
        self._reread = 0

    def __iter__(self) -> Iterator[Cells | Refused]:
        while self._ahead or self._read_ahead():
            number, text = self._ahead[0]
            values, used = self._row(text) if text is not None else (TOO_LONG, 1)
            for _ in range(used):
                self._ahead.popleft()
            if isinstance(values, list):
                yield Cells(number, values)
                continue
            yield Refused(number, values)
            if self._reread > 100 * (MAX_ROW_LINES + number):
                raise FileFault("quotes are left open all through the file. Export it again as standard CSV.", number)

    def _read_ahead(self) -> bool:
        line = next(self._lines, None)
        if line:
            self._ahead.append(line)
        return line is not None

    def _row(self, first: str) -> tuple[list[str] | str, int]:
        """The cells or the fault, and how many lines that takes."""
        if '"' not in first:
            plain = [tidy(value) for value in first.split(self._delimiter)]
            return self._fault(plain) or plain, 1
        values, used = self._attempt(str)
        if isinstance(values, list):
            return values, used
        self._reread += used
        for mend in (_doubled_quotes, lambda text: self._padding.sub('"', text)):
            mended, lines = self._attempt(mend)
            if isinstance(mended, list):
                return mended, lines
        plain = [tidy(value) for value in first.split(self._delimiter)]
        if all(map(_has_literal_quotes, plain)) and not self._fault(plain):
            return plain, 1
        return values, used if self._is_one_row(values, used) else 1

    def _attempt(self, mend: Callable[[str], str]) -> tuple[list[str] | str, int]:
        texts = map(mend, self._texts())
        reader = csv.reader(texts, delimiter=self._delimiter, strict=True, skipinitialspace=True)
        try:
            values = [tidy(value) for value in next(reader)]
        except csv.Error:
            return _OPEN_QUOTE, reader.line_num
        if reader.line_num > 1 and self._closed_by_inches(reader.line_num, len(values)):
            return _OPEN_QUOTE, reader.line_num
        return self._fault(values) or values, reader.line_num

    def _texts(self) -> Iterator[str]:
        size = 0
        for place in range(MAX_ROW_LINES):
            if place == len(self._ahead) and not self._read_ahead():
                return
            text = self._ahead[place][1]
            if text is None or (size := size + len(text)) > MAX_ROW_CHARS:
                return
            yield text

    def _later_lines(self, used: int) -> list[str]:
        return [text or "" for _, text in islice(self._ahead, 1, used)]

    def _closed_by_inches(self, used: int, width: int) -> bool:
        """Whether a stray quote ran on over whole rows, up to one that holds the likes of `24"`."""
        later = self._later_lines(used)
        is_whole = all(text.count(self._delimiter) == width - 1 for text in later)
        return is_whole and width > 1 and _has_inch_mark(later[-1])

    def _is_one_row(self, fault: str, used: int) -> bool:
        """Whether a row of the wrong width has line breaks of its own, and has taken in none of its neighbours."""
        rowlike = (text for text in self._later_lines(used) if text.count('"') % 2 == 0 or _has_inch_mark(text))
        return fault != _OPEN_QUOTE and all(
            self._fault(text.split(self._delimiter)) for text in rowlike if text.strip()
        )


def _has_inch_mark(text: str) -> bool:
    return text.count('"') == 1 and text.partition('"')[0][-1:].isdigit()


def _doubled_quotes(text: str) -> str:
    return _ESCAPE.sub(lambda escape: '""' if escape[1] == '"' else "\\", text)


def _has_literal_quotes(value: str) -> bool:
    """As in `"Weird Al" Yankovic`, from a writer that never quotes."""
    return not value.startswith('"') or (value.count('"') > 1 and not value.endswith('"'))
