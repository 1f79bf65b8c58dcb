"""The sample office: mail, files, pictures, meetings, tasks and contacts, dated around today."""

import tomllib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from importlib.resources import files

from purport.model.json import Json

OFFICE = tomllib.loads(files(__package__).joinpath("office.toml").read_text(encoding="utf-8"))
USER: str = OFFICE["user"]  # who `I` and `my` are
SEARCHES: dict[str, str] = dict(OFFICE["searches"])
_DATES = ("created", "modified", "sent", "start", "due")


def office_items(now: datetime | None = None) -> Iterator[Json]:
    noon = (now or datetime.now(UTC)).replace(hour=12, minute=0, second=0, microsecond=0)
    for kind, items in OFFICE["items"].items():
        for number, item in enumerate(items, 1):
            dates = {name: (noon + timedelta(days=item[name])).isoformat() for name in _DATES if name in item}
            yield {"id": f"{kind}-{number}", "type": kind, **item, **dates}
