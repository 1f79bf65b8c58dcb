import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.cli.demo.office import USER, office_items
from purport.model.limits import Limit, Order
from purport.model.options import Options
from purport.model.sentence import Person, Wanted
from purport.model.settings import Settings
from purport.rewrite import Rewriter
from purport.understand.parser import load_parser
from support.office import WEDNESDAY, profile_of

OPTIONS = Options(user=USER, now=WEDNESDAY, time_zone="Europe/Berlin")
NO_PARSER = Settings(off=frozenset({"parser"}))
OFFICE = Rewriter(profile_of(list(office_items(WEDNESDAY))), NO_PARSER)
TITLES = ["Oak picture frame", "4K video camera", "Mesh task chair", "Cork message board", "Wall calendar 2027"]
PRODUCTS = [
    {"title": title, "price": 20.5, "type": "product", "released": "2026-03-01", "author": "Jon Klassen"}
    for title in [*TITLES, "I Want My Hat Back", "Call of Duty", "Alice Madness Returns", "How to Train a Puppy"]
]
PAGES = [{"title": "Fitting a toilet", "type": "guide"}, {"title": "Sending things back", "type": "help_page"}]
SHOP = Rewriter(profile_of(PRODUCTS))
SHOP_WITH_PAGES = Rewriter(profile_of(PRODUCTS + PAGES))
MEDIA = [{"title": "Sawing safely", "type": kind, "released": "2026-03-01"} for kind in ("video", "pdf", "event")]
SHOP_WITH_MEDIA = Rewriter(profile_of(PRODUCTS + PAGES + MEDIA), NO_PARSER)
EVERYTHING = Rewriter(profile_of([*PRODUCTS, *office_items(WEDNESDAY)]), NO_PARSER)


def read(text, rewriter=OFFICE):
    """The words that are left, then the label of each condition."""
    plan = rewriter.plan(text, OPTIONS)
    meanings = (reading.meaning for reading in plan.readings)
    return " | ".join(
        [plan.words(), *(str(one) for one in meanings if isinstance(one, Wanted | Person | Limit | Order))]
    )


def cases(table):
    return [tuple(part.strip() for part in line.split("=>")) for line in table.strip().splitlines()]


REQUESTS = """
I need the picture of the tower I shared with Julia => tower | type: image | sender: me | shared with: Julia
document with a picture of a video camera => picture of a video camera | type: document
budget meeting slides => budget meeting | type: slides
email about the board meeting => board meeting | type: email
todo call the bank => call the bank | type: task
photos and videos of the fair => fair | type: image or video
would you rustle up the slides about drains => drains | type: slides
the contract with the caterers => contract caterers | type: document
did Marta Jiménez email me? => | sender: Marta Jiménez | type: message | recipient: me
emails from ben to thulani about overtime => overtime | type: email | sender: ben | recipient: thulani
mail from Ana de la Cruz or Mr O'Neil => | type: email | sender: Ana de la Cruz or O'Neil
email from anna.berg@example.com => | type: email | sender: anna.berg@example.com
the pdf I was sent by Mirela => | type: pdf | recipient: me | sender: Mirela
the doc Akosua and Piet wrote => | type: document | author: Akosua | author: Piet
the deck Ngozi polished => | type: slides | author: Ngozi
tasks assigned to me by Isabel => | type: task | recipient: me | sender: Isabel
does Kasimir have any meetings => | with: Kasimir | type: event
Nadia's photos => | with: Nadia | type: image
my next meeting with Tom => | with: me | soonest first | type: event | with: Tom
photos from Lisbon => Lisbon | type: image
a photo of Julia => Julia | type: image
meeting with investors => investors | type: event
email about the shared drive => shared drive | type: email
what is Julia's number => Julia | type: person
who is Tom Becker => Tom Becker | type: person
where does Anatoly sit => Anatoly | type: person
sven olsson phone => sven olsson | type: person
which person looks after the archive => archive | type: person
the snapshot I sent Tiberius => | type: image | sender: me | recipient: Tiberius
mail around 0001-01-02 => 0001-01-02 | type: email
how do I reach kenji => kenji | type: person
emails not from Peter => | type: email | not sender: Peter
photos I didn't share with Julia => | type: image | not shared with: Julia
didn't Peter send me an email => | sender: Peter | recipient: me | type: email
budget except spreadsheets => budget | not type: spreadsheet
meeting room projector => meeting room projector
anything on the sales call => sales call
who acquired Brightwell in 2021 => acquired Brightwell in 2021
photos from the March offsite => March offsite | type: image
the Q3 budget spreadsheet => Q3 budget | type: spreadsheet
message about tomorrow's demo => tomorrow's demo | type: message
meeting with April => | type: event | with: April
show me => show me
last will => last will
help desk => help desk
emails from Peter and Julia => | type: email | sender: Peter or Julia
emails to Peter, Tom or Julia => | type: email | recipient: Peter or Tom or Julia
what's on tomorrow => | type: event | start: 19 Mar 2026
julia tomorrow => | with: julia | date: 19 Mar 2026
annual report => annual report | type: document
email about this year's budget => year's budget | type: email
"""


@pytest.mark.parametrize(("text", "expected"), cases(REQUESTS))
def test_an_office_request(text, expected):
    assert read(text).strip() == expected


TIMES = """
emails from yesterday => date: 17 Mar 2026
emails from last Tuesday => date: 17 Mar 2026
emails from today => date: 18 Mar 2026
meetings two days from today => start: 20 Mar 2026
emails on Friday => date: 13 Mar 2026
meetings on Friday => start: 20 Mar 2026
was there a meeting on Friday => start: 13 Mar 2026
tasks due on Monday at 3pm => due: 23 Mar 2026
tasks that were due on Monday => due: 16 Mar 2026
tasks created on Monday => date: 16 Mar 2026
photos taken in May => date: 1 May 2025 to 31 May 2025
meetings in May => start: 1 May 2026 to 31 May 2026
photos from a week ago => date: 8 Mar 2026 to 14 Mar 2026
photos from a few weeks ago => date: 11 Feb 2026 to 4 Mar 2026
meetings in two weeks => start: 29 Mar 2026 to 4 Apr 2026
mail from the second half of January => date: 16 Jan 2026 to 31 Jan 2026
mail from the end of last year => date: 1 Oct 2025 to 31 Dec 2025
mail from earlier this week => date: 16 Mar 2026 to 18 Mar 2026
recent mail => date: 16 Feb 2026 to 18 Mar 2026
mail in the last 30 days => date: 16 Feb 2026 to 18 Mar 2026
mail from last quarter => date: 1 Oct 2025 to 31 Dec 2025
mail since Monday => date: from 16 Mar 2026
mail before 2025 => date: until 31 Dec 2024
mail between 2 and 6 February => date: 2 Feb 2026 to 6 Feb 2026
mail from November to January => date: 1 Nov 2025 to 31 Jan 2026
mail on 4/2/2026 => date: 4 Feb 2026
mail on 2026-02-04 => date: 4 Feb 2026
meetings on the twenty-fifth => start: 25 Mar 2026
docs edited last weekend => modified: 14 Mar 2026 to 15 Mar 2026
docs not edited since January => not modified: from 1 Jan 2026
meetings a week from Friday => start: 27 Mar 2026
meetings between now and Friday => start: 18 Mar 2026 to 20 Mar 2026
mail from the first half of last year => date: 1 Jan 2025 to 30 Jun 2025
overdue tasks => due: until 17 Mar 2026
"""


@pytest.mark.parametrize(("text", "expected"), cases(TIMES))
def test_a_time_looks_the_way_of_its_sentence(text, expected):
    plan = OFFICE.plan(text, OPTIONS)
    assert [str(one.meaning) for one in plan.binding if isinstance(one.meaning, Limit)] == [expected]
    assert plan.words() == ""


def test_a_day_is_the_callers_own_even_when_the_clocks_change():
    options = Options(now=WEDNESDAY.replace(day=9), time_zone="America/New_York")
    limit = OFFICE.plan("mail from yesterday", options).binding[-1].meaning
    assert (limit.low, limit.high) == ("2026-03-08T00:00:00-05:00", "2026-03-09T00:00:00-04:00")


SHOPPING = """
I am looking for a waterproof jacket for less than $80 please => waterproof jacket | under $80
hi, do you have any kettles? => kettles
I need a ladder that I can use for painting => ladder for painting
what drill should i buy => drill
how do I install a toilet => install a toilet
return policy => return policy
frames added yesterday => frames | date: 17 Mar 2026
books released a few weeks ago => books | date: 11 Feb 2026 to 4 Mar 2026
books by Jon Klassen => books by Jon Klassen
new summer dresses => new summer dresses
what's new this week => | this week
can opener => can opener
i beam => i beam
hello kitty bag => hello kitty bag
I want my hat back => I want my hat back
I want my hat back poster => I want my hat back poster
how I met your mother => how I met your mother
hunting for teens => hunting for teens
the last days of Pompeii => the last days of Pompeii
"""


@pytest.mark.parametrize(("text", "expected"), cases(SHOPPING))
def test_a_shoppers_sentence(text, expected):
    assert read(text, SHOP).strip() == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("how do I install a toilet", "install a toilet | type: how-to"),
        ("what is your return policy", "return policy | type: service"),
        ("do you have toilets", "toilets | type: product"),
        ("can I return a drill", "return a drill | type: service"),
        ("toilet", "toilet"),
        ("alice madness returns", "alice madness returns"),
    ],
)
def test_a_shops_intent_only_ranks(text, expected):
    assert read(text, SHOP_WITH_PAGES) == expected
    assert SHOP_WITH_PAGES.plan(text).binding == ()


ONLY_PRODUCTS = """picture frame, video camera, task chair, message board, calendar 2027, wall calendar,
calendar for 2027, call of duty, black ops call of duty, diary of a zombie, compound miter saw, john deere set,
hair clips, window film,
crib and dresser set, advent calendar with drawers, dinner napkins for christmas, getting started with cnc,
it cosmetics cc cream"""


@pytest.mark.parametrize("rewriter", [SHOP, SHOP_WITH_PAGES, SHOP_WITH_MEDIA, EVERYTHING])
@pytest.mark.parametrize("text", [text.strip() for text in ONLY_PRODUCTS.split(",")])
def test_a_product_stays_a_product(text, rewriter):
    assert read(text, rewriter) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("videos about saws", "saws | type: video"),
        ("drill manual pdf", "drill manual | type: pdf"),
        ("videos from last week", " | type: video | date: 9 Mar 2026 to 15 Mar 2026"),
    ],
)
def test_a_shops_other_content_can_be_asked_for(text, expected):
    assert read(text, SHOP_WITH_MEDIA) == expected


def test_a_request_is_read_among_products():
    assert read("pictures of the harbour from Peter", EVERYTHING) == "harbour | type: image | sender: Peter"


def test_an_index_of_nothing_but_mail_needs_no_types():
    mail = Rewriter(profile_of([{"subject": "Lease", "from": "Ann Lee", "to": "Tom Becker"}]), NO_PARSER)
    assert read("emails from Ann about photos", mail) == "photos | sender: Ann"
    assert read("photos from Ann", mail) == "photos | sender: Ann"


def test_a_calendar_needs_no_types():
    event = {"summary": "Lease", "organizer": "Ann Lee", "attendees": ["Tom Becker"], "start": "2026-03-19T10:00:00Z"}
    calendar = Rewriter(profile_of([event]), NO_PARSER)
    assert read("meetings with Tom tomorrow", calendar) == " | with: Tom | start: 19 Mar 2026"
    assert read("anything in May", calendar) == " | start: 1 May 2026 to 31 May 2026"


def test_amounts_make_no_shop_of_an_office_and_overdue_needs_a_due_date():
    mail = {"subject": "Invoice", "from": "Ann Lee", "to": "Tom Becker", "price": 12.5, "date": "2026-03-01"}
    assert read("invoices from Ann that are overdue", Rewriter(profile_of([mail]), NO_PARSER)) == (
        "invoices overdue | sender: Ann"
    )


def test_with_no_identity_the_speaker_filters_nothing():
    plan = OFFICE.plan("my tasks")
    assert [str(one.meaning) for one in plan.binding] == ["type: task"]
    assert "who is searching" in OFFICE.explain("my tasks")["readings"][0]["unapplied"]


def test_the_parser_knows_a_verb_that_no_list_has():
    if load_parser() is None:
        pytest.skip("needs `purport parser`")
    text = "the workbook that Thulani manages for overtime"
    assert read(text, Rewriter(OFFICE.profile)) == "overtime | type: spreadsheet | author: Thulani"
    assert "author" not in read(text)


WORDS = sorted({word for table in (REQUESTS, TIMES, SHOPPING) for text, _ in cases(table) for word in text.split()})


@given(st.lists(st.sampled_from([*WORDS, "31", "999", "0", ",", "'s", "-", ":", "@", "٣"]), min_size=1, max_size=12))
def test_any_run_of_such_words_is_read_within_its_bounds(words):
    for rewriter in (OFFICE, SHOP, EVERYTHING):
        plan = rewriter.plan(" ".join(words), OPTIONS)
        assert all(0 <= one.first < one.last <= len(plan.text.words) for one in plan.readings)


def test_removing_a_kind_keeps_the_words_that_are_also_the_topic():
    [chip] = SHOP_WITH_PAGES.explain("return policy")["readings"]
    plan = SHOP_WITH_PAGES.plan("return policy", Options(remove=(chip["id"],)))
    assert (plan.words(), plan.readings) == ("return policy", ())
