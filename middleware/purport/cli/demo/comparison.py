"""One search, as the cluster alone answers it and as purport does."""

from textwrap import shorten

from opensearchpy import OpenSearch
from rich.table import Table
from rich.text import Text

from purport.cli.output import printable
from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.roles import Role
from purport.proxy.playground.cards import card
from purport.render.sample import sample_request

SHOWN = 3
TITLE_WIDTH = 70


def site_request(text: str, profile: Profile, user: str | None = None) -> Json:
    """What a shop's search box typically sends."""
    request = {"size": SHOWN, **sample_request(profile, text)}
    if pictures := profile.roles.of(Role.IMAGE):
        request["_source"] = {"excludes": pictures}
    return request | ({"ext": {"purport": {"user": user}}} if user else {})


def compare(cluster: OpenSearch, proxy: OpenSearch, profile: Profile, text: str, user: str | None) -> Table:
    table = Table(box=None, show_header=False)
    table.add_column(no_wrap=True, min_width=19)
    table.add_column(justify="right", no_wrap=True, min_width=8)
    table.add_column()
    request, as_user = site_request(text, profile), site_request(text, profile, user)
    for name, client, body, style in (("before", cluster, request, "dim"), ("after", proxy, as_user, "green")):
        hits = client.search(index=profile.name, body=body)["hits"]
        label = f"{name}: {hits['total']['value']:,} found"
        for price, title in [_describe(card(hit, profile.roles)) for hit in hits["hits"]] or [("", "")]:
            table.add_row(label, Text(price), Text(title), style=style)
            label = ""
    return table


def _describe(product: Json) -> tuple[str, str]:
    price = product.get("type", "") if product["price"] is None else f"{product['price']:,.2f}"
    title = shorten(product.get("title", ""), TITLE_WIDTH, placeholder="…")
    return printable(price), printable(f"{title} ({product['code']})" if "code" in product else title)
