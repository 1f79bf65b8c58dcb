"""Querqy's common rules (rules.txt), and the rules of its Replace rewriter."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from purport.ingest.rules.conditions import read_conditions
from purport.ingest.rules.syntax import BadRule, Lines, Parsed, Unsupported, split, strip_end, unescape, weight
from purport.model.rules import CAPTURE, Alternative, Condition, Kind, Rule, Trigger

INSTRUCTION = re.compile(r"(SYNONYM|UP|DOWN|FILTER|DELETE|DECORATE)\s*+(?:\(([^)]*+)\))?\s*+(?::(.*))?", re.IGNORECASE)
_FIELDED = re.compile(r"(?:^|\s)(?:\w++|\{[^{}]*+\}):\S")
_OPERATOR = re.compile(r"(?:^|[\s(])(?:AND|NOT|OR)[\s(]")
_REDIRECT = re.compile(r"redirect\b[\s,:]*+(.*)", re.IGNORECASE)
_PROPERTY = re.compile(r"""(?:^@|[{,]\s*+|^)["']?(\w++)["']?\s*+:\s*+(false)?""")
_KINDS = {"UP": Kind.BOOST, "DOWN": Kind.BURY, "FILTER": Kind.FILTER}


@dataclass(slots=True)
class _Block:
    line: int
    input: str
    instructions: list[tuple[int, re.Match[str]]] = field(default_factory=list)
    properties: list[tuple[int, str]] = field(default_factory=list)


def without_comment(line: str) -> str:
    return split(line, "#")[0].strip()


def read_querqy(lines: Lines, parsed: Parsed, set_name: str) -> None:
    for block in _blocks(lines, parsed):
        if not block.instructions:
            parsed.faults.append(
                (block.line, f"{block.input[:80]!r} has no instruction under it, such as SYNONYM: word")
            )
        elif _is_enabled(block, parsed):
            for line, rule in _block_rules(block, parsed):
                with parsed.at(line, block.input):
                    parsed.add(set_name, line, rule)


def _blocks(lines: Lines, parsed: Parsed) -> list[_Block]:
    blocks: list[_Block] = []
    opened = 0  # the line of an `@{` that is not closed yet
    for number, line in lines:
        if not (text := without_comment(line)):
            continue
        if blocks and (opened or text.startswith("@")):
            blocks[-1].properties.append((number, text))
            opened = 0 if text.endswith("}@") else opened or number * text.startswith("@{")
        elif text.endswith("=>"):
            blocks.append(_Block(number, text.removesuffix("=>").strip()))
        elif blocks and (instruction := INSTRUCTION.fullmatch(text)):
            blocks[-1].instructions.append((number, instruction))
        else:
            wanted = "SYNONYM, UP, DOWN, FILTER, DELETE or DECORATE, or " if blocks else ""
            parsed.faults.append((number, f"{text[:80]!r}: expected {wanted}an input that ends in =>"))
    if opened:
        parsed.faults.append((opened, "@{ is never closed with }@"))
    return blocks


def _is_enabled(block: _Block, parsed: Parsed) -> bool:
    named = [(line, found[1], found[2]) for line, text in block.properties for found in _PROPERTY.finditer(text)]
    if off := [line for line, name, is_false in named if name == "enabled" and is_false]:
        parsed.cannot(off[0], f"the rule for {block.input[:80]!r} is left out, as it is not enabled")
        return False
    for line, name, _ in named:
        if name not in ("_id", "_log", "enabled"):
            parsed.cannot(line, f"the property {name!r} is ignored: its rule always applies")
    return True


def _block_rules(block: _Block, parsed: Parsed) -> Iterator[tuple[int, Rule]]:
    """Synonyms and deletions make one rule between them, because both decide what stands in for the input."""
    synonyms: list[Alternative] = []
    deleted: set[str] = set()
    triggers: tuple[Trigger, ...] = ()
    for line, instruction in block.instructions:
        name, parameter, value = (
            instruction[1].upper(),
            instruction[2],
            (instruction[3] or "").strip().replace("\\#", "#"),
        )
        with parsed.at(line, instruction[0]):
            triggers = _triggers(block.input)
            if name == "SYNONYM":
                synonyms.append(Alternative(_terms(value), weight(parameter)))
            elif name == "DELETE":
                deleted |= _deleted(value, triggers)
            elif name == "DECORATE":
                yield line, Rule(Kind.REDIRECT, triggers, url=_redirect(parameter, value))
            elif name == "FILTER" and parameter is not None:
                raise BadRule("FILTER takes no weight")
            else:
                yield line, Rule(_KINDS[name], triggers, conditions=_products(value), weight=weight(parameter))
    for trigger in triggers if deleted else ():
        words = trigger.phrase.split()
        ends = [""] * (len(words) - 1) + [CAPTURE * trigger.is_prefix]
        rest = " ".join(word + end for word, end in zip(words, ends, strict=True) if word.lower() not in deleted)
        yield block.line, Rule(Kind.REPLACE, (trigger,), (*([Alternative(rest)] if rest else []), *synonyms))
    if synonyms and not deleted:
        yield block.line, Rule(Kind.SYNONYM, triggers, tuple(synonyms))


def _triggers(text: str) -> tuple[Trigger, ...]:
    sides = text.split(" OR ")
    if any(_OPERATOR.search(side) for side in sides) or (len(sides) > 1 and "(" in text):
        raise Unsupported("of the boolean operators, an input can hold only OR, without brackets")
    return tuple(_trigger(side.strip()) for side in sides)


def _trigger(text: str) -> Trigger:
    at_start = text.startswith('"')
    text, at_end = strip_end(text.removeprefix('"'), '"')
    text, is_prefix = strip_end(text.strip(), "*")
    if len(split(text, "*")) > 1:
        raise Unsupported("a wildcard can only end an input")
    return Trigger(_terms(text), at_start, at_end, exact=True, is_prefix=is_prefix)


def _terms(text: str) -> str:
    if _FIELDED.search(text):
        raise Unsupported(f"terms cannot be tied to a field, as in {text[:40]!r}")
    if not (terms := unescape(text)):
        raise BadRule("words are missing")
    return terms


def _deleted(value: str, triggers: tuple[Trigger, ...]) -> set[str]:
    present = {word for trigger in triggers for word in trigger.phrase.lower().split()}
    words = set(_terms(strip_end(value, "*")[0]).lower().split()) if value else present
    if not words <= present:
        raise BadRule("DELETE can name only terms of its input")
    return words


def _redirect(key: str | None, value: str) -> str:
    if found := _REDIRECT.fullmatch(f"{key or ''} {value}".strip()):
        return found[1]
    raise Unsupported("the only decoration is a redirect, as in DECORATE: redirect, /page")


def _products(value: str) -> tuple[Condition, ...]:
    if not value.startswith("*"):
        return read_conditions(value)
    if "%%" in value:
        raise Unsupported("a raw query cannot take %%parameters%%")
    return read_conditions(value[1:], needs_operators=True)


def read_querqy_replace(lines: Lines, parsed: Parsed, set_name: str) -> None:
    for number, line in lines:
        if text := without_comment(line):
            with parsed.at(number, text):
                inputs, arrow, output = text.partition("=>")
                if not arrow:
                    raise BadRule("write it as: input => output")
                triggers = (_trigger(piece.strip()) for piece in inputs.split("\t") if piece.strip())
                phrases = (Alternative(unescape(output)),) if output.strip() else ()
                parsed.add(set_name, number, Rule(Kind.REPLACE, tuple(triggers), phrases))
