"""What each signal is worth, in points. A word in a title earns about five; `docs/ranking.md` has the method."""

# A term's weight is its kind's, plus that for its rarity (0 to 1), plus those for its place.
WORD = 3.6
WORD_RARITY = 2.0
NUMBER = 3.7
NUMBER_RARITY = 1.7
SIZE = 3.0
SIZE_PART = 1.7
SIZE_RARITY = 1.1
CODE = 3.0
CODE_RARITY = 6.0
OPENER = 1.25  # times the share of its titles that it opens, as a brand does
HEAD_WORD = 0.3
COLOUR_WORD = 0.5

# Shares of a term's weight, for other wordings and other fields.
CORRECTION = 1.0
SECOND_CORRECTION = 0.8
SYNONYM = 0.9
RELATIVE = 0.4
SHADE = 0.85
BOOST_POWER = 0.2  # the site's field boosts count in full in its own score, and to this power here
OTHER_FIELD = 1.1  # at the title's boost; a field boosted less earns less

# Bonuses.
PAIR = 0.6
WINDOW = 0.2
AS_WRITTEN = 0.8
CONFUSED = 2.0
IS_THE_THING = 0.8
HEAD_FACT = 0.3
NAME = 2.5
COLOUR_FIELD = 2.0
DENIAL = 1.0
IN_STOCK = 2.5
SITE_SCORE = 0.55  # times the site's own score, over its largest field boost
NEARNESS = 3.0  # times the cosine
