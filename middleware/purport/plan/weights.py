"""What each signal is worth, in points. An ordinary word in a title earns about five; `docs/ranking.md` has the method."""

# A word's weight is WORD, plus these for its rarity (0 to 1), plus those for its place.
WORD = 3.2
RARITY = 2.4
RARITY_SQUARED = 3.5
OPENER = 1.3  # times the share of its titles that it opens, as a brand does
HEAD_WORD = 0.7
FIRST_WORD = 0.45
SHORT_WORD = -1.2
ASIDE = -0.4
NUMBER = 2.0
NUMBER_RARITY = 6.0

SIZE = 3.0
SIZE_PART = 2.0
SIZE_RARITY = 5.0
CODE = 4.0
CODE_RARITY = 10.0

# Shares of a term's weight, for other wordings and other fields.
CORRECTION = 0.85
SECOND_CORRECTION = 0.7
SYNONYM = 0.8
RELATIVE = 0.45
SHADE = 0.85
OTHER_FIELD = 0.6  # at the title's boost; a field boosted less earns less

# Bonuses.
PAIR = 0.7
WINDOW = 0.5
WHOLE_PHRASE = 0.3
IS_THE_THING = 1.0
HEAD_FACT = 0.3
NAME = 2.5
COLOUR_FIELD = 2.0
DENIAL = 1.0
IN_STOCK = 2.5
SITE_SCORE = 0.25  # times the site's own score, over its largest field boost
NEARNESS = 8.0  # times the cosine
