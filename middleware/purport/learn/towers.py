"""Fine-tunes a sentence-transformers model as two towers with shared weights, and exports it. Needs PyTorch."""

import hashlib
import random
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
from sentence_transformers import SentenceTransformer

from purport.embed.encoder import MAX_TOKENS
from purport.embed.model import EXPORTED, WEIGHTS, find_model
from purport.learn.history import Example

QUERIES_PER_STEP = 16
POSITIVES, HARD_NEGATIVES = 2, 2  # of each query in a step; the other queries' products are its random negatives
LEARNING_RATE = 1e-4
WARM_UP = 0.05
SHARPNESS = 20  # cosines times this are logits
TEXTS_PER_PASS = 32  # of like length, so that little is padding


def fine_tune(
    base: str,
    examples: Sequence[Example],
    parent: Path,
    epochs: int,
    seconds: float,
    progress: Callable[[float], None],
) -> Path:
    """Stops after so many epochs or seconds, whichever comes first. Returns a new folder under `parent`."""
    described = find_model(base)
    model = SentenceTransformer(str(described.tokenizer.parent))  # it takes a GPU where there is one
    model.max_seq_length = min(described.max_tokens, MAX_TOKENS)
    torch.manual_seed(0)
    for name, parameter in model.named_parameters():
        # Words that no example has keep their place among the others, and a step costs far less.
        parameter.requires_grad = "word_embeddings" not in name
    optimiser = torch.optim.AdamW([one for one in model.parameters() if one.requires_grad], fused=True)
    model.train()
    steps, started = epochs * -(-len(examples) // QUERIES_PER_STEP), time.monotonic()
    for step, (batch, products) in enumerate(_batches(examples, epochs)):
        if (done := max((step + 0.5) / steps, (time.monotonic() - started) / seconds)) >= 1:
            break
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done / WARM_UP, 1 - done)
        queries = _embed(model, [described.query_prefix + example.query for example in batch])
        logits = SHARPNESS * queries @ _embed(model, [described.product_prefix + text for text in products]).T
        gains = logits.new_tensor([[example.positives.get(text, 0) for text in products] for example in batch])
        loss: Any = torch.nn.functional.cross_entropy(logits, gains / gains.sum(dim=1, keepdim=True))
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        progress(done)
    model.prompts = {"query": described.query_prefix, "document": described.product_prefix}
    return _export(model, parent)


def _batches(examples: Sequence[Example], epochs: int) -> Iterator[tuple[list[Example], list[str]]]:
    chance = random.Random(0)
    for _ in range(epochs):
        shuffled = chance.sample(examples, len(examples))
        for start in range(0, len(shuffled), QUERIES_PER_STEP):
            batch, products = shuffled[start : start + QUERIES_PER_STEP], []
            for _, positives, negatives in batch:
                products += chance.choices(list(positives), list(positives.values()), k=POSITIVES)
                products += chance.sample(negatives, min(HARD_NEGATIVES, len(negatives)))
            yield batch, list(dict.fromkeys(products))


def _embed(model: Any, texts: list[str]) -> Any:
    order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
    device = model.device
    has_bfloat = torch.cuda.is_bf16_supported() if device.type == "cuda" else _cpu_has_bfloat()
    rows = []
    for start in range(0, len(texts), TEXTS_PER_PASS):
        inputs = model.preprocess([texts[at] for at in order[start : start + TEXTS_PER_PASS]])
        inputs = {name: value.to(device) if torch.is_tensor(value) else value for name, value in inputs.items()}
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat):
            rows.append(model(inputs)["sentence_embedding"].float())
    return torch.nn.functional.normalize(torch.cat(rows))[torch.tensor(order).argsort()]


def _cpu_has_bfloat() -> bool:
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


def _export(model: Any, parent: Path) -> Path:
    """The folder is named after the weights, so that no two models ever share a name, and with it a vector field."""
    parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=parent) as scratch:
        draft = Path(scratch, "model").resolve()
        model.save(str(draft), create_model_card=False)
        (draft / EXPORTED).parent.mkdir()
        shutil.move(find_model(str(draft)).graph, draft / EXPORTED)
        folder = parent.resolve() / f"encoder-{hashlib.sha256((draft / WEIGHTS).read_bytes()).hexdigest()[:12]}"
        return folder if folder.exists() else draft.rename(folder)
