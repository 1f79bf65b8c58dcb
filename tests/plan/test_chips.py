import pytest

from purport.model.options import Options
from purport.model.profile import Profile
from purport.model.vocabulary import Vocabulary
from purport.rewrite import Rewriter

TEXT = "navy sofa under $800 without leather"


def chips(explained):
    return {chip["label"]: chip["id"] for part in ("readings", "synonyms", "corrections") for chip in explained[part]}


@pytest.mark.parametrize(
    ("label", "removed", "literal"),
    [
        ("under $800", "navy sofa", "navy sofa under $800"),
        ("without leather", "navy sofa", "navy sofa without leather"),
        ("colour: navy", "sofa", "navy sofa"),
        ("couch, settee", "navy sofa", "navy sofa"),
    ],
)
def test_taking_a_chip_away_leaves_the_others(label, removed, literal):
    rewriter = Rewriter()
    others = chips(rewriter.explain(TEXT))
    chip = (others.pop(label),)
    for options, words in ((Options(remove=chip), removed), (Options(literal=chip), literal)):
        assert chips(rewriter.explain(TEXT, options)) == others
        assert rewriter.plan(TEXT, options).words() == words


def test_a_removed_limit_no_longer_filters():
    assert "800" not in str(Rewriter().explain(TEXT, Options(remove=("price:10-20",)))["query"])


def test_a_chip_of_another_kind_at_the_same_place_removes_no_limit():
    assert Rewriter().explain(TEXT, Options(remove=("size:10-20",))) == Rewriter().explain(TEXT)


def test_a_refused_correction_leaves_the_word_as_typed():
    rewriter = Rewriter(Profile(vocabulary=Vocabulary(500, {"hammer": 90}, {"hammer": 90})))
    assert rewriter.plan("hammmer").words(corrected=True) == "hammer"
    refused = Options(remove=(chips(rewriter.explain("hammmer"))["hammer"],))
    assert rewriter.plan("hammmer", refused).words(corrected=True) == "hammmer"


@pytest.mark.parametrize("chip", ["", "price", "price:11-20", "price:20-10", "price:900-999", ":-", "price:x-y"])
def test_a_chip_of_another_text_changes_nothing(chip):
    assert Rewriter().explain(TEXT, Options(remove=(chip,), literal=(chip,))) == Rewriter().explain(TEXT)
