"""Writing files whole or not at all, and finding the cache folder."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]


def check_writable(path: StrPath) -> None:
    if Path(path).is_dir():
        raise IsADirectoryError(f"{path} is a folder; expected the name of a file to write.")
    if not (folder := Path(path).resolve().parent).is_dir():
        raise FileNotFoundError(f"Cannot write {path}: create the folder {folder} first.")


@contextmanager
def atomic_write(path: StrPath) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of ``path`` only if the block completes."""
    check_writable(path)
    if Path(path).exists() and not Path(path).is_file():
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
