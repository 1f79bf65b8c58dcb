"""Boosts, burials, pins and filters as query DSL."""

from collections.abc import Sequence

from purport.model.json import Json
from purport.model.rules import MAX_PINS, Condition, Kind, Rule
from purport.model.schema import Field
from purport.render.clauses import any_of, best_of, worth
from purport.render.target import Target, within
from purport.understand.rules import Firing

MAX_BOOSTS = 24  # of one query; each may cost a clause for every field that the site searches
_LARGEST_FACTOR = 1e6
# Pins share these powers of ten, which lie above any boosted score and leave a float room for the site's factors.
_PIN_FLOOR, _PIN_RANGE = 14, 14


def apply_actions(scoring: Json, actions: Sequence[Firing], target: Target) -> Json:
    """Boosts and burials multiply, so they work alike on scores of any size."""
    functions = [
        {"filter": clause, "weight": 1 + rule.weight if rule.kind is Kind.BOOST else 1 / (1 + rule.weight)}
        for rule in _rules(actions, Kind.BOOST, Kind.BURY)[:MAX_BOOSTS]
        if (clause := products_clause(rule.conditions, target))
    ]
    if functions:
        scoring = {"function_score": {"query": scoring, "functions": functions, "max_boost": _LARGEST_FACTOR}}
    ids = _pinned(actions)
    pins = [
        worth(10 ** (_PIN_FLOOR + _PIN_RANGE * (1 - place / len(ids))), {"ids": {"values": [id]}})
        for place, id in enumerate(ids)
    ]
    return best_of([scoring, *pins])


def widen(matching: Json, actions: Sequence[Firing]) -> Json:
    """Matches the same documents as `apply_actions` does."""
    ids = _pinned(actions)
    return any_of([matching, {"ids": {"values": ids}}]) if ids else matching


def action_filters(actions: Sequence[Firing], target: Target) -> list[Json]:
    return [clause for rule in _rules(actions, Kind.FILTER) if (clause := products_clause(rule.conditions, target))]


def products_clause(conditions: Sequence[Condition], target: Target) -> Json | None:
    """None where the index no longer has a field that the rule names."""
    parts: dict[str, list[Json]] = {}
    for condition in conditions:
        if (clause := _condition_clause(condition, target)) is None:
            return None
        parts.setdefault("must_not" if condition.negated else "filter", []).append(clause)
    return {"bool": parts}


def _rules(actions: Sequence[Firing], *kinds: Kind) -> list[Rule]:
    return [action.rule for action in actions if action.rule.kind in kinds]


def _pinned(actions: Sequence[Firing]) -> list[str]:
    return list(dict.fromkeys(id for rule in _rules(actions, Kind.PIN) for id in rule.ids))[:MAX_PINS]


def _condition_clause(condition: Condition, target: Target) -> Json | None:
    schema = target.profile.schema
    if condition.query is not None:
        return condition.query
    if condition.field == "_id":
        return {"ids": {"values": list(condition.values)}}
    if condition.field is None:
        searched = [schema[field.name] for field in target.scope.fields if field.name in schema]
        fields = [field for field in searched if not field.makes_grams] or searched
    else:
        fields = [schema[condition.field]] if condition.field in schema else []
    return any_of(within(field, _test(field, condition)) for field in fields) if fields else None


def _test(field: Field, condition: Condition) -> Json:
    if condition.values:
        return any_of(_holds(field, value, condition) for value in condition.values)
    if condition.bounds:
        return {"range": {field.name: dict(condition.bounds)}}
    return {"exists": {"field": field.name}}


def _holds(field: Field, value: str, condition: Condition) -> Json:
    if field.type == "keyword":
        return {"term": {field.name: {"value": value, "case_insensitive": True}}}
    if not field.splits_words:
        return {"match": {field.name: {"query": value, "lenient": condition.field is None}}}
    # A stop word among loose words, as in `the north face`, must not make the rule match nothing.
    options = {"query": value, "zero_terms_query": "none" if condition.field or condition.negated else "all"}
    if field.has_positions:
        return {"match_phrase": {field.name: options}}
    return {"match": {field.name: options | {"operator": "and"}}}
