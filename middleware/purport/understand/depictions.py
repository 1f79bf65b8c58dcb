"""The words for what pictures show, in every language."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from purport.model.lexicon import Lexicon
from purport.model.picture import BACKGROUND
from purport.understand.hues import Hues
from purport.understand.palette import Palette
from purport.understand.tokens import phrase, stem

SURROUNDINGS = "surroundings"
_LONGEST_NAME = 3


def _key(name: str) -> tuple[str, ...]:
    return tuple(map(stem, phrase(name).split()))


class Depictions:
    def __init__(self, lexicon: Lexicon) -> None:
        self.palette = Palette(lexicon)
        self.hues = Hues(self.palette)
        self.stored_colour = lru_cache(1024)(self._stored_colour)
        self.untitled, self.against, self.tags = (
            {phrase(word) for words in lexicon["pictures"].values() for word in words[key]}
            for key in ("untitled", "against", "tags")
        )
        self.wares = set(map(stem, lexicon["pictures"]["en"]["wares"]))
        self.english: dict[str, list[str]] = lexicon["pictures"]["en"]["labels"]
        self._meanings: dict[tuple[str, ...], tuple[str, ...]] = {}
        for words in lexicon["pictures"].values():
            labels = {label: [label, *names] for label, names in words["labels"].items()}
            places = {key: words[key] for key in (BACKGROUND, SURROUNDINGS)}
            for meaning, names in (labels | words["worn"] | places).items():
                for key in map(_key, names):
                    self._meanings[key] = tuple(dict.fromkeys([*self._meanings.get(key, ()), meaning]))

    def _stored_colour(self, name: str) -> str | None:
        shade = self.palette.shade(name.split())
        return shade and self.hues.nearest(shade)

    def named(self, words: Sequence[str]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
        """Each run of words that names labels, a zone or the background. A `hot dog` is no dog."""
        places = [at for at, word in enumerate(words) if word != "-"]
        stems, first = tuple(stem(words[at]) for at in places), 0
        while first < len(stems):
            ends = range(min(len(stems), first + _LONGEST_NAME), first, -1)
            if last := next((last for last in ends if stems[first:last] in self._meanings), None):
                yield places[first], places[last - 1] + 1, self._meanings[stems[first:last]]
            first = last or first + 1
