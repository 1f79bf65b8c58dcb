"""The words for what pictures show, built once, and only where an index has pictures."""

from functools import cache

from purport.resources import load_lexicon
from purport.understand.depictions import Depictions


@cache
def load_depictions() -> Depictions:
    return Depictions(load_lexicon())
