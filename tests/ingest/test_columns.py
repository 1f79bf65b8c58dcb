import pytest

from purport.model.errors import PurportError


def table(name, values):
    return f"id\t{name}\n" + "".join(f"p{place}\t{value}\n" for place, value in enumerate(values))


COLUMNS = [
    ("price", ["$1,299.00", "1.299,00 €", "12.50 USD"], [1299.0, 1299.0, 12.5]),
    ("price", ["1,299", "9.99"], [1299.0, 9.99]),
    ("Preis", ["1.299", "9,99", "12,- €"], [1299.0, 9.99, 12.0]),
    ("price", ["$1,299", "$999"], [1299.0, 999.0]),
    ("prix", ["1\u202f299,50 €", "EUR 5"], [1299.5, 5.0]),
    ("price", ["CHF 1'299.50", "Rs. 1,29,999", "１２.５", "1.5e+03", "08.50"], [1299.5, 129999.0, 12.5, 1500.0, 8.5]),
    ("price", ["5", "n/a", "-", "NaN"], [5.0, None, None, None]),
    ("price_type", ["fixed", "dynamic"], ["fixed", "dynamic"]),
    ("shipping price", ["5", "free", "6"], ["5", "free", "6"]),
    ("created_by_id", ["45322"], ["45322"]),
    ("weight", [".5", "2", "-1"], [0.5, 2.0, -1.0]),
    ("weight", ["2 kg", "3"], ["2 kg", "3"]),
    ("qty", ["3", "0"], [3, 0]),
    ("shelf", ["007", "12"], ["007", "12"]),
    ("serial", ["12345678901234567890"], ["12345678901234567890"]),
    ("UPC", ["885909950805", "012345678905"], ["885909950805", "012345678905"]),
    ("Variant Barcode", ["'0123", '="0456"'], ["0123", "0456"]),
    ("sku", ["1E5", "1.10"], ["1E5", "1.10"]),
    ("title", ["1984", "300"], ["1984", "300"]),
    ("size", ["10", "10.5"], ["10", "10.5"]),
    ("description", ["<p>Oak &amp; ash</p>", "n/a"], ["<p>Oak &amp; ash</p>", "n/a"]),
    ("active", ["TRUE", "false"], [True, False]),
    ("date", ["01/02/2024", "31/01/2024"], ["2024-02-01", "2024-01-31"]),
    ("date", ["01/02/2024", "1/31/2024"], ["2024-01-02", "2024-01-31"]),
    ("Datum", ["01.02.2024"], ["2024-02-01"]),
    (
        "created_at",
        ["10/24/19, 3:09 PM", "2024-01-31 12:00:00 +0100"],
        ["2019-10-24T15:09:00", "2024-01-31T12:00:00+0100"],
    ),
    (
        "date",
        ["31 Jan 2024", "March 5, 2024", "45322", "2005"],
        ["2024-01-31", "2024-03-05", "2024-01-31", "2005-01-01"],
    ),
    ("fits", ["10/12/14"], ["10/12/14"]),
]


@pytest.mark.parametrize(("name", "written", "expected"), COLUMNS)
def test_columns(read, name, written, expected):
    values = read(table(name, written)).column(name)
    assert [(value, type(value)) for value in values] == [(value, type(value)) for value in expected]


@pytest.mark.parametrize(
    ("name", "written", "message", "option", "settled"),
    [
        ("price", ["12", "1.299"], r":3: price is '1.299'.*--decimal", {"decimal": ","}, 1299.0),
        ("price", ["1,50", "2.50", "1,299"], r":4: price is '1,299'.*--decimal", {"decimal": "."}, 1299.0),
        ("date", ["01/02/2024"], r":2: date is '01/02/2024'.*--dates", {"dates": "dmy"}, "2024-02-01"),
    ],
)
def test_an_ambiguous_column_needs_an_option(read, name, written, message, option, settled):
    with pytest.raises(PurportError, match=message):
        read(table(name, written))
    assert read(table(name, written), **option).column(name)[-1] == settled


def test_other_columns_settle_a_format(read):
    result = read("id;price;weight;related\n1;9.99;1.250;12,34\n")
    assert result.sources == [{"id": "1", "price": 9.99, "weight": 1.25, "related": "12,34"}]


def test_an_ambiguous_side_column_stays_text_and_says_so(read):
    result = read("id,weight\n1,1.250\n")
    assert result.column("weight") == ["1.250"]
    assert "--decimal" in result.file.notes[0]


def test_a_stray_word_among_prices_refuses_its_row(read):
    assert "price is '#DIV/0!'" in read(table("price", ["5", "#DIV/0!", "6"])).refused[3]


@pytest.mark.parametrize(("written", "currency"), [("12.50 USD", "USD"), ("5 €", "EUR"), ("£5", "GBP"), ("5", None)])
def test_the_currency_is_kept(read, written, currency):
    assert read(table("price", [written])).file.currency == currency


def test_a_sign_in_the_header_gives_the_currency(read):
    assert read(table("Preis (€)", ["5"])).file.currency == "EUR"


def test_prices_that_are_not_numbers_are_reported(read):
    assert "kept as text" in read(table("price", ["from 5", "ask"])).file.notes[0]


def test_mixed_currencies_are_reported_and_kept(read):
    result = read(table("price", ["$5", "6 €", "7 USD"]))
    assert (result.file.currency, result.column("price_currency")) == ("USD", ["USD", "EUR", "USD"])
    assert "mixes EUR, USD" in result.file.notes[0]


@pytest.mark.parametrize(
    ("content", "ids"),
    [
        ("SKU,ID\na,007\nb,8\n", ["007", "8"]),
        ("title,upc,sku\nx,01,a\ny,02,b\n", ["a", "b"]),
        ("Product ID,sku\n1,a\n1,b\n", ["a", "b"]),
        ("sku,title\na,x\na,y\n", ["a", "a"]),
    ],
)
def test_ids(read, content, ids):
    assert [row.id for row in read(content).rows] == ids


def test_made_ids_outlast_prices_and_order_and_never_collide(read):
    before = read("title,price\nDesk,5\nLamp,6\nLamp,7\n")
    after = read("title,price\nLamp,8\nLamp,9\nDesk,4\n")
    assert len(before.by_id) == 3
    assert {id: source["title"] for id, source in before.by_id.items()} == {
        id: source["title"] for id, source in after.by_id.items()
    }


def test_a_chosen_id_column(read):
    assert list(read("id,slug\n1,oak\n", id_column="slug").by_id) == ["oak"]
    with pytest.raises(PurportError, match="Did you mean 'slug'"):
        read("id,slug\n1,oak\n", id_column="slog")


def test_a_barcode_rounded_by_a_spreadsheet_is_no_id(read):
    assert "rounded" in read("upc,title\n8.8591E+11,Desk\n012,Lamp\n").refused[2]
