"""Mark the clauses that carry the typed text, and tell them from the site's own that happen to hold its words."""

from purport.request.fields import Aim
from purport.request.leaf import LOOK_UPS, Leaf
from purport.request.node import Need, Node
from purport.request.wording import WORD

_RESCORERS = ("function_score", "script_score", "boosting")
Family = tuple[Aim, bool]  # the clauses on the same fields that all score, or all filter


class Copies:
    def __init__(self, text: str, leaves: list[Node]) -> None:
        """`leaves` are those of the main query."""
        self.words = tuple(WORD.findall(text.casefold()))
        self._vocabulary = frozenset(self.words)
        self._whole = {"".join(self.words)}
        carriers = self._carriers(leaves)
        scoring = [leaf for leaf, scores in carriers if scores]
        # With no prose among them, the fields that score the text are where the site searches it.
        self._searched = set() if any(leaf.aim.is_prose for leaf, _ in carriers) else {leaf.aim for leaf in scoring}
        self._is_fielded = all(leaf.is_fielded for leaf, _ in carriers)
        if scoring and not any(map(self._is_whole, scoring)) and not self._split(carriers):
            # The site named the text, and searches for only some of its words.
            self._whole.add("".join(max(scoring, key=lambda leaf: len(leaf.words)).words))

    def mark(self, root: Node, leaves: list[Node]) -> bool:
        if self._mark_sure(root, self._split(self._carriers(leaves)) if len(leaves) > 1 else set()):
            self._settle(root, vouched=False)
        return root.has_copy

    def _carriers(self, leaves: list[Node]) -> list[tuple[Leaf, bool]]:
        return [
            (leaf, node.context.scores)
            for node in leaves
            if (leaf := node.leaf) and leaf.aim.sources and leaf.kind not in LOOK_UPS and self._carries(leaf)
        ]

    def _split(self, carriers: list[tuple[Leaf, bool]]) -> set[Family]:
        """The families that carry several parts of the text. A lone word of it is more likely a rule."""
        first: dict[Family, tuple[str, ...]] = {}
        return {
            (leaf.aim, scores)
            for leaf, scores in carriers
            if leaf.words != self.words and first.setdefault((leaf.aim, scores), leaf.words) != leaf.words
        }

    def _carries(self, leaf: Leaf) -> bool:
        return self._vocabulary.issuperset(leaf.words) or self._is_whole(leaf)

    def _is_whole(self, leaf: Leaf) -> bool:
        return leaf.words == self.words or "".join(leaf.words) in self._whole

    def _mark_sure(self, node: Node, split: set[Family]) -> bool:
        leaf = node.leaf
        if leaf is None:
            for child in node.children:
                node.has_copy |= self._mark_sure(child, split)
        elif leaf.kind in LOOK_UPS or (leaf.is_fielded and not self._is_fielded):
            return False
        elif leaf.aim.is_prose or leaf.aim in self._searched:
            node.has_copy = self._is_whole(leaf) or ((leaf.aim, node.context.scores) in split and self._carries(leaf))
        return node.has_copy

    def _settle(self, node: Node, vouched: bool) -> None:
        """A doubtful clause is a copy where it is an alternative to a sure one, for then it restricts nothing."""
        leaf = node.leaf
        if leaf:
            # An optional look-up by exact wording, such as past conversions, must go on seeing what was typed.
            is_wanted = vouched and (bool(leaf.aim.sources) or not node.context.is_optional)
            node.has_copy = node.only_copies = node.has_copy or (is_wanted and self._carries(leaf))
            is_most = " " in leaf.text and 2 * len(leaf.words) > len(self.words)
            node.piece = None if is_most or self._is_whole(leaf) else leaf.words
            return
        children = node.children
        has_sure_alternative = any(child.has_copy and child.need is Need.ALTERNATIVE for child in children)
        is_sure = node.has_copy
        for child in children:
            if child.need is Need.ALTERNATIVE and not node.counts_matches:
                self._settle(child, has_sure_alternative or (vouched and not is_sure))
            elif child.need is Need.OPTIONAL:
                self._settle(child, True)
            else:
                self._settle(child, vouched and not is_sure and (len(children) == 1 or child.context.scores))
        if not is_sure and not all(child.only_copies for child in children):
            for child in children:
                if child.piece and (child.need is Need.REQUIRED or node.counts_matches):
                    child.has_copy = child.only_copies = False  # beside rules, it is one of them
        pieces = {child.piece for child in children if child.has_copy}
        node.has_copy = bool(pieces)
        node.piece = pieces.pop() if len(pieces) == 1 else None
        node.only_copies = node.has_copy and all(child.only_copies for child in children) and _adds_nothing(node)


def _adds_nothing(node: Node) -> bool:
    """Whether the clause could be repeated or dropped along with the copies in it."""
    if node.kind in _RESCORERS:
        # One that wraps the whole text stays outside, where it also scores purport's clauses.
        return "min_score" not in node.body and (node.need is not Need.REQUIRED or node.piece is not None)
    return not node.body.get("must_not") and "inner_hits" not in node.body and node.kind != "pinned"
