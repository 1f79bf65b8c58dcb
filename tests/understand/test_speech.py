import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from num2words import num2words

from purport.catalogue.roles import detect_roles
from purport.ingest.rules.read import read_rules
from purport.model.profile import Profile
from purport.model.roles import Overrides
from purport.model.rules import Rules
from purport.model.settings import Settings
from purport.resources import load_lexicon
from purport.rewrite import Rewriter
from support.surveyed import surveyed

TYPED = {
    "twenty four by eight": "24 by 8",
    "twenty-four by thirty-six": "24 by 36",
    "um, two by uh four": "2 by 4",
    "two four by eight sheets": "two 4 by 8 sheets",
    "nineteen twenty by ten eighty": "1920 by 1080",
    "three quarter inch plywood": "3/4 inch plywood",
    "three eighths of an inch": "3/8 inch",
    "one and three sixteenths by five thirty seconds": "1 3/16 by 5/32",
    "an inch and a half pipe": "1 1/2 inch pipe",
    "two point five inch drive": "2.5 inch drive",
    "point five mm pencil": "0.5 mm pencil",
    "one twenty eight gig": "128 gig",
    "iphone thirteen sixty four gig": "iphone 13 64 gig",
    "iphone thirteen one twenty eight gig": "iphone 13 128 gig",
    "under fifty bucks": "under 50 bucks",
    "cable under nine ninety nine": "cable under 9.99",
    "under two fifty": "under 250",
    "under nine dollars ninety nine": "under 9 dollars 99 cents",
    "between two hundred and three hundred dollars": "between 200 and 300 dollars",
    "between nine hundred and one thousand one hundred": "between 900 and 1100",
    "between nine hundred and fifty and one thousand": "between 950 and 1000",
    "d c d seven seven one": "dcd771",
    "h p eight nine zero a": "hp890a",
    "double u d forty": "wd40",
    "four oh five dash two": "405-2",
    "x double seven three": "x773",
    "double a batteries": "aa batteries",
    "four k tv": "4k tv",
    "four k t v": "4k tv",
    "u s b three point oh hub": "usb 3.0 hub",
    "fifty five inch l e d t v": "55 inch led tv",
    "under 5 hundred dollars": "under 500 dollars",
    "under 2 thousand five hundred": "under 2500",
    "5 thousand btu": "5000 btu",
    "under one point five thousand dollars": "under 1.5 thousand dollars",
    "two to three hundred dollars": "200 to 300 dollars",
    "2 to 3 hundred dollars": "200 to 300 dollars",
    "between two and three hundred dollars": "between 200 and 300 dollars",
    "between fifty and two hundred dollars": "between 50 and 200 dollars",
    "fourteen forty p one forty four hertz": "1440p 144 hertz",
    "two in one laptop": "2 in 1 laptop",
    "number ten screws": "number 10 screws",
    "two percent milk": "2 percent milk",
}
AS_SAID = [
    "one piece swimsuit", "a b c blocks", "xbox one", "two t shirts", "a t shirt", "a four door car", "dash cam",
    "three point harness", "quarter round", "half bath", "o ring", "oh my", "um", "5 um filter", "kopfhörer um 50 euro",
    "january twenty first", "three thirty pm", "two weeks ago", "thirty second timer", "24 w x 8 h",
    "double 5 siding", "songs by one direction", "half a dozen hinges", "a couple hundred bucks", "all in one pc",
    "thousand island dressing", "under 1.5 million", "number one dad mug",
]  # fmt: skip
SHOP = surveyed(
    [
        {"title": "Ink cartridge", "brand": "HP", "sku": "CG890A"},
        {"title": "Drill", "sku": "BO50-X"},
        *("HP printer", "3-way switch", "Twenty One Pilots poster", "12 in. subwoofer", "ABC blocks", "1-piece toilet"),
        "14/2 wire",
    ]
)
IN_A_SHOP = {
    "h p c g eight nine oh a": "hp cg890a",
    "b oh five oh dash x": "bo50-x",
    "three way switch": "3 way switch",
    "twenty one pilots": "twenty one pilots",
    "two twelve inch subwoofers": "two 12 inch subwoofers",
    "a b c blocks": "abc blocks",
    "fourteen two wire": "14 2 wire",
    "one piece swimsuit": "one piece swimsuit",
}
REWRITER = Rewriter(Profile())


def as_read(query, rewriter=REWRITER):
    text = rewriter.plan(query).text
    return text.typed(0, len(text.tokens))


@pytest.mark.parametrize(("said", "typed"), TYPED.items())
def test_dictation_reads_as_if_typed(said, typed):
    assert as_read(said) == typed
    assert [one.meaning for one in REWRITER.plan(said).readings] == [
        one.meaning for one in REWRITER.plan(typed).readings
    ]


@pytest.mark.parametrize("said", AS_SAID)
def test_words_stay_words(said):
    assert as_read(said) == said


@pytest.mark.parametrize(("said", "typed"), IN_A_SHOP.items())
def test_the_catalogue_settles_the_spelling(said, typed):
    assert as_read(said, Rewriter(SHOP)) == typed


@pytest.mark.parametrize(
    ("said", "size"), [("two-by-four", "2 x 4"), ("4-by-8 sheet", "4 x 8"), ("1 and 1/2 inch pipe", "1-1/2 in")]
)
def test_sizes_as_a_recogniser_punctuates_them(said, size):
    assert [chip["label"] for chip in REWRITER.explain(said)["readings"]] == [size]


@pytest.mark.parametrize(("prices", "typed"), [((1.5, 4, 20), "under 2.99"), ((150, 280, 900), "under 299")])
def test_the_shops_prices_settle_whether_cents_were_said(prices, typed):
    roles = detect_roles(None, [{"title": "Monitor", "price": price} for price in prices], Overrides(), load_lexicon())
    assert as_read("under two ninety nine", Rewriter(Profile(roles=roles))) == typed


@settings(derandomize=True, deadline=None)
@given(st.integers(13, 999_999))
def test_any_amount_survives_dictation(amount):
    assert as_read(f"under {num2words(amount).replace(',', '')} dollars") == f"under {amount} dollars"


def test_a_chip_points_at_the_spoken_words():
    chips = REWRITER.explain("um desk under fifty five bucks")["readings"]
    assert [(chip["label"], chip["text"]) for chip in chips] == [("under $55", "under fifty five bucks")]


def test_rules_answer_to_either_form():
    parsed = read_rules("literal: seven eleven\nreplace: 4k => uhd", "rules")
    rules = Rules({name: tuple(rule for _, rule in some) for name, some in parsed.sets.items()})
    assert as_read("seven eleven fifty five inch four k", Rewriter(rules=rules)) == "seven eleven 55 inch uhd"


def test_it_can_be_turned_off():
    assert as_read("four k tv", Rewriter(settings=Settings(off=frozenset({"speech"})))) == "four k tv"
