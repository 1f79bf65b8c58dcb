"""From the records of a table, or of JSON Lines, to judgments or events."""

from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any

from purport.ingest.columns import BadValue
from purport.ingest.feedback import values
from purport.ingest.feedback.layout import Layout, layout_of
from purport.ingest.rows import FileFault
from purport.model.feedback import Action, Event, Judgment


class Ignored(BadValue):
    """A sound record that says nothing of relevance."""


class Rows:
    def __init__(self, layout: Layout, topics: Mapping[str, str] | None, clock: values.Clock) -> None:
        self._layout, self._topics, self._clock = layout, topics, clock
        counts = (layout.clicks, Action.CLICK), (layout.carts, Action.CART), (layout.purchases, Action.PURCHASE)
        self._counts = [(column, action) for column, action in counts if column]

    def judgments(self, row: Mapping[Any, Any]) -> list[Judgment]:
        layout = self._layout
        if layout.grades:
            graded = list(_listed_grades(row.get(layout.grades) or {}))
        elif values.is_missing(row.get(layout.product)):
            graded = []
        elif column := layout.grade or layout.score:
            graded = [(row[layout.product], row.get(column))]
        else:  # a Quepid book has a column for each judge
            marks = [values.read_grade(mark) for name, mark in row.items() if name not in layout]
            graded = [(row[layout.product], fmean(marks) if marks else None)]
        graded = [(product, grade) for product, grade in graded if not values.is_missing(grade)]
        if not graded:
            raise Ignored("it holds no rating")
        query = self._query(row)
        return [Judgment(query, values.read_id(product), values.read_grade(grade)) for product, grade in graded]

    def events(self, row: Mapping[Any, Any]) -> list[Event]:
        layout, get = self._layout, row.get
        if (id := get(layout.product)) in (None, "", "null", "NULL", r"\N"):
            raise Ignored("it names no product")
        product, query = values.read_id(id), self._query(row)
        time = self._clock.read(get(layout.time)) if layout.time else None
        client = values.read_client(get(layout.client)) or values.read_client(get(layout.session))
        position = values.read_position(get(layout.position)) if layout.position else None
        shown = values.read_ids(get(layout.shown) or "") if layout.shown else ()
        search = str(row[layout.search]) if layout.search in row and not self._topics else None
        if not layout.action and not self._counts:
            return [Event(query, product, Action.CLICK, time, client, position, shown, search)]
        return [
            Event(query, product, action, time, client, position, shown, search, count)
            for action, count in self._actions(row)
        ]

    def _actions(self, row: Mapping[Any, Any]) -> list[tuple[Action, int]]:
        counts = [
            (action, count)
            for column, action in self._counts
            if not values.is_missing(row.get(column)) and (count := values.read_count(row[column], column))
        ]
        if (name := row.get(self._layout.action)) is not None:
            if (action := values.read_action(name)) is None:
                raise Ignored(f"its action, {str(name)[:40]!r}, is not impression, click, add_to_cart or purchase")
            return [(action, counts[0][1] if counts else 1)]
        return counts or [(Action.IMPRESSION if self._layout.clicks else Action.CLICK, 1)]

    def _query(self, row: Mapping[Any, Any]) -> str:
        if self._topics is None:
            query = values.read_query(row.get(self._layout.query))
        else:
            topic = values.read_id(row.get(self._layout.search, ""))
            if topic not in self._topics:
                raise BadValue(f"the topics have no query with the id {topic[:40]!r}")
            query = values.read_query(self._topics[topic])
        if not query:
            raise Ignored("it has no query")
        return query


def check_layout(layout: Layout, columns: list[str], has_topics: bool) -> None:
    found = f"The columns are: {', '.join(columns[:12])[:300]}."
    if not (layout.query or layout.search):
        raise FileFault(f"no column holds the query. Name it `query`. {found}")
    if not (layout.query or has_topics):
        raise FileFault("the file has the ids of queries but not their text. Name a file of both with --topics.")
    if not (layout.product or layout.grades):
        raise FileFault(f"no column holds the product's id. Name it `id`. {found}")


def _listed_grades(grades: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(grades, dict):
        yield from grades.items()
        return
    if not isinstance(grades, list) or not all(isinstance(item, dict) for item in grades):
        raise BadValue('the grades must be an object, such as {"17": 2, "40": 0}')
    for item in grades:
        layout = layout_of(item)
        yield item.get(layout.product), item.get(layout.grade or layout.score)
