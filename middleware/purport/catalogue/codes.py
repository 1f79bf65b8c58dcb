from purport.model.code import CodeSpellings
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.product import Product


class CodeAspect:
    def __init__(self, lexicon: Lexicon) -> None: ...

    def read(self, product: Product) -> None: ...

    def facts(self, found: None) -> Json:
        return {}

    def count(self, product: Product, found: None) -> None: ...

    def summary(self) -> CodeSpellings:
        return CodeSpellings()
