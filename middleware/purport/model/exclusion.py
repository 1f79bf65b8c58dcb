"""Things that a shopper rules out, and products that say they lack them."""

from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple


@dataclass(frozen=True, slots=True)
class FalseFriends:
    """Each of `words` is something else after any of `before` (`cocoa butter`), and within any of `phrases`."""

    words: tuple[str, ...]
    before: tuple[str, ...] = ()
    phrases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Thing:
    """The words that show a product has a thing. `analyzers/lexicons/en/things.toml` explains each list."""

    key: str  # the stems of its English name
    label: str
    names: tuple[str, ...]
    kinds: tuple[str, ...] = ()
    imitated: tuple[str, ...] = ()
    usually: tuple[str, ...] = ()
    denied_by: tuple[str, ...] = ()
    false_friends: tuple[FalseFriends, ...] = ()


@dataclass(frozen=True, slots=True)
class Negators:
    """The words with which products deny a thing, in English and the query's language."""

    leading: tuple[str, ...] = ()  # one word each: `no`, `without`
    phrases: tuple[str, ...] = ()  # `free from`, `not contain`
    trailing: tuple[str, ...] = ()  # `free`
    not_trailing: tuple[str, ...] = ()  # the `range` of `sugar, free range eggs`
    links: tuple[str, ...] = ()  # the `from` of `nuts. Free from soy`
    others: tuple[str, ...] = ()  # on either side, and no proof by themselves: `not`
    having: tuple[str, ...] = ()  # end a negator's reach: `with`


@dataclass(frozen=True, slots=True)
class Exclusion:
    kind: ClassVar[str] = "exclusion"
    things: tuple[Thing, ...]
    negators: Negators = Negators()
    among: int = 1  # how many things the whole query rules out; they share the cluster's limit on clauses

    def __str__(self) -> str:
        return "without " + ", ".join(thing.label for thing in self.things)


class Revision(NamedTuple):
    """A document as it was when it was read."""

    index_name: str
    seq_no: int
    id: str


@dataclass(frozen=True, slots=True)
class Denials:
    """What a catalogue's products say that its index cannot show. The keys are those of things."""

    denying: dict[str, tuple[Revision, ...]] = field(default_factory=dict)  # say that they lack it, and do
    affirming: dict[str, tuple[str, ...]] = field(default_factory=dict)  # ids that have it and may seem not to
    untold: frozenset[str] = frozenset()  # too many products affirm it in that way to list them
    stems: dict[str, frozenset[str]] = field(default_factory=dict)  # by source: which of the lexicon's it holds
    contents: dict[str, int] = field(default_factory=dict)  # how many products list a stem as an ingredient or a part
