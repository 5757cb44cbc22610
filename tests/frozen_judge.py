"""The record of the judge, and of the models that rest on it or start from what is known.

It never changes once released. Another processor rounds an int8 network differently, so all that
stands round the network is recorded exactly with a stand-in for it, and the network loosely.
"""

import csv
import json
import zlib
from contextlib import contextmanager
from unittest import mock

import numpy as np
from frozen_2 import scores
from helpers import DATA, labelled_pairs
from varied_texts import pairs_of_version_2, varied_pairs

import textsim
from textsim._base.artefacts import shipped_path, write_arrays
from textsim._base.cache import clear_caches
from textsim._judge import facts, language, short
from textsim._networks.served import Reading

KINDS = ("classifier", "inference", "regressor", "fast-classifier", "fast-regressor")
READY = ("paraphrase-3", "entailment-3", "inference-1", "similarity-1")
MODELS = (
    *(DATA / f"judge-1-{kind}.textsim" for kind in KINDS),
    *(shipped_path(f"{name}.textsim") for name in READY),
)
RECORD = DATA / "judge-1.npz"
# So many of the pairs go to the real network too.
N_READ = 40


class StandIn:
    """Any change to the texts that the network is shown changes these readings."""

    def read(self, pairs, *_):
        readings = []
        for pair in pairs:
            seed = zlib.crc32(ascii(tuple(pair)).encode())
            values = (seed + 1) * np.arange(1, 394) ** 3 % 1021 / 1024
            outputs = np.append(8 * values[:7] - 4, values[7:9])
            readings.append(Reading(outputs, (values[9:] / 4).astype(np.float16), False))
        return readings


@contextmanager
def stand_in():
    clear_caches()
    try:
        with mock.patch.object(short, "shipped_network", StandIn):
            yield
    finally:
        clear_caches()


def with_stand_in(models, pairs):
    with stand_in():
        return {name: scores(model, pairs) for name, model in models.items()}


def suite():
    with (DATA / "behaviour-2.tsv").open(encoding="utf-8", newline="") as stream:
        rows = list(csv.reader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    return [tuple(row[2:4]) for row in rows]


def recorded_pairs():
    plain = suite()
    pairs = (
        plain[:: len(plain) // N_READ][:N_READ] + varied_pairs()[::16] + pairs_of_version_2()[::4]
    )
    for word in sorted(facts._BEFORE_A_BOUND | facts._AFTER_A_BOUND):
        pairs += [(f"It is {word} 5 kg", f"It is {word} 6 kg"), (f"5 {word} so", f"6 {word} so")]
    for word in sorted(language._FOREIGN_WORDS | language._SHARED_WORDS):
        pairs.append((f"{word} house garden zzyx", f"{word} house garden"))
    pairs += [(f"It took {words}", f"It took {own}") for words, own in facts._IN_WORDS.items()]
    forms = "5 mW|5 MW|5 Mb|5 MB|a.io/Bc|a.io/bc|aB3x|Ab3X|(5.00)|5.00|4-12|12-4|007|7|1990s|90s"
    forms += "|1 hour 30 minutes|90 minutes|$5.50|5 dollars and 50 cents|3:30|3:30 pm|5th|6th"
    forms += "|3, 12|12, 3"
    texts = [f"It says {form} here." for form in forms.split("|")]
    pairs += zip(texts[::2], texts[1::2], strict=True)
    for n_sentences in (3, 8, 14, 40):
        first, second = map(" ".join, zip(*plain[-n_sentences:], strict=True))
        pairs += [(first, second), (first, plain[-2][1]), (first.replace(".", ""), second)]
    return [(first[:3000], second[:3000]) for first, second in pairs]


def main():
    X, y = labelled_pairs()
    ratings, options = np.where(y == "duplicate", 4.5, 1.0), {"random_state": 0, "neural": True}
    ends = {"red": "yes", "not red": "no", "expensive": "maybe"}
    things = "car", "door", "coat", "bike", "roof", "chair"
    asked = [(f"The {own} is red and new", f"The {own} is {end}") for own in things for end in ends]
    fitted = (
        textsim.PairClassifier(**options).fit(X[:40], y[:40]),
        textsim.PairClassifier("entailment", **options).fit(asked, [*ends.values()] * len(things)),
        textsim.PairRegressor(**options).fit(X[:40], ratings[:40]),
        textsim.PairClassifier("entailment", random_state=0).fit(X[:40], y[:40]),
        textsim.PairRegressor(random_state=0).fit(X[:40], ratings[:40]),
    )
    for model, path in zip(fitted, MODELS, strict=False):
        textsim.save(model, path)
    pairs, models = recorded_pairs(), {path.name: textsim.load(path) for path in MODELS}
    arrays = with_stand_in(models, pairs)
    arrays |= {f"read {name}": scores(model, pairs[:N_READ]) for name, model in models.items()}
    texts = json.dumps({"pairs": pairs}).encode()
    write_arrays(RECORD, arrays | {"texts": np.frombuffer(texts, np.uint8)})


if __name__ == "__main__":
    main()
