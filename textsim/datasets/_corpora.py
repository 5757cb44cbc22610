"""The public corpora of sentences and of pairs."""

import zipfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textsim._base.artefacts import EXAMPLE_PAIRS, shipped_path
from textsim._base.files import StrPath
from textsim._base.validation import check_choice
from textsim._tables import open_table, read_labelled
from textsim._tables.table import Source
from textsim.datasets._locate import corpus_file

LabelledPairs = tuple[list[tuple[str, str]], NDArray[Any]]


def load_banking77(
    split: str = "train", *, data_home: StrPath | None = None, download: bool = True
) -> tuple[list[str], NDArray[Any]]:
    """Load BANKING77 (Casanueva et al. 2020; CC BY 4.0): customers' questions in 77 intents.

    Parameters
    ----------
    split : {"train", "test"}
        They have 10,003 and 3,080 questions.
    data_home, download
        As in :func:`load_msrp`.

    Returns
    -------
    texts : list of str
    intents : ndarray of str

    Examples
    --------
    >>> texts, intents = load_banking77("test")  # doctest: +SKIP
    >>> len(texts), len(set(intents))  # doctest: +SKIP
    (3080, 77)
    """
    check_choice("split", split, ("train", "test"))
    path = corpus_file(f"{split}.csv", data_home, download)
    with open_table(path, content="texts", separator=",", quoting=True, header=True) as table:
        rows = [row.cells for row in table]
    return [text.strip() for text, _ in rows], np.array([intent for _, intent in rows])


def load_example() -> LabelledPairs:
    """Load the package's own 160 pairs of support messages, which are for trying things out.

    A language model wrote and labelled them. The shipped paraphrase model learned from them, so
    they cannot measure it.

    Returns
    -------
    X : list of (str, str)
        The pairs.
    y : ndarray of str
        ``"duplicate"`` or ``"different"``.

    See Also
    --------
    read_pairs : For a file of your own.

    Examples
    --------
    >>> X, y = load_example()
    >>> len(X), X[0], str(y[0])
    (160, ('The meeting starts at 9.', 'The meeting ends at 9.'), 'different')
    """
    return _read(shipped_path(EXAMPLE_PAIRS), quoting=True)


def load_msrp(
    split: str = "train", *, data_home: StrPath | None = None, download: bool = True
) -> LabelledPairs:
    """Load the Microsoft Research Paraphrase Corpus (Dolan, Quirk and Brockett 2004).

    Its licence allows non-commercial use only.

    Parameters
    ----------
    split : {"train", "test"}
        They have 4,076 and 1,725 pairs.
    data_home : str or path, optional
        A folder that holds the published file. It is searched before the folder in the environment
        variable ``TEXTSIM_DATA``, and the cache.
    download : bool
        Whether to download the file into the cache if it is not found.

    Returns
    -------
    X : list of (str, str)
        The pairs.
    y : ndarray of int
        1 for a paraphrase, else 0.

    Raises
    ------
    FileNotFoundError
        If the file can be neither found nor downloaded. The message says where to put it.

    Examples
    --------
    >>> X, y = load_msrp("test")  # doctest: +SKIP
    >>> len(X), int(y.sum())  # doctest: +SKIP
    (1725, 1147)
    """
    check_choice("split", split, ("train", "test"))
    return _read(corpus_file(f"msr_paraphrase_{split}.txt", data_home, download))


def load_paws(
    split: str = "dev", *, data_home: StrPath | None = None, download: bool = True
) -> LabelledPairs:
    """Load PAWS-Wiki (Zhang, Baldridge and He 2019): the same words in another order.

    It is free for any use, with credit to Google.

    Parameters
    ----------
    split : {"dev", "test"}
        Each has 8,000 pairs.
    data_home, download
        As in :func:`load_msrp`.

    Returns
    -------
    X : list of (str, str)
        The pairs.
    y : ndarray of int
        1 for a paraphrase, else 0.

    Examples
    --------
    >>> X, y = load_paws("dev")  # doctest: +SKIP
    >>> len(X), int(y.sum())  # doctest: +SKIP
    (8000, 3539)
    """
    check_choice("split", split, ("dev", "test"))
    return _read(corpus_file(f"{split}.tsv", data_home, download))


def load_rte(
    challenge: int, split: str = "dev", *, data_home: StrPath | None = None, download: bool = True
) -> LabelledPairs:
    """Load a PASCAL Recognising Textual Entailment challenge, as NLTK distributes it.

    NLTK's data folders are searched too, for ``corpora/rte`` or ``corpora/rte.zip``. Its RTE-1
    development set has 567 pairs where Corley and Mihalcea count 580, and its RTE-2 development
    set has 400 of the original 800. The terms are the challenges' own.

    Parameters
    ----------
    challenge : {1, 2, 3}
        Which challenge.
    split : {"dev", "test"}
        The development sets have 567, 400 and 800 pairs; each test set has 800.
    data_home, download
        As in :func:`load_msrp`.

    Returns
    -------
    X : list of (str, str)
        The pairs.
    y : ndarray of int
        1 where the first text entails the second, else 0.

    Raises
    ------
    FileNotFoundError
        If the file can be neither found nor downloaded. The message says where to put it.

    Examples
    --------
    >>> X, y = load_rte(1, "dev")  # doctest: +SKIP
    >>> len(X), int(y.sum())  # doctest: +SKIP
    (567, 283)
    """
    check_choice("challenge", challenge, (1, 2, 3))
    check_choice("split", split, ("dev", "test"))
    name = f"rte{int(challenge)}_{split}.xml"
    if (path := corpus_file(name, data_home, download, archive="rte.zip")).name == name:
        return _read(path)
    try:
        with zipfile.ZipFile(path) as archive, archive.open(f"rte/{name}") as stream:
            return _read(stream)
    except (zipfile.BadZipFile, KeyError) as error:
        raise ValueError(f"{path} is damaged ({error}). Delete or replace it.") from error


def load_sick(
    split: str = "train",
    *,
    data_home: StrPath | None = None,
    download: bool = True,
    ratings: bool = False,
) -> LabelledPairs:
    """Load SICK (Marelli et al. 2014), which is under CC BY-NC-SA 3.0.

    Parameters
    ----------
    split : {"train", "trial"}
        They have 4,500 and 500 pairs.
    data_home, download
        As in :func:`load_msrp`.
    ratings : bool, default False
        Give each pair's relatedness, from 1 to 5, in place of its label.

    Returns
    -------
    X : list of (str, str)
        The pairs.
    y : ndarray of str or float
        ``"entailment"``, ``"neutral"`` or ``"contradiction"``; or the ratings.

    Raises
    ------
    FileNotFoundError
        If the file can be neither found nor downloaded. The message says where to put it.

    Examples
    --------
    >>> X, y = load_sick("trial")  # doctest: +SKIP
    >>> len(X), sorted(set(y.tolist()))  # doctest: +SKIP
    (500, ['contradiction', 'entailment', 'neutral'])
    """
    check_choice("split", split, ("train", "trial"))
    X, y = _read(corpus_file(f"SICK_{split}.txt", data_home, download), ratings=ratings)
    return X, y if ratings else np.char.lower(y)


def load_stsb(
    split: str = "train",
    *,
    language: str = "en",
    data_home: StrPath | None = None,
    download: bool = True,
) -> LabelledPairs:
    """Load the STS Benchmark (Cer et al. 2017). Parts of it allow non-commercial use only.

    Parameters
    ----------
    split : {"train", "dev", "test"}
        They have 5,749, 1,500 and 1,379 pairs.
    language : {"en", "de", "es", "zh"}
        All but English are Philip May's machine translations.
    data_home, download
        As in :func:`load_msrp`.

    Returns
    -------
    X : list of (str, str)
        The pairs.
    y : ndarray of float
        People's ratings, from 0 for unrelated to 5 for the same meaning.

    Examples
    --------
    >>> X, y = load_stsb("dev")  # doctest: +SKIP
    >>> len(X), float(y.max())  # doctest: +SKIP
    (1500, 5.0)
    """
    check_choice("split", split, ("train", "dev", "test"))
    check_choice("language", language, ("en", "de", "es", "zh"))
    path = corpus_file(f"stsb-{language}-{split}.csv", data_home, download)
    return _read(path, ratings=True, quoting=True, separator=",", header=False)


def _read(source: Source, *, quoting: bool = False, **options: Any) -> LabelledPairs:
    return read_labelled(source, required=True, quoting=quoting, **options)[:2]
