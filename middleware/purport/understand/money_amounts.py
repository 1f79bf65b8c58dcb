"""Amounts of money as they are typed: `$1,299.00`, `1.299,00 €`, `rs 2 lakh`, `twelve dollars and fifty cents`."""

from collections.abc import Iterator
from typing import NamedTuple

from purport.model.lexicon import Lexicon
from purport.model.text import Shape, Text
from purport.understand.comparators import Comparators
from purport.understand.number import Form, Number, Numbers
from purport.understand.phrases import Match, Phrases, listed_phrases, tabled_phrases
from purport.understand.units import starts_number


class Currency(NamedTuple):
    codes: tuple[str, ...]  # `$` may mean several, and a cent any
    is_local: bool = False  # a name, such as `pounds`, that is money only in a shop that sells in it


class Amount(NamedTuple):
    first: int  # covers the number and its currency
    last: int
    value: float
    number: Number
    currency: Currency | None = None


def _currencies(lexicon: Lexicon, *tables: str) -> Phrases[Currency]:
    return Phrases(
        (name, Currency(tuple(codes.split()), is_local=table == "local"))
        for table in tables
        for name, codes in tabled_phrases(lexicon, "currencies", table)
    )


class Amounts:
    def __init__(self, lexicon: Lexicon, comparators: Comparators) -> None:
        self._numbers = Numbers(lexicon)
        self.triggers = self._numbers.triggers
        self._comparators = comparators
        self._signs = _currencies(lexicon, "signs")
        self._names = _currencies(lexicon, "signs", "names", "local")
        self._name_links = listed_phrases(lexicon, "currencies", "name_links")
        self._cents = listed_phrases(lexicon, "currencies", "cents")
        self._cent_links = listed_phrases(lexicon, "currencies", "cent_links")

    def find(self, text: Text, sold_in: frozenset[str] = frozenset()) -> Iterator[Amount]:
        """Every number, with its currency if it has one."""
        reached = 0
        for at, token in enumerate(text.tokens):
            if at < reached or (token.shape is Shape.WORD and not self._numbers.may_start(token.text)):
                continue
            if number := self._number(text, at):
                amount = self._amount(text, number, reached, sold_in)
                reached = amount.last
                yield amount

    def _number(self, text: Text, at: int) -> Number | None:
        """`moins de 1 299 €` has one number; `iphone 13 500€` and `$50 100 pack` have two."""
        number = self._numbers.at(text, at, money=True)
        if number and number.last < len(text.words) and text.words[number.last][0].isdecimal():
            spaced = self._numbers.at(text, at, money=True, spaced=True)
            if spaced and self._name_after(text, spaced.last) and self._comparators.leads_to(text, at):
                return spaced
        return number

    def _amount(self, text: Text, number: Number, reached: int, sold_in: frozenset[str]) -> Amount:
        sign = self._signs.before(text.words, number.first)
        if sign and sign.first < reached:
            sign = None
        name = self._name_after(text, number.last)
        if name is None and (link := self._name_links.at(text.words, number.last)):
            # `a 20-dollar limit`, `2 millones de euros`; the sign of `10-$20` leads the second number.
            name = self._names.at(text.words, link.last)
            name = None if name and starts_number(text, name.last) else name
        if name and name.value.is_local and not sign and sold_in.isdisjoint(name.value.codes):
            name = None
        if marks := [mark for mark in (sign, name) if mark]:
            # In `$50 CAD`, the narrower of the two counts.
            currency = min((mark.value for mark in marks), key=lambda currency: len(currency.codes))
            amount = Amount((sign or number).first, (name or number).last, number.value, number, currency)
            return self._with_cents(text, amount)
        if cents := self._cents.at(text.words, number.last):
            return Amount(number.first, cents.last, number.value / 100, number, Currency(()))
        return Amount(number.first, number.last, number.value, number)

    def _name_after(self, text: Text, last: int) -> Match[Currency] | None:
        """The `$` of `iphone 11 $300` and the `rs` of `size 8 rs 500` belong to the second number."""
        name = self._names.at(text.words, last)
        if name is None or name.last == len(text.words) or text.tokens[last].glued:
            return name
        leads_next = text.tokens[name.last].shape is Shape.NUMBER and self._signs.at(text.words, last)
        # `under 50 € 4 stars` has a comparator to show that the first number is the amount.
        is_led = not text.tokens[name.last].glued and self._comparators.before(text, last - 1)
        return None if leads_next and not is_led else name

    def _with_cents(self, text: Text, amount: Amount) -> Amount:
        """`12 dollars and 50 cents`, or `12€50`."""
        link = self._cent_links.at(text.words, amount.last)
        part = self._numbers.at(text, link.last if link else amount.last)
        if part is None or part.value >= 100 or part.form is Form.FRACTION or not amount.value.is_integer():
            return amount
        cents = self._cents.at(text.words, part.last)
        runs_on = (
            text.tokens[part.first].glued and len(text.words[part.first]) == 2 and amount.last > amount.number.last
        )
        # `25 euros con 50`, unlike `between 10 dollars and 50`.
        is_spoken = bool(link) and part.last == len(text.words) and part.value >= 10
        if not (cents or runs_on or (is_spoken and self._comparators.before(text, amount.first))):
            return amount
        return amount._replace(last=(cents or part).last, value=round(amount.value + part.value / 100, 2))
