"""What was made of a query, for a site to show."""

from collections.abc import Container
from itertools import groupby

from purport.model.json import Json
from purport.model.limits import Limit
from purport.plan.plan import Origin, Plan


def corrections(plan: Plan) -> dict[tuple[int, int], str]:
    """What each range of tokens that was corrected or split is taken for."""
    found = {}
    for place, group in groupby(plan.terms, key=lambda term: (term.first, term.last)):
        terms = list(group)
        if terms[1:] or any(other.origin is Origin.CORRECTION for other in terms[0].others):
            found[place] = " ".join(term.meant for term in terms)
    return found


def interpretation(plan: Plan, confirmed: Container[str] = ()) -> Json:
    """A correction is a word of some product, perhaps a hidden one, so only those `confirmed` as visible are shown."""
    text, fired = plan.text, plan.fired

    def span(first: int, last: int) -> Json:
        start, end = text.tokens[first].start, text.tokens[last - 1].end
        return {"start": start, "end": end, "text": text.raw[start:end]}

    readings = []
    for reading in plan.readings:
        meaning = reading.meaning
        unapplied = {"unapplied": meaning.unapplied} if isinstance(meaning, Limit) and meaning.unapplied else {}
        kind = meaning.on if isinstance(meaning, Limit) else meaning.kind
        readings.append({"kind": kind, "label": str(meaning), **span(reading.first, reading.last), **unapplied})
    searched = set(plan.places)
    return {
        "text": text.raw,
        "readings": readings,
        "synonyms": [
            {"label": ", ".join(phrase for phrase, _ in alternatives), **span(first, last)}
            for first, last, alternatives in fired.synonyms
            if first in searched
        ],
        "corrections": [
            {"label": words, **span(*place)} for place, words in corrections(plan).items() if words in confirmed
        ],
        "relaxed": [{"kind": kind, "label": label} for kind, label in plan.relaxed],
        **({"redirect": fired.redirect} if fired.redirect else {}),
    }
