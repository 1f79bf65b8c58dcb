"""A term's clause in a catalogue that OCR has damaged: its likely misreadings score too."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from Stemmer import Stemmer

from purport.model.json import Json
from purport.model.size import Size
from purport.model.weights import Weights
from purport.plan.plan import Origin, Term
from purport.render.clauses import any_of, best_of, worth
from purport.render.places import Place, scored
from purport.render.target import within
from purport.understand.misreadings import Misreadings
from purport.understand.tokens import stem

# The least chance that a spelling stands for the word, and its share of the word's weight. A share above one makes up
# for the site's own score and the bonuses, which only an undamaged word earns.
SHARES = ((0.5, 1.2), (0.15, 0.95), (0.0, 0.65))
NUMBERS_SHARE = 0.7  # of a size's weight, for all of its numbers without their units
SITE_SHARE = 0.35
MOST_WORDINGS = 4
MOST_PLACES = 3
_NUMBER = re.compile(r"\d+(?:[./]\d+)?")


def weights_for_scans(weights: Weights) -> Weights:
    """The site's own score sees only undamaged words, so it says less about a product."""
    return replace(weights, site_score=weights.site_score * SITE_SHARE)


def with_misreadings(clause: Json, term: Term, places: Sequence[Place], misreadings: Misreadings) -> Json:
    places = places[:MOST_PLACES]
    if not isinstance(term.meaning, Size):
        others = [one.words for one in term.others if one.origin is not Origin.RELATED and one.words.isalnum()]
        words = [term.typed.lower(), *others[:MOST_WORDINGS]]
        return best_of([clause, scored(_points(term.weight, words, places, misreadings))])
    numbers = _NUMBER.findall(term.typed)
    parts = []
    for number in numbers:
        weight = term.weight * NUMBERS_SHARE / len(numbers)
        whole = [worth(weight * place.share, within(place.field, place.phrase(number))) for place in places]
        misread = scored(_points(weight / SHARES[0][1], [number], places, misreadings))
        parts.append(best_of([*whole, misread]))
    return best_of([clause, any_of(parts)])


def _points(
    weight: float, words: list[str], places: Sequence[Place], misreadings: Misreadings
) -> Iterator[tuple[float, Json]]:
    by_share: defaultdict[float, set[str]] = defaultdict(set)
    for word in filter(str.isalnum, dict.fromkeys(words)):
        for spelling, chance in misreadings.of(word).items():
            by_share[next(share for least, share in SHARES if chance >= least)].add(spelling)
    for share, spellings in by_share.items():
        # One `terms` clause holds any number of spellings, but is not analyzed, so it lists their likely stems too.
        stems = {*Stemmer("porter", 0).stemWords(list(spellings)), *map(stem, spellings)}
        for place in places:
            terms = sorted(spellings | stems if place.field.stems else spellings)
            yield weight * place.share * share, within(place.field, {"terms": {place.field.name: terms}})
