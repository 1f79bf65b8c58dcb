"""The HTML report: one file, with no script and nothing fetched."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from math import ceil

from jinja2 import Environment, PackageLoader, StrictUndefined

from purport.evaluate.summary import NOTICEABLE, Comparison, Summary, extremes
from purport.evaluate.wording import headline, rows

_STEPS = 10  # bars on each side of no change


@dataclass(frozen=True, slots=True)
class Subject:
    index: str
    source: str  # of the judgments or clicks
    request: str  # as JSON
    by_traffic: bool


def render(
    subject: Subject, summary: Summary, comparisons: Sequence[Comparison], products: Mapping[str, tuple[str, str]]
) -> str:
    """`products` has the title and the price of the hits of the biggest wins and losses."""
    pages = Environment(
        loader=PackageLoader("purport.evaluate", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    wins, losses = extremes(comparisons)
    return pages.get_template("report.html").render(
        subject=subject,
        summary=summary,
        headline=headline(summary),
        rows=rows(summary),
        spread=_spread(comparisons),
        wins=wins,
        losses=losses,
        products=products,
        made=datetime.now(UTC),
    )


def _spread(comparisons: Sequence[Comparison]) -> list[int]:
    """How many queries changed by each tenth of nDCG, from the worst to the best. Unchanged ones are left out."""
    counts = [0] * (2 * _STEPS)
    for change in (one.change for one in comparisons if abs(one.change) >= NOTICEABLE):
        step = min(ceil(abs(change) * _STEPS), _STEPS)
        counts[_STEPS - 1 + step if change > 0 else _STEPS - step] += 1
    return counts
