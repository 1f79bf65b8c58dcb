"""Checks a rule file against its index, and stores it for every proxy to pick up."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from opensearchpy import OpenSearch

from purport.engine.state import DamagedState, StateStore
from purport.index.profiles import load_profile
from purport.ingest.rules.syntax import Parsed
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import Profile
from purport.model.rules import Rule, Rules
from purport.model.scope import Scope
from purport.plan.expansion import in_catalogue
from purport.render.clauses import any_of
from purport.render.rules import products_clause
from purport.render.target import Target

KIND = "rules"
_FAULTS_SHOWN = 20
_CLAUSES_A_REQUEST = 25
_IDS_A_REQUEST = 1000
_EXCEPTION = re.compile(r"^(?:\[[^]]*+] )?[\w.]*Exception:? ?")


class Change(NamedTuple):
    before: Rules
    after: Rules


def attached_profile(client: OpenSearch, name: str) -> Profile:
    if profile := load_profile(client, name):
        return profile
    known = [name for kind, name in StateStore(client).revisions() if kind == "profile"]
    near = get_close_matches(name, known, n=1)
    hint = f"Did you mean {near[0]!r}? If not, run" if near else "Run"
    raise PurportError(f"purport does not know the index {name!r}. {hint} `purport attach {name}` first.")


def load_rules(client: OpenSearch, name: str) -> Rules:
    return StateStore(client).get(KIND, name, Rules) or Rules()


def import_rules(client: OpenSearch, name: str, parsed: Parsed, strict: bool = False, dry_run: bool = False) -> Change:
    """Replaces the sets that the file holds. What cannot be honoured is added to `parsed.skipped`."""
    profile = attached_profile(client, name)
    rules = [entry for entries in parsed.sets.values() for entry in entries]
    unusable = _unusable(client, profile, rules)
    for place, reason in unusable.items():
        parsed.cannot(rules[place][0], reason)
    parsed.skipped += _missing_products(client, name, rules)
    parsed.skipped.sort()
    dropped = {id(rules[place][1]) for place in unusable}
    sets = {key: tuple(rule for _, rule in some if id(rule) not in dropped) for key, some in parsed.sets.items()}
    if parsed.is_vocabulary:
        sets = {key: tuple(in_catalogue(some, profile.vocabulary)) for key, some in sets.items()}
        if rules and not any(sets.values()):
            raise PurportError(f"No concept in {parsed.name} names anything in {name!r}, so nothing was imported.")
    is_empty = not sets or (parsed.is_foreign and not any(sets.values()))
    if faults := sorted(parsed.faults + (parsed.skipped if strict or is_empty else [])):
        shown = [f"{parsed.name}:{line}: {reason}" for line, reason in faults[:_FAULTS_SHOWN]]
        more = [f"… and {len(faults) - len(shown):,} more."] if faults[_FAULTS_SHOWN:] else []
        raise PurportError("\n".join(["Nothing was imported; the old rules stay in force.", *shown, *more]))
    if is_empty:
        raise PurportError(f"{parsed.name} holds no rules. To remove rules, run `purport rules clear {name}`.")
    return replace_sets(client, name, sets, dry_run)


def replace_sets(client: OpenSearch, name: str, sets: dict[str, tuple[Rule, ...]], dry_run: bool = False) -> Change:
    store = StateStore(client)
    revision = store.revision(KIND, name)
    try:
        before = load_rules(client, name)
    except DamagedState:
        before = Rules()
    after = Rules({key: rules for key, rules in (before.sets | sets).items() if rules})
    if not dry_run:
        store.put(KIND, name, after, replacing=revision)
    return Change(before, after)


def _unusable(client: OpenSearch, profile: Profile, rules: list[tuple[int, Rule]]) -> dict[int, str]:
    """By place in `rules`, why each rule would not work, or would make the cluster refuse a search."""
    searchable = {name for name, field in profile.schema.items() if field.searchable} | {"_id"}

    @cache
    def unknown(name: str) -> str:
        same = [field for field in searchable if field.lower() == name.lower()]
        near = same or get_close_matches(name, searchable, n=1)
        fix = f"Change it to {near[0]!r}" if near else "Add it to the mapping or remove this rule"
        return f"{name!r} is not a searchable field of {profile.name!r}. {fix}"

    reasons: dict[int, str] = {}
    clauses: list[tuple[int, Json]] = []
    target = Target(profile, Scope(()))
    for place, (_, rule) in enumerate(rules):
        tests = [condition for condition in rule.conditions if condition.field or condition.query]
        if absent := [test.field for test in tests if test.field and test.field not in searchable]:
            reasons[place] = unknown(absent[0])
        elif tests and (clause := tests[0].query or products_clause(tests, target)):
            clauses.append((place, clause))
    for start in range(0, len(clauses), _CLAUSES_A_REQUEST):
        batch = clauses[start : start + _CLAUSES_A_REQUEST]
        if _refusal(client, profile.name, any_of(clause for _, clause in batch)):
            reasons |= {place: why for place, clause in batch if (why := _refusal(client, profile.name, clause))}
    return reasons


def _refusal(client: OpenSearch, index: str, clause: Json) -> str | None:
    reply = client.indices.validate_query(index=index, body={"query": clause}, explain=True)
    if reply["valid"]:
        return None
    errors = [reply.get("error"), *(shard.get("error") for shard in reply.get("explanations", ()))]
    cause = _EXCEPTION.sub("", next(filter(None, errors), "").partition("; nested")[0])
    cause = cause[1:-1] if cause.startswith("[") and cause.endswith("]") else cause
    return f"the cluster refuses its query: {cause[:200]}"


def _missing_products(client: OpenSearch, index: str, rules: list[tuple[int, Rule]]) -> Iterable[tuple[int, str]]:
    """Such a pin is kept, since the product may come later."""
    ids = list({id for _, rule in rules for id in rule.ids})
    present: set[str] = set()
    for start in range(0, len(ids), _IDS_A_REQUEST):
        query = {"ids": {"values": ids[start : start + _IDS_A_REQUEST]}}
        reply = client.search(index=index, body={"query": query, "size": _IDS_A_REQUEST, "_source": False})
        present.update(hit["_id"] for hit in reply["hits"]["hits"])
    reason = "no product has the _id {!r}, so this pin does nothing until one does"
    return [(line, reason.format(id)) for line, rule in rules for id in rule.ids if id not in present]
