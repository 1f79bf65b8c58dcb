"""A SKOS vocabulary, as RDF/XML or Turtle."""

from collections import defaultdict
from collections.abc import Iterator
from typing import BinaryIO
from xml.parsers import expat

from pyoxigraph import RdfFormat, parse

from purport.ingest.rules.syntax import Concept
from purport.model.rules import Alternative

NARROWER_WEIGHT = 0.8
_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"
_LABELS = ("prefLabel", "altLabel", "hiddenLabel")
_WANTED = {_SKOS + name for name in (*_LABELS, "narrower", "broader")} | {
    _XL + name for name in (*_LABELS, "literalForm")
}


def read_rdf_xml(file: BinaryIO) -> Iterator[Concept]:
    # Such files often define entities for their namespaces. Expat refuses those that expand without end.
    expat.ParserCreate().ParseFile(file)
    file.seek(0)
    return _concepts(file, RdfFormat.RDF_XML)


def read_turtle(file: BinaryIO) -> Iterator[Concept]:
    return _concepts(file, RdfFormat.TURTLE)


def _concepts(file: BinaryIO, format: RdfFormat) -> Iterator[Concept]:
    """A concept's labels find each other and the names of its narrower concepts. Nothing finds a hidden label."""
    said: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)
    for quad in parse(file, format, base_iri="urn:vocabulary:/", lenient=True):
        if quad.predicate.value in _WANTED:
            subject, value = (getattr(node, "value", "") for node in (quad.subject, quad.object))
            said[quad.predicate.value].setdefault(subject, []).append(value)
    narrower, forms = said[_SKOS + "narrower"], said[_XL + "literalForm"]
    for concept, parents in said[_SKOS + "broader"].items():
        for parent in parents:
            narrower.setdefault(parent, []).append(concept)

    def labels(concept: str, kind: str) -> list[str]:
        extended = (form for label in said[_XL + kind].get(concept, ()) for form in forms.get(label, ()))
        return [*said[_SKOS + kind].get(concept, ()), *extended]

    for concept in dict.fromkeys(one for space in (_SKOS, _XL) for kind in _LABELS for one in said[space + kind]):
        shown = [*labels(concept, "prefLabel"), *labels(concept, "altLabel")]
        below = (label for child in dict.fromkeys(narrower.get(concept, ())) for label in labels(child, "prefLabel"))
        finds = [*map(Alternative, shown), *(Alternative(label, NARROWER_WEIGHT) for label in below)]
        yield Concept([*shown, *labels(concept, "hiddenLabel")], finds)
