"""Coverage-guided fuzzing: `python fuzz/run.py queries|requests|rules [libFuzzer's options]`."""

import json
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
QUERIES = ["um two by four under nine ninety nine", 'red 2-3/8" pipe without sugar', "mail from Julia last Tuesday"]


def query(data: bytes) -> None:
    fuzzing.check_query(data.decode(errors="ignore"))


def request(data: bytes) -> None:
    try:
        body = msgspec.json.decode(data)
    except (ValueError, RecursionError):
        return
    fuzzing.check_request(body)


TARGETS = {
    "queries": (query, [text.encode() for text in QUERIES], [f" {phrase} " for phrase in PHRASES]),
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
    target(seeds[0])  # builds the profiles, which is slow enough to look like a hang
    atheris.Setup([sys.argv[0], *options, *sys.argv[2:]], target)
    atheris.Fuzz()
