"""Letters said one by one, as words (`u s b`) or as parts of a code (`p s four`, `four k`)."""

from collections.abc import Sequence

from purport.model.lexicon import Lexicon
from purport.understand.respelling import Change
from purport.understand.speech_numbers import SpokenNumbers
from purport.understand.speech_sounds import Kind, Sound, written
from purport.understand.speech_usage import Usage

COMMON = 10  # titles; fewer may have some letters by chance, as a part of a code
_LONGEST_WORD = 8


class SpokenLetters:
    def __init__(self, lexicon: Lexicon, numbers: SpokenNumbers) -> None:
        speech = lexicon["speech"]["en"]
        self._numbers = numbers
        self._initialisms = frozenset(speech["initialisms"])
        self._word_letters = frozenset(speech["word_letters"])
        self._suffixes = frozenset(speech["suffixes"])
        self._by = numbers.units.words("by")

    def is_word(self, usage: Usage, letters: str) -> bool:
        return letters in self._initialisms or letters in self._word_letters or usage.titles(letters) > 0

    def changes(
        self, usage: Usage, before: list[Sound], letters: list[Sound], after: list[Sound], is_code: bool
    ) -> tuple[list[Change], bool]:
        """For letters between two runs of numbers, either of which may be empty; and whether the second joins them."""
        words = self._words(usage, letters, bool(before))
        closes = bool(before) and self.closes(usage, before, letters, is_code)
        opens = bool(after) and self._opens(usage, words[-1], after, is_code)
        changes = []
        for at, word in enumerate(words):
            is_joined = (closes and at == 0) or (opens and at == len(words) - 1)
            if is_joined or self._is_meant(usage, word):
                changes.append(Change(word[0].first, word[-1].last, written(word), closes and at == 0))
        return changes, opens

    def closes(self, usage: Usage, number: Sequence[Sound], letters: Sequence[Sound], is_code: bool) -> bool:
        """`four k` and `three five oh a`, unlike `two t shirts` and `one a day`."""
        word, *more = self._words(usage, letters, after_number=True)
        spelling, last = written(word), word[-1].last
        if _is_as_typed(number, word) or self._is_apart(usage, spelling):
            return False
        if is_code or more or len(word) > 1:
            return spelling not in self._by or number[-1].kind is not Kind.FRACTION
        following = usage.word(last, 1)
        joined, apart = usage.titles(number[-1].written, spelling), usage.titles(spelling, following)
        is_usual = 2 * joined >= apart and (spelling in self._suffixes or min(joined, apart) > 0)
        return is_usual or not following or len(number) > 1

    def _opens(self, usage: Usage, word: Sequence[Sound], number: Sequence[Sound], is_code: bool) -> bool:
        """`p s four` and `a four paper`, unlike `a four door car` and `type c six foot`."""
        spelling, digits = written(word), number[0].written
        if _is_as_typed(number, word) or number[0].kind is Kind.FRACTION:
            return False
        if (
            (len(number) == 1 or (is_code and spelling in self._suffixes))
            and self._numbers.is_measure(usage, number[-1].last)
            and not (is_code and spelling in self._by)
        ):
            return False
        joined = usage.titles(spelling, digits)
        if spelling in self._word_letters and not is_code and len(number) < 3:
            return joined >= max(usage.titles(digits, usage.word(number[-1].last, 1)), 1)
        return not self._is_apart(usage, spelling) or (joined > 0 and len(number) == 1)

    def _is_apart(self, usage: Usage, letters: str) -> bool:
        return letters in self._initialisms or (len(letters) > 2 and usage.titles(letters) >= 5 * COMMON)

    def _is_meant(self, usage: Usage, word: Sequence[Sound]) -> bool:
        """`a b c blocks` stays so unless titles have `abc`, and `a t shirt` is not `at shirt`."""
        spelling, first, last = written(word), word[0].first, word[-1].last
        if len(spelling) < 2:
            return False
        said, joined = usage.as_said(first, last), usage.as_written(spelling, first, last)
        if said or joined:
            return joined > said
        is_unit = self._numbers.units.names.get(spelling) and self._numbers.follows_number(usage, first)
        is_spelled = len(spelling) > 2 and usage.titles(spelling) > usage.titles(*spelling)
        return bool(spelling in self._initialisms or is_unit or is_spelled)

    def _words(self, usage: Usage, letters: Sequence[Sound], after_number: bool) -> list[Sequence[Sound]]:
        """`l e d t v` is two words. Letters that make none stay together."""
        if len(letters) > 2 * _LONGEST_WORD or self.is_common(usage, written(letters)):
            return [letters]
        for cut in range(len(letters) - 1, 0, -1):
            left, right = written(letters[:cut]), written(letters[cut:])
            is_alone = len(left) == 1 and left in (self._suffixes if after_number else self._word_letters)
            if right in self._initialisms and (is_alone or self.is_common(usage, left)):
                return [letters[:cut], letters[cut:]]
            if left in self._initialisms and len(left) > 2 and (len(right) == 1 or self.is_common(usage, right)):
                return [letters[:cut], letters[cut:]]
        return [letters]

    def is_common(self, usage: Usage, letters: str) -> bool:
        is_listed = letters in self._initialisms or self._numbers.units.names.get(letters) is not None
        return len(letters) > 1 and (is_listed or usage.titles(letters) >= COMMON)


def _is_as_typed(number: Sequence[Sound], word: Sequence[Sound]) -> bool:
    """Digits and letters that were typed apart, as in `24 w x 8 h`, are joined only as a code that the shop has."""
    return len(word) < 3 and all(sound.is_typed for sound in (*number, *word))
