"""Who sent, got, made or shared the item, from a sentence's verbs and prepositions."""

from purport.model.lexicon import Lexicon
from purport.model.roles import Role
from purport.model.sentence import ME, PLANNED, Intent, Person
from purport.understand.clauses import UNLISTED, Clause, Clauses
from purport.understand.draft import MARK, POSSESSIVE, PREPOSITIONS, WORD, Draft, Tagger, Verb
from purport.understand.personal_names import Likeness, PersonalNames, Slot, Who
from purport.understand.phrases import Match
from purport.understand.tokens import phrase

# By a verb's action, what its subject is to the item, and what the one after `to` or `with` is.
_SENDING = ("sends", "messages", "forwards", "copies", "assigns", "says")
_DOERS = dict.fromkeys((*_SENDING, "shares"), Role.SENDER) | {"receives": Role.RECIPIENT}
_DOERS |= dict.fromkeys(("writes", "makes", "captures", "edits", "organises", "invites"), Role.AUTHOR)
_GETTERS = dict.fromkeys((*_SENDING, "writes"), Role.RECIPIENT) | {"shares": Role.SHARED_WITH}
_GETTERS |= dict.fromkeys(("meets", "invites", "talks", "sees"), Role.PEOPLE)
_ASKING = frozenset({"command", "idle", "me", "do", "pronoun", "to", MARK, WORD})
_ADDRESSED = (Intent.MESSAGE, Intent.TASK)
_BEFORE_A_NOUN = frozenset({WORD, POSSESSIVE, "my", "idle", "time", "newest", "soonest", "verb"})


class People:
    def __init__(self, lexicon: Lexicon, tagger: Tagger) -> None:
        self._names = PersonalNames(lexicon, tagger)
        self._clauses = Clauses(self._names, tagger)

    def read(self, draft: Draft) -> None:
        for clause in self._clauses.find(draft):
            self._read_clause(draft, clause)
        for at in range(len(draft.words)):
            is_a_preposition = draft.tag(at) in PREPOSITIONS and draft.tag(at + 1) != draft.tag(at)
            if is_a_preposition and (said := _after_preposition(draft, at)):
                self._take_list(draft, draft.before(at, frozenset({draft.tag(at)})) + 1, at + 1, *said)
        for at in range(len(draft.words)):
            if draft.tag(at) in ("me", "my"):
                self._read_speaker(draft, at)
            elif draft.intent is not Intent.PERSON:
                self._read_loose_name(draft, at)
            elif self._names.is_a_title(draft, at):
                draft.retag(at, at + 1, "idle")

    def sought_name(self, draft: Draft) -> int | None:
        """Where a name starts that is all the sentence asks about: `look up Julia Meyer`, `sven olsson phone`."""
        reaching = [at for at in range(len(draft.words)) if draft.is_a(at, "reaching")]
        places = [at for at, tag in enumerate(draft.tags) if tag == WORD and at not in reaching]
        if not places or draft.readings or draft.verbs or not (reaching or _ASKING.issuperset(draft.tags)):
            return None
        first, likeness = places[0], self._names.likeness(draft, places[0])
        is_given = likeness is Likeness.NAME and not self._names.is_vouched_for(draft, draft.words[first])
        if not (is_given or (likeness and reaching and draft.is_capitalised(first))):
            return None
        if self._names.end(draft, first) <= places[-1]:
            return None
        for at in reaching:
            draft.retag(at, at + 1, "idle")
        return first

    def _read_clause(self, draft: Draft, clause: Clause) -> None:
        (first, last, (action, _)), subjects, is_passive = clause
        if clause.verb.value is UNLISTED and draft.tag(last) in (WORD, "article", "their"):
            if draft.intent is Intent.MULTIMEDIA:
                return  # `the clip where Tom juggles oranges` shows him
        else:
            draft.retag(first, last, "verb")  # one with an object says what the item is about, and stays
        if not _merely_has(draft, clause.verb):
            draft.verbs.append(clause.verb)
        if role := _GETTERS.get(action) if is_passive else _doer(draft, clause.verb):
            for group in subjects:
                self._take(draft, group, role, is_sure=True)
        if action in _GETTERS and (action not in ("says", "talks", "writes") or draft.tag(last) == "me"):
            slot = Slot.PERSON if action in ("messages", "copies", "meets", "invites") else Slot.OPEN
            slot = Slot.LISTED if slot is Slot.OPEN and action in _SENDING and draft.is_capitalised(last) else slot
            self._take_list(draft, last, last, _GETTERS[action], slot)

    def _read_speaker(self, draft: Draft, at: int) -> None:
        """`my tasks` and `do I have meetings` tie the speaker to the item, and `I need` does not."""
        if draft.tag(at) == "my":
            noun = draft.tag(draft.after(at, _BEFORE_A_NOUN))
            is_tied = noun == "kind" or (noun == "pronoun" and not draft.intent)
        else:
            has = (
                "have" in (draft.tag(at + 1), draft.tag(at - 1))
                or draft.tag(draft.after(at, frozenset({"be", "was"}))) == "kind"
            )
            is_tied = has and bool(draft.intent or draft.verbs) and draft.is_a(at, "subjects")
        is_named = any(isinstance(one.meaning, Person) and ME in one.meaning.names for one in draft.readings)
        if is_tied and not (is_named or draft.is_in_topic(at)):
            role = Role.RECIPIENT if draft.intent is Intent.MESSAGE and draft.tag(at) == "me" else Role.PEOPLE
            self._take(draft, [Who(at, draft.after(at, frozenset({draft.tag(at)})), ME)], role, is_sure=False)

    def _read_loose_name(self, draft: Draft, at: int) -> None:
        """`Tom's slides`, `does Tom have meetings`, and the bare name in `julia budget email`."""
        likeness, before = self._names.likeness(draft, at), draft.tag(at - 1)
        if not likeness or before == "article" or draft.is_in_topic(at):
            return
        last = self._names.end(draft, at)
        if draft.tag(last) == POSSESSIVE:
            owned = draft.after(last, frozenset({POSSESSIVE}))
            is_sure = draft.tag(draft.after(last, _BEFORE_A_NOUN)) == "kind" or draft.tag(owned) != WORD
            is_read = is_sure or (likeness is Likeness.NAME and before not in PREPOSITIONS)
        else:
            is_inner = (
                draft.tag(draft.before(at, frozenset({WORD, "and", "article"}))) == "of" or before in PREPOSITIONS
            )
            is_sure = draft.tag(last) == "have" and before in ("do", "did", "kind", "relative", "and")
            is_an_errand = bool(draft.intent) or ("time" in draft.tags and draft.tag(0) not in ("relative", "asking"))
            is_read = is_an_errand and (is_sure or (likeness is Likeness.NAME and not is_inner))
        if is_read:
            self._take(draft, [self._names.who(draft, at, last)], Role.PEOPLE, is_sure)

    def _take_list(self, draft: Draft, first: int, at: int, role: Role, slot: Slot) -> None:
        """`with Tom and Julia` are two conditions. `with Tom or Julia` is one, and so is `from Tom and Julia`."""
        listed: list[Who] = []
        at += draft.words[at : at + 1] == (":",)
        while who := self._names.in_slot(draft, at, Slot.LISTED if listed else slot):
            listed.append(who if listed else who._replace(first=first))
            if draft.tag(who.last) not in ("and", "or") and draft.words[who.last : who.last + 1] != (",",):
                break
            at = who.last + 1 + (draft.tag(who.last + 1) in ("and", "or"))
        is_any = role is Role.SENDER or draft.denial(first) is not None or "or" in draft.tags[first:at]
        for group in [listed] if listed and is_any else ([who] for who in listed):
            self._take(draft, group, role, is_sure=slot is Slot.PERSON or group[0].name == ME)

    def _take(self, draft: Draft, group: list[Who], role: Role, is_sure: bool) -> None:
        context, names = draft.context, tuple(who.name for who in group)
        user = context.user if ME in names else None
        words = phrase(" ".join(user or "" if name == ME else name for name in names)).split()
        is_listed = all(draft.as_a_person(word) for word in words if word.isalpha())
        if names == (ME,):
            # An index may know the speaker by another name, or record no one in that role.
            is_sure = is_sure and is_listed and bool(context.profile.roles.of(role))
        is_vouched_for = not is_sure and any(self._names.is_vouched_for(draft, name) for name in names if name != ME)
        person = Person(role, names, user, not (is_listed and is_sure), is_vouched_for)
        draft.read_condition(group[0].first, group[-1].last, person, is_sure or is_vouched_for, "person")


def _after_preposition(draft: Draft, at: int) -> tuple[Role, Slot] | None:
    """The role of whoever follows, and how sure it is that somebody does."""
    tag, intent = draft.tag(at), draft.intent
    verb = next((verb for verb in reversed(draft.verbs) if verb.last <= at), None)
    action = verb.value.action if verb else ""
    follows_verb = verb is not None and WORD not in draft.tags[verb.last : at]
    is_about_the_item = follows_verb or not draft.is_in_topic(at)
    if (intent is Intent.PERSON and not follows_verb) or draft.is_a(at - 1, "persons"):
        return None
    if tag == "by":
        return _doer(draft, verb), Slot.PERSON
    if tag == "from":
        is_often_a_place = intent in (Intent.MULTIMEDIA, Intent.EVENT) and action != "receives"
        return Role.SENDER, Slot.LIKELY if is_often_a_place or not is_about_the_item else Slot.PERSON
    if tag == "to" and (action in _GETTERS or (intent in _ADDRESSED and is_about_the_item)):
        is_sure = action in _SENDING or (follows_verb and action in _GETTERS) or intent is Intent.MESSAGE
        return _GETTERS.get(action, Role.RECIPIENT), Slot.PERSON if is_sure and is_about_the_item else Slot.OPEN
    if tag == "for" and intent in _ADDRESSED and is_about_the_item:
        return Role.RECIPIENT, Slot.LIKELY if draft.is_capitalised(at + 1) else Slot.OPEN
    if tag in ("with", "between") and action == "shares":
        return Role.SHARED_WITH, Slot.PERSON
    if tag in ("with", "between") and (is_about_the_item or intent is Intent.EVENT):
        is_sure = follows_verb or intent is Intent.EVENT or (intent is Intent.MESSAGE and draft.tag(at - 1) == "kind")
        return Role.PEOPLE, Slot.PERSON if is_sure else Slot.OPEN
    return None


def _doer(draft: Draft, verb: Match[Verb] | None) -> Role:
    by_kind = Role.SENDER if draft.intent is Intent.MESSAGE else Role.AUTHOR
    if verb is None or verb.value.action == "due":
        return by_kind
    if verb.value is UNLISTED:
        return Role.PEOPLE if draft.is_a(verb.first - 1, "subjects") else by_kind
    return Role.PEOPLE if _merely_has(draft, verb) else _DOERS.get(verb.value.action, Role.PEOPLE)


def _merely_has(draft: Draft, verb: Match[Verb]) -> bool:
    """`what meetings have I got`."""
    return draft.intent in PLANNED and draft.is_a(verb.first, "having") and "from" not in draft.tags
