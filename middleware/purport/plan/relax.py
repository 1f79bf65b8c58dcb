"""What to give up, and in which order, when a plan finds nothing. Explicit limits and exclusions are never given up."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from purport.model.code import Code
from purport.model.profile import Profile
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.roles import Role
from purport.model.scope import Scope
from purport.model.vocabulary import Vocabulary
from purport.plan.expansion import expanded
from purport.plan.interpretation import corrections
from purport.plan.plan import Plan, Term
from purport.understand.rules_thesaurus import Thesaurus
from purport.understand.tokens import stem

FEW = 3
MOST_TRIED_WORDS = 3  # each costs a probe
# A word that this many products have is taken to survive the site's own filters, with no probe.
PLENTY = 50


class Sighting(NamedTuple):
    title: str
    in_stock: bool


Look = Callable[[Plan, int], list[Sighting]]  # up to so many of a plan's hits, those in stock first


def settle(
    plan: Plan, scope: Scope, profile: Profile, has_vectors: bool, look: Look, thesaurus: Thesaurus | None
) -> Plan:
    """The first plan, or the least relaxed one that finds more. It depends on neither the page nor the sort."""
    settled, finds_few = _least_relaxed(plan, scope, profile, has_vectors, look)
    if thesaurus is None:
        return settled
    # It comes last: a stray hit by another sense of a word would otherwise stop the better relaxations.
    return expanded(
        settled, thesaurus, profile.vocabulary, lambda term: finds_few or term.is_unknown or term.products < FEW
    )


def _least_relaxed(plan: Plan, scope: Scope, profile: Profile, has_vectors: bool, look: Look) -> tuple[Plan, bool]:
    """With it, whether the first plan was seen to find few products."""
    if has_vectors and plan.is_foreign and not corrections(plan):
        plan = _by_meaning(plan)
    looser = list(_relaxations(plan, scope, profile.vocabulary, has_vectors)) if _may_find_nothing(plan, scope) else []
    is_narrow = any(isinstance(reading.meaning, Code) for reading in plan.binding) or _needs_all(plan, scope)
    may_be_sold_out = is_narrow and bool(profile.roles.of(Role.STOCK))
    if not looser and not may_be_sold_out:
        return plan, False
    hits = look(plan, FEW)
    if hits and may_be_sold_out and not hits[0].in_stock:
        return _relaxed(replace(plan, substitutes_for=hits[0].title), "stock", ["sold out"]), False
    if len(hits) >= _enough(plan, scope):
        return plan, len(hits) < FEW
    if hits:
        # A few right hits are not buried under everything that shares a word or a meaning with them.
        looser = [one for one in looser if not one.by_meaning and 2 * len(one.optional) <= len(one.terms)]
    plan = next((one for one in looser if look(one, FEW)[len(hits) :]), plan)
    return replace(plan, has_exact_hits=bool(hits and plan.optional)), True


def _is_a_guess(reading: Reading[Meaning]) -> bool:
    meaning = reading.meaning
    return not meaning.products if isinstance(meaning, Code) else reading.evidence is Evidence.GUESS


def _is_guessing(plan: Plan) -> bool:
    return plan.only_the_thing or any(map(_is_a_guess, plan.binding))


def _needs_all(plan: Plan, scope: Scope) -> bool:
    return scope.all_words and len(plan.terms) > 1


def _may_find_nothing(plan: Plan, scope: Scope) -> bool:
    is_rare = max((term.products for term in plan.terms), default=PLENTY) < PLENTY
    return is_rare or _is_guessing(plan) or _needs_all(plan, scope)


def _enough(plan: Plan, scope: Scope) -> int:
    """A short or exact search is right to find a single product."""
    is_long = len(plan.terms) > 2 and not any(isinstance(term.meaning, Code) for term in plan.terms)
    return FEW if is_long and scope.all_words and not _is_guessing(plan) else 1


def _relaxations(plan: Plan, scope: Scope, vocabulary: Vocabulary, has_vectors: bool) -> Iterator[Plan]:
    """Ever looser plans: without guesses, without the least important words, and then by meaning."""
    if plan.only_the_thing:
        yield (plan := replace(plan, only_the_thing=False))
    if guesses := [reading for reading in plan.binding if _is_a_guess(reading)]:
        binding = tuple(reading for reading in plan.binding if reading not in guesses)
        yield (plan := _relaxed(replace(plan, binding=binding), "guess", [str(guess.meaning) for guess in guesses]))
    if _needs_all(plan, scope):
        for dropped in dict.fromkeys(_words_to_drop(plan, vocabulary)):
            yield _relaxed(replace(plan, optional=dropped), "word", [term.typed for term in dropped])
    if has_vectors and plan.plain_words() and not plan.by_meaning:
        yield _by_meaning(plan)


def _words_to_drop(plan: Plan, vocabulary: Vocabulary) -> Iterator[tuple[Term, ...]]:
    """One word, then two, then all but the two that titles most often join, then all but what is being asked for."""
    # A word that no product has goes first, and what is being asked for last.
    order = sorted(plan.terms, key=lambda term: (term.products > 0, term is plan.head, term.weight))
    yield from ((term,) for term in order[:MOST_TRIED_WORDS])
    if len(order) > 3:
        yield tuple(order[:2])
        titles = {
            pair: vocabulary.title_pairs.get(" ".join(stem(term.meant) for term in pair), 0)
            for pair in pairwise(plan.terms)
        }
        if titles[kept := max(titles, key=titles.__getitem__)]:
            yield tuple(term for term in order if term not in kept)
    if plan.head and not plan.head.is_unknown:
        yield tuple(term for term in order if term is not plan.head)


def _by_meaning(plan: Plan) -> Plan:
    return _relaxed(replace(plan, by_meaning=True), "meaning", [plan.words()])


def _relaxed(plan: Plan, kind: str, labels: list[str]) -> Plan:
    return replace(plan, relaxed=(*plan.relaxed, *((kind, label) for label in labels)))
