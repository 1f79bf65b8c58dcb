"""How large a picture may be."""

from purport.model.errors import PurportError

MAX_BYTES = 30_000_000
MAX_PIXELS = 25_000_000  # as decoded: a JPEG, which can be decoded at an eighth of its width, may have more


class BadPicture(PurportError):
    """A picture that cannot be had or read."""


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise BadPicture(f"The picture is larger than {MAX_BYTES // 10**6} MB. Use a smaller copy.")
