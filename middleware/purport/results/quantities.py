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
            yield from self._counts(text, {stem(question.counted)} if question.counted else self._durations)
        sizes = [written for written in self._syntax.find(text) if written.is_size]
        for written in sizes:
            if mention := self._measured(text, written, question):
                yield mention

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

    def _measured(self, text: Text, written: Written, question: Question) -> Mention | None:
        measures = shared_units([part.measure for part in written.parts])
        fitting = [
            part
            for part, measure in zip(written.parts, measures, strict=True)
            if (measure.unit.dimension if measure.unit else "length") in question.measures
        ]
        if not fitting:
            return None
        around = {*text.words[max(0, written.first - NEAR) : written.first], *text.words[written.last :][:2]}
        if question.axis is None:
            is_named = not around.isdisjoint((*question.nouns, *question.cues))
            is_a_load = question.measures == ("weight",) and not around.isdisjoint(self._loads)
            return None if is_a_load else Mention(written.first, written.last, 1 if is_named else UNNAMED)
        if named := next((part for part in fitting if part.measure.axis == question.axis), None):
            return Mention(named.first, named.last)
        said = {self._syntax.units.axes[word] for word in around & self._syntax.units.axis_nouns}
        if said and not fitting[1:] and not fitting[0].measure.axis:
            return Mention(written.first, written.last) if question.axis in said else None
        return Mention(written.first, written.last, UNNAMED) if self._may_hold(fitting, question.axis) else None

    def _may_hold(self, parts: list[Part], axis: str) -> bool:
        """A size that names no axis is quoted whole. A lone length is never a height, and 25 ft is no width."""
        if len(parts) > 1:
            return any(part.measure.axis is None for part in parts)
        unit, named = parts[0].measure.unit, parts[0].measure.axis
        if named or unit is None:
            return False
        return BY_CUSTOM[axis] == "most" or (BY_CUSTOM[axis] == "first" and unit.label not in self._long_units)
