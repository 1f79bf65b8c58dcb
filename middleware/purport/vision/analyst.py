"""From a picture's bytes to all that is kept of it."""

from dataclasses import replace
from threading import Lock

from purport.embed.encoder import whole_numbers
from purport.embed.model import ModelError
from purport.model.picture import Sight
from purport.vision.decode import Picture, open_picture
from purport.vision.look import load_looker
from purport.vision.objects import Found, load_detector
from purport.vision.parts import find_parts, is_studio_shot
from purport.vision.printed import printed_text


class Analyst:
    def __init__(self, model: str, detects: bool) -> None:
        self._model = model
        self._detects = detects
        self._loading = Lock()
        self.trouble: str | None = None  # why the detector was given up

    def add(self, sight: Sight, data: bytes, is_untitled: bool) -> Sight:
        """With one more of a product's pictures. The first is analysed, and all are read for printed text."""
        picture = open_picture(data)
        sight = replace(sight, printed=f"{sight.printed} {printed_text(picture)}".strip())
        if sight.look:
            return sight
        look, patches = load_looker(self._model).see(picture)
        # The title of a studio shot says what its one object is, and the detector takes most of the time.
        found = self._objects(picture) if is_untitled or not is_studio_shot(picture) else []
        parts = find_parts(picture, patches, found or [])
        return replace(sight, parts=parts, lacks_objects=found is None, look=tuple(whole_numbers(look)))

    def _objects(self, picture: Picture) -> list[Found] | None:
        with self._loading:
            try:
                detector = load_detector() if self._detects and not self.trouble else None
            except ModelError as error:
                detector, self.trouble = None, str(error)
        return detector.find(picture) if detector else None
