"""Price limits and orders: `under $50`, `entre 20 y 30 €`, `cheapest`."""

from collections.abc import Iterator
from dataclasses import replace

from purport.model.lexicon import Lexicon
from purport.model.limits import Limit
from purport.model.reading import Evidence, Meaning, Reading
from purport.model.text import Shape, Text
from purport.understand.comparators import Bound, Comparators, Relation
from purport.understand.limits import WORDS, Orders, has_field, one_sided, titles_with
from purport.understand.money_amounts import Amount, Amounts, Currency
from purport.understand.money_doubts import Doubts
from purport.understand.number import Form
from purport.understand.phrases import listed_phrases
from purport.understand.recogniser import Context

_AROUND = 0.2
_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "JPY": "¥"}


class Prices:
    def __init__(self, lexicon: Lexicon) -> None:
        self._comparators = Comparators(lexicon, "prices")
        self._amounts = Amounts(lexicon, self._comparators)
        self._doubts = Doubts(lexicon)
        self._orders = Orders(lexicon, "prices", "price")
        self.triggers = self._amounts.triggers | self._orders.triggers
        self._cues = listed_phrases(lexicon, "prices", "cues")
        self._lead_ins = listed_phrases(lexicon, "prices", "lead_ins")

    def __call__(self, text: Text, context: Context) -> Iterator[Reading[Meaning]]:
        if has_field(context.profile, "price"):
            yield from self._orders(text, context.profile)
        if amounts := list(self._amounts.find(text, _sold_in(context))):
            for bound in self._comparators.bounds(text, amounts):
                yield from self._read(text, bound, context)

    def _read(self, text: Text, bound: Bound[Amount], context: Context) -> Iterator[Reading[Meaning]]:
        first, last = self._with_cues(text, bound, context)
        is_cued = any(self._cues.find(text.words[first:last]))
        evidence = self._doubts.weigh(text, bound, is_cued, context)
        if evidence is None:
            return
        limit = _limit(bound, context)
        if not has_field(context.profile, "price"):
            if not any(amount.currency for amount in bound.amounts):
                return
            limit = replace(limit, unapplied="the catalogue has no prices")
        yield Reading(first, last, limit, evidence)
        # A guess takes no lead-in, so that a size or a rating of the same number is never the shorter reading.
        if evidence is not Evidence.GUESS and (lead_in := self._lead_ins.before(text.words, first)):
            yield Reading(lead_in.first, last, limit, evidence)

    def _with_cues(self, text: Text, bound: Bound[Amount], context: Context) -> tuple[int, int]:
        """The bound's tokens and a word such as `priced` beside them, unless it ends a name: `fisher price`."""
        before = self._cues.before(text.words, bound.first)
        if before and titles_with(text, before.first, context.profile):
            before = None
        after = self._cues.at(text.words, bound.last)
        if after and after.last < len(text.words) and text.tokens[after.last].shape is not Shape.MARK:
            after = None
        return (before or bound).first, (after or bound).last


def _sold_in(context: Context) -> frozenset[str]:
    roles = context.profile.roles
    return frozenset(code for code in (roles.currency, *(price.currency for price in roles.prices)) if code)


def _values(amounts: tuple[Amount, ...]) -> list[float]:
    """Lowest first. Both ends of `5-10k` are thousands, unlike those of `500-2k`."""
    values = [amount.value for amount in amounts]
    if len(values) == 2 and amounts[0].number.form is Form.DIGITS and amounts[1].number.form is Form.SCALED:
        values[0] *= max(scale for scale in (1, 1e3, 1e5, 1e6) if scale == 1 or values[0] * scale <= values[1])
    return sorted(values)


def _shown(value: float, code: str | None) -> str:
    number = f"{value:,.0f}" if value.is_integer() else f"{value:,.2f}"
    return number if code is None else _SIGNS[code] + number if code in _SIGNS else f"{number} {code}"


def _limit(bound: Bound[Amount], context: Context) -> Limit:
    currencies = [amount.currency for amount in bound.amounts if amount.currency and amount.currency.codes]
    codes = min(currencies, key=lambda currency: len(currency.codes), default=Currency(())).codes
    sold_in, rates = _sold_in(context), context.settings.rates
    code = next(iter([c for c in codes if c in sold_in] or [c for c in codes if c in rates] or codes), None)
    values = _values(bound.amounts)
    shown = " to ".join(_shown(value, code) for value in values)
    label = shown if bound.relation is Relation.BETWEEN else f"{WORDS[bound.relation]} {shown}"
    if code is None or not sold_in or code in sold_in:
        return replace(_range(label, bound.relation, values), currencies=codes)
    own = context.profile.roles.currency or min(sold_in)
    if code not in rates:
        return replace(_range(label, bound.relation, values), unapplied=f"prices are in {own}, and {code} has no rate")
    converted = [round(value * rates[code], 2) for value in values]
    label += f" ({' to '.join(_shown(value, own) for value in converted)})"
    return replace(_range(label, bound.relation, converted), currencies=(own,))


def _range(label: str, relation: Relation, values: list[float]) -> Limit:
    if relation is Relation.BETWEEN:
        return Limit("price", label, values[0], values[1])
    if relation is Relation.AROUND:
        return Limit("price", label, round(values[0] * (1 - _AROUND), 2), round(values[0] * (1 + _AROUND), 2))
    return one_sided("price", label, relation, values[0])
