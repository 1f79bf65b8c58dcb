"""The filters and exclusions of a plan, which hold for the whole request."""

from functools import cached_property

from purport.model.attribute import Required
from purport.model.exclusion import Exclusion
from purport.model.json import Json
from purport.model.limits import Limit, Order
from purport.model.reading import Evidence
from purport.model.roles import Role
from purport.model.scope import Edit
from purport.model.sentence import Person, Wanted
from purport.model.size import Size
from purport.model.words import Colour
from purport.plan.plan import Plan
from purport.render.clauses import any_of
from purport.render.exclusion import denial_clause, exclusion_clause
from purport.render.limits import limit_filter, order_sort
from purport.render.pictures import in_colours, shown
from purport.render.places import Places, anywhere
from purport.render.rules import action_filters, products_clause
from purport.render.sentence import or_so_titled, person_clause, type_clause
from purport.render.size import size_filter
from purport.render.target import Target


class Binding:
    def __init__(self, plan: Plan, target: Target, places: Places) -> None:
        self._plan, self._target, self._places = plan, target, places
        self.meanings = [reading.meaning for reading in plan.binding]
        self._filters = [
            (one, or_so_titled(clause, one.meaning, plan, target, places))
            for one in plan.binding
            if (clause := self._filter(one.meaning))
        ]
        self.exclusions = tuple([self._excluded(one) for one in self.meanings if isinstance(one, Exclusion)])

    @cached_property
    def filters(self) -> tuple[Json, ...]:
        return (*(clause for _, clause in self._filters), *action_filters(self._plan.fired.actions, self._target))

    def sort(self) -> tuple[Json, ...]:
        orders = [meaning for meaning in self.meanings if isinstance(meaning, Order)]
        return tuple([key for order in orders for key in order_sort(order, self._target)])

    def limits_only(self) -> Edit:
        """What the shopper ruled out, around the site's own text."""
        explicit = [
            clause
            for reading, clause in self._filters
            if reading.evidence is not Evidence.GUESS and not isinstance(reading.meaning, Colour)
        ]
        return Edit(filters=tuple(explicit), exclusions=self.exclusions)

    def condition(self, meaning: object) -> Json | None:
        """Matches the products that keep to one of the plan's binding readings."""
        if isinstance(meaning, Exclusion):
            return {"bool": {"must_not": self._excluded(meaning)}}
        return self._filter(meaning)

    def denials(self, words: str) -> Json | None:
        for reading in self._plan.binding:
            if isinstance(reading.meaning, Exclusion) and words in self._plan.text.typed(reading.first, reading.last):
                return denial_clause(reading.meaning, self._target)
        return None

    def _filter(self, meaning: object) -> Json | None:
        match meaning:
            case (Limit() as limit) | Order(limit=Limit() as limit):
                return limit_filter(limit, self._target)
            case Required():
                return products_clause(meaning.conditions, self._target)
            case Wanted():
                return type_clause(meaning, self._target)
            case Person():
                return person_clause(meaning, self._target, self._places)
            case Size():
                return size_filter(meaning, self._target)
            case Colour():
                return self._colours(meaning)
        return None

    def _colours(self, first: Colour) -> Json | None:
        """`red and green peppers` asks for either, so the first colour's filter stands for them all."""
        colours = [colour for colour in self.meanings if isinstance(colour, Colour)]
        names = [name for colour in colours for name in (colour.name, *dict(colour.shades))]
        places = self._places.with_role(Role.COLOUR) or self._places.all
        if not places or first is not colours[0]:
            return None
        return any_of([anywhere(places, names), *in_colours(colours, self._plan, self._target)])

    def _excluded(self, exclusion: Exclusion) -> Json:
        return any_of([exclusion_clause(exclusion, self._target), *shown(exclusion, self._target)])
