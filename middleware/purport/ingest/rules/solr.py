"""Solr synonyms, as Elasticsearch and OpenSearch also take them, with `expand` on."""

from purport.ingest.rules.syntax import BadRule, Lines, Parsed, Unsupported, split, unescape, weight
from purport.model.rules import Alternative, Kind, Rule, Trigger, synonym_group


def read_solr(lines: Lines, parsed: Parsed, set_name: str) -> None:
    read: list[tuple[int, str, list[tuple[Alternative, ...]]]] = []
    for number, line in lines:
        if (text := line.strip()) and not text.startswith("#"):
            with parsed.at(number, text):
                read.append((number, text, _sides(text)))
    # Rules for one phrase add up, so it is replaced only if no rule at all keeps it.
    kept = {phrase for *_, sides in read for phrase in _phrases(sides[0]) & _phrases(sides[-1])}
    for number, text, (left, *right) in read:
        with parsed.at(number, text):
            for rule in _mappings(left, right[0], kept) if right else [synonym_group(left)]:
                parsed.add(set_name, number, rule)


def _sides(text: str) -> list[tuple[Alternative, ...]]:
    sides = [tuple(_member(piece) for piece in split(side, ",") if piece.strip()) for side in split(text, "=>")]
    if len(sides) > 2 or not all(sides):
        raise BadRule("a line has one => at most, with words on both sides of it")
    if len(sides) == len(sides[0]) == 1:
        raise Unsupported("it names one phrase. Put commas between synonyms")
    return sides


def _member(text: str) -> Alternative:
    """`phrase|0.5` is how Solr's delimited boost filter gives a weight."""
    phrase, bar, number = text.strip().rpartition("|")
    if bar and number.replace(".", "", 1).isdecimal():
        return Alternative(unescape(phrase), weight(number))
    return Alternative(unescape(text))


def _phrases(side: tuple[Alternative, ...]) -> set[str]:
    return {member.phrase.lower() for member in side}


def _mappings(left: tuple[Alternative, ...], right: tuple[Alternative, ...], kept: set[str]) -> list[Rule]:
    triggers: dict[Kind, list[Trigger]] = {}
    for phrase, _ in left:
        triggers.setdefault(Kind.SYNONYM if phrase.lower() in kept else Kind.REPLACE, []).append(Trigger(phrase))
    return [Rule(kind, tuple(some), right) for kind, some in triggers.items()]
