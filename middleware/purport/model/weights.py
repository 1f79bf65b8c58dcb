"""What each signal is worth, in points. A word in a title earns about five; `docs/ranking.md` has the method."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Weights:
    # A term's weight is its kind's, plus that for its rarity (0 to 1), plus those for its place.
    word: float = 3.0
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
    unseen: float = 1.5  # a typed word that the profile lacks may be a new product's, and outranks its correction
    correction: float = 1.0
    second_correction: float = 0.8
    joined: float = 1.35  # makes up for the site's own score, which the usual spelling would have earned
    synonym: float = 1.0
    relative: float = 0.5
    shade: float = 0.85
    boost_power: float = 0.2  # the site's field boosts count in full in its own score, and to this power here
    other_field: float = 1.2  # times that share; never as much as the title, unless the site boosts it more

    # Bonuses.
    pair: float = 0.6
    contested_pair: float = 3.0  # where the other order is another thing, as in `chocolate milk`
    colour_pair: float = 2.0  # where each of several things has its own colour
    purpose_pair: float = 1.5  # `case for iphone`, in that wording or as `iphone case`
    window: float = 0.2
    as_written: float = 0.5
    confused: float = 2.0
    is_the_thing: float = 1.3  # shared among the query's words
    ally: float = 3.5
    name: float = 3.0  # for each of its words
    colour_field: float = 3.5
    coloured_thing: float = 3.0  # makes up for the site's own score, which a colour earns in two fields
    denial: float = 1.5
    concept: float = 0.6  # from feedback, times its weight
    in_stock: float = 3.0
    same_variant: float = 0.5  # times the weights of the terms that one variant has
    site_score: float = 0.85  # times the site's own score, over its largest field boost
    nearness: float = 0.0  # times the cosine; a general encoder adds nothing to words that the catalogue has
    nearness_of_unknown: float = 2.0  # the same, where the catalogue lacks a typed word
    meaning: float = 8.0  # for each word, where a product matches by its vector and others by a correction
    meaning_alone: float = 150.0  # so that 0.05 of cosine is worth about a word
