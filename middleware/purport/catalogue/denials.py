"""Denied and affirmed things: facts for a managed document, and lists of products for an attached index."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from purport.catalogue.claims import ClaimReader, Claims, Denial
from purport.model.exclusion import Denials, Revision
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.product import Product
from purport.model.roles import Role
from purport.model.text import Shape
from purport.understand.phrases import listed_words

# A query carries these lists, so they are kept short. A denial that is left out only keeps its product out too.
MOST_LISTED = 2000
_MOST_PLAIN = 100  # an index shows most plain denials by itself
_MOST_IN_ALL = 200_000
_MOST_CONTENTS = 30_000
_WORDS_AFTER_WITH = 3


class DenialAspect:
    def __init__(self, lexicon: Lexicon) -> None:
        self._reader = ClaimReader(lexicon)
        self._having = listed_words(lexicon, "negation", "having")
        self._denying: dict[str, list[Revision]] = defaultdict(list)
        self._affirming: dict[str, list[str]] = defaultdict(list)
        self._revisions = 0
        self._known = self._reader.indexed.union(*(key.split() for key in self._reader.families))
        self._stems: dict[str, set[str]] = defaultdict(set)
        self._contents: Counter[str] = Counter()

    def read(self, product: Product) -> Claims:
        return Claims(self._reader, product)

    def facts(self, found: Claims) -> Json:
        facts = {
            "denied": sorted(found.denied),
            "denied_indirectly": sorted(key for key, denial in found.denied.items() if denial is Denial.INDIRECT),
            "affirmed": sorted(found.disguised | found.ingredients()),
        }
        return {name: keys for name, keys in facts.items() if keys}

    def count(self, product: Product, found: Claims) -> None:
        self._contents.update(set(self._parts(product)))
        for passage in product.passages:
            if passage.role is not Role.DESCRIPTION:
                self._stems[passage.field].update(self._known.intersection([one.stem for one in passage.text.tokens]))
        for key in found.disguised:
            if len(self._affirming[key]) <= MOST_LISTED:
                self._affirming[key].append(product.id)
        for key, denial in found.denied.items():
            self._note_denial(key, denial, product)

    def summary(self) -> Denials:
        return Denials(
            denying={key: tuple(sorted(revisions)) for key, revisions in self._denying.items()},
            affirming={key: tuple(ids) for key, ids in self._affirming.items() if len(ids) <= MOST_LISTED},
            untold=frozenset(key for key, ids in self._affirming.items() if len(ids) > MOST_LISTED),
            stems={source: frozenset(stems) for source, stems in self._stems.items()},
            contents=dict(self._contents.most_common(_MOST_CONTENTS)),
        )

    def _note_denial(self, key: str, denial: Denial, product: Product) -> None:
        if self._revisions >= _MOST_IN_ALL and key not in self._reader.families:
            return
        revisions = self._denying[key]
        room = _MOST_PLAIN if denial is Denial.PLAIN else MOST_LISTED
        if product.index is not None and product.seq_no is not None and len(revisions) < room:
            revisions.append(Revision(product.index, product.seq_no, product.id))
            self._revisions += 1

    def _parts(self, product: Product) -> Iterator[str]:
        """The stems of its ingredients, and of the words just after `with`."""
        for passage in product.passages:
            text = passage.text
            if passage.role is Role.INGREDIENTS:
                yield from (token.stem for token in text.tokens if token.shape is Shape.WORD)
            elif not self._having.isdisjoint(text.words):
                for at in [at for at, word in enumerate(text.words, 1) if word in self._having]:
                    at += text.words[at : at + 1] in (("a",), ("an",))
                    for place in range(at, at + _WORDS_AFTER_WITH):
                        if not self._reader.negations.is_word(text, place):
                            break
                        yield text.tokens[place].stem
