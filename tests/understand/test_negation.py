import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.understand.recogniser import Context
from purport.understand.things import key_of
from purport.understand.tokens import tokenize
from support.surveyed import READER, meanings, surveyed

# What is ruled out, with the queries that say so. `|` marks the ends of the words that are read.
EXCLUSIONS = {
    "nut": [
        "snacks |without nuts|",
        "snacks |with no nuts| for kids",
        "|no nuts| snacks",
        "snacks |w/o nuts|",
        "|nut-free| snacks",
        "snacks |nutfree|",
        "snacks |free from nuts|",
        "snacks |that don't contain nuts|",
        "snacks |except nuts|",
        "snacks |-nuts|",
        "cookies |without nuts| chocolate chip",
        "snacks (|NO NUTS|)",
        "galletas |sin nueces|",
        "biscuits |sans fruits à coque|",
        "Kekse |ohne Nüsse|",
        "|nussfreie| Kekse",
    ],
    "sugar": [
        "|no added sugar| jam",
        "|zero sugar| soda",
        "|sugarless| gum",
        "jam |no sugar added|",
        "mermelada |sin azúcar añadido|",
        "|zuckerfrei| Kaugummi",
    ],
    "dairy": ["|non-dairy| creamer", "chocolate |libre de lácteos|"],
    "corn syrup": ["|corn syrup free| sauce", "sauce |no corn syrup|"],
    "wheel, arm": ["chair |without wheels or arms|", "chair |neither wheels nor arms|", "chair |no wheels/arms|"],
    "nut, seed, raisin": ["granola |without nuts, seeds or raisins|", "granola |no nuts, seeds and raisins|"],
    "nut, seed, raisin, quinoa": [
        "granola |without nuts, seeds, raisins, quinoa|",
        "bar |no nuts, seeds, raisins, quinoa|, red",
    ],
    "gluten, dairy": ["|gluten and dairy free| bread", "|gluten dairy free| bread", "pan |sin gluten ni lácteos|"],
    "artificial color, artificial flavor": ["candy |no artificial colors or flavors|"],
    "car seat": ["stroller |without car seat|"],
    "surge protector": ["power strip |without surge protector|"],
    "headboard": ["bed frame |without headboard| queen"],
    "hood": ["jacket |without a hood|, black", "I want a jacket |without a hood| that is warm"],
    "drawer": ["desk |without drawers| and with shelves"],
    "faux fur": ['jacket |-"faux fur"|'],
    "flower": ["dress |without floral print|"],
    "black, white": ["jacket |not black or white|", "jacket |except black and white|"],
    "modified corn starch": ["yogurt |without modified corn starch|"],
    "battery": ["drill |battery not included|"],
    "leather": ["jacket |that is not leather|", "sofa |not made of leather|"],
    "nike": ["running shoes |not nike|", "|anything but nike| shoes"],
    "kn95": ["n95 |not kn95| masks"],
    "4wd": ["wheel bearing |not 4wd|"],
    "silicone": ["Shampoo |frei von Silikonen|"],
}
NOT_EXCLUSIONS = [
    "no show socks",
    "socks no show",
    "non stick frying pan",
    "hands free dog leash",
    "no country for old men",
    "no. 2 pencils",
    "chanel no 5",
    "cordless drill",
    "stainless steel pan",
    "chicken free range",
    "kindle books free",
    "t-shirt",
    "jacket - leather",
    "do not disturb sign",
    "i'm not retired mug",
    "with or without you",
    "musicians without borders",
    "a year without autumn",
    "hem pants without sewing",
    "bed frame no box spring needed",
    "no dogs allowed",
    "error 404 not found",
    "not sugar free",
    "sin city dvd",
    "see the able not the label",
    "low or no sugar",
]
PRODUCTS = [
    {"title": "No fuss planner"},
    {"title": "Diary with planner"},
    {"title": "Roasted nuts without peanuts"},
    {"title": "Nut free snacks"},
    {"title": "Blackout blind"},
    {"title": "Curtain no swag"},
    {"title": "Curtain with pelmet"},
    {"title": "Splash free tap"},
    {"title": "Sun cream", "description": "Contains avobenzone"},
    {"title": "Avobenzone free sun cream"},
    {"title": "Socks", "brand": "Under Armour"},
    {"title": "Headset with microphone"},
]
IN_A_CATALOGUE = {
    "women no fuss planner": [],
    "splash free tap": [],
    "nut free snacks": ["nut"],
    "roasted nuts without peanuts": ["peanut"],
    "curtain no swag": ["swag"],
    "no pelmet curtain": ["pelmet"],
    "avobenzone free sun cream": ["avobenzon"],
    "socks not under armour": ["under armour"],
    "headset without micrphone": ["microphon"],
    "blind not black out": ["black out"],
    "rust -o leum": [],
    "order free paint": [],
    "no cord headset": ["cord"],
    "white without swag curtain": ["swag"],
}


def exclusions(query, profile=None):
    return meanings(query, "exclusion", profile)


def thing(query):
    [(_, exclusion)] = exclusions(query)
    return exclusion.things[0]


@pytest.fixture(scope="module")
def profile():
    return surveyed(PRODUCTS)


@pytest.mark.parametrize(
    ("things", "query"), [(key, query) for key, queries in EXCLUSIONS.items() for query in queries]
)
def test_exclusions(things, query):
    [(typed, exclusion)] = exclusions(query.replace("|", ""))
    assert typed == query.split("|")[1]
    assert [thing.key for thing in exclusion.things] == [key_of(name) for name in things.split(", ")]


@pytest.mark.parametrize("query", NOT_EXCLUSIONS)
def test_names_features_and_sayings(query):
    assert exclusions(query) == []


@pytest.mark.parametrize(("query", "keys"), IN_A_CATALOGUE.items())
def test_the_catalogue_settles_unknown_words(profile, query, keys):
    assert [thing.key for _, exclusion in exclusions(query, profile) for thing in exclusion.things] == keys


def test_a_foreign_word_rules_out_the_kinds_in_both_languages():
    assert {"almendra", "almond", "peanut"} <= set(thing("galletas sin nueces").kinds)


def test_a_colour_rules_out_its_shades():
    assert "navy" in thing("shirt not blue").kinds


def test_what_the_query_asks_for_is_spared():
    assert "maple syrup" not in thing("sugar free maple syrup").kinds
    assert "hose reel" in thing("hose reel without hose").false_friends[-1].phrases


WORDS = [
    "no",
    "not",
    "non",
    "without",
    "free",
    "sin",
    "ohne",
    "-",
    ",",
    "/",
    '"',
    "or",
    "and",
    "a",
    "nuts",
    "gluten",
    "less",
    "$",
    "under",
    "5",
    "between",
    "to",
    "stars",
    "since",
    "2020",
    "max",
    "k",
]


@given(st.lists(st.sampled_from(WORDS), max_size=12), st.sampled_from([" ", ""]))
def test_readings_of_any_words_lie_within_the_text(words, gap):
    text = tokenize(gap.join(words))
    assert all(0 <= reading.first < reading.last <= len(text.tokens) for reading in READER.read(text, Context()))


def test_a_list_of_any_length_is_ruled_out_whole():
    things = [f"spice{letter}{other}" for letter in "abcdef" for other in "klmnp"]
    [(_, exclusion)] = meanings(f"bar without nuts, eggs, seeds, {', '.join(things)}", "exclusion")
    assert len(exclusion.things) == 3 + len(things)
