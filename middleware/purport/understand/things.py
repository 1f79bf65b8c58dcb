"""The things that can be ruled out: their names in each language, their kinds and their false friends."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from rapidfuzz.distance import OSA
from rapidfuzz.process import extractOne

from purport.model.exclusion import FalseFriends, Thing
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.text import Shape, Text
from purport.understand.phrases import Match
from purport.understand.tokens import phrase, stem

ENGLISH = "en"
_LONGEST_NAME = 5  # tokens
_SHORTEST_CORRECTED = 5
_LISTS = ("kinds", "imitated", "usually")


@lru_cache(maxsize=20_000)
def key_of(name: str) -> str:
    return " ".join(map(stem, words_of(name)))


@lru_cache(maxsize=20_000)
def words_of(name: str) -> tuple[str, ...]:
    return tuple(phrase(name).split())


def span_key(text: Text, first: int, last: int) -> str:
    return " ".join(token.stem for token in text.tokens[first:last] if token.shape is not Shape.MARK)


def plural(noun: str) -> str:
    if noun.endswith("y") and noun[-2:-1] not in "aeiou":
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "z", "ch", "sh", "to")) else "s")


def singular(noun: str) -> str:
    last = noun.rpartition(" ")[2]
    if len(last) < 4 or not last.endswith("s") or last.endswith(("ss", "us", "is")) or stem(last) == last:
        return noun
    if last.endswith("ies"):
        return noun[:-3] + "y"
    return noun[:-2] if last.endswith(("sses", "xes", "ches", "shes", "toes")) else noun[:-1]


def _unique(phrases: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(phrases))


def _foreign_names(entry: Json) -> dict[str, str]:
    """The English name for each key, exact forms taking precedence over inflected ones."""
    return {
        key_of(name + ending): own
        for ending in (*entry.get("endings", ()), "")
        for own, names in entry.get("names", {}).items()
        for name in names
    }


class Things:
    def __init__(self, lexicon: Lexicon) -> None:
        english = lexicon["things"][ENGLISH]
        self.languages = tuple(lexicon["things"])
        self._entries: dict[str, Json] = english["things"]
        self._parts = frozenset(english["parts"])
        self._shades: dict[str, Json] = lexicon["colours"][ENGLISH]["shades"]
        self._translations = {language: entry.get("names", {}) for language, entry in lexicon["things"].items()}
        self._friends = [
            FalseFriends(*(tuple(group.get(key, ())) for key in ("words", "before", "phrases")))
            for entry in lexicon["things"].values()
            for group in entry.get("false_friends", ())
        ]
        self._affixes = {
            language: (entry.get("prefixes", ()), entry.get("suffixes", ()))
            for language, entry in lexicon["negation"].items()
        }
        mentioned = [name for entry in self._entries.values() for key in _LISTS for name in entry.get(key, ())]
        # A word that is one thing's own name is that thing, whatever else it is a name or a kind of.
        known = {key_of(name): name for name in mentioned}
        known |= {key_of(name): own for own, entry in self._entries.items() for name in entry.get("names", ())}
        known |= {key_of(name): name for name in (*english["substances"], *self._parts, *self._shades, *self._entries)}
        self.english = frozenset(known.values())
        self._spellings = sorted(self.english)
        self._known = {language: known | _foreign_names(entry) for language, entry in lexicon["things"].items()}
        self._edges = {word for names in self._known.values() for key in names for word in key.split()}
        self.named = lru_cache(maxsize=2000)(self._named)

    def lookup(self, key: str, language: str) -> str | None:
        """The English name of the thing that has these stems."""
        return self._known[language].get(key)

    def misspelt(self, word: str) -> str | None:
        """The known thing that is one slip of the finger away."""
        if len(word) < _SHORTEST_CORRECTED:
            return None
        near = extractOne(word, self._spellings, scorer=OSA.distance, score_cutoff=1)
        return near[0] if near else None

    def shades(self, name: str) -> tuple[str, ...]:
        """The other names of a basic colour, which rule out only with the colour itself: a peach is no citrus."""
        return tuple(shade for shade in self._shades.get(name, ()) if name not in shade.split())

    def is_part(self, name: str) -> bool:
        return name in self._parts

    def at(self, text: Text, first: int, language: str) -> Match[str] | None:
        """The longest known name that starts at a token."""
        ends = range(min(first + _LONGEST_NAME, len(text.tokens)), first, -1)
        return self._first_known(text, ((first, last) for last in ends), language)

    def before(self, text: Text, last: int, language: str) -> Match[str] | None:
        starts = range(max(last - _LONGEST_NAME, 0), last)
        return self._first_known(text, ((first, last) for first in starts), language)

    def _first_known(self, text: Text, spans: Iterable[tuple[int, int]], language: str) -> Match[str] | None:
        for first, last in spans:
            tokens = text.tokens[first:last]
            if tokens[0].stem not in self._edges or tokens[-1].stem not in self._edges:
                continue
            is_whole = all(token.shape is not Shape.MARK or token.text in "-'#&" for token in tokens)
            if is_whole and (name := self.lookup(span_key(text, first, last), language)):
                return Match(first, last, name)
        return None

    def _named(self, name: str, languages: tuple[str, ...]) -> Thing:
        """A thing in English and the other languages given. One that the lexicon lacks has its own forms only."""
        names = self._names(name, languages)
        lists: dict[str, list[str]] = {key: [] for key in _LISTS}
        for entry in map(self._entries.get, self._family(name, set())):
            for key, words in lists.items():
                words += [word for other in (entry or {}).get(key, ()) for word in self._names(other, languages)]
        kinds = _unique(word for word in lists["kinds"] if word not in names)
        imitated, usually = (_unique(word for word in lists[key] if word not in names + kinds) for key in _LISTS[1:])
        every = {*names, *kinds, *imitated, *usually}
        # `turkey bacon` is no pork, but it is meat.
        friends = tuple(
            FalseFriends(shared, tuple(word for word in group.before if word not in every), group.phrases)
            for group in self._friends
            if (shared := tuple(word for word in group.words if word in every))
        )
        denied_by = (*self._entries.get(name, {}).get("denied_by", ()), *self._affixed(name, languages))
        return Thing(key_of(name), name, names, kinds, imitated, usually, _unique(denied_by), friends)

    def _family(self, name: str, seen: set[str]) -> Iterator[str]:
        seen.add(name)
        yield name
        for kind in self._entries.get(name, {}).get("kinds", ()):
            if kind not in seen:
                yield from self._family(kind, seen)

    def _names(self, name: str, languages: tuple[str, ...]) -> tuple[str, ...]:
        translated = (word for language in languages for word in self._translations[language].get(name, ()))
        return _unique((name, *self._entries.get(name, {}).get("names", ()), *translated))

    def _affixed(self, name: str, languages: tuple[str, ...]) -> Iterator[str]:
        """`cordless`, `nonfat`, `unscented`, `zuckerfrei`."""
        for language in _unique((ENGLISH, *languages)):
            prefixes, suffixes = self._affixes[language]
            words = self._names(name, ()) if language == ENGLISH else self._translations[language].get(name, [name])
            words = [word for word in words if word.isalpha()]
            yield from (words[0] + suffix for suffix in suffixes if words)
            yield from (prefix + word for prefix in prefixes for word in words)
