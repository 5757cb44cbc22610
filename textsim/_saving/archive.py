"""The zip file around a saved model, and its checks against damage."""

import hashlib
import io
import json
import math
import zipfile
from collections.abc import Mapping
from typing import Any, BinaryIO

import numpy as np

from textsim._base.arrays import Array
from textsim._base.artefacts import zip_member
from textsim._base.files import Unreadable
from textsim._base.limits import MAX_UNPACKED_BYTES

# Format 2 adds members that are whole files. A model that has none is still written as format 1.
FORMAT_VERSION = 2
FILES = "networks/"
_MANIFEST, _CHECKSUMS = "manifest.json", "checksums.json"
# Members are compressed up to this total, and stored beyond it. A small file can therefore never
# claim much memory.
_MAX_INFLATED_BYTES = 128 * 2**20
_MAX_JSON_BYTES = 64 * 2**20
_MAX_MEMBERS = 10_000


def write_archive(
    stream: BinaryIO, manifest: Mapping[str, Any], arrays: Mapping[str, Array]
) -> None:
    """An array whose name starts with ``FILES`` is the bytes of a file, and is stored bare."""
    version = FORMAT_VERSION if any(name.startswith(FILES) for name in arrays) else 1
    members = {
        _MANIFEST: json.dumps({"format": version, **manifest}, indent=1, allow_nan=False).encode()
    }
    size = len(members[_MANIFEST]) + sum(array.nbytes + 1024 for array in arrays.values())
    if (
        size > MAX_UNPACKED_BYTES
        or len(members[_MANIFEST]) > _MAX_JSON_BYTES
        or len(arrays) + 2 > _MAX_MEMBERS
    ):
        raise ValueError(
            f"The model takes {size:,} bytes in {len(arrays):,} arrays, too much for a model file "
            f"(at most {MAX_UNPACKED_BYTES:,}). Load fewer vectors with limit=, or use joblib.dump."
        )
    for name, array in arrays.items():
        members[name] = array.tobytes() if name.startswith(FILES) else _packed_array(array)
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
    members[_CHECKSUMS] = json.dumps(checksums, indent=1).encode()
    allowance = _MAX_INFLATED_BYTES
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members.items():
            # A graph's weights hardly shrink.
            compress = len(data) <= allowance and not name.endswith(".onnx")
            allowance -= len(data) * compress
            archive.writestr(zip_member(name, compress=compress), data)


def read_archive(stream: BinaryIO) -> tuple[dict[str, Any], dict[str, Array]]:
    size = stream.seek(0, io.SEEK_END)
    if not zipfile.is_zipfile(stream):
        raise Unreadable(
            "it is cut short, or is not a textsim model (a pickle opens with joblib.load)"
        )
    with zipfile.ZipFile(stream) as archive:
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        largest_json = max(
            (m.file_size for m in members if m.filename.endswith(".json")), default=0
        )
        too_large = unpacked > min(MAX_UNPACKED_BYTES, size + _MAX_INFLATED_BYTES)
        if too_large or largest_json > _MAX_JSON_BYTES or len(members) > _MAX_MEMBERS:
            raise Unreadable(
                f"it is oversized: {len(members):,} members that unpack to {unpacked:,} bytes"
            )
        if _MANIFEST not in archive.namelist():
            raise Unreadable(f"it has no {_MANIFEST}, so it is not a textsim model")

        def read(name: str) -> bytes:
            member = archive.getinfo(name)
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise Unreadable(f"{name} is packed in a way that textsim never uses")
            with archive.open(member) as source:
                return source.read(member.file_size)

        manifest = json.loads(read(_MANIFEST))
        if (version := manifest["format"]) not in range(1, FORMAT_VERSION + 1):
            raise Unreadable(f"its format {version!r:.40} is unknown here; upgrade textsim")
        checksums = json.loads(read(_CHECKSUMS))
        if (
            sorted(archive.namelist()) != sorted({*checksums, _CHECKSUMS, _MANIFEST})
            or _MANIFEST not in checksums
        ):
            raise Unreadable("it has been altered: members were added or removed")
        arrays = {}
        for name, checksum in checksums.items():
            if hashlib.sha256(data := read(name)).hexdigest() != checksum:
                raise Unreadable(f"it has been altered: {name} does not match its checksum")
            if name.startswith(FILES) and version > 1:
                arrays[name] = np.frombuffer(data, np.uint8)
            elif name != _MANIFEST:
                arrays[name] = _parse_array(data)
    return manifest, arrays


def _packed_array(array: Array) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, np.ascontiguousarray(array), allow_pickle=False)
    return buffer.getvalue()


def _parse_array(data: bytes) -> Array:
    """Read a .npy member without trusting the size that its header claims."""
    buffer = io.BytesIO(data)
    np.lib.format.read_magic(buffer)
    shape, is_fortran, dtype = np.lib.format.read_array_header_1_0(buffer)
    if (
        is_fortran
        or dtype.kind not in "biuf"
        or math.prod(shape) * dtype.itemsize != len(data) - buffer.tell()
    ):
        raise Unreadable("it has been altered: an array is not the plain numbers that it should be")
    return np.frombuffer(data, dtype, offset=buffer.tell()).reshape(shape).copy()
