"""A search to try, and what purport decides about it. Nothing of it is logged or counted."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import msgspec
from msgspec.structs import replace

from purport.evaluate.request import fill
from purport.model.code import Code
from purport.model.exclusion import Exclusion
from purport.model.json import Json
from purport.model.options import DEFAULT_OPTIONS, Options
from purport.model.outcome import Outcome
from purport.model.profile import Profile
from purport.model.scope import Edit
from purport.model.size import Size
from purport.model.words import Colour
from purport.plan.plan import Term
from purport.proxy.playground.cards import card
from purport.proxy.playground.shop import Shop
from purport.render.clauses import NOTHING
from purport.render.edit import Rendering
from purport.render.sample import sample_request
from purport.request.find import Found, find_text
from purport.request.options import take_options
from purport.request.splice import splice
from purport.rewrite import LONGEST_TEXT

SHUFFLED = {"function_score": {"random_score": {"seed": 1, "field": "_seq_no"}}}
Text = Annotated[str, msgspec.Meta(max_length=10 * LONGEST_TEXT)]


class Asked(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    text: Text = ""
    request: Json | None = None  # a site's own, whose text gives way to `text`; by default, a plain search
    options: Options = DEFAULT_OPTIONS
    size: Annotated[int, msgspec.Meta(ge=1, le=100)] = 12


class Demand(NamedTuple):
    label: str
    breach: str  # said of a product that fails it
    clause: Json
    binds: bool  # or else it only ranks


@dataclass(frozen=True, slots=True)
class Trial:
    request: Json
    outcome: Outcome
    rendering: Rendering | None

    @property
    def sent(self) -> Json:
        return self.outcome.body or self.request

    def card(self, hit: Json, profile: Profile) -> Json:
        """With the price that this request's shopper pays."""
        return card(hit, profile.roles, self.rendering.target.scope.price if self.rendering else None)

    def terms(self) -> dict[Term, Json]:
        """Without those that only the site's own clause can match, as in a field of n-grams."""
        clauses = self.rendering.term_clauses if self.rendering else {}
        return {term: clause for term, clause in clauses.items() if clause != NOTHING}

    def demands(self) -> list[Demand]:
        """The limits and exclusions in the text, the sizes, codes and colours that it names, and the thing itself."""
        if (rendering := self.rendering) is None:
            return []
        plan = rendering.plan
        binding = [reading.meaning for reading in plan.binding]
        conditions = {meaning: clause for meaning in binding if (clause := rendering.binding.condition(meaning))}
        demands = [Demand(str(meaning), _breach(meaning), clause, True) for meaning, clause in conditions.items()]
        for term, clause in self.terms().items():
            if isinstance(term.meaning, Size | Code | Colour) and term.meaning not in conditions:
                demands.append(Demand(term.meant, _breach(term.meaning), clause, term.meaning in binding))
            elif term is plan.head and not (plan.by_meaning or term.meaning):
                demands.append(Demand(term.meant, f"No “{term.meant}”", clause, False))
        return list({demand.breach: demand for demand in demands}.values())


def try_out(shop: Shop, asked: Asked) -> Trial:
    request, options = site_request(shop, asked)
    return Trial(request, *shop.rewriter.inspect(request, shop.search, options))


def site_request(shop: Shop, asked: Asked) -> tuple[Json, Options]:
    text, options = asked.text.strip(), replace(asked.options, text=None, interpretation=True)
    if asked.request is None:
        everything = {"match_all": {}} if options.like else SHUFFLED
        return sample_request(shop.profile, text) if text else {"query": everything}, options
    request, own = take_options(fill(asked.request, text))
    found = find_text(request, shop.profile, own.text)
    if not (text and isinstance(found, Found)) or found.text == text:
        return request, replace(options, text=own.text)
    return splice(request, found, Edit(words=text)), replace(options, text=own.text and text)


def _breach(meaning: object) -> str:
    if isinstance(meaning, Exclusion):
        return "Has " + " or ".join(thing.label for thing in meaning.things)
    name, _, value = str(meaning).rpartition(": ")
    return f"{name.capitalize()}: not {value}" if name and not isinstance(meaning, Colour) else f"Not {value}"
