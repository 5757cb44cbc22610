"""Fine-tuning: the recipe, and how long it will take."""

import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
import torch

from textsim._base.arrays import Array
from textsim._base.progress import progress_bar
from textsim._base.validation import Pair
from textsim._networks.served import encode
from textsim._networks.trainable import Trainable

_WARM_UP, _WEIGHT_DECAY = 0.1, 0.01
# Pairs are sorted by length within runs of this many batches, so that little is padding.
_BATCHES_SORTED = 16
# A larger batch is run in pieces, which bounds the memory.
_TOKENS_AT_ONCE = 2048
_BATCHES_TIMED = 3
_seeded = threading.Lock()


class Recipe(NamedTuple):
    n_epochs: int
    learning_rate: float
    batch_size: int
    is_symmetric: bool


class Examples(NamedTuple):
    pairs: Sequence[Pair]
    codes: Array
    weights: Array


def choose_device(name: str | None) -> Any:
    if name is None:
        has_gpu = torch.cuda.is_available() or torch.backends.mps.is_available()
        name = ("cuda" if torch.cuda.is_available() else "mps") if has_gpu else "cpu"
    try:
        return torch.empty(1, device=name).device
    # A build of torch without CUDA asserts.
    except (RuntimeError, AssertionError, TypeError) as error:
        raise ValueError(
            f"Cannot use the device {name!r:.40} ({error!s:.100}). Leave device out, or use 'cpu'."
        ) from error


def has_bfloat16(device: Any) -> bool:
    """Say whether the hardware has it. Emulated, it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.get_device_capability(device)[0] >= 8)
    features: Any = getattr(torch.cpu, "get_capabilities", dict)() if device.type == "cpu" else {}
    return bool(features.get("avx512_bf16") or features.get("amx_bf16"))


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch for a while. Its generator is the whole process's, so threads take turns."""
    with _seeded, torch.random.fork_rng(range(torch.cuda.device_count())), torch.enable_grad():
        torch.manual_seed(seed)
        yield


def fine_tune(
    network: Trainable, examples: Examples, recipe: Recipe, seed: int, progress: bool
) -> None:
    n_steps = recipe.n_epochs * math.ceil(len(examples.pairs) / recipe.batch_size)
    rising = math.ceil(_WARM_UP * n_steps)
    trainer = _Trainer(network, examples, recipe, seed)
    total = recipe.n_epochs * len(examples.pairs)
    batches = (rows for _ in range(recipe.n_epochs) for rows in trainer.epoch())
    with progress_bar("Fine-tuning", total=total, unit="pair", show=progress) as bar:
        for step, rows in enumerate(batches):
            share = min((step + 1) / rising, (n_steps - step) / (n_steps - rising + 1))
            trainer.step(rows, share * recipe.learning_rate)
            bar.update(len(rows))
    network.zero_grad()
    network.eval()


def seconds_to_tune(network: Trainable, examples: Examples, recipe: Recipe) -> float:
    """Time a few steps that change nothing, and scale by the tokens of all."""
    trainer = _Trainer(network, examples, recipe, 0)
    batches = sorted(trainer.epoch(), key=trainer.tokens_in)
    timed = [batches[(n + 1) * len(batches) // (_BATCHES_TIMED + 1)] for n in range(_BATCHES_TIMED)]
    trainer.step(batches[0], 0)
    start = time.perf_counter()
    for rows in timed:
        trainer.step(rows, 0)
    pace = (time.perf_counter() - start) / sum(map(trainer.tokens_in, timed))
    return pace * recipe.n_epochs * sum(map(trainer.tokens_in, batches))


class _Trainer:
    def __init__(self, network: Trainable, examples: Examples, recipe: Recipe, seed: int) -> None:
        self._network, self._examples, self._recipe = network.train(), examples, recipe
        self._random = np.random.default_rng(seed)
        self._lengths = np.array([len(encode(network.tokeniser, p)) for p in examples.pairs])
        self._weights = examples.weights / examples.weights.mean() / recipe.batch_size
        self._learned = [own for own in network.parameters() if own.requires_grad]
        self._device = self._learned[0].device
        self._optimiser = torch.optim.AdamW(self._learned, weight_decay=_WEIGHT_DECAY, fused=True)

    def epoch(self) -> list[Array]:
        size = self._recipe.batch_size
        runs = _cut(self._random.permutation(len(self._lengths)), size * _BATCHES_SORTED)
        ordered = (run[np.argsort(self._lengths[run], kind="stable")] for run in runs)
        batches = [rows for run in ordered for rows in _cut(run, size)]
        return [batches[n] for n in self._random.permutation(len(batches))]

    def tokens_in(self, rows: Array) -> int:
        return len(rows) * int(self._lengths[rows].max())

    def step(self, rows: Array, rate: float) -> None:
        self._optimiser.zero_grad()
        for piece in _cut(rows, max(_TOKENS_AT_ONCE // int(self._lengths[rows].max()), 1)):
            self._loss(piece).backward()
        if not torch.nn.utils.clip_grad_norm_(self._learned, 1.0).isfinite():
            raise ValueError(
                f"Fine-tuning diverged at learning_rate={self._recipe.learning_rate}. Lower it."
            )
        self._optimiser.param_groups[0]["lr"] = rate
        self._optimiser.step()

    def _loss(self, rows: Array) -> Any:
        network, device = self._network, self._device
        pairs = [self._examples.pairs[row] for row in rows]
        if self._recipe.is_symmetric:
            pairs = [(b, a) if self._random.random() < 0.5 else (a, b) for a, b in pairs]
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            scores = network.class_scores([encode(network.tokeniser, pair) for pair in pairs])
        codes = torch.tensor(self._examples.codes[rows], device=device)
        weights = torch.tensor(self._weights[rows], dtype=torch.float32, device=device)
        return torch.nn.functional.cross_entropy(scores, codes, reduction="none") @ weights


def _cut(rows: Array, size: int) -> list[Array]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]
