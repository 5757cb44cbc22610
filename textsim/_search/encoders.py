"""The one way in which a user's vectors reach the search."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from textsim._base.arrays import Array, ratio, row_cosines
from textsim._base.cache import Cache, text_bytes
from textsim._base.validation import Pair
from textsim._features.neural import EncoderCosine

_PROBE = "text"

_vectors: Cache[str, Array] = Cache(
    lambda found: text_bytes(found) + sum(vector.nbytes + 100 for vector in found.values())
)


class Encoder:
    """Gives each text a vector of length 1, and asks the model once for each."""

    def __init__(self, model: Any) -> None:
        if isinstance(model, str | os.PathLike):
            # Fitted, it keeps to one revision, and can be saved.
            model = EncoderCosine(os.fspath(model)).fit([(_PROBE, _PROBE)])
        if not callable(getattr(model, "encode", None)):
            raise ValueError(
                "encoder must have a method encode(texts), or be a model's name or folder; "
                f"got {model!r:.80}."
            )
        self.model, self._key = model, object()

    @classmethod
    def of(cls, encoder: Any) -> "Encoder | None":
        return None if encoder is None else cls(encoder)

    def __call__(self, texts: Sequence[str]) -> Array:
        # Even no texts have a width.
        return np.array(_vectors.get_many(self._key, texts or [_PROBE], self._encode))[: len(texts)]

    def cosines(self, pairs: Sequence[Pair]) -> Array:
        firsts, seconds = (self(side) for side in zip(*pairs, strict=True))
        is_same = [first == second for first, second in pairs]
        return np.where(is_same, 1.0, row_cosines(firsts, seconds).clip(0, 1))[:, None]

    def _encode(self, texts: list[str]) -> list[Array]:
        vectors = np.asarray(self.model.encode(texts), dtype=np.float32)
        if vectors.ndim != 2 or len(vectors) != len(texts) or not np.isfinite(vectors).all():
            raise ValueError(
                f"encoder.encode must give a row of finite numbers for each text, but for "
                f"{len(texts):,} it gave shape {vectors.shape}: {vectors!r:.60}."
            )
        return list(ratio(vectors, np.linalg.norm(vectors, axis=1)[:, None]).astype(np.float32))
