"""What a query rules out: `without nuts`, `no wheels or arms`, `sugar free`, `-plastic`, `zuckerfrei`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise
from typing import NamedTuple

from purport.model.exclusion import Exclusion, FalseFriends, Negators, Thing
from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.reading import Meaning, Reading
from purport.model.text import Shape, Text
from purport.understand.limits import titles_with
from purport.understand.negation_doubts import Doubts, is_name
from purport.understand.negators import Item, Negations, Negator, Way, precedes_free
from purport.understand.phrases import listed_phrases, listed_words
from purport.understand.recogniser import Context, Triggers
from purport.understand.things import ENGLISH, key_of, singular, span_key
from purport.understand.tokens import fold, stem

_LONGEST_THING = 3  # words
_PLAINLY_A_LIST = 3  # things


class _Ruling(NamedTuple):
    first: int
    last: int
    items: list[Item]
    language: str


class Exclusions:
    def __init__(self, lexicon: Lexicon) -> None:
        self._negations = Negations(lexicon)
        self._things = self._negations.things
        self._doubts = Doubts(lexicon, self._negations)
        self._heads = listed_words(lexicon, "negation", "heads")
        self._trailers = listed_words(lexicon, "negation", "trailers")
        self._afterwords = listed_phrases(lexicon, "negation", "afterwords")
        self._suffixes = {
            fold(suffix): language
            for language, entry in lexicon["negation"].items()
            for suffix in entry.get("suffixes", ())
        }
        self._endings = tuple(self._suffixes)
        self.triggers = self._negations.triggers | Triggers(frozenset("-"), (f".*(?:{'|'.join(self._endings)})$",))
        self._negators = {language: _negators(lexicon, language) for language in lexicon["negation"]}

    def __call__(self, text: Text, context: Context) -> list[Reading[Meaning]]:
        profile = context.profile
        negators = (*self._negations.negators(text), *_minus_signs(text))
        rulings = [ruling for negator in negators if (ruling := self._ruling(text, negator, profile))]
        rulings += self._suffixed(text)
        if not rulings:
            return []
        among = sum(len(ruling.items) for ruling in rulings)
        wanted = self._wanted(text, rulings)
        readings: list[Reading[Meaning]] = []
        for first, last, items, language in rulings:
            things = tuple(_sparing(self._thing(text, item, language, profile), wanted) for item in items)
            readings.append(Reading(first, last, Exclusion(things, self._negators[language], among)))
        return readings

    def _wanted(self, text: Text, rulings: list[_Ruling]) -> list[tuple[str, ...]]:
        """The runs of words that no ruling covers."""
        ruled = {at for ruling in rulings for at in range(ruling.first, ruling.last)}
        runs = groupby(range(len(text.words)), lambda at: at not in ruled and self._negations.is_word(text, at))
        return [tuple(text.words[at] for at in run) for is_wanted, run in runs if is_wanted]

    def _ruling(self, text: Text, negator: Negator, profile: Profile) -> _Ruling | None:
        if negator.way is Way.FREE:
            items = self._negations.before(text, negator)
        else:
            items = self._listed(text, negator, profile)
        if not items or not self._doubts.is_exclusion(text, negator, items, profile):
            return None
        if negator.way is Way.FREE:
            return _Ruling(items[0].first, negator.last, items, negator.language)
        afterword = self._afterwords.at(text.words, items[-1].last)
        last = (afterword or items[-1]).last
        last += text.words[last : last + 1] == ('"',) == text.words[negator.last : negator.last + 1]
        return _Ruling(negator.first, last, items, negator.language)

    def _listed(self, text: Text, negator: Negator, profile: Profile) -> list[Item]:
        """`or` always carries the negator on. `and` and a comma do so only to what is plainly another thing."""
        items: list[Item] = []
        extent = partial(self._extent, text, negator, profile)
        found = list(self._negations.after(text, negator.last, extent, most=len(text.words)))
        for place, item in enumerate(found):
            is_closed = any(later.link == "either" for later in found[place:]) or self._is_in_a_list(text, found, place)
            if place and (
                negator.way is Way.MINUS or not (is_closed or self._carries_on(text, item, items[-1], profile))
            ):
                break
            if place and precedes_free(text, item.last):
                break
            items.append(self._modified(text, item, items, negator.language))
        return items

    def _is_in_a_list(self, text: Text, found: list[Item], place: int) -> bool:
        """After `no nuts, milk, eggs` comes another thing, even one that the lexicon lacks."""
        is_last = place + 1 == len(found)
        return place >= _PLAINLY_A_LIST and not (is_last and text.words[found[place].last - 1] in self._trailers)

    def _modified(self, text: Text, item: Item, earlier: list[Item], language: str) -> Item:
        """In `no artificial colors or flavors`, the flavors are artificial too."""
        if not earlier or earlier[0].last - earlier[0].first < 2:
            return item
        key = f"{text.tokens[earlier[0].first].stem} {span_key(text, item.first, item.last)}"
        return item._replace(name=self._things.lookup(key, language) or item.name)

    def _carries_on(self, text: Text, item: Item, before: Item, profile: Profile) -> bool:
        word = text.words[item.last - 1]
        if word in self._trailers:  # `no hood, black`, unlike `not red and black`
            return text.words[before.last - 1] in self._trailers
        return item.name is not None or singular(word) != word or is_name(text, item.first, item.last, profile)

    def _extent(self, text: Text, negator: Negator, profile: Profile, at: int) -> Item | None:
        """Where the thing ends: `without car seat`, but `without headboard | queen` and `no sugar | cookies`."""
        item = self._negations.plain_item(text, at, negator.language)
        for last in range(min(at + _LONGEST_THING + 1, len(text.words)), item.last if item else at, -1):
            if is_name(text, at, last, profile):
                return Item(at, last, None)
        if item is None and negator.way not in (Way.NO, Way.NON) and _is_numbered_word(text, at):
            item = Item(at, at + 2, None)
        if item is None:
            return None
        is_lone = item.last == at + 1 < len(text.words) and text.tokens[item.last].shape is Shape.WORD
        if is_lone and stem("".join(text.words[at : at + 2])) in profile.vocabulary.title_stems:
            return Item(at, at + 2, None)  # `non black out`
        is_quoted = text.words[at - 1] == '"'
        while item.last - item.first < _LONGEST_THING + 2 and (end := self._next_word(text, item, negator.language)):
            is_joined = end - item.last == 2 or text.tokens[item.last].glued
            if not (is_quoted or is_joined or self._goes_on(text, item, negator, profile)):
                break
            item = Item(item.first, end, None)
        return item

    def _next_word(self, text: Text, item: Item, language: str) -> int | None:
        """The place after the word that follows, past a hyphen; or after the number of `kn95`."""
        at = item.last
        if at == len(text.words) or self._afterwords.at(text.words, at):
            return None
        if text.tokens[at].glued and text.tokens[at].shape is not Shape.MARK:
            return at + 1
        at += text.words[at] == "-" and text.tokens[at].glued
        is_free = precedes_free(text, at + 1)
        return at + 1 if self._negations.is_word(text, at, language) and not is_free else None

    def _goes_on(self, text: Text, item: Item, negator: Negator, profile: Profile) -> bool:
        last, word = text.words[item.last - 1], text.words[item.last]
        if singular(last) != last or word in self._trailers or item.last - item.first >= _LONGEST_THING:
            return False
        if negator.first == 0 or negator.way in (Way.NON, Way.MINUS):
            # The words after the thing say what is wanted.
            return word in self._heads and item.last + 1 < len(text.words)
        following = self._things.at(text, item.last, ENGLISH)
        if word in self._heads or (following and self._things.is_part(following.value)):
            return True
        if following and not item.name:  # `without modified corn starch`
            return True
        if item.name and not self._things.is_part(item.name):
            # A longer name would let the known thing in: `without nuts chocolate` must keep out almonds.
            return False
        if titles_with(text, item.last, profile):
            return True
        # A word that no title has cannot be what is wanted. After `not`, one often is: `n95 not kn95 masks`.
        return negator.way is not Way.NOT and text.tokens[item.last].stem not in profile.vocabulary.title_stems

    def _suffixed(self, text: Text) -> Iterator[_Ruling]:
        """`sugarfree`, `meatless`, `zuckerfrei`. A word such as `cordless` finds its products as it stands."""
        for at, word in enumerate(text.words):
            if not word.endswith(self._endings):
                continue
            for suffix, language in self._suffixes.items():
                first, root = at, word.removesuffix(suffix)
                if not root and at > 1 and text.words[at - 1] == "-" and text.tokens[at].glued:
                    first, root = at - 2, text.words[at - 2]
                name = self._things.lookup(stem(root), language) if word.endswith(suffix) else None
                if name and self._doubts.is_suffixed_exclusion(name, suffix, language):
                    yield _Ruling(first, at + 1, [Item(first, at + 1, name)], language)

    def _thing(self, text: Text, item: Item, language: str, profile: Profile) -> Thing:
        typed = text.typed(item.first, item.last).lower()
        if item.name:
            thing = self._things.named(item.name, (language,))
            is_as_typed = language == ENGLISH and not typed.endswith(self._endings)
            kinds = thing.kinds + self._things.shades(item.name)
            return replace(thing, label=typed if is_as_typed else item.name, kinds=kinds)
        noun, words = singular(typed), profile.vocabulary.words
        if words and typed not in words and noun not in words and (meant := self._things.misspelt(noun)):
            thing = self._things.named(meant, (language,))
            return replace(thing, names=(*thing.names, typed))
        thing = self._things.named(noun, (language,))
        derived = (noun.removesuffix("e") + "ed", noun + noun[-1] + "ed", re.sub("[ -]", "", noun))
        forms = [form for form in derived if form in words]
        return replace(thing, label=typed, names=tuple(dict.fromkeys((noun, typed, *forms))))


def _is_numbered_word(text: Text, at: int) -> bool:
    """`4wd`, `5g`."""
    pair = text.tokens[at : at + 2]
    return [token.shape for token in pair] == [Shape.NUMBER, Shape.WORD] and pair[1].glued


def _sparing(thing: Thing, wanted: list[tuple[str, ...]]) -> Thing:
    """The thing, less what the rest of the query asks for: the hose of `hose reel`, the syrup of `maple syrup`."""
    keys = [f" {' '.join(map(stem, words))} " for words in wanted]
    kinds = tuple(kind for kind in thing.kinds if any(f" {key_of(kind)} " in key for key in keys))
    names = {key_of(name) for name in thing.names}
    pairs = tuple(" ".join(pair) for words in wanted for pair in pairwise(words) if names & set(map(stem, pair)))
    return replace(
        thing,
        kinds=tuple(kind for kind in thing.kinds if kind not in kinds),
        usually=thing.usually + kinds,
        false_friends=thing.false_friends + ((FalseFriends(thing.names, phrases=pairs),) if pairs else ()),
    )


def _minus_signs(text: Text) -> Iterator[Negator]:
    """`bottle -plastic`, unlike `t-shirt` and `bottle - plastic`."""
    if "-" in text.words:
        for at, token in enumerate(text.tokens[:-1]):
            if token.text == "-" and not token.glued and text.tokens[at + 1].glued:
                yield Negator(at, at + 1, Way.MINUS, ENGLISH)


def _negators(lexicon: Lexicon, language: str) -> Negators:
    def listed(*keys: str) -> tuple[str, ...]:
        entries = (lexicon["negation"][one] for one in (ENGLISH, language))
        return tuple(dict.fromkeys(word for entry in entries for key in keys for word in entry.get(key, ())))

    return Negators(
        *map(
            listed,
            (
                "indexed_words",
                "indexed_phrases",
                "free",
                "indexed_not_free",
                "indexed_links",
                "indexed_others",
                "having",
            ),
        )
    )
