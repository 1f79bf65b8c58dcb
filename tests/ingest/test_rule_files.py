from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.ingest.rules.native import write_native
from purport.ingest.rules.read import READERS, read_rule_file, read_rules
from purport.model.errors import PurportError
from purport.model.rules import Kind, Rules


def rules_of(parsed):
    return Rules({name: tuple(rule for _, rule in entries) for name, entries in parsed.sets.items()})


def assert_round_trip(parsed):
    again = read_rules(write_native(rules_of(parsed)), "export")
    assert (rules_of(again), again.faults) == (rules_of(parsed), [])


OWN = [
    "synonym: sofa, couch, day bed^0.5",
    "synonym: laptop, lap top => notebook, macbook^0.25",
    r"synonym: 1\,5 mm, 4\*4 => a\=>b",
    'replace: "cheap" =>',
    "replace: kinder* => kinder $1",
    'boost^2.5: [laptop => brand:(Acme OR "Big Co") -refurbished price:[100 TO 900}',
    'bury: laptop] => "Sale price":[* TO 5] "carry case"',
    'filter: sale => {"term":{"tag":"a => #1"}}',
    "pin: laptop => 1001, leather-anchor/Gold",
    "redirect: [returns], [send back] => https://example.com/help?a=1,2#top",
    "literal: under armour, no show",
]


@pytest.mark.parametrize("line", OWN)
def test_a_rule_is_written_as_it_was_read(line):
    assert list(map(str, rules_of(read_rules(f"# note\n\n{line}\n", "rules.txt")).all())) == [line]


TRANSLATED = {
    "tv, television": ["synonym: tv, television"],
    "a, b c => d, e": ["replace: a, b c => d, e"],
    "tv => television, tv": ["synonym: tv => television, tv"],
    "a => b\na, c": ["synonym: a => b", "synonym: a, c"],
    r"1\,5 mm, c#, fine|0.5,": [r"synonym: 1\,5 mm, c\#, fine^0.5"],
    "ipod => ipod": ["synonym: ipod => ipod"],
    "filter, strainer": ["synonym: filter, strainer"],
    "laptop =>\n SYNONYM: notebook # same\n synonym(0.5): macbook": ['synonym: "laptop" => notebook, macbook^0.5'],
    '"cheap tv* =>\n DELETE: cheap': ['replace: ["cheap tv*" => tv$1'],
    "telly =>\n DELETE\n SYNONYM: tv": ['replace: "telly" => tv'],
    "tv =>\n UP(100): +oled -stand\n DOWN: * color:x OR color:y": [
        'boost^100: "tv" => oled -stand',
        'bury: "tv" => color:(x OR y)',
    ],
    'tv OR telly =>\n FILTER: * {"term": {"a": 1}}': ['filter: "tv", "telly" => {"term":{"a":1}}'],
    '"faq" =>\n DECORATE: redirect, /help\\#a\n @{\n _id: "x",\n}@': ['redirect: ["faq"] => /help#a'],
    "faq =>\n DECORATE(redirect): https://example.com/\n @_log: 'x'": ['redirect: "faq" => https://example.com/'],
    "mobile\tcell phone => smartphone\ncheap =>": [
        'replace: "mobile", "cell phone" => smartphone',
        'replace: "cheap" =>',
    ],
    "Filter: sale => price:<=5 AND NOT tag:*": ["filter: sale => price:[* TO 5] -tag:[* TO *]"],
}


@pytest.mark.parametrize(("text", "expected"), TRANSLATED.items())
def test_other_spellings(text, expected):
    parsed = read_rules(text, "rules.txt")
    assert (list(map(str, rules_of(parsed).all())), parsed.faults, parsed.skipped) == (expected, [], [])
    assert_round_trip(parsed)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("a =>\n SYNONYM: title:b", "tied to a field"),
        ("a AND b =>\n UP: c", "boolean"),
        ("*a =>\n UP: c", "wildcard"),
        ("a =>\n UP: * {!func}log(price)", "cannot be read"),
        ('a =>\n UP: "b c"~2', "cannot be read"),
        ("a =>\n FILTER: * x:1 y:2", "AND or OR"),
        ("a =>\n FILTER: * x:1 OR y:2", "one field"),
        ("a =>\n FILTER: * x:%%p%%", "parameters"),
        ("a =>\n DECORATE: banner", "only decoration"),
        ("a =>\n DECORATE: redirect, javascript:alert(1)", "http"),
        ("a =>\n @enabled: false\n UP: b", "not enabled"),
    ],
)
def test_what_cannot_be_honoured_is_named_with_its_line(text, reason):
    parsed = read_rules(text + "\nz =>\n SYNONYM: y", "rules.txt")
    assert [(line, reason in why) for line, why in parsed.skipped] == [(2, True)]
    assert (list(map(str, rules_of(parsed).all())), parsed.faults) == (['synonym: "z" => y'], [])


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("synonim: a, b", 1, "change 'synonim' to 'synonym'"),
        ("synonym: a, b\nboost laptop => x", 2, "write it as"),
        ("synonym: a", 1, "write it as"),
        ("synonym: a, b  # why", 1, "line of its own"),
        ("boost: a => brand:“Big Co”", 1, "straight quotes"),
        ("boost^much: a => b", 1, "weight"),
        ("pin: => 1", 1, "words are missing"),
        ("filter: a => price:[1 TO", 1, "cannot be read"),
        ("filter: a => {oops}", 1, "not valid JSON"),
        ("a, b\nc => d => e", 2, "one =>"),
        ("a, b\nc =>", 2, "both sides"),
        ("a =>\n UP(-1): b", 2, "weight"),
        ("a =>\n UP: b\n SINONYM: c", 3, "expected SYNONYM"),
        ("a =>\n DELETE: b", 2, "only terms of its input"),
        ("a =>\nb =>\n UP: c", 1, "no instruction"),
        ("a =>\n UP: b\n @{ _id: 1", 3, "never closed"),
    ],
)
def test_faults(text, line, reason):
    assert [(at, reason in why) for at, why in read_rules(text, "rules.txt").faults] == [(line, True)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"# purport rules, format 2\n[a]\n", "newer purport"),
        (b"id,title,price\n1,Desk,5\n", "not a file of purport rules"),
        ("möbel, furniture".encode("cp1252"), "not UTF-8"),
    ],
)
def test_files_that_are_not_read(tmp_path, content, message):
    (tmp_path / "rules.txt").write_bytes(content)
    with pytest.raises(PurportError, match=message):
        read_rule_file(tmp_path / "rules.txt")


def test_published_samples(shared):
    samples = {path.name: read_rule_file(path) for path in (shared / "data" / "rules").iterdir()}
    assert {name: [line for line, _ in parsed.faults + parsed.skipped] for name, parsed in samples.items()} == {
        "7digital-synonyms.txt": [],
        "solr-synonyms.txt": [],
        "querqy-chorus-rules.txt": [],
        "querqy-core-rules.txt": [10, 41],
    }
    for parsed in samples.values():
        assert_round_trip(parsed)


STARTS = ["", "synonym: ", "replace: a", "pin: a => ", "boost: a => ", "a =>\nUP: ", "a =>\nSYNONYM: ", "a* =>\nDELETE"]
PIECES = [*'ab1 ,^"“*#[]{}()\\:-+<\t\n', "=>", " OR ", " TO ", "$1", "@", "\nDELETE"]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.sampled_from(STARTS), st.lists(st.sampled_from(PIECES)), st.sampled_from(list(READERS)))
def test_whatever_is_read_survives_an_export(start, pieces, format):
    assert_round_trip(read_rules(start + "".join(pieces), "rules.txt", format))


def test_the_manual_s_example_is_a_valid_file():
    example = (Path(__file__).parents[2] / "docs" / "rules.md").read_text("utf-8").split("```")[1].removeprefix("text")
    parsed = read_rules(example, "rules.txt")
    assert ({rule.kind for rule in rules_of(parsed).all()}, parsed.faults) == (set(Kind), [])
