"""What pictures show. Importing its modules takes the `images` extra."""

from importlib.util import find_spec

HOW_TO_INSTALL = "pip install '.[images]' (in purport's folder)"


def is_installed() -> bool:
    return find_spec("PIL") is not None
