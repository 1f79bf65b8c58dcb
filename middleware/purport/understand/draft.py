"""A sentence while it is read: its words with the part that each plays, and the readings made so far."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.limits import Limit
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.sentence import Intent, Person, Wanted
from purport.model.text import Shape, Text
from purport.understand.limits import titles_with
from purport.understand.parser import Parsed
from purport.understand.patterns import expanded_table
from purport.understand.phrases import Match, Phrases
from purport.understand.recogniser import Context

WORD, MARK, POSSESSIVE, EDGE = "word", "mark", "possessive", "edge"
PREPOSITIONS = frozenset({"from", "to", "by", "with", "for", "between", "of", "preposition"})
AUXILIARIES = frozenset({"be", "was", "did", "do", "will", "have"})
_FEWEST_PARSED, _MOST_PARSED = 3, 24  # tokens
_INTENTS = {
    "messages": Intent.MESSAGE,
    "assigns": Intent.TASK,
    "due": Intent.TASK,
    "meets": Intent.EVENT,
    "invites": Intent.EVENT,
}


class Verb(NamedTuple):
    action: str  # its key in the lexicon
    form: str  # plain, past or ing

    @property
    def intent(self) -> Intent | None:
        return _INTENTS.get(self.action)


class Tagger:
    def __init__(self, lexicon: Lexicon) -> None:
        self.tags = Phrases(expanded_table(lexicon, "sentences", "tags"))
        self.classes = defaultdict[str, set[str]](set)
        for word, key in expanded_table(lexicon, "sentences", "words"):
            self.classes[key].add(word)
        verbs = [(forms.split("/"), action) for forms, action in expanded_table(lexicon, "sentences", "verbs")]
        self.verbs = Phrases(
            (word, Verb(action, form))
            for form, part in (("past", slice(1, -1)), ("plain", slice(1)), ("ing", slice(-1, None)))
            for forms, action in verbs
            for word in forms[part]
        )


class Draft:
    """Each step takes the tokens that it reads, by giving them a tag of its own."""

    def __init__(self, text: Text, context: Context, tagger: Tagger) -> None:
        self.text, self.words, self.context = text, text.words, context
        self._classes = tagger.classes
        self.readings: list[Reading[Meaning]] = []
        self.verbs: list[Match[Verb]] = []
        self.intent: Intent | None = None
        self.tags = [MARK if token.shape is Shape.MARK else WORD for token in text.tokens]
        for first, last, tag in tagger.tags.find(text.words):
            if self.is_whole(first, last):
                self.retag(first, last, tag)
        for at in (at for at, word in enumerate(self.words) if word == "'" and self.tags[at] == MARK):
            has_s = self.words[at + 1 : at + 2] == ("s",)
            if text.tokens[at].glued and (has_s or self.words[at - 1].endswith("s")):
                self.retag(at, at + 1 + has_s, POSSESSIVE)
        self._settle_commands()

    def _settle_commands(self) -> None:
        """`list` and `play` are commands only until the request proper starts."""
        has_started = False
        for at, tag in enumerate(self.tags):
            is_a_noun = self.tag(at - 1) in ("article", "my", "their") or self.is_acronym(at) or self._modifies(at)
            if tag == "command" and (has_started or is_a_noun) and not self._is_addressed(at):
                self.tags[at] = WORD
            elif tag in ("pronoun", "we") and self.is_acronym(at):
                self.tags[at] = WORD  # `IT`, `US`
            has_started = (has_started or self.tags[at] == WORD) and self.words[at] not in ".?!"

    def _modifies(self, at: int) -> bool:
        """`help desk`, and `open day` where the index's titles have it."""
        if self.tag(at) != "command" or self.tag(at + 1) != WORD:
            return False
        return self.is_a(at, "also_modifiers") or titles_with(self.text, at + 1, self.context.profile) > 0

    def _is_addressed(self, at: int) -> bool:
        """`can you find it` and `show me` are commands wherever they stand."""
        last = self.after(at, frozenset({"command"}))
        return self.is_a(at - 1, "addressing") or self.is_a(last, "pointing")

    def tag(self, at: int) -> str:
        return self.tags[at] if 0 <= at < len(self.tags) else EDGE

    def is_a(self, at: int, word_class: str) -> bool:
        return 0 <= at < len(self.words) and self.words[at] in self._classes[word_class]

    def retag(self, first: int, last: int, tag: str) -> None:
        self.tags[first:last] = [tag] * (last - first)

    def read(self, first: int, last: int, meaning: Meaning, evidence: Evidence, tag: str) -> None:
        self.readings.append(Reading(first, last, meaning, evidence))
        self.retag(first, last, tag)

    def read_condition(self, first: int, last: int, meaning: Limit | Person | Wanted, is_sure: bool, tag: str) -> None:
        """With any `not` before it. What is ruled out is never a guess."""
        if (denial := self.denial(first)) is not None:
            first, meaning, is_sure = denial, replace(meaning, is_excluded=True), True
        self.read(first, last, meaning, Evidence.WORDING if is_sure else Evidence.GUESS, tag)

    def before(self, at: int, skipping: frozenset[str]) -> int:
        """The place of the nearest earlier token that has none of these tags."""
        at -= 1
        while self.tag(at) in skipping:
            at -= 1
        return at

    def after(self, at: int, skipping: frozenset[str]) -> int:
        """The place of the nearest later token that has none of these tags."""
        at += 1
        while self.tag(at) in skipping:
            at += 1
        return at

    def is_whole(self, first: int, last: int) -> bool:
        return not (self.is_inside_a_word(first) or self.is_inside_a_word(last))

    def is_inside_a_word(self, at: int) -> bool:
        """Whether a cut before this token would part `follow-up` or `q3`."""
        tokens = self.text.tokens
        if not (0 < at < len(tokens) and tokens[at].glued):
            return False
        if tokens[at].shape is Shape.MARK:
            return self.words[at] in "-@_" and at + 1 < len(tokens) and tokens[at + 1].glued
        return tokens[at - 1].shape is not Shape.MARK or (self.words[at - 1] in "-@_" and tokens[at - 1].glued)

    def is_acronym(self, at: int) -> bool:
        return self._has_lower_case and len(self.words[at]) > 1 and self.text.typed(at, at + 1).isupper()

    def is_capitalised(self, at: int) -> bool:
        return self._has_lower_case and at < len(self.words) and self.text.raw[self.text.tokens[at].start].isupper()

    def denial(self, at: int) -> int | None:
        """Where the `not` starts that rules out what stands at a place. `didn't Tom send` rules out nothing."""
        link = self.before(at, PREPOSITIONS | {"verb", "article", "was"})
        first = self.before(link, frozenset({"not"})) + 1
        return first if self.tag(link) == "not" and (first or self.is_a(0, "negators")) else None

    def as_a_person(self, name: str) -> int:
        """How many items list a word, or two side by side, among their people, as far as the caller may know."""
        is_known = self.context.strangers.isdisjoint(name.split())
        return self.context.profile.vocabulary.people.get(name, 0) if is_known else 0

    def is_in_topic(self, at: int) -> bool:
        """Whether it stands after `about` or the like, with no new clause between."""
        return self.tag(self.before(at, frozenset(self.tags) - {"about", "verb", "kind"})) == "about"

    @cached_property
    def _has_lower_case(self) -> bool:
        return not self.text.raw.isupper()

    def parsed(self, at: int) -> Parsed:
        """The parser's token at a place, if a pipeline is installed. Only a doubt is worth its few milliseconds."""
        start = self.text.tokens[at].start
        return next((token for token in self._parse if start < token.end), Parsed())

    @cached_property
    def _parse(self) -> list[Parsed]:
        parse = self.context.parse
        return parse(self.text.raw) if parse and _FEWEST_PARSED <= len(self.words) <= _MOST_PARSED else []
