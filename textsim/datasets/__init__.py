"""Public corpora and word benchmarks, and your own files of pairs or ratings."""

from textsim.datasets._corpora import (
    load_banking77,
    load_example,
    load_msrp,
    load_paws,
    load_rte,
    load_sick,
    load_stsb,
)
from textsim.datasets._own_pairs import read_pairs
from textsim.datasets._words import WordBenchmark, load_word_benchmark

__all__ = [
    "WordBenchmark",
    "load_banking77",
    "load_example",
    "load_msrp",
    "load_paws",
    "load_rte",
    "load_sick",
    "load_stsb",
    "load_word_benchmark",
    "read_pairs",
]
