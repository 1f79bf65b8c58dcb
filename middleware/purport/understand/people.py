"""Who sent, got, made or shared the item, from a sentence's verbs and prepositions."""

from collections.abc import Callable
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.reading import Evidence
from purport.model.roles import Role
from purport.model.sentence import ME, Intent, Person
from purport.understand.draft import AUXILIARIES, EDGE, MARK, POSSESSIVE, PREPOSITIONS, WORD, Draft, Tagger, Verb
from purport.understand.personal_names import Likeness, PersonalNames
from purport.understand.phrases import Match
from purport.understand.tokens import phrase

_SENDING = ("sends", "messages", "forwards", "copies", "assigns")
_MAKING = ("writes", "makes", "captures", "edits", "organises")
_DOERS = (
    dict.fromkeys((*_SENDING, "shares"), Role.SENDER)
    | dict.fromkeys(_MAKING, Role.AUTHOR)
    | {"receives": Role.RECIPIENT}
)
_GETTERS = dict.fromkeys((*_SENDING, "writes"), Role.RECIPIENT) | {"shares": Role.SHARED_WITH}
_BETWEEN_SUBJECT_AND_VERB = AUXILIARIES - {"will"} | {"adverb", "time", "not"}
_BEFORE_A_SUBJECT = AUXILIARIES | {"kind", "relative", "asking", "pronoun", "idle", "time", "and", MARK, EDGE}
_AFTER_A_PARTICIPLE = PREPOSITIONS | {"time", "about", "me", "kind", "adverb", "and", "idle", EDGE, MARK}


class _Who(NamedTuple):
    first: int
    last: int
    name: str


class People:
    def __init__(self, lexicon: Lexicon, tagger: Tagger) -> None:
        self._names = PersonalNames(lexicon, tagger)
        self._verbs = tagger.verbs

    def read(self, draft: Draft) -> None:
        for verb in self._verbs.find(draft.words):
            self._read_clause(draft, verb)
        for at in range(len(draft.words)):
            if draft.tag(at) in PREPOSITIONS and draft.tag(at + 1) != draft.tag(at):
                self._read_after_preposition(draft, at)
        for at in range(len(draft.words)):
            self._read_loose(draft, at)

    def _read_clause(self, draft: Draft, verb: Match[Verb]) -> None:
        first, last, (action, form) = verb
        if draft.tag(first) not in (WORD, "command") or draft.is_inside_a_word(first) or draft.is_inside_a_word(last):
            return
        at = draft.before(first, _BETWEEN_SUBJECT_AND_VERB)
        subject = None if draft.tag(last) == "by" or action == "due" else self._subject(draft, at, verb)
        is_vague = draft.words[at] == "who" or (
            draft.tag(at) in ("we", "pronoun") and draft.words[at] not in ("you", "u")
        )
        if form == "past":
            is_a_verb = bool(subject) or is_vague or _is_a_participle(draft, verb)
        else:
            is_a_verb = bool(subject or is_vague) and _may_be_plain(draft, subject.first if subject else at, verb)
            is_a_verb |= action == "copies" and draft.words[first] not in ("copy", "address")
            is_a_verb |= form == "ing" and draft.tag(first - 1) == "idle"
        if not is_a_verb or "not" in draft.tags[at + 1 : first]:
            return
        draft.retag(first, last, "verb")
        draft.verbs.append(verb)
        is_passive = form == "past" and not {"was", "be"}.isdisjoint(draft.tags[max(at - 1, 0) : first])
        if subject and is_passive and action not in _GETTERS and action != "meets" and subject.name != ME:
            return
        for group in self._with_others(draft, subject, verb) if subject else ():
            self._take(draft, group, (_GETTERS if is_passive else _DOERS).get(action, Role.PEOPLE))
        is_given = draft.tag(last) == "me" or self._names.likeness(draft, last) is Likeness.NAME
        is_given |= action in ("messages", "copies", "meets") and self._is_plausible(draft, last)
        if (
            is_given
            and (action in _GETTERS or action in ("meets", "sees"))
            and draft.tag(self._names.end(draft, last)) != POSSESSIVE
        ):
            self._take_list(draft, last, last, _GETTERS.get(action, Role.PEOPLE), self._is_plausible)

    def _subject(self, draft: Draft, at: int, verb: Match[Verb]) -> _Who | None:
        """The name that ends at a place."""
        if draft.tag(at) == "me":
            first = draft.before(at, frozenset({"me"})) + 1
            return _Who(first, at + 1, ME) if draft.words[first] != "me" else None
        start = draft.before(at + 1, frozenset({WORD, "will", MARK})) + 1
        starts = [first for first in range(max(start, at - 6), at + 1) if self._names.likeness(draft, first)]
        starts = [first for first in starts if self._names.end(draft, first) == at + 1]
        named = [first for first in starts if self._names.likeness(draft, first) is Likeness.NAME]
        opens = [
            first
            for first in starts
            if draft.tag(first - 1) in _BEFORE_A_SUBJECT - {EDGE} or (first == 0 and draft.is_capitalised(0))
        ]
        is_active = verb.value.form != "past" or draft.tag(verb.last) == "me" or draft.words[verb.first] in _ONLY_ACTIVE
        first = min([*named, *opens], default=None)
        if first is None and starts and (is_active or _is_parsed_as_subject(draft, at)):
            first = starts[-1] if draft.tag(starts[0] - 1) != WORD else starts[0]
        if first is None or (draft.tag(first - 1) in PREPOSITIONS and not is_active):
            return None
        return _Who(first, at + 1, self._names.name(draft, first, at + 1))

    def _with_others(self, draft: Draft, subject: _Who, verb: Match[Verb]) -> list[list[_Who]]:
        """`Ann and Tom wrote`, `Ann or Tom sent`."""
        link = draft.tag(subject.first - 1)
        other = self._subject(draft, subject.first - 2, verb) if link in ("and", "or") else None
        if other is None:
            return [[subject]]
        return [[other], [subject]] if link == "and" else [[other, subject]]

    def _read_after_preposition(self, draft: Draft, at: int) -> None:
        tag, intent = draft.tag(at), draft.intent
        verb = next((verb for verb in reversed(draft.verbs) if verb.last <= at), None)
        action = verb.value.action if verb else ""
        follows_verb = verb is not None and WORD not in draft.tags[verb.last : at]
        is_aside = draft.is_in_topic(at)
        is_mail = intent in (Intent.MESSAGE, Intent.TASK)
        if draft.is_denied(at) or (intent is Intent.PERSON and not follows_verb):
            return
        if tag == "by":
            role = (
                _DOERS.get(action, Role.PEOPLE) if action else Role.SENDER if intent is Intent.MESSAGE else Role.AUTHOR
            )
            is_sure = True
        elif tag == "from":
            role, is_sure = Role.SENDER, action == "receives" or intent not in (Intent.MULTIMEDIA, Intent.EVENT)
        elif tag == "to" and (action in _GETTERS or action == "talks" or (is_mail and not is_aside)):
            role, is_sure = (
                _GETTERS.get(action, Role.PEOPLE if action == "talks" else Role.RECIPIENT),
                (follows_verb and action in _GETTERS) or action in _SENDING or intent is Intent.MESSAGE,
            )
        elif tag == "for" and (is_mail or action in _GETTERS) and not is_aside:
            role, is_sure = Role.RECIPIENT, False
        elif tag in ("with", "between") and (
            follows_verb or not is_aside or intent is Intent.EVENT or action == "shares"
        ):
            role = Role.SHARED_WITH if action == "shares" else Role.PEOPLE
            is_sure = follows_verb or action == "shares" or intent in (Intent.EVENT, Intent.MESSAGE)
        else:
            return
        first = draft.before(at, frozenset({tag})) + 1
        self._take_list(draft, first, at + 1, role, self._is_plausible if is_sure else self._names.is_a_name)

    def _read_loose(self, draft: Draft, at: int) -> None:
        """`my tasks`, `Tom's slides`, `do I have meetings`, and a bare name in `julia budget email`."""
        tag = draft.tag(at)
        if draft.is_in_topic(at) or draft.is_denied(at):
            return
        if tag in ("my", "me"):
            last = draft.after(at, frozenset({tag}))
            noun = draft.tag(draft.after(at, frozenset({tag, WORD, "time", "newest", "soonest"})))
            has = "have" in (draft.tag(last), draft.tag(at - 1)) and draft.words[at] != "me" and draft.intent
            is_mine = tag == "my" and (noun == "kind" or (noun == "pronoun" and not draft.intent))
            if (has or is_mine) and not _is_named(draft, ME):
                self._take(draft, [_Who(at, last, ME)], Role.PEOPLE)
        elif draft.intent is not Intent.PERSON and (likeness := self._names.likeness(draft, at)):
            last = self._names.end(draft, at)
            is_inner = draft.tag(draft.before(at, frozenset({"article"}))) in PREPOSITIONS - {"preposition"}
            owns = draft.tag(last) == POSSESSIVE and draft.tag(at - 1) != "article"
            owns_it = draft.tag(draft.after(last, frozenset({POSSESSIVE, WORD, "time", "newest", "soonest"}))) == "kind"
            is_bare = draft.intent and draft.tag(at - 1) not in PREPOSITIONS | {"article"}
            if (owns and (owns_it or (likeness is Likeness.NAME and not is_inner))) or (
                is_bare and not is_inner and likeness is Likeness.NAME
            ):
                self._take(
                    draft, [_Who(at, last, self._names.name(draft, at, last))], Role.PEOPLE, is_sure=owns and owns_it
                )

    def _is_plausible(self, draft: Draft, at: int) -> bool:
        return bool(self._names.likeness(draft, at))

    def _take_list(self, draft: Draft, first: int, at: int, role: Role, test: Callable[[Draft, int], bool]) -> None:
        """`with Tom and Julia` are two conditions, and `from Tom or Julia` is one."""
        groups: list[list[_Who]] = []
        is_sure = test == self._is_plausible
        while draft.tag(at) == "me" or test(draft, at):
            last = at + 1 if draft.tag(at) == "me" else self._names.end(draft, at)
            if draft.tag(last) == POSSESSIVE:
                break
            who = _Who(first, last, ME if draft.tag(at) == "me" else self._names.name(draft, at, last))
            groups = [*groups[:-1], [*groups[-1], who]] if groups and draft.tag(at - 1) == "or" else [*groups, [who]]
            first = at = last + 1
            if draft.tag(last) not in ("and", "or") and draft.words[last : last + 1] != (",",):
                break
            test = (
                self._is_plausible
                if draft.tag(last) != MARK and self._stands_alone(draft, at)
                else self._names.is_a_name
            )
        for group in groups:
            self._take(draft, group, role, is_sure)

    def _stands_alone(self, draft: Draft, at: int) -> bool:
        return draft.tag(at) == WORD and draft.tag(self._names.end(draft, at)) != WORD

    def _take(self, draft: Draft, group: list[_Who], role: Role, is_sure: bool = True) -> None:
        context, names = draft.context, tuple(who.name for who in group)
        people = context.profile.vocabulary.people
        sought = [(context.user or "") if name == ME else name for name in names]
        is_listed = all(word in people for name in sought for word in phrase(name).split() if word.isalpha())
        if names == (ME,):
            # An index may know the speaker by another name, or record no owner at all.
            is_sure = is_listed and role is not Role.PEOPLE and bool(context.profile.roles.of(role))
        is_vouched_for = not is_sure and any(self._names.is_vouched_for(draft, name) for name in names if name != ME)
        person = Person(role, names, context.user if ME in names else None, not (is_listed and is_sure), is_vouched_for)
        evidence = Evidence.WORDING if is_sure or is_vouched_for else Evidence.GUESS
        draft.read(group[0].first, group[-1].last, person, evidence, "person")


_ONLY_ACTIVE = frozenset({"took", "wrote", "gave", "drew", "saw", "spoke", "went", "ran", "said", "got"})


def _is_named(draft: Draft, name: str) -> bool:
    return any(isinstance(one.meaning, Person) and name in one.meaning.names for one in draft.readings)


def _is_parsed_as_subject(draft: Draft, at: int) -> bool:
    token = draft.parsed(at)
    return token is not None and token.is_a_subject and not token.is_a_noun


def _is_a_participle(draft: Draft, verb: Match[Verb]) -> bool:
    """`shared with Tom` and `recently edited files`, unlike `the shared drive`."""
    after = draft.tag(verb.last)
    if draft.tag(verb.first - 1) in ("article", "about") and after != "kind":
        return False
    if verb.value.action == "due":
        return draft.words[verb.last : verb.last + 1] not in (("to",), ("diligence",))
    is_also_a_noun = draft.words[verb.first] in ("set", "shot", "left", "read", "led")
    return after in ({"by", "time", "for"} if is_also_a_noun else _AFTER_A_PARTICIPLE) or (
        verb.value.action in _GETTERS and after == WORD and draft.tag(verb.first - 1) == "kind"
    )


def _may_be_plain(draft: Draft, subject: int, verb: Match[Verb]) -> bool:
    """A plain or `-ing` form is a verb after `I`, or with an auxiliary: `did Tom send`, `is organising`."""
    near = draft.tags[max(subject - 1, 0) : verb.first]
    if verb.value.form == "ing":
        return not {"be", "was", "me", "we", "idle"}.isdisjoint(near)
    return not {"did", "will"}.isdisjoint(near) or (
        draft.tag(verb.first) == WORD and not {"me", "we", "do"}.isdisjoint(near)
    )
