"""The little words that give a title or a query its shape."""

from itertools import chain

from purport.model.lexicon import Lexicon
from purport.model.text import Shape, Text, Token
from purport.understand.tokens import fold, stem

_ENDS_A_PHRASE = frozenset(",;:|")


class Grammar:
    def __init__(self, lexicon: Lexicon) -> None:
        def listed(name: str, *languages: str) -> frozenset[str]:
            topic = lexicon["grammar"]
            return frozenset(fold(word) for language in languages or topic for word in topic[language].get(name, ()))

        self.asides = listed("asides")
        self.purposes = listed("purposes")
        self.fillers = listed("asides", "en") | listed("fillers", "en")
        self.foreign_fillers = (self.asides | listed("fillers")) - self.fillers
        self.accessories = frozenset(map(stem, listed("accessories")))
        colours = lexicon["colours"]["en"]
        named = chain(*colours["shades"].values(), *colours["names"].values())
        self._never_heads = listed("never_heads") | (set(named) - set(colours["things"]))

    def heads(self, title: Text) -> list[str]:
        """Stems that may say what the product is: the last word of each run of words, up to the title's first aside.

        `Oak desk 120 cm with drawer` gives `desk`, and `Laptop sleeve for tablet` gives `sleev`.
        """
        heads: list[str] = []
        last: Token | None = None
        words = 0
        after_number = False
        for token in title.tokens:
            is_word = token.shape is Shape.WORD
            if is_word and after_number:
                # A unit or a counted thing, unless it is all that the title has left to say.
                after_number = False
                last = token if len(token.text) > 4 and token.text not in self._never_heads else None
                continue
            after_number = token.shape is Shape.NUMBER or (after_number and token.glued)
            ends = token.text in self.asides or token.text in _ENDS_A_PHRASE or (token.text == "-" and not token.glued)
            if is_word and not ends and token.text not in self._never_heads:
                last, words = (token, words + 1) if len(token.text) > 1 else (last, words)
            elif last and (ends or not token.glued or token.text == "/"):
                # The first word of a longer title is a brand or a modifier.
                heads += [last.stem] if words > 1 or ends else []
                last = None
            if ends and heads:
                return heads
        return [*heads, last.stem] if last else heads
