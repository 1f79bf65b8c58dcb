"""Colours, and what each one modifies."""

from collections.abc import Iterator
from heapq import nlargest

from purport.model.lexicon import Lexicon
from purport.model.picture import BACKGROUND, PAIRS_FIELD
from purport.model.profile import Profile
from purport.model.reading import Evidence, Reading
from purport.model.roles import Role
from purport.model.text import Shape, Text
from purport.model.vocabulary import Vocabulary
from purport.model.words import Colour
from purport.understand.grammar import Grammar
from purport.understand.palette import Palette, Shade, likeness
from purport.understand.recogniser import Context, Triggers
from purport.understand.tokens import phrase

LONGEST_COLOUR = 3
MOST_SHADES = 6
LEAST_LIKENESS = 0.45
# A neighbour that stands beside the colour in this share of its titles makes a name with it: `black decker`.
NAME_SHARE = 0.6
# `salmon` and `coffee` are things, not colours, in a catalogue where this share of their titles sell them.
THING_SHARE = 0.1


class Colours:
    def __init__(self, lexicon: Lexicon) -> None:
        self._palette = Palette(lexicon)
        self._grammar = Grammar(lexicon)
        self._names = set(lexicon["colours"]["en"]["not_colours"])
        self._nouns = self._palette.things.union(*(words.get("nouns", ()) for words in lexicon["colours"].values()))
        self._backgrounds = {phrase(name) for words in lexicon["pictures"].values() for name in words[BACKGROUND]}
        self.triggers = Triggers.of_phrases(name.split() for name in self._palette.shades)
        self._near: dict[Shade, list[tuple[str, float]]] = {}

    def __call__(self, text: Text, context: Context) -> Iterator[Reading[Colour]]:
        vocabulary = context.profile.vocabulary
        spans = list(self._spans(text, context.profile))
        coloured = {at for first, last, _ in spans for at in range(first, last)}
        for first, last, shade in spans:
            part = self._part(text, first, last, coloured)
            is_foreign = text.words[first] in self._palette.foreign
            shades = () if "shades" in context.settings.off else self._shades(shade, vocabulary)
            colour = Colour(shade.english, shades, part, is_foreign)
            yield Reading(first, last, colour, Evidence.HINT)

    def _spans(self, text: Text, profile: Profile) -> Iterator[tuple[int, int, Shade]]:
        done = 0
        for first, word in enumerate(text.words):
            if first < done or word not in self._palette.first_words:
                continue
            for last in range(min(len(text.words), first + LONGEST_COLOUR), first, -1):
                shade = self._palette.shade(text.words[first:last])
                if shade and self._is_a_colour(text, first, last, profile):
                    done = last
                    yield first, last, shade
                    break

    def _is_a_foreign_colour(self, word: str, profile: Profile) -> bool:
        """An English catalogue's own `noir` is a name. A French one's is a colour, which its pictures can show."""
        if word not in self._palette.foreign:
            return False
        words, english = profile.vocabulary.words, self._palette.shades[word].english
        return word not in words or (PAIRS_FIELD in profile.schema and words[word] >= words.get(english, 0))

    def _is_a_colour(self, text: Text, first: int, last: int, profile: Profile) -> bool:
        token, vocabulary = text.tokens[first], profile.vocabulary
        may_be_a_noun = last - first == 1 and token.text in self._nouns and last < len(text.words)
        if may_be_a_noun and self._is_a_foreign_colour(text.words[last], profile):
            return False
        if last - first == 1 and token.text not in vocabulary.names.get(Role.COLOUR, ()):
            if token.text in self._palette.foreign and not self._is_a_foreign_colour(token.text, profile):
                return False
            is_sold = vocabulary.share(vocabulary.heads, token.stem) >= THING_SHARE
            is_modified = first > 0 and text.words[first - 1] in self._palette.shades  # as in `white rose`
            if token.text in self._palette.things and (is_sold or is_modified or last == len(text.tokens)):
                return False
        describes_a_picture = PAIRS_FIELD in profile.schema and not self._backgrounds.isdisjoint(text.words)
        return describes_a_picture or not self._makes_a_name(text, first, last, vocabulary)

    def _makes_a_name(self, text: Text, first: int, last: int, vocabulary: Vocabulary) -> bool:
        token = text.tokens[first]
        before = [other for other in text.tokens[max(0, first - 2) : first] if other.shape is Shape.WORD][-1:]
        after = [other for other in text.tokens[last : last + 2] if other.text not in ("&", "+", "and")][:1]
        pairs = [(other, other, token) for other in before] + [(other, text.tokens[last - 1], other) for other in after]
        for neighbour, left, right in pairs:
            together = vocabulary.title_pairs.get(f"{left.stem} {right.stem}", 0)
            is_bound = together > 1 and together >= NAME_SHARE * vocabulary.title_stems.get(neighbour.stem, 0)
            if f"{left.text} {right.text}" in self._names or (is_bound and neighbour.stem not in vocabulary.heads):
                return True
        return False

    def _part(self, text: Text, first: int, last: int, coloured: set[int]) -> str | None:
        """The word that the colour modifies, where the product has been named, and coloured or set aside, before."""
        nouns = [at for at in range(first) if at not in coloured and text.words[at] not in self._grammar.fillers]
        nouns = [at for at in nouns if text.tokens[at].shape is Shape.WORD]
        following = next((at for at in range(last, len(text.words)) if at not in coloured), None)
        if not nouns or following is None or text.words[following] in self._grammar.fillers:
            return None
        is_aside = not self._grammar.asides.isdisjoint(text.words[nouns[0] : first])
        return text.words[following] if is_aside or min(coloured) < nouns[-1] else None

    def _shades(self, shade: Shade, vocabulary: Vocabulary) -> tuple[tuple[str, float], ...]:
        if shade not in self._near:
            self._near[shade] = [
                (name, round(alike, 2))
                for name, other in self._palette.listed_and_modified()
                if (alike := likeness(shade, other)) >= LEAST_LIKENESS
            ]
        listed = vocabulary.names.get(Role.COLOUR, {})
        found = [
            (name, alike)
            for name, alike in self._near[shade]
            if name in listed or (name not in self._palette.things and self._in_titles(name, vocabulary))
        ]
        return tuple(nlargest(MOST_SHADES, found, key=lambda near: (near[0] == shade.family, near[1])))

    def _in_titles(self, name: str, vocabulary: Vocabulary) -> bool:
        if name in self._palette.foreign:
            return False
        return name in vocabulary.title_pairs or name in vocabulary.words or not vocabulary.products
