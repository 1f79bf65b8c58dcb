"""Why a product stands where it does in the results, or why it is not among them."""

import msgspec

from purport.model.json import Json
from purport.model.roles import Role
from purport.model.rules import Kind, Rule
from purport.proxy.playground.shop import Shop
from purport.proxy.playground.trial import Asked, Text, Trial, try_out
from purport.proxy.wire.messages import Refusal
from purport.render.clauses import any_of
from purport.render.edit import Rendering
from purport.render.rules import products_clause
from purport.render.target import Target, within
from purport.request.dsl import without

DEEPEST = 1000  # places that are looked through
BONUSES = {
    "pairs": "Words stand together",
    "as-written": "Words as typed, not just their stems",
    "head": "Is the thing asked for",
    "names": "Name in its own field",
    "colours": "Colour in the colour field",
    "negation": "Says that it is without",
    "stock": "In stock",
    "variants": "All in one variant",
    "learning": "Learned from clicks",
    "vectors": "Near in meaning",
}


class AskedWhy(Asked, frozen=True, kw_only=True):
    id: Text


def why(shop: Shop, asked: AskedWhy) -> Json:
    hit, trial = _product(shop, asked.id.strip()), try_out(shop, asked)
    id, rendering = hit["_id"], trial.rendering
    rank, checks, scored = _rank(shop, trial.sent, id), _checks(shop, trial, id), _scored(shop, trial.sent, id)
    rules = _rules(shop, rendering, id) if rendering else []
    return {
        "product": trial.card(hit, shop.profile),
        "source": hit.get("_source", {}),
        "rank": rank,
        "site_rank": _rank(shop, trial.request, id),
        "verdict": _verdict(trial, rank, checks, bool(scored), rules),
        "checks": checks,
        "rules": rules,
        "score": scored.get("_score"),
        "points": _points(shop, rendering, id) if rendering and scored else [],
        "explanation": scored.get("_explanation"),
    }


def _product(shop: Shop, id: str) -> Json:
    """By its `_id`, or else by its code."""
    schema, sources = shop.profile.schema, shop.profile.roles.of(Role.CODE)
    fields = [schema[source] for source in sources if source in schema and schema[source].searchable]
    codes = [
        within(field, {"match": {field.name: {"query": id, "operator": "and", "lenient": True}}}) for field in fields
    ]
    for query in ({"ids": {"values": [id]}}, any_of(codes)):
        if hits := shop.first_page({"query": query}, 1)["hits"]["hits"]:
            hit: Json = hits[0]
            return hit
    raise Refusal(404, "purport_no_such_product", f"No product in {shop.index} has the _id or the code {id!r}.")


def _rank(shop: Shop, body: Json, id: str) -> int | None:
    hits = shop.first_page(without(body, "aggs", "aggregations", "highlight"), DEEPEST, False)["hits"]["hits"]
    return next((place for place, hit in enumerate(hits, 1) if hit["_id"] == id), None)


def _scored(shop: Shop, body: Json, id: str) -> Json:
    """The product's hit with the cluster's explanation, if the query matches it."""
    kept: Json = {key: body[key] for key in ("query", "runtime_mappings", "derived") if key in body}
    reply = shop.first_page({**kept, "post_filter": {"ids": {"values": [id]}}, "explain": True}, 1, False)
    return next(iter(reply["hits"]["hits"]), {})


def _checks(shop: Shop, trial: Trial, id: str) -> list[Json]:
    rendering = trial.rendering
    filters = [*(rendering.target.scope.restrictions if rendering else ()), trial.request.get("post_filter")]
    tests = [("site", msgspec.json.encode(clause).decode(), clause, True) for clause in filters if clause]
    tests += [("shopper", demand.label, demand.clause, demand.binds) for demand in trial.demands()]
    if rendering:
        rules = [firing.rule for firing in rendering.plan.fired.actions if firing.rule.kind is Kind.FILTER]
        clauses = [(rule, products_clause(rule.conditions, rendering.target)) for rule in rules]
        tests += [("rule", str(rule), clause, True) for rule, clause in clauses if clause]
        labels = {label for _, label, _, _ in tests}
        words = [(term, clause) for term, clause in trial.terms().items() if term.meant not in labels]
        tests += [("word", term.meant, clause, False) for term, clause in words]
    met = shop.scores([id], [clause for _, _, clause, _ in tests])
    return [
        {"by": by, "label": label, "binds": binds, "passed": id in ids}
        for (by, label, _, binds), ids in zip(tests, met, strict=True)
        if ids is not None
    ]


def _rules(shop: Shop, rendering: Rendering, id: str) -> list[Json]:
    """The boosts, burials and pins that act on this product."""
    firings = [firing for firing in rendering.plan.fired.actions if firing.rule.kind is not Kind.FILTER]
    met = shop.scores([id], [_acted_on(firing.rule, rendering.target) for firing in firings])
    return [firing.describe(rendering.plan.text.raw) for firing, ids in zip(firings, met, strict=True) if ids]


def _acted_on(rule: Rule, target: Target) -> Json:
    if rule.kind is Kind.PIN:
        return {"ids": {"values": list(rule.ids)}}
    return products_clause(rule.conditions, target) or any_of([])


def _points(shop: Shop, rendering: Rendering, id: str) -> list[Json]:
    """Each part of purport's clause, scored by itself."""
    if (bonuses := rendering.bonuses()) is None:
        return []
    parts = [(f"Has “{term.meant}”", clause) for term, clause in rendering.term_clauses.items()]
    parts += [(BONUSES.get(name, name), any_of(clauses)) for name, clauses in bonuses.items() if clauses]
    scores = shop.scores([id], [clause for _, clause in parts])
    return [{"label": label, "points": ids[id]} for (label, _), ids in zip(parts, scores, strict=True) if ids]


def _verdict(trial: Trial, rank: int | None, checks: list[Json], matches: bool, rules: list[Json]) -> str:
    failed = [check for check in checks if not check["passed"]]
    if rank:
        is_by_field = trial.rendering and not trial.rendering.target.scope.by_relevance
        if is_by_field or trial.sent.get("sort") != trial.request.get("sort"):
            return f"Number {rank}, by the order that was asked for, not by its score."
        is_pinned = any(rule["kind"] == Kind.PIN for rule in rules)
        return f"Number {rank}, because a rule pins it." if is_pinned else f"Number {rank}, by its score."
    if barred := next((check for check in failed if check["binds"]), None):
        causes = {
            "site": "one of the site's own filters keeps it out",
            "shopper": f"the shopper asked for “{barred['label']}”",
            "rule": "a filter rule keeps it out",
        }
        return f"Missing, because {causes[barred['by']]}."
    if matches:
        return f"It matches, but is not among the first {DEEPEST:,} hits, or the site's request folds or cuts it away."
    lacking = ", ".join(f"“{check['label']}”" for check in failed)
    return f"Missing, because it lacks {lacking}." if lacking else "Missing, because the query does not match it."
