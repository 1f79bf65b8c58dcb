"""The files that ship with purport: `mappings/` and `analyzers/`."""

import tomllib
from functools import cache
from pathlib import Path

from purport.model.lexicon import Lexicon


def data_path(*parts: str) -> Path:
    package = Path(__file__).parent
    # A wheel carries the folders inside the package; a checkout has them at its root.
    root = package / "_data" if (package / "_data").is_dir() else package.parents[1]
    return root.joinpath(*parts)


@cache
def load_lexicon() -> Lexicon:
    lexicon: Lexicon = {}
    for path in sorted(data_path("analyzers", "lexicons").glob("*/*.toml")):
        lexicon.setdefault(path.stem, {})[path.parent.name] = tomllib.loads(path.read_text(encoding="utf-8"))
    return lexicon
