"""Any query, request or rule file is handled. `fuzz/` searches for more inputs, and what it finds is kept here."""

import copy
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.fuzzing import OPTIONS, RULE_FILES, check_query, check_request, check_rule_file, lexicon_phrases, rewriters
from support.site_shapes import TYPED

quick = settings(
    max_examples=100, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)

NUMBERS = ["0", "1", "2", "31", "99", "2026", "99999999999", "1.5", "1,299", "3/4", "1/0", "½", "²", "٣", "9" * 40]
SPOKEN = [
    "one",
    "twenty",
    "hundred",
    "and",
    "a",
    "half",
    "oh",
    "point",
    "dash",
    "double",
    "u",
    "k",
    "x",
    "by",
    "inch",
    "um",
]
pieces = st.one_of(
    st.sampled_from(list(lexicon_phrases().values())).flatmap(st.sampled_from),
    st.sampled_from(NUMBERS),
    st.sampled_from(SPOKEN),
    st.sampled_from(["oak", "desk", "Julia", "dcd771", "telly", "kindly", *"$-\"'.,/?#("]),
    st.text(max_size=2),
)
queries = st.lists(st.tuples(pieces, st.sampled_from([" ", " ", " ", ""])).map("".join), max_size=10).map("".join)

KEYS = [
    "query",
    "bool",
    "must",
    "should",
    "filter",
    "fields",
    "boost",
    "title",
    "path",
    "type",
    "aggs",
    "field",
    "nested",
]
scalars = st.sampled_from([None, True, 0, -1, 1e308, 10**30, "", "*", "title^x", "oak desk", "a:(b", "\\", "75%"])
values = st.recursive(
    scalars | st.sampled_from(list(TYPED.values())),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=4,
)
SECTIONS = ["sort", "aggs", "post_filter", "highlight", "rescore", "suggest", "collapse", "knn", "min_score", "size"]


def containers(value):
    if isinstance(value, dict | list) and value:
        yield value
        for inner in value.values() if isinstance(value, dict) else value:
            yield from containers(inner)


@st.composite
def requests(draw):
    """A real request, with other sections and one value replaced or added."""
    body = {"query": draw(st.sampled_from(list(TYPED.values())))}
    body = copy.deepcopy(body | draw(st.dictionaries(st.sampled_from(SECTIONS), values, max_size=2)))
    place = draw(st.sampled_from(list(containers(body))))
    place[draw(st.sampled_from([*place, *KEYS] if isinstance(place, dict) else range(len(place))))] = draw(values)
    return body


@st.composite
def rule_files(draw):
    content = draw(st.sampled_from(RULE_FILES))
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(content)))
        new = draw(
            st.sampled_from([b"", b"=>", b"\n", b"$1", b"1e999", *(bytes([b]) for b in b'"\\*^[]{}():,#\0\xff\t')])
        )
        content = content[:at] + new + content[at + draw(st.integers(0, 4)) :]
    return content


@quick
@given(queries | st.lists(st.sampled_from(SPOKEN + NUMBERS[:3]), max_size=8).map(" ".join))
def test_any_query_is_read(text):
    check_query(text)


@quick
@given(requests())
def test_any_request_is_rewritten_or_passed(body):
    check_request(body)


@quick
@given(rule_files(), st.sampled_from([None, None, "purport", "solr", "querqy", "querqy-replace"]))
def test_any_rule_file_is_read_or_refused(content, format):
    check_rule_file(content, format)


def calls(work):
    count = 0

    def note(*_):
        nonlocal count
        count += 1

    sys.setprofile(note)
    try:
        work()
    finally:
        sys.setprofile(None)
    return count


REPEATED = [
    "1 x ", "1-", "a ", "d c d seven ", "one hundred and ", "um ", "under $5 ", "no red ", "without oak or ", "-oak ",
    "red ", "4 stars ", "from Julia ", "last week ", "3m 3m ", "telly ", "who ", '"', "1 in or less ", "ab1001 ",
]  # fmt: skip


@pytest.mark.parametrize("piece", REPEATED)
def test_work_grows_no_faster_than_the_text(piece):
    for rewriter in rewriters()[1::2]:
        for times in (50, 200):  # fills the caches
            rewriter.plan(piece * times, OPTIONS)
        short, long = (calls(lambda: rewriter.plan(piece * times, OPTIONS)) for times in (50, 200))  # noqa: B023
        assert long < 5.5 * short


FOUND_QUERIES = ["under zero dollars"]


@pytest.mark.parametrize("text", FOUND_QUERIES)
def test_a_query_that_once_failed(text):
    check_query(text)
