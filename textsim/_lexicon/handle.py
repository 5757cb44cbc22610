"""The small object that names a WordNet and the way to read it."""

import zipfile
import zlib
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, Self

from textsim._base.arrays import Array
from textsim._base.artefacts import LEXICON, ShippedArrays, read_arrays
from textsim._base.cache import OpenFiles, Unchanging, load_once
from textsim._base.files import StrPath
from textsim._base.validation import check_choice, check_count
from textsim._lexicon.senses import Senses
from textsim._lexicon.wordnet import WordNet


class Lexicon(Unchanging):
    """A compiled WordNet, with the choice of information content and of senses.

    It is a handle: the data is read on first use, once in a process, and copies share it.

    Parameters
    ----------
    path : str or path, optional
        A file written by :func:`compile_lexicon`. The default is the built-in WordNet 3.0.
    ic : str, optional
        The information-content table of ``res``, ``lin`` and ``jcn``. The built-in lexicon has
        ``"brown"``, ``"bnc"`` and ``"semcor"``. The default is the lexicon's first table.
    max_senses : int, optional
        Consider only this many senses of each word, the most frequent first. The default is all.

    Examples
    --------
    >>> from textsim import Lexicon, word_similarity
    >>> word_similarity("dog", "hotdog", metric="path")
    1.0
    >>> word_similarity("dog", "hotdog", metric="path", lexicon=Lexicon(max_senses=1)) < 0.2
    True
    """

    def __init__(
        self, path: StrPath | None = None, *, ic: str | None = None, max_senses: int | None = None
    ) -> None:
        self._path = None if path is None else Path(path).resolve()
        self._ic = ic
        self._max_senses = None if max_senses is None else check_count("max_senses", max_senses)
        self._own = None if self._path is None else _open(self._path)
        if ic is not None:
            check_choice(
                "ic", ic, open_lexicon(self).wordnet.ic_names, other="compile_lexicon with your own"
            )

    @classmethod
    def _from_arrays(
        cls, arrays: Mapping[str, Array] | None, ic: str | None, max_senses: int | None
    ) -> Self:
        lexicon = cls(max_senses=max_senses)
        lexicon._own = None if arrays is None else WordNet(arrays)
        lexicon._ic = ic
        return lexicon

    @classmethod
    def _reopen(cls, path: Path, checksum: str, ic: str | None, max_senses: int | None) -> Self:
        lexicon = cls(path, ic=ic, max_senses=max_senses)
        if open_lexicon(lexicon).wordnet.checksum != checksum:
            raise ValueError(f"{path} has changed since this model was pickled; restore it.")
        return lexicon

    @property
    def _key(self) -> tuple[str | None, str | None, int | None]:
        return (self._own.checksum if self._own else None, self._ic, self._max_senses)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._path is not None:
            return self._reopen, (self._path, *self._key)
        return self._from_arrays, lexicon_parts(self)

    def __repr__(self) -> str:
        source = [repr(str(self._path or "<embedded>"))] if self._own else []
        options = {"ic": self._ic, "max_senses": self._max_senses}
        given = [f"{name}={value!r}" for name, value in options.items() if value is not None]
        return f"Lexicon({', '.join(source + given)})"


_DEFAULT = Lexicon()


def check_lexicon(lexicon: object) -> Lexicon:
    if lexicon is None:
        return _DEFAULT
    if not isinstance(lexicon, Lexicon):
        raise ValueError(
            f"lexicon must be a textsim.Lexicon or None, got {lexicon!r:.80}. Open a compiled "
            "file with Lexicon(path), or compile an NLTK reader with compile_lexicon."
        )
    return lexicon


def open_lexicon(lexicon: Lexicon, builtin: str = LEXICON) -> Senses:
    """Return the data behind a handle. ``builtin`` is the file of one that has none of its own."""
    return Senses(lexicon._own or shipped_wordnet(builtin), lexicon._ic, lexicon._max_senses)


def lexicon_key(lexicon: Lexicon) -> Hashable:
    """Return what tells lexicons apart, without keeping their data alive."""
    return lexicon._key


def lexicon_parts(lexicon: Lexicon) -> tuple[Mapping[str, Array] | None, str | None, int | None]:
    """Return the arrays of a user's own WordNet, the choice of IC, and the number of senses."""
    return lexicon._own.arrays if lexicon._own else None, lexicon._ic, lexicon._max_senses


lexicon_from_parts = Lexicon._from_arrays


@load_once
def shipped_wordnet(name: str) -> WordNet:
    return WordNet(ShippedArrays(name))


def builtin_wordnet() -> WordNet:
    return shipped_wordnet(LEXICON)


# Indexes and Python's strings take about twice as much again as the arrays.
_files: OpenFiles[WordNet] = OpenFiles(
    lambda wordnet: 3 * sum(array.nbytes for array in wordnet.arrays.values())
)


def _open(path: Path) -> WordNet:
    status = path.stat()
    version = (path, status.st_mtime_ns, status.st_size, status.st_ino)
    try:
        return _files.get(version, lambda: WordNet(read_arrays(path)))
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"{path} is not a compiled lexicon ({error}). Make one with compile_lexicon."
        ) from error
