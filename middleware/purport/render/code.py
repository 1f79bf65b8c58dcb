"""The clause that finds a code, whole or by its start, however the catalogue spaces it."""

import re
from collections.abc import Iterator

from purport.model.code import Code
from purport.model.json import Json
from purport.model.profile import FACTS
from purport.model.roles import Role
from purport.model.schema import Field
from purport.render.clauses import any_of, best_of, worth
from purport.render.fields import phrase_fields, whole_fields
from purport.render.target import Target, within
from purport.understand.code_table import SHORTEST_BARCODE

_WHOLE = 1.0
_IN_FIELD = 0.9  # among other words of a code field
_IN_TITLE = 0.85
_LONGER = 0.7
_START = 0.5
_ELSEWHERE = 0.4  # a description names the models that an accessory fits
_SHORTEST_START = 4
_BARCODE_LENGTHS = (12, 13, 14)
_LARGEST_LONG = 2**63 - 1
_RUN = re.compile(r"\d+|\D+")
_GAP = "[-./_ #:+]{0,3}"


def _is_barcode(code: Code) -> bool:
    return code.key.isdecimal() and len(code.key) >= SHORTEST_BARCODE - 1


def _spellings(code: Code) -> list[str]:
    """The catalogue's, then those that a product added since is likely to have."""
    if _is_barcode(code) and not code.spellings:
        likely = [code.key, *(code.key.zfill(length) for length in _BARCODE_LENGTHS)]
    else:
        likely = [] if code.spellings else [code.key, "-".join(_RUN.findall(code.key))]
    return list(dict.fromkeys([*code.spellings, code.typed.lower(), *likely]))


def _pattern(code: Code, field: Field, ending: str) -> Json:
    """It starts with the code's own letters, so the engine reads only those terms."""
    pattern = "0*" * _is_barcode(code) + _GAP.join(code.key) + ending
    return within(field, {"regexp": {field.name: {"value": pattern, "case_insensitive": True}}})


def _phrases(fields: list[Field], spellings: list[str] | tuple[str, ...], kind: str = "match_phrase") -> list[Json]:
    return [within(field, {kind: {field.name: spelling}}) for field in fields for spelling in spellings]


def _levels(code: Code, target: Target) -> Iterator[tuple[float, list[Json]]]:
    sources = target.searched_sources(Role.CODE)
    fields = [field for source in sources for field in target.indexed(source)]
    keywords = whole_fields(target, Role.CODE)
    texts, titles = phrase_fields(target, Role.CODE), phrase_fields(target, Role.TITLE)
    spellings = _spellings(code)
    whole = [_pattern(code, field, _GAP) for field in keywords]
    if code.key.isascii() and code.key.isdecimal() and int(code.key) <= _LARGEST_LONG:
        whole += [within(field, {"term": {field.name: code.key}}) for field in fields if field.type == "long"]
    # Facts mix all code fields, and a site may keep one of them from its shoppers.
    has_facts = target.profile.managed and len(sources) == len(target.profile.roles.of(Role.CODE))
    yield _WHOLE, whole + [{"term": {f"{FACTS}.codes": code.key}}] * has_facts
    yield _IN_FIELD, _phrases(texts, spellings)
    yield _IN_TITLE, _phrases(titles, spellings) + [{"term": {f"{FACTS}.codes_named": code.key}}] * has_facts
    yield _LONGER, _phrases(texts + titles, code.longer)
    if len(code.key) >= _SHORTEST_START:
        starts = [_pattern(code, field, ".+") for field in keywords]
        starts += [{"prefix": {f"{FACTS}.{name}": code.key}} for name in ("codes", "codes_named") if has_facts]
        if not code.products:
            starts += _phrases(texts + titles, spellings[:3], "match_phrase_prefix")
        yield _START, starts
    yield _ELSEWHERE, _phrases(phrase_fields(target, Role.ATTRIBUTE, Role.BRAND, Role.DESCRIPTION), spellings[:2])


def code_clause(code: Code, target: Target) -> Json | None:
    """Scores from 0 to 1, which is the whole code in a code field."""
    clauses = [worth(credit, any_of(ways)) for credit, ways in _levels(code, target) if ways]
    return best_of(clauses) if clauses else None
