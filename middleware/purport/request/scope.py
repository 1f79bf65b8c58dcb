"""Work out how the site searches the text."""

from typing import Any

from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.scope import Scope, SearchedField
from purport.request.dsl import boost_of, listed, mapping
from purport.request.leaf import Leaf
from purport.request.node import Need, Node
from purport.request.price import shown_price
from purport.request.restrictions import restrictions

# Beside the text in a `must`, these score each hit differently. A term or a range there adds much the same to all.
_SCORERS = frozenset({"function_score", "script_score", "rank_feature", "distance_feature", "knn", "neural"})


def scope_of(body: Json, profile: Profile, root: Node, region: Node, copies: list[Node]) -> Scope:
    """`region` is the one that matters most, and `copies` are the clauses through which it searches."""
    leaves = [node.leaf for node in copies if node.leaf]
    worded = [leaf for leaf in leaves if leaf.aim.sources]
    fields, unit_boost = _fields(copies)
    return Scope(
        fields=fields,
        unit_boost=unit_boost / region.context.boost,  # boosts around the region apply to purport's clause too
        price=shown_price(body, profile.roles.prices),
        all_words=_needs_all_words(region),
        as_you_type=bool(worded) and _completes_words(worded),
        keeps_scale=_reads_scores(body) or _competes(root),
        by_relevance=is_by_relevance(body),
        restrictions=tuple(restrictions(root)),
    )


def _fields(copies: list[Node]) -> tuple[tuple[SearchedField, ...], float]:
    """Each field at its highest boost. Phrase and prefix clauses carry bonuses, so plain ones speak first."""
    plain: dict[str, float] = {}
    bonus: dict[str, float] = {}
    analyzers: dict[str, set[str | None]] = {}
    for node in copies:
        assert node.leaf
        leaf = node.leaf
        is_plain = node.context.scores and not leaf.is_phrase and not leaf.kind.endswith("prefix")
        boosts = plain if is_plain else bonus
        weight = node.context.boost * boost_of(leaf.options.get("boost", 1))
        analyzer = leaf.options.get("analyzer")
        for name, boost in leaf.aim.boosts.items():
            boosts[name] = max(boosts.get(name, 0), boost * weight)
            if is_plain or name not in plain:
                analyzers.setdefault(name, set()).add(analyzer if isinstance(analyzer, str) else None)
    boosts = plain | {name: boost for name, boost in bonus.items() if name not in plain}
    least = min(boosts.values(), default=1) or 1
    return tuple(
        SearchedField(name, round(boost / least, 4), analyzers[name].pop() if len(analyzers[name]) == 1 else None)
        for name, boost in boosts.items()
    ), least


def _needs_all_words(node: Node) -> bool:
    if node.leaf:
        return node.piece is None and node.leaf.needs_all_words
    required = [child for child in node.children if child.need is Need.REQUIRED]
    alternatives = [child for child in node.children if child.need is Need.ALTERNATIVE]
    if len({child.piece for child in required if child.piece}) > 1 or any(map(_needs_all_words, required)):
        return True
    if len(alternatives) > 1 and node.body.get("minimum_should_match") in ("100%", len(alternatives)):
        return True
    return bool(alternatives) and all(map(_needs_all_words, alternatives))


def _completes_words(leaves: list[Leaf]) -> bool:
    """Every value that is searched is searched for unfinished words, and whole-word clauses do not outnumber those."""
    completing = [leaf for leaf in leaves if leaf.completes_words]
    if 2 * len(completing) < len(leaves):
        return False
    completed = frozenset().union(*(leaf.aim.sources for leaf in completing))
    return all(leaf.aim.sources <= completed for leaf in leaves)


def _reads_scores(body: Json) -> bool:
    scripts = [key["_script"] for key in listed(body.get("sort")) if "_script" in mapping(key)]
    return bool(body.get("min_score") or body.get("rescore") or body.get("knn")) or _uses_score(scripts)


def _competes(node: Node) -> bool:
    """Whether anything on the way to the text is added to its score, compared with it, or reads it."""
    if node.is_region or not node.has_copy or not node.context.scores:
        return False
    body = node.body
    if node.kind == "function_score" and (
        str(body.get("boost_mode", "multiply")).lower() not in ("multiply", "replace")
        or _uses_score([body.get("functions"), body.get("script_score")])
    ):
        return True
    if body.get("min_score") or (node.kind == "script_score" and _uses_score([body.get("script")])):
        return True
    for child in node.children:
        is_own = child.is_open if child.is_region else child.has_copy
        is_rival = child.need is not Need.REQUIRED or child.kind in _SCORERS or child.is_region
        if (not is_own and is_rival and child.context.scores and len(node.children) > 1) or _competes(child):
            return True
    return False


def _uses_score(parts: list[Any]) -> bool:
    """A stored script cannot be read, so it is taken to use the score."""
    if not any(parts):
        return False
    written = str(parts).replace("script_score", "")
    return "_score" in written or "{'id':" in written


def is_by_relevance(body: Json) -> bool:
    keys = listed(body.get("sort"))
    if not keys or keys[0] == "_score":
        return True
    name, order = next(iter(mapping(keys[0]).items()), ("_score" if keys[0] == {} else "", None))
    order = order.get("order") if isinstance(order, dict) else order
    return name == "_score" and str(order).lower() != "asc"
