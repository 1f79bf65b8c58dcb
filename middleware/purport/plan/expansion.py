"""A plan whose words also find what an imported vocabulary calls the same things."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

from purport.model.code import Code
from purport.model.rules import Rule
from purport.model.size import Size
from purport.model.vocabulary import Vocabulary
from purport.plan.chips import VOCABULARY
from purport.plan.plan import Origin, Plan, Term, Wording
from purport.understand.rules_thesaurus import Thesaurus
from purport.understand.tokens import phrase, stem

SHARE = 0.7  # of a word's weight, so that a product with the word itself comes first
MOST_WORDINGS = 4  # for one term


def expanded(plan: Plan, thesaurus: Thesaurus, vocabulary: Vocabulary, wanted: Callable[[Term], bool]) -> Plan:
    """The plan itself, where the catalogue has no other name for any of the `wanted` words."""
    literal = {at for span in plan.fired.literal for at in range(*span)}
    words = [term for term in plan.terms if term.first not in literal and not isinstance(term.meaning, Size | Code)]
    pairs = [pair for pair in pairwise(words) if pair[0].last == pair[1].first]
    new: dict[Term, Term] = {}
    labels = []
    for terms in (*pairs, *((term,) for term in words)):
        typed = [term.typed for term in terms]
        if not any(map(wanted, terms)) or any(term in new for term in terms):
            continue
        others = [other for other in thesaurus.others(typed) if _is_had(other.phrase, vocabulary)][:MOST_WORDINGS]
        if wordings := [Wording(words, SHARE * weight, Origin.SYNONYM) for words, weight in others]:
            new |= {term: term._replace(others=tuple(dict.fromkeys((*term.others, *wordings)))) for term in terms}
            # The other names would tell of products that the caller may not be shown.
            labels.append((VOCABULARY, " ".join(typed)))
    if not new:
        return plan
    return replace(
        plan,
        terms=tuple(new.get(term, term) for term in plan.terms),
        optional=tuple(new.get(term, term) for term in plan.optional),
        head=plan.head and new.get(plan.head, plan.head),
        relaxed=tuple(dict.fromkeys((*plan.relaxed, *labels))),
    )


def in_catalogue(rules: Iterable[Rule], vocabulary: Vocabulary) -> Iterator[Rule]:
    """The rules, less all that could find nothing, which is most of a general vocabulary."""
    for rule in rules:
        had = tuple(other for other in rule.alternatives if _is_had(phrase(other.phrase), vocabulary))
        if had and (triggers := tuple(one for one in rule.triggers if had[1:] or one.phrase != had[0].phrase)):
            yield replace(rule, triggers=triggers, alternatives=had)


def _is_had(name: str, vocabulary: Vocabulary) -> bool:
    words = name.split()
    if words[1:]:
        return all(f"{stem(left)} {stem(right)}" in vocabulary.title_pairs for left, right in pairwise(words))
    return name in vocabulary.words or stem(name) in vocabulary.title_stems
