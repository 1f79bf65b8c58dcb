"""Surveying documents into a profile, in this process or in a child that leaves the interpreter to the searches."""

import os
import subprocess
import sys
from collections.abc import Iterable

import msgspec

from purport.catalogue.product import read_product
from purport.catalogue.survey import Survey
from purport.index.documents import Document
from purport.model.profile import Profile
from purport.resources import load_lexicon


def survey_here(outline: Profile, documents: Iterable[Document]) -> Profile:
    survey = Survey(load_lexicon())
    for id, source, index, seq_no in documents:
        product = read_product(id, source, outline.roles, index, seq_no)
        survey.count(product, survey.read(product))
    return survey.complete(outline)


def survey_in_child(outline: Profile, documents: Iterable[Document]) -> Profile:
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        try:
            child.stdin.write(msgspec.json.encode(outline) + b"\n")
            child.stdin.writelines(msgspec.json.encode(document) + b"\n" for document in documents)
            child.stdin.close()
            return msgspec.msgpack.decode(child.stdout.read(), type=Profile)
        finally:
            child.kill()


def _as_child() -> None:
    os.nice(10)
    outline = msgspec.json.decode(sys.stdin.buffer.readline(), type=Profile)
    documents = map(msgspec.json.Decoder(Document).decode, sys.stdin.buffer)
    sys.stdout.buffer.write(msgspec.msgpack.encode(survey_here(outline, documents)))


if __name__ == "__main__":
    _as_child()
