"""Finds a sentence-transformers model, on the model hub or in a folder, and reads how it is to be used."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

import msgspec
import platformdirs

from purport.model.errors import PurportError
from purport.model.json import Json

GRAPH_FORMAT = 1
WEIGHTS = "model.safetensors"
EXPORTED = "onnx/model.onnx"
DESCRIPTIONS = [
    "config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "1_Pooling/config.json",
]
# The E5 family needs these, but names them only in its README.
E5_PROMPTS = {"query": "query: ", "passage": "passage: "}


class ModelError(PurportError):
    """The model cannot be had or used."""


@dataclass(frozen=True, slots=True)
class Model:
    graph: Path
    tokenizer: Json
    max_tokens: int
    pooling: str
    query_prefix: str
    product_prefix: str


def find_model(name: str) -> Model:
    folder = Path(name).expanduser()
    if not folder.is_dir():
        folder = _download(name)
    modules = {module["type"].rpartition(".")[2] for module in _read(folder, "modules.json")}
    if extra := modules - {"Transformer", "Pooling", "Normalize"}:
        raise ValueError(f"its {min(extra)} module is not supported")
    prompts = _read(folder, "config_sentence_transformers.json").get("prompts") or {}
    if not any(prompts.values()) and "e5" in Path(name).name.split("-"):
        prompts = E5_PROMPTS
    return Model(
        graph=_built_graph(folder) if _is_bert(folder) and (folder / WEIGHTS).exists() else _exported_graph(folder),
        tokenizer=msgspec.json.decode((folder / "tokenizer.json").read_bytes()),
        max_tokens=_read(folder, "sentence_bert_config.json").get("max_seq_length") or 512,
        pooling=_pooling(_read(folder, "1_Pooling/config.json")),
        query_prefix=prompts.get("query") or "",
        product_prefix=prompts.get("document") or prompts.get("passage") or "",
    )


def _read(folder: Path, name: str) -> Json:
    path = folder / name
    return msgspec.json.decode(path.read_bytes()) if path.exists() else {}


def _is_bert(folder: Path) -> bool:
    config = _read(folder, "config.json")
    kind = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    return kind == ("bert", "gelu", "absolute")


def _pooling(config: Json) -> str:
    flags = {key.removeprefix("pooling_mode_").split("_")[0] for key, on in config.items() if "mode_" in key and on}
    return str(config.get("pooling_mode") or "+".join(sorted(flags)) or "mean")


def _download(name: str) -> Path:
    """The model's folder in the hub's cache. A cached model is never refreshed: stored vectors depend on it."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache  # slow, and a folder needs neither

    for weights in (WEIGHTS, EXPORTED):
        if isinstance(cached := try_to_load_from_cache(name, weights), str):
            folder = Path(cached.removesuffix(weights))
            if all((folder / file).exists() for file in ("config.json", "tokenizer.json")) and (
                weights == EXPORTED or _is_bert(folder)
            ):
                return folder
    folder = Path(snapshot_download(name, allow_patterns=DESCRIPTIONS))
    if _is_bert(folder):
        snapshot_download(name, allow_patterns=WEIGHTS, revision=folder.name)
    if not (_is_bert(folder) and (folder / WEIGHTS).exists()):
        snapshot_download(name, allow_patterns=f"{EXPORTED}*", revision=folder.name)
    return folder


def _exported_graph(folder: Path) -> Path:
    if not (folder / EXPORTED).exists():
        raise ValueError(f"it has neither BERT weights in {WEIGHTS} nor {EXPORTED}")
    return folder / EXPORTED


def _built_graph(folder: Path) -> Path:
    weights = (folder / WEIGHTS).resolve()
    key = hashlib.sha256(f"{weights} {weights.stat().st_size} {weights.stat().st_mtime_ns}".encode()).hexdigest()
    path = platformdirs.user_cache_path("purport") / "graphs" / f"{key[:24]}.v{GRAPH_FORMAT}.onnx"
    if not path.exists():
        from purport.embed.graph import bert_graph  # imports onnx, which serving never needs

        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(f".{os.getpid()}")
        partial.write_bytes(bert_graph(weights, _read(folder, "config.json")))
        partial.replace(path)
    return path
