"""Finding a corpus file on this computer, or else downloading it."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

from textsim._base.files import StrPath, cache_folder
from textsim._base.progress import progress_bar

_TIMEOUT_SECONDS = 30


class Source(NamedTuple):
    """A row of published.tsv: a file's folder under the data home, pinned address and checksum."""

    folder: str
    url: str
    sha256: str


_ROWS = Path(__file__).with_name("published.tsv").read_text("ascii").splitlines()[1:]
SOURCES = {url.rpartition("/")[2]: Source(at, url, sha) for at, url, sha in map(str.split, _ROWS)}


def corpus_file(name: str, data_home: StrPath | None, download: bool, archive: str = "") -> Path:
    """Return the path of the file ``name``, or of the ``archive`` in which NLTK publishes it."""
    published = archive or name
    source = SOURCES[published]
    homes = [Path(home).expanduser() for home in (data_home, os.getenv("TEXTSIM_DATA")) if home]
    for home in chain(homes, _nltk_folders() if archive else ()):
        for folder, file in product((home / source.folder, home), (name, published)):
            if (folder / file).is_file():
                return folder / file

    import pooch

    cached = cache_folder() / source.folder / published
    if cached.is_file() and pooch.file_hash(str(cached)) == source.sha256:
        return cached
    reason = "downloading is turned off"
    if download:
        try:
            return _download(source, cached)
        except (OSError, ValueError) as error:
            reason = f"the download failed ({error})"
    homes.append(cache_folder())
    raise FileNotFoundError(
        f"{name} is not in {' or '.join(map(str, homes))}, and {reason}. Fetch {source.url} and "
        f"save it as {homes[0] / source.folder / published}, or name the folder that holds it "
        "with data_home= or the environment variable TEXTSIM_DATA."
    )


def _nltk_folders() -> Iterator[Path]:
    # Reached only when the other folders fail, because importing NLTK takes seconds.
    import nltk.data

    yield from (Path(str(folder)) / "corpora" for folder in nltk.data.path)


def _download(source: Source, target: Path) -> Path:
    import pooch

    with ExitStack() as stack:
        # A total keeps the bar truthy, which pooch requires; pooch then sets the real one.
        bar = stack.enter_context(progress_bar(f"Downloading {target.name}", total=1, unit="B"))
        # After an HTTP error, pooch leaves the socket open.
        hooks = {"response": lambda response, **_: stack.enter_context(response)}
        downloader = pooch.HTTPDownloader(progressbar=bar, timeout=_TIMEOUT_SECONDS, hooks=hooks)
        pooch.retrieve(source.url, source.sha256, target.name, target.parent, downloader=downloader)
    return target
