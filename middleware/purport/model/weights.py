"""What each signal is worth, in points. A word in a title earns about five; `docs/ranking.md` has the method."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    # A term's weight is its kind's, plus that for its rarity (0 to 1), plus those for its place.
    word: float = 3.6
    word_rarity: float = 2.0
    number: float = 3.7
    number_rarity: float = 1.7
    size: float = 3.0
    size_part: float = 1.7
    size_rarity: float = 1.1
    code: float = 3.0
    code_rarity: float = 6.0
    opener: float = 1.25  # times the share of its titles that it opens, as a brand does
    head_word: float = 0.3
    colour_word: float = 0.5

    # Shares of a term's weight, for other wordings and other fields.
    unseen: float = (
        1.5  # a typed word that the profile lacks may be a new product's, which then outranks the correction
    )
    correction: float = 1.0
    second_correction: float = 0.8
    synonym: float = 0.9
    relative: float = 0.4
    shade: float = 0.85
    boost_power: float = 0.2  # the site's field boosts count in full in its own score, and to this power here
    other_field: float = 1.1  # at the title's boost; a field boosted less earns less

    # Bonuses.
    pair: float = 0.6
    window: float = 0.2
    as_written: float = 0.8
    confused: float = 2.0
    is_the_thing: float = 0.8
    head_fact: float = 0.3
    name: float = 2.5
    colour_field: float = 2.0
    denial: float = 1.0
    in_stock: float = 2.5
    same_variant: float = 0.5  # times the weights of the terms that one variant has
    site_score: float = 0.55  # times the site's own score, over its largest field boost
    nearness: float = 3.0  # times the cosine
