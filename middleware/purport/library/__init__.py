"""purport inside a Python program."""

from purport.library.catalogues import Catalogues
from purport.library.live import LiveRewriter

__all__ = ["Catalogues", "LiveRewriter"]
