"""Which products a rule acts on: the part of Lucene's query syntax that means the same on every field."""

import re
from dataclasses import replace

import msgspec

from purport.ingest.rules.syntax import BadRule, Unsupported, unescape
from purport.model.rules import Condition

MAX_VALUES = 32  # in one rule, where each may cost a clause for every field that the site searches
_MAX_QUERY_CHARS = 20_000
_MAX_QUERY_DEPTH = 16
_VALUE = r'"(?:\\.|[^"\\])*+"|(?:\\.|[^\s"\\()\[\]{}*?~^:])(?:\\.|[^\s\\()\[\]{}*?~^:])*+'
_BOUND = r'[^\s\]}"]++'
_CONDITION = re.compile(
    rf"\s*+(?:(?P<join>AND|OR)\s++)?(?P<sign>[+-]|NOT\s++)?(?:(?P<field>[\w.@-]++|{_VALUE}):)?(?:"
    rf"(?P<open>[\[{{])(?P<low>{_BOUND}) TO (?P<high>{_BOUND})(?P<close>[\]}}])|(?P<compare>[<>]=?)(?P<bound>{_BOUND})"
    rf"|(?P<any>\*)|\((?P<values>(?:{_VALUE})(?: OR (?:{_VALUE}))*+)\)|(?P<value>{_VALUE}))(?!\S)"
)
_ALTERNATIVE = re.compile(rf"({_VALUE})(?: OR )?")
_COMPARISONS = {"<": "lt", "<=": "lte", ">": "gt", ">=": "gte"}
_HELP = (
    'Write words, "a phrase", field:value, field:(a OR b), field:<100 or field:[1 TO 9], with - before any to negate'
)


def read_conditions(text: str, needs_operators: bool = False) -> tuple[Condition, ...]:
    """`needs_operators`: in Solr, tests that stand side by side may mean either AND or OR."""
    text = text.strip()
    if text.startswith("{") and not text.startswith("{!"):
        return (_raw_query(text),)
    if not text:
        raise BadRule(f"no products are named. {_HELP}")
    conditions: list[Condition] = []
    at = values = 0
    while at < len(text):
        found = _CONDITION.match(text, at)
        if not found:
            raise Unsupported(f"{text[at:].strip()[:40]!r} cannot be read. {_HELP}")
        if needs_operators and conditions and not (found["join"] or found["sign"] or conditions[-1].negated):
            raise Unsupported("put AND or OR between its tests")
        condition, at = _condition(found), found.end()
        conditions.append(_either(conditions, condition) if found["join"] == "OR" else condition)
        if (values := values + (len(condition.values) or 1)) > MAX_VALUES:
            raise Unsupported(f"a rule can test at most {MAX_VALUES} values. For more, write a JSON `terms` query")
    return tuple(conditions)


def _condition(found: re.Match[str]) -> Condition:
    field = _plain(found["field"]) if found["field"] else None
    negated = found["sign"] not in (None, "+")
    if written := found["value"] or found["values"]:
        values = tuple(_plain(value) for value in _ALTERNATIVE.findall(written))
        if not all(values):
            raise BadRule("a value is empty")
        return Condition(field, values, negated=negated)
    if field is None or field == "_id":
        raise Unsupported("a range needs a field, as in price:<100")
    bounds = {_COMPARISONS[found["compare"]]: found["bound"]} if found["compare"] else {}
    if found["open"]:
        bounds = {"gte" if found["open"] == "[" else "gt": found["low"]}
        bounds["lte" if found["close"] == "]" else "lt"] = found["high"]
    return Condition(field, bounds=tuple(bound for bound in bounds.items() if bound[1] != "*"), negated=negated)


def _either(conditions: list[Condition], new: Condition) -> Condition:
    """Takes the place of the only condition so far."""
    old = conditions.pop() if len(conditions) == 1 else None
    if not old or old.field != new.field or old.negated or new.negated or not (old.values and new.values):
        raise Unsupported("OR joins only values of one field. Write a rule for each side, or a JSON query")
    return replace(old, values=old.values + new.values)


def _plain(value: str) -> str:
    return unescape(value[1:-1] if value.startswith('"') else value)


def _raw_query(text: str) -> Condition:
    if len(text) > _MAX_QUERY_CHARS:
        raise Unsupported(f"the query is longer than {_MAX_QUERY_CHARS:,} characters")
    try:
        query = msgspec.json.decode(text)
        msgspec.msgpack.encode(query)  # as it will be stored, which not every number can be
    except (msgspec.DecodeError, RecursionError, OverflowError) as error:
        raise Unsupported(f"the query is not valid JSON ({error})") from None
    if len(query) != 1 or _depth(query, 0) > _MAX_QUERY_DEPTH:
        raise Unsupported(f'write one query, at most {_MAX_QUERY_DEPTH} deep, such as {{"term": {{"sale": true}}}}')
    return Condition(query=query)


def _depth(node: object, above: int) -> int:
    if above > _MAX_QUERY_DEPTH or not isinstance(node, dict | list):
        return above
    return max(
        (_depth(child, above + 1) for child in (node.values() if isinstance(node, dict) else node)), default=above
    )
