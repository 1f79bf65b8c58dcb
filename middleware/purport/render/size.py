"""The clause that scores a size, and the filter for a bound."""

from collections.abc import Iterator, Sequence

from purport.model.json import Json
from purport.model.profile import FACTS, Profile
from purport.model.roles import Role
from purport.model.schema import Field
from purport.model.size import Bound, Size, SizeSpellings
from purport.render.clauses import any_of, best_of, unless, worth
from purport.render.fields import phrase_fields, whole_fields
from purport.render.intervals import adjacent, intervals, one_of
from purport.render.size_script import bound_script
from purport.render.target import Target, within
from purport.understand.size_matches import MISTAKEN, TWO_PARTS, Match, matches, own_term
from purport.understand.size_terms import SIZE_ROLES, lone_term, may_be_bare, ordered_term, shadow, skeleton

SIZES = f"{FACTS}.sizes"
_AS_TYPED = 0.85  # words alone may be a piece of another size
_ELSEWHERE = 0.55  # in a description or another lesser field
_MOST_PHRASES = 6  # for one level of credit
_MOST_LESSER_PHRASES = 3
_MOST_BOUND_PHRASES = 60


def _phrases(field: Field, spellings: Sequence[str]) -> Json:
    return within(field, any_of({"match_phrase": {field.name: spelling}} for spelling in spellings))


def _spelled(field: Field, spellings: Sequence[str], profile: Profile, roughly: bool = False) -> Json:
    """Any of the spellings, except as a piece of another size: `2 in.` is not the end of `1/2 in.`.

    `roughly` costs the cluster less, and misses a text that has both the size and the other one.
    """
    known = profile.sizes
    own = [skeleton(spelling) for spelling in spellings]
    # `3/4` already matches `3/4 in`.
    spellings = [one for one, words in zip(spellings, own, strict=True) if words[:-1] not in own]
    inside_own = " | ".join(f" {' '.join(words)} " for words in own)
    shadows = dict.fromkeys(map(shadow, own))
    rivals = [rival for key in shadows for rival in known.rivals.get(key, "").split("\t") if rival]
    rivals = [rival for rival in dict.fromkeys(rivals) if f" {rival} " not in inside_own][:_MOST_PHRASES]
    if not rivals:
        return _phrases(field, spellings)
    if roughly:
        return unless(_phrases(field, spellings), _phrases(field, rivals))
    rule = {"any_of": {"intervals": list(map(adjacent, spellings)), "filter": {"not_overlapping": one_of(rivals)}}}
    return within(field, intervals(field.name, rule, profile.dialect))


def _spellings(terms: Sequence[str], known: SizeSpellings, most: int) -> list[str]:
    """Each term's commonest spelling before any term's second."""
    ranked = [(rank, one) for term in terms for rank, one in enumerate(known.spellings(term))]
    return list(dict.fromkeys(one for _, one in sorted(ranked, key=lambda pair: pair[0])))[:most]


def _composed(size: Size, known: SizeSpellings) -> str:
    """The typed numbers and units, each as the catalogue writes it."""
    written = []
    for part in size.parts:
        unit = part.unit.label if part.unit else ""
        spellings = (one for one in known.spellings(own_term([part])) if unit in one)
        written.append(next(spellings, str(part._replace(axis=None))))
    return " x ".join(written)


def _by_spelling(levels: list[Match], title: Field, profile: Profile) -> Iterator[Json]:
    """Lesser matches are many and worth little, so they get one spelling each and no check for rivals."""
    used: set[str] = set()
    for credit, terms in levels:
        is_good = credit > TWO_PARTS
        spellings = _spellings(
            terms, profile.sizes, _MOST_PHRASES if is_good else min(len(terms), _MOST_LESSER_PHRASES)
        )
        if fresh := [spelling for spelling in spellings if spelling not in used]:
            used.update(fresh)
            yield worth(credit, _spelled(title, fresh, profile) if is_good else _phrases(title, fresh))


def _best_spellings(levels: list[Match], known: SizeSpellings) -> list[str]:
    return _spellings([term for credit, terms in levels if credit >= MISTAKEN for term in terms], known, _MOST_PHRASES)


def same_size_spellings(size: Size, known: SizeSpellings) -> list[str]:
    """How the catalogue writes the size: `1/2 in.` for `0.5in`."""
    return _best_spellings(matches(size.parts, known), known)


def size_clause(size: Size, target: Target) -> Json | None:
    """Matches products with the size, wholly or in part, and scores them from 0 to 1."""
    known, titles = target.profile.sizes, phrase_fields(target, Role.TITLE)
    if not titles:
        return None
    levels = matches(size.parts, known)
    best = _best_spellings(levels, known)
    # These find products that are newer than the profile, or that have no facts.
    typed = list(dict.fromkeys([size.typed, _composed(size, known)]))
    if best and len(size.parts) == 1:
        typed = [one for one in typed if not may_be_bare(one)]
    if target.profile.managed:
        clauses = [worth(credit, {"terms": {SIZES: terms}}) for credit, terms in levels]
    else:
        clauses = list(_by_spelling(levels, titles[0], target.profile))
        typed = [one for one in typed if skeleton(one) not in map(skeleton, best)]
    if typed:
        clauses.append(worth(_AS_TYPED, _spelled(titles[0], typed, target.profile, roughly=target.profile.managed)))
    elsewhere = list(dict.fromkeys([*best[: _MOST_LESSER_PHRASES - 1], *typed[:1]]))
    others = titles[1:] + phrase_fields(target, Role.ATTRIBUTE, Role.CATEGORY, Role.DESCRIPTION)
    phrases = [_phrases(one, elsewhere) for one in others]
    phrases += [within(one, {"terms": {one.name: [*best, size.typed]}}) for one in whole_fields(target, Role.ATTRIBUTE)]
    return best_of([*clauses, worth(_ELSEWHERE, any_of(phrases))] if phrases else clauses)


def _spellings_within(bound: Bound, known: SizeSpellings) -> list[str]:
    axis = f"{bound.axis}=" if bound.axis in known.axes else ""
    terms = [
        axis + lone_term(value, family)
        for family, base in known.families(bound.dimension).items()
        for value in known.values.get(family, ())
        if bound.low <= value * base <= bound.high
    ]
    return _spellings(sorted(terms, key=known.products, reverse=True), known, _MOST_BOUND_PHRASES)


def _written_within(bound: Bound, target: Target) -> Json | None:
    """The bound, held against the site's own fields."""
    known = target.profile.sizes
    if any(field.doc_values for field in whole_fields(target, Role.TITLE)):
        keywords = [field for field in whole_fields(target, *SIZE_ROLES) if field.doc_values]
        names = [field.name for field in keywords if field.nested_path == keywords[0].nested_path]
        return within(keywords[0], bound_script(bound, names, known))
    if titles := phrase_fields(target, Role.TITLE):
        return _spelled(titles[0], _spellings_within(bound, known), target.profile)
    return None


def size_filter(size: Size, target: Target) -> Json | None:
    """None where no product is known to have such a quantity."""
    bound = size.bound
    if bound is None or not target.profile.sizes.families(bound.dimension):
        return None
    written = _written_within(bound, target)
    if not target.profile.managed or written is None:
        return written
    name = f"{bound.dimension}.{bound.axis}" if bound.axis else bound.dimension
    facts = {"range": {SIZES: {"gte": ordered_term(name, bound.low), "lte": ordered_term(name, bound.high)}}}
    return any_of([facts, {"bool": {"filter": written, "must_not": {"exists": {"field": f"{FACTS}.hash"}}}}])
