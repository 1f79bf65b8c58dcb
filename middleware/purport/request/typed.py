"""Choose the typed text among the strings of a query."""

from purport.request.dsl import Unreadable
from purport.request.fields import Aim
from purport.request.leaf import LOOK_UPS, PATTERNS, Leaf
from purport.request.node import Node


def typed_text(nodes: list[Node]) -> str:
    """The text of the first rank that has any: clauses that choose the hits come before ones that only score."""
    ranks: tuple[list[Leaf], ...] = ([], [], [], [])
    for node in nodes:
        leaf = node.leaf
        if leaf and node.context.scores and _is_candidate(leaf):
            ranks[2 * node.context.is_optional + leaf.is_fielded].append(leaf)
    for leaves in ranks:
        if leaves and (text := _choose(leaves, nodes)):
            if leaves is ranks[0] and _is_outweighed(leaves, ranks[2], nodes):
                raise Unreadable("two texts")
            return text
    raise Unreadable("no text")


def _is_outweighed(required: list[Leaf], optional: list[Leaf], everywhere: list[Node]) -> bool:
    """A lone clause on one field may be a page's own rule, where other words are looked for in more fields."""
    if len(required) > 1 or len(required[0].aim.sources) > 1:
        return False
    words = required[0].words
    rivals = [leaf for leaf in optional if leaf.aim.is_prose and not set(leaf.words) <= set(words)]
    return len(_sources(rivals)) > 1 and _echoes(words, everywhere) == 1


def _echoes(words: tuple[str, ...], everywhere: list[Node]) -> int:
    return sum(1 for node in everywhere if node.leaf and node.leaf.words == words)


def _is_candidate(leaf: Leaf) -> bool:
    if leaf.is_fielded or leaf.kind in PATTERNS:
        return leaf.aim.is_prose
    return bool(leaf.aim.sources) and leaf.kind not in LOOK_UPS


def _choose(leaves: list[Leaf], everywhere: list[Node]) -> str | None:
    if len(leaves) == 1:
        leaf = leaves[0]
        if leaf.is_fielded:
            return leaf.text if " " in leaf.text and not leaf.is_phrase else None
        return leaf.text if leaf.aim.is_prose or _could_be_typed(leaves) else None
    prose = [leaf for leaf in leaves if leaf.aim.is_prose]
    # Copies can differ in the marks that the site stripped, and the longest has lost the fewest.
    fullest = max(prose or leaves, key=lambda leaf: (len(leaf.words), len(leaf.text)))
    text, words = fullest.text, set(fullest.words)
    apart = _word_by_word(prose)
    if not words.issuperset(word for leaf in apart for word in leaf.words):
        if not _are_treated_alike(apart, leaves):
            raise Unreadable("two texts")
        text, words = " ".join(leaf.text for leaf in apart), {word for leaf in apart for word in leaf.words}
    squeezed = "".join(fullest.words)
    carriers = [leaf for leaf in leaves if words.issuperset(leaf.words) or "".join(leaf.words) == squeezed]
    rivals = set(leaves).difference(carriers)
    if rivals:
        echoes = _echoes(fullest.words, everywhere)
        is_repeated = len(_sources(carriers)) > 1 or (bool(prose) and max(echoes, len(carriers)) > 1)
        if not is_repeated or any(leaf.aim.is_prose for leaf in rivals):
            raise Unreadable("two texts")
    return text if prose or _could_be_typed(carriers) else None


def _word_by_word(leaves: list[Leaf]) -> list[Leaf]:
    """One leaf for each word, in order, where the site has the same clause for several single words."""
    runs: dict[tuple[Aim, str], list[Leaf]] = {}
    for leaf in leaves:
        if " " not in leaf.text:
            run = runs.setdefault((leaf.aim, leaf.kind), [])
            if not run or run[-1].words != leaf.words:
                run.append(leaf)
    if not runs:
        return []
    run, last = max(runs.values(), key=lambda run: len({leaf.words for leaf in run})), leaves[-1]
    if last.kind.endswith("prefix") and last.aim is run[0].aim and last.words not in {leaf.words for leaf in run}:
        run.append(last)
    words = [leaf.words for leaf in run]
    for period in range(2, len(run) + 1):
        if len(run) % period == 0 and words[period:] == words[:-period]:
            return run[:period]
    return []


def _are_treated_alike(words: list[Leaf], leaves: list[Leaf]) -> bool:
    """The words of one text are looked for in the same places. A word that is not may be a rule."""
    places: dict[tuple[str, ...], frozenset[str]] = {}
    for leaf in leaves:
        places[leaf.words] = places.get(leaf.words, frozenset()) | leaf.aim.sources
    return len({places[word.words] for word in words}) == 1


def _sources(leaves: list[Leaf]) -> set[str]:
    return {source for leaf in leaves for source in leaf.aim.sources}


def _could_be_typed(leaves: list[Leaf]) -> bool:
    """Away from any prose, one string on one field is most often the site's own: a category, or a status."""
    if len(_sources(leaves)) > 1:
        return not all(leaf.aim.is_label for leaf in leaves)
    leaf = leaves[0]
    return not leaf.aim.is_label and (leaf.aim.is_code or " " in leaf.text)
