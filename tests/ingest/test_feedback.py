import gzip
import json
from datetime import UTC, datetime

import pytest

from purport.ingest.feedback.read import read_feedback
from purport.model.errors import PurportError
from purport.model.feedback import Action, Event, Judgment

GRADED = [Judgment("oak desk", "007", 2), Judgment("oak desk", "8", 0), Judgment("-café", "9", 1)]
NOON = datetime(2024, 3, 25, 12, tzinfo=UTC).timestamp()
QRELS = "# graded\n1 0 007 2\n1\tQ0\t8\t0\n\n2 0 9 1\n"


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.fixture
def read(tmp_path):
    def read(text, topics=None, **options):
        (tmp_path / "file").write_bytes(text if isinstance(text, bytes) else text.encode())
        (tmp_path / "topics").write_text(topics or "")
        return list(read_feedback(tmp_path / "file", tmp_path / "topics" if topics else None, **options))

    return read


JUDGMENTS = {
    "quepid": "query,docid,rating\nunrated,,\noak desk,007,2.0\noak desk,8,0.0\noak desk,10,\n -café,9,1.0",
    "quepid book": "query,docid,Ann,Bo\noak desk,007,1,3\noak desk,8,,0\n-café,9,1,\n-café,10,,\n",
    "quepid json": json.dumps(
        {"queries": [{"query": "oak desk", "ratings": {"007": 2, "8": 0}}, {"query": "-café", "ratings": {"9": 1}}]}
    ),
    "excel": "\ufeffSearch Term;Product ID;Relevance\r\noak\xa0desk;007;2,0\r\noak desk;8;0\r\n-café;9;1\r\n",
    "labels": "query\tproduct_id\tlabel\noak desk\t007\tExact\noak desk\t8\tIrrelevant\n-café\t9\tPartial\n",
    "gains": lines({"query": "oak desk", "gains": {"007": 2, "8": 0}}, {"query": "-café", "gains": {"9": 1}}),
    "listed": lines(
        {"query": "oak desk", "ratings": [{"docId": "007", "rating": "2"}, {"docId": 8, "rating": 0}]},
        {"query": "-café", "ratings": [{"docId": 9, "rating": 1}]},
    ),
    "one a line": lines(*({"query": one.query, "doc_id": one.product, "grade": one.grade} for one in GRADED)),
}


@pytest.mark.parametrize("text", JUDGMENTS.values(), ids=JUDGMENTS)
def test_judgments(read, text):
    assert read(text) == read(gzip.compress(text.encode())) == GRADED


@pytest.mark.parametrize(
    "topics",
    [
        "1\toak desk\n2\t-café\n",
        '"1","oak desk"\n"2.0","-café"\n',
        "1:oak desk\n2 -café\n",
        "query_id,query\n1,oak desk\n2,-café\n",
        lines({"_id": "1", "text": "oak desk"}, {"_id": "2", "text": "-café"}),
        "<top>\n<num> Number: 1\n<title> oak desk\n<desc> A desk.\n</top>\n<top><num>2</num><title>-café</title></top>",
        '<topics><topic number="1"><query>oak desk</query></topic><topic number="2"><query>-caf&#233;</query></topic>',
    ],
)
def test_qrels_with_topics(read, topics):
    assert read(QRELS, topics) == GRADED


CLICKS = {
    "query,id\ndesk,7\n": [Event("desk", "7")],
    "user,query,id,time\n1,desk,7.0,2024-03-25 12:00:00.000\n": [Event("desk", "7", time=NOON, client="1")],
    "user_id,session,q,sku\nguest,s1,desk,7\n": [Event("desk", "7", client="s1")],
    "id,keyword,product_id,event,rank\n1,desk,7,Add To Cart,3\n2,desk,7,hover,3\n": [
        Event("desk", "7", Action.CART, position=3)
    ],
    'query,clicked_id,shown\ndesk,7,"[""6"", ""7""]"\ndesk,7,6|7\n': [Event("desk", "7", shown=("6", "7"))] * 2,
    "query,id,clicked\ndesk,6,0\ndesk,7,true\n": [Event("desk", "6", Action.IMPRESSION), Event("desk", "7")],
    "query,id,clicks,orders\ndesk,7,12,2\n": [
        Event("desk", "7", count=12),
        Event("desk", "7", Action.PURCHASE, count=2),
    ],
    "user,query,id,position,rating\n1,desk,7,2,4.5\n": [Event("desk", "7", client="1", position=2)],
}


@pytest.mark.parametrize(("text", "events"), CLICKS.items())
def test_click_logs(read, text, events):
    assert read(text) == events


@pytest.mark.parametrize(
    "written",
    ["2024-03-25T13:00:00+01:00", "1711368000", "1711368000000", "25.03.2024 12:00", "3/25/2024 12:00 PM", "45376.5"],
)
def test_times(read, written):
    assert read(f"query,id,timestamp\ndesk,7,{written}\n")[0].time == NOON


def test_a_later_date_or_an_option_settles_day_and_month(read):
    doubtful, third_of_april = "query,id,date\ndesk,7,03/04/2024\n", datetime(2024, 4, 3, tzinfo=UTC).timestamp()
    assert read(doubtful, dates="dmy")[0].time == third_of_april
    assert third_of_april in [event.time for event in read(doubtful + "desk,7,25/03/2024\n")]


def ubi_event(action, **rest):
    attributes = {"position": {"ordinal": 2}, "object": {"object_id": 7}}
    return {"action_name": action, "timestamp": "2024-03-25T12:00:00Z", "event_attributes": attributes, **rest}


@pytest.mark.parametrize("hits", ["query_response_hit_ids", "query_response_object_ids"])
def test_ubi_events_are_joined_to_their_queries(read, hits):
    query = {"query_id": "q", "user_query": "desk", "client_id": "ann", hits: ["6", "7"]}
    events = [ubi_event("purchase", client_id="ann"), ubi_event("click", query_id="q", client_id="another name")]
    expected = [Event("desk", "7", act, NOON, "ann", 2, ("6", "7"), "q") for act in (Action.CLICK, Action.PURCHASE)]
    for found in (read(lines(query, *events)), read(lines(*events, query)), read(lines(*events), lines(query))):
        assert sorted(found, key=lambda event: event.action) == expected


def test_the_odd_broken_line_is_left_out_and_told(read):
    notes = []
    assert len(read("query,id,position\ndesk,7,first\n" + "desk,7,1\n" * 40, notes=notes)) == 40
    assert notes == ["line 2 was left out: the position is 'first', which is not a number."]


FAULTS = {
    "": "file: the file is empty",
    "query,docid,rating\ndesk,7,\n": "no judgments or clicks: line 2 was left out: it holds no rating",
    "query,docid,rating\ndesk,7,good\n": "file:2: the grade is 'good'",
    "user,id\n1,7\n": "no column holds the query",
    "query,title\ndesk,Oak desk\n": "no column holds the product's id",
    "query,id\ndesk,4.00638E+12\n": "a spreadsheet has rounded",
    "query,id,date\ndesk,7,03/04/2024\n": "file:2: .* Add --dates dmy or --dates mdy",
    QRELS: "--topics",
    lines({"query": ["desk"], "id": 7}): "not a text",
    lines({"query": "desk", "gains": 3}): "the grades must be an object",
    lines(ubi_event("click", query_id="q")): "no query has its query_id",
    "query,id\ncafé,7\n".encode("cp1252"): "not UTF-8",
}


@pytest.mark.parametrize(("text", "message"), FAULTS.items())
def test_faults_are_named(read, text, message):
    with pytest.raises(PurportError, match=message):
        read(text)
