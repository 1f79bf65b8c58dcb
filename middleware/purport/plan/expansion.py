"""A plan whose words also find what an imported vocabulary calls the same things."""

from dataclasses import replace
from itertools import pairwise

from purport.model.vocabulary import Vocabulary
from purport.plan.plan import Origin, Plan, Term, Wording
from purport.understand.rules_thesaurus import Thesaurus
from purport.understand.tokens import stem

SHARE = 0.7  # of a word's weight, so that a product with the word itself comes first
MOST_WORDINGS = 4  # for one term


def expanded(plan: Plan, thesaurus: Thesaurus, vocabulary: Vocabulary) -> Plan | None:
    """None where the catalogue has none of the other names."""
    words = [term for term in plan.terms if term.meaning is None]
    pairs = [pair for pair in pairwise(words) if pair[0].last == pair[1].first]
    added: dict[Term, list[Wording]] = {}
    for terms in (*pairs, *((term,) for term in words)) if thesaurus else ():
        others = thesaurus.others([term.typed for term in terms])
        wordings = [Wording(one, SHARE * weight, Origin.SYNONYM) for one, weight in others if _is_had(one, vocabulary)]
        for term in terms if wordings else ():
            added.setdefault(term, wordings[:MOST_WORDINGS])
    if not added:
        return None
    new = {term: term._replace(others=(*term.others, *added.get(term, ()))) for term in plan.terms}
    labels = (("vocabulary", term.typed) for term in added)
    head = new.get(plan.head) if plan.head else None
    return replace(plan, terms=tuple(new.values()), head=head, relaxed=(*plan.relaxed, *labels))


def _is_had(phrase: str, vocabulary: Vocabulary) -> bool:
    words = phrase.split()
    if words[1:]:
        return all(f"{stem(left)} {stem(right)}" in vocabulary.title_pairs for left, right in pairwise(words))
    return phrase in vocabulary.words or stem(phrase) in vocabulary.title_stems
