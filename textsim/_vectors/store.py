"""Converted copies of vector files, which open memory-mapped and are shared by processes."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

import numpy as np

from textsim._base.files import atomic_write, cache_folder
from textsim._vectors.formats import read_vectors
from textsim._vectors.table import VectorTable

# Beyond this, the copies that were opened longest ago are removed.
_MAX_BYTES_ON_DISK = 8 * 2**30


def open_vectors(path: Path, limit: int | None, skip_broken: bool) -> tuple[VectorTable, list[str]]:
    """Return a file's vectors, and the places of skipped words. A changed file is read again."""
    status = path.stat()
    version = [status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    name = hashlib.sha256(ascii((str(path), limit, skip_broken)).encode()).hexdigest()
    copy = cache_folder() / "vectors" / f"{name}.npy"
    if opened := _open_copy(copy, version):
        return opened
    table, skipped = read_vectors(path, limit, skip_broken)
    with suppress(OSError):  # A read-only or full cache costs speed only.
        copy.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(copy) as stream:
            np.save(stream, table.matrix)
            stream.write(json.dumps([version, table.words, table.checksum, skipped]).encode())
        _evict(copy)
    return _open_copy(copy, version) or (table, skipped)


def _open_copy(copy: Path, version: list[int]) -> tuple[VectorTable, list[str]] | None:
    """A copy is the matrix in NumPy's format, followed by the rest as JSON."""
    with suppress(OSError, ValueError, EOFError), copy.open("rb") as stream:
        matrix = np.load(copy, mmap_mode="r")
        stream.seek(matrix.offset + matrix.nbytes)
        converted, words, checksum, skipped = json.load(stream)
        # Another process may have replaced the copy between the two openings.
        if converted == version and os.path.samestat(os.fstat(stream.fileno()), copy.stat()):
            with suppress(OSError):
                copy.touch()
            return VectorTable(words, matrix, checksum), skipped
    return None


def _evict(newest: Path) -> None:
    total = 0
    for copy in sorted(newest.parent.glob("[!.]*"), key=lambda path: -path.stat().st_mtime_ns):
        total += copy.stat().st_size
        if total > _MAX_BYTES_ON_DISK and copy != newest:
            with suppress(OSError):  # Windows refuses while another process has the copy open.
                copy.unlink()
