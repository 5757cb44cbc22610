"""Converted copies of vector files, which open memory-mapped and are shared by processes."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textsim._base.arrays import Array
from textsim._base.artefacts import checksum_arrays, pack_words
from textsim._base.files import atomic_write, cache_folder
from textsim._vectors.formats import read_vectors


@dataclass(frozen=True)
class Stored:
    words: list[str]
    matrix: Array
    checksum: str
    skipped: list[str]


def checksum_vectors(words: list[str], matrix: Array) -> str:
    return checksum_arrays({"words": pack_words(words), "matrix": matrix})


def open_vectors(path: Path, *, limit: int | None, skip_broken_words: bool) -> Stored:
    """Open the converted copy of a file, making it first if the file is new or has changed."""
    status = path.stat()
    version = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    name = hashlib.sha256(ascii((str(path), limit, skip_broken_words)).encode()).hexdigest()[:32]
    index = cache_folder() / "vectors" / f"{name}.json"
    if copy := _open_copy(index, version):
        return copy
    words, matrix, skipped = read_vectors(path, limit=limit, skip_broken_words=skip_broken_words)
    read = Stored(words, matrix, checksum_vectors(words, matrix), skipped)
    try:
        _write_copy(index, version, read)
    except OSError:
        # A read-only or full cache costs speed only.
        return read
    return _open_copy(index, version) or read


def _matrix_path(index: Path, checksum: str) -> Path:
    return index.with_suffix(f".{checksum[:16]}.npy")


def _write_copy(index: Path, version: list[int], read: Stored) -> None:
    index.parent.mkdir(parents=True, exist_ok=True)
    matrix_path = _matrix_path(index, read.checksum)
    for outdated in set(index.parent.glob(f"{index.stem}.*.npy")) - {matrix_path}:
        outdated.unlink(missing_ok=True)
    with atomic_write(matrix_path) as stream:
        np.save(stream, read.matrix)
    facts = {"version": version, "checksum": read.checksum, "skipped": read.skipped}
    with atomic_write(index) as stream:
        stream.write(json.dumps(facts | {"words": read.words}).encode())


def _open_copy(index: Path, version: list[int]) -> Stored | None:
    try:
        facts = json.loads(index.read_bytes())
        if facts["version"] != version:
            return None
        matrix = np.load(_matrix_path(index, facts["checksum"]), mmap_mode="r")
        return Stored(facts["words"], matrix, facts["checksum"], facts["skipped"])
    except (OSError, ValueError, KeyError, EOFError):
        return None
