"""A term's clause in a catalogue that OCR has damaged: its likely misreadings score too."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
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
SHARES = ((0.5, 1.25), (0.15, 1.1), (0.0, 0.7))
NUMBERS_SHARE = 0.7  # of a size's weight, for all of its numbers without their units
SITE_SHARE = 0.7
AS_WRITTEN_SHARE = 0.2
PAIR_SHARE = 1.75
MOST_IN_PAIRS = 400  # spellings, in all of a query's pairs; the cluster refuses about a thousand clauses
MOST_CUT = 8  # of a query's first words
CUT_LENGTHS = range(4, 13)
MOST_WORDINGS = 4
MOST_PLACES = 3
_NUMBER = re.compile(r"\d+(?:[./]\d+)?")


def weights_for_scans(weights: Weights) -> Weights:
    """What sees only undamaged words says less. A pair says more, since it bears out a doubtful spelling."""
    return replace(
        weights,
        site_score=weights.site_score * SITE_SHARE,
        as_written=weights.as_written * AS_WRITTEN_SHARE,
        pair=weights.pair * PAIR_SHARE,
    )


def with_misreadings(clause: Json, term: Term, places: Sequence[Place], misreadings: Misreadings) -> Json:
    places = places[:MOST_PLACES]
    if not isinstance(term.meaning, Size):
        points = _points(term.weight, _words(term), places, misreadings)
        return best_of([clause, scored([*points, *_cut_in_two(term, places[:1])])])
    numbers = _NUMBER.findall(term.typed)
    parts = []
    for number in numbers:
        weight = term.weight * NUMBERS_SHARE / len(numbers)
        whole = [worth(weight * place.share, within(place.field, place.phrase(number))) for place in places]
        misread = scored(_points(weight / SHARES[0][1], [number], places, misreadings))
        parts.append(best_of([*whole, misread]))
    return best_of([clause, any_of(parts)])


def misread_pair(left: Term, right: Term, title: Place, misreadings: Misreadings | None, pairs: int) -> list[Json]:
    """The two side by side, each in its commonest spellings."""
    most = MOST_IN_PAIRS // (2 * pairs)
    if not (misreadings and most and _words(left) and _words(right)):
        return []
    firsts, seconds = ([*words, *misreadings.commonest(words)][:most] for words in (_words(left), _words(right)))
    return [_side_by_side(firsts, seconds, title)]


def _cut_in_two(term: Term, places: Sequence[Place]) -> Iterator[tuple[float, Json]]:
    """By a stray space, or by a letter read as a mark: `fau cet`, `fa|cet`."""
    word = term.meant.lower()
    if len(word) in CUT_LENGTHS and word.isalpha() and term.first < MOST_CUT:
        for place in (place for place in places if place.field.has_positions):
            ends = ((word[:cut], [word[cut:], word[cut + 1 :] or word[cut:]]) for cut in range(1, len(word)))
            ways = any_of(_side_by_side([start], rests, place) for start, rests in ends)
            yield term.weight * place.share * SHARES[0][1], within(place.field, ways)


def _side_by_side(firsts: list[str], seconds: list[str], place: Place) -> Json:
    """An `intervals` query would multiply the two lists out."""
    spans = [
        {"span_or": {"clauses": [{"span_term": {place.field.name: term}} for term in _indexed(some, place)]}}
        for some in (firsts, seconds)
    ]
    return {"span_near": {"clauses": spans, "slop": 0, "in_order": True}}


def _words(term: Term) -> list[str]:
    others = [one.words for one in term.others if one.origin is not Origin.RELATED and one.words.isalnum()]
    return list(dict.fromkeys(filter(str.isalnum, [term.typed.lower(), *others[:MOST_WORDINGS]])))


def _indexed(spellings: Collection[str], place: Place) -> list[str]:
    """For clauses that are not analyzed: the stems of the `english` analyzer, and those of a managed index."""
    if not place.field.stems:
        return sorted(set(spellings))
    return sorted({*Stemmer("porter", 0).stemWords(list(spellings)), *map(stem, spellings)})


def _points(
    weight: float, words: list[str], places: Sequence[Place], misreadings: Misreadings
) -> Iterator[tuple[float, Json]]:
    by_share: defaultdict[float, set[str]] = defaultdict(set)
    for word in filter(str.isalnum, words):
        for spelling, chance in misreadings.of(word).items():
            by_share[next(share for least, share in SHARES if chance >= least)].add(spelling)
    for share, spellings in by_share.items():
        for place in places:
            # One `terms` clause holds any number of spellings. A lighter stemmer leaves most of them as they are.
            terms = sorted(spellings.union(_indexed(spellings, place)))
            yield weight * place.share * share, within(place.field, {"terms": {place.field.name: terms}})
