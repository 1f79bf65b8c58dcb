"""purport's own rules file: one rule a line."""

import re
from difflib import get_close_matches

from purport.ingest.rules.conditions import read_conditions
from purport.ingest.rules.syntax import BadRule, Lines, Parsed, split, strip_end, unescape, weight
from purport.model.errors import PurportError
from purport.model.rules import Alternative, Kind, Rule, Rules, Trigger, synonym_group

FORMAT = 1
SET_NAME = r"\w[\w.-]{0,63}"
HEAD = re.compile(r"(\w+)(?:\^([^\s:]*+))?\s*+:(.*)")
SET_LINE = re.compile(rf"\[({SET_NAME})\]")
_VERSION = re.compile(r"# purport rules, format (\d{1,9})")
_EXAMPLES = {
    Kind.SYNONYM: "sofa, couch   or   synonym: laptop => notebook",
    Kind.REPLACE: "pixima => pixma",
    Kind.BOOST: "laptop => brand:Acme",
    Kind.BURY: "laptop => sleeve",
    Kind.PIN: "laptop => 1001, 1002",
    Kind.FILTER: "laptop => category:Computers",
    Kind.REDIRECT: "[returns] => /help/returns",
    Kind.LITERAL: "under armour",
    Kind.EXPAND: "spigot, tap   or   expand: spigot => faucet",
}


def write_native(rules: Rules) -> str:
    sets = ("\n".join([f"\n[{name}]", *map(str, members)]) + "\n" for name, members in rules.sets.items())
    return f"# purport rules, format {FORMAT}\n" + "".join(sets)


def read_native(lines: Lines, parsed: Parsed, set_name: str) -> None:
    parsed.is_foreign = False
    for number, line in lines:
        text = line.strip()
        if (version := _VERSION.fullmatch(text)) and int(version[1]) > FORMAT:
            raise PurportError(f"{parsed.name} was written by a newer purport (format {version[1]}). Upgrade purport.")
        if named := SET_LINE.fullmatch(text):
            set_name = named[1]
            parsed.sets.setdefault(set_name, [])
        elif text and not text.startswith("#"):
            with parsed.at(number, text):
                parsed.add(set_name, number, _rule(text))


def _rule(text: str) -> Rule:
    head = HEAD.fullmatch(text)
    kind = _kind(head[1].lower() if head else text.split()[0])
    misshapen = BadRule(f"write it as   {kind}: {_EXAMPLES[kind]}")
    if not head:
        raise misshapen
    if kind is not Kind.REDIRECT and len(split(text.partition('{"')[0], "“")) > 1:
        raise BadRule('use straight quotes (") in place of curly ones')
    left, *rest = split(head[3], "=>")
    right = "=>".join(rest).strip()
    if kind in (Kind.BOOST, Kind.BURY, Kind.FILTER) and right and (head[2] is None or kind is not Kind.FILTER):
        return Rule(kind, _triggers(left), conditions=read_conditions(right), weight=weight(head[2]))
    if head[2] is not None or len(rest) > 1:
        raise misshapen
    if kind is not Kind.REDIRECT and re.search(r"\s#\s", head[3]):
        raise BadRule(r"put a comment on a line of its own, or write \# for the sign itself")
    match kind:
        case Kind.SYNONYM | Kind.EXPAND if not rest and len(members := _alternatives(left)) > 1:
            return synonym_group(members, kind=kind)
        case Kind.SYNONYM | Kind.EXPAND | Kind.REPLACE if rest and (_listed(right) or kind is Kind.REPLACE):
            return Rule(kind, _triggers(left), _alternatives(right))
        case Kind.PIN if ids := _listed(right):
            return Rule(kind, _triggers(left), ids=tuple(map(unescape, ids)))
        case Kind.REDIRECT if right:
            return Rule(kind, _triggers(left), url=right)
        case Kind.LITERAL if not rest:
            return Rule(kind, _triggers(left))
    raise misshapen


def _kind(word: str) -> Kind:
    if word in list(Kind):
        return Kind(word)
    near = get_close_matches(word[:40], list(Kind), n=1)
    raise BadRule(f"change {word!r} to '{near[0]}'" if near else f"a rule starts with one of: {', '.join(Kind)}")


def _listed(text: str) -> list[str]:
    return [piece.strip() for piece in split(text, ",") if piece.strip()]


def _alternatives(text: str) -> tuple[Alternative, ...]:
    alternatives = []
    for piece in _listed(text):
        phrase, *weights = split(piece, "^")
        if phrase.startswith(("[", '"')) or strip_end(phrase, "*")[1]:
            raise BadRule(r'[ ], " " and * belong before a =>. Write \ before one to mean the sign itself')
        alternatives.append(Alternative(unescape(phrase), weight("^".join(weights) if weights else None)))
    return tuple(alternatives)


def _triggers(text: str) -> tuple[Trigger, ...]:
    return tuple(map(_trigger, _listed(text)))


def _trigger(text: str) -> Trigger:
    at_start = text.startswith("[")
    text, at_end = strip_end(text.removeprefix("["), "]")
    text, exact = strip_end(text[1:], '"') if (is_quoted := text.startswith('"')) else (text, False)
    if is_quoted and not exact:
        raise BadRule("a quote is not closed")
    text, is_prefix = strip_end(text, "*")
    if len(split(text, "*")) > 1 or len(split(text, "^")) > 1:
        raise BadRule(r"* can only end a phrase, and ^ cannot stand before =>. Write \* or \^ for the sign itself")
    return Trigger(unescape(text), at_start, at_end, exact, is_prefix)
