import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.ingest.rules.read import read_rules
from purport.model.rules import Rules
from purport.understand.rules import RuleBook
from purport.understand.tokens import tokenize


def fire(rules, query):
    parsed = read_rules(rules, "rules.txt", "purport")
    assert not parsed.faults
    return RuleBook(Rules({"all": tuple(rule for _, rule in parsed.sets["purport"])})).fire(tokenize(query))


@pytest.mark.parametrize(
    ("trigger", "query", "matched"),
    [
        ("coffee table", "oak Coffee Tables, round", "Coffee Tables"),
        ("coffee table", "coffee side table", None),
        ('"table"', "tables", None),
        ("café", "CAFE set", "CAFE"),
        ("t-shirt", "red t shirt", "t shirt"),
        ("t shirt", "red t-shirts", "t-shirts"),
        ("[oak", "oak desk", "oak"),
        ("[oak", "red oak", None),
        ("oak]", "oak desk", None),
        ("[returns]", "returns?", "returns"),
        ("[returns]", "desk returns", None),
        ("xs", "MH01-XS-Black", None),
        ("aa", "AA1234", None),
        ("1", "1/2 inch", None),
        ("c++", "c++ book", "c++"),
        ("c++", "c book", None),
        ("kinder*", "kinderschuhe rot", "kinderschuhe"),
        ("kinder*", "kinder", None),
        ("new iphone*", "new iphone15 case", "new iphone15"),
    ],
)
def test_triggers(trigger, query, matched):
    fired = fire(f"pin: {trigger} => 1", query)
    assert [query[firing.start : firing.end] for firing in fired.actions] == ([matched] if matched else [])


@pytest.mark.parametrize(
    ("rules", "query", "words", "synonyms"),
    [
        ("synonym: sofa, couch, settee^0.5", "red sofas", "red sofas", [(1, 2, "couch, settee^0.5")]),
        ("synonym: laptop => notebook", "notebook", "notebook", []),
        ("synonym: a => b\nsynonym: a => c, b", "a", "a", [(0, 1, "b, c")]),
        ("synonym: table, desk\nsynonym: end table, stand", "end table", "end table", [(0, 2, "stand")]),
        ("synonym: kinder* => kinder $1", "kinderbett", "kinderbett", [(0, 1, "kinder bett")]),
        ("replace: telly => tv\nsynonym: tv, television", "big telly", "big tv", [(1, 2, "television")]),
        ("replace: pc => desktop computer, tower", "pc fan", "desktop computer fan", [(0, 2, "tower")]),
        ("replace: a => b\nreplace: b => a", "a b", "b a", []),
        ("replace: buy =>", "buy desk", "desk", []),
        ("replace: buy =>", "buy", "buy", []),
    ],
)
def test_words(rules, query, words, synonyms):
    fired = fire(rules, query)
    assert " ".join(fired.text.words) == words
    assert [(first, last, ", ".join(map(str, others))) for first, last, others in fired.synonyms] == synonyms


def test_actions_answer_to_typed_and_replaced_words_once_each_and_in_order():
    fired = fire("pin: tv => 1\nreplace: telly => tv\npin: telly => 2", "telly or telly")
    assert [firing.rule.ids for firing in fired.actions] == [("1",), ("2",)]


def test_replaced_words_read_as_if_typed_and_point_at_the_query():
    text = fire("replace: small chaz => MH01-S\nreplace: buy =>", "Red buy small chaz, Wool").text
    assert text.typed(0, len(text.tokens)) == "Red MH01-S, Wool"
    assert text.raw[text.tokens[2].start : text.tokens[2].end] == "small chaz"


def test_the_first_redirect_wins():
    assert fire("redirect: help => /help\nredirect: returns => /returns", "returns help").redirect == "/help"


def test_literal_ranges_count_the_replaced_tokens():
    assert fire("replace: buy =>\nliteral: under 21", "buy under 21 kit").literal == [(0, 2)]


def test_a_firing_describes_itself():
    [firing] = fire("\nbury^2: tv => stand", "big TVs").rules
    assert firing.describe("big TVs") == {
        "kind": "bury",
        "label": "bury^2: tv => stand",
        "origin": "rules.txt:2",
        "start": 4,
        "end": 7,
        "text": "TVs",
    }


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("ab1 -/.", max_size=20))
def test_ranges_stay_in_order_and_inside_the_query(query):
    fired = fire("replace: a b => b, 1\nreplace: 1 =>\nsynonym: a*, b a* => $1 x\nsynonym: b, c", query)
    assert all(0 <= token.start < token.end <= len(query) for token in fired.text.tokens)
    cuts = [cut for first, last, _ in fired.synonyms for cut in (first, last)]
    assert cuts == sorted(cuts)
    assert max(cuts, default=0) <= len(fired.text.tokens)
