"""The one reader and writer of tables, behind the data sets and the command line. Internal."""

from textsim._tables.labelled import Labelled, collect_pairs
from textsim._tables.pairs import (
    Missing,
    Pair,
    PairTable,
    Text,
    TextTable,
    open_pairs,
    open_texts,
)
from textsim._tables.ratings import Rating, read_ratings
from textsim._tables.reader import open_table
from textsim._tables.table import Column, ReadOptions, Row, Source, Table
from textsim._tables.writer import OUTPUT_FORMATS, TableWriter, open_writer

__all__ = [
    "OUTPUT_FORMATS",
    "Column",
    "Labelled",
    "Missing",
    "Pair",
    "PairTable",
    "Rating",
    "ReadOptions",
    "Row",
    "Source",
    "Table",
    "TableWriter",
    "Text",
    "TextTable",
    "collect_pairs",
    "open_pairs",
    "open_table",
    "open_texts",
    "open_writer",
    "read_ratings",
]
