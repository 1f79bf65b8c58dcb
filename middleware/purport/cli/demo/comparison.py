"""One search, as the cluster alone answers it and as purport does."""

from textwrap import shorten

from opensearchpy import OpenSearch
from rich.table import Table
from rich.text import Text

from purport.cli.demo.examples import price_of, text_of
from purport.cli.output import printable
from purport.model.json import Json
from purport.model.roles import Role, Roles

SHOWN = 3
TITLE_WIDTH = 70
SEARCHED = (Role.BRAND, Role.CATEGORY, Role.CODE, Role.DESCRIPTION)


def site_request(text: str, roles: Roles) -> Json:
    """What a shop's search box typically sends."""
    fields = [f"{path}^3" for path in roles.of(Role.TITLE)[:1]] + [path for role in SEARCHED for path in roles.of(role)]
    return {"size": SHOWN, "query": {"multi_match": {"query": text, "fields": fields, "lenient": True}}}


def compare(cluster: OpenSearch, proxy: OpenSearch, index: str, text: str, roles: Roles) -> Table:
    table = Table(box=None, show_header=False)
    table.add_column(no_wrap=True, min_width=19)
    table.add_column(justify="right", no_wrap=True, min_width=8)
    table.add_column()
    for name, client, style in (("before", cluster, "dim"), ("after", proxy, "green")):
        hits = client.search(index=index, body=site_request(text, roles))["hits"]
        # Read from the cluster, since the proxy hides the prices that purport extracted.
        products = [cluster.get(index=index, id=hit["_id"])["_source"] for hit in hits["hits"]]
        label = f"{name}: {hits['total']['value']:,} found"
        for price, title in [_describe(product, roles) for product in products] or [("", "")]:
            table.add_row(label, price, Text(title), style=style)
            label = ""
    return table


def _describe(product: Json, roles: Roles) -> tuple[str, str]:
    price, code = price_of(product), text_of(product, roles, Role.CODE)
    title = shorten(text_of(product, roles, Role.TITLE), TITLE_WIDTH, placeholder="…")
    return "" if price is None else f"{price:,.2f}", printable(f"{title} ({code})" if code else title)
