"""Clauses that prefer documents whose passages can answer a question."""

from collections.abc import Iterator

from purport.model.json import Json
from purport.model.question import Relation, Voices
from purport.model.roles import Role
from purport.plan.plan import Plan
from purport.render.clauses import any_of, unless, worth
from purport.render.places import Place, Places
from purport.render.target import OWN_SUBFIELD, Target, within
from purport.understand.spelling import Speller

# In points, of which a word in a title earns about five.
AS_ASKED = 8.0  # the title is the question, as that of a help page or a film is
VOICE = 3.0  # for a phrase that says so, and twice more where none says the opposite
CUE = 3.0
SHAPE = 1.0
# Phrases stand in for intervals, on which the cluster fails where its analyzer drops one of their words.
PASSAGE_SLOP = 15
MOST_PLACES = 2
MOST_TOPICS = 2
MOST_FORMS = 8


def question_clauses(plan: Plan, target: Target, places: Places, speller: Speller) -> Iterator[Json]:
    if (question := plan.question) is None or places.title is None:
        return
    yield worth(AS_ASKED, _phrases([places.title], [plan.text.raw]))
    prose = _prose(target, places)
    if question.relation and question.verb:
        forms = [*question.verb.forms, *speller.inflections(question.verb.forms[0])]
        verbs = [form for form in dict.fromkeys(forms) if form not in question.verb.doers]
        yield from _voice(question.relation, verbs[:MOST_FORMS], prose)
    topics = sorted(plan.terms, key=lambda term: -term.weight)[:MOST_TOPICS]
    if topics and (cues := question.cues or (question.nouns if question.measures else ())):
        near = [f"{topic.meant} {cue}" for topic in topics for cue in cues]
        yield worth(CUE, _phrases(prose, near, PASSAGE_SLOP))
    if question.shape:
        shaped = (within(place.field, {"regexp": {place.field.name: question.shape}}) for place in prose)
        yield worth(SHAPE, any_of(shaped))


def _prose(target: Target, places: Places) -> list[Place]:
    """The title and the longest text, each through the field that best keeps its little words."""
    long = target.searched_sources(Role.DESCRIPTION)
    chosen = sorted(places.all, key=lambda place: (place is not places.title, place.field.source not in long))
    schema = target.profile.schema if target.profile.managed else {}
    own = [place._replace(field=schema.get(f"{place.field.source}.{OWN_SUBFIELD}", place.field)) for place in chosen]
    return [place for place in own if place.field.has_positions][:MOST_PLACES]


def _phrases(places: list[Place], phrases: list[str], slop: int = 0) -> Json:
    return any_of(within(place.field, place.phrase(phrase, slop)) for place in places for phrase in phrases)


def _voice(relation: Relation, forms: list[str], prose: list[Place]) -> Iterator[Json]:
    """`X acquired Y` and `Y was acquired by X` say the same, and `Y acquired X` does not."""
    known = " ".join(relation.known)

    def filled(patterns: tuple[str, ...]) -> list[str]:
        return [pattern.format(x=known, verb=form) for pattern in patterns for form in forms]

    def said(voices: Voices) -> Json:
        whole = [place for place in prose if place.field.keeps_stop_words]
        return any_of([_phrases(prose, filled(voices.always)), _phrases(whole, filled(voices.with_stop_words))])

    right = said(relation.right)
    # One word may stand between, as in `X Ltd acquired`; the other order would take a slop of two.
    loosely = _phrases(prose, filled(relation.right.always[:1]), slop=1)
    yield worth(VOICE, right)
    yield worth(2 * VOICE, unless(any_of([right, loosely]), said(relation.wrong)))
