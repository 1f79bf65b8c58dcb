"""One thing that is read from every product, such as its sizes or its codes."""

from typing import Protocol, TypeVar

from purport.model.json import Json
from purport.model.product import Product

Found = TypeVar("Found")
Summary = TypeVar("Summary", covariant=True)


class Aspect(Protocol[Found, Summary]):
    """Built from the lexicon. `read` and `facts` keep no state, so a write through the proxy can call them alone."""

    def read(self, product: Product) -> Found: ...

    def facts(self, found: Found) -> Json:
        """Its part of a managed document's `purport` object."""

    def count(self, product: Product, found: Found) -> None: ...

    def summary(self) -> Summary:
        """Its part of the profile, from all that was counted."""
