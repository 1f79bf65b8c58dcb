"""A search's best few hundred hits on a plane, in labelled groups."""

from functools import cache

import numpy as np

from purport.examples.cards import card, cards_request, text_of, total_of
from purport.examples.labels import labels_of, phrases_in, word_rows
from purport.examples.layout import Floats, distances_between, groups_of, places_of
from purport.examples.likeness import Vectors, Words, measure, measure_for
from purport.examples.turns import in_turn, place_in_line
from purport.examples.words import Decide, refuse_excess, with_text
from purport.model.example import TEXT
from purport.model.json import Json
from purport.model.options import Options
from purport.model.outcome import Outcome, Probe
from purport.model.profile import Profile
from purport.model.roles import Role
from purport.resources import load_lexicon
from purport.understand.phrases import listed_words

USUAL_POINTS = 300
MOST_POINTS = 500
_NAMING = (Role.TITLE, Role.CATEGORY, Role.BRAND, Role.COLOUR)


def draw_map(body: Json, profile: Profile, options: Options, by: object, decide: Decide, search: Probe) -> Json:
    """One search brings all that the map is made of, so it shows nothing that the search does not."""
    by = str(by or (measure_for(options.like, profile) if options.like else TEXT))
    likeness = measure(profile, by)
    request = with_text(cards_request(body, profile, USUAL_POINTS, MOST_POINTS), profile, options.text)
    outcome = decide(request) if options.rewrite else Outcome()
    refuse_excess(outcome.cause)
    request = outcome.body or request
    with place_in_line():
        reply = search(_with_vectors(request, likeness) if isinstance(likeness, Vectors) else request)
        laid_out = in_turn(lambda: _laid_out(reply["hits"]["hits"], profile, likeness))
    return {"total": total_of(reply), "by": by, **laid_out, "interpretation": outcome.interpretation}


def _laid_out(hits: list[Json], profile: Profile, likeness: Vectors | Words) -> Json:
    words = [phrases_in([text_of(hit, profile, role) for role in _NAMING], _fillers()) for hit in hits]
    distances = distances_between(_vector_rows(hits, likeness, word_rows(words)))
    groups = groups_of(distances)
    places = places_of(distances, groups).astype(float)
    members = [np.flatnonzero(groups == group) for group in range(len(set(groups)))]
    labels = labels_of([[words[at] for at in some] for some in members])
    hidden = [likeness.field.source] if isinstance(likeness, Vectors) else []
    return {
        "groups": [
            {"id": group, "label": label, "size": len(some), **_point(np.median(places[some], axis=0).tolist())}
            for group, (label, some) in enumerate(zip(labels, members, strict=True))
        ],
        "points": [
            card(hit, profile, *hidden) | _point(place) | {"group": group}
            for hit, place, group in zip(hits, places.tolist(), groups.tolist(), strict=True)
        ],
    }


def _with_vectors(request: Json, likeness: Vectors) -> Json:
    source = request["_source"] or {"includes": [], "excludes": []}
    fetching = likeness.fetching(source["includes"])
    # Sites keep vectors out of their replies to spare the wire, and the map does not show them either.
    excludes = [path for path in source["excludes"] if path != likeness.field.source]
    return (
        request
        | fetching
        | {"_source": fetching["_source"] and {"includes": fetching["_source"], "excludes": excludes}}
    )


def _vector_rows(hits: list[Json], likeness: Vectors | Words, words: Floats) -> Floats:
    """A product without a vector borrows that of the product whose words are most like its own."""
    vectors = [likeness.of(hit) for hit in hits] if isinstance(likeness, Vectors) else []
    known = [at for at, vector in enumerate(vectors) if vector is not None]
    if not known:
        return words
    rows = np.array([vectors[at] for at in known], np.float32)
    if len(known) == len(hits):
        return rows
    lenders = distances_between(words)[:, known].argmin(axis=1)
    lenders[known] = range(len(known))
    borrowed: Floats = rows[lenders]
    return borrowed


def _point(place: list[float]) -> Json:
    return {"x": round(place[0], 4), "y": round(place[1], 4)}


@cache
def _fillers() -> frozenset[str]:
    return listed_words(load_lexicon(), "grammar", "fillers") | listed_words(load_lexicon(), "grammar", "asides")
