"""The words of a request that ask for something and say nothing of what: `I am looking for a`, `please`."""

from collections.abc import Iterator
from itertools import groupby

from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.reading import Evidence, Reading
from purport.model.sentence import Framing
from purport.model.text import Text
from purport.understand.draft import MARK, PREPOSITIONS, WORD, Draft
from purport.understand.limits import is_title
from purport.understand.patterns import expanded_table
from purport.understand.phrases import Phrases

_LITTLE = PREPOSITIONS | {"article", "be", "and", "or", "possessive", MARK}


class ShopFraming:
    """A shop's words are too many for loose ones to be dropped, so only whole phrases are."""

    def __init__(self, lexicon: Lexicon) -> None:
        entries = list(expanded_table(lexicon, "sentences", "shop"))
        self._openers, self._greetings, self._continuations, self._asides, self._asking = (
            Phrases(entry for entry in entries if entry[1] == key)
            for key in ("openers", "greetings", "continuations", "asides", "asking")
        )
        self.first_words = frozenset({*self._openers.starts, *self._greetings.starts, *self._asking.starts})

    def __call__(self, text: Text, profile: Profile) -> Iterator[Reading[Framing]]:
        last = self._opening(text)
        asides = list(self._asides.find(text.words[last:])) if last or self._asking.at(text.words, 0) else []
        is_framed = last or any(aside.last > aside.first + 1 for aside in asides)  # unlike `how I met your mother`
        # `Show Me Your Mumu` and `I Want My Hat Back` are on the shelf.
        if last == len(text.words) or not is_framed or is_title(text, 0, max(last, 2), profile):
            return
        if last and self._asking.at(text.words, 0):
            yield from _hints(text, 0, last)  # the reader of questions may have a use for it
        else:
            yield _framing(text, 0, last or 1, Evidence.WORDING)
        for aside in asides:
            yield _framing(text, last + aside.first, last + aside.last, Evidence.HINT)

    def _opening(self, text: Text) -> int:
        """Where the opening ends, or 0."""
        at = last = 0
        while at < len(text.words):
            tables = (self._openers, self._continuations if last else self._greetings)
            if found := max(
                filter(None, (table.at(text.words, at) for table in tables)), key=lambda one: one.last, default=None
            ):
                at = found.last
                last = last if found.value == "greetings" else at
            elif text.words[at] in ",!:":
                at += 1
            else:
                break
        return last


def leftovers(draft: Draft) -> Iterator[Reading[Framing]]:
    """All that no step has read, but for the topic's words and the little ones between them."""
    _drop_preamble(draft)
    read = {at for reading in draft.readings for at in range(reading.first, reading.last)}

    def is_framing(at: int) -> bool:
        if at in read or draft.tag(at) in (WORD, "kind") or (draft.tag(at) == "not" and draft.is_a(at, "negators")):
            return False
        neighbours = draft.tag(draft.before(at, _LITTLE)), draft.tag(draft.after(at, _LITTLE))
        if draft.tag(at) == MARK:
            return draft.words[at] in ",.?!:;" and neighbours != (WORD, WORD)
        return draft.tag(at) not in _LITTLE or neighbours != (WORD, WORD)

    for is_dropped, run in groupby(range(len(draft.words)), is_framing):
        places = list(run)
        if is_dropped and any(draft.tag(at) != MARK for at in places):
            yield from _hints(draft.text, places[0], places[-1] + 1)


def _drop_preamble(draft: Draft) -> None:
    """Whatever verb has the item as its object is framing, listed or not: `would you rustle up the slides`."""
    kind = draft.tags.index("kind") if "kind" in draft.tags else 0
    determiner = draft.before(kind, frozenset({WORD, "time", "possessive"}))
    if draft.tag(determiner) == "article" or draft.is_a(determiner, "speakers"):
        start = draft.before(determiner, frozenset(draft.tags) - {MARK} - PREPOSITIONS | {"to"}) + 1
        if draft.tag(start - 1) not in PREPOSITIONS and "article" not in draft.tags[start : determiner - 1]:
            draft.tags[start:determiner] = ["idle" if tag == WORD else tag for tag in draft.tags[start:determiner]]


def _hints(text: Text, first: int, last: int) -> Iterator[Reading[Framing]]:
    """As one reading if no other wants any of its words; else without the first, or word by word."""
    spans = {(first, last), (min(first + 1, last - 1), last), *((at, at + 1) for at in range(first, last))}
    return (_framing(text, *span, Evidence.HINT) for span in sorted(spans))


def _framing(text: Text, first: int, last: int, evidence: Evidence) -> Reading[Framing]:
    return Reading(first, last, Framing(text.typed(first, last)), evidence)
