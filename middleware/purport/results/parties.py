"""Who does what to whom in a sentence, told from word order and voice."""

from collections.abc import Iterator, Sequence

from purport.model.lexicon import Lexicon
from purport.model.question import Relation, Verb
from purport.model.text import Text
from purport.results.mention import Mention
from purport.understand.phrases import listed_words
from purport.understand.question_verbs import Verbs
from purport.understand.tokens import stem

NEAR = 3  # tokens before a verb in which its auxiliaries stand
FARTHEST_AGENT = 8


class Parties:
    def __init__(self, lexicon: Lexicon) -> None:
        self._verbs = Verbs(lexicon)
        self._denials = listed_words(lexicon, "answers", "denials")
        self._relatives = listed_words(lexicon, "answers", "relatives")
        self._links = self._verbs.be | self._relatives | listed_words(lexicon, "questions", "articles") | set(",:(")

    def asked(self, text: Text, verb: Verb, relation: Relation, names: Sequence[Mention]) -> Iterator[Mention]:
        """The name that has the part asked for, where the party that the question names has the other."""
        forms, known = set(map(stem, verb.forms)), set(map(stem, relation.known))
        named = [at for at, token in enumerate(text.tokens) if token.stem in known]
        for at in (at for at, token in enumerate(text.tokens) if token.stem in forms):
            if not self._denials.isdisjoint(text.words[max(0, at - NEAR) : at]):
                continue
            if text.words[at] in verb.doers:
                yield from self._by_noun(text, at, named, relation, names)
                continue
            is_passive, end = self._voice(text, at)
            before, after = self._subject(text, at, names), self._object(text, end, names) if end is not None else None
            asks_subject = is_passive != relation.asks_doer
            party, other = (before, after) if asks_subject else (after, before)
            # The named party may be an `it`, with its name in the title or the sentence before.
            is_sound = any((place > at) == asks_subject for place in named) if named else other is None
            if party and is_sound and not any(party.first <= place < party.last for place in named):
                yield party

    def _by_noun(
        self, text: Text, noun: int, named: list[int], relation: Relation, names: Sequence[Mention]
    ) -> Iterator[Mention]:
        """`X's founder, Ann Lee`, `X founder Ann Lee` and `Ann Lee is the founder of X`."""
        words = text.words
        if words[noun + 1 : noun + 2] == ("of",):
            thing = noun + 2 + (words[noun + 2 : noun + 3] == ("the",))
        else:
            thing = noun - 1 - 2 * (words[noun - 2 : noun] == ("'", "s"))
        done = next((name for name in names if name.first <= thing < name.last), Mention(thing, thing + 1))
        first, last = min(noun, done.first), max(noun + 1, done.last)
        beside = [(name, words[name.last : first]) for name in names if name.last <= first][-1:]
        beside += [(name, words[last : name.first]) for name in names if name.first >= last][:1]
        linked = (name for name, between in beside if self._links.issuperset(between))
        doer = min(linked, key=lambda name: name.fit < 1, default=None)
        party, other = (doer, done) if relation.asks_doer else (done, doer)
        if party and party in names and other and any(other.first <= place < other.last for place in named):
            yield party

    def _voice(self, text: Text, verb: int) -> tuple[bool, int | None]:
        """Whether the verb is passive, and the token that the second party follows."""
        auxiliaries = text.words[max(0, verb - NEAR) : verb]
        has_be = not self._verbs.be.isdisjoint(auxiliaries) and not text.words[verb].endswith("ing")
        following = enumerate(text.words[verb + 1 : verb + 1 + (FARTHEST_AGENT if has_be else 1)], verb + 1)
        agent = next((at for at, word in following if word in self._verbs.agents), None)
        return (True, agent) if has_be or agent else (False, verb)

    def _subject(self, text: Text, verb: int, names: Sequence[Mention]) -> Mention | None:
        """The nearest name before the verb, but not the town in `X, of Leeds, sold`."""
        for name in reversed([name for name in names if name.last <= verb]):
            between = text.words[name.last : verb]
            is_governed = name.first and text.words[name.first - 1] in self._verbs.prepositions
            # The first word of a sentence has a capital whatever it is.
            is_doubtful = name.fit < 1 and len(between) > NEAR and between[0] != ","
            if not (is_governed or is_doubtful) or not self._relatives.isdisjoint(between[:2]):
                return name
        return None

    def _object(self, text: Text, at: int, names: Sequence[Mention]) -> Mention | None:
        name = next((name for name in names if at < name.first <= at + 1 + NEAR), None)
        between = text.words[at + 1 : name.first] if name else ()
        return name if self._verbs.prepositions.isdisjoint(between) else None
