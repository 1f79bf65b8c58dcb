"""The guard on addresses. Hosts with names are only ever judged; every request goes to a server of these tests."""

import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from purport.index.gallery import addresses
from purport.model.roles import Role, Roles
from purport.vision.fetch import Fetcher, is_allowed, shown
from purport.vision.limits import MAX_BYTES, BadPicture
from support.pictures import picture_host

HOSTS = ["cdn.shop.example", "*.img.example", "Media.example:8443", "[::1]:81"]
URLS = {
    "https://cdn.shop.example/a.jpg": True,
    "http://CDN.shop.example:80/a.jpg": True,
    "https://eu.img.example/a.jpg": True,
    "https://media.example:8443/a.jpg": True,
    "http://[::1]:81/a.jpg": True,
    "https://media.example/a.jpg": False,
    "https://cdn.shop.example:9200/a.jpg": False,
    "https://eu.img.example:9200/a.jpg": False,
    "https://img.example/a.jpg": False,
    "https://cdn.shop.example.other.example/a.jpg": False,
    "https://cdn.shop.example@other.example/a.jpg": False,
    "https://other.example\\@cdn.shop.example/a.jpg": False,
    "https://other.example/#.img.example": False,
    "https://other.example?cdn.shop.example": False,
    "ftp://cdn.shop.example/a.jpg": False,
    "file://cdn.shop.example/a.jpg": False,
    "http://[": False,
    "a.jpg": False,
}


@pytest.mark.parametrize(("url", "expected"), URLS.items())
def test_only_listed_hosts_are_allowed(url, expected):
    assert is_allowed(url, HOSTS) is expected


@given(st.text())
def test_nothing_is_allowed_by_default(rest):
    assert not is_allowed(f"http://{rest}", ())


def test_each_redirect_is_checked():
    with picture_host({"/a": b"other"}) as other:
        routes = {"/a": b"mine", "/moved": "/a", "/away": f"{other.url}/a", "/loop": "/loop"}
        with picture_host(routes) as mine:
            fetcher = Fetcher(mine.url, [mine.host])
            assert fetcher.read(f"{mine.url}/moved") == fetcher.read("a") == b"mine"
            causes = {
                "away": "not on an allowed",
                f"{other.url}/a": "not on an allowed",
                "loop": "redirects",
                "x": "404",
            }
            for address, cause in causes.items():
                with pytest.raises(BadPicture, match=cause):
                    fetcher.read(address)
    assert other.asked == []


@pytest.mark.parametrize(
    ("chunk", "pause", "seconds", "cause"), [(2**20, 0, 20, "larger than"), (1, 0.05, 0.3, "slow")]
)
def test_an_endless_answer_is_given_up(chunk, pause, seconds, cause):
    def endless(handler):
        handler.send_response(200)
        handler.end_headers()
        with suppress(OSError):
            while True:
                handler.wfile.write(bytes(chunk))
                time.sleep(pause)

    with picture_host({"/a": endless}) as host, pytest.raises(BadPicture, match=cause):
        Fetcher(host.url, [host.host], timeout=seconds).read("a")


def test_a_host_that_never_answers_is_left_alone():
    with picture_host({"/a": lambda handler: None}) as host:
        fetcher = Fetcher(host.url, [host.host])
        for _ in range(20):
            with pytest.raises(BadPicture):
                fetcher.read("a")
    assert len(host.asked) == 8


def test_files_are_read_only_where_that_is_allowed(tmp_path):
    root = tmp_path / "shop"
    root.mkdir()
    (root / "in.png").write_bytes(b"in")
    (tmp_path / "out.png").write_bytes(b"out")
    (root / "link.png").symlink_to(tmp_path / "out.png")
    with (root / "huge.png").open("wb") as huge:
        huge.truncate(MAX_BYTES + 1)
    assert Fetcher(str(root), (), "anywhere").read("../out.png") == b"out"
    assert Fetcher(str(root), (), "inside").read("in.png") == b"in"
    for address in (
        "../out.png",
        "/%2e%2e/out.png",
        str(tmp_path / "out.png"),
        "link.png",
        "huge.png",
        "none.png",
        ".",
        "a\0.png",
    ):
        with pytest.raises(BadPicture):
            Fetcher(str(root), (), "inside").read(address)
    with pytest.raises(BadPicture, match="is a file"):
        Fetcher(str(root), ()).read("in.png")


@pytest.mark.parametrize("files", ["inside", "anywhere"])
@pytest.mark.parametrize(
    "address", ["/media/a b.png", "media/a%20b.png", "media\\a b.png", "file://{}/media/a%20b.png"]
)
def test_a_path_may_be_written_as_on_the_web(tmp_path, address, files):
    (tmp_path / "media").mkdir()
    (tmp_path / "media" / "a b.png").write_bytes(b"in")
    assert Fetcher(str(tmp_path), (), files).read(address.format(tmp_path)) == b"in"


def test_hosts_may_be_listed_with_commas_or_as_urls():
    hosts = ["https://a.example/, b.example,"]
    assert [is_allowed(f"https://{name}.example/a.jpg", hosts) for name in "abc"] == [True, True, False]


def test_messages_hold_no_secrets():
    assert shown("https://me:secret@cdn.example/a.jpg?signature=secret") == "https://cdn.example/a.jpg"


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("red rose, large.jpg", ["red rose, large.jpg"]),
        ("a.jpg, b.PNG|c.webp", ["a.jpg", "b.PNG", "c.webp"]),
        ("https://a.example/w_3,h_3/1, https://a.example/2", ["https://a.example/w_3,h_3/1", "https://a.example/2"]),
        ("a.tif, b.bmp|c\nd", ["a.tif", "b.bmp", "c", "d"]),
        ('["a, 1.jpg", "https:\\/\\/a.example\\/b"]', ["a, 1.jpg", "https://a.example/b"]),
        ("['a.jpg', \"men's.jpg\"]", ["a.jpg", "men's.jpg"]),
        ("[]", []),
        (["a.jpg", "", None, 3, "a.jpg"], ["a.jpg"]),
        ("data:image/jpeg;base64,AAAA", ["data:image/jpeg;base64,AAAA"]),
    ],
)
def test_a_cell_may_hold_several_addresses(value, expected):
    assert addresses({"image": value}, Roles({Role.IMAGE: ("image",)})) == expected
