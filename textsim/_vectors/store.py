"""Converted copies of vector files, which open memory-mapped and are shared by processes."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from textsim._base.files import atomic_write, cache_folder
from textsim._vectors.formats import read_vectors
from textsim._vectors.table import VectorTable

# Beyond this, the copies that were opened longest ago are removed.
_MAX_BYTES_ON_DISK = 8 * 2**30


class Stored(NamedTuple):
    table: VectorTable
    skipped: list[str]


def open_vectors(path: Path, *, limit: int | None, skip_broken_words: bool) -> Stored:
    """Open the converted copy of a file, making it first if the file is new or has changed."""
    status = path.stat()
    version = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    name = hashlib.sha256(ascii((str(path), limit, skip_broken_words)).encode()).hexdigest()[:32]
    index = cache_folder() / "vectors" / f"{name}.json"
    if copy := _open_copy(index, version):
        return copy
    words, matrix, skipped = read_vectors(path, limit=limit, skip_broken_words=skip_broken_words)
    read = Stored(VectorTable(words, matrix), skipped)
    try:
        _write_copy(index, version, read)
        _evict(index)
    except OSError:
        # A read-only or full cache costs speed only.
        return read
    return _open_copy(index, version) or read


def _matrix_path(index: Path, checksum: str) -> Path:
    return index.with_suffix(f".{checksum[:16]}.npy")


def _write_copy(index: Path, version: list[int], read: Stored) -> None:
    index.parent.mkdir(parents=True, exist_ok=True)
    table = read.table
    matrix_path = _matrix_path(index, table.checksum)
    for outdated in set(index.parent.glob(f"{index.stem}.*.npy")) - {matrix_path}:
        outdated.unlink(missing_ok=True)
    with atomic_write(matrix_path) as stream:
        np.save(stream, table.matrix)
    facts = {"version": version, "checksum": table.checksum, "skipped": read.skipped}
    with atomic_write(index) as stream:
        stream.write(json.dumps(facts | {"words": table.words}).encode())


def _evict(newest: Path) -> None:
    total = 0
    for index in sorted(newest.parent.glob("*.json"), key=lambda p: -p.stat().st_mtime_ns):
        parts = [index, *index.parent.glob(f"{index.stem}.*.npy")]
        total += sum(part.stat().st_size for part in parts)
        if total > _MAX_BYTES_ON_DISK and index != newest:
            # Windows refuses while another process has the copy open.
            with suppress(OSError):
                for part in reversed(parts):
                    part.unlink()


def _open_copy(index: Path, version: list[int]) -> Stored | None:
    try:
        facts = json.loads(index.read_bytes())
        if facts["version"] != version:
            return None
        matrix = np.load(_matrix_path(index, facts["checksum"]), mmap_mode="r")
        stored = Stored(VectorTable(facts["words"], matrix, facts["checksum"]), facts["skipped"])
    except (OSError, ValueError, KeyError, EOFError):
        return None
    with suppress(OSError):
        index.touch()
    return stored
