"""Fetches the top results once, and reads from them what the caller asked for."""

from purport.catalogue.product import TEXT_ROLES
from purport.model.json import Json
from purport.model.lexicon import Lexicon
from purport.model.options import Options
from purport.model.outcome import Probe
from purport.model.roles import Role
from purport.plan.plan import Plan
from purport.render.target import Target
from purport.results.answer import Answering, Read
from purport.results.candidates import Candidates
from purport.results.documents import top_documents
from purport.results.entities import entity_fields, related_entities
from purport.results.facts import fact_fields
from purport.results.passages import Passages
from purport.results.topic import Topic

FOR_AN_ANSWER = 5  # hits
FOR_ENTITIES = 20
READING_TIME = 1.0  # seconds past the budget for rewriting, after which no more of a batch's results are read


def nothing_found(options: Options, plan: Plan | None) -> Json:
    """The keys that the reply has, whether or not anything can be read."""
    asks_answer = options.answer or (options.interpretation and plan and plan.question)
    return ({"answer": None} if asks_answer else {}) | ({"entities": []} if options.entities else {})


class ResultReader:
    def __init__(self, lexicon: Lexicon) -> None:
        self._passages, self._candidates = Passages(lexicon), Candidates(lexicon)

    def read(self, body: Json, plan: Plan, target: Target, probe: Probe, options: Options) -> Json:
        """`body` is the rewritten request."""
        found, profile = nothing_found(options, plan), target.profile
        question = plan.question if "answer" in found else None
        if not (question or options.entities):
            return found
        titles, texts = profile.roles.of(Role.TITLE), _texts(target)
        fields = [*titles, *texts, *(fact_fields(question, target) if question else ())]
        fields += entity_fields(profile) if options.entities else ()
        count = FOR_ENTITIES if options.entities else FOR_AN_ANSWER
        documents = top_documents(body, fields, count, probe, keeps_order=target.scope.by_relevance)
        topic = Topic(plan)
        results = [Read(document, self._passages.of(document, titles, texts, topic)) for document in documents]
        if question:
            found["answer"] = Answering(question, topic, target, self._candidates).best(results[:FOR_AN_ANSWER])
        if options.entities:
            found["entities"] = related_entities(results, topic, self._candidates.names, profile)
        return found


def _texts(target: Target) -> list[str]:
    """The short ones first, so that a huge description cannot crowd them out."""
    profile = target.profile
    searched = [profile.schema[field.name].source for field in target.scope.fields]
    return [*(field for role in TEXT_ROLES for field in profile.roles.of(role)), *searched]
