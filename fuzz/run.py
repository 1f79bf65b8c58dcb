"""Coverage-guided fuzzing: `python fuzz/run.py queries|requests|rules [libFuzzer's options]`."""

import json
import random
import sys
from collections.abc import Iterable
from pathlib import Path

import atheris
import msgspec

sys.path.append(str(Path(__file__).parents[1] / "tests"))
with atheris.instrument_imports(include=["purport"]):
    from support import fuzzing
    from support.site_shapes import TYPED

PHRASES = [phrase for phrases in fuzzing.lexicon_phrases().values() for phrase in phrases]
QUERIES = [
    "um two by four under nine ninety nine",
    "d c d seven seven one between two and 3 hundred bucks",
    "an inch and a half four k t v",
    'red 2-3/8" pipe without sugar',
    "cheapest 3M desk under 24 in wide, 4 stars and up",
    "I need the picture of the Eiffel tower I shared with Julia a week ago",
    "my meetings in the second half of January",
    "pdf from Julia Chen, not from me, since last Tuesday at 3 pm",
    "who did Acme acquire in 2024?",
    "how wide is the oak desk",
    "how do I install a toilet",
]
WORDS = [*" ".join(QUERIES).split(), "0", "31", "9999", "1.5", "3/4", "1/0", "½", "٣", "9" * 20]


def query(data: bytes) -> None:
    """The first byte picks the catalogue, so that a run costs one catalogue's time."""
    rewriters = fuzzing.rewriters()
    if data:
        fuzzing.check_query(data[1:].decode(errors="ignore"), [rewriters[data[0] % len(rewriters)]])


def with_other_words(data: bytes, longest: int, seed: int) -> bytes:
    """Changed bytes mostly make words that no recogniser knows, so most changes are of whole words."""
    chance, words = random.Random(seed), data[1:].split(b" ")
    if chance.random() < 0.2:
        return bytes(atheris.Mutate(data, longest))
    at = chance.randrange(len(words) + 1)
    new = [chance.choice(chance.choice((PHRASES, WORDS))).encode() for _ in range(chance.randrange(3))]
    words[at : at + chance.randrange(3)] = new
    return (data[:1] + b" ".join(words))[:longest]


def request(data: bytes) -> None:
    try:
        body = msgspec.json.decode(data)
    except (ValueError, RecursionError):
        return
    fuzzing.check_request(body)


TARGETS = {
    "queries": (query, [f"{at}{text}".encode() for text in QUERIES for at in range(4)], [*"$-'\"./"]),
    "requests": (request, [json.dumps({"query": shape}).encode() for shape in TYPED.values()], ["null", "[]", "{}"]),
    "rules": (fuzzing.check_rule_file, fuzzing.RULE_FILES, ["=>", " TO ", " OR ", "$1"]),
}


def prepare(folder: Path, seeds: Iterable[bytes], words: Iterable[str]) -> list[str]:
    """Writes the first inputs and a dictionary, and gives libFuzzer's options for them."""
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for at, seed in enumerate(seeds):
        (corpus / f"seed-{at}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()[:60]) for word in words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    return [str(corpus), f"-dict={folder / 'words'}", f"-artifact_prefix={folder}/", "-timeout=20", "-max_len=1000"]


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        raise SystemExit(__doc__)
    target, seeds, words = TARGETS[sys.argv[1]]
    options = prepare(Path(__file__).parent / "found" / sys.argv[1], seeds, words)
    for seed in seeds:  # builds the profiles and loads the parser, which is slow enough to look like a hang
        target(seed)
    mutator = with_other_words if target is query else None
    atheris.Setup([sys.argv[0], *options, *sys.argv[2:]], target, custom_mutator=mutator)
    atheris.Fuzz()
