"""The typed text of a search by example, which may be missing, or only point at the example."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from purport.examples.pointing import without_pointing
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.outcome import Outcome
from purport.model.profile import Profile
from purport.model.scope import Edit, Scope
from purport.render.edit import Rendering
from purport.render.sample import sample_request
from purport.request.dsl import mapping
from purport.request.find import Found, Pass, find_text
from purport.request.price import shown_price
from purport.request.restrictions import repeatable
from purport.request.splice import splice
from purport.request.wording import WORD

Decide = Callable[[Json], Outcome]
Rendered = Callable[[Json], Rendering | None]  # for a body that has been decided on
_OTHER_SOURCES = ("knn", "retriever", "sub_searches", "rank")
_TOO_MUCH = ("too large", "too deep", "text too long")


class Worded(NamedTuple):
    """The request with its typed text read."""

    outcome: Outcome
    body: Json
    scope: Scope
    has_words: bool  # more was typed than limits, exclusions and `like this`
    without_words: "Worded | None" = None  # the limits and exclusions alone


def with_text(body: Json, profile: Profile, text: str | None) -> Json:
    """A body with a query. A text that the site names, and that its query lacks, is searched beside that query."""
    query = body.get("query", {"match_all": {}})
    body = body if any(key in body for key in _OTHER_SOURCES) else body | {"query": query}
    if text and text.strip() and find_text(body, profile, text) == Pass("named text not in the query"):
        return body | {"query": {"bool": {"must": sample_request(profile, text)["query"], "filter": query}}}
    return body


def read_words(body: Json, profile: Profile, text: str | None, decide: Decide, rendered: Rendered) -> Worded:
    if "hybrid" in mapping(body.get("query")) or any(key in body for key in _OTHER_SOURCES):
        raise PurportError("An example needs a plain `query`, without `knn`, `retriever` or `hybrid`.")
    body = with_text(body, profile, text)
    found, outcome = find_text(body, profile, text), decide(body)
    refuse_excess(outcome.cause)
    if "post_filter" in body and isinstance(unread := find_text({"query": body["post_filter"]}, profile, None), Pass):
        refuse_excess(unread.cause)
    if not isinstance(found, Found):
        price = shown_price(body, profile.roles.prices)
        return Worded(outcome, body, Scope((), price=price, restrictions=(repeatable(body["query"]),)), False)
    outcome = replace(outcome, text=found.text, interpretation=outcome.interpretation | {"text": found.text})
    if outcome.body is not None:
        rendering = rendered(body)
        if rendering is None or not rendering.plan.terms:
            return Worded(outcome, outcome.body, found.scope, rendering is None)
        return Worded(outcome, outcome.body, found.scope, True, _without_words(body, found, outcome, rendering))
    words = "" if outcome.cause == "no words" else without_pointing(found.text)
    return Worded(outcome, splice(body, found, Edit(words=words)), found.scope, bool(WORD.search(words)))


def refuse_excess(cause: str | None) -> None:
    """Passed on unread, the search would lose its limits, and no header says so here."""
    if cause in _TOO_MUCH:
        raise PurportError(f"This search is too much to read for an example or a map: {cause}.")


def _without_words(body: Json, found: Found, outcome: Outcome, rendering: Rendering) -> Worded:
    told = outcome.interpretation | {"relaxed": [{"kind": "word", "label": t.typed} for t in rendering.plan.terms]}
    limited = splice(body, found, replace(rendering.binding.limits_only(), words=""))
    return Worded(replace(outcome, interpretation=told), limited, found.scope, False)
