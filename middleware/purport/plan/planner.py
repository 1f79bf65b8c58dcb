"""From a query's readings to its first plan."""

from collections.abc import Sequence

from purport.model.attribute import Preferred, Required
from purport.model.code import Code
from purport.model.exclusion import Exclusion
from purport.model.limits import Limit, Order
from purport.model.profile import Profile
from purport.model.question import Question
from purport.model.reading import Dropped, Meaning, Reading
from purport.model.roles import Role
from purport.model.sentence import Framing, Person, Wanted
from purport.model.settings import Settings
from purport.model.size import Size
from purport.model.text import Shape, Text
from purport.model.weights import Weights
from purport.model.words import Colour, Name
from purport.plan.plan import Origin, Plan, Term
from purport.plan.terms import TermMaker
from purport.understand.grammar import Grammar
from purport.understand.question_verbs import verb_synonyms
from purport.understand.rules import Fired, Firing, RuleBook

MOST_TERMS = 16  # of a longer query, the weightiest
_NOT_SEARCHED = (Question, Limit, Order, Exclusion, Person, Framing, Dropped, Required)


def is_searched(meaning: Meaning) -> bool:
    """Whether a reading's tokens say what is wanted, not how it is limited."""
    if isinstance(meaning, Wanted):
        return meaning.keeps_words
    return not (meaning.is_bound if isinstance(meaning, Size) else isinstance(meaning, _NOT_SEARCHED))


class Planner:
    def __init__(
        self, profile: Profile, settings: Settings, grammar: Grammar, rules: RuleBook, weights: Weights
    ) -> None:
        self._weights = weights
        self._settings = settings
        self._grammar = grammar
        self.terms = TermMaker(profile, grammar, rules, weights, settings.off)

    def plan(self, fired: Fired, readings: Sequence[Reading[Meaning]], corrects: bool = True) -> Plan:
        text = fired.text
        searched = [reading for reading in readings if is_searched(reading.meaning)]
        taken = {at for reading in readings if reading not in searched for at in range(reading.first, reading.last)}
        places = [at for at in range(len(text.tokens)) if at not in taken]
        if is_abroad := self._is_in_another_language(text, places, searched):
            places = [at for at in places if text.words[at] not in self._grammar.foreign_fillers]
        corrects = corrects and not is_abroad and "spelling" not in self._settings.off
        synonyms = [*fired.synonyms, *verb_synonyms(readings)] if taken else fired.synonyms
        terms = self.terms.terms(text, places, searched, synonyms, corrects)
        if len(terms) > MOST_TERMS:
            weightiest = sorted(terms, key=lambda term: -term.weight)[:MOST_TERMS]
            terms = [term for term in terms if term in weightiest][:MOST_TERMS]
        if head := _head(terms):
            terms[terms.index(head)] = head = head._replace(weight=head.weight + self._weights.head_word)
        kinds = {type(reading.meaning) for reading in readings}
        actions = [action for action in fired.actions if not _is_ruled_out(action, text, readings)]
        return Plan(
            fired=fired._replace(actions=actions + _boosts(text, readings) if Preferred in kinds else actions),
            readings=tuple(readings),
            binding=tuple(reading for reading in readings if self._binds(reading.meaning)),
            terms=tuple(terms),
            places=tuple(self._trimmed(text, places) if taken else places),
            head=head,
            is_foreign=is_abroad or _are_mostly_guesses(terms, len(places)),
            only_the_thing=Order in kinds if head else Exclusion in kinds and not terms,
        )

    def _is_in_another_language(self, text: Text, places: list[int], readings: list[Reading[Meaning]]) -> bool:
        """A foreign `de` or `rojo` says so, where the catalogue lacks at least half of the other words."""
        colours = [one for one in readings if isinstance(one.meaning, Colour) and one.meaning.is_foreign]
        signs = {at for at in places if text.words[at] in self._grammar.foreign_fillers}
        signs.update(at for one in colours for at in range(one.first, one.last))
        others = [text.words[at] for at in places if signs and at not in signs and text.words[at].isalpha()]
        return 2 * sum(not self.terms.speller.count(word) for word in others) >= len(others) > 0

    def _binds(self, meaning: Meaning) -> bool:
        if isinstance(meaning, Colour):
            return self._settings.filter_colours and meaning.of is None
        if isinstance(meaning, Code):
            return meaning.required
        if isinstance(meaning, Wanted | Person | Framing):
            return meaning.filters
        return not (is_searched(meaning) or isinstance(meaning, Question | Dropped))

    def _trimmed(self, text: Text, places: list[int]) -> list[int]:
        """Without the little words and marks that a limit leaves dangling, as `for` in `jacket for less than $80`."""
        said = [
            at
            for at in places
            if text.words[at] not in self._grammar.fillers
            and (text.tokens[at].shape is not Shape.MARK or _is_attached(text, at, places))
        ]
        return [at for at in places if said and said[0] <= at <= said[-1]]


def _boosts(text: Text, readings: Sequence[Reading[Meaning]]) -> list[Firing]:
    return [
        Firing(one.meaning.rule, text.tokens[one.first].start, text.tokens[one.last - 1].end)
        for one in readings
        if isinstance(one.meaning, Preferred)
    ]


def _is_ruled_out(action: Firing, text: Text, readings: Sequence[Reading[Meaning]]) -> bool:
    """`sofa without leather` does not set off a rule for `leather`."""
    return any(
        text.tokens[reading.first].start <= action.start
        and action.end <= text.tokens[reading.last - 1].end
        and action.end - action.start < text.tokens[reading.last - 1].end - text.tokens[reading.first].start
        for reading in readings
        if isinstance(reading.meaning, Exclusion)
    )


def _is_attached(text: Text, at: int, places: list[int]) -> bool:
    """Whether a mark is part of what stands beside it, as in `24"` and `$25`."""
    if text.words[at] in ",;:!?()":
        return False
    return (text.tokens[at].glued and at - 1 in places) or (at + 1 in places and text.tokens[at + 1].glued)


def _are_mostly_guesses(terms: Sequence[Term], tokens: int) -> bool:
    """Whether something may match, such as a correction or a little word, though most words are unknown."""
    words = [term for term in terms if term.meaning is None and term.typed.isalpha()]
    unknown = sum(term.is_unknown and Origin.SYNONYM not in {one.origin for one in term.others} for term in words)
    return 2 * unknown > len(words) and (tokens > len(terms) or any(term.products for term in terms))


def _is_a_maker(meaning: Meaning | None) -> bool:
    return isinstance(meaning, Name) and Role.CATEGORY not in meaning.roles


def _head(terms: Sequence[Term]) -> Term | None:
    """The last plain word before any aside that is no brand or author."""
    plain = [term for term in terms if term.meant.isalpha() and not isinstance(term.meaning, Size | Code | Colour)]
    main = [term for term in plain if not term.is_aside and not _is_a_maker(term.meaning)]
    return main[-1] if main else None
