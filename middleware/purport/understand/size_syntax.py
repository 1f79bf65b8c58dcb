"""Finds the sizes that are written in a text, be it a query or a product's."""

from collections.abc import Iterator
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.size import Measure, Unit
from purport.model.text import Shape, Text
from purport.understand.number import Form, Number, Numbers, numeral
from purport.understand.units import Units, starts_number

MOST_PARTS = 4
_LOWEST_KELVIN = 1000  # below it, `4k` counts thousands


class Part(NamedTuple):
    measure: Measure
    first: int  # text.tokens[first:unit_end] are its number and unit
    unit_end: int
    last: int  # the place after its axis
    form: Form
    unit_name: str = ""  # as the lexicon has it
    runs_on: bool = False  # its last word ends in the `x` before the next part: `4inx12in`


class Written(NamedTuple):
    first: int
    last: int
    parts: tuple[Part, ...]

    @property
    def is_size(self) -> bool:
        """A whole number with nothing round it may be anything."""
        lone = self.parts[0]
        is_named = lone.measure.axis is not None and lone.form is not Form.WORDS
        return len(self.parts) > 1 or lone.measure.unit is not None or is_named or lone.form is Form.FRACTION

    def may_be_preposition(self, text: Text) -> bool:
        """`24 in white` is a width, and `iphone 13 in white` is not."""
        ends_in_in = text.words[self.last - 1] == "in" and not text.tokens[self.last - 1].glued
        return ends_in_in and len(self.parts) == 1 and _word(text, self.last).isalpha()


def _word(text: Text, at: int) -> str:
    return text.words[at] if 0 <= at < len(text.words) else ""


def _glued(text: Text, at: int) -> bool:
    return at < len(text.tokens) and text.tokens[at].glued


def _past(text: Text, at: int, mark: str) -> int:
    return at + 1 if _word(text, at) == mark and text.tokens[at].glued else at


class SizeSyntax:
    def __init__(self, lexicon: Lexicon) -> None:
        self.units = Units(lexicon)
        self.numbers = Numbers(lexicon)
        self.also_names = self.units.words("also_names")
        self._by = self.units.words("by")
        self._and = self.units.words("and")
        self._rare_axes = self.units.words("rare_axes")
        self._whole_units = frozenset(lexicon["units"]["en"]["whole"])
        self._of_a = self.units.words("of_a")
        self._of = self.units.words("of")

    def find(self, text: Text) -> Iterator[Written]:
        """Left to right. A number that stands alone is among them, for the caller to judge."""
        end, may_start = 0, self.numbers.may_start
        for at, word in enumerate(text.words):
            starts = at >= end and (word[:1].isdecimal() or word == "." or may_start(word))
            if starts and (written := self._written(text, at, end)):
                end = written.last
                yield written

    def _written(self, text: Text, at: int, free_from: int) -> Written | None:
        part = self.part(text, at)
        if part is None:
            return None
        if part.measure.unit is None and at - 2 >= free_from and text.words[at - 2 : at] in self.units.pack_of:
            pack = part._replace(measure=Measure(part.measure.value, self.units.labelled["pack"]), first=at - 2)
            return Written(at - 2, part.last, (pack,))
        before = at - 2 if _word(text, at - 1) == ":" else at - 1
        if before >= free_from and (led := self._led_by_axes(text, before)):
            return led
        parts = self._chain(text, part, led=False)
        if len(parts) == 1 and part.measure.axis and self._is_stray_letter(text, part):
            parts = (part._replace(measure=part.measure._replace(axis=None), last=part.unit_end),)
        if _inside_a_code(text, at, len(parts)) or not self._ends_well(text, parts):
            return None
        if _word(text, at - 1) == "#" and part.measure.unit is None and parts[-1].measure.unit:
            # The 10 of a `#10 x 2 in.` screw is not ten inches.
            parts = (part._replace(measure=Measure(part.measure.value, self.units.labelled["gauge"])), *parts[1:])
        return Written(at, parts[-1].last, parts)

    def _is_stray_letter(self, text: Text, part: Part) -> bool:
        """With no other length beside it, the letter of `12d nails` or `5 in. B vent` names no axis."""
        letter = text.words[part.last - 1]
        return letter in self._rare_axes or (len(letter) == 1 and letter.isalpha() and part.measure.unit is None)

    def _led_by_axes(self, text: Text, at: int) -> Written | None:
        """`W24 x H8`, `width: 60 cm`. An adjective does not lead: `long 6 ft cable`, `high 5`."""
        part = self._part_after_axis(text, at)
        if part is None or (text.tokens[at].glued and text.tokens[at - 1].shape is not Shape.MARK):
            return None
        parts = self._chain(text, part, led=True)
        is_clear = len(parts) > 1 or (
            _is_length(part) and part.measure.unit and text.words[at] in self.units.axis_nouns
        )
        return Written(at, parts[-1].last, parts) if is_clear else None

    def _part_after_axis(self, text: Text, at: int) -> Part | None:
        word = _word(text, at)
        axis = self.units.axes.get(word.removeprefix("x"))
        part = self.part(text, _past(text, at + 1, ":"), axes=False) if axis else None
        return part._replace(measure=part.measure._replace(axis=axis), first=at) if part else None

    def _chain(self, text: Text, part: Part, led: bool) -> tuple[Part, ...]:
        parts = [part]
        while len(parts) < MOST_PARTS and (following := self._following(text, parts[-1], led)):
            if not _is_length(self._as_axis(following)) or not _is_length(self._as_axis(parts[-1])):
                break
            parts.append(following)
        return tuple(map(self._as_axis, parts)) if len(parts) > 1 else (part,)

    def _following(self, text: Text, part: Part, led: bool) -> Part | None:
        at, word = part.last, _word(text, part.last)
        if word == "-" == _word(text, at + 2) and text.words[at + 1] in self._by and not led:
            return self.part(text, at + 3)  # `two-by-four`
        is_by = part.runs_on or word in self._by
        start = at + (not part.runs_on and (is_by or word in self._and))
        if led:
            return self._part_after_axis(text, start) if is_by or not _glued(text, start) else None
        if is_by:
            return self.part(text, start)
        # Two named axes need nothing between them: `24 in wide, 8 in high`.
        following = self.part(text, start) if part.measure.axis else None
        return following if following and following.measure.axis not in (None, part.measure.axis) else None

    def _as_axis(self, part: Part) -> Part:
        """Beside another length, `24 W` is a width and `46 L` a length."""
        axis = self.units.axes.get(part.unit_name)
        if axis is None:
            return part
        return part._replace(measure=Measure(part.measure.value, None, axis), unit_end=part.unit_end - 1, unit_name="")

    def part(self, text: Text, at: int, axes: bool = True) -> Part | None:
        """A number, with the unit and axis that follow it."""
        number = self.numbers.at(text, at)
        if number is None:
            return None
        thousands = self.numbers.scaled(text, number)
        if thousands and (after := self.units.named_at(text, thousands.last)) and after[1] not in self.units.doubtful:
            number = thousands if text.words[number.last] == "k" else number
        part = self._with_inches(text, self._with_unit(text, number))
        return self._with_axis(text, part) if axes and not part.runs_on else part

    def _with_unit(self, text: Text, number: Number) -> Part:
        at = _past(text, number.last, "-")
        at += number.value < 1 and _word(text, at) in self._of_a and number.form is not Form.DIGITS
        found, runs_on = self.units.named_at(text, at), False
        if found is None and (name := _before_x(text, at)) and (unit := self.units.names.get(name)):
            found, runs_on = (unit, name, at + 1), True
        if found is None or not self._suits(text, number, *found):
            return Part(Measure(number.value), number.first, number.last, number.last, number.form)
        unit, name, end = found
        value = number.value
        if unit.label in self._whole_units and number.last == number.first + 1:
            value = numeral(text.words[number.first], money=True) or value
        measure = Measure(value, unit, None, self.units.mistaken.get(name))
        last = _past(text, end, ".") if text.tokens[end - 1].shape is Shape.WORD else end
        return Part(measure, number.first, end, last, number.form, name, runs_on)

    def _suits(self, text: Text, number: Number, unit: Unit, name: str, end: int) -> bool:
        if text.tokens[end - 1].shape is Shape.MARK:
            # Neither `1980's` nor the quotation mark that opens `2 "pro" pens`.
            opens = not text.tokens[number.last].glued and _glued(text, end) and _word(text, end)[:1].isalpha()
            opens = opens and _word(text, end) not in self._by
            return number.form is not Form.WORDS and not opens and not (_word(text, end) == "s" and _glued(text, end))
        if name not in self.units.doubtful:
            return True
        if number.form is Form.WORDS or (unit.label == "K" and number.value < _LOWEST_KELVIN):
            return False
        if name == "in":
            return not self._counts_functions(text, number, _past(text, end, "-"))
        return not (_glued(text, end) and _word(text, end) == "/" and name == "w" and not starts_number(text, end + 1))

    def _counts_functions(self, text: Text, number: Number, at: int) -> bool:
        """`2 in 1`, `3-in-one`, but not `2 in 1 ft`."""
        if _word(text, at) not in ("1", "one") or number.form is not Form.DIGITS:
            return False
        one, unit = self.numbers.at(text, at), self.units.at(text, at + 1)
        return one is not None and one.value == 1 and (unit is None or unit.dimension != "length")

    def _with_inches(self, text: Text, feet: Part) -> Part:
        """`5 ft. 3 in.` and `5'10`."""
        unit = feet.measure.unit
        if unit is None or unit.label != "ft" or feet.runs_on or not starts_number(text, feet.last):
            return feet
        number = self.numbers.at(text, feet.last)
        if number is None or number.value >= unit.factor or (number.value < 1 and not text.tokens[feet.last].glued):
            return feet
        inches = self._with_unit(text, number)
        if inches.measure.unit.label != "in" if inches.measure.unit else not text.tokens[feet.last].glued:
            return feet
        measure = Measure(feet.measure.value + number.value / unit.factor, unit)
        return inches._replace(measure=measure, first=feet.first, form=feet.form, unit_name=feet.unit_name)

    def _with_axis(self, text: Text, part: Part) -> Part:
        at, word = part.last, _word(text, part.last)
        if not word or not _is_length(part):
            return part
        axes = self.units.axes
        if word in self._of and _word(text, after := _past(text, at + 1, "'")) in self.units.axes_after_of:
            at, axes = after, self.units.axes_after_of
        elif word in ("(", "-"):
            at += 1
        name = _before_x(text, at) or _word(text, at)
        is_letter_of_more = len(name) == 1 and _glued(text, at + 1) and _word(text, at + 1) in ("-", "/", "&")
        if name not in axes or is_letter_of_more or (word == "(" and _word(text, at + 1) != ")"):
            return part
        last = _past(text, at + 1, ")" if word == "(" else ".")
        return part._replace(measure=part.measure._replace(axis=axes[name]), last=last, runs_on=name != text.words[at])

    def _ends_well(self, text: Text, parts: tuple[Part, ...]) -> bool:
        """Not the start of something longer, such as `10W-30`, `15G042C` or `7330dn`."""
        part = parts[-1]
        if part.form is Form.WORDS and part.measure.unit is None and len(parts) == 1:
            return False
        end = _past(text, part.last, "-") if part.unit_name in self.units.doubtful - {"in"} else part.last
        if not _glued(text, end) or text.tokens[end].shape is Shape.MARK or part.runs_on:
            return True
        if text.tokens[end].shape is Shape.WORD:
            return text.tokens[end - 1].shape is Shape.MARK or len(parts) > 1 or len(text.words[end]) > 3
        following = self.numbers.at(text, end)
        is_quantity = following is not None and self.units.at(text, following.last) is not None
        return is_quantity or (end == part.last and text.tokens[end - 1].shape is Shape.MARK)


def _is_length(part: Part) -> bool:
    return part.measure.unit is None or part.measure.unit.dimension == "length"


def _before_x(text: Text, at: int) -> str:
    word = _word(text, at)
    return word[:-1] if word.endswith("x") and starts_number(text, at + 1) else ""


def _inside_a_code(text: Text, at: int, parts: int) -> bool:
    """The number of `par30l` or `FA-350A`, but not of `6x330ml`, `round2x2` or `white-12oz`."""
    if not text.tokens[at].glued:
        return False
    before = text.tokens[at - 1]
    if before.text == "-" and before.glued:
        return text.tokens[at - 2].shape is Shape.WORD and len(text.words[at - 2]) < 4 and parts == 1
    if before.shape is not Shape.WORD or len(before.text) > 4:
        return False
    return not (before.glued and before.text in ("x", "v"))
