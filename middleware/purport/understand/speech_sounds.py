"""The letters, numbers and marks that dictation writes as words, found in unbroken runs."""

from collections.abc import Iterator, Sequence
from enum import Enum
from string import ascii_lowercase
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.text import Shape, Text
from purport.understand.number import numeral
from purport.understand.number_words import whole_numbers
from purport.understand.phrases import Phrases, listed_phrases, tabled_phrases

LONGEST_RUN = 40
_LONGEST_COUNT = 3  # digits before a scale
_LEAST_SCALE = 100
_PAUSES = frozenset(",.?!")


class Kind(Enum):
    LETTER = "letter"
    WHOLE = "whole"  # `twenty four`, `double seven`
    OH = "oh"  # a zero, or the letter
    FRACTION = "fraction"  # with its whole number: `two and three eighths`
    MARK = "mark"


class Sound(NamedTuple):
    first: int  # covers text.tokens[first:last]
    last: int
    kind: Kind
    written: str
    is_typed: bool = False  # it stands in the text as it is written


def written(sounds: Sequence[Sound]) -> str:
    return "".join([sound.written for sound in sounds])


class Sounds:
    def __init__(self, lexicon: Lexicon) -> None:
        speech = lexicon["speech"]["en"]
        self._numbers = whole_numbers(lexicon, "en")
        self._oh = frozenset(speech["oh"])
        self._repeats: dict[str, int] = speech["repeats"]
        self._letters = Phrases[str](speech["letters"].items())
        self._marks = Phrases[str](speech["marks"].items())
        self._denominators = Phrases(tabled_phrases(lexicon, "speech", "denominators"))
        self._as_said = listed_phrases(lexicon, "speech", "as_said")
        self._between = listed_phrases(lexicon, "speech", "between")
        self._and = listed_phrases(lexicon, "speech", "and")
        self._to = listed_phrases(lexicon, "speech", "to")
        named = {*self._letters.starts, *self._marks.starts, *self._denominators.starts}
        self.words = frozenset({*self._numbers.values, *self._repeats, *named, *self._oh} - set(ascii_lowercase))
        self.articles = self._numbers.articles
        self._starts = self.words | set(ascii_lowercase)

    def runs(self, text: Text) -> Iterator[list[Sound]]:
        """A run ends in no mark, and starts with none but the point of `point five`."""
        end, as_said = 0, {at for one in self._as_said.find(text.words) for at in range(one.first, one.last)}
        for start, word in enumerate(text.words):
            if start < end or not (word in self._starts or word.isdecimal()):
                continue
            run: list[Sound] = []
            end = start
            while len(run) < LONGEST_RUN and (sound := self._sound(text, end)):
                if as_said.issuperset(range(sound.first, sound.last)) and not self._goes_on(text, run, sound):
                    break
                run.append(sound)
                end = sound.last
            while run and run[-1].kind is Kind.MARK:
                run.pop()
            if run:
                yield run

    def _goes_on(self, text: Text, run: list[Sound], sound: Sound) -> bool:
        """`the one twenty eight gig model` holds no `the one`."""
        return sound.kind is Kind.WHOLE and bool(run or self._sound(text, sound.last))

    def part_after(self, text: Text, at: int) -> Sound | None:
        """The fraction of `and a half`."""
        link = self._and.at(text.words, at)
        return self._proper(text, link.last, self._whole(text, link.last)) if link else None

    def _sound(self, text: Text, at: int) -> Sound | None:
        words = text.words
        if at == len(words) or (text.tokens[at].glued and words[at - 1] not in "$£€₹("):
            return None
        if letter := self._letters.at(words, at):
            return Sound(at, letter.last, Kind.LETTER, letter.value)
        if mark := self._marks.at(words, at):
            return Sound(at, mark.last, Kind.MARK, mark.value)
        if times := self._repeats.get(words[at]):
            one = self._character(text, at + 1) or self._whole(text, at + 1)
            if one and one.kind is Kind.WHOLE and one.is_typed:
                return None  # `double 5 siding`
            return Sound(at, one.last, one.kind, one.written * times) if one and len(one.written) == 1 else None
        whole = self._whole(text, at)
        return self._fraction(text, at, whole) or whole or self._character(text, at)

    def _character(self, text: Text, at: int) -> Sound | None:
        word = text.words[at] if at < len(text.words) and _ends_chunk(text, at + 1) else ""
        if word in self._oh:
            return Sound(at, at + 1, Kind.OH, "0", is_typed=len(word) == 1)
        return Sound(at, at + 1, Kind.LETTER, word, is_typed=True) if len(word) == 1 and word.islower() else None

    def _whole(self, text: Text, at: int) -> Sound | None:
        if at >= len(text.words):
            return None
        whole = self._in_digits(text, at) if text.tokens[at].shape is Shape.NUMBER else self._in_words(text, at)
        if whole and (scale := self._shared_scale(text, whole)):
            return Sound(at, whole.last, Kind.WHOLE, str(int(whole.written) * scale))
        return whole

    def _in_digits(self, text: Text, at: int) -> Sound | None:
        """A recogniser may write only the count in digits: `5 hundred`, `2 thousand five hundred`."""
        digits = text.words[at]
        if not (digits.isdecimal() and digits.isascii() and _ends_chunk(text, at + 1)):
            return None
        scale = self._scale(text, at + 1) if len(digits) <= _LONGEST_COUNT else 0
        if not (scale and (rest := self._numbers.read(text.words, at + 1))):
            return Sound(at, at + 1, Kind.WHOLE, digits, is_typed=True)
        value = int(digits) * scale + rest[0] - scale if rest[0] < 2 * scale else int(digits) * rest[0]
        return Sound(at, rest[1], Kind.WHOLE, f"{value:.0f}")

    def _scale(self, text: Text, at: int) -> int:
        """The value of a word such as `hundred`; otherwise 0."""
        value = int(self._numbers.values.get(text.words[at], 0)) if at < len(text.words) else 0
        return value if value >= _LEAST_SCALE else 0

    def _shared_scale(self, text: Text, low: Sound) -> int:
        """`two to three hundred` starts at two hundred."""
        links = self._and if self._between.before(text.words, low.first) else self._to
        link = links.at(text.words, low.last)
        if not (link and len(low.written) <= _LONGEST_COUNT and (scale := self._scale(text, link.last + 1))):
            return 0
        high = self._numbers.values.get(word := text.words[link.last]) or numeral(word) or 0
        return scale if 0 < int(low.written) < high < _LEAST_SCALE else 0

    def _in_words(self, text: Text, at: int) -> Sound | None:
        """The `million` of `1.5 million` is left to the reader of numbers."""
        before = text.words[at - 1] if at else ""
        if self._scale(text, at) and (before[:1].isdecimal() or before in self._numbers.values):
            return None
        is_decimal = (mark := self._marks.before(text.words, at)) and mark.value == "."
        found = self._numbers.read(text.words[: at + 1] if is_decimal and self._scale(text, at + 1) else text.words, at)
        if found and (cut := self._early_end(text, at, found[1])):
            found = self._numbers.read(text.words[:cut], at)
        is_whole_chunk = found and not (_is_glued(text, found[1]) and text.words[found[1]] != "-")
        if not found or not (is_whole_chunk or _ends_chunk(text, found[1])):
            return None
        return Sound(at, found[1], Kind.WHOLE, f"{found[0]:.0f}")

    def _early_end(self, text: Text, first: int, last: int) -> int | None:
        """The `and` of `one hundred and three eighths`, or of `between nine hundred and one thousand`."""
        links = [at for at in range(first + 1, last) if self._and.at(text.words, at)]
        if links and links[-1] == last - 2 and self._over(text, last):
            return links[-1]
        is_open = (
            links
            and self._between.before(text.words, first)
            and self._and.starts.keys().isdisjoint(text.words[last : last + 3])
        )
        for link in reversed(links) if is_open else ():
            low, high = self._numbers.read(text.words[:link], first), self._numbers.read(text.words, link + 1)
            if low and high and low < high:
                return link
        return None

    def _fraction(self, text: Text, at: int, whole: Sound | None) -> Sound | None:
        """`three quarters`, `a half`, `quarter`, or any of them after `two and`."""
        if whole and (part := self.part_after(text, whole.last)):
            return Sound(at, part.last, Kind.FRACTION, f"{whole.written} {part.written}")
        return self._proper(text, at, whole)

    def _proper(self, text: Text, at: int, above: Sound | None) -> Sound | None:
        is_article = at < len(text.words) and text.words[at] in self.articles
        over = self._over(text, above.last if above else at + is_article)
        if over is None or len(count := above.written if above else "1") > 2:
            return None
        # Without a count, `third` and `thirty seconds` are a rank and a time.
        is_counted = above or (is_article and over[0] != "3") or text.words[over[1] - 1] in ("half", "quarter")
        is_proper = is_counted and 0 < int(count) < int(over[0])
        return Sound(at, over[1], Kind.FRACTION, f"{count}/{over[0]}") if is_proper else None

    def _over(self, text: Text, at: int) -> tuple[str, int] | None:
        match = self._denominators.at(text.words, at + (text.words[at : at + 1] == ("-",)))
        return (match.value, match.last) if match else None


def _is_glued(text: Text, at: int) -> bool:
    return at < len(text.tokens) and text.tokens[at].glued


def _ends_chunk(text: Text, at: int) -> bool:
    return not _is_glued(text, at) or (text.words[at] in _PAUSES and not _is_glued(text, at + 1))
