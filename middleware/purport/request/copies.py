"""Mark the clauses that carry the typed text, and tell them from the site's own that happen to hold its words."""

from purport.request.fields import Aim
from purport.request.leaf import LOOK_UPS, Leaf
from purport.request.node import Need, Node
from purport.request.wording import WORD

_RESCORERS = ("function_score", "script_score", "boosting")


class Copies:
    def __init__(self, text: str, leaves: list[Node]) -> None:
        """`leaves` are those of the main query."""
        self.words = tuple(WORD.findall(text.casefold()))
        self._vocabulary, self._squeezed = frozenset(self.words), "".join(self.words)
        carriers = [
            (node.leaf, node.context.scores)
            for node in leaves
            if node.leaf and node.leaf.aim.sources and node.leaf.kind not in LOOK_UPS and self._carries(node.leaf)
        ]
        wordings: dict[tuple[Aim, bool], set[tuple[str, ...]]] = {}
        for leaf, scores in carriers:
            wordings.setdefault((leaf.aim, scores), set()).add(leaf.words)
        # With no prose among them, the fields that score the text are where the site searches it.
        has_prose = any(aim.is_prose for aim, _ in wordings)
        self._searched = set() if has_prose else {aim for aim, scores in wordings if scores}
        # A lone word of the text is more likely a rule, unless the site sent no more than that.
        has_whole = any(self._is_whole(leaf) for leaf, _ in carriers)
        self._split = {key for key, each in wordings.items() if len(each) > 1 or (key[1] and not has_whole)}
        self._is_fielded = all(leaf.is_fielded for leaf, _ in carriers)

    def mark(self, root: Node) -> bool:
        if self._mark_sure(root):
            self._settle(root, vouched=False)
        return root.has_copy

    def _carries(self, leaf: Leaf) -> bool:
        return self._vocabulary.issuperset(leaf.words) or "".join(leaf.words) == self._squeezed

    def _is_whole(self, leaf: Leaf) -> bool:
        return leaf.words == self.words or "".join(leaf.words) == self._squeezed

    def _mark_sure(self, node: Node) -> bool:
        leaf = node.leaf
        if leaf is None:
            for child in node.children:
                node.has_copy |= self._mark_sure(child)
        elif leaf.kind in LOOK_UPS or (leaf.is_fielded and not self._is_fielded):
            return False
        elif leaf.aim.is_prose or leaf.aim in self._searched:
            is_split = (leaf.aim, node.context.scores) in self._split
            node.has_copy = self._is_whole(leaf) or (is_split and self._carries(leaf))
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
