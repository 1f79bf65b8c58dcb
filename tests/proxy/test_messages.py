"""Properties of the pieces that read what callers send."""

import base64
import gzip
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.proxy.guards.guard import Guard
from purport.proxy.search.envelopes import open_envelope
from purport.proxy.search.point_in_time import indexes_of
from purport.proxy.wire.messages import Refusal, Request
from purport.proxy.wire.route import Route

JSON = {"content-type": "application/json"}


def in_pieces(data, size):
    return iter([data[start : start + size] for start in range(0, len(data), size)])


@given(st.lists(st.binary(max_size=300), min_size=1, max_size=3), st.integers(1, 50))
def test_gzip_members_inflate_however_they_are_cut(members, size):
    raw = b"".join(gzip.compress(member * 400) for member in members)
    request = Request("POST", "/", "", {"content-encoding": "gzip"}, in_pieces(raw, size))
    assert request.content() == b"".join(member * 400 for member in members)
    assert request.body == raw


def test_body_too_large_to_read_can_still_be_sent_on():
    request = Request("POST", "/", "", {}, in_pieces(b"0123456789", 3))
    with pytest.raises(Refusal):
        request.content(limit=4)
    assert b"".join(request.body) == b"0123456789"


@pytest.mark.parametrize(("body", "zone"), [(b"{}", "Asia/Tokyo"), (b'{"ext":{"purport":{"time_zone":"UTC"}}}', "UTC")])
def test_headers_give_the_options_that_the_body_lacks(body, zone):
    headers = JSON | {"x-purport-user": "zo%C3%AB%40example.com", "x-purport-time-zone": "Asia/Tokyo"}
    request = Request("POST", "/a/_search", "", headers, body)
    [search] = open_envelope(request, Route.of(request)).searches
    assert (search.options.user, search.options.time_zone) == ("zoë@example.com", zone)


@given(st.integers(1, 60))
def test_guard_holds_back_the_end_of_a_refused_body_wherever_it_is_cut(size):
    body = b'{"index":{}}\n{}\n{"delete":{"_index":"st\\u0061te","_id":"1"}}\n'
    request, sent = Request("POST", "/_bulk", "", JSON, in_pieces(body, size)), []
    with pytest.raises(Refusal):
        sent.extend(Guard("state").admit(request, Route.of(request)).body)
    assert len(b"".join(sent)) < len(body)


@given(
    st.sampled_from(["/a/_search", "/_count", "/_msearch"]),
    st.text("q=&;sortmin_ce%{}", max_size=20),
    st.lists(st.sampled_from([b"{}", b"\n", b"[]", b'{"pit":1}', b'{"index":[1]}', b"\xff", b'{"sort":3}'])),
)
def test_any_search_is_opened_or_left_as_it_came(path, query, pieces):
    request = Request("POST", path, query, JSON, b"".join(pieces))
    with suppress(Refusal):
        envelope = open_envelope(request, Route.of(request))
        assert envelope is None or envelope.pack(envelope.searches) is request


@given(
    st.sets(st.from_regex(r"[a-z][a-z0-9_.-]{0,100}", fullmatch=True), min_size=1, max_size=3),
    st.sampled_from([7, 0x0161, 0x026162]),  # the last two look like short names
)
def test_point_in_time_names_its_indexes(names, context):
    uuid = b"\x16" + b"U" * 22
    rest = uuid + b"\x00" + uuid + b"\x00" + context.to_bytes(8) + uuid
    shards = b"\x01" + b"".join(bytes([len(name)]) + name.encode() + rest for name in names) + b"\x01" + uuid
    assert indexes_of({"id": base64.urlsafe_b64encode(shards).decode()}) == ",".join(sorted(names))
