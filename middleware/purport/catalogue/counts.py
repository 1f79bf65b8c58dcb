"""Keeping a table of counts within a size."""

from collections import Counter


def keep_commonest(table: Counter[str], most: int) -> None:
    """In place, and without `most_common`, whose pairs take more memory than the table itself."""
    keys = sorted(table, key=table.__getitem__, reverse=True)[:most]
    counts = [table[key] for key in keys]
    table.clear()
    dict.update(table, zip(keys, counts, strict=True))
