import pytest

from purport.model.errors import PurportError
from purport.model.options import Options
from purport.request.options import take_options
from purport.request.uri import lift_params


@pytest.mark.parametrize(
    ("ext", "rest", "options"),
    [
        ({"purport": {"text": "oak desk"}}, {}, Options(text="oak desk")),
        ({"purport": {"rewrite": False}, "ubi": {}}, {"ext": {"ubi": {}}}, Options(rewrite=False)),
        ({"purport": {"interpretation": True}}, {}, Options(interpretation=True)),
        ({"purport": None}, {}, Options()),
    ],
)
def test_options_are_taken_out(ext, rest, options):
    assert take_options({"size": 1, "ext": ext}) == ({"size": 1, **rest}, options)


@pytest.mark.parametrize("body", [{}, {"ext": {"ubi": {}}}, {"ext": 3}, []])
def test_a_body_without_options_comes_back_as_itself(body):
    assert take_options(body)[0] is body


@pytest.mark.parametrize("options", [{"rewrite": "no"}, {"txt": "desk"}, True])
def test_a_mistake_names_the_valid_options(options):
    with pytest.raises(PurportError, match="takes `text`"):
        take_options({"ext": {"purport": options}})


def test_a_search_in_the_url_becomes_a_body():
    params = {
        "q": "oak desk",
        "df": "title",
        "default_operator": "AND",
        "lenient": "",
        "sort": "price:asc,id",
        "size": "5",
    }
    body, rest = lift_params(params, {"query": {"match_all": {}}, "sort": "_score"})
    clause = {"query": "oak desk", "default_field": "title", "default_operator": "AND", "lenient": "true"}
    assert body == {"query": {"query_string": clause}, "sort": ["_score", {"price": "asc"}, "id"]}
    assert rest == {"size": "5"}
