"""The one entry point: a site's request in, a better one out."""

from purport.rewrite.decision import LONGEST_TEXT
from purport.rewrite.interpreter import FEATURES, Encode
from purport.rewrite.rewriter import Request, Rewriter

__all__ = ["FEATURES", "LONGEST_TEXT", "Encode", "Request", "Rewriter"]
