"""Whether a negator rules something out, or is part of a feature's name, a title or a slogan."""

from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.text import Shape, Text
from purport.understand.limits import is_title, titles_with
from purport.understand.negators import Item, Negations, Negator, Way, precedes_free
from purport.understand.phrases import listed_words
from purport.understand.things import ENGLISH, key_of, singular, span_key

_FEW_TITLES = 2  # a title or two that say `no fringe` make no feature of it
_ARTICLES = ("a", "an", "the")


def is_name(text: Text, first: int, last: int, profile: Profile) -> bool:
    """Whether the tokens are one of the catalogue's brands, authors, categories or colours."""
    if Shape.MARK in (text.tokens[first].shape, text.tokens[last - 1].shape):
        return False
    phrase = " ".join(token.text for token in text.tokens[first:last] if token.shape is not Shape.MARK)
    return any(phrase in names for names in profile.vocabulary.names.values())


class Doubts:
    def __init__(self, lexicon: Lexicon, negations: Negations) -> None:
        self._negations = negations
        self._features = frozenset(map(key_of, listed_words(lexicon, "negation", "features")))
        self._abstractions = listed_words(lexicon, "negation", "abstractions")
        self._subjects = listed_words(lexicon, "negation", "subjects")
        self._works = listed_words(lexicon, "negation", "works")
        self._speech = listed_words(lexicon, "negation", "speech")
        self._wishes = listed_words(lexicon, "negation", "wishes")
        self._notices = listed_words(lexicon, "negation", "notices")
        self._less = listed_words(lexicon, "negation", "less")

    def is_exclusion(self, text: Text, negator: Negator, items: list[Item], profile: Profile) -> bool:
        if negator.way is Way.FREE:
            return self._is_free_of(text, negator, items[-1], profile)
        item = items[0]
        if span_key(text, negator.last - 1, item.first + 1) in self._features:
            return False
        if text.words[: negator.first][-1:] == ("or",) and not self._follows_negator(text, negator):
            return False  # `with or without`, `low or no sugar`
        end = items[-1].last
        if not self._notices.isdisjoint(text.words[end : end + 1]) or precedes_free(text, end):
            return False
        if text.words[negator.last - 1] == "not" and self._is_speech(text, negator, item):
            return False
        if item.name or (is_name(text, item.first, item.last, profile) and negator.way not in (Way.NO, Way.NON)):
            return negator.way is not Way.NOT or not is_title(text, negator.first, item.last, profile)
        return not self._is_saying(text, negator, item, profile) and self._rules_out_unknown(
            text, negator, item, profile
        )

    def is_suffixed_exclusion(self, name: str, suffix: str, language: str) -> bool:
        if suffix == "less":
            return name in self._less
        return language != ENGLISH or key_of(f"{name} {suffix}") not in self._features

    def _is_free_of(self, text: Text, free: Negator, item: Item, profile: Profile) -> bool:
        if span_key(text, item.first, free.last) in self._features:
            return False
        if item.name:
            return True
        word = text.words[item.first]
        if titles_with(text, free.first, profile) > _contents(text, item, profile) or word in self._abstractions:
            return False
        # `kindle books free` and `terrex free hiker` have nothing to go without.
        stands_out = item.first == 0 or free.last == len(text.words) or item.last < free.first
        return bool(_contents(text, item, profile)) or (stands_out and singular(word) == word and len(word) > 2)

    def _follows_negator(self, text: Text, negator: Negator) -> bool:
        return any(other.last < negator.first for other in self._negations.negators(text))

    def _is_speech(self, text: Text, negator: Negator, item: Item) -> bool:
        """`do not disturb`, `not guilty`, `see the able not the label`."""
        before = text.words[: negator.first]
        if negator.way is Way.NOT and before and (before[-1] in self._speech or before[-2:-1] == ("'",)):
            return True
        if not self._wishes.isdisjoint(before):
            return False
        if text.words[negator.last] in _ARTICLES:
            return True
        return negator.way is Way.NOT and not item.name and not (before and self._speech.isdisjoint(before))

    def _is_saying(self, text: Text, negator: Negator, item: Item, profile: Profile) -> bool:
        """`musicians without borders`, `a year without autumn`, `hem pants without sewing`."""
        token, before = text.tokens[item.first], text.words[: negator.first]
        if singular(token.text) in self._abstractions or (before and before[-1] in self._subjects):
            return not _contents(text, item, profile)
        if token.text.endswith("ing") and token.stem != token.text and not self._names_part(text, item):
            return True
        is_titled = len(before) == 2 and before[0] in _ARTICLES and not _contents(text, item, profile)
        return is_titled or not self._works.isdisjoint(text.words[item.first :])

    def _names_part(self, text: Text, item: Item) -> bool:
        return item.last - item.first > 1 and self._negations.things.before(text, item.last, ENGLISH) is not None

    def _rules_out_unknown(self, text: Text, negator: Negator, item: Item, profile: Profile) -> bool:
        """The catalogue decides: is the word more often what products have, or part of what they are called?"""
        if negator.way in (Way.WITHOUT, Way.EXCEPT):
            return True
        if negator.way is Way.MINUS:
            # `rust -o -leum` is a name typed loosely.
            return len(text.words[item.first]) > 1 and (negator.first > 0 or _contents(text, item, profile) > 0)
        as_name, as_content = titles_with(text, item.first, profile), _contents(text, item, profile)
        is_followed = self._negations.is_word(text, item.first + 1)
        if as_name > as_content and (is_followed or as_name > _FEW_TITLES):
            return False
        if negator.first == 0 or negator.way is Way.NON:
            return as_content > as_name and not is_title(text, negator.first, item.last, profile)
        if negator.language != ENGLISH:
            return True
        has_article = text.words[negator.last] in _ARTICLES
        return not has_article and self._speech.isdisjoint(text.words[max(negator.first - 2, 0) : negator.first])


def _contents(text: Text, item: Item, profile: Profile) -> int:
    return profile.denials.contents.get(text.tokens[item.first].stem, 0)
