"""What one tenant is told does not depend on what another one sells."""

import pytest

from purport.index.attach import attach
from purport.model.options import Options
from purport.rewrite import Rewriter
from support.site_requests import group, multi, term

FIELDS = ("tenant", "title", "brand", "color", "sku")
OURS = [("a", "Oak desk", "Acme", "brown", "AA-1001"), ("a", "Oak shelf", "Acme", "grey", "AA-1002")]
THEIRS = [
    ("b", f"Quantum {kind}", "Zorblax Labs", "Moonfrost", f"ZX-990{n}-Pro") for n, kind in enumerate(["desk"] * 3)
]


@pytest.fixture(scope="module")
def told(client, module_index_name):
    def catalogue(index, rows):
        lines = [line for row in rows for line in ({"index": {}}, dict(zip(FIELDS, row, strict=True)))]
        client.bulk(index=index, body=lines, refresh=True)
        rewriter = Rewriter(attach(client, index))
        return lambda body: rewriter.decide(
            body, lambda probe: client.search(index=index, body=probe), Options(interpretation=True)
        )

    return catalogue(f"{module_index_name}-alone", OURS), catalogue(f"{module_index_name}-shared", OURS + THEIRS)


@pytest.mark.parametrize("text", ["zorblax labs desk", "moonfrost desk", "zx9901pro", "quantom desk", "oak quantum"])
def test_the_interpretation_is_that_of_an_index_of_ones_own(told, text):
    body = {"query": group(must=multi(text, FIELDS[1:], operator="and"), filter=term("tenant", "a"))}
    alone, shared = (decide(body).interpretation for decide in told)
    assert alone["text"] == text
    assert shared == alone
