"""What was made of a query, for a site to show."""

from purport.model.json import Json
from purport.model.limits import Limit
from purport.plan.plan import Plan


def interpretation(plan: Plan) -> Json:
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
    meant: dict[tuple[int, int], list[str]] = {}
    for term in plan.terms:
        meant.setdefault((term.first, term.last), []).append(term.meant)
    corrected = {(term.first, term.last) for term in plan.terms if term.meant != term.typed}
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
            {"label": " ".join(words), **span(*place)}
            for place, words in meant.items()
            if place in corrected or words[1:]
        ],
        "relaxed": [{"kind": kind, "label": label} for kind, label in plan.relaxed],
        **({"redirect": fired.redirect} if fired.redirect else {}),
    }
