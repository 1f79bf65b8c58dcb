import json
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

from purport.embed.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL, Encoder, load_encoder
from purport.embed.model import ModelError, find_model

PRODUCTS = ["Walnut sideboard cabinet", "Running shoes", "Wireless headphones", "Red dress", "Washing machine"]


@pytest.fixture(scope="module")
def encoder():
    return load_encoder(DEFAULT_MODEL)


@pytest.fixture
def folder(encoder, tmp_path):
    """The default model as a user's own folder, to which a test adds the files that describe it."""
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).symlink_to(find_model(DEFAULT_MODEL).tokenizer.with_name(name))
    (tmp_path / "1_Pooling").mkdir()
    return tmp_path


def nearest(encoder, query):
    return PRODUCTS[np.argmax(encoder.encode(PRODUCTS) @ encoder.encode_query(query))]


def reference_tokens(folder, ids):
    """BERT as its paper gives it, in floats."""
    weights = load_file(folder / "model.safetensors")

    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    word, place, kind = (weights[f"embeddings.{n}_embeddings.weight"] for n in ("word", "position", "token_type"))
    x = norm(word[ids] + place[: len(ids)] + kind[0], "embeddings")
    for layer in (f"encoder.layer.{n}" for n in range(6)):
        parts = (dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        q, k, v = (part.reshape(len(ids), 12, 32).swapaxes(0, 1) for part in parts)
        scores = np.exp(q @ k.swapaxes(1, 2) / 32**0.5, dtype=np.float64)
        attended = (scores / scores.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(x.shape)
        x = norm(x + dense(attended, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        wide = dense(x, f"{layer}.intermediate.dense")
        wide *= (1 + np.vectorize(math.erf)(wide / 2**0.5)) / 2
        x = norm(x + dense(wide, f"{layer}.output.dense"), f"{layer}.output")
    return x


@pytest.mark.parametrize(("query", "product"), [("cupboard", 0), ("sneakers", 1), ("earbuds", 2), ("gown", 3)])
def test_a_word_finds_what_it_means(encoder, query, product):
    assert nearest(encoder, query) == PRODUCTS[product]


def test_the_multilingual_model_crosses_languages():
    multilingual = Encoder(MULTILINGUAL_MODEL)
    queries = ["zapatillas para correr", "casque sans fil", "rotes Kleid", "Waschmaschine"]
    assert [nearest(multilingual, query) for query in queries] == PRODUCTS[1:]


@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": False}, lambda tokens: tokens.mean(axis=0)),
        ({"pooling_mode_mean_tokens": False, "pooling_mode_cls_token": True}, lambda tokens: tokens[0]),
        ({"pooling_mode": "max"}, lambda tokens: tokens.max(axis=0)),
    ],
)
def test_vectors_agree_with_plain_arithmetic(folder, pooling, pool):
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling))
    vocabulary = json.loads((folder / "tokenizer.json").read_bytes())["model"]["vocab"]
    words = ["oak", "desk", "with", "two", "drawers"]
    expected = pool(reference_tokens(folder, [vocabulary[word] for word in ["[CLS]", *words, "[SEP]"]]))
    assert Encoder(str(folder)).encode_query(" ".join(words)) @ expected / np.linalg.norm(expected) > 0.98


def test_a_models_prompts_are_used(encoder, folder):
    prompts = {"prompts": {"query": "find: ", "document": "item: "}}
    (folder / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    prompted = Encoder(str(folder))
    assert np.array_equal(prompted.encode_query("desk"), encoder.encode_query("find: desk"))
    assert np.array_equal(prompted.encode(["desk"]), encoder.encode(["item: desk"]))


def test_a_folder_is_named_so_that_any_process_finds_it(folder, monkeypatch):
    monkeypatch.chdir(folder.parent)
    assert Path(Encoder(folder.name).name) == folder


@given(st.lists(st.text(st.characters(), max_size=30), max_size=4))
def test_a_vector_is_a_unit_that_ignores_its_batch(encoder, texts):
    vectors = encoder.encode(texts)
    assert vectors.shape == (len(texts), encoder.dimension)
    for text, vector in zip(texts, vectors, strict=True):
        assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-4)
        assert np.array_equal(vector, encoder.encode([text])[0])


def test_a_long_text_is_cut(encoder):
    assert np.array_equal(encoder.encode_query("desk " * 100), encoder.encode_query("desk " * 100_000 + "lamp"))


def test_a_forked_worker_encodes_and_exits_cleanly(encoder, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    script = """
import os, signal, sys
from purport.embed.encoder import Encoder
encoder = Encoder()
expected = encoder.encode(["desk", "lamp"])
if os.fork() == 0:
    signal.alarm(20)
    sys.exit(int((encoder.encode(["desk", "lamp"]) != expected).any()))
print(os.wait()[1])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "0\n"


def test_a_cached_model_loads_without_the_hub_or_pytorch(encoder):
    script = (
        "import sys; sys.modules.update(huggingface_hub=None, torch=None, onnx=None)\n"
        "from purport.embed.encoder import Encoder; print(Encoder().dimension)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "384\n"


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("modules.json", '[{"type": "sentence_transformers.models.Dense"}]', "Dense module is not supported"),
        ("1_Pooling/config.json", '{"pooling_mode": "weightedmean"}', "weightedmean, is not supported"),
        ("config.json", '{"model_type": "mpnet"}', "neither BERT weights"),
        ("model.safetensors", "cut short", "Cannot load the model"),
    ],
)
def test_an_unusable_model_is_refused_with_the_cause(folder, file, content, cause):
    (folder / file).unlink(missing_ok=True)
    (folder / file).write_text(content)
    with pytest.raises(ModelError, match=cause):
        Encoder(str(folder))


def test_a_missing_folder_is_not_sought_on_the_hub(tmp_path):
    with pytest.raises(ModelError, match="no such folder"):
        Encoder(str(tmp_path / "absent"))
