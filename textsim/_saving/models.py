"""Saving and loading models."""

from pathlib import Path
from typing import Any

from textsim._base.artefacts import JUDGE, JUDGE_TOKENISER, shipped_checksum
from textsim._base.files import StrPath, Unreadable, atomic_write, refusing
from textsim._base.version import __version__
from textsim._saving.archive import read_archive, write_archive
from textsim._saving.codec import Decoder, Encoder
from textsim._search.duplicates import DuplicateIndex
from textsim._text.definitions import Definitions
from textsim._text.versions import VERSION_1, VERSIONS

_ARTEFACTS = [JUDGE, JUDGE_TOKENISER, *(name for d in VERSIONS.values() for name in d.artefacts)]


def save(model: Any, path: StrPath) -> None:
    """Write a model, or a DuplicateIndex, to one file of data, which every later textsim will open.

    The file appears whole or not at all. Your own vectors and lexicon go into it, and so does a
    :class:`CrossEncoderClassifier`'s network.

    Parameters
    ----------
    model : estimator or DuplicateIndex
        Any textsim estimator, and scikit-learn's Pipeline, FeatureUnion, ColumnTransformer,
        FrozenEstimator, StandardScaler, LogisticRegression, Ridge and LinearSVC. A fitted search is
        saved as its best estimator. A Pipeline's ``memory`` is not saved. Loading a
        ColumnTransformer that was fitted on a frame needs pandas or polars.
    path : str or path
        The file, by custom ``*.textsim``.

    Raises
    ------
    ValueError
        If the model holds a function or any other estimator. Use joblib for those.

    Examples
    --------
    >>> import textsim
    >>> textsim.save(textsim.LexicalMatch(idf=None), "lexical.textsim")
    >>> textsim.load("lexical.textsim")
    LexicalMatch(idf=None)
    """
    is_estimator = hasattr(model, "get_params") and not isinstance(model, type)
    if not (is_estimator or isinstance(model, DuplicateIndex)):
        raise ValueError(
            f"Expected an estimator or an index to save, got {model!r:.80}; call save(model, path)."
        )
    encode = Encoder()
    encoded = encode(model)
    # A textsim that has the newest of them has the others too.
    newest = max(encode.definitions, key=lambda own: own.version, default=VERSION_1)
    manifest = {
        "textsim": __version__,
        "definitions": _identity(newest),
        "artefacts": {name: shipped_checksum(name) for name in sorted(encode.artefacts)},
        "model": encoded,
    }
    with atomic_write(path) as stream:
        write_archive(stream, manifest, encode.arrays)


def load(path: StrPath) -> Any:
    """Read a model that :func:`save` wrote. No code from the file is run.

    A model with neural features downloads the weights that it names when it is first used.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    estimator or DuplicateIndex

    Raises
    ------
    ValueError
        If the file is cut, altered, oversized or from a newer textsim.

    Examples
    --------
    >>> import textsim
    >>> textsim.save(textsim.SurfaceFeatures(), "surface.textsim")
    >>> textsim.load("surface.textsim")
    SurfaceFeatures()
    """
    with Path(path).open("rb") as stream, refusing(f"Cannot load {path}"):
        manifest, arrays = read_archive(stream)
        _check_same_scores(manifest)
        kind = "index" if "index" in manifest["model"] else "estimator"
        return Decoder(arrays)({kind: manifest["model"][kind]})


def _identity(definitions: Definitions) -> dict[str, Any]:
    return {"version": definitions.version, "sha256": definitions.checksum}


def _check_same_scores(manifest: dict[str, Any]) -> None:
    remedy = f"install textsim {manifest['textsim']!s:.20} or later"
    if manifest["definitions"] not in map(_identity, VERSIONS.values()):
        raise Unreadable(f"its feature definitions are not in this textsim; {remedy}")
    for name, checksum in manifest["artefacts"].items():
        if name not in _ARTEFACTS or shipped_checksum(name) != checksum:
            raise Unreadable(f"it needs {name:.60}, which is missing or different here; {remedy}")
