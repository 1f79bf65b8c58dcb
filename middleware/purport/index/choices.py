"""What a user can choose about a managed index."""

from dataclasses import dataclass, field
from pathlib import Path

from purport.embed.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL, load_encoder
from purport.embed.model import ModelError
from purport.index.manifest import Manifest
from purport.index.user import User
from purport.ingest.read import CatalogueFile
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import Dialect
from purport.model.roles import Overrides

_SHORT_NAMES = {"english": DEFAULT_MODEL, "multilingual": MULTILINGUAL_MODEL}


@dataclass(frozen=True, slots=True)
class Choices:
    """What is left unsaid stays as the index has it."""

    model: str | None = None
    vectors: bool = True
    overrides: Overrides | None = None
    mapping: Json = field(default_factory=dict)  # settings and mappings to lay over the index's own
    reading: Json = field(default_factory=dict)  # the options of `CatalogueFile`

    def read(self, path: Path) -> CatalogueFile:
        return CatalogueFile(path, **self.reading)

    def encoder(self, earlier: Manifest | None, dialect: Dialect, user: User) -> tuple[str | None, int | None]:
        """The model's name and its dimension, or None for an index without vectors."""
        if not self.vectors:
            return None, None
        if not dialect.has_knn:
            user.notice("No vectors: the cluster has no k-NN search. Everything else works.")
            return None, None
        in_use = earlier.encoder if earlier else None
        model = _SHORT_NAMES.get(self.model or "", self.model) or in_use or DEFAULT_MODEL
        try:
            return model, load_encoder(model).dimension
        except ModelError as error:
            if in_use:
                raise PurportError(f"{error} To give up the index's vectors, pass --no-vectors.") from None
            user.notice(f"No vectors. {error}")
            return None, None
