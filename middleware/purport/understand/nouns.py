"""Of the nouns in a sentence that can name a kind of item, the one that does."""

from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.sentence import Intent, Kind
from purport.understand.draft import POSSESSIVE, PREPOSITIONS, WORD, Draft, Tagger
from purport.understand.limits import titles_with
from purport.understand.patterns import expanded_table
from purport.understand.phrases import Match, Phrases, Words

SURE, LOOSE, TOPICAL = "nouns", "loose_nouns", "topical_nouns"  # tables of the lexicon
_IN_A_NOUN_PHRASE = frozenset({WORD, POSSESSIVE})
_DETERMINERS = frozenset({"article", "my", "their"})


class Noun(NamedTuple):
    kind: Kind
    table: str
    others: tuple[Kind, ...] = ()  # that will do as well


def noun_table(lexicon: Lexicon, *tables: str) -> Phrases[Noun]:
    entries = ((table, *entry) for table in tables for entry in expanded_table(lexicon, "intents", table))
    return Phrases((phrase, Noun(Kind.named(kind), table)) for table, phrase, kind in entries)


class Nouns:
    def __init__(self, lexicon: Lexicon, tagger: Tagger) -> None:
        self._nouns = noun_table(lexicon, SURE, LOOSE, TOPICAL)
        self._verbs = tagger.verbs

    def is_among(self, words: Words) -> bool:
        return any(self._nouns.find(words))

    def find(self, draft: Draft) -> list[Match[Noun]]:
        return [noun for noun in self._nouns.find(draft.words) if self._may_name_a_kind(draft, noun)]

    def head(self, draft: Draft) -> Match[Noun] | None:
        """The last in the first run of words that has any: `budget meeting slides` are slides."""
        nouns = [noun for noun in self.find(draft) if draft.denial(noun.first) is None]
        if not nouns:
            return None
        head = nouns[0]
        for noun in nouns[1:]:
            is_held = head.value.table == TOPICAL and draft.is_a(draft.before(noun.first, _DETERMINERS), "holding")
            if self._modifies(draft, head, noun) or (is_held and noun.value.table == SURE):
                head = noun
        if head.value.table == LOOSE and draft.is_a(head.first, "halves") and draft.tag(head.first - 1) == WORD:
            head = head._replace(value=Noun(head.value.kind, TOPICAL))
        return head if head.value.table == TOPICAL else _widened(draft, head, nouns)

    def _may_name_a_kind(self, draft: Draft, noun: Match[Noun]) -> bool:
        first, last, _ = noun
        if not draft.is_whole(first, last) or draft.is_in_topic(first):
            return False
        if draft.tag(first) in ("about", "idle") or (
            first and draft.is_a(first, "units") and draft.tag(first - 1) == WORD
        ):
            return False
        if draft.tag(first - 1) == "to" and draft.tag(last) in _DETERMINERS:  # `to call the bank`
            return False
        if noun.value == (Kind(Intent.PERSON), LOOSE, ()) and draft.tag(last) == WORD:  # `employee parking`
            return False
        if draft.tag(first) == "pronoun":  # `someone who knows`, but not `did someone send`
            return draft.tag(last) in ("about", "relative", "preposition", "from")
        is_a_verb = (verb := self._verbs.at(draft.words, first)) and verb.last == last and _acts(draft, first, last)
        link = draft.before(first, _DETERMINERS | {WORD})
        is_an_aside = _says_what_for(draft, link, first) and not self._verbs.before(draft.words, link)
        return not (is_a_verb or is_an_aside or (last == first + 1 and self._names_another_thing(draft, last)))

    def _names_another_thing(self, draft: Draft, at: int) -> bool:
        """`video camera` and `task chair`, which the lexicon or the index's titles know as things."""
        if draft.tag(at) != WORD or draft.words[at - 1].endswith("s") or self._nouns.at(draft.words, at):
            return False
        may_be_a_clause = (
            draft.is_a(at, "companions") or self._verbs.at(draft.words, at) or self._verbs.at(draft.words, at + 1)
        )
        is_in_titles = not may_be_a_clause and titles_with(draft.text, at, draft.context.profile) > 0
        return is_in_titles or draft.is_a(at, "compounds")

    def _modifies(self, draft: Draft, head: Match[Noun], noun: Match[Noun]) -> bool:
        between = range(head.last, noun.first)
        if not _IN_A_NOUN_PHRASE.issuperset(draft.tags[head.last : noun.first]) or draft.is_a(noun.first, "companions"):
            return False
        if any(self._verbs.at(draft.words, at) for at in between):
            return False
        if head.value.table != SURE:
            return True
        # Typed in haste, the kind comes first: `photos team meeting`, `todo call the bank`.
        is_terse = draft.words[head.last - 1].endswith("s") or draft.tag(noun.last) == "article"
        return not is_terse and not (between and (noun.value.table != SURE or draft.is_a(head.first, "labels")))


def _says_what_for(draft: Draft, link: int, at: int) -> bool:
    """`directions to the meeting` and `anything on the sales call` ask for no meeting."""
    if draft.tag(link) not in PREPOSITIONS or draft.tag(link + 1) == "my" or draft.is_a(at, "containers"):
        return False
    is_a_part = draft.tag(link) in ("of", "by") or draft.is_a(link, "holding")
    return not is_a_part and draft.tag(link - 1) in (WORD, "pronoun") and not draft.is_a(link - 1, "asking_facts")


def _acts(draft: Draft, first: int, last: int) -> bool:
    """Whether a word such as `email` is a verb here: `did Tom email me`."""
    if draft.is_a(first - 1, "subjects") or (first and draft.is_a(last, "objects")):
        return True
    subject = draft.before(first, frozenset({WORD, "adverb", "pronoun"}))
    return subject < first - 1 and draft.tag(subject) in ("did", "will")


def _widened(draft: Draft, noun: Match[Noun], nouns: list[Match[Noun]]) -> Match[Noun]:
    """With the words beside it that say no more: `unread email messages`, `photos and videos`."""
    first, last, (kind, table, others) = noun
    for other in (one for one in (*reversed(nouns), *nouns) if one.value.table == SURE):
        is_beside = other.last == first or other.first == last
        if is_beside and other.value.kind.intent is kind.intent:
            kind = other.value.kind if other.value.kind.form else kind
        elif other.first == last + 1 and (draft.tag(last) in ("and", "or") or draft.words[last] in ",/"):
            others += (other.value.kind,)
        else:
            continue
        first, last, table = min(first, other.first), max(last, other.last), SURE
    first, last = first - draft.is_a(first - 1, "states"), last + draft.is_a(last, "companions")
    return Match(first, last, Noun(kind, table, others))
