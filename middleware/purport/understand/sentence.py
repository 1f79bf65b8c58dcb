"""Whole requests: `I need the picture of the Eiffel tower I shared with Julia a week ago`."""

from collections.abc import Sequence
from dataclasses import replace

from purport.model.lexicon import Lexicon
from purport.model.limits import Limit
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.sentence import ME, Intent, Kind, Person, Wanted
from purport.model.text import Text
from purport.understand.draft import EDGE, MARK, WORD, Draft, Tagger
from purport.understand.framing import ShopFraming, leftovers
from purport.understand.intent import Intents, sells, take_person, wanted
from purport.understand.limits import titles_with
from purport.understand.nouns import LOOSE, Noun
from purport.understand.people import People
from purport.understand.recogniser import Context
from purport.understand.stretches import Stretches
from purport.understand.times import find_times, read_order, read_time
from purport.understand.tokens import stem

_KEYWORDS = 4  # up to so many tokens may be no sentence: `last will`
_OPENS_KEYWORDS = (WORD, "article", "newest", "soonest", "will")
MOST_TOKENS = 80  # a longer text is pasted, not asked


class Sentences:
    def __init__(self, lexicon: Lexicon) -> None:
        self._tagger = Tagger(lexicon)
        self._framing = ShopFraming(lexicon)
        self._intents = Intents(lexicon, self._tagger)
        self._people = People(lexicon, self._tagger)
        self._stretches = Stretches(lexicon)

    def __call__(self, text: Text, context: Context) -> Sequence[Reading[Meaning]]:
        words, vocabulary = text.words, context.profile.vocabulary
        if not words or not (vocabulary.is_mixed or words[0] in self._framing.first_words) or len(words) > MOST_TOKENS:
            return ()
        may_be_an_errand = vocabulary.is_an_office and (
            not sells(context.profile) or self._intents.names_a_kind(words) or any(map(vocabulary.people.get, words))
        )
        return (may_be_an_errand and self._in_an_office(text, context)) or self._in_a_shop(text, context)

    def _in_a_shop(self, text: Text, context: Context) -> list[Reading[Meaning]]:
        profile = context.profile
        intents = list(self._intents.in_a_shop(text, profile)) if profile.vocabulary.is_mixed else []
        framing: list[Reading[Meaning]] = list(self._framing(text, profile))
        is_shopping = (
            framing and not intents and framing[0].evidence is Evidence.WORDING and profile.vocabulary.is_mixed
        )
        if is_shopping and (product := wanted(Noun(Kind(Intent.PRODUCT), LOOSE), profile)):
            framing[0] = replace(framing[0], meaning=product)
        return [*intents, *framing]

    def _in_an_office(self, text: Text, context: Context) -> list[Reading[Meaning]]:
        draft = Draft(text, context, self._tagger)
        if self._intents.asks_how(draft):
            return []
        self._intents.read(draft)
        times = find_times(draft, self._stretches)
        self._people.read(draft)
        self._intents.infer(draft)
        if not times and (name := self._people.sought_name(draft)) is not None:
            take_person(draft, name)
        for stretch in times:
            read_time(draft, self._stretches, stretch)
        read_order(draft, self._stretches)
        if sells(context.profile) and not _is_no_product(draft):
            return []
        is_a_request = WORD in draft.tags and (draft.tag(0) not in _OPENS_KEYWORDS or len(draft.words) > _KEYWORDS)
        return [*draft.readings, *leftovers(draft)] if draft.readings or is_a_request else []


def _is_no_product(draft: Draft) -> bool:
    """Where an index holds products too, `call of duty`, `miter saw` and `calendar for 2027` are among them."""
    kind = next((one for one in draft.readings if isinstance(one.meaning, Wanted) and one.meaning.filters), None)
    sure = [one.meaning for one in draft.readings if one.evidence is Evidence.WORDING]
    people = [one for one in draft.readings if isinstance(one.meaning, Person)]
    has_person = any(draft.as_a_person(draft.words[one.last - 1]) for one in people) or any(
        isinstance(one, Person) and one.names == (ME,) and not one.is_excluded for one in sure
    )
    if kind is None:
        return has_person and bool(draft.verbs) and draft.tag(0) not in (WORD, "person")
    link, profile = draft.tag(kind.last), draft.context.profile
    if has_person or link == "about":
        return True
    is_bare = draft.tag(kind.first - 1) != WORD and not titles_with(draft.text, kind.last, profile)
    if any(isinstance(one, Limit) for one in sure):
        return is_bare and "for" not in draft.words
    if link in ("of", "from") and draft.intent is Intent.MULTIMEDIA:
        return is_bare
    # `pdf` and `videos` can end a request, but `clips` and `film` may be on the shelf under other titles.
    noun = draft.text.tokens[kind.last - 1].stem
    is_plain = any(noun == stem(one.kind.form or one.kind.intent) for one in profile.vocabulary.types)
    return link in (EDGE, MARK) and is_plain and noun not in profile.vocabulary.title_stems
