"""Clauses on what a managed index knows of its pictures: the things in them, and the colour of each."""

from collections.abc import Iterator, Sequence

from purport.model.exclusion import Exclusion
from purport.model.json import Json
from purport.model.picture import (
    BACKGROUND,
    KEY_FIELD,
    LABELS_FIELD,
    LEVELS,
    PAIRS_FIELD,
    PERSON,
    STUFFED_FIELD,
    SUBJECT,
    ZONES,
    pair,
)
from purport.model.roles import Role
from purport.model.words import Colour
from purport.plan.depicted import Coloured, Depicted
from purport.plan.plan import Plan, Term
from purport.render.clauses import all_of, any_of, best_of, times, unless, worth
from purport.render.target import Target, within
from purport.understand.depictions import SURROUNDINGS, Depictions

# Points, on the scale of `Weights`.
COLOUR = 8.0  # for a thing that is wholly of the colour asked for
THING = 2.0  # for a thing that is there to be seen
HONESTY = 4.0  # what repeated words earn from the site's own score and from standing side by side
# Shares of a term's weight, where only the picture has it. The right thing in another colour beats the reverse.
COLOUR_SHARE = 0.45
LABEL_SHARE = 0.9
# Shares of `COLOUR`.
SUBJECT_SHARE = 0.8  # where the detector did not find the thing, so that the subject stands in for it
NOUN_SHARE = 0.5  # for a `black leather belt` that is only a black belt
SITE_SHARE = 0.25  # of these points, where scores keep to the site's own scale
TRACE_LEVEL = 2  # the least that is stored
MATCHING_LEVEL = 5  # from which a thing counts as being of a colour: a tenth of it is
RULED_OUT_LEVEL = 11  # half of it
MOST_WORDS = 3  # of a coloured thing
_IS_STUFFED: Json = {"term": {STUFFED_FIELD: True}}
_HAS_PICTURE: Json = {"exists": {"field": KEY_FIELD}}


class Pictures:
    def __init__(self, plan: Plan, depictions: Depictions) -> None:
        self._depictions = depictions
        self._optional = plan.optional
        depicted = Depicted(plan, depictions)
        self._meanings, self._coloured = depicted.meanings, depicted.coloured

    def widened(self, term: Term, clause: Json) -> Json:
        """The term's clause, which a picture that shows it now matches too."""
        ways = [clause]
        if labels := self._labels(self._meanings.get(term, ())):
            ways.append(worth(LABEL_SHARE * term.weight, {"terms": {LABELS_FIELD: labels}}))
        for one in self._coloured:
            is_background = term in one.thing and BACKGROUND in self._meanings.get(term, ())
            if term in one.said or is_background:
                ways.append(worth(COLOUR_SHARE * term.weight / len(one.said), self._at_least(one, MATCHING_LEVEL)))
        return best_of(ways)

    def having(self, colours: Sequence[Colour]) -> list[Json]:
        """Clauses for the pictures that have one of the plan's colours where it was asked for."""
        return [self._at_least(one, MATCHING_LEVEL) for one in self._coloured if one.said[0].meaning in colours]

    def signals(self, by_term: dict[Term, Json]) -> Iterator[Json]:
        yield from self._sightings(by_term)
        yield worth(HONESTY, {"bool": {"must_not": _IS_STUFFED}})
        for one in self._coloured:
            # A colour word earns nothing in a stuffed listing, nor where the picture has no trace of that colour.
            claims = all_of([_HAS_PICTURE, *(by_term[term] for term in one.said)])
            doubts = [_IS_STUFFED, unless(claims, self._at_least(one, TRACE_LEVEL))]
            yield worth(sum(term.weight for term in one.said), {"bool": {"must_not": doubts}})

    def beside(self, site: Json, by_term: dict[Term, Json], all_words: bool, scale: float) -> Json:
        """The site's own clause, to which a picture adds about what BM25 gives the words that it stands for."""
        if not (sightings := list(self._sightings(by_term))):
            return site
        words = [clause for term, clause in by_term.items() if term not in self._optional]
        honest = unless(all_of(words) if all_words else any_of(words), _IS_STUFFED)
        return any_of([site, times(SITE_SHARE * scale, {"bool": {"must": any_of(sightings), "filter": honest}})])

    def _sightings(self, by_term: dict[Term, Json]) -> Iterator[Json]:
        for one in self._coloured:
            # Only the thing that was asked for gains by its colour.
            known = [term for term in one.thing if term.products or self._labels(self._meanings.get(term, ()))]
            known = [] if BACKGROUND in one.meanings else sorted(known, key=lambda term: term.first)[-MOST_WORDS:]
            words, how_well = [by_term[term] for term in known], self._how_well(one)
            wholly: Json = {"bool": {"must": how_well, "filter": words}}
            partly = times(NOUN_SHARE, {"bool": {"must": how_well, "filter": words[-1:]}})
            yield best_of([wholly, partly]) if len(words) > 1 else wholly
        for meanings in dict.fromkeys(self._meanings.values()):
            if labels := self._labels(meanings):
                yield worth(THING, {"terms": {PAIRS_FIELD: labels}})

    def _at_least(self, one: Coloured, least: int) -> Json:
        things = [BACKGROUND] if BACKGROUND in one.meanings else [SUBJECT, *self._parts(one.meanings)]
        return _has(things, one.colour, range(least, LEVELS + 1))

    def _how_well(self, one: Coloured) -> Json:
        things = self._parts(one.meanings)
        if BACKGROUND in one.meanings or not things:
            return _graded(things or [SUBJECT], one.colour)
        if not (labels := self._labels(one.meanings)):
            return _graded([SUBJECT, *things], one.colour)
        subject = {"must": _graded([SUBJECT], one.colour), "must_not": {"terms": {PAIRS_FIELD: labels}}}
        return best_of([_graded(things, one.colour), times(SUBJECT_SHARE, {"bool": subject})])

    def _labels(self, meanings: Sequence[str]) -> list[str]:
        return [meaning for meaning in meanings if meaning in self._depictions.english]

    def _parts(self, meanings: Sequence[str]) -> list[str]:
        """In a scene, a garment's colour is that of whoever wears it."""
        stand_ins = {SURROUNDINGS: BACKGROUND} | dict.fromkeys(ZONES, PERSON)
        return [stand_ins.get(meaning, meaning) for meaning in meanings]


def _has(things: Sequence[str], colour: str, levels: Sequence[int]) -> Json:
    return {"terms": {PAIRS_FIELD: [pair(thing, colour, level) for thing in things for level in levels]}}


def _graded(things: Sequence[str], colour: str) -> Json:
    return best_of(worth(COLOUR * level / LEVELS, _has(things, colour, [level])) for level in range(1, LEVELS + 1))


def shown(exclusion: Exclusion, target: Target) -> Iterator[Json]:
    """Clauses for products whose picture shows what is ruled out. A colour field, where there is one, knows better."""
    if not (depictions := target.depictions):
        return
    for words in (thing.label.split() for thing in exclusion.things):
        if colour := depictions.stored_colour(" ".join(words)):
            if not target.profile.roles.of(Role.COLOUR) and words[-1] not in depictions.palette.things:
                yield _has([SUBJECT], colour, range(RULED_OUT_LEVEL, LEVELS + 1))
        elif named := [meanings for first, last, meanings in depictions.named(words) if last - first == len(words)]:
            yield {"terms": {LABELS_FIELD: list(named[0])}}


def in_colours(colours: Sequence[Colour], plan: Plan, target: Target) -> Iterator[Json]:
    """Clauses for products that pass a colour filter by their picture. A product's own colour field knows better."""
    if target.depictions and plan.terms:
        fields = (field for source in target.profile.roles.of(Role.COLOUR) for field in target.indexed(source))
        stated = [within(field, {"exists": {"field": field.name}}) for field in fields]
        yield from (unless(clause, *stated) for clause in Pictures(plan, target.depictions).having(colours))
