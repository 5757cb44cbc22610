"""The features that PairFeatures has beyond the surface and the alignment."""

import math
import random
from collections import Counter

import numpy as np
import pytest
from helpers import random_pairs
from rapidfuzz.distance import Levenshtein

import textsim
from textsim._base.arrays import Packing
from textsim._scores.evidence import narrowed
from textsim._text.analysis import Analyser
from textsim._text.spelling import letters_only

PAIRS = random_pairs(60)


def columns(training, pairs):
    features = textsim.PairFeatures("entailment").set_output(transform="pandas")
    return features.fit(training).transform(pairs)


@pytest.mark.parametrize(
    ("first", "second", "feature", "value"),
    [
        ("camera dscw120p", "sony DSC-W120P/B pink", "found_codes_first", 1),
        ("camera dscw120p", "sony DSC-W150 pink", "first_code_found_first", -1),
        ("camera dscw120p", "sony DSC-W150 pink", "unmatched_codes_second", 1),
        ("part ab12", "part ab13", "nearest_code", 0.75),
        ("flour 2 kg", "flour 2000 grams", "shared_amounts", 1),
        ("flour 2 kg", "flour 2000 grams", "unmatched_numbers_first", 0),
        ("flour 2 kg", "flour 2000 grams", "word_2grams_first", 1),
        ("flour 2 kg", "flour 2 lb", "conflicting_amounts", 1),
        ("flour 2 kg", "flour $2", "conflicting_amounts", 0),
        ("due 3 March 2021", "due 2021-03-04", "conflicting_amounts", 1),
        ("80 seats", "100 seats", "number_gap", 0.2),
        ("pen 2.00", "pen $4", "price_gap", math.log(2) ** 0.5),
        ("Canon ink", "Epson ink by Canon", "first_word_matched_second", 0),
        ("Canon ink", "Epson ink by Canon", "first_word_matched_first", 1),
        ("Turn the heating on", "Turn the heating off", "opposite_small_words", 1),
        ("I cannot sign in", "I cannot sign out", "opposite_small_words", 1),
        ("How to send to my account", "How to send from my account", "opposite_small_words", 1),
        ("Put it on the desk", "Put it in the desk", "opposite_small_words", 0),
        ("When is the meeting?", "Where is the meeting?", "other_question", 1),
        ("When is the meeting?", "The meeting is when?", "other_question", 0),
        ("It went from 5 to 10", "It went from 10 to 5", "traded_governors", 2**0.5),
        ("It went from 5 to 10", "It went to 10 from 5", "traded_governors", 0),
        ("Anna paid Omar today", "Omar paid Anna today", "swapped_words", 1),
        ("We met Anna and Omar today", "We met Omar and Anna today", "swapped_words", 0),
        ("We met Anna and Omar today", "We met Omar and Anna today", "swapped_in_a_list", 1),
        ("We met Anna and Omar today", "We met Omar and Anna today", "moved_names", 2**0.5),
    ],
)
def test_features_see_what_they_name(first, second, feature, value):
    assert columns(PAIRS, [(first, second)])[feature][0] == pytest.approx(value)


def rarity_weights(texts, items_of):
    counts = Counter(item for text in set(texts) for item in items_of(text))

    def weights(first, second):
        a, b = items_of(first), items_of(second)
        least = {item: 1 + (item in a & b) for item in a | b}
        n_texts = len(set(texts))
        return (
            a,
            b,
            {i: math.log((n_texts + 2) / (max(counts[i], n) + 0.5)) for i, n in least.items()},
        )

    return weights


def is_plain(pair):
    """Phrases, and lone surrogates, can match words with another lemma."""
    return not any(letter.isdigit() or letter == "\ud800" for letter in "".join(pair))


def test_rare_overlaps_equal_naive_counting():
    pairs = narrowed(PAIRS, Analyser.of())
    training = [pair for pair in pairs[:40] if is_plain(pair)] * 2
    new = [pair for pair in pairs[30:] if is_plain(pair)]
    table, texts = columns(training, new), [text for pair in training for text in pair]

    def runs(text):
        padded = f"  {letters_only(text)} "
        return {padded[n : n + 4] for n in range(len(padded) - 3)}

    by_word = rarity_weights(texts, lambda text: set(*Analyser.of().lemmas([text])))
    by_run = rarity_weights(texts, runs)
    for row, pair in enumerate(new):
        a, b, weights = by_word(*pair)
        share = sum(map(weights.get, a & b)) / (sum(map(weights.get, a)) or 1)
        assert table["rare_word_overlap_first"][row] == pytest.approx(share)
        a, b, weights = by_run(*pair)
        both, first, second = (sum(weights[run] ** 2 for run in part) for part in (a & b, a, b))
        cosine = both / (math.sqrt(first * second) or 1)
        assert table["rare_character_overlap"][row] == pytest.approx(cosine)


def test_moved_words_equal_a_naive_loop():
    rng, nouns = random.Random(0), ["table", "window", "garden", "kitchen", "river", "pencil"]
    pairs = [tuple(" , the ".join(rng.choices(nouns, k=5)) for _ in "ab") for _ in range(50)]
    for pair, value in zip(pairs, columns(pairs, pairs)["moved_nouns"], strict=True):
        a, b = (text.split() for text in pair)
        edits = Levenshtein.editops(a, b)
        out = [a[edit.src_pos] for edit in edits if edit.tag != "insert"]
        put = [b[edit.dest_pos] for edit in edits if edit.tag != "delete"]
        moved = sum(w in nouns and w in y for x, y in ((out, put), (put, out)) for w in x)
        assert value == pytest.approx(math.sqrt(moved / 2))


def test_packed_numbers_sort_and_unpack_like_tuples():
    fields = np.random.default_rng(0).integers([2**20, 2**31, 8], size=(200, 3)).astype(np.int32)
    packing = Packing(32, 3)
    unpacked = packing.unpack(np.sort(packing.pack(*fields.T)))
    assert np.column_stack(unpacked).tolist() == sorted(fields.tolist())
