"""Measuring classifiers on labelled pairs, scores on people's ratings, and matches."""

from textsim.evaluation._comparison import Comparison, compare_pairs, compare_words
from textsim.evaluation._matches import MatchReport, evaluate_matches
from textsim.evaluation._pairs import PairReport, evaluate_pairs
from textsim.evaluation._ratings import RatingReport, evaluate_ratings
from textsim.evaluation._words import WordReport, evaluate_words

__all__ = [
    "Comparison",
    "MatchReport",
    "PairReport",
    "RatingReport",
    "WordReport",
    "compare_pairs",
    "compare_words",
    "evaluate_matches",
    "evaluate_pairs",
    "evaluate_ratings",
    "evaluate_words",
]
