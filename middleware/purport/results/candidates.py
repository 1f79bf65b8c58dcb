"""Everything in a passage that is of the kind that a question expects."""

from collections.abc import Iterable, Iterator

from purport.model.lexicon import Lexicon
from purport.model.profile import Profile
from purport.model.question import Expected, Question
from purport.results.mention import Mention
from purport.results.names import Kind, ProperNames
from purport.results.parties import Parties
from purport.results.passages import Passage
from purport.results.quantities import Quantities
from purport.results.wording import WEAK, Wordings
from purport.understand.colour import Colours
from purport.understand.phrases import listed_words
from purport.understand.recogniser import Context
from purport.understand.tokens import stem


class Candidates:
    def __init__(self, lexicon: Lexicon) -> None:
        self.names, self.wordings = ProperNames(lexicon), Wordings(lexicon)
        self._parties, self._quantities, self._colours = Parties(lexicon), Quantities(lexicon), Colours(lexicon)
        self._locatives = listed_words(lexicon, "answers", "locatives")

    def find(self, passage: Passage, question: Question, profile: Profile) -> Iterable[Mention]:
        text = passage.text
        match question.expects:
            case Expected.PERSON:
                return self._people(passage, question, profile)
            case Expected.PLACE:
                return (*self._places(passage, profile), *self.wordings.spots(text))
            case Expected.DATE:
                return self.wordings.dates(text, question)
            case Expected.AMOUNT:
                return self._quantities.amounts(text)
            case Expected.QUANTITY:
                return self._quantities.find(text, question)
            case Expected.COLOUR:
                return (Mention(one.first, one.last, WEAK) for one in self._colours(text, Context(profile)))
            case Expected.REASON:
                return self.wordings.reasons(text)
            case Expected.HOW_TO:
                return self.wordings.instructions(passage)

    def _people(self, passage: Passage, question: Question, profile: Profile) -> Iterable[Mention]:
        verb, relation = question.verb, question.relation
        if question.field == Kind.BRAND:
            brands = [name for name in self.names.find(passage, profile) if name.kind is Kind.BRAND]
            if brands or not relation:
                return [Mention(first, last) for first, last, _ in brands]
        found = self.names.find(passage, profile, set(map(stem, verb.forms)) if verb and relation else ())
        names = [
            Mention(first, last, 1 if kind or last > 1 else WEAK)
            for first, last, kind in found
            if kind is not Kind.PLACE
        ]
        if verb and relation:
            return self._parties.asked(passage.text, verb, relation, names)
        return [name for name in names if name.fit == 1]

    def _places(self, passage: Passage, profile: Profile) -> Iterator[Mention]:
        for first, last, kind in self.names.find(passage, profile):
            if kind is Kind.PLACE:
                yield Mention(first, last)
            elif kind is not Kind.PERSON and not self._locatives.isdisjoint(
                passage.text.words[max(0, first - 2) : first]
            ):
                yield Mention(first, last, WEAK)
