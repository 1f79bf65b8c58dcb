"""Runs every recogniser over a query and chooses among their readings."""

from collections.abc import Callable, Iterable, Sequence
from importlib.metadata import EntryPoints, entry_points

from purport.model.code import Code
from purport.model.lexicon import Lexicon
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.text import Text
from purport.understand.code import Codes
from purport.understand.colour import Colours
from purport.understand.date import Dates
from purport.understand.gate import Gate
from purport.understand.money import Prices
from purport.understand.names import Names
from purport.understand.negation import Exclusions
from purport.understand.question import Questions
from purport.understand.rating import Ratings
from purport.understand.recogniser import Context, Recogniser
from purport.understand.sentence import Sentences
from purport.understand.size import Sizes

# Of two readings with the same length and evidence, the one from the earlier recogniser wins.
RECOGNISERS: dict[str, Callable[[Lexicon], Recogniser]] = {
    "questions": Questions,
    "sentences": Sentences,
    "prices": Prices,
    "ratings": Ratings,
    "dates": Dates,
    "negation": Exclusions,
    "sizes": Sizes,
    "codes": Codes,
    "names": Names,
    "colours": Colours,
}


def _precedence(reading: Reading[Meaning]) -> tuple[int, int, int]:
    is_a_guessed_code = reading.evidence is Evidence.GUESS and isinstance(reading.meaning, Code)
    return (
        (2 if reading.evidence is Evidence.HINT else is_a_guessed_code),
        reading.first - reading.last,
        -reading.evidence,
    )


def resolve(candidates: Iterable[Reading[Meaning]]) -> tuple[Reading[Meaning], ...]:
    """Keep readings that do not overlap: the longest first, then the better evidence; guessed codes and hints last."""
    kept: list[Reading[Meaning]] = []
    taken: set[int] = set()
    for reading in sorted(candidates, key=_precedence):
        covered = range(reading.first, reading.last)
        if taken.isdisjoint(covered):
            taken.update(covered)
            kept.append(reading)
    return tuple(sorted(kept, key=lambda reading: reading.first))


def plugins() -> EntryPoints:
    return entry_points(group="purport.recognisers")


class Reader:
    def __init__(self, lexicon: Lexicon) -> None:
        added = {point.name: point.load() for point in plugins()}
        self._gate = Gate({name: build(lexicon) for name, build in (RECOGNISERS | added).items()})

    def read(
        self, text: Text, context: Context, literal: Sequence[tuple[int, int]] = ()
    ) -> tuple[Reading[Meaning], ...]:
        """No reading touches the `literal` ranges of tokens."""
        found: list[Reading[Meaning]] = []
        off = context.settings.off
        for name, recognise in self._gate.woken_by(text.words):
            if name not in off:
                found += recognise(text, context)
        if literal:
            found = [one for one in found if all(one.last <= first or last <= one.first for first, last in literal)]
        return resolve(found) if len(found) > 1 else tuple(found)
