"""What a product's picture adds to its facts."""

from purport.catalogue.product import values_at
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.picture import Sight
from purport.model.product import Passage, Product
from purport.model.roles import Role, Roles


def is_untitled(source: Json, roles: Roles) -> bool:
    return not any(values_at(source, path) for path in roles.of(Role.TITLE))


class PictureFacts:
    def __init__(self, lexicon: Lexicon) -> None:
        pass

    def read(self, product: Product, sight: Sight, has_price: bool) -> tuple[Json, tuple[Passage, ...]]:
        return {"key": sight.key, "stamp": sight.stamp, "parts": sight.parts, "printed": sight.printed}, ()
