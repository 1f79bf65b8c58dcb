"""Reads a rule file in whichever format it has."""

import io
import re
from pathlib import Path

from purport.ingest.files import open_unpacked, reading
from purport.ingest.rows import FileFault
from purport.ingest.rules.native import HEAD, SET_LINE, read_native
from purport.ingest.rules.querqy import INSTRUCTION, read_querqy, read_querqy_replace, without_comment
from purport.ingest.rules.solr import read_solr
from purport.ingest.rules.syntax import Parsed
from purport.ingest.rules.vocabulary import read_vocabulary
from purport.model.rules import Kind

MAX_FILE_CHARS = 16 * 2**20
READERS = {"purport": read_native, "solr": read_solr, "querqy": read_querqy, "querqy-replace": read_querqy_replace}
_OTHER_FORMAT = re.compile(r'\{\s*+(?:"|$)|\[\s*+(?:[\[{]|$)|<[?\w]|s\(\d{9},|id[,;\t]\w++[,;\t]', re.IGNORECASE)


def read_rule_file(path: Path, format: str | None = None, set_name: str | None = None) -> Parsed:
    with reading(path), open_unpacked(path) as file:
        if vocabulary := read_vocabulary(file, path.name, format, set_name):
            return vocabulary
        text = io.TextIOWrapper(file, encoding="utf-8-sig").read(MAX_FILE_CHARS + 1)
        if len(text) > MAX_FILE_CHARS:
            raise FileFault(f"a rule file can have at most {MAX_FILE_CHARS:,} characters.")
        return read_rules(text, path.name, format, set_name)


def read_rules(text: str, name: str, format: str | None = None, set_name: str | None = None) -> Parsed:
    """Rules go into the set named after their format, unless `set_name` or the file names another."""
    lines = text.split("\n")
    format = format or _format_of([plain for line in lines if (plain := without_comment(line))])
    parsed = Parsed(name)
    READERS[format](enumerate(lines, 1), parsed, set_name or format)
    return parsed


def _format_of(lines: list[str]) -> str:
    if lines and _OTHER_FORMAT.match(lines[0]):
        raise FileFault(
            "this is not a file of purport rules, Solr synonyms, Querqy rules, WordNet or SKOS. If it is, add --format."
        )
    own = [
        bool(SET_LINE.fullmatch(line) or ((head := HEAD.match(line)) and head[1].lower() in list(Kind)))
        for line in lines
    ]
    has_inputs = any(line.endswith("=>") and not is_own for line, is_own in zip(lines, own, strict=True))
    has_instructions = any(INSTRUCTION.fullmatch(line) and (":" in line or line.isupper()) for line in lines)
    if not lines or own[0] or (not has_inputs and (any(own) or re.match(r"\w+: ", lines[0]))):
        return "purport"
    if has_instructions:
        return "querqy"
    if any("=>" in line and "\t" in line.partition("=>")[0].strip() and "," not in line for line in lines):
        return "querqy-replace"
    return "querqy" if lines[0].endswith("=>") else "solr"
