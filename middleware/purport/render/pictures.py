"""Clauses on what a managed index knows of its pictures: the things in them, and the colour of each."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from purport.model.exclusion import Exclusion
from purport.model.json import Json
from purport.model.picture import (
    BACKGROUND,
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
from purport.plan.plan import Plan, Term
from purport.render.clauses import best_of, times, worth
from purport.render.target import Target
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
MATCHING_LEVEL = 7  # from which a thing counts as being of a colour: a fifth of it is
RULED_OUT_LEVEL = 11  # half of it
MOST_PAIRS = 4
MOST_WORDS = 3  # of a coloured thing


class Coloured(NamedTuple):
    colour: str  # as stored
    said: tuple[Term, ...]  # the colour's own words
    thing: tuple[Term, ...]
    meanings: tuple[str, ...]  # of the thing


class Pictures:
    def __init__(self, plan: Plan, depictions: Depictions) -> None:
        self._depictions = depictions
        self._meanings: dict[Term, tuple[str, ...]] = {}
        # What was typed comes last and so counts: a foreign word may have been corrected to an English one.
        for words in (_corrected(plan), plan.text.words):
            for first, last, meanings in depictions.named(words):
                named = (term for term in plan.terms if first <= term.first < last and not _colour(term))
                self._meanings |= dict.fromkeys(named, meanings)
        self._coloured = list(self._pair_up(plan.terms))[:MOST_PAIRS]

    def _pair_up(self, terms: Sequence[Term]) -> Iterator[Coloured]:
        """A colour belongs to the words after it, or in a text that ends with a colour, to those before it."""
        is_reversed = bool(terms and _colour(terms[-1]))
        ordered = list(reversed(terms) if is_reversed else terms)
        for meaning, group in groupby(ordered, key=_colour):
            said = tuple(group)
            rest = ordered[ordered.index(said[-1]) + 1 :]
            if meaning is None or not (colour := self._depictions.stored_colour(meaning.name)):
                continue
            if is_reversed and not rest and len(terms) > 1 and _is_a_noun(said[-1], terms[1]):
                continue
            thing = _first_phrase([term for term in rest if not _colour(term)])
            named = [
                self._meanings[term] for term in sorted(thing, key=lambda one: one.first) if term in self._meanings
            ]
            # The colour of a collar or a sole is not known.
            if named or is_reversed or not meaning.of:
                yield Coloured(colour, said, thing, named[-1] if named else ())

    def widened(self, term: Term, clause: Json) -> Json:
        """The term's clause, which a picture that shows it now matches too."""
        ways = [clause]
        if labels := self._labels(self._meanings.get(term, ())):
            ways.append(worth(LABEL_SHARE * term.weight, {"terms": {LABELS_FIELD: labels}}))
        for one in self._coloured:
            is_background = term in one.thing and BACKGROUND in self._meanings.get(term, ())
            if term in one.said or is_background:
                points = COLOUR_SHARE * term.weight / len(one.said)
                things = [BACKGROUND] if BACKGROUND in one.meanings else [SUBJECT, *self._parts(one.meanings)]
                ways.append(worth(points, _has(things, one.colour, range(MATCHING_LEVEL, LEVELS + 1))))
        return best_of(ways)

    def signals(self, by_term: dict[Term, Json]) -> Iterator[Json]:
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
        claimed = sum(term.weight for one in self._coloured for term in one.said)
        yield worth(HONESTY + claimed, {"bool": {"must_not": {"term": {STUFFED_FIELD: True}}}})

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


def _corrected(plan: Plan) -> list[str]:
    meant = {term.first: term.meant for term in plan.terms}
    return [meant.get(at, word) for at, word in enumerate(plan.text.words)]


def _colour(term: Term) -> Colour | None:
    return term.meaning if isinstance(term.meaning, Colour) else None


def _is_a_noun(first: Term, second: Term) -> bool:
    """As `rose` is in `rose blanche`."""
    colour = _colour(second)
    return first.last == second.first and colour is not None and colour.is_foreign and colour is not first.meaning


def _first_phrase(terms: list[Term]) -> tuple[Term, ...]:
    """Up to the first gap, where a colour or a little word stands."""
    joined = takewhile(lambda two: two[0].last == two[1].first or two[1].last == two[0].first, pairwise(terms))
    return (*terms[:1], *(term for _, term in joined))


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
