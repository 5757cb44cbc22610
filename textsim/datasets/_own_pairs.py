"""Your own file of pairs."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from textsim._base.files import StrPath
from textsim._tables import read_labelled
from textsim._tables.table import Missing


def read_pairs(
    path: StrPath,
    *,
    text_columns: Sequence[str | int] | None = None,
    label_column: str | int | None = None,
    ratings: bool = False,
    missing: Missing = "error",
    separator: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    quoting: bool | None = None,
    sheet: str | int | None = None,
) -> tuple[list[tuple[str, str]], NDArray[Any] | None]:
    """Read pairs of texts, and their labels if there are any.

    The file may be CSV, TSV, JSON Lines, xlsx, Parquet or RTE's XML. Its format, encoding, header
    and columns are detected; where that is ambiguous, the error names the option to give.
    It may be compressed. Titles, totals and notes are left out, with a warning that counts them.

    Parameters
    ----------
    path : str or path
        The file, or ``"-"`` for standard input.
    text_columns : pair of str or int, optional
        The columns of the first and the second text, by name or by number counted from 1.
    label_column : str or int, optional
        The column of labels or ratings.
    ratings : bool, default False
        Read whole numbers as ratings too, and prefer a column that is named as ratings are.
    missing : {"error", "skip", "keep"}
        What to do with a row that lacks a text or its label. ``"skip"`` leaves it out, with a
        warning. ``"keep"`` reads a missing text as empty, and still refuses a missing label.
        Rows whose ``gold_label`` is ``-``, as in SNLI, or whose Hugging Face class is -1, are
        always left out with a warning.
    separator : str, optional
        The character between cells, or ``"tab"``, ``"comma"``, ``"semicolon"``, ``"pipe"`` or
        ``"space"``.
    encoding : str, optional
        By default UTF-8, UTF-16 or UTF-32; failing those, Windows-1252, with a warning.
    header : bool, optional
        Whether the table starts with column names.
    quoting : bool, optional
        Whether quotation marks enclose cells, as in CSV, or are ordinary text, as in MSRP.
    sheet : str or int, optional
        The sheet of a workbook, by name or by number counted from 1.

    Returns
    -------
    X : list of (str, str)
        The pairs, without the space around each text.
    y : ndarray or None
        Floats if the labels are numbers and any has a fraction; 0 and 1 if every label reads 0, 1,
        no, yes, false or true; otherwise strings. None if the file has no labels.

    Raises
    ------
    ValueError
        If the file is faulty or ambiguous. The message names the line and the remedy.

    Examples
    --------
    >>> from pathlib import Path
    >>> rows = "Sentence 1;Sentence 2;Label\\nIt rains.;Rain falls.;yes\\nIt rains.;I sing.;no\\n"
    >>> _ = Path("pairs.csv").write_text(rows, encoding="utf-8")
    >>> read_pairs("pairs.csv")
    ([('It rains.', 'Rain falls.'), ('It rains.', 'I sing.')], array([1, 0]))
    """
    return read_labelled(
        path,
        text_columns=text_columns,
        label_column=label_column,
        ratings=ratings,
        missing=missing,
        separator=separator,
        encoding=encoding,
        header=header,
        quoting=quoting,
        sheet=sheet,
    )[:2]
