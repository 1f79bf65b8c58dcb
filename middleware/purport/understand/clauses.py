"""A sentence's verbs, each with the people who are its subject."""

from collections.abc import Iterator
from typing import NamedTuple

from purport.model.sentence import ME
from purport.understand.draft import AUXILIARIES, EDGE, MARK, PREPOSITIONS, WORD, Draft, Tagger, Verb
from purport.understand.personal_names import Likeness, PersonalNames, Who
from purport.understand.phrases import Match

UNLISTED = Verb("does", "past")
_LONGEST_NAME = 6  # tokens
_BEFORE_A_VERB = AUXILIARIES - {"will"} | {"adverb", "time", "not"}
_BEFORE_A_CLAUSE = AUXILIARIES | {"relative", "kind", "and", "asking"}
_BEFORE_A_SUBJECT = _BEFORE_A_CLAUSE | {"pronoun", "idle", "time", "or", MARK}
_ENDS_A_CLAUSE = PREPOSITIONS | {"time", "newest", "about", "me", "adverb", "and", "idle", EDGE, MARK}


class Clause(NamedTuple):
    verb: Match[Verb]
    subjects: list[list[Who]]  # all of these, each being any of some
    is_passive: bool


class Clauses:
    def __init__(self, names: PersonalNames, tagger: Tagger) -> None:
        self._names = names
        self._verbs = tagger.verbs

    def find(self, draft: Draft) -> Iterator[Clause]:
        """Left to right. The caller takes each clause's tokens before the next is looked for."""
        listed = {verb.first: verb for verb in self._verbs.find(draft.words)}
        for at in range(len(draft.words)):
            verb = listed.get(at) or self._unlisted(draft, at)
            if verb and draft.tag(at) in (WORD, "command", "about", "newest") and draft.is_whole(at, verb.last):
                yield from self._clause(draft, verb)

    def _unlisted(self, draft: Draft, at: int) -> Match[Verb] | None:
        """The verb of `the deck Ngozi polished`."""
        if draft.tag(at) != WORD or "kind" not in draft.tags[:at] or draft.is_capitalised(at):
            return None
        before = draft.before(at, _BEFORE_A_VERB)
        if not draft.is_a(before, "subjects"):
            opening = draft.before(before, frozenset({WORD}))
            if draft.tag(opening) not in _BEFORE_A_CLAUSE or not self._names.likeness(draft, before):
                return None
            if not (draft.words[at].endswith("ed") or (draft.is_capitalised(before) and draft.parsed(at).is_a_verb)):
                return None
        return Match(at, at + 1, UNLISTED)

    def _clause(self, draft: Draft, verb: Match[Verb]) -> Iterator[Clause]:
        at = draft.before(verb.first, _BEFORE_A_VERB)
        near = draft.tags[max(at - 1, 0) : verb.first]
        is_passive = verb.value.form == "past" and not {"was", "be"}.isdisjoint(near)
        has_none = verb.value.action == "due" or (draft.tag(verb.last) == "by" and draft.tag(at) != "me")
        subject = None if has_none else self._subject(draft, at, verb)
        if _is_a_verb(draft, verb, subject, at):
            has_acted = subject is not None and "not" not in draft.tags[subject.last : verb.first]
            yield Clause(verb, self._with_others(draft, subject, verb) if subject and has_acted else [], is_passive)

    def _subject(self, draft: Draft, at: int, verb: Match[Verb]) -> Who | None:
        """The name that ends at a place."""
        if draft.tag(at) == "me":
            run = range(at, draft.before(at, frozenset({"me"})), -1)
            start = next((place for place in run if draft.is_a(place, "subjects")), run[-1])
            return None if draft.is_a(start, "objects") else Who(start, at + 1, ME)
        names, reach = self._names, draft.before(at + 1, frozenset({WORD, "will", MARK})) + 1
        places = range(max(reach, at - _LONGEST_NAME), at + 1)
        starts = [one for one in places if names.likeness(draft, one) and names.end(draft, one, at + 1) == at + 1]
        first = next((one for one in starts if self._opens_a_subject(draft, one)), None)
        is_active = verb.value.form != "past" or draft.tag(verb.last) == "me" or draft.is_a(verb.first, "never_passive")
        if first is None and starts and (is_active or (draft.is_capitalised(at) and draft.parsed(at).is_a_subject)):
            first = starts[0] if draft.tag(starts[0] - 1) == WORD else starts[-1]
        if first is None or (draft.tag(first - 1) in PREPOSITIONS and not is_active):
            return None
        return names.who(draft, first, at + 1)

    def _opens_a_subject(self, draft: Draft, at: int) -> bool:
        is_placed = draft.tag(at - 1) in _BEFORE_A_SUBJECT if at else draft.is_capitalised(at)
        return is_placed or self._names.likeness(draft, at) is Likeness.NAME

    def _with_others(self, draft: Draft, subject: Who, verb: Match[Verb]) -> list[list[Who]]:
        """`Ann and Tom wrote`, `Ann or Tom sent`."""
        link = draft.tag(subject.first - 1)
        other = self._subject(draft, subject.first - 2, verb) if link in ("and", "or") else None
        if other is None:
            return [[subject]]
        return [[other], [subject]] if link == "and" else [[other, subject]]


def _is_a_verb(draft: Draft, verb: Match[Verb], subject: Who | None, before: int) -> bool:
    if draft.tag(verb.first) == "about" or verb.value is UNLISTED:
        # `email mentioning Acme` has no clause, and `the email where Tom mentions Acme` has.
        return subject is not None and (subject.name == ME or draft.tag(subject.first - 1) in _BEFORE_A_CLAUSE)
    has_subject = subject is not None or draft.is_a(before, "unnamed_subjects")
    if verb.value.form == "past":
        return has_subject or _is_a_participle(draft, verb)
    near = set(draft.tags[max((subject.first if subject else before) - 1, 0) : verb.first])
    if verb.value.form == "ing":
        return draft.tag(verb.first - 1) == "idle" or (has_subject and bool(near & {"be", "was", "me", "we", "idle"}))
    if draft.tag(verb.first - 1) == WORD and draft.is_a(verb.last, "objects") and "did" in draft.tags:
        return True
    leaders = {"did", "will", "not"} if draft.tag(verb.first) == "command" else {"did", "will", "me", "we", "do", "not"}
    return has_subject and bool(near & leaders)


def _is_a_participle(draft: Draft, verb: Match[Verb]) -> bool:
    """`shared with Tom` and `recently edited files`, unlike `the shared drive` and `due diligence`."""
    before, after = draft.tag(verb.first - 1), draft.tag(verb.last)
    if verb.value.action == "due":
        return (after not in ("to", WORD) and not draft.is_in_topic(verb.first)) or after == "time"
    if before in ("article", "about") or draft.is_a(verb.first, "also_nouns"):
        return (
            after == "kind"
            if before == "article"
            else after in ("by", "time", "for", "preposition") and before != "about"
        )
    return (
        after in _ENDS_A_CLAUSE or after == "kind" or (before == "kind" and verb.value.action in ("copies", "assigns"))
    )
