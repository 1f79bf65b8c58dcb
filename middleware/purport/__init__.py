"""purport reads the structure in shop searches and rewrites a site's own request around it."""

import pkgutil
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from purport.library import LiveRewriter
    from purport.model.errors import PurportError
    from purport.model.options import Options
    from purport.model.settings import Settings
    from purport.rewrite import Rewriter

__all__ = ["LiveRewriter", "Options", "PurportError", "Rewriter", "Settings"]
_HOMES = {
    "LiveRewriter": "library",
    "Options": "model.options",
    "PurportError": "model.errors",
    "Rewriter": "rewrite",
    "Settings": "model.settings",
}


def __getattr__(name: str) -> Any:
    """Imports on first use, so that `purport --help` does not wait for spaCy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'purport' has no attribute {name!r}")
    return pkgutil.resolve_name(f"purport.{_HOMES[name]}:{name}")
