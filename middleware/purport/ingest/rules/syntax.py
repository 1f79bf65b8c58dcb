"""What the rule formats share: escapes, limits, and the record of what a file held."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from purport.model.rules import CAPTURE, MAX_PINS, Alternative, Kind, Rule, Trigger

MAX_PHRASE_CHARS = 200
MAX_WEIGHT = 1e6
_URL = re.compile(r"(?:https?://|(?![^/?#]*:))[^\s\x00-\x1f\\<>]{1,2000}", re.IGNORECASE)

Lines = Iterable[tuple[int, str]]


class Concept(NamedTuple):
    """One entry of a vocabulary."""

    names: list[str]
    finds: list[Alternative]


class BadRule(ValueError):
    """A line that breaks its format's grammar."""


class Unsupported(BadRule):
    """Valid in another program's format, but not something that purport can do."""


@dataclass(slots=True)
class Parsed:
    name: str  # of the file
    sets: dict[str, list[tuple[int, Rule]]] = field(default_factory=dict)  # each rule with its line
    faults: list[tuple[int, str]] = field(default_factory=list)  # any one of them refuses the file
    skipped: list[tuple[int, str]] = field(default_factory=list)
    is_foreign: bool = True  # written for another program, so what purport cannot do is skipped
    is_vocabulary: bool = False  # written for no catalogue, so only what fits this one is kept

    def add(self, set_name: str, line: int, rule: Rule) -> None:
        _check(rule)
        self.sets.setdefault(set_name, []).append((line, replace(rule, origin=f"{self.name}:{line}")))

    def cannot(self, line: int, reason: str) -> None:
        (self.skipped if self.is_foreign else self.faults).append((line, reason))

    @contextmanager
    def at(self, line: int, text: str) -> Iterator[None]:
        try:
            yield
        except Unsupported as error:
            self.cannot(line, f"{text[:80]!r}: {error}")
        except BadRule as error:
            self.faults.append((line, f"{text[:80]!r}: {error}"))


def split(text: str, separator: str) -> list[str]:
    """At each separator that no backslash hides. The pieces keep their escapes."""
    if "\\" not in text:
        return text.split(separator)
    cuts = [found.start() for found in re.finditer(rf"\\.|{re.escape(separator)}", text) if found[0] == separator]
    starts = [0, *(cut + len(separator) for cut in cuts)]
    return [text[start:end] for start, end in zip(starts, [*cuts, len(text)], strict=True)]


def unescape(text: str) -> str:
    return " ".join(re.sub(r"\\(.)", r"\1", text).split())


def strip_end(text: str, mark: str) -> tuple[str, bool]:
    """Takes a mark off the end, unless a backslash hides it, and says whether it was there."""
    rest = text.removesuffix(mark)
    if rest == text or (len(rest) - len(rest.rstrip("\\"))) % 2:
        return text, False
    return rest, True


def weight(text: str | None) -> float:
    try:
        value = 1.0 if text is None else float(text)
    except ValueError:
        value = math.nan
    if not value >= 0 or math.isinf(value):
        raise BadRule("a weight is a number of 0 or more, such as 0.5")
    return min(value, MAX_WEIGHT)


def _check(rule: Rule) -> None:
    phrases = [*(trigger.phrase for trigger in rule.triggers), *(other.phrase for other in rule.alternatives)]
    if not rule.triggers or not all(phrases):
        raise BadRule("words are missing")
    if any(len(phrase) > MAX_PHRASE_CHARS for phrase in phrases):
        raise BadRule(f"a phrase is longer than {MAX_PHRASE_CHARS} characters")
    if rule.kind is Kind.REDIRECT and not _URL.fullmatch(rule.url):
        raise Unsupported("a redirect goes to a path or an http(s) address, with no spaces")
    if rule.kind is Kind.EXPAND and any(trigger != Trigger(trigger.phrase) for trigger in rule.triggers):
        raise BadRule('an expansion is set off by plain words, with no [ ], " " or *')
    if len(rule.ids) > MAX_PINS:
        raise BadRule(f"a rule can pin at most {MAX_PINS} products")
    uses_capture = any(CAPTURE in other.phrase for other in rule.alternatives)
    if uses_capture and len({trigger.is_prefix for trigger in rule.triggers}) > 1:
        raise BadRule(f"{CAPTURE} needs a * at the end of every phrase before the =>")
