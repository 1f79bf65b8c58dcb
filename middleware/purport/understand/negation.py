from collections.abc import Iterable

from purport.model.lexicon import Lexicon
from purport.model.reading import Meaning, Reading
from purport.model.text import Text
from purport.understand.recogniser import Context


class Exclusions:
    def __init__(self, lexicon: Lexicon) -> None: ...

    def __call__(self, text: Text, context: Context) -> Iterable[Reading[Meaning]]:
        return ()
