"""What was made of a query, for a site to show."""

from collections.abc import Container
from itertools import groupby

from purport.model.code import Code
from purport.model.json import Json
from purport.model.limits import Limit
from purport.model.reading import Dropped
from purport.model.sentence import Person
from purport.model.words import Name
from purport.plan.chips import CORRECTION, FEEDBACK, SYNONYM, VOCABULARY, chip_id, chip_kind
from purport.plan.plan import Origin, Plan

Span = tuple[int, int]  # a range of tokens


def corrections(plan: Plan) -> dict[Span, str]:
    """What each range of tokens that was corrected or split is taken for."""
    found = {}
    for place, group in groupby(plan.terms, key=lambda term: (term.first, term.last)):
        terms = list(group)
        if terms[1:] or any(other.origin is Origin.CORRECTION for other in terms[0].others):
            found[place] = " ".join(term.meant for term in terms)
    return found


def interpretation(plan: Plan, confirmed: Container[Span] | None) -> Json:
    """A correction, a name or a code tells of some product, perhaps a hidden one, so it is shown only if `confirmed`.

    None confirms them all.
    """
    text, fired = plan.text, plan.fired

    def span(kind: str, first: int, last: int) -> Json:
        start, end = text.tokens[first].start, text.tokens[last - 1].end
        return {"id": chip_id(kind, text, first, last), "start": start, "end": end, "text": text.raw[start:end]}

    def is_shown(first: int, last: int) -> bool:
        return confirmed is None or (first, last) in confirmed

    readings = []
    for reading in plan.readings:
        meaning = reading.meaning
        if isinstance(meaning, Dropped):
            continue
        tells = isinstance(meaning, Name | Code) or (isinstance(meaning, Person) and meaning.is_vouched_for)
        if tells and not is_shown(reading.first, reading.last):
            continue
        unapplied = (
            {"unapplied": meaning.unapplied} if isinstance(meaning, Limit | Person) and meaning.unapplied else {}
        )
        kind = chip_kind(meaning)
        readings.append({"kind": kind, "label": str(meaning), **span(kind, reading.first, reading.last), **unapplied})
    searched = set(plan.places)
    feedback = [(FEEDBACK, ", ".join(words for words, _ in plan.concepts))] if plan.concepts else []
    return {
        "text": text.raw,
        "readings": readings,
        "synonyms": [
            {"label": ", ".join(phrase for phrase, _ in alternatives), **span(SYNONYM, first, last)}
            for first, last, alternatives in fired.synonyms
            if first in searched
        ],
        "corrections": [
            {"label": words, **span(CORRECTION, *place)}
            for place, words in corrections(plan).items()
            if is_shown(*place)
        ],
        "relaxed": [
            {"kind": kind, "label": label, **({"id": kind} if kind in (VOCABULARY, FEEDBACK) else {})}
            for kind, label in (*plan.relaxed, *feedback)
        ],
        **({"redirect": fired.redirect} if fired.redirect else {}),
    }
