"""Sizes, counts and amounts of money in a passage, read as they are in queries and products."""

from collections.abc import Iterator

from purport.model.lexicon import Lexicon
from purport.model.question import Question
from purport.model.text import Text
from purport.results.mention import Mention
from purport.understand.comparators import Comparators
from purport.understand.money_amounts import Amounts
from purport.understand.phrases import listed_words
from purport.understand.size_syntax import Part, SizeSyntax, Written
from purport.understand.size_terms import BY_CUSTOM, shared_units
from purport.understand.tokens import stem

TIME = "time"
NEAR = 3  # tokens between a quantity and a word that says what it is
NAMED_BEFORE = 0.8  # the word may belong to the quantity before
UNNAMED = 0.6  # the fit of a quantity of the right dimension that nothing names


class Quantities:
    def __init__(self, lexicon: Lexicon) -> None:
        self._syntax = SizeSyntax(lexicon)
        self._amounts = Amounts(lexicon, Comparators(lexicon, "prices"))
        self._durations = listed_words(lexicon, "answers", "durations")
        self._loads = listed_words(lexicon, "answers", "loads")
        self._long_units = listed_words(lexicon, "answers", "long_units")

    def amounts(self, text: Text) -> Iterator[Mention]:
        return (Mention(one.first, one.last) for one in self._amounts.find(text) if one.currency)

    def find(self, text: Text, question: Question) -> Iterator[Mention]:
        if not question.measures or TIME in question.measures:
            counts = self._counts(text, {stem(question.counted)} if question.counted else self._durations)
            # `how long` asks for a time no more than for a length.
            yield from (count._replace(fit=UNNAMED) if question.axis else count for count in counts)
        sizes = [(written, self._fitting(written, question)) for written in self._syntax.find(text) if written.is_size]
        sizes = [(written, parts) for written, parts in sizes if parts]
        for written, parts in sizes:
            if question.axis:
                yield from self._along(text, written, parts, question.axis)
            elif fit := self._fit(text, written, question, is_alone=len(sizes) == 1):
                yield Mention(written.first, written.last, fit)

    def _counts(self, text: Text, nouns: set[str] | frozenset[str]) -> Iterator[Mention]:
        """A number with one of the nouns after it, as in `5 working days`."""
        reached = 0
        for at in range(len(text.tokens)):
            if at < reached or not (number := self._syntax.numbers.at(text, at)):
                continue
            reached = number.last
            for last, token in enumerate(text.tokens[reached : reached + NEAR], reached + 1):
                if token.stem in nouns or token.text in nouns:
                    yield Mention(at, last)
                if token.stem in nouns or not (token.text.isalpha() or token.text == "-"):
                    break

    def _fitting(self, written: Written, question: Question) -> list[Part]:
        measures = shared_units([part.measure for part in written.parts])
        dimensions = (measure.unit.dimension if measure.unit else "length" for measure in measures)
        return [part for part, one in zip(written.parts, dimensions, strict=True) if one in question.measures]

    def _fit(self, text: Text, written: Written, question: Question, is_alone: bool) -> float:
        """Of `8 GB RAM, 256 GB SSD`, only the words beside them tell which is the memory."""
        before, after = _around(text, written)
        names = {*question.nouns, *question.cues}
        if question.measures == ("weight",) and not self._loads.isdisjoint(before | after):
            return 0
        return 1 if after & names else NAMED_BEFORE if before & names else UNNAMED * (is_alone or not question.cues)

    def _along(self, text: Text, written: Written, parts: list[Part], axis: str) -> list[Mention]:
        if named := [Mention(part.first, part.last) for part in parts if part.measure.axis == axis]:
            return named
        units = self._syntax.units
        said = {units.axes[word] for words in _around(text, written) for word in words & units.axis_nouns}
        if said and not parts[1:] and not parts[0].measure.axis:
            return [Mention(written.first, written.last)] * (axis in said)
        return [Mention(written.first, written.last, UNNAMED)] * self._may_hold(parts, axis)

    def _may_hold(self, parts: list[Part], axis: str) -> bool:
        """A size that names no axis is quoted whole. A lone length is never a height, and 25 ft is no width."""
        if len(parts) > 1:
            return any(part.measure.axis is None for part in parts)
        unit, named = parts[0].measure.unit, parts[0].measure.axis
        if named or unit is None:
            return False
        return BY_CUSTOM[axis] == "most" or (BY_CUSTOM[axis] == "first" and unit.label not in self._long_units)


def _around(text: Text, written: Written) -> tuple[set[str], set[str]]:
    """The words just before a size, and those just after it."""
    return set(text.words[max(0, written.first - NEAR) : written.first]), set(text.words[written.last :][: NEAR - 1])
