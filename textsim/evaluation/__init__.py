"""Measuring classifiers on labelled pairs, and word metrics on people's ratings."""

from textsim.evaluation._comparison import Comparison, compare_pairs, compare_words
from textsim.evaluation._pairs import PairReport, evaluate_pairs
from textsim.evaluation._ratings import RatingReport, evaluate_ratings
from textsim.evaluation._words import WordReport, evaluate_words

__all__ = [
    "Comparison",
    "PairReport",
    "RatingReport",
    "WordReport",
    "compare_pairs",
    "compare_words",
    "evaluate_pairs",
    "evaluate_ratings",
    "evaluate_words",
]
