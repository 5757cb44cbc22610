"""Writing files whole or not at all, unpacking them, and finding the cache folder."""

import importlib
import os
import re
import secrets
import shutil
import stat
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

StrPath = str | os.PathLike[str]

_ANY_WRITER = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH
_PACKED_STARTS = {"gzip": rb"\x1f\x8b", "bz2": rb"BZh[1-9]1AY", "lzma": rb"\xfd7zXZ"}


class Unreadable(Exception):
    """A fault in a file, in words that follow its name."""


@contextmanager
def refusing(what: str) -> Iterator[None]:
    """Turn a fault in a file into a ValueError that starts with ``what``."""
    try:
        yield
    except Unreadable as error:
        raise ValueError(f"{what}: {error}.") from None
    except (ImportError, MemoryError, Warning):
        raise
    except Exception as error:  # Damaged files cause errors of every type.
        cause = f"it is cut or damaged ({error!r:.200})"
        raise ValueError(f"{what}: {cause}. Copy it again.") from error


def decompressor(start: bytes) -> Callable[[IO[bytes]], IO[bytes]] | None:
    """Return what unpacks a file that begins with ``start``, if it is gzip, bzip2 or xz."""
    modules = (name for name, pattern in _PACKED_STARTS.items() if re.match(pattern, start))
    return next((importlib.import_module(name).open for name in modules), None)


def check_writable(path: StrPath) -> None:
    """Refuse a path that `atomic_write` could not write, or should not replace."""
    if Path(path).is_dir():
        raise IsADirectoryError(f"{path} is a folder; expected the name of a file to write.")
    if _is_device(path):
        return
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: create the folder {target.parent} first.")
    # Renaming asks only the folder's permission, and os.access grants an administrator anything.
    if target.exists() and not (target.stat().st_mode & _ANY_WRITER and os.access(target, os.W_OK)):
        raise PermissionError(f"{path} is read-only. Make it writable, or choose another name.")
    try:
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise type(error)(
            f"Cannot write {path}: no file can be made in {target.parent} ({error.strerror}). "
            "Choose another folder."
        ) from None


def _is_device(path: StrPath) -> bool:
    return Path(path).exists() and not Path(path).is_file()


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of ``path`` only if the block completes."""
    check_writable(path)
    if _is_device(path):
        # A device or a pipe must be written to, not replaced.
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    partial = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(target)
    except OSError as error:
        # A full disk names no file, and a refusal names the temporary one.
        if error.strerror and error.filename in (None, str(partial)):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            partial.unlink()


def cache_folder() -> Path:
    """Return where downloads and converted vector files go. It may not exist or be writable."""
    if named := os.environ.get("TEXTSIM_CACHE"):
        return Path(named)
    import pooch

    return Path(pooch.os_cache("textsim"))
