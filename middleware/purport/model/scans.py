"""What OCR did to a catalogue's text."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Scans:
    """Empty for a catalogue that is not damaged."""

    words: dict[str, int] = field(
        default_factory=dict
    )  # each as a cluster cuts it out, and how many products have each
    slips: dict[str, float] = field(default_factory=dict)  # `m>rn`: how often the first is read as the second
