"""The figures in words, alike in the terminal and in the report."""

from typing import NamedTuple

from purport.evaluate.summary import Figure, Summary

FEW_QUERIES = 20  # below this, a bootstrap's interval is too narrow to be believed
# The label, the format of a value and of a change, and whether more is better.
_STYLES = {
    "ndcg": ("nDCG@{k}", "{:.3f}", "{:+.3f}", True),
    "mrr": ("MRR@{k}", "{:.3f}", "{:+.3f}", True),
    "recall": ("Recall@{k}", "{:.3f}", "{:+.3f}", True),
    "empty": ("Empty results", "{:.1%}", "{:+.1%}", False),
    "ms": ("Mean time", "{:.1f} ms", "{:+.1f} ms", False),
}


class Row(NamedTuple):
    label: str
    before: str
    after: str
    change: str
    interval: str
    verdict: str  # better, worse or unclear


def rows(summary: Summary) -> dict[str, Row]:
    written = {}
    for name, figure in summary.figures.items():
        label, value, change, more_is_better = _STYLES[name]
        written[name] = Row(
            label.format(k=summary.k),
            value.format(figure.before),
            value.format(figure.after),
            change.format(figure.change),
            " to ".join(map(change.format, figure.interval or ())),
            _verdict(figure, more_is_better) if summary.queries >= FEW_QUERIES else "unclear",
        )
    return written


def headline(summary: Summary) -> str:
    row = rows(summary)["ndcg"]
    start = {"better": "purport ranks better", "worse": "purport ranks worse", "unclear": "No clear difference"}
    if summary.queries < FEW_QUERIES:
        start["unclear"] = "Too few queries to be sure"
    return f"{start[row.verdict]}: {row.label} goes from {row.before} to {row.after}."


def _verdict(figure: Figure, more_is_better: bool) -> str:
    if not figure.interval or figure.interval[0] <= 0 <= figure.interval[1]:
        return "unclear"
    return "better" if (figure.change > 0) == more_is_better else "worse"
