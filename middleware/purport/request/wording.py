"""The typed text inside the escapes and decorations that a site adds, and other words dressed the same way."""

import re
from collections.abc import Sequence
from typing import NamedTuple

WORD = re.compile(r"[^\W_]+")

_ESCAPED = re.compile(r"\\([\W_]|AND|OR|NOT|TO)")
_RESERVED = {
    "query_string": re.compile(r'[-+=&|!(){}\[\]^"~*?:\\/]'),
    "simple_query_string": re.compile(r'[-+|"*()~\\]'),
    "wildcard": re.compile(r"[*?\\]"),
}
_OPERATOR_WORD = re.compile(r"\b(?:AND|OR|NOT)\b")
_DECORATED = re.compile(r"(\+?\*?)(.*?)((?:(?<!\\)(?:\*|~[\d.]{0,4}|\^[\d.]{1,8})){0,3})", re.DOTALL)
_PHRASE = re.compile(r'(\+?")((?:[^"\\]|\\.)*+)("(?:[~^][\d.]*+)*+)', re.DOTALL)


class Dress(NamedTuple):
    """What stands before and after each word. The first and the last can differ, as in `*oak desk*`."""

    syntax: str
    first: str = ""
    before: str = ""
    after: str = ""
    last: str = ""
    joiner: str = " "
    keeps_phrases: bool = False  # some of the words are in quotes, which go on meaning a phrase

    def put_on(self, words: str) -> str:
        if self.keeps_phrases and words.strip() and words.count('"') % 2 == 0:
            return self.first + '"'.join(escape(part, self.syntax) for part in words.split('"')) + self.last
        escaped = escape(words, self.syntax).split()
        return self.first + (self.after + self.joiner + self.before).join(escaped) + self.last if escaped else '""'


def unescape(text: str) -> str:
    return _ESCAPED.sub(r"\1", text) if "\\" in text else text


def escape(words: str, syntax: str) -> str:
    if syntax == "query_string":
        # Nothing escapes an angle bracket, and a term that starts with one is a range.
        words = _OPERATOR_WORD.sub(lambda word: word[0].lower(), words).replace("<", " ").replace(">", " ")
    return _RESERVED[syntax].sub(r"\\\g<0>", words)


def split_term(term: str) -> tuple[str, str, str]:
    """What stands before a term or phrase, its text, and what stands after."""
    parts = _PHRASE.fullmatch(term) or _DECORATED.fullmatch(term)
    assert parts
    return parts[1], unescape(parts[2]), parts[3]


def undress(terms: Sequence[str], syntax: str, joiner: str = " ") -> tuple[list[str], Dress] | None:
    """Each term's text and their common dress; None where phrases are mixed with other syntax."""
    befores, texts, afters = zip(*map(split_term, terms), strict=True)
    quoted = [before.endswith('"') for before in befores]
    if len(terms) == 1 and quoted[0]:
        return list(texts), Dress(syntax, first=befores[0], last=afters[0])
    if any(quoted) and (not all(quoted) or any(" " in text for text in texts)):
        if joiner != " " or not {*befores, *afters} <= {"", '"'} or any('"' in text for text in texts):
            return None
        return [mark + text + mark for mark, text in zip(befores, texts, strict=True)], Dress(
            syntax, keeps_phrases=True
        )
    return list(texts), Dress(syntax, befores[0], befores[-1], afters[0], afters[-1], joiner)
