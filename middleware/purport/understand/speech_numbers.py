"""Dictated numbers in digits: `twenty four`, `one twenty eight`, `nine ninety nine`, `three quarter`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from purport.model.lexicon import Lexicon
from purport.model.size import Unit
from purport.understand.comparators import Comparators
from purport.understand.phrases import Phrases, listed_phrases, tabled_phrases
from purport.understand.respelling import Change
from purport.understand.speech_sounds import Kind, Sound, written
from purport.understand.speech_usage import Usage
from purport.understand.units import Units

LAST_IN_PROSE = 12  # prose spells out numbers up to here, so they need a reason to become digits
_LONGEST_QUANTITY = 4
_CLEAR_MAJORITY = 4


class SpokenNumbers:
    def __init__(self, lexicon: Lexicon, number_words: frozenset[str]) -> None:
        self._number_words = number_words
        self.units = Units(lexicon)
        self.comparators = Comparators(lexicon, "prices")
        self._by = self.units.words("by")
        self._currencies = Phrases(
            named for table in ("signs", "names") for named in tabled_phrases(lexicon, "currencies", table)
        )
        self._not_amounts = listed_phrases(lexicon, "speech", "not_amounts")
        self._of_a = listed_phrases(lexicon, "speech", "of_a")
        self._counts = frozenset(lexicon["speech"]["en"]["counts"])
        self._before_digits = frozenset(lexicon["speech"]["en"]["before_digits"])
        self._after_digits = frozenset(lexicon["speech"]["en"]["after_digits"])
        self._inside = frozenset(lexicon["speech"]["en"]["inside"])
        self._to = frozenset(lexicon["speech"]["en"]["to"])
        self._cents = frozenset(lexicon["speech"]["en"]["cents"])
        self._unit_words: defaultdict[Unit, set[str]] = defaultdict(set)
        for name, unit in self.units.names.items():
            self._unit_words[unit].add(name.split()[0])

    def changes(self, usage: Usage, sounds: Sequence[Sound], has_cents: bool) -> Iterator[Change]:
        """For a run of numbers and marks. What reads better as words is left alone."""
        if self._is_a_pair(usage, sounds):
            yield Change(sounds[0].first, sounds[1].last, f"{sounds[0].written} {sounds[1].written}")
            return
        for number in self.numbers(usage, sounds):
            first, last = number[0].first, number[-1].last
            if number[-1].kind is Kind.FRACTION and (link := self._of_a.at(usage.text.words, last)):
                last = link.last if self.unit_at(usage, link.last) else last
            digits = self._price(usage, number, has_cents) or _digits(number)
            if self._is_meant(usage, number, digits, last):
                yield Change(first, last, digits)

    def numbers(self, usage: Usage, sounds: Sequence[Sound]) -> list[Sequence[Sound]]:
        """`iphone thirteen one twenty eight gig` has two numbers, and `seven seventy one` has one."""
        cut = self._start_of_last(usage, sounds)
        return [some for some in (sounds[:cut], sounds[cut:]) if some]

    def unit_at(self, usage: Usage, at: int) -> Unit | None:
        """A unit such as `in` is also a word, so only `by` after it settles it."""
        words = usage.text.words
        found = self.units.named_at(usage.text, at + (words[at : at + 1] == ("-",)))
        is_sure = found and (found[1] not in self.units.doubtful or usage.word(found[2], 1) in self._by)
        return found[0] if found and is_sure else None

    def is_measure(self, usage: Usage, last: int) -> bool:
        return bool(self.unit_at(usage, last)) or usage.word(last, 1) in self._by

    def _start_of_last(self, usage: Usage, sounds: Sequence[Sound]) -> int:
        if sounds[-1].kind is Kind.FRACTION or sounds[-1].is_typed:
            return len(sounds) - 1 if len(sounds) == 1 or sounds[-2].kind is not Kind.MARK else 0
        end = next((at for at, sound in enumerate(sounds) if sound.kind is Kind.MARK), len(sounds))
        typed = [at + 1 for at, sound in enumerate(sounds[: end - 1]) if sound.is_typed or sound.kind is Kind.FRACTION]
        cuts = range(max(typed, default=0) if end else 0, max(end, 1))
        if unit := self.unit_at(usage, sounds[-1].last):
            cuts = range(max(cuts.start, end - _LONGEST_QUANTITY), cuts.stop)
            for cut in cuts:
                digits = written(sounds[cut:])
                if any(usage.titles(digits, word) for word in self._unit_words[unit]):
                    return cut
            return next((cut for cut in cuts if _is_one_quantity(sounds[cut:end])), cuts[-1])
        if usage.word(sounds[-1].last, 1) in self._by and len(cuts) == 2 and len(written(sounds[cuts.start : end])) < 3:
            return cuts[-1]  # `two four by eight sheets`
        return cuts.start

    def _is_a_pair(self, usage: Usage, sounds: Sequence[Sound]) -> bool:
        """`fourteen two wire` is `14/2`: 142 would be said `one forty two`."""
        if len(sounds) != 2 or any(sound.is_typed or sound.kind is not Kind.WHOLE for sound in sounds):
            return False
        first, second = (sound.written for sound in sounds)
        is_price = self.comparators.leads_to(usage.text, sounds[0].first)
        return len(first) > len(second) and not is_price and usage.titles(first, second) > usage.titles(first + second)

    def _price(self, usage: Usage, number: Sequence[Sound], has_cents: bool) -> str | None:
        """`under nine ninety nine`, and the cents of `nine dollars ninety nine`."""
        words, first, last = usage.text.words, number[0].first, number[-1].last
        ending = number[-1].written
        if not has_cents or len(ending) != 2 or self._currencies.at(words, last) or self.is_measure(usage, last):
            return None
        name = self._currencies.before(words, first)
        if name and len(number) == 1 and last == len(words) and self.follows_number(usage, name.first):
            return f"{ending} cents"
        is_said_so = len(number) == 2 and number[0].kind is Kind.WHOLE and ending in self._cents
        is_led = name or self.comparators.leads_to(usage.text, first)
        is_price = is_said_so and (is_led or not usage.as_written(written(number), first, last))
        price = f"{number[0].written}.{ending}"
        # Where next to nothing costs so little, `two ninety nine` is 299.
        return price if is_price and float(price) >= usage.profile.roles.low_price else None

    def follows_number(self, usage: Usage, at: int) -> bool:
        word = usage.word(at - 1, -1)
        return word.isdecimal() or word in self._number_words

    def _is_meant(self, usage: Usage, number: Sequence[Sound], digits: str, last: int) -> bool:
        text, first = usage.text, number[0].first
        if not any(sound.kind in (Kind.WHOLE, Kind.FRACTION) for sound in number):
            return False
        if all(sound.is_typed for sound in number) or self._not_amounts.at(
            text.words, last + (usage.word(last, 0) == "-")
        ):
            return False
        is_marked = usage.word(first - 1, -1) in self._before_digits or usage.word(last, 1) in self._after_digits
        opens_range = digits.endswith("00") and usage.word(last, 1) in self._to
        if is_marked or opens_range or self._is_money(usage, first, last) or self._is_a_side(usage, first, last):
            return True
        said, in_digits = usage.as_said(first, last), usage.as_written(digits, first, last)
        unit = self.unit_at(usage, last)
        is_small = len(number) == 1 and (number[0].kind is Kind.FRACTION or float(digits) <= LAST_IN_PROSE)
        if unit:
            # `one piece` and `six pack` name kinds of things, and are read as counts in words too.
            return not is_small or (in_digits >= said and unit.label not in self._counts)
        if said or in_digits:
            return in_digits > said * (_CLEAR_MAJORITY if is_small else 1)
        if number[0].kind is Kind.FRACTION:
            return not digits.startswith("1/")
        is_a_word = last - first == 1 and text.words[first] in usage.profile.vocabulary.words
        return not (
            is_small or number[0].kind is Kind.MARK or (is_a_word and not self.comparators.leads_to(text, first))
        )

    def _is_money(self, usage: Usage, first: int, last: int) -> bool:
        words = usage.text.words
        return bool(self._currencies.at(words, last) or self._currencies.before(words, first))

    def _is_a_side(self, usage: Usage, first: int, last: int) -> bool:
        """Of `two by four` or `two in one`, unlike `one by one`, `all in one` and `songs by one direction`."""
        if usage.word(last, 1) in self._inside and usage.word(last + 1, 1) in self._number_words:
            return True
        if usage.word(first - 1, -1) in self._inside and self.follows_number(usage, first - 1):
            return True
        if usage.word(last, 1) in self._by:
            following = usage.word(last + 1, 1)
            return following[:1].isdecimal() or following in self._number_words
        return usage.word(first - 1, -1) in self._by and any(
            self.follows_number(usage, at) for at in range(max(first - 4, 1), first)
        )


def _is_one_quantity(sounds: Sequence[Sound]) -> bool:
    """`one twenty eight` and `one two eight` are; `thirteen sixty four` is more often a model and its size."""
    return len(written(sounds)) < _LONGEST_QUANTITY or len(sounds) == 1


def _digits(number: Sequence[Sound]) -> str:
    spelled = "".join(f" {one.written} " if one.kind is Kind.FRACTION else one.written for one in number).strip()
    return "0" + spelled if spelled[0] == "." else spelled.lstrip("-/")
