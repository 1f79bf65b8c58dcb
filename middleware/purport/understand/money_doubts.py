"""Whether a bound is on the price, or on an age, a size, a count or a year, or is part of a name."""

from purport.model.lexicon import Lexicon
from purport.model.reading import Evidence
from purport.model.text import Shape, Text
from purport.understand.comparators import Bound, Relation
from purport.understand.limits import titles_with
from purport.understand.money_amounts import Amount
from purport.understand.number import Form
from purport.understand.phrases import listed_words
from purport.understand.recogniser import Context
from purport.understand.units import Units

_LEAST_BARE_PRICE = 5
_ROUND_PRICE = 50
_OLDEST_CHILD = 18
_ADULT_AGES = range(18, 91)
_MOST_COUNTED = 200  # `under 500 shoes` is a price; `over 20 pockets` is not
_FEW_TITLES = 2  # a title or two that say `under $50` make no name of it


class Doubts:
    def __init__(self, lexicon: Lexicon) -> None:
        self._units = Units(lexicon)
        self._after_units = self._units.axes.keys() | {"x"}  # `under 104 in wide`
        self._weak = listed_words(lexicon, "prices", "weak")
        self._currency_only = listed_words(lexicon, "prices", "currency_only")
        self._face_values = listed_words(lexicon, "prices", "face_values")
        self._discounts = listed_words(lexicon, "prices", "discounts")
        self._children = listed_words(lexicon, "prices", "children")
        self._adults = listed_words(lexicon, "prices", "adults")
        self._measures = listed_words(lexicon, "prices", "measures")
        self._counted = listed_words(lexicon, "prices", "counted")
        self._also_words = listed_words(lexicon, "prices", "also_words")

    def weigh(self, text: Text, bound: Bound[Amount], is_cued: bool, context: Context) -> Evidence | None:
        """How well it is shown to be a price; None where it is something else."""
        if any(self._is_other_amount(text, amount) for amount in bound.amounts):
            return None
        if bound.relation is Relation.BETWEEN and not _is_range(text, bound, is_cued):
            return None
        currency = bound.amounts[-1].currency or bound.amounts[0].currency
        if currency is None:
            return Evidence.WORDING if is_cued else Evidence.GUESS if self._may_be_price(text, bound, context) else None
        comparator = _comparator(text, bound)
        if comparator & self._weak and _continues_name(text, bound, context):
            return None
        if len(comparator) == 1 and comparator <= self._currency_only and bound.relation is Relation.AT_MOST:
            # `laptop for $500` is a budget; `gift card for $25` and `3 for $10` are not.
            is_offer = bound.first == 1 and text.tokens[0].shape is Shape.NUMBER
            return None if is_offer or not self._face_values.isdisjoint(text.words) else Evidence.GUESS
        # `20 pounds` is also a weight, and the catalogue's currency is what settles it.
        return Evidence.CATALOGUE if currency.is_local else Evidence.WORDING

    def _is_other_amount(self, text: Text, amount: Amount) -> bool:
        if amount.last == len(text.words):
            return amount.currency is None and amount.number.form is Form.FRACTION
        following = text.tokens[amount.last]
        if amount.currency:
            return following.text in self._discounts
        if following.text in self._counted or amount.number.form is Form.FRACTION:
            return True
        if following.glued:
            return (following.shape is not Shape.MARK and following.text != "ish") or self._is_hyphenated(text, amount)
        unit = self._units.named_at(text, amount.last)
        # `under 500 in red` and `under 500 t shirt` have no unit.
        is_doubtful = unit and unit[1] in self._also_words and unit[2] < len(text.words) and amount.value >= 100
        return unit is not None and not (is_doubtful and text.words[unit[2]] not in self._after_units)

    def _is_hyphenated(self, text: Text, amount: Amount) -> bool:
        """`under 40-inch`."""
        after = amount.last + 1
        if text.words[amount.last] != "-" or after == len(text.words):
            return False
        return text.words[after] in self._counted or self._units.at(text, after) is not None

    def _may_be_price(self, text: Text, bound: Bound[Amount], context: Context) -> bool:
        """For numbers with neither a currency nor a cue."""
        amount, comparator = bound.amounts[-1], _comparator(text, bound)
        ends_query = all(token.shape is Shape.MARK for token in text.tokens[bound.last :])
        if amount.value < _LEAST_BARE_PRICE or text.tokens[bound.first].glued:
            return False
        if bound.relation is Relation.BETWEEN:
            if all(_is_year(end, context) for end in bound.amounts) and any(
                end.value % _ROUND_PRICE for end in bound.amounts
            ):
                return False
        elif comparator & self._currency_only or titles_with(text, amount.first, context.profile) > _FEW_TITLES:
            return False
        elif comparator & self._weak or bound.relation is Relation.AROUND:
            is_settled = bool(context.profile.vocabulary.products) or not comparator & self._weak
            if not (is_settled and ends_query) or amount.value % 5 or _continues_name(text, bound, context):
                return False
        if amount.number.form is Form.WORDS and not ends_query:
            return False
        return not self._is_age_or_measure(text, bound) and not self._counts_next_word(text, bound)

    def _is_age_or_measure(self, text: Text, bound: Bound[Amount]) -> bool:
        before = text.words[max(bound.first - 2, 0) : bound.first]
        value = bound.amounts[-1].value
        if before and before[-1] in self._measures:
            return True
        if value <= _OLDEST_CHILD and not self._children.isdisjoint(text.words):
            return True
        is_age = value in _ADULT_AGES and bound.relation not in (Relation.BELOW, Relation.AT_MOST)
        # `over 50 multivitamin` starts with whom it is for.
        return is_age and (bound.first == 0 or not self._adults.isdisjoint(text.words))

    def _counts_next_word(self, text: Text, bound: Bound[Amount]) -> bool:
        amount = bound.amounts[-1]
        if amount.last != bound.last or bound.last == len(text.words) or amount.value >= _MOST_COUNTED:
            return False
        following = text.tokens[bound.last]
        if bound.first == 0 and bound.relation is Relation.BELOW:
            return False
        is_plural = following.text.endswith("s") and following.stem != following.text
        return is_plural and following.text not in self._adults | self._children


def _comparator(text: Text, bound: Bound[Amount]) -> set[str]:
    words = text.words[bound.first : bound.amounts[0].first] + text.words[bound.amounts[-1].last : bound.last]
    return set(words) - {".", ":", "-"}


def _continues_name(text: Text, bound: Bound[Amount], context: Context) -> bool:
    """The `max` of `air max` and `pro max`."""
    return bound.first < bound.amounts[0].first and titles_with(text, bound.first, context.profile) > 0


def _is_year(amount: Amount, context: Context) -> bool:
    return amount.number.form is Form.DIGITS and 1900 <= amount.value <= context.now.year + 2


def _is_range(text: Text, bound: Bound[Amount], is_cued: bool) -> bool:
    """With no word such as `between`, `2-4` is no price, unlike `500-1000`, and `iphone 11 - $300` is no range."""
    low, high = bound.amounts
    if bound.first < low.first:
        return True
    is_round = low.first > 0 and low.value > 0 and low.value % _ROUND_PRICE == high.value % _ROUND_PRICE == 0
    if low.value >= high.value or not (is_cued or is_round or low.currency or high.currency):
        return False
    is_signed_alone = low.currency is None and high.first < high.number.first
    return not is_signed_alone or text.tokens[low.last].glued or text.tokens[low.last].shape is Shape.WORD
