import pytest

from purport.catalogue.content_types import ContentTypes
from purport.catalogue.roles import detect_roles
from purport.model.roles import Overrides, Role
from purport.model.sentence import Kind
from purport.resources import load_lexicon
from support.office import profile_of

TYPES = ContentTypes(load_lexicon())


@pytest.mark.parametrize(
    ("value", "kind"),
    [
        ("calendar_event", "event"),
        ("text/calendar", "event"),
        ("IPM.Note", "message/email"),
        ("message/rfc822", "message/email"),
        ("SlackMessage", "message/chat"),
        ("image/svg+xml", "multimedia/image"),
        ("audio/mpeg", "multimedia/audio"),
        ("application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "document/spreadsheet"),
        ("application/vnd.google-apps.presentation", "document/slides"),
        ("text/plain; charset=utf-8", "document"),
        ("Buying Guide", "how-to"),
        ("application/zip", None),
        ("Picture Frames", None),
    ],
)
def test_the_kind_of_a_type_value(value, kind):
    assert TYPES.kind(value) == (kind and Kind.named(kind))


@pytest.mark.parametrize(
    ("name", "value", "role"),
    [
        ("from.emailAddress.address", "ann@example.com", Role.SENDER),
        ("toRecipients", ["Ann Lee"], Role.RECIPIENT),
        ("assignee", "Ann Lee", Role.RECIPIENT),
        ("owner_name", "Ann Lee", Role.AUTHOR),
        ("sharedWith", ["Ann Lee"], Role.SHARED_WITH),
        ("participants", ["Ann Lee"], Role.ATTENDEES),
        ("receivedDateTime", "2026-01-02T10:00:00Z", Role.SENT),
        ("updated_at", "2026-01-02T10:00:00Z", Role.MODIFIED),
        ("start.dateTime", "2026-01-02T10:00:00Z", Role.START),
        ("due_date", "2026-01-02", Role.DUE),
    ],
)
def test_a_role_in_an_office_is_none_in_a_shop(name, value, role):
    def roles(**others):
        return detect_roles(None, [{"title": "Plan", name: value, **others}], Overrides(), load_lexicon())

    assert roles(mimeType="application/pdf").of(role) == (name,)
    assert roles(price=9.5).of(role) == ()


def test_a_shops_types_and_authors_make_no_office():
    kinds = ["Calendar", "Video", "Novel", "Atlas", "Puzzle"]
    profile = profile_of([{"title": f"A {kind}", "type": kind, "author": "Ann Lee", "price": 9.5} for kind in kinds])
    assert not profile.vocabulary.is_mixed


def test_named_roles_outrank_the_detected_ones():
    item = {"title": "Plan", "x": "Ann Lee", "from": "Berlin", "art": "email", "updated": "2026-01-02"}
    roles = detect_roles(None, [item], Overrides({Role.SENDER: ("x",), Role.TYPE: ("art",)}), load_lexicon())
    assert (roles.of(Role.SENDER), roles.of(Role.TYPE), roles.whole_days) == (("x",), ("art",), ("updated",))
