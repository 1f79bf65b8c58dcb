"""Spelling, names, colours and what a title says that a product is."""

import pytest

from purport.resources import load_lexicon
from purport.rewrite import Rewriter
from purport.understand.grammar import Grammar
from purport.understand.palette import Palette, likeness
from purport.understand.tokens import stem, tokenize
from support.surveyed import surveyed

CATALOGUE = [
    *["Oscillating lawn sprinkler", "Vinyl fence panel", "Ceiling fan", "Snow blower", "French door refrigerator"] * 30,
    *["Whirlpool range", "Fluorescent tube", "Cell phone", "Steel door", "Floor tile", "Flour sifter"] * 30,
    "Whirpool bath",
    "Smoked salmon",
    "Black Sabbath poster",
    "Black Sabbath shirt",
    {"title": "Training socks", "brand": "Under Armour"},
    {"title": "Fleece", "brand": "The North Face"},
    {"title": "Masking tape", "brand": "3M"},
    {"title": "Configuring focus", "author": "Tracy King"},
    {"title": "Mug", "category": "Gifts under $50", "color": "Dark Blue"},
    {"title": "Anchor bracelet", "color": "Silver"},
]


@pytest.fixture(scope="module")
def explain():
    return Rewriter(surveyed(CATALOGUE)).explain


@pytest.mark.parametrize(
    ("query", "meant"),
    [
        ("lawn sprkinler", ["sprinkler"]),
        ("vynal fence", ["vinyl"]),
        ("celling fan", ["ceiling"]),
        ("florecent tube", ["fluorescent"]),
        ("snowblower", ["snow blower"]),
        ("snowerblower", ["snow blower"]),
        ("french door refrig", ["refrigerator"]),
        ("whirpool range", ["whirlpool"]),
        ("flor tile", ["floor"]),
        ("flor sifter", ["flour"]),
        ("steel doors", []),
        ("xqzvkj", []),
        ("xqzvkj flor", []),
        ("xqzvkj sprkinler", ["sprinkler"]),
        ("flor tlie", ["floor", "tile"]),
        ("tubo de vinilo", []),
        ("tubo rojo", []),
        ("vinil4400x", []),
    ],
)
def test_corrections(explain, query, meant):
    assert [one["label"] for one in explain(query)["corrections"]] == meant


@pytest.mark.parametrize(
    ("query", "labels"),
    [
        ("under armour socks", ["brand: under armour"]),
        ("3m tape", ["brand: 3m"]),
        ("north face fleece", ["brand: north face"]),
        ("periwinkle sofa", ["colour: periwinkle"]),
        ("orange juice", []),
        ("Tracy King", ["author: Tracy King"]),
        ("gifts under $50", ["under $50"]),
        ("navy sofa", ["colour: navy"]),
        ("hot pink sofa", ["colour: hot pink"]),
        ("sofa dark green", ["colour: dark green"]),
        ("red and green peppers", ["colour: red", "colour: green"]),
        ("blue shirt with white collar", ["colour: blue", "white collar"]),
        ("white rose red background", ["colour: white", "red background"]),
        ("bracelet silver", ["colour: silver"]),
        ("vestido rojo", ["colour: red"]),
        ("robe bleu clair", ["colour: light blue"]),
        ("dunkelblaues Kleid", ["colour: dark blue"]),
        ("salmon fillet", []),
        ("snow white costume", []),
        ("black decker drill", []),
        ("black sabbath", []),
    ],
)
def test_names_and_colours(explain, query, labels):
    assert [reading["label"] for reading in explain(query)["readings"]] == labels


@pytest.mark.parametrize(
    ("colour", "near", "far"),
    [
        ("navy", "dark blue", "light blue"),
        ("salmon", "coral", "red"),
        ("hot pink", "fuchsia", "baby pink"),
        ("ivory", "white", "grey"),
    ],
)
def test_likeness_follows_the_eye(colour, near, far):
    colour, near, far = (Palette(load_lexicon()).shade(name.split()) for name in (colour, near, far))
    assert 1 > likeness(colour, near) > max(0.6, likeness(colour, far))


@pytest.mark.parametrize(
    ("title", "head", "not_head"),
    [
        ("Oak desk 120 cm with drawer", "desk", "drawer"),
        ("Laptop sleeve for tablet", "sleeve", "laptop"),
        ("Acme 46 in. White Ceiling Fan", "fan", "ceiling"),
        ("Roof Panel in Galvalume", "panel", "galvalume"),
        ('Acme notebook Gray 39.6 cm (15.6")', "notebook", "gray"),
    ],
)
def test_heads(title, head, not_head):
    heads = Grammar(load_lexicon()).heads(tokenize(title))
    assert stem(head) in heads and stem(not_head) not in heads
