"""Which engine a cluster is, and what it can do."""

from opensearchpy import AuthorizationException, NotFoundError, OpenSearch, RequestError

from purport.model.json import Json
from purport.model.profile import Dialect

_OPENSEARCH_KNN = {"knn": {"purport_probe": {"vector": [1.0], "k": 1}}}
_ELASTICSEARCH_KNN = {"knn": {"field": "purport_probe", "query_vector": [1.0], "num_candidates": 1}}
_NO_INDEX = "purport-matches-nothing-*"


def detect(client: OpenSearch) -> Dialect:
    """Asks the cluster to parse a k-NN query, which needs no monitor rights and proves more than a plugin list."""
    try:
        version = client.info()["version"]
    except (AuthorizationException, NotFoundError):
        return _from_syntax(client)
    major, minor = (int(part) for part in version["number"].split(".")[:2])
    if version.get("distribution") == "opensearch":
        return Dialect("opensearch", (major, minor), parses(client, _OPENSEARCH_KNN))
    return Dialect("elasticsearch", (major, minor), parses(client, _ELASTICSEARCH_KNN))


def has_ubi(client: OpenSearch) -> bool:
    """Whether every node takes `ext.ubi`. The plugin logs any search that has it, so the list is asked first."""
    try:
        rows = client.cat.plugins(format="json", h="name,component")
    except AuthorizationException:
        return parses(client, {"match_none": {}}, ext={"ubi": {}})
    nodes = {row["name"] for row in rows if "ubi" in row["component"].split("-")}
    return bool(nodes) and nodes == {row["name"] for row in rows}


def _from_syntax(client: OpenSearch) -> Dialect:
    """The oldest version that the accepted syntax allows, for a cluster that will not say what it is."""
    if parses(client, _OPENSEARCH_KNN):
        return Dialect("opensearch", (2, 0), has_knn=True)
    if parses(client, _ELASTICSEARCH_KNN):
        return Dialect("elasticsearch", (8, 12), has_knn=True)
    # Both engines grew from this version, so its requests suit either.
    return Dialect("elasticsearch", (7, 10))


def parses(client: OpenSearch, query: Json, **rest: Json) -> bool:
    try:
        client.search(index=_NO_INDEX, body={"size": 0, "query": query, **rest})
    except (AuthorizationException, NotFoundError):
        return True  # the body is parsed before rights and indexes are looked at
    except RequestError:
        return False
    return True
