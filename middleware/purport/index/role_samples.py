"""Each field that has a role, with a few of its values, for a person to check."""

from opensearchpy import OpenSearch

from purport.catalogue.product import plain_text, values_at
from purport.index.documents import sample
from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.roles import PriceField, Role

_SAMPLES = 3
_OTHER_PRICES = 3


def role_samples(client: OpenSearch, profile: Profile) -> list[Json]:
    documents = sample(client, profile.name, profile.schema)

    def row(role: str, label: str, path: str, among: list[Json] = documents) -> Json:
        values = (plain_text(value).strip()[:40] for document in among for value in values_at(document, path))
        return {"role": role, "field": label, "samples": list(dict.fromkeys(filter(None, values)))[:_SAMPLES]}

    def paid(price: PriceField) -> list[Json]:
        """The nested rows that `where` picks, each as a document."""
        if not (price.nested_path and price.where):
            return documents
        parts = ({price.nested_path: part} for one in documents for part in values_at(one, price.nested_path))
        terms = [(profile.schema[name].source, str(value)) for name, value in price.where.items()]
        return [part for part in parts if all(value in map(str, values_at(part, path)) for path, value in terms)]

    rows = [row(role.value, path, path) for role in Role for path in profile.roles.of(role)]
    prices = [
        row("other price" if at else "price", _described(price), profile.schema[price.name].source, paid(price))
        for at, price in enumerate(profile.roles.prices[: 1 + _OTHER_PRICES])
    ]
    return rows[:1] + prices + rows[1:]


def _described(price: PriceField) -> str:
    notes = [
        *(["in cents"] if price.scale == 100 else []),
        *(f"{name}={value}" for name, value in price.where.items()),
        *([f"else {price.otherwise}"] if price.otherwise else []),
    ]
    return f"{price.name} ({', '.join(notes)})" if notes else price.name
