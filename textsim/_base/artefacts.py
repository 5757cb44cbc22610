"""The data files that ship with the package, and their format: a zip of NumPy arrays."""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

from textsim._base.arrays import Array
from textsim._base.cache import load_once
from textsim._base.files import StrPath, atomic_write

# A released file never changes, because saved models depend on it. A successor gets a new name.
LEXICON = "lexicon-1.npz"
TAGGER = "tagger-1.npz"
VECTORS = "vectors-1.npz"
SENTENCE_VECTORS = "sentence-vectors-1.npz"
JUDGE, JUDGE_TOKENISER = "judge-1.onnx", "judge-1.json"
EXAMPLE_PAIRS = "example-pairs.csv"


def shipped_path(name: str) -> Path:
    """Return a shipped file's path: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "_shipped"
    return (installed if installed.is_dir() else package.parent / "models" / "shipped") / name


@load_once
def shipped_checksum(name: str) -> str:
    with shipped_path(name).open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def read_arrays(path: StrPath) -> dict[str, Array]:
    with Path(path).open("rb") as stream, np.load(stream, allow_pickle=False) as archive:
        return dict(archive)


class ShippedArrays(Mapping[str, Array]):
    """The arrays of a shipped file. Each is unpacked when it is first asked for."""

    def __init__(self, name: str) -> None:
        self._path = shipped_path(name)
        self._read: dict[str, Array] = {}

    def __getitem__(self, name: str) -> Array:
        if name not in self._read:
            with np.load(self._path, allow_pickle=False) as archive:
                self._read.setdefault(name, archive[name])
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        with np.load(self._path, allow_pickle=False) as archive:
            return iter([*archive.files])

    def __len__(self) -> int:
        return sum(1 for _ in self)


def zip_member(name: str, *, compress: bool = True) -> zipfile.ZipInfo:
    """Describe a member with no date or platform, so that equal content gives equal files."""
    member = zipfile.ZipInfo(name)
    member.create_system = 3
    member.external_attr = 0o644 << 16
    member.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    return member


def write_arrays(path: StrPath, arrays: Mapping[str, Array], *, compress: bool = True) -> None:
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, array in arrays.items():
            with archive.open(zip_member(f"{name}.npy", compress=compress), "w") as member:
                np.save(member, array, allow_pickle=False)


def checksum_arrays(arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def pack_words(words: Iterable[str]) -> Array:
    """Store words as UTF-8 bytes, each followed by NUL."""
    text = "".join(f"{word}\0" for word in words)
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), dtype=np.uint8)


def unpack_words(packed: Array) -> list[str]:
    return packed.tobytes().decode("utf-8", "surrogatepass").split("\0")[:-1]
