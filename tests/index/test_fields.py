import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.index.enrich import is_current, merged
from purport.index.fields import FieldTypes
from purport.model.roles import Roles
from purport.proxy.writes_facts import _replacing

KINDS = [
    ([1, 2], "long"),
    ([1, 2.5], "double"),
    ([1, ""], "long"),
    ([1, "two"], "text"),
    ([2**70], "text"),
    ([True, 1], "text"),
    ([[True], None], "boolean"),
    (["2024-02-29", "2024-03-01T10:00:00Z"], "date"),
    (["2023-02-29"], "text"),
    (["2024-02-29", ""], "text"),
    ([{"a": 1}], "object"),
    ([{"a": 1}, [{"a": 2}]], "nested"),
    ([{"a": 1}, "text"], "stored"),
]


@pytest.mark.parametrize(("values", "kind"), KINDS)
def test_a_field_takes_the_narrowest_type_that_holds_every_value(values, kind):
    types = FieldTypes()
    for value in values:
        types.add({"field": value})
    assert types.kind("field") == kind


def test_a_dotted_name_is_a_field_in_an_object():
    types = FieldTypes()
    types.add({"size.width": 1, "size": {"height": 2}})
    assert types.properties(Roles())["size"]["properties"].keys() == {"width", "height"}


facts = st.recursive(
    st.lists(st.integers(0, 3), max_size=2), lambda inner: st.dictionaries(st.sampled_from("abc"), inner), max_leaves=6
)


@given(st.dictionaries(st.sampled_from("abc"), facts), st.dictionaries(st.sampled_from("abc"), facts))
def test_a_partial_update_leaves_no_old_fact_behind(old, new):
    assert is_current({"purport": merged(old, _replacing(old, new))}, new)
