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
from purport.understand.phrases import listed_words

KIND = "examples"  # of stored state: the searches that come with a demo's catalogue
WORD = re.compile(r"\b[^\W\d_]{4,}\b")
END_OF_NAME = re.compile(r"[(,|]| (?:-|with|for|in) ")
RUN = re.compile(r"\d+|[^\W\d_]+")
SPACE_BEFORE_UNIT = re.compile(r"(?<=\d)[ -](?=[a-z]{2}\b)")
_PROSE = (Role.TITLE, Role.DESCRIPTION, Role.INGREDIENTS)
TITLES_READ = 40
NOUNS = 8
LONGEST_TYPED = 16  # characters of a size or a code; few shoppers type more


def examples(shop: Shop) -> list[Json]:
    """Those that the index came with, or else some made from its products, the most striking first."""

    def mended(text: str) -> int:
        compared = compare(shop, Asked(text=text))
        before, after = (sum(bool(hit["breaks"]) for hit in compared[side]["hits"]) for side in ("before", "after"))
        return before - 2 * after if compared["after"]["total"] else -1

    if stored := StateStore(shop.client).get(KIND, shop.profile.name, dict[str, str]):
        searches = list(stored.items())
    else:
        made = searches_from(sample(shop.client, shop.index, shop.profile.schema), shop.profile.roles)
        searches = sorted(made.items(), key=lambda search: -mended(search[1]))
    return [{"label": label, "text": text} for label, text in searches]


def searches_from(products: Sequence[Json], roles: Roles) -> dict[str, str]:
    """A search for each thing that these products can show, under a heading, and about different things if it can."""
    nouns = _common_nouns(products, roles)
    titles = [set(_words(product, roles, Role.TITLE)) for product in products]
    named = {noun: [one for one, words in zip(products, titles, strict=True) if noun in words] for noun in nouns}
    makers = {
        "A price": _prices,
        "A size": _sizes,
        "A code, however it is spaced": _codes,
        "Something ruled out": _exclusions,
        "A colour ruled out": _colours,
        "A typo": _typos,
    }
    searches = {}
    for heading, make in makers.items():
        if made := next(((noun, text) for noun in nouns for text in make(noun, named[noun], roles)), None):
            noun, searches[heading] = made
            nouns = [*(other for other in nouns if other != noun), noun]
    return searches if searches or not nouns else {"A word": nouns[0]}


def _words(product: Json, roles: Roles, role: Role) -> list[str]:
    return list(dict.fromkeys(WORD.findall(text_of(product, roles, role).lower())))


def _common_nouns(products: Sequence[Json], roles: Roles) -> list[str]:
    """The title words that categories most often repeat, or else those that most often end a product's name."""
    in_category, last = Counter[str](), Counter[str]()
    no_nouns = _listed("colours", "names") | _listed("grammar", "never_heads")
    for product in products:
        name = END_OF_NAME.split(text_of(product, roles, Role.TITLE).lower(), maxsplit=1)[0]
        words = [word for word in WORD.findall(name) if word not in no_nouns]
        category = text_of(product, roles, Role.CATEGORY).lower()
        in_category.update([word for word in words if word in category][-1:])
        last.update(words[-1:])
    # `original` and `magenta` end names too, but only a thing is found in both the singular and the plural.
    seen = {word for product in products for role in _PROSE for word in _words(product, roles, role)}
    things = Counter(
        {word: count for word, count in last.items() if {word.removesuffix("s"), f"{word}s"} & seen - {word}}
    )
    return [noun for noun, _ in (in_category or (things if len(things) >= NOUNS / 2 else last)).most_common(NOUNS)]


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
            if reading["kind"] == "size" and len(reading["text"]) <= LONGEST_TYPED:
                yield f"{noun} {SPACE_BEFORE_UNIT.sub('', reading['text'].lower())}"


def _codes(noun: str, products: Sequence[Json], roles: Roles) -> Iterator[str]:
    for product in products:
        code = text_of(product, roles, Role.CODE).lower()
        runs = RUN.findall(code)
        if len(runs) > 1 and 4 < len(code) <= LONGEST_TYPED and any(run.isdecimal() for run in runs):
            yield (" " if code.isalnum() else "").join(runs)


def _exclusions(noun: str, products: Sequence[Json], roles: Roles) -> Iterator[str]:
    things = _listed("things", "things", "substances", "parts")
    for role in (Role.INGREDIENTS, Role.TITLE):
        words = _in_many(products, roles, role)
        yield from (f"{noun} without {word}" for word in words if word.removesuffix("s") in things)


def _colours(noun: str, products: Sequence[Json], roles: Roles) -> Iterator[str]:
    colours = _listed("colours", "names") - _listed("colours", "things")
    for role in (Role.COLOUR, Role.TITLE):
        yield from (f"{noun} not {word}" for word in _in_many(products, roles, role) if word in colours)


def _listed(topic: str, *keys: str) -> set[str]:
    return {word for key in keys for word in listed_words(load_lexicon(), topic, key)}


def _in_many(products: Sequence[Json], roles: Roles, role: Role) -> list[str]:
    """Words that many of the products have, but not most."""
    counts = Counter(word for product in products for word in _words(product, roles, role))
    return [word for word, count in counts.most_common() if len(products) / 8 <= count <= len(products) / 2]


def _typos(noun: str, products: Sequence[Json], roles: Roles) -> Iterator[str]:
    for at in range(2, len(noun) - 3):
        if noun[at] != noun[at + 1]:
            yield noun[:at] + noun[at + 1] + noun[at] + noun[at + 2 :]
