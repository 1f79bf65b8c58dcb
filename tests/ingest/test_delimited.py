import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from purport.ingest.rows import MAX_ROW_CHARS
from purport.model.errors import PurportError

CLEAN = "id,title,price\n1,Oak desk,1299.5\n2,Lamp,12\n"
PRODUCTS = [{"id": "1", "title": "Oak desk", "price": 1299.5}, {"id": "2", "title": "Lamp", "price": 12.0}]
SAME = {
    "clean": CLEAN,
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": "id;title;price\n1;Oak desk;1.299,50\n2;Lamp;12\n",
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title rows": "Product price list\nExported,2 Jan 2024\n\n" + CLEAN,
    "group row": "Product,,Money\n" + CLEAN,
    "units row": CLEAN.replace("price\n", "price\n,,(USD)\n"),
    "totals row": CLEAN + "Total,,1311.5\n",
    "blank rows": CLEAN.replace("\n2", "\n\n  \n,,\n2") + ",,\n\n",
    "header again": CLEAN.replace("\n2", "\nid,title,price\n2"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separators on rows only": "id,title,price\n1,Oak desk,1299.5,\n2,Lamp,12,\n",
    "spaces": 'id , title , price\n1 , "Oak desk" , 1299.5\n2, Lamp, 12\n',
    "ids from a data frame": "id,title,price\n1.0,Oak desk,1299.5\n2.0,Lamp,12.0\n",
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_ways_of_saving_give_the_same_products(read, content):
    result = read(content)
    assert (result.sources, result.refused) == (PRODUCTS, {})


@pytest.mark.parametrize(
    ("written", "title"),
    [
        ('"24"" monitor"', '24" monitor'),
        (r'"24\" monitor, black"', '24" monitor, black'),
        (r'"monitor 24\""', 'monitor 24"'),
        ('"two\\" lines\nof text"', 'two" lines\nof text'),
        ('24" monitor', '24" monitor'),
        ('"Big" monitor', '"Big" monitor'),
        ('"C:\\"', "C:\\"),
        ('"soft, warm\nbig, red"', "soft, warm\nbig, red"),
    ],
)
def test_quotes(read, written, title):
    assert read(f'id,title,price\n1,{written},5\n2,"Lamp",6\n').column("title") == [title, "Lamp"]


@pytest.mark.parametrize(
    "bad",
    ['2,"Open quote,6', "2,Desk, oak,6", "2,Desk", "2,Desk,6,", "2,Desk,about 6", ",Desk,6", '2,"Desk, oak"x,6'],
)
@pytest.mark.parametrize("later", ["Sofa", '"Sofa, red"', 'Monitor 24"'])
def test_a_bad_row_costs_only_its_own_line(read, bad, later):
    result = read(f"id,title,price\n1,Lamp,5\n{bad}\n3,Rug,7\n4,{later},8\n5,Bed,9\n")
    assert [(row.line, row.id) for row in result.rows] == [(2, "1"), (4, "3"), (5, "4"), (6, "5")]
    assert list(result.refused) == [3]


def test_lines_are_counted_through_line_breaks_in_cells(read):
    result = read('id,title,price\n1,"a\nb\nc",5\n2,"d\ne",6,7\n3,Rug,7\n')
    assert ([row.line for row in result.rows], list(result.refused)) == ([2, 7], [5])


def test_a_writer_may_leave_off_empty_cells_as_a_habit(read):
    result = read("id\ttitle\tbrand\n1\tDesk\n2\tLamp\n3\tRug\n4\tBed\tAcme\n")
    assert result.column("brand") == [None, None, None, "Acme"]


def test_repeated_and_unnamed_columns_lose_nothing(read):
    assert read("id,image,image,,Item No.\n1,a.jpg,b.jpg,x,07\n").sources == [
        {"id": "1", "image": ["a.jpg", "b.jpg"], "column 4": "x", "Item No": "07"}
    ]


@pytest.mark.parametrize(
    ("content", "source"),
    [
        ("名前,価格\n机,1200\n", {"名前": "机", "価格": 1200}),
        ("a,b\nmodel car,size 4\n", {"a": "model car", "b": "size 4"}),
        ("id,title,2023,2024\n1,Desk,5,6\n", {"id": "1", "title": "Desk", "2023": 5, "2024": 6}),
        ("_id,price,price.1\n1,2,3\n", {"id": "1", "price": 2, "price 1": 3}),
    ],
)
def test_unusual_headers(read, content, source):
    assert read(content).sources == [source]


def test_a_row_past_the_limit_is_refused_alone(read):
    result = read(f"id,title\n1,{'x' * MAX_ROW_CHARS}\n2,Lamp\n")
    assert [(row.line, row.id) for row in result.rows] == [(3, "2")]
    assert "longer than" in result.refused[2]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("id,title\n", "no products"),
        ("1,Desk,5\n2,Lamp,6\n", ":1: no row names the columns"),
        ("id,title\n1,Möbel\n".encode("cp1252"), "not UTF-8"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "cut short"),
        (b"\xd0\xcf\x11\xe0 old", "Save it as .xlsx"),
        (gzip.compress(b"x" * 70 * 2**20), "unpacks to over"),
        ("id,title\n" + 'a","b\n' * 20_000, "quotes are left open"),
    ],
    ids=range(9),
)
def test_unreadable_files_say_why(read, content, message):
    with pytest.raises(PurportError, match=message):
        read(content)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text('ab1,;\t"\\\n é', min_size=1).map(str.strip).filter(bool), min_size=1), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_wrote_comes_back(read, titles, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([("id", "title"), *enumerate(titles)])
    assert read(text.getvalue()).column("title") == titles


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(["", "id,price,date\n", "[", '{"a":', "<rss><item>"]), st.text('1a,."\\\n\0[]{}:<>/$-'))
def test_any_text_is_read_or_refused(read, start, rest):
    try:
        result = read(start + rest, "shop.txt")
    except PurportError as error:
        assert "shop.txt" in str(error)
    else:
        assert all(row.id for row in result.rows)
