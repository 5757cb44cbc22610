"""A network as it is saved and served: an int8 ONNX graph and its tokeniser. It needs no torch."""

import hashlib
import os
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Self

import numpy as np

from textsim._base.arrays import Array
from textsim._base.cache import Cache, lazy, text_bytes
from textsim._base.progress import progress_bar
from textsim._base.threads import threads_for
from textsim._base.validation import Pair
from textsim._networks.inspection import fault_in_graph
from textsim._vectors.subwords import encodable

INPUTS = ("ids", "type_ids")
ALIKE = ("The shop is shut.", "The shop is shut.")
_PAIRS_WORTH_A_BAR = 64
# Far more than a network reads. The tokeniser pairs up all that overflows from the two texts,
# which takes gigabytes for two long ones.
_MOST_CHARACTERS = 6000


class Reading(NamedTuple):
    """What the network makes of one pair. Only the judge has a ``state``."""

    scores: Array
    state: Array
    is_cut: bool


_readings: Cache[Pair, Reading] = Cache(
    lambda found: sum(text_bytes(pair) + own.state.nbytes + 400 for pair, own in found.items())
)


def open_tokeniser(description: bytes) -> Any:
    from tokenizers import Tokenizer

    tokeniser = Tokenizer.from_str(description.decode())
    # A "[SEP]" in a user's text is text.
    tokeniser.encode_special_tokens = True
    return tokeniser


def encode(tokeniser: Any, pair: Pair) -> Any:
    return tokeniser.encode(*encodable([text[:_MOST_CHARACTERS] for text in pair]))


def is_cut(pair: Pair, tokens: Any) -> bool:
    return max(map(len, pair)) > _MOST_CHARACTERS or bool(tokens.overflowing)


def warn_of_cuts(inputs: Sequence[Any], cuts: Sequence[bool]) -> None:
    if rows := np.flatnonzero(cuts).tolist():
        warnings.warn(
            f"{len(rows):,} of {len(inputs):,} inputs are longer than the network can read and "
            f"were cut, first {inputs[rows[0]]!r:.60}. Split them into passages.",
            stacklevel=2,
        )


class ServedNetwork:
    """From a pair of texts to the network's logits. ``tokeniser`` is JSON.

    Each pair runs alone and on one thread, so that nothing else can touch its scores.
    """

    def __init__(self, graph: bytes, tokeniser: bytes, *, is_shipped: bool = False) -> None:
        self.graph, self.tokeniser = graph, tokeniser
        # Inspecting and hashing our own graph would delay a process's first answer.
        self._is_shipped = is_shipped

    @lazy
    def _key(self) -> str:
        if self._is_shipped:
            return "shipped"
        digest = hashlib.sha256(self.graph)
        digest.update(self.tokeniser)
        return digest.hexdigest()

    @lazy
    def _opened(self) -> tuple[Any, Any]:
        import onnxruntime

        # The variable comes too late if the user's program imported the runtime first, and older
        # builds for Windows do not read it.
        if os.environ.get("ORT_DISABLE_TELEMETRY") == "1":
            onnxruntime.disable_telemetry_events()
        if not self._is_shipped and (fault := fault_in_graph(self.graph)):
            raise ValueError(f"The network's graph {fault}, so it is refused")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        # Its own format would pass round the inspection.
        options.add_session_config_entry("session.load_model_format", "ONNX")
        try:
            session = onnxruntime.InferenceSession(
                self.graph, options, ["CPUExecutionProvider"], enable_fallback=False
            )
            opened = session, open_tokeniser(self.tokeniser)
            _run(*opened, ALIKE)
        # Neither library has a base class for its errors.
        except Exception as error:
            raise ValueError(f"The network is damaged ({error!s:.200})") from error
        return opened

    def check(self) -> None:
        """Raise a ValueError unless the network is safe and runs."""
        _ = self._opened

    def scores(
        self, pairs: Sequence[Pair], n_jobs: int | None = None, progress: bool = False
    ) -> Array:
        readings = self.read(pairs, n_jobs, progress)
        warn_of_cuts(pairs, [own.is_cut for own in readings])
        return np.array([own.scores for own in readings])

    def read(
        self, pairs: Sequence[Pair], n_jobs: int | None = None, progress: bool = False
    ) -> list[Reading]:
        def compute(missing: list[Pair]) -> list[Reading]:
            opened, readings = self._opened, []
            show = progress and len(missing) > _PAIRS_WORTH_A_BAR
            with (
                ThreadPoolExecutor(threads_for(n_jobs)) as pool,
                progress_bar("Scoring", total=len(missing), unit="pair", show=show) as bar,
            ):
                for reading in pool.map(lambda pair: _run(*opened, pair), missing):
                    readings.append(reading)
                    bar.update()
            return readings

        return _readings.get_many(self._key, pairs, compute)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return ServedNetwork, (self.graph, self.tokeniser)

    def __repr__(self) -> str:
        return f"<network of {len(self.graph) / 1e6:,.0f} MB>"


def _run(session: Any, tokeniser: Any, pair: Pair) -> Reading:
    tokens = encode(tokeniser, pair)
    inputs = {
        own.name: np.array([getattr(tokens, own.name)], dtype=np.int64)
        for own in session.get_inputs()
    }
    scores, *state = session.run(None, inputs)
    # Half precision lets the cache hold twice as many pairs.
    return Reading(
        scores[0].astype(np.float64), np.array(state, np.float16).ravel(), is_cut(pair, tokens)
    )
