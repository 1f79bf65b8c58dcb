"""Splits traffic so that a shopper, or failing that a text, is always on the same side in every proxy."""

from hashlib import blake2b


def is_chosen(shopper: str | None, text: str, percent: float) -> bool:
    """Whoever is chosen at one percentage is chosen at every higher one."""
    key = shopper or " ".join(text.casefold().split())
    place = int.from_bytes(blake2b(key.encode(errors="replace"), digest_size=4).digest())
    return place < percent / 100 * 2**32
