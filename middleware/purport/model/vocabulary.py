"""Counts of a catalogue's own words."""

from dataclasses import dataclass, field

from purport.model.roles import Role


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """Each count is a number of products. A phrase is its tokens' texts, joined by spaces, without marks."""

    products: int = 0
    words: dict[str, int] = field(default_factory=dict)  # in any text
    title_stems: dict[str, int] = field(default_factory=dict)
    title_pairs: dict[str, int] = field(default_factory=dict)  # two stems side by side, such as `no show`
    names: dict[Role, dict[str, int]] = field(default_factory=dict)  # brands, authors, categories and colours
