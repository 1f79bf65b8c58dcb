import gzip

import pytest

from purport.ingest.rules.native import write_native
from purport.ingest.rules.read import read_rule_file, read_rules
from purport.model.errors import PurportError
from purport.model.rules import Rules

PROLOG = """% A licence.
s(100000001,1,'faucet',n,1,3).
s(100000001,2,'spigot',n,1,0).
s(100000001,3,'head',n,9,0).
s(100000002,1,'plumber''s snake',n,1,0).
s(100000002,2,'auger',n,1,0).
s(100000003,1,'lonely',n,1,0).
s(200000004,1,'tap',v,1,0).
s(200000004,2,'knock',v,1,0).
"""
ENTRY = '<LexicalEntry id="e"><Lemma writtenForm="{}" partOfSpeech="{}"/><Sense id="s" synset="{}"/></LexicalEntry>'
ENTRIES = [("faucet", "n", 1), ("spigot", "n", 1), ("plumber's snake", "n", 2), ("auger", "n", 2), ("tap", "v", 1)]
LMF = f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "WN-LMF-1.1.dtd">
<LexicalResource><Lexicon id="x">{"".join(ENTRY.format(*entry) for entry in ENTRIES)}</Lexicon></LexicalResource>"""
WORDNET = ["expand: faucet, spigot", "expand: plumber's snake, auger"]
TURTLE = """# A licence.
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
<seat> skos:prefLabel "Seating"@en ; skos:hiddenLabel "seeting" .
<sofa> skos:prefLabel "Sofa (furniture)"@en ; xl:altLabel [ xl:literalForm "Couch" ] ; skos:broader <seat> .
"""
RDF_XML = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY skos "http://www.w3.org/2004/02/skos/core#">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="&skos;">
<skos:Concept rdf:about="#seat"><skos:prefLabel xml:lang="en">Seating</skos:prefLabel>
<skos:hiddenLabel>seeting</skos:hiddenLabel><skos:narrower rdf:resource="#sofa"/></skos:Concept>
<skos:Concept rdf:about="#sofa"><skos:prefLabel>Sofa</skos:prefLabel><skos:altLabel>Couch</skos:altLabel></skos:Concept>
</rdf:RDF>"""
SKOS = ["expand: seating, seeting => seating, sofa^0.8", "expand: sofa, couch"]
SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "gzip": lambda text: gzip.compress(text.encode()),
}
NESTED = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
SWELLING = RDF_XML.replace("]>", f'<!ENTITY e0 "sofa">{NESTED}]>').replace("Couch", "&e9;")


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    ("text", "set_name", "expected"),
    [(PROLOG, "wordnet", WORDNET), (LMF, "wordnet", WORDNET), (TURTLE, "skos", SKOS), (RDF_XML, "skos", SKOS)],
    ids=["prolog", "lmf", "turtle", "rdf-xml"],
)
def test_each_form_gives_the_same_rules_and_exports_them(tmp_path, text, set_name, expected, saved):
    (path := tmp_path / "vocabulary").write_bytes(SAVED[saved](text))
    rules = tuple(rule for _, rule in read_rule_file(path).sets[set_name])
    assert list(map(str, rules)) == expected
    again = read_rules(write_native(Rules({set_name: rules})), "export")
    assert tuple(rule for _, rule in again.sets[set_name]) == rules


@pytest.mark.parametrize(
    ("text", "format", "message"),
    [
        (PROLOG + "s(1000", None, r"vocabulary:10: .* is not a line of wn_s\.pl"),
        (LMF[:-20], None, "cannot be read .*line 3"),
        (TURTLE + "<a> nope:b <c> .", None, "cannot be read .*line 6"),
        (RDF_XML[:-5], None, "cannot be read .*line 7"),
        (SWELLING, None, "cannot be read"),
        ("sofa, couch", "skos", "SKOS must be RDF/XML or Turtle"),
    ],
    ids=["prolog", "lmf", "turtle", "rdf-xml", "entities", "neither"],
)
def test_a_damaged_file_is_refused_with_its_place(tmp_path, text, format, message):
    (path := tmp_path / "vocabulary").write_text(text)
    with pytest.raises(PurportError, match=message):
        read_rule_file(path, format)
