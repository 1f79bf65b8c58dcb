"""What a user can choose about a managed index."""

from dataclasses import dataclass, field
from pathlib import Path

from purport import vision
from purport.embed.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL, load_encoder
from purport.embed.model import ModelError
from purport.index.gallery import Access
from purport.index.manifest import Manifest, Pictures
from purport.index.user import User
from purport.ingest.read import CatalogueFile
from purport.model.errors import PurportError
from purport.model.json import Json
from purport.model.profile import Dialect
from purport.model.roles import Overrides, Role, Roles
from purport.vision.fetch import is_url

_SHORT_NAMES = {"english": DEFAULT_MODEL, "multilingual": MULTILINGUAL_MODEL}


@dataclass(frozen=True, slots=True)
class Choices:
    """What is left unsaid stays as the index has it."""

    model: str | None = None
    vectors: bool = True
    overrides: Overrides | None = None
    mapping: Json = field(default_factory=dict)  # settings and mappings to lay over the index's own
    reading: Json = field(default_factory=dict)  # the options of `CatalogueFile`
    pictures: bool = True
    image_root: str | None = None
    access: Access = field(default_factory=Access)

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

    def pictures_for(
        self, roles: Roles, earlier: Manifest | None, dialect: Dialect, user: User, folder: Path | None = None
    ) -> Pictures | None:
        """How the index reads its pictures, if it does. `folder` is that of the catalogue file, if there is one."""
        if not (self.pictures and roles.of(Role.IMAGE)):
            return None
        in_use = earlier.pictures if earlier else None
        root = in_use.root if in_use else None
        if folder and not (root and is_url(root)):
            root = str(folder.resolve())
        if given := self.image_root:
            root = given if is_url(given) else str(Path(given).expanduser().resolve())
        has_vectors = self.vectors and dialect.has_knn
        if not vision.is_installed():
            user.notice(f"To search by what the pictures in {roles.of(Role.IMAGE)[0]!r} show: {vision.HOW_TO_INSTALL}")
            return in_use and Pictures(in_use.model, in_use.dimension if has_vectors else None, root)
        from purport.vision.look import load_looker  # needs the extra

        try:
            looker = load_looker(in_use.model) if in_use else load_looker()
        except ModelError as error:
            if in_use:
                raise PurportError(f"{error} To give up what the index's pictures show, pass --no-pictures.") from None
            user.notice(f"Pictures are not read. {error}")
            return None
        return Pictures(looker.name, looker.dimension if has_vectors else None, root)
