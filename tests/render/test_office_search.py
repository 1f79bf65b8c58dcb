import msgspec
import pytest
from opensearchpy import helpers

from purport.cli.demo.office import SEARCHES, USER, office_items
from purport.index.attach import attach
from purport.index.choices import Choices
from purport.index.load import load_index
from purport.index.profiles import load_profile
from purport.index.user import User
from purport.ingest.read import CatalogueFile
from purport.model.options import Options
from purport.model.settings import Settings
from purport.rewrite import Rewriter
from support.office import WEDNESDAY

NO_PARSER = Settings(off=frozenset({"parser"}))


def searcher(client, index, profile):
    rewriter = Rewriter(profile, NO_PARSER)

    def search(text, only=None, **options):
        words = {"multi_match": {"query": text, "fields": ["title^3", "body"]}}
        body = {"query": {"bool": {"must": words, "filter": [only] if only else []}}}
        options = Options(**{"now": WEDNESDAY, "interpretation": True} | options)
        outcome = rewriter.decide(body, lambda probe: client.search(index=index, body=probe), options)
        hits = client.search(index=index, body=outcome.body)["hits"]["hits"]
        return [hit["_source"]["title"] for hit in hits], [chip["kind"] for chip in outcome.interpretation["readings"]]

    return search


@pytest.fixture(scope="module")
def managed(client, module_index_name, tmp_path_factory):
    path, name = tmp_path_factory.mktemp("office") / "office.jsonl", f"{module_index_name}-managed"
    path.write_bytes(msgspec.json.Encoder().encode_lines(office_items(WEDNESDAY)))
    load_index(client, name, CatalogueFile(path), Choices(vectors=False), User())
    return searcher(client, name, load_profile(client, name))


FIELDS = ("title", "mime", "from", "to", "owner", "received", "due", "team")
ITEMS = [
    ("Lease", "message/rfc822", "julia.meyer@example.com", "ann@example.com", None, "2026-03-17T23:30:00Z", None, "a"),
    (
        "Rent",
        "message/rfc822",
        "Juliana Roy <jr@example.com>",
        "jo.ann@example.com",
        None,
        "2026-03-17T12:00:00Z",
        None,
        "a",
    ),
    ("Plan", "application/pdf", None, None, "Julia Meyer", None, "2026-03-18", "a"),
    ("Keys", "image/png", None, None, "Will Núñez", None, "2026-03-19", "a"),
    ("Secret", "image/png", None, None, "Zorbek Tash", None, None, "b"),
]


@pytest.fixture(scope="module")
def attached(client, module_index_name):
    name = f"{module_index_name}-attached"
    types = {"title": "text", "received": "date", "due": "date"}
    properties = {field: {"type": types.get(field, "keyword")} for field in FIELDS}
    client.indices.create(index=name, body={"mappings": {"properties": properties}})
    helpers.bulk(client, (dict(zip(FIELDS, item, strict=True)) for item in ITEMS), index=name, refresh=True)
    return searcher(client, name, attach(client, name))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (SEARCHES["A whole request"], "Eiffel tower at dusk"),
        (SEARCHES["Sender and time"], "Copenhagen office lease"),
        (SEARCHES["The kind asked for"], "Studio equipment guide"),
        (SEARCHES["Looking forward"], "Launch review"),
        (SEARCHES["Who I am"], "Sign the Copenhagen lease"),
        (SEARCHES["A vague date"], "Roadmap"),
        (SEARCHES["A person"], "Julia Meyer"),
        ("my next meeting", "Budget review"),
        ("my last meeting", "Roadmap workshop"),
        ("the latest email from Peter", "Copenhagen office lease"),
    ],
)
def test_the_demos_requests_find_their_item(managed, text, first):
    assert managed(text, user=USER)[0][0] == first


@pytest.mark.parametrize(
    ("text", "options", "titles"),
    [
        ("emails from julia", {}, ["Lease"]),
        ("anything from Julia Meyer", {}, ["Lease", "Plan"]),
        ("emails not from Julia", {}, ["Rent"]),
        ("pictures by will núñez", {}, ["Keys"]),
        ("emails from Quillon", {}, []),
        ("emails sent to me", {"user": "ann@example.com"}, ["Lease"]),
        ("emails sent to me", {}, ["Lease", "Rent"]),
        ("emails sent to me", {"user": '.*" ~(ann) \\ <1-9> @'}, []),
        ("emails from today", {"time_zone": "Europe/Berlin"}, ["Lease"]),
        ("emails from yesterday", {"time_zone": "America/Chicago"}, ["Lease", "Rent"]),
        ("anything due today", {"time_zone": "America/Chicago"}, ["Plan"]),
    ],
)
def test_an_attached_index_of_keywords_and_mime_types(attached, text, options, titles):
    assert sorted(attached(text, **options)[0]) == titles


def test_a_chip_tells_of_no_person_that_the_site_hides(attached):
    assert attached("zorbek pictures", only={"term": {"team": "b"}}) == (["Secret"], ["person", "intent"])
    assert attached("zorbek pictures", only={"term": {"team": "a"}}) == ([], ["intent"])


MAIL = [
    ("Lunch with Zorbek and Quillon", "rajiv.menon@example.com", 0, "a"),
    ("Rent", "noreply@flynorse.com", 30, "a"),
    ("Porto beach.jpg", "bo@example.com", 90, "a"),
    ("End of year review", "bo@example.com", 120, "a"),
    ("Migration from Jira to Linear", "bo@example.com", 120, "a"),
    ("Merger", "Zorbek Tash <zt@example.com>", 0, "b"),
]


@pytest.fixture(scope="module", params=[1, 1000], ids=["seconds", "milliseconds"])
def archive(request, client, module_index_name):
    """Addresses are only in text fields, and dates are plain numbers."""
    name = f"{module_index_name}-archive-{request.param}"
    types = {"title": "text", "from": "text", "to": "text", "date": "long", "team": "keyword"}
    client.indices.create(index=name, body={"mappings": {"properties": {key: {"type": types[key]} for key in types}}})
    rows = (
        (title, sender, "ann@example.com", int(WEDNESDAY.timestamp() - days * 86400) * request.param, team)
        for title, sender, days, team in MAIL
    )
    helpers.bulk(client, (dict(zip(types, row, strict=True)) for row in rows), index=name, refresh=True)
    return searcher(client, name, attach(client, name))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("emails from Rajiv", "Lunch with Zorbek and Quillon"),
        ("emails from Rajiv Menon today", "Lunch with Zorbek and Quillon"),
        ("emails from flynorse", "Rent"),
        ("emails from last month", "Rent"),
        ("emails from Zorbek", "Merger"),
        ("end of year review", "End of year review"),
        ("migration from Jira to Linear", "Migration from Jira to Linear"),
        ("emails about the beach", "Porto beach.jpg"),
        ("emails from Rajiv not about rent", "Lunch with Zorbek and Quillon"),
    ],
)
def test_an_archive_of_bare_addresses_and_epochs(archive, text, title):
    assert archive(text)[0] == [title]


@pytest.mark.parametrize(
    "text", ["emails from {}", "emails not from {}", "{} rent emails", "photos from {}", "emails with {}", "{}'s rent"]
)
def test_a_name_that_only_hidden_items_list_is_like_one_that_none_lists(archive, text):
    hidden, unlisted = (archive(text.format(name), only={"term": {"team": "a"}}) for name in ("Zorbek", "Quillon"))
    assert hidden == unlisted
