"""The one reader and writer of tables, behind the data sets and the command line. Internal."""

from textsim._tables.labelled import Labelled, read_labelled
from textsim._tables.pairs import open_pairs, open_texts
from textsim._tables.ratings import read_ratings
from textsim._tables.reader import open_table
from textsim._tables.table import Missing, Source, Table, listed
from textsim._tables.writer import OUTPUT_FORMATS, open_writer

__all__ = [
    "OUTPUT_FORMATS",
    "Labelled",
    "Missing",
    "Source",
    "Table",
    "listed",
    "open_pairs",
    "open_table",
    "open_texts",
    "open_writer",
    "read_labelled",
    "read_ratings",
]
