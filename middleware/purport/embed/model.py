"""Finds a sentence-transformers model, on the model hub or in a folder, and reads how it is to be used."""

import hashlib
import sys
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import platformdirs

from purport.model.errors import PurportError
from purport.model.json import Json

CACHE_FORMAT = 1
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
PICTURE_MODELS = ("dinov2", "detr")
# The E5 family needs these, but names them only in its README.
E5_PROMPTS = {"query": "query: ", "passage": "passage: "}


class ModelError(PurportError):
    """The model cannot be had or used."""


@dataclass(frozen=True, slots=True)
class Model:
    graph: Path
    tokenizer: Path
    max_tokens: int
    pooling: str
    query_prefix: str
    product_prefix: str


@contextmanager
def loading(model: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the hub, the tokenizer and the runtime share no error class
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(
            f"Cannot load the model {model}: {cause}. "
            "Check its name and the connection to the model hub, or give the path of a folder that holds it."
        ) from error


def full_name(model: str) -> str:
    """A name that means the same in any working directory: an index records it, and the proxy loads it."""
    path = Path(model).expanduser()
    return str(path.resolve()) if path.is_dir() or model.startswith((".", "~")) else model


def model_folder(name: str) -> Path:
    folder = Path(name) if Path(name).is_absolute() else _from_hub(name)
    if not folder.is_dir():
        raise ValueError("there is no such folder")
    return folder


def find_model(name: str) -> Model:
    folder = model_folder(name)
    modules = {module["type"].rpartition(".")[2] for module in _read(folder, "modules.json")}
    if extra := modules - {"Transformer", "Pooling", "Normalize"}:
        raise ValueError(f"its {min(extra)} module is not supported")
    prompts = _read(folder, "config_sentence_transformers.json").get("prompts") or {}
    if not any(prompts.values()) and "e5" in Path(name).name.split("-"):
        prompts = E5_PROMPTS
    return Model(
        graph=built_graph(folder, _bert)
        if _is_bert(folder) and (folder / WEIGHTS).exists()
        else _exported_graph(folder),
        tokenizer=folder / "tokenizer.json",
        max_tokens=_read(folder, "sentence_bert_config.json").get("max_seq_length") or 512,
        pooling=_pooling(_read(folder, "1_Pooling/config.json")),
        query_prefix=prompts.get("query") or "",
        product_prefix=prompts.get("document") or prompts.get("passage") or "",
    )


def _read(folder: Path, name: str) -> Any:
    path = folder / name
    return msgspec.json.decode(path.read_bytes()) if path.exists() else {}


def _is_bert(folder: Path) -> bool:
    config = _read(folder, "config.json")
    kind = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    return kind == ("bert", "gelu", "absolute")


def _pooling(config: Json) -> str:
    flags = {key.removeprefix("pooling_mode_").split("_")[0] for key, on in config.items() if "mode_" in key and on}
    return str(config.get("pooling_mode") or "+".join(sorted(flags)) or "mean")


def _from_hub(name: str) -> Path:
    """The model's folder in the hub's cache. It is never refreshed, because stored vectors depend on it."""
    record = _cached("models", name)
    if not is_here(name):
        _store(record, bytes(_download(name)))
    return Path(record.read_text())


def is_here(name: str) -> bool:
    """Whether a model loads with no download."""
    if Path(name).is_absolute():
        return Path(name).is_dir()
    record = _cached("models", name)
    return record.exists() and Path(record.read_text(), "config.json").exists()


def _download(name: str) -> Path:
    import huggingface_hub as hub  # slow, and needed once
    from huggingface_hub.utils.tqdm import disable_progress_bars

    if not sys.stderr.isatty():
        disable_progress_bars()
    folder = Path(hub.snapshot_download(name, allow_patterns=DESCRIPTIONS))
    is_built_here = _is_bert(folder) or _read(folder, "config.json").get("model_type") in PICTURE_MODELS
    if is_built_here and ((folder / WEIGHTS).exists() or WEIGHTS in hub.list_repo_files(name, revision=folder.name)):
        return Path(hub.hf_hub_download(name, WEIGHTS, revision=folder.name)).parent
    return Path(hub.snapshot_download(name, allow_patterns=f"{EXPORTED}*", revision=folder.name))


def _exported_graph(folder: Path) -> Path:
    if not (folder / EXPORTED).exists():
        raise ValueError(f"it has neither BERT weights in {WEIGHTS} nor {EXPORTED}")
    return folder / EXPORTED


def _bert(weights: Path, config: Json) -> bytes:
    from purport.embed.graph import bert_graph  # imports onnx, which serving never needs

    return bert_graph(weights, config)


def built_graph(folder: Path, build: Callable[[Path, Json], bytes]) -> Path:
    weights = (folder / WEIGHTS).resolve()
    path = _cached("graphs", f"{weights} {weights.stat().st_size} {weights.stat().st_mtime_ns}")
    if not path.exists():
        _store(path, build(weights, _read(folder, "config.json")))
    return path


def _cached(kind: str, key: str) -> Path:
    digest = hashlib.sha256(key.encode()).hexdigest()[:24]
    return platformdirs.user_cache_path("purport") / kind / f"{digest}.v{CACHE_FORMAT}"


def _store(path: Path, content: bytes) -> None:
    """Whole or not at all, since several workers may load a model at once."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(f".{uuid.uuid4().hex}")
    partial.write_bytes(content)
    partial.replace(path)
