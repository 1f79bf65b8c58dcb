"""What kind of item one of an index's type values stands for: `calendar_event`, `IPM.Note`, `image/png`."""

import re

from purport.catalogue.roles_names import pieces
from purport.model.lexicon import Lexicon
from purport.model.sentence import Kind
from purport.understand.patterns import expanded_list, expanded_table

_MIME = re.compile(r"(application|audio|image|message|text|video)/[\w.+-]+")


class ContentTypes:
    def __init__(self, lexicon: Lexicon) -> None:
        self._fillers = expanded_list(lexicon, "types", "fillers")
        self._kinds = {pieces(value): Kind.named(name) for value, name in expanded_table(lexicon, "types", "values")}

    def kind(self, value: str) -> Kind | None:
        if mime := _MIME.match(value.lower()):
            words = [mime[1]] * (mime[1] in ("audio", "image", "video")) + list(reversed(pieces(mime[0])))
            return next((self._kinds[(word,)] for word in words if (word,) in self._kinds), None)
        words = list(pieces(value))
        return self._kinds.get(tuple(words)) or self._kinds.get(tuple(one for one in words if one not in self._fillers))

    def is_known(self, value: str) -> bool:
        """`file` and `application/zip` are types too, though of no one kind."""
        return bool(self.kind(value) or _MIME.match(value) or self._fillers.issuperset(pieces(value) or ("",)))
