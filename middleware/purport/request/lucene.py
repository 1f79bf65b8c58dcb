"""The structure of a `query_string`, read as Lucene's classic parser reads it."""

import dataclasses
import re

from purport.request.dsl import Unreadable

MOST_DEPTH = 16

# Anything but a number is taken for a field before a colon, mapped or not: it may be a rule. `16:9` stays text.
_TOKEN = re.compile(
    r"""\s*+(?:
        (?P<close>\)(?:\^[\d.]++)?)
      | (?P<operator>(?:AND|OR|NOT)(?![^\s("])|&&|\|\||[-+!](?=[^\s)]))
      | (?![\d.]++:)(?P<field>(?:[^\s()\[\]{}":\\]|\\.)++)\s*+:(?=\s*+[^\s)])
      | (?P<open>\()
      | (?P<phrase>"(?:[^"\\]|\\.)*+"(?:[~^][\d.]*+)*+)
      | (?P<range>(?:[\[{](?=[^\[\]{}]*?\sTO\s)[^\[\]{}]*+[\]}]|(?<=:)/(?:[^/\\]|\\.)*+/)(?:\^[\d.]++)?)
      | (?P<term>(?:[^\s()\\]|\\.?)++)
    )""",
    re.VERBOSE | re.DOTALL,
)
_SPELLED = {"&&": "AND", "||": "OR", "!": "NOT", "-": "NOT"}


@dataclasses.dataclass(slots=True)
class Clause:
    kind: str  # term, phrase, group, or range, which also stands for a regular expression
    start: int  # source[start:end] is the clause with its field and boost, without its operators
    end: int
    value: str  # what follows the field; for a group, only its boost
    field: str | None = None
    joined_by: str = ""  # AND or OR, where one stands before it
    sign: str = ""  # + or NOT
    occur: str = "should"  # its place in the equivalent bool
    members: "list[Clause]" = dataclasses.field(default_factory=list)


def parse(source: str, and_by_default: bool) -> list[Clause]:
    levels: list[list[Clause]] = [[]]
    joined_by = sign = ""
    name: re.Match[str] | None = None
    position = 0
    while token := _TOKEN.match(source, position):
        position, kind = token.end(), token.lastgroup or ""
        if kind == "operator":
            operator = _SPELLED.get(token[kind], token[kind])
            joined_by, sign = (operator, sign) if operator in ("AND", "OR") else (joined_by, operator)
        elif kind == "field":
            name = name or token
        elif kind == "close":
            if len(levels) == 1:
                raise Unreadable("unbalanced brackets")
            levels.pop()
            levels[-1][-1].end, levels[-1][-1].value = position, token[kind][1:]
        else:
            start = name.start("field") if name else token.start(kind)
            clause = Clause("group" if kind == "open" else kind, start, position, token[kind])
            clause.field, clause.joined_by, clause.sign = name["field"] if name else None, joined_by, sign
            _add(levels[-1], clause, and_by_default)
            name, joined_by, sign = None, "", ""
            if kind == "open":
                levels.append(clause.members)
                if len(levels) > MOST_DEPTH:
                    raise Unreadable("too deep")
    if len(levels) > 1:
        raise Unreadable("unbalanced brackets")
    return levels[0]


def _add(level: list[Clause], clause: Clause, and_by_default: bool) -> None:
    """Operators have no precedence: each one settles whether its two neighbours are required."""
    if level and level[-1].occur != "must_not":
        if clause.joined_by == "AND":
            level[-1].occur = "must"
        elif clause.joined_by == "OR" and and_by_default:
            level[-1].occur = "should"
    if clause.sign == "NOT":
        clause.occur = "must_not"
    elif clause.joined_by != "OR" if and_by_default else clause.sign == "+" or clause.joined_by == "AND":
        clause.occur = "must"
    level.append(clause)
