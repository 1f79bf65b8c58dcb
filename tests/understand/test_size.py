from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from support.surveyed import meanings, surveyed

SIZES = {
    "24 x 8 vent": ["24 x 8"],
    "Kugel 12 Pfund": ["12 lb"],
    "haltère 25 livres": ["25 lb"],
    "socks 6 pairs": ["6 pack"],
    "24×8": ["24 x 8"],
    "4*8 sheet": ["4 x 8"],
    "two by four": ["2 x 4"],
    "24 inch by 8 inch": ["24 in x 8 in"],
    "8 H by 24 W": ["8 (height) x 24 (width)"],
    '24"Wx8"H': ["24 in (width) x 8 in (height)"],
    "24 in wide, 8 in high": ["24 in (width) x 8 in (height)"],
    "18lx16wx8d sink": ["18 (length) x 16 (width) x 8 (depth)"],
    'door 26-1/2x68-5/8"': ["26-1/2 in x 68-5/8 in"],
    "8 1/2inx15in": ["8-1/2 in x 15 in"],
    "2 in. x 4 in. x 8 FT.": ["2 in x 4 in x 8 ft"],
    "#10 x 2 in screws": ["10 gauge x 2 in"],
    "mirror18x20": ["18 x 20"],
    "5'6\" mannequin": ["5.5 ft"],
    "rug 7ft 6in x10ft 3in": ["7.5 ft x 10.25 ft"],
    "¾ inch plywood": ["3/4 in"],
    "half inch pipe": ["1/2 in"],
    "half a terabyte": ["0.5 TB"],
    "3/4 pvc": ["3/4"],
    ".5in pipe": ["1/2 in"],
    "18cu. ft. fridge": ["18 cu ft"],
    "5v 2a adapter": ["5 V", "2 A"],
    "5lb 8oz": ["5 lb", "8 oz"],
    "12k btu": ["12000 BTU"],
    "5000k bulb": ["5000 K"],
    "candles pack of 24": ["24 pack"],
    "6 x 330ml": ["330 ml"],
    "iphone 13 128gb": ["128 GB"],
    "about 24 inches": ["24 in"],
    "5 inch b vent": ["5 in"],
    "dowel 7,5 mm": ["7.5 mm"],
    "mesa de 120 x 60 cm": ["120 cm x 60 cm"],
    "botella de dos litros": ["2 l"],
    "table 80 cm de large": ["80 cm (width)"],
    "disque 1 To": ["1 TB"],
    "lot de 6 verres": ["6 pack"],
    "Schrank B 60 x H 80 cm": ["60 cm (width) x 80 cm (height)"],
    "Teppich 20 m²": ["20 m²"],
    "Föhn 1.500 W": ["1500 W"],
    "6er Pack": ["6 pack"],
}
NOT_SIZES = [
    "2 in 1 laptop",
    "3-in-one oil",
    "3m tape",
    "5g phone",
    "4k tv",
    "10w-30 oil",
    "par30l bulb",
    "FA-350A",
    "12d nails",
    "1980's poster",
    "xbox 360",
    "ages 1 to 4",
    "open 24/7",
    "2 a day vitamins",
    "set 2 w/ lids",
]
BOUNDS = {
    "tv under 40 inches": "under 40 in",
    "rug at least 8 ft wide": "at least 8 ft (width)",
    "between 2 and 3 kg": "2 kg to 3 kg",
    "from 500 g to 2 kg": "500 g to 2 kg",
    "desk no wider than 30 inches": "at most 30 in (width)",
    "shelf width under 60 cm": "under 60 cm (width)",
    "laptop 16gb or more": "at least 16 GB",
    "tent max 2 kg": "at most 2 kg",
    "mesa menos de 80 cm de ancho": "under 80 cm (width)",
    "valise moins de 2 kg": "under 2 kg",
    "Regal mindestens 80 cm breit": "at least 80 cm (width)",
}
NOT_BOUNDS = [
    "20v max drill",
    "iphone 11 pro max 256gb",
    "iphone xs max 6.5 inch case",
    "food for dogs under 20 lbs",
    "12v to 5v converter",
    "adapter from 1/2 inch to 3/4 inch",
    "rod 28-48 in",
    "calcium 400 mg + d3",
    "shoes under 50 in black",
    "under cabinet light 12 inch",
]


def sizes(query, profile=None):
    return [size for _, size in meanings(query, "size", profile)]


@pytest.mark.parametrize(("query", "labels"), SIZES.items())
def test_sizes(query, labels):
    assert [(str(size), size.is_bound) for size in sizes(query)] == [(label, False) for label in labels]


@pytest.mark.parametrize("query", NOT_SIZES)
def test_not_sizes(query):
    assert sizes(query) == []


@pytest.mark.parametrize(("query", "label"), BOUNDS.items())
def test_bounds(query, label):
    assert [(str(size), size.is_bound) for size in sizes(query)] == [(label, True)]


@pytest.mark.parametrize("query", NOT_BOUNDS)
def test_not_bounds(query):
    assert not any(size.is_bound for size in sizes(query))


def test_the_other_words_settle_whether_3m_is_a_brand():
    profile = surveyed([{"title": "3M Masking tape", "brand": "3M"}, {"title": "HDMI cable 3 m"}, {"title": "Rope 3m"}])
    assert sizes("3m tape", profile) == []
    assert [str(size) for size in sizes("3m cable", profile)] == ["3 m"]


@given(
    st.integers(1, 200),
    st.sampled_from([1, 3, 5, 7]),
    st.sampled_from("- "),
    st.sampled_from(['"', " in.", "in", "-inch"]),
)
def test_a_mixed_number_and_its_decimal_are_one_size(whole, eighths, gap, unit):
    [mixed], [decimal] = sizes(f"{whole}{gap}{eighths}/8{unit}"), sizes(f"{whole + eighths / 8} inches")
    assert mixed.parts == decimal.parts
    assert mixed.parts[0].value == whole + Fraction(eighths, 8)


PIECES = [
    *"0123456789 ./-x'\"(),:+¾²",
    "in",
    "ft",
    "w",
    "h",
    "k",
    "m",
    "by",
    "under",
    "pack of",
    "width",
    "de",
    "half",
    "٣",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
@example("1x" * 500)
def test_any_text_gives_sizes_that_stand_in_it(query):
    surveyed([{"title": query, "sku": query}])
    assert all(typed and typed in query and str(size) for typed, size in meanings(query, "size"))
