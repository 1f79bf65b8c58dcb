"""A reading is shown as a chip, which the shopper can take away."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from purport.model.limits import Limit
from purport.model.options import Options
from purport.model.reading import Dropped, Meaning, Reading
from purport.model.sentence import Wanted
from purport.model.text import Text
from purport.understand.rules import Fired

# These add to the typed words, so removing one leaves the words as typed.
SYNONYM, CORRECTION = "synonym", "correction"
# These widen or reorder a search that finds little. Each is the id of all chips of its kind.
VOCABULARY, FEEDBACK = "vocabulary", "feedback"


def chip_kind(meaning: Meaning) -> str:
    return meaning.on if isinstance(meaning, Limit) else meaning.kind


def chip_id(kind: str, text: Text, first: int, last: int) -> str:
    return f"{kind}:{text.tokens[first].start}-{text.tokens[last - 1].end}"


def as_typed(fired: Fired, options: Options) -> Fired:
    """No reading or synonym will touch the words that the shopper wants as typed."""
    added = [chip for chip in options.remove if chip.startswith(f"{SYNONYM}:")]
    literal = list(_ranges(fired.text, options.literal))
    plain = [*literal, *_ranges(fired.text, added)]
    synonyms = [one for one in fired.synonyms if all(one.last <= first or last <= one.first for first, last in plain)]
    return fired._replace(literal=[*fired.literal, *literal], synonyms=synonyms)


def refuses_corrections(options: Options) -> bool:
    chips = options.remove + options.literal
    return bool(chips) and any(chip.startswith(f"{CORRECTION}:") for chip in chips)


def without_removed(text: Text, readings: Sequence[Reading[Meaning]], options: Options) -> list[Reading[Meaning]]:
    """The text is read whole first, so that taking one chip away changes no other."""
    kept = []
    for reading in readings:
        if chip_id(chip_kind(reading.meaning), text, reading.first, reading.last) not in options.remove:
            kept.append(reading)
        # The words of `return policy` say what is sought, whether or not they also say its kind.
        elif not (isinstance(reading.meaning, Wanted) and reading.meaning.keeps_words):
            kept.append(replace(reading, meaning=Dropped()))
    return kept


def _ranges(text: Text, chips: Sequence[str]) -> Iterator[tuple[int, int]]:
    """An id that fits no run of tokens belongs to an earlier text, and is ignored."""
    firsts = {str(token.start): at for at, token in reversed(list(enumerate(text.tokens)))}
    lasts = {str(token.end): at + 1 for at, token in enumerate(text.tokens)}
    for chip in chips:
        start, _, end = chip.rpartition(":")[2].partition("-")
        if start in firsts and end in lasts and firsts[start] < lasts[end]:
            yield firsts[start], lasts[end]
