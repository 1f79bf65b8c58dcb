"""Edits one set of an index's rules at a time, so that all that was imported into the others stays as it is."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Annotated, NamedTuple

import msgspec

from purport.engine.state import StateChanged, StateStore
from purport.index.rules import KIND, import_rules, load_rules
from purport.ingest.rules.native import SET_LINE, SET_NAME
from purport.ingest.rules.read import read_rules
from purport.ingest.rules.syntax import Parsed
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.rules import Rule, Rules
from purport.proxy.playground.compare import results
from purport.proxy.playground.shop import Shop
from purport.proxy.playground.trial import Asked, Text, try_out

OWN_SET = "playground"  # no import replaces it unless told to
AS_TYPED = "rules-text"  # the kind of stored state that keeps each set's comments and blank lines
PREVIEWED = 6
FAULTS_LISTED = 50
SetName = Annotated[str, msgspec.Meta(pattern=rf"^{SET_NAME}\Z")]


class Draft(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    text: str
    set: SetName = OWN_SET


class Preview(Draft, frozen=True, kw_only=True):
    queries: Annotated[tuple[Text, ...], msgspec.Meta(max_length=PREVIEWED)] = ()  # shown even if nothing changes
    request: Json | None = None


class Save(Draft, frozen=True, kw_only=True):
    revision: str  # of the set as it was read


class _Checked(NamedTuple):
    parsed: Parsed
    rules: tuple[Rule, ...]

    def report(self) -> Json:
        lists = {"faults": self.parsed.faults, "warnings": self.parsed.skipped}
        return {
            name: [{"line": line, "reason": reason} for line, reason in sorted(found)[:FAULTS_LISTED]]
            for name, found in lists.items()
        }


def read_set(shop: Shop, name: str) -> Json:
    stored = load_rules(shop.client, shop.profile.name)
    rules, typed = stored.sets.get(name, ()), _as_typed(shop).get(name, "")
    is_current = tuple(rule for _, rule in _parse(Draft(text=typed, set=name)).sets[name]) == rules
    return {
        "set": name,
        "text": typed if is_current else _written(rules),
        "revision": _revision(rules),
        "sets": {OWN_SET: 0} | {name: len(rules) for name, rules in stored.sets.items()},
    }


def save_set(shop: Shop, draft: Save) -> Json:
    """Stores nothing if the reply has faults."""
    store, index, checked = StateStore(shop.client), shop.profile.name, _check(shop, draft)
    if checked.parsed.faults:
        return checked.report()
    revision, stored = store.revision(KIND, index) or "", load_rules(shop.client, index)
    if _revision(stored.sets.get(draft.set, ())) != draft.revision:
        raise StateChanged(f"Somebody else has changed the set {draft.set!r} since it was read. Nothing was saved.")
    store.put(KIND, index, _with_set(stored, draft.set, checked.rules), replacing=revision)
    store.put(AS_TYPED, index, _as_typed(shop) | {draft.set: draft.text})
    return checked.report() | read_set(shop, draft.set)


def preview(shop: Shop, draft: Preview, logged: Iterable[str]) -> Json:
    """Searches with the live rules and with the draft: those asked for, then shoppers' own, then the rules' words."""
    checked = _check(shop, draft)
    if checked.parsed.faults:
        return checked.report() | {"queries": []}
    stored = load_rules(shop.client, shop.profile.name)
    drafted = replace(shop, rewriter=shop.rewriter.with_rules(_with_set(stored, draft.set, checked.rules)))
    old, new = ({str(rule): rule for rule in rules} for rules in (stored.sets.get(draft.set, ()), checked.rules))
    changed = [rule for line, rule in (new | old).items() if (line in old) != (line in new)]
    phrases = [trigger.phrase for rule in changed for trigger in rule.triggers[:2]]
    affected = islice(_affected(shop, drafted, logged), PREVIEWED) if changed else ()
    texts = list(dict.fromkeys([*draft.queries, *affected, *phrases]))[:PREVIEWED]
    return checked.report() | {
        "added": len(new.keys() - old.keys()),
        "removed": len(old.keys() - new.keys()),
        "queries": [_side_by_side(shop, drafted, Asked(text=text, request=draft.request)) for text in texts],
    }


def _affected(live: Shop, drafted: Shop, texts: Iterable[str]) -> Iterator[str]:
    def fired(shop: Shop, text: str) -> list[Rule]:
        return [firing.rule for firing in shop.rewriter.plan(text).fired.rules]

    return (text for text in texts if fired(live, text) != fired(drafted, text))


def _side_by_side(live: Shop, drafted: Shop, asked: Asked) -> Json:
    sides: Json = {"text": asked.text}
    for name, shop in (("before", live), ("after", drafted)):
        trial = try_out(shop, asked)
        redirect = trial.outcome.interpretation.get("redirect")
        sides[name] = results(shop, trial, trial.sent, asked.size) | {"redirect": redirect}
    return sides


def _parse(draft: Draft) -> Parsed:
    parsed = read_rules(draft.text, draft.set, "purport", draft.set)
    parsed.sets.setdefault(draft.set, [])
    for number, line in enumerate(draft.text.split("\n"), 1):
        if (named := SET_LINE.fullmatch(line.strip())) and named[1] != draft.set:
            parsed.faults.append((number, f"this is the set {draft.set!r}. Open {named[1]!r} to change that one"))
    return parsed


def _check(shop: Shop, draft: Draft) -> _Checked:
    parsed = _parse(draft)
    try:
        change = import_rules(shop.client, shop.profile.name, parsed, dry_run=True)
    except PurportError:
        if not parsed.faults:
            raise
        return _Checked(parsed, ())
    return _Checked(parsed, change.after.sets.get(draft.set, ()))


def _with_set(stored: Rules, name: str, rules: tuple[Rule, ...]) -> Rules:
    return Rules({key: members for key, members in (stored.sets | {name: rules}).items() if members})


def _as_typed(shop: Shop) -> dict[str, str]:
    return StateStore(shop.client).get(AS_TYPED, shop.profile.name, dict[str, str]) or {}


def _written(rules: Iterable[Rule]) -> str:
    return "".join(f"{rule}\n" for rule in rules)


def _revision(rules: Iterable[Rule]) -> str:
    return hashlib.sha256(_written(rules).encode()).hexdigest()[:16]
