"""Reading a folder of static vectors, as model2vec and sentence-transformers publish them."""

import json
from pathlib import Path

import numpy as np

from textsim._base.arrays import Array, ratio
from textsim._base.files import Unreadable, refusing
from textsim._vectors.subwords import SubwordTable, in_whole_numbers

_TENSORS, _TOKENISER = "model.safetensors", "tokenizer.json"
_TABLE_NAMES = ("embeddings", "embedding.weight")
# With 15 bits for a number and 20 for its scale, a text of 2**18 tokens still sums exactly.
_LARGEST, _LARGEST_SCALE = 2**15 - 1, 2**20


def read_folder(folder: Path) -> SubwordTable:
    if not folder.is_dir():
        raise FileNotFoundError(
            f"{folder} is not a folder; expected one with {_TENSORS} and {_TOKENISER}. Fetch a "
            "published model with `hf download NAME --local-dir FOLDER`."
        )
    with refusing(f"Cannot read the sentence vectors in {folder}"):
        nested = folder / "0_StaticEmbedding"
        return _read(nested if nested.is_dir() else folder)


def _read(folder: Path) -> SubwordTable:
    if missing := [name for name in (_TENSORS, _TOKENISER) if not (folder / name).is_file()]:
        raise Unreadable(
            f"it has no {' and no '.join(missing)}; expected a model2vec model. For word vectors "
            "use WordVectors.load, and for a transformer network EncoderCosine"
        )
    tensors = _tensors(folder / _TENSORS)
    vectors = next(tensors[name] for name in _TABLE_NAMES if name in tensors)
    if vectors.ndim != 2 or not vectors.size or vectors.dtype.kind not in "if":
        raise Unreadable(f"its table has shape {vectors.shape}; expected one row for each token")
    rows = tensors.get("mapping", np.arange(len(vectors)))
    weights = tensors.get("weights", np.ones(len(rows))).astype(np.float64)
    if not (np.isfinite(vectors).all() and np.isfinite(weights).all()):
        raise Unreadable("its table holds NaN or infinity; fetch it again")
    matrix, peaks = in_whole_numbers(vectors.astype(np.float32, copy=False), _LARGEST, np.int16)
    tokeniser = np.frombuffer((folder / _TOKENISER).read_bytes(), np.uint8)
    table = SubwordTable(tokeniser, matrix, rows, weights)
    if fault := fault_in(table):
        raise Unreadable(f"{fault}; its files may be damaged, or of different models")
    scales = peaks[rows] * weights
    scales[_unknown_tokens(table)] = 0
    scales = np.rint(ratio(scales, np.abs(scales).max(keepdims=True)) * _LARGEST_SCALE)
    return SubwordTable(tokeniser, matrix, rows.astype(np.int32), scales.astype(np.int32))


def _tensors(path: Path) -> dict[str, Array]:
    from safetensors import SafetensorError, safe_open

    try:
        with safe_open(path, framework="numpy") as file:
            names = set(file.keys())
            if names.isdisjoint(_TABLE_NAMES):
                raise Unreadable(
                    f"{_TENSORS} holds no table named 'embeddings', but {sorted(names)!r:.100}. "
                    "For a transformer network, use EncoderCosine"
                )
            return {n: file.get_tensor(n) for n in names & {*_TABLE_NAMES, "mapping", "weights"}}
    except (SafetensorError, TypeError) as error:
        raise Unreadable(
            f"{_TENSORS} is damaged, or holds numbers that NumPy lacks ({error}); fetch it again"
        ) from None


def fault_in(table: SubwordTable) -> str | None:
    """Say how a table's parts do not fit together, if they do not."""
    matrix, rows, scales = (table.arrays[name] for name in ("matrix", "rows", "scales"))
    try:
        n_tokens = max(table.tokeniser.get_vocab().values()) + 1
        table.tokeniser.encode("a \N{SNOWMAN}")
    except Exception as error:  # The tokenizers package has no exception of its own.
        return f"{_TOKENISER} is not a tokeniser that can be read ({error!s:.200})"
    if not rows.shape == scales.shape == (n_tokens,):
        return f"it has {n_tokens:,} tokens, but {rows.size:,} vectors and {scales.size:,} weights"
    if rows.dtype.kind not in "iu" or rows.min() < 0 or rows.max() >= len(matrix):
        return "it maps tokens to rows that its table lacks"
    return None


def _unknown_tokens(table: SubwordTable) -> list[int]:
    model = json.loads(table.arrays["tokeniser"].tobytes())["model"]
    named = table.tokeniser.token_to_id(model["unk_token"]) if model.get("unk_token") else None
    return [number for number in (named, model.get("unk_id")) if number is not None]
