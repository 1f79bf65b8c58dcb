"""Dictated words as they would have been typed, so that every recogniser and rule reads one form."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, product
from string import ascii_lowercase

from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.text import Shape, Text
from purport.understand.code_syntax import SHORTEST_KEY
from purport.understand.code_table import Place, code_key, look_up
from purport.understand.respelling import Change, respelled
from purport.understand.speech_letters import SpokenLetters
from purport.understand.speech_numbers import SpokenNumbers
from purport.understand.speech_sounds import Kind, Sound, Sounds, written
from purport.understand.speech_usage import Usage

_LETTERS = frozenset(ascii_lowercase)
_MOST_OHS = 4  # each doubles the spellings to look up


class Dictation:
    def __init__(self, lexicon: Lexicon) -> None:
        speech = lexicon["speech"]["en"]
        self._sounds = Sounds(lexicon)
        self._numbers = SpokenNumbers(lexicon, self._sounds.words)
        self._letters = SpokenLetters(lexicon, self._numbers)
        self._hesitations = frozenset(speech["hesitations"])
        self._without_cents = frozenset(speech["currencies_without_cents"])
        self._spoken = self._sounds.words | self._hesitations
        self._triggers = self._spoken | _LETTERS

    def concerns(self, text: Text) -> bool:
        if self._triggers.isdisjoint(words := text.words):
            return False
        return not self._spoken.isdisjoint(words) or any(
            left in _LETTERS and right in _LETTERS for left, right in pairwise(words)
        )

    def typed(self, text: Text, profile: Profile, kept: Sequence[tuple[int, int]] = ()) -> Text:
        """The same object where nothing was dictated. No change touches the `kept` ranges of characters."""

        def is_free(text: Text, first: int, last: int) -> bool:
            start, end = text.tokens[first].start, text.tokens[last - 1].end
            return all(end <= low or high <= start for low, high in kept)

        for step in (self._pauses, self._late_fractions, self._runs):
            changes = [one for one in step(Usage(text, profile)) if is_free(text, one.first, one.last)]
            if changes and (changed := respelled(text, changes)[0]).tokens:
                text = changed
        return text

    def _pauses(self, usage: Usage) -> Iterator[Change]:
        """Not the micrometres of `5 um`, the German of `um 50 euro`, nor a word that titles have there."""
        text, comparators = usage.text, self._numbers.comparators
        for at, word in enumerate(text.words):
            if word not in self._hesitations or text.tokens[at].glued:
                continue
            last = at + 1 + (usage.word(at + 1, 0) == ",")
            is_part = last < len(text.tokens) and text.tokens[last].glued
            is_unit = at > 0 and text.tokens[at - 1].shape is Shape.NUMBER and len(word) == 2
            has_amount = any(one[:1].isdecimal() for one in text.words[last : last + 2])
            is_comparator = has_amount and comparators.before(text, last) and not comparators.leads_to(text, at)
            if not (is_part or is_unit or is_comparator or usage.as_said(at, at + 1)):
                yield Change(at, last, "")

    def _late_fractions(self, usage: Usage) -> Iterator[Change]:
        """`an inch and a half` is `one and a half inch`, unlike `two inch and three quarter inch`."""
        text, numbers, done = usage.text, self._numbers, 0
        for at in range(len(text.words) - 2):
            part = self._sounds.part_after(text, at + 1) if at >= done else None
            if part and numbers.unit_at(usage, at) and not numbers.is_measure(usage, part.last):
                first = at - (at > done and text.words[at - 1] in self._sounds.articles)
                whole = "" if numbers.follows_number(usage, at) else "1 "
                yield Change(first, done := part.last, f"{whole}{text.typed(at + 1, done)} {text.words[at]}")

    def _runs(self, usage: Usage) -> Iterator[Change]:
        for run in self._sounds.runs(usage.text):
            start, end, code = self._known_code(usage, run) or (0, 0, None)
            if start:
                yield Change(run[0].first, run[start - 1].last, written(run[:start]))
            yield from [code] if code else ()
            yield from self._plain(usage, run[end:])

    def _known_code(self, usage: Usage, run: list[Sound]) -> tuple[int, int, Change] | None:
        """The run as one of the catalogue's codes, perhaps between words that are spelled out or before a quantity."""
        letters = [sound.kind is Kind.LETTER for sound in run]
        is_typed = all(sound.is_typed for sound in run) and not any(map(all, pairwise(letters)))
        if len(run) < 2 or is_typed or not usage.profile.codes.entries:
            return None
        is_word, is_measure = self._letters.is_word, self._numbers.is_measure(usage, run[-1].last)
        leading = letters.index(False) if False in letters else len(run)
        starts = [0, *(at for at in range(1, leading + 1) if is_word(usage, written(run[:at])))]
        if self._letters.is_common(usage, written(run[:leading])):
            starts = [0, leading]
        ends = [] if is_measure else [len(run)]
        ends += [
            at
            for at in range(len(run) - 1, 1, -1)
            if (all(letters[at:]) and is_word(usage, written(run[at:]))) or (is_measure and not any(letters[at - 1 :]))
        ]
        for end, start in product(ends, starts):
            if not all(letters[start:end]) and (change := _looked_up(usage, run[start:end], start == 0)):
                return start, end, change
        return None

    def _plain(self, usage: Usage, run: Sequence[Sound]) -> Iterator[Change]:
        has_cents = usage.profile.roles.currency not in self._without_cents
        stretches = [(is_letters, list(some)) for is_letters, some in groupby(_with_ohs_settled(run), _is_letter)]
        is_code = len(stretches) > 2
        glued = False  # whether the next stretch joins the one before
        for at, (is_letters, sounds) in enumerate(stretches):
            before = stretches[at - 1][1] if at else []
            after = stretches[at + 1][1] if at + 1 < len(stretches) else []
            if is_letters:
                changes, glued = self._letters.changes(usage, before, sounds, after, is_code)
                yield from changes
            elif glued or (after and self._letters.closes(usage, sounds, after, is_code)):
                yield from self._in_digits(usage, sounds, glued)
            elif sounds := _trimmed(sounds):
                yield from self._numbers.changes(usage, sounds, has_cents)

    def _in_digits(self, usage: Usage, sounds: Sequence[Sound], glued: bool) -> Iterator[Change]:
        for at, number in enumerate(self._numbers.numbers(usage, sounds)):
            yield Change(number[0].first, number[-1].last, written(number), glued and not at)


def _is_letter(sound: Sound) -> bool:
    return sound.kind is Kind.LETTER


def _trimmed(sounds: list[Sound]) -> list[Sound]:
    """Without the marks that are words there, as in `dash four k` and `six point`."""
    said = [at for at, sound in enumerate(sounds) if sound.kind is not Kind.MARK]
    if not said:
        return []
    is_decimal = said[0] == 1 and sounds[0].written == "." and len(sounds[1].written) == 1
    return sounds[said[0] - is_decimal : said[-1] + 1]


def _with_ohs_settled(run: Sequence[Sound]) -> Iterator[Sound]:
    """An `oh` is a zero beside a number, and otherwise the letter."""
    for at, sound in enumerate(run):
        beside = (one.kind for one in run[max(at - 2, 0) : at + 2])
        is_letter = sound.kind is Kind.OH and Kind.WHOLE not in beside and len(run) > 1
        yield sound._replace(kind=Kind.LETTER, written="o" * len(sound.written)) if is_letter else sound


def _looked_up(usage: Usage, sounds: Sequence[Sound], is_first: bool) -> Change | None:
    """Dictation writes a part that it can pronounce as a word, so `box d g four five` may start a word earlier."""
    ohs = [at for at, sound in enumerate(sounds) if sound.kind is Kind.OH][:_MOST_OHS]
    ways = [(one.written, "o" * len(one.written)) if at in ohs else (one.written,) for at, one in enumerate(sounds)]
    first = sounds[0].first if sounds else 0
    lead = usage.word(first - 1, 0) if is_first and sounds and sounds[0].kind is Kind.MARK else ""
    for spelling in map("".join, product(*ways)):
        key = code_key(lead + spelling)
        is_distinct = len(key) >= SHORTEST_KEY + 2 * key.isdecimal()
        if is_distinct and any(entry.place is not Place.DIGITS for entry in look_up(usage.profile.codes, key)):
            return Change(first, sounds[-1].last, spelling, glued=bool(lead))
    return None
