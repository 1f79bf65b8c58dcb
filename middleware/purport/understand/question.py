"""Questions, and the kind of answer that each expects: `who`, `how wide is`, `what is the price of`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from purport.model.lexicon import Lexicon
from purport.model.question import Expected, Question
from purport.model.reading import Dropped, Evidence, Meaning, Reading
from purport.model.text import Text
from purport.understand.limits import is_title
from purport.understand.phrases import Match, Phrases, Words, listed_phrases
from purport.understand.question_verbs import Verbs
from purport.understand.recogniser import Context, Triggers
from purport.understand.units import Units

LONGEST_TOPIC = 3  # words after `what is the`, as in `daily meal allowance`
_NUMBER = "[0-9]{1,3}([.,][0-9]+)*"


def _question(entry: dict[str, Any]) -> Question:
    expects = Expected(entry["expects"])
    nouns, measures, cues = (tuple(entry.get(key, ())) for key in ("nouns", "measures", "cues"))
    shape = _NUMBER if expects in (Expected.AMOUNT, Expected.QUANTITY) else entry.get("shape")
    return Question(expects, nouns, measures, entry.get("axis"), None, entry.get("field"), cues, shape)


class Questions:
    def __init__(self, lexicon: Lexicon) -> None:
        asked = [(entry, _question(entry)) for language in lexicon["questions"].values() for entry in language["asked"]]

        def table(key: str) -> Phrases[Question]:
            return Phrases((phrase, question) for entry, question in asked for phrase in entry.get(key, ()))

        def listed(*keys: str) -> Phrases[str]:
            return listed_phrases(lexicon, "questions", *keys)

        self._openings, self._frames = table("openings"), table("frames")
        self._nouns, self._topics, self._measuring = table("nouns"), table("topics"), table("verbs")
        self._lead_ins, self._requests, self._counting = listed("lead_ins"), listed("requests"), listed("counting")
        self._noun_openings, self._determiners = listed("noun_openings"), listed("determiners")
        self._auxiliaries, self._unsaid = listed("be", "do"), listed("be", "do", "pronouns")
        self._verbs, self._units = Verbs(lexicon), Units(lexicon)
        self.triggers = Triggers(frozenset(word for one in lexicon["questions"].values() for word in one["triggers"]))

    def __call__(self, text: Text, context: Context) -> Iterator[Reading[Meaning]]:
        words = text.words
        lead_in = self._lead_ins.at(words, 0)
        first = lead_in.last if lead_in else 0
        opening = None if self._requests.at(words, first) else self._opening(text, first)
        if opening is None or not self._is_asked(text, opening, context):
            return
        _, last, question = opening
        unsaid = [(one.first, one.last) for one in self._unsaid.find(words) if one.first >= last]
        if question.expects is Expected.AMOUNT or question.measures:
            for verb in self._measuring.find(words):
                question = verb.value if question.expects is Expected.AMOUNT else question
                unsaid += [(verb.first, verb.last)] * (verb.value.measures == question.measures)
        silent = {at for start, end in unsaid for at in range(start, end)}
        if any(word.isalnum() and at not in silent for at, word in enumerate(words[last:], last)):
            yield Reading(first, last, self._verbs.with_verb(question, words, last))
            yield from (Reading(*span, Dropped(), Evidence.HINT) for span in [(0, first)] * (first > 0) + unsaid)

    def _is_asked(self, text: Text, opening: Match[Question], context: Context) -> bool:
        """`Where the Wild Things Are` asks nothing, and nor does `Who Moved My Cheese` in a shop that sells it."""
        first, last, question = opening
        if first or text.words[-1] == "?" or self._auxiliaries.at(text.words, last):
            return True
        if question.expects is Expected.PERSON:
            return self._verbs.opens_with_verb(text.words, last) and not is_title(text, 0, last + 1, context.profile)
        has_auxiliary = any(self._auxiliaries.find(text.words))
        is_open = question.expects in (Expected.QUANTITY, Expected.AMOUNT) or self._noun_openings.at(text.words, 0)
        return bool(
            question.expects is Expected.HOW_TO or self._counting.at(text.words, 0) or (is_open and has_auxiliary)
        )

    def _opening(self, text: Text, first: int) -> Match[Question] | None:
        words = text.words
        if frame := self._frames.at(words, first):
            return frame
        if what := self._noun_openings.at(words, first):
            return self._by_noun(words, what)
        opening, counting = self._openings.at(words, first), self._counting.at(words, first)
        if counting and not (opening and self._auxiliaries.at(words, opening.last)):
            return self._count(text, counting, opening)
        return opening

    def _by_noun(self, words: Words, what: Match[str]) -> Match[Question] | None:
        at = what.last
        for skipped in (self._auxiliaries, self._determiners):
            at = found.last if (found := skipped.at(words, at)) else at
        noun = self._nouns.at(words, at)
        # `what is the time` and `what is a power strip` do not ask for a property of something.
        if noun and (at == what.last or self._verbs.is_preposition(words, noun.last)):
            return noun._replace(first=what.first)
        topic = next(self._topics.find(words[at : at + LONGEST_TOPIC]), None)
        return Match(what.first, what.last, topic.value) if topic else None

    def _count(self, text: Text, counting: Match[str], opening: Match[Question] | None) -> Match[Question] | None:
        """`how many watts`, `how much memory`, `how many people`."""
        first, at, _ = counting
        if noun := self._nouns.at(text.words, at):
            if noun.value.measures:
                return noun._replace(first=first)
        if topic := self._topics.at(text.words, at):
            return Match(first, at, topic.value)
        count = Question(Expected.QUANTITY, shape=_NUMBER)
        if unit := self._units.named_at(text, at):
            return Match(first, unit[2], replace(count, measures=(unit[0].dimension,), counted=text.typed(at, unit[2])))
        if at == len(text.words) or (opening and self._verbs.opens_with_little_word(text.words, at)):
            return opening
        return Match(first, at, replace(count, counted=text.words[at]))
