"""An imported vocabulary, which is consulted only when a search finds little."""

from collections.abc import Iterable, Sequence

from purport.model.rules import Alternative, Rule
from purport.understand.tokens import fold, stem


def _key(words: Sequence[str]) -> str:
    return " ".join([*words[:-1], stem(words[-1])]) if words else ""


class Thesaurus:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self._rules: dict[str, list[Rule]] = {}
        for rule in rules:
            for trigger in rule.triggers:
                self._rules.setdefault(_key(fold(trigger.phrase).replace("-", " ").split()), []).append(rule)

    def __bool__(self) -> bool:
        return bool(self._rules)

    def others(self, words: Sequence[str]) -> list[Alternative]:
        """What else the words, or their plural, may be called, in the rules' order."""
        key = _key(words)
        offered = (
            Alternative(fold(phrase).replace("-", " "), weight)
            for rule in self._rules.get(key, ())
            for phrase, weight in rule.alternatives
        )
        return [other for other in dict.fromkeys(offered) if _key(other.phrase.split()) != key]
