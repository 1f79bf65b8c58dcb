"""Clauses that order the hits and admit none: word order, the thing asked for, names, colours and stock."""

from collections.abc import Iterator
from itertools import combinations, pairwise

from purport.model.code import Code
from purport.model.exclusion import Exclusion
from purport.model.json import Json
from purport.model.roles import Role
from purport.model.size import Size
from purport.model.words import Colour, Name
from purport.plan.plan import Plan, Term
from purport.render.clauses import all_of, any_of, unless, worth
from purport.render.exclusion import denial_clause
from purport.render.places import Place, Places, anywhere, scored
from purport.render.question import question_clauses
from purport.render.scans import misread_pair
from purport.render.sentence import likely_types
from purport.render.stock import in_stock
from purport.render.target import Target, within
from purport.render.terms import TermClauses
from purport.understand.tokens import stem

WINDOW_SLOP = 4  # lets two words stand three apart, or two apart in the other order
SIGNALS = ("pairs", "as-written", "head", "stock", "variants")  # besides those named after a recogniser
THING_SHARE = 0.15  # of a word's titles in which it says what the product is
MOST_COMPANIONS = 80  # of all the wordings of a head together
MOST_JOINED = 3
AS_WRITTEN_TOO = "purport_english_as_written_too"  # the analyzer of a loaded index's text
SHORT_QUERY = 3  # up to so many words, every two depend on each other
BARE_QUERY = 2  # up to so many words, an accessory matches as well as the thing itself
_HOLDS = (
    "if (doc.containsKey(params.field)) { for (def title : doc[params.field]) {"
    " if (title.toLowerCase(Locale.ROOT).contains(params.root)) { return true; } } } return false;"
)


class Signals:
    def __init__(self, plan: Plan, target: Target, places: Places, terms: TermClauses) -> None:
        self._plan = plan
        self._target = target
        self._weights = target.weights
        self._places = places
        self._terms = terms

    def by_name(self, off: frozenset[str]) -> dict[str, list[Json]]:
        signals = {
            "pairs": self._dependence,
            "as-written": self._as_written,
            "head": self._is_the_thing,
            "names": lambda: self._in_own_field(Name, self._weights.name),
            "colours": self._colours,
            "negation": self._denials,
            "questions": lambda: question_clauses(self._plan, self._target, self._places, self._terms.speller),
            "sentences": lambda: likely_types(self._plan.readings, self._target),
            "feedback": self._concepts,
            "stock": self._stock,
            "variants": self._same_variant,
        }
        return {name: list(signal()) for name, signal in signals.items() if name not in off}

    def _dependence(self) -> Iterator[Json]:
        title = self._places.title
        words = [term for term in self._plan.terms if not isinstance(term.meaning, Size | Code)]
        if title is None or not title.field.has_positions or len(words) < 2:
            return
        for left, right in pairwise(words):
            # `backpack` has both words of `back pack` side by side.
            as_one = [other.words for other in left.others if other in right.others]
            phrases = [self._as_typed(left, right), *as_one[:MOST_JOINED]]
            phrases += [f"{right.meant} {left.meant}"] * right.is_purpose
            misread = misread_pair(left, right, title, self._terms.speller.misreadings, len(words) - 1)
            yield self._in_title(self._pair_points(left, right), any_of([title.any(phrases), *misread]))
        yield from self._coloured_things(words, title)
        for left, right in combinations(words, 2) if len(words) <= SHORT_QUERY else pairwise(words):
            yield self._in_title(self._weights.window, title.phrase(f"{left.meant} {right.meant}", WINDOW_SLOP))

    def _pair_points(self, left: Term, right: Term) -> float:
        if right.is_purpose:
            return self._weights.purpose_pair
        vocabulary = self._target.profile.vocabulary
        first, second = stem(left.meant), stem(right.meant)
        both_ways = [vocabulary.title_pairs.get(pair, 0) for pair in (f"{first} {second}", f"{second} {first}")]
        are_things = all(vocabulary.share(vocabulary.heads, root) >= THING_SHARE for root in (first, second))
        is_contested = are_things and right is self._plan.head and left.last == right.first and min(both_ways) > 0
        return self._weights.contested_pair if is_contested else self._weights.pair

    def _coloured_things(self, words: list[Term], title: Place) -> Iterator[Json]:
        """`white rose red background` is not `red rose white background`."""
        if not any(isinstance(term.meaning, Colour) and term.meaning.of for term in words):
            return
        for left, right in pairwise(words):
            if isinstance(left.meaning, Colour) and not isinstance(right.meaning, Colour):
                # One word may stand between, as in `blue poplin shirt`; the other order would take a slop of two.
                phrases = [f"{colour} {right.meant}" for colour in self._terms.wordings(left, title)[:MOST_JOINED]]
                yield self._in_title(self._weights.colour_pair, any_of(title.phrase(one, 1) for one in phrases))

    def _in_title(self, points: float, clause: Json) -> Json:
        title = self._places.title
        assert title is not None
        return worth(points * title.share, within(title.field, clause))

    def _as_written(self) -> Iterator[Json]:
        """Stemming makes `lighting` of `light` and `organic` of `organizer`; the word itself counts for more."""
        title, schema = self._places.title, self._target.profile.schema
        written = [
            [term.meant, *(other.words for other in term.others if other.share >= 1)]
            for term in self._plan.terms
            if term.meant.isalpha()
        ]
        if title is None or not title.field.stems:
            return
        main = schema.get(title.field.source)
        if main and main.analyzer == AS_WRITTEN_TOO:
            yield from (self._in_title(self._weights.as_written, {"terms": {main.name: forms}}) for forms in written)
            return
        fields = self._target.indexed(title.field.source)
        if plain := next((one for one in fields if one.splits_words and not (one.stems or one.makes_grams)), None):
            yield from (
                self._in_title(self._weights.as_written, {"match": {plain.name: " ".join(forms)}}) for forms in written
            )
        elif whole := next((one for one in fields if one.type == "keyword" and one.doc_values), None):
            # This reads the title of every match, so it is kept for the few words that a stemmer confuses with others.
            for word in filter(self._terms.speller.is_confused, (forms[0] for forms in written)):
                holds = {"script": {"script": {"source": _HOLDS, "params": {"field": whole.name, "root": stem(word)}}}}
                yield self._in_title(self._weights.confused, {"bool": {"filter": [title.match(word), holds]}})

    def _as_typed(self, left: Term, right: Term) -> str:
        """With the little words between, since an analyzer that drops them leaves a gap."""
        between = [word for word in self._plan.text.words[left.last : right.first] if word.isalpha()]
        return " ".join([left.meant, *(between if len(between) == 1 else ()), right.meant])

    def the_thing(self) -> Json | None:
        """Matches products that are what is asked for, not a part of it or something for it."""
        head, title, vocabulary = self._plan.head, self._places.title, self._target.profile.vocabulary
        if not self._plan.terms:
            # `gluten free` alone asks for products that say so.
            return any_of(denials) if (denials := list(self._denials())) else None
        if head is None or title is None:
            return None
        wanted = [*(term.meant for term in self._plan.terms), *self._terms.wordings(head, title)]
        asked = {stem(word) for words in wanted for word in words.split()}
        rivals = [word for word in self._companions(vocabulary.rivals, head, title) if stem(word) not in asked]
        mentions = self._terms.in_title(head)
        return unless(mentions, within(title.field, title.match(" ".join(rivals)))) if rivals else mentions

    def _companions(self, table: dict[str, str], head: Term, title: Place) -> list[str]:
        roots = dict.fromkeys(stem(words.split()[-1]) for words in self._terms.wordings(head, title))
        return [word for root in roots for word in table.get(root, "").split()][:MOST_COMPANIONS]

    def _is_the_thing(self) -> Iterator[Json]:
        """The more words a query has, the more they say by themselves what is wanted."""
        head, title, words = self._plan.head, self._places.title, len(self._plan.terms)
        if head and title and words <= BARE_QUERY and (thing := self.the_thing()):
            yield worth(self._weights.is_the_thing * title.share / words, thing)
            if allies := self._companions(self._target.profile.vocabulary.allies, head, title):
                marked = all_of([thing, within(title.field, title.match(" ".join(allies)))])
                yield worth(self._weights.ally * title.share / words, marked)

    def _in_own_field(self, kind: type[Name | Colour], points: float) -> Iterator[Json]:
        for meaning in (reading.meaning for reading in self._plan.readings):
            if isinstance(meaning, kind) and (ways := self._terms.in_own_field(meaning)):
                words = sum(term.meaning is meaning for term in self._plan.terms) if kind is Name else 1
                yield scored((points * words * share, clause) for share, clause in ways)

    def _colours(self) -> Iterator[Json]:
        """The thing in another colour comes before another thing in that colour."""
        head, title = self._plan.head, self._places.title
        in_field = list(self._in_own_field(Colour, self._weights.colour_field))
        if not (in_field and head and title):
            yield from in_field
            return
        thing = anywhere(self._places.all, self._terms.wordings(head, title))
        yield {"bool": {"must": worth(self._weights.coloured_thing * title.share, thing), "should": in_field}}

    def _same_variant(self) -> Iterator[Json]:
        """`red xl` in one variant beats `red` in one and `xl` in another."""
        places = [*self._places.all, *self._places.with_role(Role.COLOUR, Role.ATTRIBUTE)]
        for path in sorted({place.field.nested_path for place in places if place.field.nested_path}):
            inside = {place.field.source: place for place in places if place.field.nested_path == path}.values()
            having = [
                worth(
                    self._weights.same_variant * term.weight,
                    any_of(self._terms.in_place(term, place) for place in inside),
                )
                for term in self._plan.terms
            ]
            if len(having) > 1:
                yield {"nested": {"path": path, "query": any_of(having), "score_mode": "max"}}

    def _denials(self) -> Iterator[Json]:
        for reading in self._plan.readings:
            if isinstance(reading.meaning, Exclusion) and (denies := denial_clause(reading.meaning, self._target)):
                yield worth(self._weights.denial, denies)

    def _concepts(self) -> Iterator[Json]:
        if title := self._places.title:
            for words, weight in self._plan.concepts:
                yield self._in_title(self._weights.concept * weight, title.phrase(words))

    def _stock(self) -> Iterator[Json]:
        if available := in_stock(self._target):
            yield worth(self._weights.in_stock, available)
