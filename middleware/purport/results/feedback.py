"""Pseudo-relevance feedback: the one or two products that have every word say what the near misses should be like."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from purport.catalogue.product import plain_text
from purport.model.json import Json
from purport.model.outcome import Probe
from purport.model.profile import Profile
from purport.model.roles import Role
from purport.model.text import Token
from purport.model.vocabulary import Vocabulary
from purport.plan.plan import Plan
from purport.plan.relax import FEW
from purport.results.documents import top_documents
from purport.results.passages import LONGEST_SENTENCE
from purport.results.topic import Topic
from purport.understand.grammar import Grammar
from purport.understand.tokens import tokenize

MOST_CONCEPTS = 12
SHORTEST_WORD = 3


def concepts(exact: Json, plan: Plan, profile: Profile, grammar: Grammar, probe: Probe) -> dict[str, float]:
    """Words and pairs of words in the titles that the `exact` request finds, weighted from 0 to 1 by their rarity."""
    fields, topic = profile.roles.of(Role.TITLE)[:1], Topic(plan)
    documents = top_documents(exact, fields, FEW - 1, probe, keeps_order=False)
    weights: defaultdict[str, float] = defaultdict(float)
    for title in (title for document in documents for title in document.values(fields[0])[:1]):
        tokens = tokenize(plain_text(str(title)[:LONGEST_SENTENCE])).tokens
        for words, products in dict(_counted(tokens, profile.vocabulary, grammar)).items():
            # What only this product has can lift no other.
            if products > 1 and not all(map(topic.has, words.split())):
                weights[words] += profile.vocabulary.rarity(products) / len(documents)
    return dict(sorted(weights.items(), key=lambda one: -one[1])[:MOST_CONCEPTS])


def _counted(tokens: tuple[Token, ...], vocabulary: Vocabulary, grammar: Grammar) -> Iterator[tuple[str, int]]:
    def tells(token: Token) -> bool:
        return token.text.isalpha() and len(token.text) >= SHORTEST_WORD and token.text not in grammar.fillers

    yield from ((token.text, vocabulary.title_stems.get(token.stem, 0)) for token in tokens if tells(token))
    for left, right in pairwise(tokens):
        if tells(left) and tells(right):
            yield f"{left.text} {right.text}", vocabulary.title_pairs.get(f"{left.stem} {right.stem}", 0)
