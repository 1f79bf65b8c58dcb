"""What must, must not and should match for one typed text."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from purport.model.code import Code
from purport.model.learned import Prediction
from purport.model.question import Question
from purport.model.reading import Meaning, Reading
from purport.model.size import Size
from purport.model.text import Text
from purport.understand.rules import Fired


class Origin(StrEnum):
    FORM = "form"  # the same words, spaced, accented or inflected otherwise
    CORRECTION = "correction"
    SYNONYM = "synonym"
    RELATED = "related"  # a longer or shorter word, such as `repellent` for `repel`


class Wording(NamedTuple):
    words: str
    share: float  # of the term's weight
    origin: Origin


class Term(NamedTuple):
    """One thing that the shopper asks for: a word, a size or a code."""

    first: int  # covers text.tokens[first:last]
    last: int
    typed: str
    meant: str  # as corrected
    weight: float
    products: int  # about how many have it
    others: tuple[Wording, ...] = ()
    meaning: Meaning | None = None
    is_unknown: bool = False  # no product has the word as typed
    is_aside: bool = False  # stands after `with` or `for`
    is_purpose: bool = False  # stands right after `for`


@dataclass(frozen=True, slots=True)
class Plan:
    fired: Fired  # the text after replacements, and the rules that it set off
    readings: tuple[Reading[Meaning], ...]
    binding: tuple[Reading[Meaning], ...]  # limits, bounds, exclusions, orders, and codes and colours that filter
    terms: tuple[Term, ...]
    places: tuple[int, ...]  # the tokens that say what is wanted
    head: Term | None = None  # what is being asked for
    optional: tuple[Term, ...] = ()  # terms that a hit may lack, where the site wants all words
    only_the_thing: bool = False  # hits are ordered by a field, so things that merely mention the words stay out
    is_foreign: bool = False  # most words are not the catalogue's, so what does match them may be chance
    by_meaning: bool = False  # products near the query's vector match too
    substitutes_for: str | None = None  # the title of a sold-out match
    prediction: Prediction | None = None  # from what was learned
    has_exact_hits: bool = False  # words are optional although a product or two have them all
    concepts: tuple[tuple[str, float], ...] = ()  # from those products' titles, each with a weight from 0 to 1
    relaxed: tuple[tuple[str, str], ...] = ()  # the kind of each thing given up, and its label

    @property
    def text(self) -> Text:
        return self.fired.text

    @property
    def question(self) -> Question | None:
        for reading in self.readings:
            if isinstance(reading.meaning, Question):
                return reading.meaning
        return None

    def words(self, *but: Term, corrected: bool = False) -> str:
        """What is wanted, in the shopper's own spelling unless `corrected`, leaving out some terms."""
        text = self.text
        left_out = {at for term in but for at in range(term.first, term.last)}
        meant: dict[int, str] = {}
        for term in self.terms if corrected else ():
            if term.last - term.first == 1 and term.meant != text.words[term.first]:
                meant[term.first] = f"{meant.get(term.first, '')} {term.meant}".lstrip()
        pieces: list[str] = []
        before = -2
        for at in self.places:
            if at not in left_out:
                token = text.tokens[at]
                piece = meant.get(at) or text.typed(at, at + 1)
                pieces.append(piece if token.glued and before == at - 1 else " " + piece)
                before = at
        return "".join(pieces).strip()

    def plain_words(self) -> str:
        """The corrected words, without sizes and codes. Limits and exclusions are never among them."""
        return self.words(*(term for term in self.terms if isinstance(term.meaning, Size | Code)), corrected=True)
