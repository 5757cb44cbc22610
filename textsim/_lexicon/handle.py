"""The small object that names a WordNet and the way to read it."""

import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import numpy as np

from textsim._base.arrays import Array, Ragged, spans
from textsim._base.artefacts import LEXICON, read_arrays, shipped_path
from textsim._base.cache import lazy, load_once
from textsim._base.files import StrPath
from textsim._base.validation import check_choice, check_count
from textsim._lexicon.morphology import NOUN, VERB
from textsim._lexicon.wordnet import WordNet


class Lexicon:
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
            check_choice("ic", ic, self._wordnet.ic_names, other="compile_lexicon with your own")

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
        if lexicon._wordnet.checksum != checksum:
            raise ValueError(f"{path} has changed since this model was pickled; restore it.")
        return lexicon

    @property
    def _wordnet(self) -> WordNet:
        return self._own or builtin_wordnet()

    @property
    def _key(self) -> tuple[str | None, str | None, int | None]:
        return (self._own.checksum if self._own else None, self._ic, self._max_senses)

    @lazy
    def _information(self) -> Array:
        """Each sense's information content, -ln p."""
        wordnet = self._wordnet
        return _information_content(wordnet, self._ic or wordnet.ic_names[0])

    def _senses(self, entries: Array) -> tuple[Ragged, Array]:
        """Return the senses considered for each entry, and how often each was seen in a corpus."""
        senses = self._wordnet.senses
        lengths = np.where(entries < 0, 0, senses.lengths[entries])
        if self._max_senses is not None:
            lengths = np.minimum(lengths, self._max_senses)
        _, positions = spans(senses.starts[entries], lengths)
        chosen = Ragged.from_lengths(senses.values[positions], lengths)
        return chosen, self._wordnet.sense_counts[positions]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lexicon) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if self._path is not None:
            return self._reopen, (self._path, *self._key)
        arrays = self._own.arrays if self._own else None
        return self._from_arrays, (arrays, self._ic, self._max_senses)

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


@load_once
def builtin_wordnet() -> WordNet:
    return WordNet(read_arrays(shipped_path(LEXICON)))


def _open(path: Path) -> WordNet:
    status = path.stat()
    return _read(path, status.st_mtime_ns, status.st_size, status.st_ino)


@load_once
def _read(path: Path, *_version: int) -> WordNet:
    try:
        return WordNet(read_arrays(path))
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(
            f"{path} is not a compiled lexicon ({error}). Make one with compile_lexicon."
        ) from error


@load_once
def _information_content(wordnet: WordNet, table: str) -> Array:
    row = wordnet.ic_names.index(table)
    counts = wordnet.arrays["ic_counts"][row].astype(np.float64)
    information = np.zeros(wordnet.n_senses)
    for word_class in (NOUN, VERB):
        members = np.flatnonzero(wordnet.sense_classes[:-1] == word_class)
        information[members] = np.log(
            wordnet.arrays["ic_totals"][row, word_class] / counts[members]
        )
    return np.maximum(information, 0.0)
