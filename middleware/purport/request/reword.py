"""The site's own clauses, asking for other words."""

from purport.model.json import Json
from purport.request.node import GROUPS, MINIMUM, Need, Node
from purport.request.wording import WORD


class Rewording:
    def __init__(self, typed: tuple[str, ...], words: str) -> None:
        self._words = words.strip()
        self._typed = typed
        self._parts = set(WORD.findall(words.casefold()))

    def region(self, node: Node) -> Json:
        if self._parts and node.piece is None:
            return self._whole(node, self._words)
        if self._parts and node.piece and self._parts.issuperset(node.piece):
            return as_typed(node)
        is_spare = node.need is Need.OPTIONAL or (bool(self._parts) and node.need is Need.ALTERNATIVE)
        return {"match_none": {}} if is_spare else {"match_all": {}}

    def _whole(self, node: Node, words: str) -> Json:
        if node.leaf:
            return node.leaf.asking(words)
        if node.piece or node.kind not in GROUPS or not any(child.piece for child in node.children):
            return node.holding([(child, self._whole(child, words)) for child in node.children])
        slots = {child.slot: None for child in node.children}
        clauses = [pair for slot in slots for pair in self._per_word([c for c in node.children if c.slot == slot])]
        group = node.holding(clauses)
        body = group[node.kind]
        if str(body.get(MINIMUM)).isdecimal() and len(str(body[MINIMUM])) < 9:
            body[MINIMUM] = min(int(body[MINIMUM]), len(body.get("should", ())))
        return group

    def _per_word(self, siblings: list[Node]) -> list[tuple[Node, Json]]:
        """Groups for words that stay are kept, since sites treat numbers or last words apart; new words get a copy."""
        clauses = [
            (node, as_typed(node) if node.piece else self._whole(node, self._words))
            for node in siblings
            if node.piece is None or self._parts.issuperset(node.piece)
        ]
        # A typed word that has no group is one that the site drops.
        words = [(word, WORD.findall(word.casefold())) for word in self._words.split()]
        new = [word for word, parts in words if parts and not (clauses and set(parts).issubset(self._typed))]
        pieces = [node.piece for node in siblings if node.piece]
        model = max(pieces, key=lambda piece: piece[0].isalpha(), default=None)
        models = [node for node in siblings if model and node.piece == model]
        return clauses + [(node, self._whole(node, word)) for word in new for node in models]


def as_typed(node: Node) -> Json:
    """The site's clause, but that it never searches purport's facts."""
    raw: Json = node.raw
    if node.leaf:
        return node.leaf.as_typed() if node.leaf.aim.own_fields else raw
    clauses = [(child, as_typed(child)) for child in node.children]
    return raw if all(clause is child.raw for child, clause in clauses) else node.holding(clauses)
