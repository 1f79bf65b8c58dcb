"""What a shopper points at, in place of words or beside them."""

import msgspec


class Example(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass
