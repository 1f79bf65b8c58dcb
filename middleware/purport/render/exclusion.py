"""Clauses for what a shopper rules out.

A product is out when a text of its own mentions the thing, unless the mention is a denial or a false friend. The index
settles the plain cases from the text as it now is. What only purport's own reading can settle, such as a list of
denials or a comma, comes from a managed document's facts or from the profile's lists of products.
"""

from dataclasses import dataclass, replace
from itertools import groupby, starmap
from typing import NamedTuple

from purport.model.exclusion import Exclusion, Revision, Thing
from purport.model.json import Json
from purport.model.profile import FACTS, Profile
from purport.model.roles import Role
from purport.model.schema import KEYWORD_TYPES, TEXT_TYPES, Field
from purport.render.clauses import any_of
from purport.render.mentions import Finder, clause_count
from purport.render.target import Target, within
from purport.understand.things import key_of, words_of

# Of the cluster's 1,024 clauses, for everything that one query rules out.
_CLAUSES = 560
_DENIAL_FIELDS = 4
_MOST_DENIED_KINDS = 6
_REVISION_GROUPS = 8
_WORDED = TEXT_TYPES | KEYWORD_TYPES
_PROSE = (Role.TITLE, Role.INGREDIENTS, Role.DESCRIPTION, Role.ATTRIBUTE, Role.CATEGORY, Role.COLOUR)
_NAMES = (Role.BRAND, Role.AUTHOR, Role.CODE)  # `Blue Diamond Almonds` sells more than almonds


class _Place(NamedTuple):
    role: Role
    finder: Finder


class _Care(NamedTuple):
    """In how many fields denials and false friends are told apart. In the rest every mention counts."""

    denials: int
    friends: int
    phrases: int  # in how many a phrase is told from its words


# A step down takes fewer clauses and can only keep more products out.
_CARES = tuple(
    starmap(_Care, [(6, 4, 12), (4, 3, 8), (3, 2, 6), (2, 2, 4), (2, 1, 3), (1, 0, 2), (0, 0, 2), (0, 0, 0)])
)


def exclusion_clause(exclusion: Exclusion, target: Target) -> Json:
    """Matches what must stay out."""
    places = _places(exclusion, target)
    return any_of(
        _Ban.of(thing, places, target.profile).within(_CLAUSES // exclusion.among) for thing in exclusion.things
    )


def denial_clause(exclusion: Exclusion, target: Target) -> Json | None:
    """Matches products that say they lack one of the things."""
    places = _places(exclusion, target)
    bans = [_Ban.of(thing, places, target.profile) for thing in exclusion.things]
    fields = _DENIAL_FIELDS // exclusion.among
    clauses = [clause for ban in bans for clause in (*ban.plain_denials(fields), *ban.read_denials())]
    return any_of(clauses) if clauses else None


def _places(exclusion: Exclusion, target: Target) -> list[_Place]:
    """The best field for each text of a product, the most telling first."""
    schema, roles = target.profile.schema, target.profile.roles
    searched = [
        schema.get(one.name) or Field(one.name, "text", one.name, splits_words=True) for one in target.scope.fields
    ]
    sources = {source: role for role in (*_NAMES, *_PROSE) for source in roles.of(role)}
    catch_alls = {name for field in schema.values() for name in field.copy_to}
    for field in searched:
        if field.source not in catch_alls:
            sources.setdefault(field.source, Role.ATTRIBUTE)
    places: dict[str, _Place] = {}
    for source, role in sorted(sources.items(), key=lambda item: (*_PROSE, *_NAMES).index(item[1])):
        copies = schema[source].copy_to if source in schema else ()
        own = target.indexed(source) or [field for field in searched if field.source == source]
        fields = [*own, *(field for name in copies for field in target.indexed(name))]
        stems = target.profile.denials.stems.get(source)
        finders = [
            Finder(field, exclusion.negators, target.profile.dialect, stems)
            for field in fields
            if field.type in _WORDED
        ]
        finder = max(finders, key=lambda finder: _fitness(finder, source), default=None)
        if finder and not (finder.is_whole and role is Role.CODE):
            places.setdefault(finder.field.name, _Place(role, finder))
    return list(places.values())


def _fitness(finder: Finder, source: str) -> tuple[bool, ...]:
    field = finder.field
    has_words = not finder.is_whole and not field.makes_grams
    return finder.is_own, has_words, not finder.is_whole, field.source == source, field.has_positions, field.stems


def _unless(clauses: list[Json], exceptions: list[Json]) -> list[Json]:
    if not clauses or not exceptions:
        return clauses
    return [{"bool": {"filter": any_of(clauses), "must_not": exceptions}}]


def _unchanged(revisions: tuple[Revision, ...]) -> list[Json]:
    """The documents, while they are as they were read. Any write gives a document a higher sequence number."""
    clauses = []
    for index, group in groupby(revisions, key=lambda revision: revision.index_name):
        ordered = list(group)
        # Shards number their writes apart. Runs of close numbers keep one document from passing for another.
        size = -(-len(ordered) // _REVISION_GROUPS)
        runs = (ordered[start : start + size] for start in range(0, len(ordered), size))
        pairs = (
            [{"ids": {"values": [one.id for one in run]}}, {"terms": {"_seq_no": [one.seq_no for one in run]}}]
            for run in runs
        )
        in_runs = any_of({"bool": {"filter": pair}} for pair in pairs)
        clauses.append({"bool": {"filter": [{"term": {"_index": index}}, in_runs]}})
    return clauses


@dataclass(frozen=True, slots=True)
class _Ban:
    """One thing, ruled out of one catalogue."""

    thing: Thing
    places: list[_Place]
    profile: Profile
    deniable: tuple[str, ...]  # its names, and the kinds that some product denies

    @classmethod
    def of(cls, thing: Thing, places: list[_Place], profile: Profile) -> "_Ban":
        denied = [kind for kind in thing.kinds if key_of(kind) in profile.denials.denying][:_MOST_DENIED_KINDS]
        friends = tuple(
            replace(group, before=_in_use(group.before, profile), phrases=_in_use(group.phrases, profile))
            for group in thing.false_friends
        )
        return cls(replace(thing, false_friends=friends), places, profile, (*thing.names, *denied))

    def within(self, clauses: int) -> Json:
        # With too many disguised products to name, the index's view of a denial cannot be trusted.
        is_untold = self.thing.key in self.profile.denials.untold and not self.profile.managed
        for care in (care for care in _CARES if not (is_untold and care.denials)):
            clause = self._clause(care)
            if clause_count(clause) <= clauses:
                break
        return clause

    def plain_denials(self, fields: int) -> list[Json]:
        return [
            within(finder.field, clause)
            for role, finder in self.places[:fields]
            if role in _PROSE
            for clause in finder.denial(self.thing.names, self.thing.denied_by)
        ]

    def read_denials(self) -> list[Json]:
        if self.profile.managed:
            return [self._fact("denied")]
        return _unchanged(self.profile.denials.denying.get(self.thing.key, ()))

    def _fact(self, name: str) -> Json:
        return {"term": {f"{FACTS}.{name}": self.thing.key}}

    def _clause(self, care: _Care) -> Json:
        thing = self.thing
        kinds = [kind for kind in thing.kinds if kind not in self.deniable]
        named, sure, excusable = [], [], []
        for rank, (role, finder) in enumerate(self.places):
            if rank >= care.phrases:
                named += [within(finder.field, clause) for clause in finder.rough_mention(self._words(role))]
                continue
            is_listing = role is Role.INGREDIENTS
            has_friends = rank < care.friends
            found = self._named(finder, role, rank < care.denials, has_friends)
            named += [within(finder.field, clause) for clause in found]
            if role in _PROSE:
                found = self._kinds(finder, [*kinds, *thing.imitated * is_listing], has_friends)
                sure += [within(finder.field, clause) for clause in found]
                found = self._kinds(finder, [*thing.usually, *thing.imitated * (not is_listing)], has_friends)
                excusable += [within(finder.field, clause) for clause in found]
        if excusable:
            named += _unless(excusable, self.plain_denials(care.denials))
        return any_of([*sure, *_unless(named, self._vouched(care)), *self._disguised()])

    def _words(self, role: Role) -> tuple[str, ...]:
        thing = self.thing
        return thing.names + (thing.kinds + thing.imitated + thing.usually) * (role in _PROSE)

    def _named(self, finder: Finder, role: Role, has_denials: bool, has_friends: bool) -> list[Json]:
        words = self.deniable if role in _PROSE else self.thing.names
        if not has_denials or role not in _PROSE:
            return finder.mention(self.thing.names) + finder.likely_mention(words[len(self.thing.names) :])
        if finder.is_whole:
            return finder.whole_affirmation(words)
        return finder.affirmation(words, self.thing.false_friends * has_friends, finder.plain_denials(words))

    def _kinds(self, finder: Finder, kinds: list[str], has_friends: bool) -> list[Json]:
        if not has_friends:
            return finder.likely_mention(kinds)
        friends = self.thing.false_friends
        doubtful = [kind for kind in kinds if any(kind in group.words for group in friends)]
        # A word that the catalogue lacks today may come tomorrow, so it is looked for too, in the cheaper way.
        seen = _in_use(tuple(kind for kind in kinds if kind not in doubtful), self.profile)
        unseen = [kind for kind in kinds if kind not in doubtful and kind not in seen]
        return finder.affirmation(doubtful, friends, ()) + finder.mention(seen) + finder.likely_mention(unseen)

    def _vouched(self, care: _Care) -> list[Json]:
        """Products whose mentions purport read as denials, while their text still allows that reading."""
        if not self.profile.managed:
            return self.read_denials()
        if not care.denials:
            return []
        listed, affirmed = [], []
        for rank, (role, finder) in enumerate(self.places):
            if rank >= care.phrases:
                affirmed += [within(finder.field, clause) for clause in finder.rough_mention(self._words(role))]
                continue
            words = self.deniable if role in _PROSE else self.thing.names
            rules = finder.listed_denials(words) if rank < care.denials and finder.is_own else []
            listed += [within(finder.field, finder.intervals(*rules))] if rules and self._has_excusable else []
            affirmed += [within(finder.field, clause) for clause in finder.affirmation(words, (), rules)]
        conditions = [self._fact("denied_indirectly"), *([any_of(listed)] if self._has_excusable else [])]
        return [{"bool": {"filter": conditions, "must_not": affirmed}}]

    @property
    def _has_excusable(self) -> bool:
        return bool(self.thing.imitated or self.thing.usually)

    def _disguised(self) -> list[Json]:
        if self.profile.managed:
            return [self._fact("affirmed")]
        ids = self.profile.denials.affirming.get(self.thing.key)
        return [{"ids": {"values": list(ids)}}] if ids else []


def _in_use(phrases: tuple[str, ...], profile: Profile) -> tuple[str, ...]:
    """The phrases whose words the catalogue has, in the singular or with an `s`."""
    words = profile.vocabulary.words
    if not words:
        return phrases
    return tuple(one for one in phrases if all(word in words or word + "s" in words for word in words_of(one)))
