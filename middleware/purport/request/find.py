"""Find the typed text in a site's request."""

from dataclasses import dataclass, replace

from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.scope import Scope
from purport.request.copies import Copies
from purport.request.dsl import Unreadable
from purport.request.leaf import MOST_CHARACTERS
from purport.request.node import Context, Node
from purport.request.places import Place, Use, places
from purport.request.regions import can_be_replaced, has_phrases, may_hold_a_rule, regions_of, searching, sources_of
from purport.request.scope import scope_of
from purport.request.tree import Parser
from purport.request.typed import typed_text

# These find or merge hits outside `query`, where a limit that wraps it would not bind them.
_OTHER_SOURCES = frozenset({"retriever", "sub_searches", "rank"})


@dataclass(frozen=True, slots=True)
class Found:
    text: str
    scope: Scope
    words: tuple[str, ...]
    query: Node
    elsewhere: tuple[tuple[Place, Node], ...]


@dataclass(frozen=True, slots=True)
class Pass:
    cause: str  # one of a few fixed labels, with nothing from the request in it


def find_text(body: Json, profile: Profile, text: str | None = None) -> Found | Pass:
    """`text` is what the shopper typed, where the site says so."""
    if not isinstance(body, dict) or not isinstance(body.get("query"), dict):
        return Pass("retriever" if isinstance(body, dict) and "retriever" in body else "no text")
    if not _OTHER_SOURCES.isdisjoint(body):
        return Pass("retriever")
    if text and len(text) > MOST_CHARACTERS:
        return Pass("text too long")
    parser = Parser(profile)
    try:
        return _find(body, profile, text, parser)
    except Unreadable as error:
        return Pass("text too long" if parser.has_long_text and str(error) == "no text" else str(error))
    except RecursionError:
        return Pass("too deep")


def _find(body: Json, profile: Profile, named: str | None, parser: Parser) -> Found:
    root = parser.parse(body["query"], Context())
    text = named.strip() if named else typed_text(parser.leaves)
    copies = Copies(text, parser.leaves)
    if not copies.mark(root, parser.leaves):
        raise Unreadable("named text not in the query" if named else "no text")
    regions = {region: searching(region) for region in regions_of(root)}
    main = max(regions, key=lambda region: _importance(region, regions[region]))
    sources = sources_of(regions[main])
    may_widen = not has_phrases(regions[main]) and (bool(named) or not may_hold_a_rule(main))
    if may_widen:
        _open(regions, main, sources)
    elsewhere = []
    for place in places(body):
        parser.leaves = []
        node = parser.parse(place.query, place.context)
        if copies.mark(node, parser.leaves):
            others = {region: searching(region) for region in regions_of(node)}
            if may_widen and place.use in (Use.FACET, Use.GLOBAL_FACET):
                _open(others, main, sources)
            elsewhere.append((place, node))
    scope = scope_of(body, profile, root, main, regions[main])
    # Only where all words are needed may one be dropped to find more.
    return Found(text, scope if may_widen else replace(scope, all_words=False), copies.words, root, tuple(elsewhere))


def _importance(region: Node, copies: list[Node]) -> tuple[bool, bool, bool, int]:
    return not region.context.is_optional, can_be_replaced(region), region.context.scores, len(sources_of(copies))


def _open(regions: dict[Node, list[Node]], main: Node, sources: frozenset[str]) -> None:
    """Purport's clause searches the main region's fields, so it goes only where the site searches them all."""
    for region, copies in regions.items():
        is_alike = region is main or (
            region.context.is_optional == main.context.is_optional and sources_of(copies) >= sources
        )
        region.is_open = is_alike and can_be_replaced(region)
