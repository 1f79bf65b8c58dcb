"""The `purport` object of a managed document."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import msgspec
from opensearchpy import OpenSearch

from purport.catalogue.pictures import PictureFacts
from purport.catalogue.product import TEXT_ROLES, plain_text, read_product, values_at
from purport.catalogue.stuffing import is_stuffed
from purport.catalogue.survey import Survey
from purport.embed.encoder import load_encoder, whole_numbers
from purport.index.gallery import Access, Gallery
from purport.index.held import digest, held_facts
from purport.index.manifest import Manifest
from purport.index.versions import Versions
from purport.model.json import Json
from purport.model.picture import PICTURE, STUFFED, Sight
from purport.model.profile import FACTS
from purport.model.roles import PriceField, Role, Roles
from purport.model.vector import VECTOR, vector_field, vector_key
from purport.resources import load_lexicon
from purport.rewrite.depictions import load_depictions

WITHOUT_VECTORS: Json = {"_source_excludes": f"{FACTS}.{VECTOR}"}
_EMBEDDED_CHARACTERS = 300
_NAMING_ROLES = (Role.BRAND, Role.CATEGORY)


def site_fields(source: Json) -> Json:
    """The document without anything that claims to be purport's."""
    return {key: value for key, value in source.items() if key.partition(".")[0] != FACTS}


def merged(stored: Json, changes: Json) -> Json:
    """What the cluster's `_update` makes of a partial document."""
    objects = {
        key: value for key, value in changes.items() if isinstance(value, dict) and isinstance(stored.get(key), dict)
    }
    return stored | changes | {key: merged(stored[key], value) for key, value in objects.items()}


def fact_sources(roles: Roles) -> list[str]:
    """The source paths that facts are read from."""
    prices = [path for price in roles.prices[:1] for path in (price.name, price.otherwise, *price.where) if path]
    return [path for role in (*TEXT_ROLES, Role.IMAGE) for path in roles.of(role)] + prices


def source_hash(source: Json, roles: Roles) -> str:
    return digest({path: values for path in fact_sources(roles) if (values := list(values_at(source, path)))})


def prices_in(source: Json, price: PriceField) -> list[float]:
    """What the product costs, or each of its variants, in whole units of the currency."""
    inside = len(price.nested_path) + 1 if price.nested_path else 0
    amounts = []
    for row in values_at(source, price.nested_path or ""):
        if all(str(value) in map(str, values_at(row, path[inside:])) for path, value in price.where.items()):
            paid = _numbers(row, price.name[inside:])
            amounts += paid if any(paid) or not price.otherwise else _numbers(row, price.otherwise[inside:])
    return sorted({amount / price.scale for amount in amounts})


def _numbers(row: Json, path: str) -> list[float]:
    texts = [str(value) for value in values_at(row, path)]
    return [float(text) for text in texts if len(text) < 30 and text.replace(".", "", 1).isdecimal()]


def embedded_text(source: Json, roles: Roles) -> str:
    """What the product is: its title, with the brand and the category where the title lacks them."""

    def first(role: Role) -> str:
        texts = (plain_text(value) for path in roles.of(role) for value in values_at(source, path))
        return " ".join(next(texts, "")[:_EMBEDDED_CHARACTERS].split())

    title = first(Role.TITLE) or first(Role.DESCRIPTION)
    brand, category = (text if text.casefold() not in title.casefold() else "" for text in map(first, _NAMING_ROLES))
    return " ".join(filter(None, [brand, title, category]))


class Enricher:
    """`holders` are the indexes whose vectors came from the same model: a text found there is not embedded again."""

    def __init__(self, client: OpenSearch, manifest: Manifest, holders: Sequence[str], gallery: Gallery) -> None:
        self._client = client
        self._holders = holders
        self._roles = manifest.roles
        self._model = manifest.encoder
        self._looks = manifest.looks
        self._has_pictures = manifest.pictures is not None
        self.gallery = gallery
        self.survey = Survey(load_lexicon())

    @classmethod
    def among(cls, client: OpenSearch, manifest: Manifest, versions: Versions, access: Access) -> "Enricher":
        """One that reuses what the versions of an index hold."""
        latest = filter(None, [versions.current, versions.unfinished])
        galleries = [each.index for each in latest if each.manifest and each.manifest.pictures]
        return cls(client, manifest, versions.holders(manifest.encoder), Gallery(client, manifest, galleries, access))

    def facts(self, id: str, source: Json, sights: Mapping[str, Sight], count: bool = False) -> Json:
        """Everything but the text's vector. `sights` are the gallery's. With `count`, the product is surveyed too."""
        product = read_product(id, source, self._roles)
        facts: Json = {"hash": source_hash(source, self._roles)}
        if self._roles.prices and (amounts := prices_in(source, self._roles.prices[0])):
            facts["price"] = amounts
        if self._has_pictures and is_stuffed(product, load_depictions()):
            facts[STUFFED] = True
        if sight := sights.get(self.gallery.key(source) or ""):
            facts[PICTURE], passages = PictureFacts(load_depictions()).read(product, sight, has_price="price" in facts)
            product = replace(product, passages=product.passages + passages)
            if self._looks and sight.look:
                facts[VECTOR] = {vector_key(self._looks): sight.look}
                facts[PICTURE]["has_look"] = True  # since facts are compared without their vectors
        findings = self.survey.read(product)
        if count:
            self.survey.count(product, findings)
        facts = self.survey.facts(findings) | facts
        if self._model and (text := embedded_text(source, self._roles)):
            facts["embedded"] = digest([self._model, text])
        return facts

    def add_vectors(self, documents: Sequence[Json]) -> int:
        """Complete the facts of each document in place. Returns how many texts had to be embedded."""
        wanting = [document for document in documents if "embedded" in document[FACTS]]
        if not self._model or not wanting:
            return 0
        by_text = {document[FACTS]["embedded"]: document for document in wanting}
        vectors = self._stored_vectors(self._model, list(by_text))
        if new := [key for key in by_text if key not in vectors]:
            rows = load_encoder(self._model).encode([embedded_text(by_text[key], self._roles) for key in new])
            vectors |= zip(new, whole_numbers(rows), strict=True)
        key = vector_key(self._model)
        for document in wanting:
            document[FACTS].setdefault(VECTOR, {})[key] = vectors[document[FACTS]["embedded"]]
        return len(new)

    def _stored_vectors(self, model: str, keys: list[str]) -> dict[str, list[int]]:
        stored = held_facts(self._client, self._holders, f"{FACTS}.embedded", keys, [vector_field(model)])
        return {facts["embedded"]: facts[VECTOR][vector_key(model)] for facts in stored if VECTOR in facts}


def is_current(stored: Json, facts: Json) -> bool:
    """Whether a stored document has these facts, vectors aside."""
    found = stored.get(FACTS)
    return isinstance(found, dict) and _stated(found) == _stated(msgspec.json.decode(msgspec.json.encode(facts)))


def _stated(facts: Json) -> Json:
    """Without the nulls by which a partial update withdraws a fact."""
    inner = {key: _stated(value) if isinstance(value, dict) else value for key, value in facts.items() if key != VECTOR}
    return {key: value for key, value in inner.items() if value is not None and value != {}}
