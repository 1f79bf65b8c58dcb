"""What a search by example points at: the value of `ext.purport.like`."""

from typing import Annotated

from msgspec import Meta, Struct

MOST_EXAMPLES = 50  # of each kind
MOST_TOP = 10
MOST_PICTURE_BYTES = 10_000_000
MOST_DIMENSIONS = 16_000  # the most that either engine stores
TEXT, LOOK = "text", "look"
Ids = Annotated[tuple[str | int, ...], Meta(max_length=MOST_EXAMPLES)]


class Example(Struct, frozen=True, forbid_unknown_fields=True):
    ids: Ids = ()  # more like these products
    unlike: Ids = ()  # less like those
    picture: bytes | None = None  # the file itself, which JSON carries as base64
    vector: Annotated[tuple[float, ...], Meta(max_length=MOST_DIMENSIONS)] = ()  # for the site's own field
    analogy: tuple[str | int, str | int, str | int] | None = None  # A is to B as C is to what
    top: Annotated[int, Meta(ge=0, le=MOST_TOP)] = 0  # so many of the best text results are the examples
    by: str | None = None  # TEXT, LOOK or the name of one of the site's vector fields
    substitutes: bool = False  # only what is in stock, for an example that may be sold out

    def __post_init__(self) -> None:
        if not (self.ids or self.unlike or self.picture or self.vector or self.analogy or self.top):
            raise ValueError("`like` needs one of `ids`, `unlike`, `picture`, `vector`, `analogy` and `top`")
        if len(self.picture or b"") > MOST_PICTURE_BYTES:
            raise ValueError(f"a `picture` may have {MOST_PICTURE_BYTES // 10**6} MB, so send a smaller copy")
        if self.analogy and (self.ids or self.picture or self.vector or self.top):
            raise ValueError("an `analogy` goes with no other example but `unlike`")
        if self.picture and self.by not in (None, LOOK):
            raise ValueError("a `picture` is compared by look, so leave `by` out")
        if self.vector and self.by in (None, TEXT, LOOK):
            raise ValueError("a `vector` needs `by`, the name of the site's vector field")
        if set(map(str, self.ids)) & set(map(str, self.unlike)):
            raise ValueError("a product cannot be in both `ids` and `unlike`")

    @property
    def named(self) -> list[str]:
        """The id of every product that it names."""
        return list(dict.fromkeys(map(str, (*self.ids, *self.unlike, *(self.analogy or ())))))
