"""An uploaded picture as a vector."""

from typing import Any

from purport import vision
from purport.examples.turns import in_turn, place_in_line
from purport.model.errors import PurportError


def look_at(model: str, data: bytes) -> Any:
    """The model is loaded by the first upload, so a site that takes none never pays for it."""
    if not vision.is_installed():
        raise PurportError(f"Pictures cannot be read here. {vision.HOW_TO_INSTALL}")
    from purport.vision.decode import open_picture
    from purport.vision.look import load_looker

    with place_in_line():
        return in_turn(lambda: load_looker(model).embed([open_picture(data)])[0])
