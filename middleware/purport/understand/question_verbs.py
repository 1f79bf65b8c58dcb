"""A question's verb, and which party to it is asked for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from purport.model.lexicon import Lexicon
from purport.model.question import Expected, Question, Relation, Verb, Voices
from purport.model.reading import Meaning, Reading
from purport.model.rules import Alternative
from purport.understand.phrases import Words, listed_words, tabled_phrases
from purport.understand.rules import Synonym


def verb_synonyms(readings: Sequence[Reading[Meaning]]) -> Iterator[Synonym]:
    """`who did X buy` also finds `X acquired`."""
    for reading in readings:
        if isinstance(reading.meaning, Question) and (verb := reading.meaning.verb):
            yield Synonym(verb.at, verb.at + 1, tuple(map(Alternative, verb.forms[1:])))


class Verbs:
    def __init__(self, lexicon: Lexicon) -> None:
        def listed(key: str) -> frozenset[str]:
            return listed_words(lexicon, "questions", key)

        self.be, self.do, self.agents = listed("be"), listed("do") | listed("also_nouns"), listed("agents")
        self.prepositions, self._perfect = listed("prepositions"), listed("perfect")
        self._little = (
            self.be | self.do | self.prepositions | listed("articles") | listed("determiners") | listed("pronouns")
        )
        self._endings = tuple(listed("verb_endings"))
        self._fields = list(tabled_phrases(lexicon, "questions", "fields"))
        groups = [*(verb for verb, _ in self._fields), *listed("verbs")]
        self._groups = {form: tuple(group.split()) for group in groups for form in group.split()}
        self._doers = {self._groups[verb]: tuple(nouns) for verb, *nouns in map(str.split, listed("doers"))}
        self._deeds = {noun: group for group, nouns in self._doers.items() for noun in nouns}
        voices = lexicon["questions"]["en"]["voices"]
        self._voices = [Voices(tuple(voices[x]), tuple(voices["with_stop_words"][x])) for x in ("doer", "object")]

    def is_preposition(self, words: Words, at: int) -> bool:
        return at < len(words) and words[at] in self.prepositions

    def opens_with_little_word(self, words: Words, at: int) -> bool:
        return words[at] in self._little

    def opens_with_verb(self, words: Words, at: int) -> bool:
        """`who owns X`, but not `who shirt` or `who posters`."""
        return at + 1 < len(words) and (self._is_verb(words[at]) or words[at].endswith("s"))

    def with_verb(self, question: Question, words: Words, start: int) -> Question:
        """`start` is the token after the opening."""
        places = [at for at in range(start, len(words)) if words[at].isalnum() and words[at - 1] != "'"]
        said = [at for at in places if words[at] not in self._little]
        if not said:
            return question
        asks_who = question.expects is Expected.PERSON
        if asks_who and words[start] in self.be | {"'"} and (asked := self._by_doer(question, words, said)):
            return asked
        at = self._verb_after_who(words, start, said) if asks_who else self._last_verb(words, said)
        if at is None:
            return question
        word = words[at]
        is_date = question.expects is Expected.DATE
        roles = [role for verb, role in self._fields if verb == word and (is_date if role == "date" else asks_who)]
        return replace(
            question,
            verb=self._verb(at, word, self._groups.get(word, ()), asks_who),
            field=question.field or next(iter(roles), None),
            relation=self._relation(words, start, said, at) if asks_who else None,
        )

    def _by_doer(self, question: Question, words: Words, said: list[int]) -> Question | None:
        """`who is the founder of X` and `who is X's founder` ask who founded X."""
        is_of = words[said[0] + 1 : said[0] + 2] == ("of",)
        at, known = (said[0], said[1:]) if is_of else (said[-1], said[:-1])
        if not known or words[at] not in self._deeds or not (is_of or "'" in words[known[0] : at]):
            return None
        verb = self._verb(at, words[at], self._deeds[words[at]], with_doers=True)
        return replace(question, verb=verb, relation=self._about(words, known, asks_doer=True))

    def _verb(self, at: int, word: str, group: tuple[str, ...], with_doers: bool) -> Verb:
        doers = self._doers.get(group, ()) if with_doers else ()
        return Verb(at, tuple(dict.fromkeys((word, *group, *doers))), doers)

    def _is_verb(self, word: str) -> bool:
        return word in self._groups or word.endswith(self._endings)

    def _last_verb(self, words: Words, said: list[int]) -> int | None:
        return next((at for at in reversed(said) if words[at] in self._groups), None)

    def _verb_after_who(self, words: Words, start: int, said: list[int]) -> int | None:
        opener, first = words[start], said[0]
        if first == start or (first == start + 1 and self._is_verb(words[first]) and self._leads_verb(opener)):
            return first
        if listed := self._last_verb(words, said[1:]):
            return listed
        # The verb ends the clause: `who did X hire last year`, `who was X hired by`.
        last = next((at for at in said[1:] if self.is_preposition(words, at + 1)), said[-1])
        return last if last > first and (opener in self.do or self._is_verb(words[last])) else None

    def _leads_verb(self, auxiliary: str) -> bool:
        return auxiliary in self.be or auxiliary in self._perfect

    def _relation(self, words: Words, start: int, said: list[int], verb: int) -> Relation | None:
        before, after = [at for at in said if at < verb], [at for at in said if at > verb]
        is_passive = not self.be.isdisjoint(words[start:verb]) and not words[verb].endswith("ing")
        named = next((place for place, at in enumerate(after, 1) if self.is_preposition(words, at + 1)), len(after))
        if not (known := before or after[:named]):
            return None
        return self._about(words, known, asks_doer=is_passive == bool(before))

    def _about(self, words: Words, known: list[int], asks_doer: bool) -> Relation:
        name = tuple(words[known[0] : known[-1] + 1])
        return Relation(name, asks_doer, self._voices[asks_doer], self._voices[not asks_doer])
