"""Gather copies into regions: the largest parts of a query that hold nothing else."""

from collections.abc import Iterable

from purport.request.dsl import without
from purport.request.node import GROUPS, MINIMUM, Need, Node


def regions_of(node: Node) -> list[Node]:
    """Regroups the tree so that each region is one node, and returns those nodes."""
    if not node.has_copy:
        return []
    is_field = node.kind in ("nested", "constant_score") and node.only_copies and node.context.scores
    if node.leaf or is_field or (node.only_copies and (node.kind == "nested" or node.piece)):
        node.is_region = True
    if node.is_region:
        return [node]
    if node.kind in GROUPS:
        _gather(node)
    return [region for child in node.children for region in regions_of(child)]


def _gather(node: Node) -> None:
    if len(node.children) == 1:
        return
    should = [child for child in node.children if child.need is not Need.REQUIRED]
    required = _required_copies(node)
    copies = [child for child in should if child.only_copies]
    are_alternatives = bool(should) and should[0].need is Need.ALTERNATIVE
    if node.kind == "dis_max":
        _group(node, copies, {key: node.body[key] for key in ("tie_breaker",) if key in node.body})
    elif are_alternatives and len(copies) == len(should):
        minimum = node.body.get(MINIMUM) if node.counts_matches else 1
        if _group(node, required + copies, {MINIMUM: minimum}, Need.REQUIRED):
            node.body = without(node.body, MINIMUM)
    elif required and not are_alternatives:
        _group(node, required + copies, {})
    else:
        _group(node, required, {})
        if not node.counts_matches:
            _group(node, copies, {})


def _required_copies(node: Node) -> list[Node]:
    """Less any on fewer fields than are scored: it must go on narrowing whatever replaces the others."""
    copies = [child for child in node.children if child.need is Need.REQUIRED and child.only_copies]
    if len(copies) < 2:
        return copies
    scored = sources_of(each for child in copies if child.slot == "must" for each in child.walk())
    return [child for child in copies if (child.piece and child.slot == "must") or sources_of(child.walk()) >= scored]


def _group(parent: Node, members: list[Node], body: dict[str, object], need: Need | None = None) -> bool:
    if len(members) < 2:
        return False
    first = members[0]
    need = need or first.need
    scores = any(member.slot != "filter" for member in members)
    slot = first.slot if need is not Need.REQUIRED else "must" if scores else "filter"
    context = first.context._replace(scores=parent.context.scores and scores)
    region = Node(parent.kind, None, context, body, members, slot=slot, need=need)
    region.has_copy = region.only_copies = region.is_region = True
    region.piece = first.piece if all(member.piece == first.piece for member in members) else None
    region.raw = region.holding((member, member.raw) for member in members)
    taken = set(members)
    parent.children = [
        region if child is first else child for child in parent.children if child is first or child not in taken
    ]
    return True


def searching(region: Node) -> list[Node]:
    """The copies that decide what the region matches, and the optional ones that weigh the same values."""
    copies = [node for node in region.walk() if node.leaf] if region.children else [region]
    deciding = {node for node in copies if node.context.is_optional == region.context.is_optional}
    if len(deciding) == len(copies):
        return copies
    sources = sources_of(deciding)
    return [node for node in copies if node in deciding or sources_of([node]) <= sources]


def sources_of(copies: Iterable[Node]) -> frozenset[str]:
    return frozenset().union(*{node.leaf.aim.sources for node in copies if node.leaf})


def may_hold_a_rule(region: Node) -> bool:
    """Single words that must each be in one and the same field: any of them could be the site's, such as `used`."""
    words = [child for child in region.children if child.need is Need.REQUIRED]
    if len(words) < 2 or len(words) < len(region.children):
        return False
    return all(word.piece and word.leaf and len(word.leaf.aim.sources) == 1 for word in words)


def has_phrases(copies: list[Node]) -> bool:
    """Words in quotes ask for exactly those words, whoever put the quotes there."""
    return any(node.leaf and node.leaf.dress and node.leaf.dress.keeps_phrases for node in copies)


def can_be_replaced(region: Node) -> bool:
    """Purport's clause is for whole documents and the whole text."""
    return region.context.nested_path is None and region.piece is None
