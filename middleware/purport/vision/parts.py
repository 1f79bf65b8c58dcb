"""The parts of a picture, each with the colours of its own pixels."""

from purport.model.picture import Part
from purport.vision.decode import Picture
from purport.vision.look import Floats


def find_parts(picture: Picture, patches: Floats, wants_labels: bool) -> tuple[Part, ...]:
    return ()
