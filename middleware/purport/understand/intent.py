"""The kind of item that a sentence asks for, as the index's own type values."""

from collections.abc import Iterator

from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.reading import Evidence, Reading
from purport.model.roles import CORRESPONDENTS, Role
from purport.model.sentence import PLANNED, ContentType, Framing, Intent, Kind, Wanted
from purport.model.text import Text
from purport.understand.draft import EDGE, MARK, POSSESSIVE, WORD, Draft, Tagger
from purport.understand.limits import titles_with
from purport.understand.nouns import LOOSE, SURE, TOPICAL, Noun, Nouns, noun_table
from purport.understand.phrases import Match, Words

_TELLING_ROLES = ((Role.ATTENDEES, Intent.EVENT), (Role.DUE, Intent.TASK), (Role.RECIPIENT, Intent.MESSAGE))
_PERSON = Noun(Kind(Intent.PERSON), LOOSE)


def wanted(noun: Noun, profile: Profile) -> Wanted | None:
    """None where the index has no such items."""
    kinds = (noun.kind, *noun.others)
    types = tuple(one for kind in kinds for one in _types(kind, profile))
    return Wanted(kinds, types, noun.table == SURE, noun.table == TOPICAL) if types else None


def sells(profile: Profile) -> bool:
    """An office's invoices have amounts too."""
    is_priced = bool(profile.roles.prices) and not any(map(profile.roles.of, CORRESPONDENTS))
    return is_priced or any(one.kind.intent is Intent.PRODUCT for one in profile.vocabulary.types)


def _types(kind: Kind, profile: Profile) -> list[ContentType]:
    """Where no type names the form that is asked for, those that name none may hold it."""
    alike = [one for one in profile.vocabulary.types if one.kind.intent is kind.intent]
    return [one for one in alike if kind.form in ("", one.kind.form)] or [one for one in alike if not one.kind.form]


class Intents:
    def __init__(self, lexicon: Lexicon, tagger: Tagger) -> None:
        self._nouns = Nouns(lexicon, tagger)
        self._verbs = tagger.verbs
        self._cues, self._frames = noun_table(lexicon, "cues"), noun_table(lexicon, "frames")
        self._shop_words, self._shop_cues = noun_table(lexicon, "shop_words"), noun_table(lexicon, "shop_cues")

    def in_a_shop(self, text: Text, profile: Profile) -> Iterator[Reading[Wanted]]:
        # The reader of questions takes `how do I`, so the word after it stands for it.
        cues = (Match(cue.last, cue.last + 1, cue.value) for cue in self._shop_cues.find(text.words[:-1]))
        # `Alice Madness Returns` and `DIY ring tray` are found by their titles.
        words = (one for one in self._shop_words.find(text.words) if not _goes_on_in_titles(text, one, profile))
        for first, last, noun in (*words, *cues):
            if meaning := wanted(Noun(noun.kind, TOPICAL), profile):
                yield Reading(first, last, meaning, Evidence.GUESS)
                return

    def names_a_kind(self, words: Words) -> bool:
        return self._nouns.is_among(words)

    def asks_how(self, draft: Draft) -> bool:
        """`how do I share a photo` asks for no photo."""
        return bool(self._shop_cues.at(draft.words, 0)) and not self._cues.at(draft.words, 0)

    def read(self, draft: Draft) -> None:
        noun = self._nouns.head(draft)
        cue = next((cue for cue in self._cues.find(draft.words) if not draft.is_in_topic(cue.first)), None)
        if cue and not (noun and _outranks(draft, noun, cue, bool(self._verbs.at(draft.words, cue.last)))):
            _take_cue(draft, cue)
        elif detail := _detail(draft, noun):
            _take(draft, detail)
        elif noun and draft.is_a(noun.first, "asked_about") and draft.is_a(noun.first - 1, "choosing"):
            draft.retag(0, noun.last, "idle")  # `which person` belongs to the reader of questions
            take_person(draft, draft.after(noun.last - 1, frozenset(draft.tags) - {WORD}))
        elif noun:
            _take(draft, noun)
        elif frame := self._frame(draft):
            _take(draft, frame)
        for other in self._nouns.find(draft):
            if draft.tag(other.first) != "kind" and other.value.table == SURE:
                _read_second(draft, other)

    def infer(self, draft: Draft) -> None:
        """With no noun, a verb may tell: `what did Tom email me`, `what is due`."""
        for first, last, verb in draft.verbs:
            if verb.intent and not draft.intent:
                _take(draft, Match(first, last, Noun(Kind(verb.intent), LOOSE)))
        if "time" in draft.tags and not draft.intent and (only := _only_intent(draft.context.profile)) in PLANNED:
            draft.intent = only

    def _frame(self, draft: Draft) -> Match[Noun] | None:
        """An opening and an ending around a name: `where does Tom sit`, `which team is Tom in`."""
        last = draft.before(len(draft.words), frozenset({MARK}))
        for first in range(1, last):
            words = (*draft.words[:first], "_", draft.words[last])
            if draft.tag(first) == WORD and (frame := self._frames.at(words, 0)):
                draft.retag(0, first, "idle")
                return Match(last, last + 1, frame.value)
        return None


def _goes_on_in_titles(text: Text, noun: Match[Noun], profile: Profile) -> bool:
    return any(titles_with(text, seam, profile) for seam in (noun.first, noun.last) if seam)


def _take(draft: Draft, noun: Match[Noun]) -> None:
    first, last, (kind, table, _) = noun
    profile = draft.context.profile
    if meaning := wanted(noun.value, profile):
        is_sure = table == SURE and draft.tag(last) != WORD
        draft.read(first, last, meaning, Evidence.WORDING if is_sure else Evidence.GUESS, "kind")
    elif draft.tag(first) in ("verb", "idle") or (table == SURE and kind.intent is _only_intent(profile)):
        draft.read(first, last, Framing(draft.text.typed(first, last)), Evidence.GUESS, "kind")
    else:
        draft.retag(first, last, "kind")
    draft.intent = kind.intent


def _only_intent(profile: Profile) -> Intent | None:
    """What an index with no types is full of, to judge by its fields."""
    if profile.vocabulary.types:
        return None
    return next((intent for role, intent in _TELLING_ROLES if profile.roles.of(role)), Intent.DOCUMENT)


def _read_second(draft: Draft, noun: Match[Noun]) -> None:
    """`documents except spreadsheets` and `the meeting in my calendar`, but not `documents without pictures`."""
    first, last, (kind, _, _) = noun
    meaning = wanted(noun.value, draft.context.profile)
    if meaning is None or draft.intent not in (None, kind.intent):
        return
    if draft.denial(first) is not None and all(kind.form in ("", one.kind.form) for one in meaning.types):
        draft.read_condition(first, last, meaning, True, "kind")
    elif draft.intent and draft.is_a(draft.before(first, frozenset({"article", "my"})), "inside"):
        draft.read(first, last, Framing(draft.text.typed(first, last)), Evidence.GUESS, "kind")


def _take_cue(draft: Draft, cue: Match[Noun]) -> None:
    """Only its last word: the first may ask a question, and the `I` of `am I free` is the one in the meeting."""
    is_an_opening = draft.is_a(cue.last - 1, "being")
    draft.retag(cue.first, cue.last, "idle")
    if is_an_opening:  # `who is` belongs to the reader of questions
        take_person(draft, draft.after(cue.last - 1, frozenset({"article", "my", "their"})))
        return
    for at in range(max(cue.first - 2, 0), cue.last - 1):
        if draft.is_a(at, "speakers") and cue.value.kind.intent is not Intent.PERSON:
            draft.retag(at, cue.last, "idle")
            draft.retag(at, at + 1, "my")
    _take(draft, cue._replace(first=cue.last - 1))


def take_person(draft: Draft, first: int) -> None:
    """The words from a place on say who is sought. They are still searched, but not as an author's name."""
    last = draft.after(first - 1, frozenset({WORD}))
    if last > first and (meaning := wanted(Noun(_PERSON.kind, TOPICAL), draft.context.profile)):
        draft.read(first, last, meaning, Evidence.CATALOGUE, WORD)
        draft.intent = Intent.PERSON


def _outranks(draft: Draft, noun: Match[Noun], cue: Match[Noun], has_a_verb: bool) -> bool:
    """`what is on my task list` asks for tasks, and `who is in the photo` and `who is hosting the call` for those."""
    if noun.first < cue.first or noun.last <= cue.last:
        return noun.first < cue.first
    is_next = WORD not in draft.tags[cue.last : noun.first]
    is_inside = is_next and any(draft.is_a(at, "inside") for at in range(cue.last - 1, noun.first))
    return noun.value.table == SURE and (is_inside or has_a_verb or noun.value.kind.intent is cue.value.kind.intent)


def _detail(draft: Draft, noun: Match[Noun] | None) -> Match[Noun] | None:
    """`what is Julia's number` and `the address for Tom` ask for a person."""
    for at in range(noun.first + 1 if noun else len(draft.words)):
        if not draft.is_a(at, "details") or draft.is_in_topic(at):
            continue
        if noun and noun.first == at and not (noun.last == at + 1 and _asks_for_a_fact(draft, at)):
            continue  # `Tom's email` is a message, unless it is to be told
        after = draft.tag(at + 1)
        is_owned = draft.tag(at - 1) in (POSSESSIVE, "their") and after in (EDGE, MARK, "idle", "and")
        is_of = after in ("for", "of") and draft.tag(at - 1) != WORD and draft.tag(at + 2) == WORD
        is_of &= "about" not in draft.tags[at:]
        if is_owned or (is_of and (draft.is_capitalised(at + 2) or not draft.is_a(at, "details_of_things"))):
            return Match(at, at + 1, _PERSON)
    return None


def _asks_for_a_fact(draft: Draft, at: int) -> bool:
    is_told = any(draft.is_a(place, "asking_facts") for place in range(3))
    return (is_told or draft.tag(at + 1) == "of") and "did" not in draft.tags
