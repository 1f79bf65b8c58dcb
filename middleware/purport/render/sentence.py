"""Clauses for the kind of item that a sentence asks for, and for the people that it names."""

import re
from collections.abc import Iterator, Sequence

from purport.model.json import Json
from purport.model.limits import Limit
from purport.model.reading import Meaning, Reading
from purport.model.roles import PEOPLE, Role
from purport.model.schema import KEYWORD_TYPES, Field
from purport.model.sentence import ME, Person, Wanted
from purport.plan.plan import Plan
from purport.render.clauses import any_of, unless, worth
from purport.render.limits import or_not
from purport.render.places import Place, Places, anywhere
from purport.render.target import OWN_SUBFIELD, Target, within
from purport.understand.limits import titles_with
from purport.understand.tokens import fold

LIKELY_TYPE = 5  # points, about those of one word in a title
# What stands in for a role, in an item that has no such field: slides have no sender, so they are `from` their author.
_STAND_INS = {
    Role.SENDER: (Role.AUTHOR, Role.PEOPLE),
    Role.AUTHOR: (Role.SENDER, Role.PEOPLE),
    Role.RECIPIENT: (Role.SHARED_WITH, Role.ATTENDEES, Role.PEOPLE),
    Role.SHARED_WITH: (Role.RECIPIENT, Role.ATTENDEES, Role.PEOPLE),
}
_WORD = re.compile(r"[^\W_]+")
_BETWEEN_WORDS = "[^a-zA-Z0-9À-ɏ]"
_BETWEEN_ADDRESSES = '[\\<\\>,;\\" ]'


def type_clause(wanted: Wanted, target: Target) -> Json:
    values: dict[str, list[str]] = {}
    for one in wanted.types:
        values.setdefault(one.field, []).append(one.value)
    clauses = (clause for source, some in values.items() for clause in _has_value(source, some, target))
    return or_not(any_of(clauses), wanted.is_excluded)


def likely_types(readings: Sequence[Reading[Meaning]], target: Target) -> Iterator[Json]:
    for reading in readings:
        if isinstance(reading.meaning, Wanted) and not reading.meaning.filters:
            yield worth(LIKELY_TYPE, type_clause(reading.meaning, target))


def or_so_titled(clause: Json, meaning: Meaning, plan: Plan, target: Target, places: Places) -> Json:
    """`Sign in sheet` and `End of year review` find the item of that title, whatever its kind, people and date."""
    if not (target.profile.vocabulary.is_an_office and isinstance(meaning, Wanted | Person | Limit)):
        return clause
    is_ruled_out = meaning.is_excluded or (isinstance(meaning, Limit) and meaning.on != "date")
    if is_ruled_out or not (plan.terms and places.title):
        return clause
    if not all(titles_with(plan.text, at, target.profile) for at in range(1, len(plan.text.tokens))):
        return clause
    return any_of([clause, within(places.title.field, places.title.phrase(plan.text.raw))])


def _has_value(source: str, values: list[str], target: Target) -> Iterator[Json]:
    if whole := _whole(target.indexed(source)):
        yield within(whole, {"terms": {whole.name: values}})
    elif worded := _worded(target.indexed(source)):
        yield within(worded, any_of(Place(worded, None, 1).phrase(value) for value in values))


def person_clause(person: Person, target: Target, places: Places, or_mentioned: bool = True) -> Json | None:
    if person.unapplied:
        return None
    own = _sources(PEOPLE if person.role is Role.PEOPLE else (person.role,), target)
    ways = list(_named(person, own, target))
    if stand_ins := list(_named(person, _sources(_STAND_INS.get(person.role, ()), target), target)):
        fields = [field for source in own for field in target.indexed(source)[:1]]
        ways.append(unless(any_of(stand_ins), *(within(one, {"exists": {"field": one.name}}) for one in fields)))
    if or_mentioned and person.or_mentioned and (names := [name for name in person.names if name != ME]):
        ways.append(anywhere(places.all, names))
    return or_not(any_of(ways), person.is_excluded) if ways else None


def lists(name: str, target: Target) -> Json:
    """Matches the items that have it among their people."""
    return any_of(_named(Person(Role.PEOPLE, (name,)), _sources(PEOPLE, target), target))


def _sources(roles: Sequence[Role], target: Target) -> list[str]:
    return [source for role in roles for source in target.profile.roles.of(role)]


def _named(person: Person, sources: list[str], target: Target) -> Iterator[Json]:
    for fields in map(target.indexed, sources):
        whole, worded = _whole(fields), _worded(fields)
        for name in person.names:
            user = person.user if name == ME else None
            # An analyzer keeps `julia.meyer@` in one piece and drops `Will`, so each indexed term is looked into too.
            if field := whole or (None if user else worded):
                pattern = _identity_pattern(user) if user else _name_pattern(name)
                yield within(field, {"regexp": {field.name: {"value": pattern, "case_insensitive": True}}})
            if worded:
                yield within(worded, Place(worded, None, 1).phrase(user or name))


def _name_pattern(name: str) -> str:
    spellings = dict.fromkeys((name, fold(name)))
    either = "|".join(f"{_BETWEEN_WORDS}+".join(_WORD.findall(spelling)) for spelling in spellings)
    return f"(.*{_BETWEEN_WORDS})?({either})({_BETWEEN_WORDS}.*)?"


def _identity_pattern(user: str) -> str:
    escaped = "".join(letter if letter.isalnum() else f"\\{letter}" for letter in user)
    return f"(.*{_BETWEEN_ADDRESSES})?{escaped}({_BETWEEN_ADDRESSES}.*)?"


def _whole(fields: list[Field]) -> Field | None:
    return next((field for field in fields if field.type in KEYWORD_TYPES), None)


def _worded(fields: list[Field]) -> Field | None:
    usable = [field for field in fields if field.splits_words and not field.makes_grams]
    return min(usable, key=lambda field: (field.name.endswith(f".{OWN_SUBFIELD}"), field.stems), default=None)
