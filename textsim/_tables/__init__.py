"""The one reader and writer of tables, behind the data sets and the command line. Internal."""

from textsim._tables.labelled import Labelled, read_labelled
from textsim._tables.pairs import open_pairs, open_texts
from textsim._tables.reader import open_table
from textsim._tables.table import Table, listed
from textsim._tables.writer import open_writer

__all__ = [
    "Labelled",
    "Table",
    "listed",
    "open_pairs",
    "open_table",
    "open_texts",
    "open_writer",
    "read_labelled",
]
