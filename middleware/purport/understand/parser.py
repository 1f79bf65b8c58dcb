"""spaCy's trained pipeline, where one is installed. It settles what the lexicon and the index leave in doubt."""

import logging
import threading
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import NamedTuple

log = logging.getLogger(__name__)
PIPELINE = "en_core_web_sm"


class Parsed(NamedTuple):
    end: int = 0  # in characters
    is_a_person: bool = False
    is_a_place: bool = False
    is_a_verb: bool = False
    is_a_subject: bool = False


Parse = Callable[[str], list[Parsed]]


@cache
def load_parser() -> Parse | None:
    """Takes seconds, so it is called when an index's profile is loaded, never for a request."""
    if find_spec(PIPELINE) is None:
        return None
    import spacy  # slow to import, and no shop needs it

    try:
        pipeline = spacy.load(PIPELINE, exclude=["attribute_ruler", "lemmatizer", "senter"])
    except (OSError, ValueError) as error:
        log.warning("%s cannot be loaded (%s). Run `purport parser` to install it again.", PIPELINE, error)
        return None
    lock = threading.Lock()

    def parse(text: str) -> list[Parsed]:
        # Outside a memory zone, which admits one thread, spaCy would keep every word that was ever typed.
        with lock, pipeline.memory_zone():
            return [
                Parsed(
                    token.idx + len(token),
                    token.ent_type_ == "PERSON",
                    token.ent_type_ in ("GPE", "LOC", "FAC", "EVENT"),
                    token.tag_.startswith("VB"),
                    token.dep_ == "nsubj",
                )
                for token in pipeline(text)
            ]

    pipeline("The first call sets up what the later ones use.")
    return parse
