"""Answers and entities from one given document. The cluster's part is in test_questions_live.py."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.model.options import Options
from purport.model.profile import Profile
from purport.model.roles import PriceField, Role, Roles
from purport.model.schema import Field
from purport.model.scope import Scope
from purport.render.target import Target
from purport.resources import load_lexicon
from purport.results.documents import is_returned
from purport.results.passages import LONGEST_SENTENCE
from purport.results.reader import ResultReader
from purport.rewrite import Rewriter

READER, REWRITER = ResultReader(load_lexicon()), Rewriter()
FIELDS = {Role.TITLE: ("title",), Role.DESCRIPTION: ("body",), Role.COLOUR: ("color",), Role.AUTHOR: ("author",)}
SCHEMA = {name: Field(name, "keyword", name) for name in ("depth_cm", "seat_depth", "specs.name", "specs.value")}
OFFICE = Profile(schema=SCHEMA, roles=Roles(FIELDS))


def read(query, *sources, profile=OFFICE, options=Options(answer=True)):  # noqa: B008
    reply = {"hits": {"hits": [{"_id": str(at), "_source": source} for at, source in enumerate(sources)]}}
    return READER.read({}, REWRITER.plan(query), Target(profile, Scope(())), lambda _: reply, options)


def marked(query, *sources, **options):
    answer = read(query, *sources, **options)["answer"]
    assert answer is None or answer["passage"][answer["start"] : answer["end"]] == answer["text"]
    return answer and answer["text"]


IN_TEXT = [
    ("who acquired Contoso", "Last year Fabrikam Ltd acquired Contoso.", "Fabrikam Ltd"),
    ("who acquired Contoso", "Contoso was bought in 2020 by Tail & Wing.", "Tail & Wing"),
    ("who acquired Contoso", "Contoso acquired Fabrikam.", None),
    ("who acquired Contoso", "Fabrikam has not acquired Contoso.", None),
    ("who did Contoso acquire", "Fabrikam, of Leeds, was acquired by Contoso.", "Fabrikam"),
    ("who did Contoso acquire", "Contoso was acquired by Fabrikam.", None),
    ("who acquired Contoso", "Fabrikam Acquires Contoso In Record Deal", "Fabrikam"),
    ("who founded Acme", "Acme's founder, Jane Doe, met Tom Baker.", "Jane Doe"),
    ("who founded Acme", "Tom Baker met Acme founder Jane Doe.", "Jane Doe"),
    ("who founded Acme", "Jane Doe is the founder of Acme.", "Jane Doe"),
    ("who founded Acme", "Initech's founder, Tom Baker, visited Acme.", None),
    ("who founded Acme", "Acme's founder met Tom Baker.", None),
    ("who owns the bakery", "The owner of the bakery is Jane Doe.", "Jane Doe"),
    ("who is the founder of Acme", "Acme was founded by Jane Doe.", "Jane Doe"),
    ("who is Acme's founder", "Jane Doe founded Acme with a loan from Tom Baker.", "Jane Doe"),
    ("which company did Jane Doe found", "Jane Doe, the founder of Acme, spoke.", "Acme"),
    ("who won the award", "Congratulations to Jane Doe, who won the award.", "Jane Doe"),
    ("who approved the plan", "The plan was approved by the board on Monday, said Tom Baker.", None),
    ("when did Acme open the plant", "Acme was founded in 1990 and opened the plant in 2004.", "2004"),
    ("how long is the cord", "It has a 3-year warranty and a 6 ft cord.", "6 ft"),
    ("who is the CEO of Acme", "Acme CEO Jane Doe met Tom Baker of Initech.", "Jane Doe"),
    ("where was Jane Doe born", "Jane Doe lives in Paris. She was born in Ghent.", "Ghent"),
    ("who is the treasurer", "Our treasurer is Dr. Ann O'Neill.", "Ann O'Neill"),
    ("where is the fair", "The fair is in São Paulo this year.", "São Paulo"),
    ("where is the printer", "The printer stands in room 12.", "room 12"),
    ("when is the fair", "🎪 The fair opens on Friday, 3 May 2024.", "Friday, 3 May 2024"),
    ("when is the fair", "The fair has 2000 stalls.", None),
    ("how much is the fair", "Entry to the fair is €12.50 for 2 people.", "€12.50"),
    ("how many stalls does the fair have", "The fair has 3 halls and 240 stalls.", "240 stalls"),
    ("how long is the fair", "The fair runs for three days.", "three days"),
    ("why was the fair moved", "The fair was moved because of floods. It was wet.", "because of floods"),
    ("why was the fair moved", "The fair was moved to June.", None),
    ("how do I clean the oven", "<p>To clean the oven, let it cool.</p><p>Wipe it.</p>Done.", "let it cool. Wipe it."),
    ("when is the regatta", "The fair opens on 3 May.", None),
]
OF_PRODUCTS = [
    ("how wide is the oak desk", {"title": "Oak Desk 30 in. H x 48 in. W"}, "48 in. W"),
    ("how tall is the oak desk", {"title": "Oak Desk", "body": "Width: 120 cm. Height: 75 cm."}, "Height: 75 cm"),
    ("how tall is the oak desk", {"title": "Oak Desk 48 in."}, None),
    ("how wide is the hose", {"title": "Hose 25 ft."}, None),
    ("how deep is the oak desk", {"title": "Oak Desk", "depth_cm": 60}, "60"),
    ("how deep is the chair", {"title": "Chair", "seat_depth": 40}, None),
    ("how heavy is the chair", {"title": "Chair", "specs": [{"name": "Net weight", "value": "4 kg"}]}, "4 kg"),
    ("how heavy is the chair", {"title": "Chair", "specs": [{"name": "Weight capacity", "value": "90 kg"}]}, None),
    ("how much does the ladder weigh", {"title": "Ladder with 300 lb. Capacity"}, None),
    ("how much does the ladder weigh", {"title": "Ladder", "body": "Holds 150 kg. It weighs 9 kg."}, "9 kg"),
    ("how much ram does the laptop have", {"title": "Laptop 256 GB SSD 8 GB RAM"}, "8 GB"),
    ("what colour is the oak desk", {"title": "Oak Desk with White Legs", "color": ["Brown", "Grey"]}, "Brown, Grey"),
    ("what colour is the lamp", {"title": "Lamp in Navy Blue"}, "Navy Blue"),
    (
        "how do I fit a tap",
        {"title": "Fit a tap", "body": "Shut off the water. Remove the tap"},
        "Shut off the water. Remove the tap",
    ),
    ("who wrote the handbook", {"title": "Handbook", "author": "Ann Lee"}, "Ann Lee"),
]


@pytest.mark.parametrize(("query", "text", "expected"), IN_TEXT)
def test_answers_in_a_text(query, text, expected):
    assert marked(query, {"title": "Notes", "body": text}) == expected


@pytest.mark.parametrize(("query", "product", "expected"), OF_PRODUCTS)
def test_answers_about_a_product(query, product, expected):
    assert marked(query, product) == expected


def test_another_product_does_not_answer_for_the_one_named():
    assert (
        marked(
            "how wide is the Arlo oak writing desk",
            {"title": "Arlo Oak Writing Desk"},
            {"title": "Oak Writing Desk 48 in. W"},
        )
        is None
    )


def test_the_price_is_the_one_that_this_shopper_pays():
    price = PriceField("prices.cents", 100, "prices", {"prices.group": "retail"})
    shop = Profile(roles=Roles(FIELDS, (price,), "EUR"))
    desk = {"title": "Oak Desk", "prices": [{"group": "trade", "cents": 9000}, {"group": "retail", "cents": 12050}]}
    assert marked("how much is the oak desk", desk, profile=shop) == "120.50 EUR"


def test_a_huge_document_gives_a_short_passage():
    body = "Nothing happened. " * 2500 + "and so on " * 300 + "the fair opens on 3 May " + "and on " * 1_000_000
    answer = read("when does the fair open", {"body": body})["answer"]
    assert answer["text"] == "3 May"
    assert len(answer["passage"]) <= LONGEST_SENTENCE


def test_entities_rank_by_nearness_and_leave_out_the_query():
    far = "The weather was fine and the coffee was good. " * 2
    notes = [
        {"body": f"We met Tom Becker. {far}The Orion audit is led by Priya Nair in Lisbon."},
        {"body": f"For the Orion audit, ask Priya. {far * 4} Then Ann Lee left."},
    ]
    entities = read("Orion audit", *notes, options=Options(entities=True))["entities"]
    assert [(one["kind"], one["label"], one["documents"]) for one in entities] == [
        ("person", "Priya Nair", 2),
        ("place", "Lisbon", 1),
        ("person", "Tom Becker", 1),
    ]


def test_a_label_is_no_instruction():
    assert marked("how do I fit a tap", {"title": "Fit a tap", "body": ["email", "Open the valve"]}) == "Open the valve"


def test_an_address_and_its_name_are_one_person():
    notes = [{"title": "Audit", "author": author} for author in ("ann.lee@example.com", "Ann Lee", "info@example.com")]
    entities = read("audit", *notes, options=Options(entities=True))["entities"]
    assert [(one["label"], one["documents"]) for one in entities] == [("Ann Lee", 2), ("info@example.com", 1)]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({}, True),
        ({"_source": "a"}, True),
        ({"_source": ["a.*"]}, True),
        ({"_source": {"excludes": ["a.c", "b"]}}, True),
        ({"stored_fields": ["x"], "_source": True}, True),
        ({"_source": False}, False),
        ({"_source": "false"}, False),
        ({"_source": ["title"]}, False),
        ({"_source": ["a.?"]}, False),
        ({"_source": {"exclude": "*.b"}}, False),
        ({"_source": {"includes": ["a.b"], "excludes": ["a"]}}, False),
        ({"stored_fields": []}, False),
        ({"script_fields": {}}, False),
    ],
)
def test_which_fields_a_request_returns(body, expected):
    assert is_returned("a.b", body) is expected


PIECES = re.split(
    " ", "the fair Fair acquired by was to because , . \n <p> 3 May 2024 $ 5 kg x in Ann O ' & : ¾ İ - of"
)


@given(st.sampled_from([row[0] for row in IN_TEXT + OF_PRODUCTS]), st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_is_marked_inside_its_passage(query, pieces):
    source = {"title": query, "body": " ".join(pieces)}
    assert marked(query, source, options=Options(answer=True, entities=True)) != ""
