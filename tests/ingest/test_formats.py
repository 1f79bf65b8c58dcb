import gzip
import io
import json
import tracemalloc
from datetime import date

import pytest
from openpyxl import Workbook

from purport.ingest.read import CatalogueFile
from purport.model.errors import PurportError

PRODUCTS = [{"id": "01", "title": "Desk", "price": 5.5, "tags": ["a"]}, {"id": "02", "title": "Lamp", "price": 6}]
LINES = "".join(json.dumps(product) + "\n" for product in PRODUCTS)
HITS = [{"_id": product["id"], "_source": {key: product[key] for key in list(product)[1:]}} for product in PRODUCTS]
SAME = {
    "lines": LINES,
    "gzip": gzip.compress(LINES.encode()),
    "array": json.dumps(PRODUCTS),
    "indented": json.dumps(PRODUCTS, indent=2),
    "trailing comma and comment": "// shop\n" + json.dumps(PRODUCTS, indent=2)[:-2] + ",\n]",
    "one after another": "\n".join(json.dumps(product, indent=2) for product in PRODUCTS),
    "wrapped": json.dumps({"name": "shop", "categories": [{"id": 1}], "products": PRODUCTS, "total": 2}),
    "wrapped under any name": json.dumps({"shop": {"books": PRODUCTS}}, indent=1),
    "search reply": json.dumps({"took": 1, "hits": {"hits": HITS}}),
    "bulk": "".join(f"{json.dumps({'index': {'_id': hit['_id']}})}\n{json.dumps(hit['_source'])}\n" for hit in HITS),
    "price as text": LINES.replace("5.5", '"$5.50"'),
}


@pytest.mark.parametrize("name", ["shop.json", "shop.jsonl"])
@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_json_in_every_shape(read, content, name):
    result = read(content, name)
    assert (result.sources, result.refused) == (PRODUCTS, {})


def test_json_keeps_its_own_types_but_for_prices(read):
    product = {"id": 7, "pages": "12", "note": None, "variants": [{"sku": "007", "price": "19.99"}]}
    result = read(json.dumps(product), "shop.json")
    assert result.by_id == {"7": product | {"variants": [{"sku": "007", "price": 19.99}]}}


def test_a_long_array_keeps_true_lines(read):
    products = [{"id": place, "title": "é" * (place * 37 % 9000), "price": 1.25} for place in range(100)]
    result = read(json.dumps(products, indent=1), "shop.json")
    assert result.sources == products
    assert [row.line for row in result.rows] == list(range(2, 502, 5))


@pytest.mark.parametrize(
    "bad",
    [
        '{"id": 2, "title": "cut',
        "[1]",
        '{"title": "no id"}',
        r'{"id": "\ud83d"}',
        '{"a":' * 30 + "1" + "}" * 30,
        "[" * 10**5,
    ],
    ids=range(6),
)
def test_a_bad_line_costs_only_itself(read, bad):
    result = read(f'{{"id": 1}}\n\n{bad}\n{{"id": 3, "price": NaN}}\n', "shop.jsonl")
    assert ([(row.line, row.id) for row in result.rows], list(result.refused)) == ([(1, "1"), (4, "3")], [3])


RSS = """
<?xml version="1.0"?>
<rss xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>
<item><g:id>007</g:id><title>Desk &amp; chair</title><g:title>Desk &amp; chair</g:title>
  <description><![CDATA[<p>Oak</p>]]></description><g:price>1299.00 EUR</g:price>
  <g:shipping><g:price>5.00 EUR</g:price></g:shipping><g:color>red</g:color><g:color>blue</g:color></item>
<item><g:id>8</g:id><description>Very <b>bright</b> lamp</description><g:price>5 EUR</g:price></item>
</channel></rss>"""


def test_rss_feed(read):
    result = read(RSS, "feed.xml")
    assert result.sources == [
        {
            "id": "007",
            "title": "Desk & chair",
            "description": "<p>Oak</p>",
            "price": 1299.0,
            "shipping": {"price": 5.0},
            "color": ["red", "blue"],
        },
        {"id": "8", "description": "Very <b>bright</b> lamp", "price": 5.0},
    ]
    assert ([row.line for row in result.rows], result.file.currency) == ([4, 7], "EUR")


def test_atom_feed(read):
    feed = '<feed xmlns="http://www.w3.org/2005/Atom"><entry><g:id>1</g:id><link href="/desk"/></entry></feed>'
    assert read(gzip.compress(feed.encode()), "feed.xml.gz").sources == [{"id": "1", "link": "/desk"}]


def test_text_feed(read):
    result = read('id\ttitle\tprice\tsale price\n1\t24" monitor\t15.00 GBP\t12.00 GBP\n', "feed.txt")
    assert result.sources == [{"id": "1", "title": '24" monitor', "price": 15.0, "sale price": 12.0}]


def test_workbook(read):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Products")
    for row in [["Spring list"], [], [None, "ID", "UPC", "Price", "Date"], [None, 1, 12345, 1.299, date(2024, 2, 1)]]:
        sheet.append(row)
    sheet.append([None, 2, "0099", "1.299,00 €", 45322])
    sheet.append([None, 3, None, 5.5, 45323])
    sheet["C4"].number_format, sheet["D4"].number_format = "0000000", "#,##0.00 [$€-407]"
    book.save(saved := io.BytesIO())
    result = read(saved.getvalue(), "shop.xlsx")
    assert result.sources == [
        {"ID": "1", "UPC": "0012345", "Price": 1.299, "Date": "2024-02-01"},
        {"ID": "2", "UPC": "0099", "Price": 1299.0, "Date": "2024-01-31"},
        {"ID": "3", "Price": 5.5, "Date": "2024-02-01"},
    ]
    assert ([row.line for row in result.rows], result.file.currency) == ([4, 5, 6], "EUR")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("shop.json", '[\n{"id": 1},\n{"id": oops}\n]', ":3: this is not valid JSON"),
        ("shop.json", '[\n{"id": 1},\n', "ends before its closing ]"),
        ("shop.json", '{"a": [{"id": 1}], "b": [{"id": 2}]}', r"several lists \(a, b\)"),
        ("shop.json", "[" * 10**5, "nested more than"),
        ("shop.json", json.dumps([{f"k{place}": 1} for place in range(5001)]), "5,000 different fields"),
        ("feed.xml", RSS.replace("&amp;", "&"), ":4: this is not well-formed XML"),
        ("feed.xml", RSS[:-10], "not well-formed"),
        ("feed.xml", '<!DOCTYPE a [<!ENTITY b "c">]><rss><item><id>&b;</id></item></rss>', "declares the entity"),
        ("feed.xml", "<a>" * 100, "nested more than"),
        ("shop.xlsx", b"PK\x03\x04 cut short", "not a workbook"),
    ],
    ids=range(10),
)
def test_unreadable_files_say_why(read, name, content, message):
    with pytest.raises(PurportError, match=message):
        read(content, name)


def test_a_workbooks_rows_are_not_kept_in_memory(tmp_path):
    def peak(rows):
        book = Workbook()
        for number in range(1, rows):
            book.active.append([number if number > 1 else "price"])
            book.active.row_dimensions[number].height = 13  # as LibreOffice writes every row
        book.save(path := tmp_path / "tall.xlsx")
        tracemalloc.start()
        CatalogueFile(path)
        highest = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return highest

    peak(10)  # loads the lexicon
    assert peak(4000) - peak(1000) < 300_000
