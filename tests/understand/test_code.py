import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.surveyed import meanings, surveyed

PROFILE = surveyed(
    [
        {"title": "Door latch", "sku": "58-204", "ean": "0012345678905"},
        {"title": "Tool box", "sku": "TB-70"},
        {"title": "Toner", "sku": "40X4765"},
        {"title": "Valve", "sku": "KLV.3310-25"},
        {"title": "Hoodie", "sku": "woo-hoodie"},
        {"title": "Craftsman hammer 16 oz. (CMHT51398)"},
        {"title": "Submersible pump K6400"},
        {"title": "Trail Tent 4", "sku": "Trail Tent 4"},
        {"title": "Sticker for Windows10"},
        {"title": "Omega-3 oil"},
        {"title": "Fuse", "sku": "100"},
        *({"title": f"Windows 10 laptop with RTX 2060, style {number}"} for number in range(12)),
        *({"title": f"PS4 game, part {number}"} for number in range(12)),
    ]
)
# The words read, the catalogue's spellings, and whether other products stay out.
CODES = {
    "58-204": ("58-204", ("58-204",), True),
    "part no. 58-204": ("part no. 58-204", ("58-204",), True),
    "58 204": ("58 204", ("58-204",), True),
    "TB -70": ("TB -70", ("tb-70",), True),
    "tb70": ("tb70", ("tb-70",), True),
    "klv 3310 25": ("klv 3310 25", ("klv.3310-25",), True),
    "woo-hoodie": ("woo-hoodie", ("woo-hoodie",), True),
    "12345678905": ("12345678905", ("0012345678905",), True),
    "012345678905": ("012345678905", ("0012345678905",), True),
    "cmht 51398 hammer": ("cmht 51398", ("cmht51398",), False),
    "toner 40x4765": ("40x4765", ("40x4765",), False),
    "pump 6400": ("6400", (), False),
    "ps4": ("ps4", ("ps4",), False),
    "PRX-QL82": ("PRX-QL82", (), True),
    "new XQ9981 valve": ("XQ9981", (), False),
}
NOT_CODES = [
    "trail tent 4",
    "windows 10",
    "100% cotton",
    "18-volt",
    "24x8",
    "2012",
    "hoodie",
    "n9ickel",
    "5lb 8oz",
    "1990s",
    "bag $50 or less",
    "bag <$50",
    "$12345",
]


@pytest.mark.parametrize(("query", "expected"), CODES.items())
def test_codes(query, expected):
    assert [(typed, code.spellings, code.required) for typed, code in meanings(query, "code", PROFILE)] == [expected]


@pytest.mark.parametrize("query", NOT_CODES)
def test_not_codes(query):
    assert meanings(query, "code", PROFILE) == []


@pytest.mark.parametrize("query", ["rtx 2060", "omega 3"])
def test_a_name_with_a_number_keeps_no_product_out(query):
    assert not any(code.required for _, code in meanings(query, "code", PROFILE))


@given(st.from_regex(r"[A-Z]{2,4}[-./]?[0-9]{3,5}[-/]?[A-Z0-9]{0,3}", fullmatch=True), st.data())
def test_a_known_code_is_found_however_it_is_cut(sku, data):
    key = "".join(filter(str.isalnum, sku)).lower()
    cut, gap = data.draw(st.integers(1, len(key) - 1)), data.draw(st.sampled_from(["", " ", "-", " - "]))
    [(_, code)] = meanings(key[:cut] + gap + key[cut:], "code", surveyed([{"title": "Valve", "sku": sku}]))
    assert (code.key, code.spellings[0], code.required) == (key, sku.lower(), True)
