"""Which of a sentence's periods say when the item was made, sent or due, and which way they look."""

from purport.model.limits import Limit, Order
from purport.model.reading import Evidence
from purport.model.roles import DATES, Role
from purport.model.sentence import PLANNED, Intent
from purport.understand.draft import POSSESSIVE, PREPOSITIONS, WORD, Draft
from purport.understand.periods import Tense
from purport.understand.stretches import Stretch, Stretches

_MADE = (Role.DATE, Role.SENT, Role.MODIFIED)
_DATES_OF_ACTIONS = {
    "edits": (Role.MODIFIED,),
    "due": (Role.DUE,),
    "meets": (Role.START,),
    "makes": (Role.DATE, Role.SENT),
}
_DATES_OF_KINDS = {Intent.EVENT: (Role.START,), Intent.TASK: (Role.DUE,), None: DATES}
_DETERMINERS = frozenset({"article", "my", "their"})


def find_times(draft: Draft, stretches: Stretches) -> list[Stretch]:
    """Takes the tokens of each time. Which days it means waits until the sentence's verbs are known."""
    found = []
    for stretch in stretches.find(draft.text, 0, len(draft.words), draft.context.now, Tense.PAST):
        if stretch.opening and draft.tag(stretch.first) == "kind":  # the `on` of `what's on tomorrow` is taken
            stretch = stretch._replace(first=stretch.first + 1)
        if _is_a_time(draft, stretch):
            draft.retag(stretch.first, stretch.last, "time")
            found.append(stretch)
    return found


def read_time(draft: Draft, stretches: Stretches, found: Stretch) -> None:
    now, action = draft.context.now, _action(draft, found)
    stretch = next(stretches.find(draft.text, found.first, found.last, now, _tense(draft, found, action)), None)
    if stretch is None or (stretch.days.first > now.date() and draft.intent not in _DATES_OF_KINDS):
        draft.retag(found.first, found.last, WORD)  # no photo was taken next week, so the words say what it shows
        return
    is_a_state = action == "due" and draft.intent is not Intent.TASK
    if is_a_state and not draft.context.profile.roles.of(Role.DUE):
        draft.retag(found.first, found.last, WORD)  # only its text can say that an invoice is overdue
        return
    is_ahead = stretch.days.last > now.date() and stretch.days.first >= now.date()
    limit = stretch.limit(now, _date_roles(draft, None if is_ahead and action != "due" else action))
    is_doubtful = stretch.is_a_name and (not stretch.opening or draft.is_in_topic(stretch.first))
    draft.read_condition(stretch.first, stretch.last, limit, not (is_doubtful or (is_a_state and draft.intent)), "time")


def read_order(draft: Draft, stretches: Stretches) -> None:
    """`the last email from Tom`, `my next two meetings`."""
    for at, tag in enumerate(draft.tags):
        if tag in ("newest", "soonest") and draft.tag(at - 1) != tag:
            last = draft.after(at, frozenset({tag}))
            if not draft.intent or draft.is_in_topic(at) or draft.before(at, PREPOSITIONS) < at - 1:
                draft.retag(at, last, WORD)
                continue
            last += draft.tag(last) == WORD and stretches.is_a_count(draft.words[last])
            roles = _date_roles(draft, None)
            hour = draft.context.now.replace(minute=0, second=0, microsecond=0).isoformat()
            low, high = (None, hour) if tag == "newest" else (hour, None)
            side = Limit("date", "", low, high, dates=roles)
            order = Order("date", tag == "newest", roles, side if draft.intent is Intent.EVENT else None)
            draft.read(at, last, order, Evidence.WORDING, "time")


def _is_a_time(draft: Draft, stretch: Stretch) -> bool:
    """`from March` is, and `from the March offsite`, `about tomorrow's demo` and `with April` are not."""
    first, last = stretch.first, stretch.last
    if not draft.is_whole(first, last):
        return False
    if "kind" in (draft.tag(first), draft.tag(last - 1)) or draft.tag(last - 1) in ("about", "idle"):
        return False
    if draft.tag(draft.before(first, _DETERMINERS)) == "about" and not stretch.opening:
        return False
    modifies = draft.tag(last) in (WORD, POSSESSIVE)
    if (
        modifies
        and not stretch.opening
        and (draft.is_in_topic(first) or not (draft.intent or "ago" in stretch.symbols))
    ):
        return "weekday:" not in stretch.symbols and not stretch.is_a_name and not draft.is_in_topic(first)
    if stretch.opening in ("for", "of") and draft.intent not in PLANNED:
        return not (stretch.is_a_name or modifies)
    return not stretch.is_a_name or _name_is_a_time(draft, stretch)


def _name_is_a_time(draft: Draft, stretch: Stretch) -> bool:
    before, after = draft.tag(stretch.first - 1), draft.tag(stretch.last)
    is_a_month = "month:" in stretch.symbols
    if after == POSSESSIVE or (
        stretch.opening == "on" and not ("slash" in stretch.symbols or " th " in stretch.symbols)
    ):
        return False
    if draft.tag(0) in ("relative", "asking") and not (draft.intent or "me" in draft.tags):
        return False  # `who acquired Contoso in 2021` is answered by a text of any date
    if after == WORD:
        is_a_heading = "the " in stretch.symbols or "yearly:" in stretch.symbols or draft.is_capitalised(stretch.last)
        return bool(stretch.opening) and not is_a_heading
    if stretch.opening:
        return True
    if before in PREPOSITIONS or after == "me" or not draft.intent or draft.is_in_topic(stretch.first):
        return False
    if before in ("kind", "verb"):
        return True
    if draft.intent is Intent.DOCUMENT:
        return is_a_month and after != "kind"
    return is_a_month or ("yearly:" not in stretch.symbols and (after != "kind" or before != WORD))


def _action(draft: Draft, stretch: Stretch) -> str | None:
    """What happened at that time: the verb before it, or the one right after, as in `recently edited`."""
    if "due" in draft.text.typed(stretch.first, stretch.last).lower():
        return "due"
    verbs = [verb for verb in draft.verbs if verb.first <= stretch.last]
    return verbs[-1].value.action if verbs else None


def _tense(draft: Draft, stretch: Stretch, action: str | None) -> Tense:
    earlier = draft.tags[: stretch.first]
    is_told_as_past = "was" in earlier or "did" in earlier or any(draft.is_a(at, "had") for at in range(stretch.first))
    if action == "due" or (draft.intent in PLANNED and stretch.opening in ("for", "until")):
        return Tense.PAST if is_told_as_past else Tense.OPEN
    if "will" in earlier:
        return Tense.FUTURE
    has_happened = any(verb.value.form == "past" and verb.value.action != "organises" for verb in draft.verbs)
    is_over = is_told_as_past or has_happened or (stretch.opening == "from" and " to " not in stretch.symbols)
    return Tense.OPEN if draft.intent in PLANNED and not is_over else Tense.PAST


def _date_roles(draft: Draft, action: str | None) -> tuple[Role, ...]:
    of_kind = _DATES_OF_KINDS.get(draft.intent, _MADE)
    if draft.intent is Intent.TASK and action not in (None, "due"):
        of_kind = _MADE
    for roles in (_DATES_OF_ACTIONS.get(action or "", ()), of_kind, DATES):
        if present := tuple(role for role in roles if draft.context.profile.roles.of(role)):
            return present
    return (Role.DATE,)
