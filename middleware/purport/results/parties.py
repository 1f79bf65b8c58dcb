"""Who does what to whom in a sentence, told from word order and voice."""

from collections.abc import Sequence

from purport.model.lexicon import Lexicon
from purport.model.question import Relation, Verb
from purport.model.text import Text
from purport.results.mention import Mention
from purport.understand.phrases import listed_words
from purport.understand.question_verbs import Verbs
from purport.understand.tokens import stem

NEAR = 3  # tokens before a verb in which its auxiliaries stand
FARTHEST_PARTY = 8


class Parties:
    def __init__(self, lexicon: Lexicon) -> None:
        self._verbs = Verbs(lexicon)
        self._denials = listed_words(lexicon, "answers", "denials")

    def asked(self, text: Text, verb: Verb, relation: Relation, names: Sequence[Mention]) -> list[Mention]:
        """The name that has the part asked for, where the party that the question names does not have it."""
        forms, known = set(map(stem, verb.forms)), set(map(stem, relation.known))
        named = [at for at, token in enumerate(text.tokens) if token.stem in known]
        found = []
        for at in (at for at, token in enumerate(text.tokens) if token.stem in forms):
            auxiliaries = text.words[max(0, at - NEAR) : at]
            is_said = not self._verbs.be.isdisjoint(auxiliaries) and not text.words[at].endswith("ing")
            agent = self._agent(text, at, FARTHEST_PARTY if is_said else 1)
            is_passive = is_said or agent is not None
            if not self._denials.isdisjoint(auxiliaries):
                continue
            if is_passive != relation.asks_doer:
                party = self._subject(text, at, names)
                other = [] if is_passive and agent is None else self._following(agent or at, names)
                is_sound = any(place > at for place in named) or not (named or other)
            else:
                party = [] if is_passive and agent is None else self._following(agent or at, names)
                is_sound = any(place < at for place in named) or not (named or self._subject(text, at, names))
            found += [one for one in party if is_sound and not any(one.first <= place < one.last for place in named)]
        return found

    def _agent(self, text: Text, verb: int, reach: int) -> int | None:
        following = enumerate(text.words[verb + 1 : verb + 1 + reach], verb + 1)
        return next((at for at, word in following if word in self._verbs.agents), None)

    def _subject(self, text: Text, verb: int, names: Sequence[Mention]) -> list[Mention]:
        """The nearest name before the verb that follows no preposition, unlike the town in `X, of Leeds, sold`."""
        before = [name for name in names if name.last <= verb]
        free = [name for name in before if not (name.first and text.words[name.first - 1] in self._verbs.prepositions)]
        return free[-1:]

    def _following(self, at: int, names: Sequence[Mention]) -> list[Mention]:
        return [name for name in names if at < name.first <= at + FARTHEST_PARTY][:1]
