"""Turning arguments into models and data, and keeping outputs away from inputs."""

import os
import stat
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import textsim
from textsim._base.files import check_writable
from textsim._base.labels import inner_models

if TYPE_CHECKING:
    from textsim._search.rows import Rows
    from textsim._tables import Labelled, Table

CORPORA = ("msrp", "example", "rte1", "rte2", "rte3", "stsb")


def open_model(name: str, *, jobs: int | None = None) -> Any:
    """Load a saved model or, by its own or its task's name, a shipped one."""
    from textsim._features.base import TextEstimator
    from textsim._ready.pretrained import PRETRAINED

    is_shipped = name in PRETRAINED and not Path(name).is_file()
    model = textsim.load_pretrained(name) if is_shipped else textsim.load(name)
    if not hasattr(model, "predict"):
        raise ValueError(f"{name} holds no classifier or regressor. Make one with textsim train.")
    for part in inner_models(model):
        if isinstance(part, TextEstimator):
            # The command has a bar of its own.
            part.set_params(n_jobs=jobs, progress=False)
    return model


def open_model_or_metric(name: str, *, jobs: int | None = None) -> Any:
    """Also take a metric's name or a folder of sentence vectors, as a transformer."""
    from textsim._metrics.registry import NAMED_METRICS
    from textsim._ready.pretrained import NEWEST, PRETRAINED

    if name in PRETRAINED or Path(name).is_file():
        return open_model(name, jobs=jobs)
    if name not in NAMED_METRICS and not Path(name).is_dir():
        raise FileNotFoundError(
            f"{name}: No such file or directory. MODEL is a saved model, a folder of sentence "
            f"vectors, or one of {', '.join((*NEWEST, *NAMED_METRICS))}."
        )
    metric = name if name in NAMED_METRICS else textsim.SentenceVectors.load(name)
    return textsim.SemanticSimilarity([metric], idf="builtin", n_jobs=jobs)


def new_names(names: Sequence[str], taken: Iterable[str], prefix: str) -> list[str]:
    """Put a prefix before each name that a table already has."""
    used, result = {name.casefold() for name in taken}, []
    for name in names:
        while name and name.casefold() in used:
            name = prefix + name
        used.add(name.casefold())
        result.append(name)
    return result


def records_of(table: "Table", rows: Sequence[Any], columns: Sequence[int]) -> "Rows":
    """Return some columns of the rows of `open_texts`, to be compared field by field."""
    from textsim._search.rows import Rows, cell_text
    from textsim._tables.cells import SPREADSHEET_ERRORS, plain

    def text(cell: Any) -> str:
        shown, value = cell_text(cell), cell_text(plain(cell))
        # A workbook's format may add a unit, but it may also round a difference away.
        return "" if shown in SPREADSHEET_ERRORS else shown + f" {value}" * (value not in shown)

    known = [tuple(text(row.cells[n]) for n in columns) for row in rows]
    names = new_names([table.columns[n] or f"column{n + 1}" for n in columns], (), "other_")
    return Rows(known, names, known)


def labelled_pairs(
    name: str, *, for_training: bool, ratings: bool = False, **options: Any
) -> "Labelled":
    """Read a file of labelled pairs, or the training or test part of a corpus."""
    from textsim._base.artefacts import EXAMPLE_PAIRS, shipped_path
    from textsim._tables import Labelled, read_labelled

    is_corpus = name in CORPORA and not Path(name).is_file()
    if not is_corpus or name == "example":
        source = shipped_path(EXAMPLE_PAIRS) if is_corpus else name
        return read_labelled(source, required=True, ratings=ratings, **options)
    if is_rte := name.startswith("rte"):
        X, y = textsim.datasets.load_rte(int(name[-1]), "dev" if for_training else "test")
    else:
        X, y = getattr(textsim.datasets, f"load_{name}")("train" if for_training else "test")
    return Labelled(X, y.astype(float) if ratings else y, [], is_rte)


def check_output(output: str | None, *inputs: str | None) -> None:
    """Refuse, before any work is done, an output that cannot be written or that is an input."""
    if output is None:
        return
    if output != "-":
        check_writable(Path(output).expanduser())
    written = _regular_file(output, sys.stdout)
    for name in filter(None, inputs):
        read = _regular_file(name, sys.stdin)
        if written and read and os.path.samestat(written, read):
            raise ValueError(
                f"The output would overwrite the input {'file' if name == '-' else name}. "
                "Choose another name for it."
            )


def _regular_file(name: str, standard_stream: Any) -> os.stat_result | None:
    with suppress(OSError, ValueError):
        status = (
            os.fstat(standard_stream.fileno()) if name == "-" else Path(name).expanduser().stat()
        )
        return status if stat.S_ISREG(status.st_mode) else None
    return None
