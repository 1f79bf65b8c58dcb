"""The gate only saves time: it never keeps a recogniser from a text in which it would find something."""

from hypothesis import given, settings
from hypothesis import strategies as st

from purport.resources import load_lexicon
from purport.understand.gate import Gate
from purport.understand.reader import RECOGNISERS
from purport.understand.recogniser import Context
from purport.understand.tokens import tokenize

BUILT = {name: build(load_lexicon()) for name, build in RECOGNISERS.items()}
GATE = Gate(BUILT)
TOPICS = ("prices", "currencies", "comparators", "ratings", "dates", "negation", "numbers", "colours")


def phrases(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            yield from phrases(part)


LISTED = [sorted(set(phrases(load_lexicon()[topic]))) for topic in TOPICS]
PIECES = st.one_of(*map(st.sampled_from, [*LISTED, ["sofa", "nuts", "sugar", "inch", "-", "½", "2020", "$"]]))


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(st.lists(PIECES, min_size=1, max_size=4))
def test_a_recogniser_that_is_not_called_would_have_found_nothing(pieces):
    text = tokenize(" ".join(pieces))
    woken = dict(GATE.woken_by(text.words))
    assert [name for name in BUILT if name not in woken and list(BUILT[name](text, Context()))] == []


def test_plain_words_wake_no_recogniser_of_numbers_or_negation():
    woken = dict(GATE.woken_by(tokenize("electric dress for women").words))
    assert woken.keys().isdisjoint({"prices", "sizes", "ratings", "negation"})
