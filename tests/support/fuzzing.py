"""What must hold for any input. Hypothesis calls these from the tests, and atheris from `fuzz/`."""

import copy
import logging
import tempfile
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import msgspec

from purport.catalogue.product import read_product
from purport.catalogue.roles import detect_roles
from purport.catalogue.schema import flatten
from purport.catalogue.survey import Survey
from purport.cli.demo.office import office_items
from purport.ingest.rules.read import read_rule_file, read_rules
from purport.model.errors import PurportError
from purport.model.options import Options
from purport.model.profile import Profile
from purport.model.roles import Overrides
from purport.model.rules import Rules
from purport.model.scans import Scans
from purport.model.scope import Edit
from purport.model.settings import Settings
from purport.render.sample import sample_request
from purport.request.find import Found, find_text
from purport.request.splice import splice
from purport.resources import load_lexicon
from purport.rewrite import Rewriter
from support.site_requests import LIMIT, PROFILE

NOW = datetime(2026, 3, 31, 12, tzinfo=UTC)
OPTIONS = Options(user="Julia Chen", now=NOW, interpretation=True, answer=True, entities=True)
TITLES = [
    "Oak desk 24 x 8 in",
    "DeWalt DCD771 drill 20 V",
    "4K TV 55 inch",
    "Sugar-free 3/4 in. red pipe",
    "USB 3.0 hub",
]
SHOP = [
    {
        "title": title,
        "brand": "3M",
        "sku": f"AB-{at}001",
        "color": "red",
        "price": 9.5,
        "rating": 4,
        "date": "2026-01-02",
    }
    for at, title in enumerate(TITLES)
]
_TYPES = {"price": "float", "rating": "float", "sku": "keyword", "type": "keyword"}
_TYPES |= dict.fromkeys(("date", "created", "modified", "sent", "start", "due"), "date")


def _profile(sources):
    names = {name for source in sources for name in source}
    schema = flatten({"properties": {name: {"type": _TYPES.get(name, "text")} for name in sorted(names)}})
    roles, survey = detect_roles(schema, sources, Overrides(), load_lexicon()), Survey(load_lexicon())
    for at, source in enumerate(sources):
        product = read_product(str(at), source, roles)
        survey.count(product, survey.read(product))
    return survey.complete(Profile("fuzz", schema, roles))


@cache
def rewriters():
    """For no catalogue, a shop with rules, a managed shop that was scanned, and an office."""
    shop = _profile(SHOP)
    scanned = replace(shop, managed=True, scans=Scans({"desk": 20, "dcsk": 1, "oak": 20, "oakdesk": 1}, {"e>c": 0.1}))
    rules = _rules(read_rules("replace: telly => 4k tv, screen\nreplace: kindly =>\nliteral: under armour", "rules"))
    return Rewriter(), Rewriter(shop, rules=rules), Rewriter(scanned), Rewriter(_profile(list(office_items(NOW))))


def _rules(parsed):
    return Rules({name: tuple(rule for _, rule in rules) for name, rules in parsed.sets.items()})


class _Raise(logging.Handler):
    def emit(self, record):
        if record.exc_info:
            raise record.exc_info[1]


@contextmanager
def logged_exceptions_raised():
    log, handler = logging.getLogger("purport"), _Raise()
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


def check_query(text, among=None):
    """Readings lie in order inside the text, and the request can be sent, with one chip removed or literal too."""
    for rewriter in among or rewriters():
        plan, end = rewriter.plan(text, OPTIONS), 0
        for reading in plan.readings:
            assert end <= reading.first < reading.last <= len(plan.text.tokens)
            end = reading.last
        body = sample_request(rewriter.profile, text)
        if chips := _check_decision(rewriter, body).interpretation.get("readings"):
            action, chip = ("remove", "literal")[len(text) % 2], chips[len(text) // 2 % len(chips)]
            _check_decision(rewriter, body, msgspec.structs.replace(OPTIONS, **{action: (chip["id"],)}))


def _check_decision(rewriter, body, options=OPTIONS):
    with logged_exceptions_raised():
        outcome = rewriter.decide(body, None, options)
    assert outcome.cause != "error"
    msgspec.json.encode([outcome.body, outcome.fallback, outcome.interpretation])
    return outcome


def check_request(body):
    """The site's request is never changed in place, and a limit reaches whatever is spliced."""
    before = copy.deepcopy(body)
    if isinstance(found := find_text(body, PROFILE), Found):
        edit = Edit(
            lambda reword: reword("oak"), lambda reword: reword("oak"), "oak", filters=(LIMIT,), highlight="oak"
        )
        assert msgspec.json.encode(LIMIT) in msgspec.json.encode(splice(body, found, edit))
    _check_decision(_request_rewriter(), body)
    assert body == before


@cache
def _request_rewriter():
    """Without the built-in synonyms, which would be indexed again with every file of rules."""
    return Rewriter(PROFILE, Settings(off=frozenset({"synonyms"})))


def check_rule_file(content, format=None):
    """A file is read or refused with a message, and the rules that it holds can be applied and written out again."""
    parsed = None
    with tempfile.NamedTemporaryFile() as file, suppress(PurportError):
        Path(file.name).write_bytes(content)
        parsed = read_rule_file(Path(file.name), format)
    if parsed is None or not (rules := _rules(parsed)).all():
        return
    rewriter = _request_rewriter().with_rules(rules)
    for rule in rules.all()[:3]:
        assert not read_rules(str(rule), "again", "purport").faults, str(rule)
        _check_decision(rewriter, sample_request(PROFILE, f"{rule.triggers[0].phrase} desk"))


@cache
def lexicon_phrases():
    """Every word and phrase that some recogniser knows."""

    def strings(value):
        if isinstance(value, dict):
            value = [*value, *value.values()]
        return [one for item in value for one in strings(item)] if isinstance(value, list | tuple) else [str(value)]

    lexicon = load_lexicon()
    return {topic: sorted({one for one in strings(dict(lexicon[topic])) if len(one) < 30}) for topic in sorted(lexicon)}


RULE_FILES = [
    b'[sale]\nsynonym: couch, sofa^0.5\nreplace: [tv*] => telly $1\nboost^2: "oak" => title:(a OR b) -price:[1 TO *}\n',
    b'pin: desk => a1, b2\nredirect: help => https://shop.example/help\nfilter: oak => {"term": {"shop": "a"}}\n',
    b"couch, sofa\ni-pod, i pod => ipod\na\\,b => c # note\n",
    b'"notebook =>\n  SYNONYM(0.5): laptop\n'
    b'  UP(10): * price:[1 TO 5]\n  DELETE: notebook\n  FILTER: -bag\n  @_id: "a"\n',
    b"cheap\tcheaper => budget\nsofa* => couch$1\n",
    b"s(100000001,1,'couch',n,1,0).\ns(100000001,2,'sofa',n,1,0).\n",
    b'@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n<a> skos:prefLabel "couch"@en ; skos:altLabel "sofa" .\n',
    b'<LexicalResource><Lexicon language="en"><LexicalEntry><Lemma writtenForm="sofa" partOfSpeech="n"/>'
    b'<Sense synset="a"/></LexicalEntry><LexicalEntry><Lemma writtenForm="couch" partOfSpeech="n"/>'
    b'<Sense synset="a"/></LexicalEntry><Synset id="a"/></Lexicon></LexicalResource>',
    b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">'
    b'<s:Concept rdf:about="a"><s:prefLabel>seat</s:prefLabel><s:altLabel>chair</s:altLabel>'
    b'<s:narrower rdf:resource="b"/></s:Concept><s:Concept rdf:about="b"><s:prefLabel>stool</s:prefLabel></s:Concept>'
    b"</rdf:RDF>",
]
