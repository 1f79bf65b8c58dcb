"""Example searches, made from a user's own products."""

import re
import statistics
from collections import Counter
from collections.abc import Iterator, Sequence

from purport.engine.state import StateStore
from purport.index.documents import sample
from purport.model.json import Json
from purport.model.roles import Role, Roles
from purport.proxy.playground.cards import price_of, text_of
from purport.proxy.playground.compare import compare
from purport.proxy.playground.shop import Shop
from purport.proxy.playground.trial import Asked
from purport.resources import load_lexicon
from purport.rewrite import Rewriter
from purport.understand.grammar import Grammar

KIND = "examples"  # of stored state: the searches that come with a demo's catalogue
WORD = re.compile(r"\b[^\W\d_]{4,}\b")
END_OF_NAME = re.compile(r"[(,|]| (?:-|with|for|in) ")
RUN = re.compile(r"\d+|[^\W\d_]+")
SPACE_BEFORE_UNIT = re.compile(r"(?<=\d)[ -](?=[a-z]{2})")
TITLES_READ = 200


def examples(shop: Shop) -> list[Json]:
    """Those that the index came with, or else some made from its products, the most striking first."""

    def mended(text: str) -> int:
        compared = compare(shop, Asked(text=text))
        before, after = (sum(bool(hit["breaks"]) for hit in compared[side]["hits"]) for side in ("before", "after"))
        return before - 2 * after

    if stored := StateStore(shop.client).get(KIND, shop.profile.name, dict[str, str]):
        searches = list(stored.items())
    else:
        made = searches_from(sample(shop.client, shop.index, shop.profile.schema), shop.profile.roles)
        searches = sorted(made.items(), key=lambda search: -mended(search[1]))
    return [{"label": label, "text": text} for label, text in searches]


def searches_from(products: Sequence[Json], roles: Roles) -> dict[str, str]:
    """A search for each thing that these products can show, under a heading."""
    noun = _common_noun(products, roles)
    if not noun:
        return {}
    named = [product for product in products if noun in _words(product, roles, Role.TITLE)]
    candidates = {
        "A price": _prices(noun, named, roles),
        "A size": _sizes(noun, named, roles),
        "A code, however it is spaced": _codes([*named, *products], roles),
        "Something ruled out": _exclusions(noun, named, roles),
        "A typo": _typos(noun),
    }
    return {heading: text for heading, texts in candidates.items() if (text := next(texts, None))} or {"A word": noun}


def _words(product: Json, roles: Roles, role: Role) -> list[str]:
    return list(dict.fromkeys(WORD.findall(text_of(product, roles, role).lower())))


def _common_noun(products: Sequence[Json], roles: Roles) -> str | None:
    """The title word that categories most often repeat, or else the one that most often ends a product's name."""
    in_category, last = Counter[str](), Counter[str]()
    for product in products:
        name = END_OF_NAME.split(text_of(product, roles, Role.TITLE).lower(), maxsplit=1)[0]
        words, category = WORD.findall(name), text_of(product, roles, Role.CATEGORY).lower()
        in_category.update([word for word in words if word in category][-1:])
        last.update(words[-1:])
    counts = in_category or last
    return max(counts, key=counts.__getitem__, default=None)


def _prices(noun: str, products: Sequence[Json], roles: Roles) -> Iterator[str]:
    currency = roles.currency
    if prices := [price for product in products if (price := price_of(product, roles))]:
        middle = statistics.median_low(prices)
        step = 10 ** max(len(str(int(middle))) - 2, 0)
        limit = (int(middle) // step + 1) * step
        yield f"{noun} under ${limit}" if currency in (None, "USD") else f"{noun} under {limit} {currency}"


def _sizes(noun: str, products: Sequence[Json], roles: Roles) -> Iterator[str]:
    rewriter = Rewriter()
    for product in products[:TITLES_READ]:
        for reading in rewriter.explain(text_of(product, roles, Role.TITLE))["readings"]:
            if reading["kind"] == "size":
                yield f"{noun} {SPACE_BEFORE_UNIT.sub('', reading['text'].lower())}"


def _codes(products: Sequence[Json], roles: Roles) -> Iterator[str]:
    for product in products:
        code = text_of(product, roles, Role.CODE).lower()
        runs = RUN.findall(code)
        if len(runs) > 1 and len(code) > 4 and any(run.isdecimal() for run in runs):
            yield (" " if code.isalnum() else "").join(runs)


def _exclusions(noun: str, products: Sequence[Json], roles: Roles) -> Iterator[str]:
    """Rules out something that many of the products have, but not most."""
    fillers = Grammar(load_lexicon()).fillers
    for role, negator in ((Role.INGREDIENTS, "without"), (Role.COLOUR, "not"), (Role.TITLE, "without")):
        counts = Counter(word for product in products for word in _words(product, roles, role))
        for word, count in counts.most_common():
            if count <= len(products) / 2 and word not in fillers:
                yield f"{noun} {negator} {word}"


def _typos(noun: str) -> Iterator[str]:
    for at in range(2, len(noun) - 2):
        if noun[at] != noun[at + 1]:
            yield noun[:at] + noun[at + 1] + noun[at] + noun[at + 2 :]
