"""Search by example through a real proxy."""

import base64
import io
from functools import reduce

import pytest

from purport.index.choices import Choices
from support.managed import load
from support.proxy import eventually, ids, running_proxy

TENANT = {"term": {"tenant": "a"}}


@pytest.fixture(scope="module")
def proxy(cluster_url, shop):
    with running_proxy(cluster_url) as proxy:
        yield proxy


def liking(like):
    return {"query": TENANT, "ext": {"purport": {"like": like}}}


def nested(levels):
    return reduce(lambda clause, _: {"bool": {"must": clause}}, range(levels), TENANT)


def test_the_api_and_an_ordinary_search_agree(proxy, shop):
    like = {"ids": ["linen"], "by": "sound"}
    answer = proxy("POST", f"/_purport/similar/{shop}", {"like": like, "query": TENANT, "_source": ["tenant"]}).json
    assert [hit["id"] for hit in answer["hits"]] == proxy("POST", f"/{shop}/_search", liking(like)).ids
    assert answer["hits"][0]["title"] == "Men blue striped linen shirt"
    assert answer["hits"][0]["source"].keys() == {"title", "category", "price", "tenant"}
    assert answer["total"] == proxy("POST", f"/{shop}/_count", liking(like)).json["count"]


def test_the_map_is_the_same_each_time(proxy, shop):
    first, again = (proxy("POST", f"/_purport/map/{shop}", {"text": "men", "query": TENANT}) for _ in range(2))
    assert first.body == again.body and len(first.json["groups"]) == 2


def test_an_alias_with_a_filter_hides_examples(client, proxy, shop):
    alias = f"{shop}-a"
    client.indices.put_alias(index=shop, name=alias, body={"filter": TENANT})
    eventually(lambda: proxy("POST", f"/_purport/similar/{alias}", {"like": {"ids": ["linen"]}}).status == 200)
    assert proxy("POST", f"/_purport/similar/{alias}", {"like": {"ids": ["theirs"]}}).status == 400
    assert b"anzibar" not in proxy("POST", f"/_purport/map/{alias}", {}).body


@pytest.mark.parametrize(
    ("like", "told"),
    [({"ids": ["theirs"]}, "can see no product"), ({"vector": [1, 2], "by": "sound"}, "dimension"), ({}, "needs one")],
)
def test_a_mistake_is_never_passed_through(proxy, shop, like, told):
    for path in (f"/{shop}/_search", f"/_purport/similar/{shop}", f"/_purport/map/{shop}"):
        answer = proxy("POST", path, liking(like))
        assert answer.status == 400 and told in str(answer.json["error"])


def test_an_index_that_is_not_attached_says_so(client, proxy, index_name):
    client.indices.create(index=index_name)
    for path in (f"/{index_name}/_search", f"/_purport/similar/{index_name}"):
        answer = proxy("POST", path, liking({"ids": ["1"]}))
        assert answer.status == 400 and "purport attach" in answer.json["error"]["reason"]


def test_one_bad_example_spares_the_rest_of_a_batch(proxy, shop):
    lines = [{}, liking({"ids": ["theirs"]}), {}, liking({"ids": ["boots"]})]
    bad, good = proxy("POST", f"/{shop}/_msearch", lines, {"content-type": "application/x-ndjson"}).json["responses"]
    assert bad["status"] == 400 and ids(good)[0] in ("work-boots", "her-boots", "gone")


@pytest.mark.parametrize(
    ("path", "body", "kind", "status"),
    [
        ("similar", {}, "application/json", 400),
        ("similar", {"like": {"ids": ["linen"]}, "size": 101}, "application/json", 400),
        ("similar", {"like": {"ids": ["linen"]}, "filter": TENANT}, "application/json", 400),
        ("similar", b"[]", "application/json", 400),
        ("similar", {"like": {"ids": ["linen"]}}, "text/plain", 415),
        ("similar", {"like": {"ids": ["linen"]}, "post_filter": nested(40)}, "application/json", 400),
        ("similar", {"like": {"ids": ["linen"]}, "post_filter": nested(400)}, "application/json", 400),
        ("similar", {"like": {"ids": ["linen"]}, "stats": ["x" * 2**22]}, "application/json", 413),
        ("map", {"text": "under $9 " * 500}, "application/json", 400),
        ("map", {"size": 501}, "application/json", 400),
        ("map", {"by": "smell"}, "application/json", 400),
        ("map", {"query": 7}, "application/json", 400),
    ],
)
def test_bad_requests(proxy, shop, path, body, kind, status):
    assert proxy("POST", f"/_purport/{path}/{shop}", body, {"content-type": kind}).status == status


def test_an_uploaded_picture_finds_its_product(client, proxy, index_name, tmp_path):
    images, drawing = pytest.importorskip("PIL.Image"), pytest.importorskip("PIL.ImageDraw")
    rows, uploads = [], {}
    for shape, price in (("ellipse", 90), ("rectangle", 20)):
        picture, upload = images.new("RGB", (200, 200), "white"), io.BytesIO()
        getattr(drawing.Draw(picture), shape)((40, 40, 160, 160), fill="navy")
        picture.save(tmp_path / f"{shape}.png")
        picture.crop((15, 10, 190, 180)).save(upload, "JPEG", quality=50)
        uploads[shape] = upload.getvalue()
        rows.append({"id": shape, "title": "Rug", "price": price, "image": f"{shape}.png"})
    load(client, index_name, tmp_path, rows, Choices())

    def upload(data, query=""):
        return proxy("POST", f"/_purport/similar/{index_name}{query}", data, {"content-type": "image/jpeg"})

    eventually(lambda: upload(uploads["ellipse"]).status == 200)
    for shape, data in uploads.items():
        assert upload(data).json["hits"][0]["id"] == shape
        body = {"ext": {"purport": {"like": {"picture": base64.b64encode(data).decode()}}}}
        assert proxy("POST", f"/{index_name}/_search", body).ids[0] == shape
    padded = base64.b64encode(uploads["ellipse"] + bytes(5 * 2**20)).decode()
    assert proxy("POST", f"/_purport/similar/{index_name}", {"like": {"picture": padded}}).status == 200
    limited = upload(uploads["ellipse"], "?text=like+this+under+$50").json
    assert [hit["id"] for hit in limited["hits"]] == ["rectangle"]
    assert upload(b"not a picture").status == 400
