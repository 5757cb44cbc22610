"""Finding a corpus file on this computer, or else downloading it."""

import os
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from textsim._base.files import StrPath, cache_folder
from textsim._base.progress import progress_bar
from textsim.datasets._catalogue import SOURCES

_TIMEOUT_SECONDS = 30


@contextmanager
def open_corpus_file(
    name: str, *, data_home: StrPath | None, download: bool, nltk_archive: str | None = None
) -> Iterator[IO[bytes]]:
    """Open the corpus file ``name``, which NLTK may distribute inside ``nltk_archive``."""
    path = _locate(name, nltk_archive, data_home, download)
    if path.name == name:
        with path.open("rb") as stream:
            yield stream
        return
    try:
        with zipfile.ZipFile(path) as archive:
            member = f"{path.stem}/{name}"
            if member not in archive.namelist():
                raise zipfile.BadZipFile(f"it holds no {member}")
            with archive.open(member) as unpacked:
                yield unpacked
    except zipfile.BadZipFile as error:
        raise ValueError(f"{path} is damaged ({error}). Delete or replace it.") from error


def _locate(name: str, archive: str | None, data_home: StrPath | None, download: bool) -> Path:
    published = archive or name
    source = SOURCES[published]
    homes = [Path(home).expanduser() for home in (data_home, os.getenv("TEXTSIM_DATA")) if home]
    for home in _search_path(homes, with_nltk=archive is not None):
        for folder in (home / source.folder, home):
            for path in (folder / name, folder / published):
                if path.is_file():
                    return path

    cached = cache_folder() / source.folder / published
    failure: Exception | None = None
    if _has_checksum(cached, source.sha256):
        return cached
    if download:
        try:
            _download(source.url, source.sha256, cached)
        except (OSError, ValueError) as error:
            failure = error
        else:
            return cached

    reason = f"the download failed ({failure})" if failure else "downloading is turned off"
    searched = " or ".join(map(str, [*homes, cache_folder()]))
    raise FileNotFoundError(
        f"{name} is not in {searched}, and {reason}. Fetch {source.url} and save it as "
        f"{(homes or [cache_folder()])[0] / source.folder / published}, or name the folder that "
        "holds it with data_home= or the environment variable TEXTSIM_DATA."
    ) from failure


def _search_path(homes: list[Path], *, with_nltk: bool) -> Iterator[Path]:
    yield from homes
    if with_nltk:
        # Reached only when the other folders fail, because importing NLTK takes seconds.
        import nltk.data

        yield from (Path(str(folder)) / "corpora" for folder in nltk.data.path)


def _has_checksum(path: Path, sha256: str) -> bool:
    import pooch

    return path.is_file() and bool(pooch.file_hash(str(path)) == sha256)


def _download(url: str, sha256: str, target: Path) -> None:
    import pooch

    with ExitStack() as stack:

        def close_afterwards(response: Any, **_: object) -> None:
            stack.callback(response.close)  # After an HTTP error, pooch leaves the socket open.

        # A total keeps the bar truthy, which pooch requires; pooch then sets the real one.
        bar = stack.enter_context(progress_bar(f"Downloading {target.name}", total=1, unit="B"))
        downloader = pooch.HTTPDownloader(
            progressbar=bar, timeout=_TIMEOUT_SECONDS, hooks={"response": close_afterwards}
        )
        pooch.retrieve(
            url, f"sha256:{sha256}", fname=target.name, path=target.parent, downloader=downloader
        )
