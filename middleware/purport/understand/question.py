"""Questions, and the kind of answer that each expects: `who`, `how wide is`, `what is the price of`."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from purport.model.lexicon import Lexicon
from purport.model.question import Expected, Question
from purport.model.reading import Dropped, Evidence, Meaning, Reading
from purport.model.roles import Role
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
        self._lead_ins, self._counting, self._articles = listed("lead_ins"), listed("counting"), listed("articles")
        self._requests, self._speakers = listed("requests", "own_requests"), listed("speakers")
        self._noun_openings, self._determiners = listed("noun_openings"), listed("articles", "determiners")
        self._auxiliaries, self._unsaid = listed("be", "do", "also_nouns"), listed("be", "do", "pronouns")
        self._verbs, self._units = Verbs(lexicon), Units(lexicon)
        self.triggers = Triggers(frozenset(word for one in lexicon["questions"].values() for word in one["triggers"]))

    def __call__(self, text: Text, context: Context) -> Iterator[Reading[Meaning]]:
        words = text.words
        lead_in = self._lead_ins.at(words, 0)
        first = lead_in.last if lead_in else 0
        opening = None if self._is_a_request(words, first) else self._opening(text, first)
        if opening is None or not self._is_asked(text, opening, context):
            return
        question = self._verbs.with_verb(self._measured(opening.value, words), words, opening.last)
        unsaid = [span for span in self._unsaid_spans(question, words, context) if span[0] >= opening.last]
        silent = {at for span in unsaid for at in range(*span)}
        last = self._end(words, opening)
        if any(word.isalnum() and at not in silent for at, word in enumerate(words[last:], last)):
            yield Reading(first, last, question)
            yield from (Reading(*span, Dropped(), Evidence.HINT) for span in [(0, first)] * (first > 0) + unsaid)

    def _measured(self, question: Question, words: Words) -> Question:
        """`how much` asks for money, unless a verb such as `weigh` follows."""
        verb = next(self._measuring.find(words), None) if question.expects is Expected.AMOUNT else None
        return verb.value if verb else question

    def _unsaid_spans(self, question: Question, words: Words, context: Context) -> Iterator[tuple[int, int]]:
        """Words that a document need not hold: auxiliaries, and a verb that only names what is asked for."""
        yield from (one[:2] for one in self._unsaid.find(words))
        if question.measures or question.expects is Expected.AMOUNT:
            yield from (one[:2] for one in self._measuring.find(words) if one.value.measures == question.measures)
        if question.verb and question.field and context.profile.roles.of(Role(question.field)):
            yield question.verb.at, question.verb.at + 1

    def _is_a_request(self, words: Words, first: int) -> bool:
        """`where can I buy a drill` and `where is the file I sent` ask to be shown something."""
        request = self._requests.at(words, first)
        return bool(request and (request.value == "requests" or any(self._speakers.find(words[request.last :]))))

    def _end(self, words: Words, opening: Match[Question]) -> int:
        """Past the `is the` of `how wide is the`."""
        auxiliary = opening.value.expects is not Expected.HOW_TO and self._auxiliaries.at(words, opening.last)
        last = auxiliary.last if auxiliary else opening.last
        return article.last if auxiliary and (article := self._articles.at(words, last)) else last

    def _is_asked(self, text: Text, opening: Match[Question], context: Context) -> bool:
        """`Where the Wild Things Are` asks nothing, and nor does `Who Moved My Cheese` in a shop that sells it."""
        first, last, question = opening
        words, profile = text.words, context.profile
        if first or words[-1] == "?":
            return True
        # Elsewhere, a title that reads like a question is a help page's.
        if profile.roles.prices and not profile.vocabulary.is_mixed and is_title(text, 0, last + 1, profile):
            return False
        if self._auxiliaries.at(words, last) or question.expects is Expected.HOW_TO or self._counting.at(words, 0):
            return True
        if question.expects is Expected.PERSON:
            return self._verbs.opens_with_verb(words, last)
        # `what colour goes with grey` is no question about one thing, and `what is the colour of X` is.
        return bool(self._noun_openings.at(words, 0) and any(self._auxiliaries.find(words)))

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
        if (noun := self._nouns.at(text.words, at)) and noun.value.expects is Expected.QUANTITY:
            return noun._replace(first=first)
        if topic := self._topics.at(text.words, at):
            return Match(first, at, topic.value)
        count = Question(Expected.QUANTITY, shape=_NUMBER)
        if unit := self._units.named_at(text, at):
            return Match(first, unit[2], replace(count, measures=(unit[0].dimension,), counted=text.typed(at, unit[2])))
        if at == len(text.words) or (opening and self._verbs.opens_with_little_word(text.words, at)):
            return opening
        return Match(first, at, replace(count, counted=text.words[at]))
