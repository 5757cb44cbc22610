"""The one reader and writer of tables, behind the data sets and the command line. Internal."""

from textsim._tables.labelled import Labelled, collect_pairs
from textsim._tables.pairs import Missing, open_pairs, open_texts
from textsim._tables.ratings import read_ratings
from textsim._tables.reader import open_table
from textsim._tables.table import Source, Table, listed
from textsim._tables.writer import OUTPUT_FORMATS, open_writer

__all__ = [
    "OUTPUT_FORMATS",
    "Labelled",
    "Missing",
    "Source",
    "Table",
    "collect_pairs",
    "listed",
    "open_pairs",
    "open_table",
    "open_texts",
    "open_writer",
    "read_ratings",
]
