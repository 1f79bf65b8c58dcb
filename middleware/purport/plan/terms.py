"""From the tokens that are left to search, to weighted terms with their other wordings."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from purport.model.code import Code
from purport.model.profile import Profile
from purport.model.reading import Meaning, Reading
from purport.model.size import Size
from purport.model.text import Shape, Text
from purport.model.weights import Weights
from purport.model.words import Colour, Name
from purport.plan.file_names import file_names
from purport.plan.plan import Origin, Term, Wording
from purport.understand.grammar import Grammar
from purport.understand.rules import RuleBook, Synonym
from purport.understand.spelling import SETTLED_COUNT, Speller
from purport.understand.tokens import stem, tokenize

WORDING_FEATURES = ("synonyms", "spelling", "joins", "relatives", "shades", "scans")
MOST_WORDINGS = 24  # of one term, so that a huge synonym group stays under the cluster's clause limit
MOST_KEPT = 10_000
TELLING_LENGTH = 8  # a word so long is not near one of the catalogue's by chance
_SHARE = attrgetter("share")


class _Word(NamedTuple):
    first: int
    last: int
    text: str


def _words(text: Text, places: Sequence[int]) -> list[_Word]:
    """Tokens as a cluster's analyzer sees them: `ps4` and `men's` are one word, and other marks are none."""
    words: list[_Word] = []
    for at in places:
        token = text.tokens[at]
        if token.shape is Shape.MARK:
            continue
        held = words[-1] if words and token.glued else None
        if held and held.last == at:
            words[-1] = _Word(held.first, at + 1, held.text + token.text)
        elif held and held.last == at - 1 and text.words[at - 1] == "'" and text.tokens[at - 1].glued:
            words[-1] = _Word(held.first, at + 1, held.text + ("" if token.text == "s" else "'" + token.text))
        else:
            words.append(_Word(at, at + 1, token.text))
    return words


def _synonyms(synonym: Synonym, share: float) -> list[Wording]:
    return [Wording(phrase, share * weight, Origin.SYNONYM) for phrase, weight in synonym.alternatives]


def _best(others: Sequence[Wording]) -> tuple[Wording, ...]:
    best = {other.words: other for other in sorted(others, key=_SHARE)}
    return tuple(sorted(best.values(), key=_SHARE, reverse=True)[:MOST_WORDINGS])


def _is_nonsense(terms: list[Term]) -> bool:
    """Of several made-up words, a short one is likely to be a slip away from some word or other."""
    guesses = (Origin.CORRECTION, Origin.RELATED)
    return any(not term.others for term in terms) and all(
        term.is_unknown and all(len(term.typed) < TELLING_LENGTH and other.origin in guesses for other in term.others)
        for term in terms
    )


class TermMaker:
    def __init__(
        self, profile: Profile, grammar: Grammar, rules: RuleBook, weights: Weights, off: frozenset[str]
    ) -> None:
        self._rules = rules
        self._weights = weights
        self._vocabulary = profile.vocabulary
        self._grammar = grammar
        self._off = off
        self._kin: dict[str, list[Wording]] = {}
        self.speller = Speller(profile.vocabulary, None if "scans" in off else profile.scans)

    def terms(
        self,
        text: Text,
        places: Sequence[int],
        readings: Sequence[Reading[Meaning]],
        synonyms: Sequence[Synonym],
        corrects: bool,
    ) -> list[Term]:
        """`places` are the tokens to search, and `readings` those that lie among them."""
        meanings = {at: reading.meaning for reading in readings for at in range(reading.first, reading.last)}
        terms = [self._whole(text, reading) for reading in readings if isinstance(reading.meaning, Size | Code)]
        words = _words(text, [at for at in places if not isinstance(meanings.get(at), Size | Code)])
        said = [word for word in words if isinstance(meanings.get(word.first), Name) or not self._is_filler(word.text)]
        if not said and not terms and len(places) == len(text.tokens):
            said = words
        aside = next(
            (word.first for word in words if said and word > said[0] and word.text in self._grammar.asides), None
        )
        others = self._other_wordings(text, said, synonyms)
        spelled: list[Term] = []
        for at, word in enumerate(said):
            neighbours = (said[at - 1].text if at else "", said[at + 1].text if at + 1 < len(said) else "")
            is_aside = aside is not None and word.first > aside
            is_purpose = is_aside and text.words[word.first - 1] in self._grammar.purposes
            meaning = meanings.get(word.first)
            term = Term(word.first, word.last, word.text, word.text, 0, 0, (), meaning, False, is_aside, is_purpose)
            spelled += self._spelled(term, others[word], neighbours if corrects else None)
        if len(spelled) > len(said) or any(term.meant != term.typed for term in spelled):
            if not terms and _is_nonsense(spelled):
                spelled = [term._replace(meant=term.typed, others=()) for term in spelled]
            spelled = self._with_synonyms_as_corrected(spelled)
        return sorted([*terms, *map(self._weighed, spelled)], key=lambda term: term.first)

    def _with_synonyms_as_corrected(self, terms: list[Term]) -> list[Term]:
        """`frige` finds refrigerators, as `fridge` does. It is a guess upon a guess, so only rare words get it."""
        text = tokenize(" ".join(term.meant for term in terms))
        fired = self._rules.fire(text)
        owners = [at for at, term in enumerate(terms) for _ in tokenize(term.meant).tokens]
        terms = list(terms)
        for synonym in fired.synonyms if fired.text is text else ():
            others = _synonyms(synonym, self._weights.second_correction)
            covered = set(owners[synonym.first : synonym.last])
            is_rare = self.speller.count(" ".join(text.words[synonym.first : synonym.last])) < SETTLED_COUNT
            for at in covered if is_rare else ():
                terms[at] = terms[at]._replace(others=(*terms[at].others, *others))
        return terms

    def _is_filler(self, word: str) -> bool:
        grammar = self._grammar
        return word in grammar.fillers or (word in grammar.foreign_fillers and word not in self._vocabulary.words)

    def _whole(self, text: Text, reading: Reading[Meaning]) -> Term:
        meaning, typed = reading.meaning, text.typed(reading.first, reading.last)
        assert isinstance(meaning, Size | Code)
        products = meaning.products
        rarity = self._vocabulary.rarity(products)
        weight = self._weights.code + self._weights.code_rarity * rarity
        if isinstance(meaning, Size):
            weight = (
                self._weights.size + self._weights.size_part * len(meaning.parts) + self._weights.size_rarity * rarity
            )
        return Term(reading.first, reading.last, typed, typed, weight, products, meaning=meaning)

    def _other_wordings(self, text: Text, said: list[_Word], synonyms: Sequence[Synonym]) -> dict[_Word, list[Wording]]:
        """Wordings that stand for several words are given to each of them."""
        others: dict[_Word, list[Wording]] = {word: list(self._forms(text, word)) for word in said}
        for left, right in pairwise(said):
            between = text.words[left.last : right.first]
            joined = left.text + right.text
            is_code_like = left.text.isalpha() and len(left.text) < 4 and right.text.isdigit()
            count = self.speller.count(joined)
            if (
                between in ((), ("-",))
                and (count or is_code_like)
                and not joined.isdigit()
                and "joins" not in self._off
            ):
                is_usual = count > self.speller.count(f"{left.text} {right.text}")
                for word in (left, right):
                    others[word].append(Wording(joined, self._weights.joined if is_usual else 1, Origin.FORM))
        for synonym in synonyms:
            covered = [word for word in said if synonym.first <= word.first and word.last <= synonym.last]
            if covered and covered[0].first == synonym.first:
                for word in covered:
                    others[word] += _synonyms(synonym, self._weights.synonym)
        return others

    def _forms(self, text: Text, word: _Word) -> Iterator[Wording]:
        for form in (word.text, *self.speller.inflections(word.text)):
            if accented := self._vocabulary.accented.get(form):
                yield Wording(accented, 1, Origin.FORM)
        if not (typed := text.typed(word.first, word.last).lower()).isascii():
            yield Wording(typed, 1, Origin.FORM)
        if self._vocabulary.is_an_office:
            yield from (Wording(name, 1, Origin.FORM) for name in file_names(word.text, self._vocabulary))
        if not word.text.isalpha() and word.last - word.first > 1:
            yield Wording(" ".join(text.words[word.first : word.last]), 1, Origin.FORM)

    def _spelled(self, term: Term, others: list[Wording], neighbours: tuple[str, str] | None) -> list[Term]:
        """With no `neighbours`, it is not corrected."""
        word, speller = term.typed, self.speller
        if isinstance(term.meaning, Colour):
            others += [
                Wording(name, self._weights.shade * alike, Origin.SYNONYM)
                for name, alike in term.meaning.shades
                if name != word
            ]
        if not word.isalpha():
            return [term._replace(others=tuple(others))]
        known = [other.words for other in others if self.speller.count(other.words)]
        is_understood = term.meaning or known
        corrections = [] if is_understood or not neighbours else speller.correct(word, *neighbours)
        if corrections and " " in corrections[0]:
            joined = (Wording(word, 1, Origin.FORM),)
            return [term._replace(typed=part, meant=part, others=joined) for part in corrections[0].split()]
        shares = (self._weights.correction, self._weights.second_correction)
        others += [Wording(words, share, Origin.CORRECTION) for words, share in zip(corrections, shares, strict=False)]
        others += self._splits(corrections[0]) if corrections else ()
        others += self._splits(word) if term.meaning else self._kin_of(word)
        is_unknown = not speller.count(word)
        stand_ins = corrections or (known if is_unknown else [])
        return [term._replace(meant=stand_ins[0] if stand_ins else word, others=tuple(others), is_unknown=is_unknown)]

    def _splits(self, word: str) -> list[Wording]:
        if len(word) <= 4 or "joins" in self._off:
            return []
        return [Wording(words, 1, Origin.FORM) for words in self.speller.splits(word)]

    def _kin_of(self, word: str) -> list[Wording]:
        """Its splits and relatives. Those of the first words that are asked for, the common ones, are kept."""
        if (kin := self._kin.get(word)) is None:
            relatives = () if "relatives" in self._off else self.speller.relatives(word)
            kin = self._splits(word) + [Wording(words, self._weights.relative, Origin.RELATED) for words in relatives]
            if len(self._kin) < MOST_KEPT and word in self._vocabulary.words:
                self._kin[word] = kin
        return kin

    def _weighed(self, term: Term) -> Term:
        vocabulary, root = self._vocabulary, stem(term.meant)
        others = _best(term.others) if len(term.others) > 1 else term.others
        alike = [self.speller.count(other.words) for other in others if other.origin is not Origin.RELATED]
        in_titles = vocabulary.title_stems.get(root, 0)
        rarity = vocabulary.rarity(in_titles or max(self.speller.count(term.meant), *alike, 0))
        if term.meant[0].isdigit():
            weight = self._weights.number + self._weights.number_rarity * rarity
        else:
            weight = self._weights.word + self._weights.word_rarity * rarity
            weight += self._weights.opener * vocabulary.share(vocabulary.openers, root)
            weight += self._weights.colour_word * isinstance(term.meaning, Colour)
        return Term(*term[:4], weight, self.speller.count(term.typed) + sum(alike), others, *term[7:])
