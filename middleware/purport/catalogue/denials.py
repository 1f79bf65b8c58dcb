from purport.model.exclusion import Denials
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.product import Product


class DenialAspect:
    def __init__(self, lexicon: Lexicon) -> None: ...

    def read(self, product: Product) -> None: ...

    def facts(self, found: None) -> Json:
        return {}

    def count(self, product: Product, found: None) -> None: ...

    def summary(self) -> Denials:
        return Denials()
