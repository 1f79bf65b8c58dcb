"""What shoppers searched for in one index, under whichever of its names their site uses."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain, islice
from typing import Annotated

import msgspec

from purport.library import Catalogues
from purport.model.json import Json
from purport.proxy.monitoring.query_log import Record, log_indexes, read_records
from purport.proxy.monitoring.report import summarise
from purport.proxy.playground.shop import Shop

# A worker reads these between shoppers' searches, so it reads only so many.
RECORDS_REPORTED = 50_000
RECORDS_PREVIEWED = 5000
TEXTS_PREVIEWED = 500
MOST_NAMES = 1000


class Period(msgspec.Struct):
    days: Annotated[float, msgspec.Meta(gt=0, le=3650)] = 7


def report(shop: Shop, catalogues: Catalogues, period: Period) -> Json:
    summary = summarise(islice(_records(shop, catalogues, period), RECORDS_REPORTED))
    return {**msgspec.to_builtins(summary), "is_partial": summary.searches == RECORDS_REPORTED}


def commonest_texts(shop: Shop, catalogues: Catalogues) -> Iterator[str]:
    """The log is read only once the first is asked for."""
    records = islice(_records(shop, catalogues, Period()), RECORDS_PREVIEWED)
    texts = Counter(record.text for record in records if record.text)
    yield from (text for text, _ in texts.most_common(TEXTS_PREVIEWED))


def _records(shop: Shop, catalogues: Catalogues, period: Period) -> Iterator[Record]:
    if not (logs := log_indexes(shop.client)):
        return iter(())
    body = {"size": 0, "aggs": {"names": {"terms": {"field": "index", "size": MOST_NAMES}}}}
    names = [bucket["key"] for bucket in shop.client.search(index=logs, body=body)["aggregations"]["names"]["buckets"]]
    own = [name for name in names if (profile := catalogues.profile(name)) and profile.name == shop.profile.name]
    since = datetime.now(UTC) - timedelta(days=period.days)
    return chain.from_iterable(read_records(shop.client, since, name) for name in own)
