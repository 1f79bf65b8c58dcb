"""What is built once from the lexicon, and serves every index."""

from functools import cache
from typing import NamedTuple

from purport.model.rules import Rules
from purport.resources import load_lexicon
from purport.results.reader import ResultReader
from purport.understand.grammar import Grammar
from purport.understand.reader import Reader
from purport.understand.rules import synonym_rules
from purport.understand.speech import Dictation


class Language(NamedTuple):
    reader: Reader
    results: ResultReader
    dictation: Dictation
    grammar: Grammar
    synonyms: Rules
    sold_out: tuple[str, ...]


@cache
def load_language() -> Language:
    lexicon = load_lexicon()
    topics = lexicon["synonyms"].values()
    groups = [group.split(", ") for topic in topics for group in topic.get("groups", ())]
    one_way = [(phrase, others.split(", ")) for topic in topics for phrase, others in topic.get("one_way", {}).items()]
    return Language(
        Reader(lexicon),
        ResultReader(lexicon),
        Dictation(lexicon),
        Grammar(lexicon),
        synonym_rules(groups, one_way),
        tuple(value for topic in lexicon["stock"].values() for value in topic["sold_out"]),
    )
