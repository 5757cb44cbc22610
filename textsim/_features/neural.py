"""Pretrained transformer models as features. They need the ``neural`` extra."""

import threading
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any

import numpy as np

from textsim._base.arrays import Array, row_cosines
from textsim._base.cache import Cache, text_bytes
from textsim._base.extras import import_extra
from textsim._base.files import StrPath
from textsim._base.progress import progress_bar
from textsim._base.validation import Pair, check_choice, check_count
from textsim._features.base import PairTransformer
from textsim._networks.served import warn_of_cuts
from textsim._networks.sources import Source, lengths_and_cuts, locate, open_network
from textsim._networks.tokenising import special_token_breaker
from textsim._scores.scorer import COLUMN_SUFFIXES, combine_sides

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CROSS_ENCODER = "cross-encoder/nli-deberta-v3-xsmall"

_BATCHES_AT_ONCE = 16
# An output, and whether its input was cut.
_outputs: Cache[Any, tuple[Array, bool]] = Cache(
    lambda found: sum(
        text_bytes([key] if isinstance(key, str) else key) + output.nbytes + 200
        for key, (output, _) in found.items()
    )
)
# A fast tokenizer cannot be used by two threads at once.
_running = threading.Lock()


class _Pretrained(PairTransformer):
    _kind: str
    model: StrPath
    revision: str | None
    device: str | None
    batch_size: int

    def _source(self) -> Source:
        import_extra("sentence_transformers", extra="neural", purpose=f"The model {self.model}")
        check_count("batch_size", self.batch_size)
        revision = getattr(self, "revision_", self.revision)
        return locate(self._kind, self.model, revision)

    def _network(self) -> Any:
        return open_network(self._source(), self.device)

    def _learn(self, pairs: Sequence[Pair]) -> None:
        self.__dict__.pop("revision_", None)
        self._network()
        self.revision_, self._breaks_tokens = self._source().revision, True

    def _run(self, inputs: Sequence[Any], forward: Callable[[Any, list[Any]], Array]) -> Array:
        """Return each input's output, running the model on new ones only, in order of length."""
        # A model that was fitted without this attribute keeps its scores for a typed "[SEP]".
        breaks_tokens = getattr(self, "_breaks_tokens", not hasattr(self, "revision_"))

        def compute(missing: list[Any]) -> list[tuple[Array, bool]]:
            network = self._network()
            if breaks_tokens:
                broken = special_token_breaker(network.tokenizer)
                missing = [broken(x) if isinstance(x, str) else (*map(broken, x),) for x in missing]
            outputs: dict[int, Array] = {}
            with (
                _running,
                progress_bar(
                    "Encoding", total=len(missing), unit="input", show=self.progress
                ) as bar,
            ):
                lengths, cuts = lengths_and_cuts(network, missing)
                order, step = np.argsort(lengths, kind="stable"), self.batch_size * _BATCHES_AT_ONCE
                for start in range(0, len(order), step):
                    rows = order[start : start + step].tolist()
                    results = forward(network, [missing[row] for row in rows])
                    outputs.update(zip(rows, results, strict=True))
                    bar.update(len(rows))
            return [(np.array(outputs[row]), is_cut) for row, is_cut in enumerate(cuts)]

        found = _outputs.get_many((self._source(), self.device, breaks_tokens), inputs, compute)
        outputs, cut = zip(*found, strict=True)
        warn_of_cuts(inputs, cut)
        return np.array(outputs, dtype=np.float64)


class EncoderCosine(_Pretrained):
    """The cosine between two texts' sentence embeddings; a negative one counts as 0.

    The model loads on first use and is never part of the estimator. Remote code is never run.

    Parameters
    ----------
    model : str or path, default "sentence-transformers/all-MiniLM-L6-v2"
        A Hugging Face name, or a folder.
    revision : str, optional
        A branch, tag or commit of the model.
    device : str, optional
        Such as "cpu" or "cuda". The default is a GPU if there is one.
    batch_size : int, default 32
    progress : bool, default False
        Show a progress bar, on a terminal or in a notebook.

    Attributes
    ----------
    revision_ : str or None
        The commit that ``fit`` found. Pickles and saved models keep to it.

    Examples
    --------
    >>> EncoderCosine().transform([("A dog runs", "A dog runs")]).round(2)  # doctest: +SKIP
    array([[1.]])
    """

    _kind = "SentenceTransformer"

    def __init__(
        self,
        model: StrPath = ENCODER,
        *,
        revision: str | None = None,
        device: str | None = None,
        batch_size: int = 32,
        progress: bool = False,
    ) -> None:
        self.model = model
        self.revision = revision
        self.device = device
        self.batch_size = batch_size
        self.progress = progress

    def encode(self, texts: Sequence[str]) -> Array:
        """Return each text's embedding."""
        return self._run(
            texts,
            lambda network, new: network.encode(
                new, batch_size=self.batch_size, show_progress_bar=False
            ),
        )

    def _names(self) -> list[str]:
        return ["encoder_cosine"]

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        if not pairs:
            return np.empty((0, 1))
        vectors = self.encode(list(chain.from_iterable(pairs)))
        cosines: Array = np.clip(row_cosines(vectors[::2], vectors[1::2]), 0, 1)
        return cosines[:, None]


class CrossEncoderScores(_Pretrained):
    """A cross-encoder's logits, one column for each of its labels, in its own order.

    Parameters
    ----------
    model : str or path, default "cross-encoder/nli-deberta-v3-xsmall"
        A Hugging Face name, or a folder.
    direction : {"second", "first", "mean", "separate", "minmax"}, default "second"
        Which text is the hypothesis. The last three run the model both ways, for paraphrase.
    revision, device, batch_size, progress
        As in :class:`EncoderCosine`.

    Attributes
    ----------
    revision_ : str or None
        The commit that ``fit`` found. Pickles and saved models keep to it.

    Examples
    --------
    >>> list(CrossEncoderScores().get_feature_names_out())  # doctest: +SKIP
    ['contradiction', 'entailment', 'neutral']
    """

    _kind = "CrossEncoder"

    def __init__(
        self,
        model: StrPath = CROSS_ENCODER,
        *,
        direction: str = "second",
        revision: str | None = None,
        device: str | None = None,
        batch_size: int = 32,
        progress: bool = False,
    ) -> None:
        self.model = model
        self.direction = direction
        self.revision = revision
        self.device = device
        self.batch_size = batch_size
        self.progress = progress

    def _names(self) -> list[str]:
        suffixes = COLUMN_SUFFIXES[check_choice("direction", self.direction, COLUMN_SUFFIXES)]
        labels = sorted(self._network().config.id2label.items())
        return [f"{label.lower()}{suffix}" for _, label in labels for suffix in suffixes]

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        width = len(self._names())
        if not pairs:
            return np.empty((0, width))

        torch = import_extra("torch", extra="neural", purpose=f"The model {self.model}")

        def logits(network: Any, inputs: list[Pair]) -> Array:
            scores: Array = network.predict(
                inputs,
                batch_size=self.batch_size,
                activation_fn=torch.nn.Identity(),
                show_progress_bar=False,
            )
            return scores.reshape(len(inputs), -1)

        turned = [(second, first) for first, second in pairs]
        if self.direction in ("first", "second"):
            return self._run(turned if self.direction == "first" else pairs, logits)
        sides = np.stack(np.split(self._run([*turned, *pairs], logits), 2), axis=-1)
        return combine_sides(sides, self.direction).reshape(len(pairs), width)
