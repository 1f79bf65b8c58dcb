"""The kind of item that a sentence asks for, as the index's own type values."""

from collections.abc import Iterator
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.reading import Evidence, Reading
from purport.model.sentence import Framing, Intent, Kind, Wanted
from purport.model.text import Text
from purport.understand.draft import EDGE, MARK, POSSESSIVE, WORD, Draft, Tagger
from purport.understand.limits import titles_with
from purport.understand.patterns import expanded_table
from purport.understand.phrases import Match, Phrases

_ASKING = frozenset({"who", "how", "what"})  # left to the reader of questions
_IN_A_NOUN_PHRASE = frozenset({WORD, POSSESSIVE})
_LEADS_TO_A_PLACE = frozenset({"in", "on", "from", "inside", "into", "through"})


class Noun(NamedTuple):
    kind: Kind
    table: str  # of the lexicon, which says how sure it is


def wanted(kind: Kind, profile: Profile, filters: bool, keeps_words: bool = False) -> Wanted | None:
    """None where the index has no such items. Those that name no form may be of the form asked for."""
    alike = [one for one in profile.vocabulary.types if one.kind.intent is kind.intent]
    exact = [one for one in alike if kind.form in ("", one.kind.form)]
    types = exact or [one for one in alike if not one.kind.form]
    return Wanted(kind, tuple(types), filters, keeps_words) if types else None


class Intents:
    def __init__(self, lexicon: Lexicon, tagger: Tagger) -> None:
        def table(*names: str) -> Phrases[Noun]:
            entries = ((name, *entry) for name in names for entry in expanded_table(lexicon, "intents", name))
            return Phrases((phrase, Noun(Kind.named(kind), name)) for name, phrase, kind in entries)

        self._nouns = table("nouns", "loose_nouns", "topical_nouns")
        self._cues = table("cues")
        self._shop_words = table("shop_words", "shop_cues")
        self._verbs = tagger.verbs
        self._words: dict[str, set[str]] = {}
        for word, key in expanded_table(lexicon, "intents", "words"):
            self._words.setdefault(key, set()).add(word)

    def in_a_shop(self, text: Text, profile: Profile) -> Iterator[Reading[Wanted]]:
        for first, last, (kind, table) in self._shop_words.find(text.words):
            # The reader of questions takes `how do I`, so the word after it stands for it.
            span = (first, last) if table == "shop_words" else (last, last + 1)
            if span[1] <= len(text.words) and (meaning := wanted(kind, profile, False, keeps_words=True)):
                yield Reading(*span, meaning, Evidence.GUESS)
                return

    def asks_how(self, draft: Draft) -> bool:
        """`how do I share a photo` asks for no photo."""
        opening = self._shop_words.at(draft.words, 0)
        return bool(opening and opening.value.table == "shop_cues" and not self._cues.at(draft.words, 0))

    def read(self, draft: Draft) -> None:
        nouns = [noun for noun in self._nouns.find(draft.words) if self._is_a_noun(draft, noun)]
        cue = next((cue for cue in self._cues.find(draft.words) if not draft.is_in_topic(cue.first)), None)
        noun = self._head(draft, nouns)
        detail = self._detail(draft, noun)
        if cue and (noun is None or (cue.first <= noun.first and not self._outranks(draft, noun, cue))):
            first = cue.last - 1 if draft.words[cue.first] in _ASKING else cue.first
            draft.retag(cue.first, first, "idle")
            self._take(draft, cue._replace(first=first), is_sure=False)
        elif detail:
            self._take(draft, detail, is_sure=False)
        elif noun:
            self._take(draft, self._widened(draft, noun, nouns), is_sure=draft.tag(noun.last) != WORD)

    def infer(self, draft: Draft) -> None:
        """With no noun, a verb may tell: `what did Tom email me`, `what is due`."""
        for first, last, verb in draft.verbs:
            if verb.intent and not draft.intent:
                self._take(draft, Match(first, last, Noun(Kind(verb.intent), "cues")), is_sure=False)

    def _outranks(self, draft: Draft, noun: Match[Noun], cue: Match[Noun]) -> bool:
        """`what is on my task list` asks for tasks, and `who is in the photo` for a photo."""
        between = draft.words[cue.last - 1 : noun.first]
        is_a_place = not _LEADS_TO_A_PLACE.isdisjoint(between) and WORD not in draft.tags[cue.last : noun.first]
        return (
            noun.value.table == "nouns"
            and noun.last > cue.last
            and (is_a_place or noun.value.kind[0] is cue.value.kind[0])
        )

    def _is_a_noun(self, draft: Draft, noun: Match[Noun]) -> bool:
        first, last = noun.first, noun.last
        if draft.is_inside_a_word(first) or draft.is_inside_a_word(last) or draft.is_denied(first):
            return False
        if (
            draft.tag(first) in ("about", "idle")
            or draft.is_in_topic(first)
            or (draft.words[first - 1].isdigit()
            and draft.words[first] == "minutes")
        ):
            return False
        if draft.tag(first) == "pronoun" and draft.tag(last) not in ("about", "relative", "preposition", "from"):
            return False
        if (verb := self._verbs.at(draft.words, first)) and verb.last == last and _acts(draft, first, last):
            return False
        return not self._names_another_thing(draft, noun)

    def _names_another_thing(self, draft: Draft, noun: Match[Noun]) -> bool:
        """`video camera` and `task chair`, which the lexicon or the index's titles know as things."""
        if (
            draft.tag(noun.last) != WORD
            or draft.words[noun.last - 1].endswith("s")
            or self._nouns.at(draft.words, noun.last)
        ):
            return False
        word = draft.words[noun.last]
        is_paired = word not in self._words["companions"] and titles_with(draft.text, noun.last, draft.context.profile)
        return word in self._words["compounds"] or bool(
            is_paired and draft.tag(noun.last + 1) != "me" and not self._verbs.at(draft.words, noun.last + 1)
        )

    def _head(self, draft: Draft, nouns: list[Match[Noun]]) -> Match[Noun] | None:
        """The last in the first run of words that has any: `budget meeting slides` are slides."""
        if not nouns:
            return None
        head = nouns[0]
        for noun in nouns[1:]:
            is_plural = draft.words[head.last - 1].endswith("s") and head.value.table == "nouns"
            is_joined = _IN_A_NOUN_PHRASE.issuperset(draft.tags[head.last : noun.first])
            has_verb = any(self._verbs.at(draft.words, at) for at in range(head.last, noun.first))
            is_lesser = head.value.table == "nouns" != noun.value.table and noun.first > head.last
            if is_joined and not (
                is_plural or has_verb or is_lesser or draft.words[noun.first] in self._words["companions"]
            ):
                head = noun
            elif head.value.table == "topical_nouns" and noun.value.table == "nouns" and self._holds(draft, noun):
                head = noun  # `the contract in my email`
        return head

    def _holds(self, draft: Draft, noun: Match[Noun]) -> bool:
        at = draft.before(noun.first, frozenset({"article", "my"}))
        return draft.words[at] in ("in", "as") or (draft.words[at] == "on" and noun.value.kind.intent is Intent.EVENT)

    def _detail(self, draft: Draft, noun: Match[Noun] | None) -> Match[Noun] | None:
        """`what is Julia's number` and `the address for Tom` ask for a person."""
        for at, word in enumerate(draft.words[: noun.last if noun else None]):
            if (
                word not in self._words["details"]
                or draft.is_in_topic(at)
                or (noun and noun.first <= at < noun.last - 1)
            ):
                continue
            is_asked = noun is None or draft.words[0].startswith("what")
            is_owned = draft.tag(at - 1) == POSSESSIVE and draft.tag(at + 1) in (EDGE, MARK, "idle", "and") and is_asked
            is_of = draft.tag(at + 1) in ("for", "of") and draft.tag(at - 1) != WORD and draft.tag(at + 2) == WORD
            if is_owned or (is_of and is_asked and word not in self._words["idle_details"]):
                return Match(at, at + 1, Noun(Kind(Intent.PERSON), "cues"))
        return None

    def _widened(self, draft: Draft, noun: Match[Noun], nouns: list[Match[Noun]]) -> Match[Noun]:
        """With the words beside it that say no more: `unread email messages`, `PDF file`."""
        first, last, (kind, table) = noun
        for other in [*reversed(nouns), *nouns] if table != "topical_nouns" else ():
            is_alike = other.value.kind.intent is kind.intent and other.value.table != "topical_nouns"
            is_beside = other.last == first or other.first == last
            is_listed = other.first == last + 1 and draft.tag(last) in ("and", "or")
            if is_alike and (is_beside or is_listed):
                first, last = min(first, other.first), max(last, other.last)
                kind = Kind(kind.intent, "" if is_listed else other.value.kind.form or kind.form)
                table = "nouns" if other.value.table == "nouns" else table
        if table != "topical_nouns":
            last += last < len(draft.words) and draft.words[last] in self._words["companions"]
            first -= first > 0 and draft.words[first - 1] in self._words["states"]
        return Match(first, last, Noun(kind, table))

    def _take(self, draft: Draft, noun: Match[Noun], is_sure: bool) -> None:
        first, last, (kind, table) = noun
        profile = draft.context.profile
        if meaning := wanted(kind, profile, table == "nouns", table == "topical_nouns"):
            draft.read(first, last, meaning, Evidence.WORDING if is_sure else Evidence.GUESS, "kind")
        elif not profile.vocabulary.types and table != "topical_nouns":
            draft.read(first, last, Framing(draft.text.typed(first, last)), Evidence.GUESS, "kind")  # all are mail
        else:
            draft.retag(first, last, "kind")
        draft.intent = kind.intent


def _acts(draft: Draft, first: int, last: int) -> bool:
    """Whether a word such as `email` is a verb here: `did Tom email me`."""
    if draft.tag(first - 1) in ("me", "we") and draft.words[first - 1] not in ("me", "us"):
        return True
    subject = draft.before(first, frozenset({WORD, "adverb"}))
    if draft.words[last : last + 1] in (("me",), ("us",)) and first > 0:
        return True
    return subject < first - 1 and draft.tag(subject) in ("did", "will") and draft.tag(last) != WORD
