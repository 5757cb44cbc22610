"""The corpora that only the benchmarks read, from the folders in TEXTSIM_DATA and NLTK_DATA."""

import json
import os
import random
import re
from pathlib import Path

import numpy as np
from measuring import run_python


def load_products(name, *splits):
    """Return Abt-Buy or Amazon-Google in Ditto's layout, each record as its values joined."""
    folder = Path(os.environ["TEXTSIM_DATA"]) / "products" / name
    lines = [
        line.split("\t")
        for split in splits
        for line in (folder / f"{split}.txt").read_text(encoding="utf-8").splitlines()
    ]
    X = [tuple(" ".join(re.sub(r"COL \S+ VAL", "", r).split()) for r in line[:2]) for line in lines]
    return X, np.array([int(line[2]) for line in lines])


def glosses(count):
    """Return distinct WordNet definitions. Another process reads them, to keep this one small."""
    code = (
        "import json; from nltk.corpus import wordnet; "
        "print(json.dumps(sorted({s.definition() for s in wordnet.all_synsets()})))"
    )
    return random.Random(0).sample(json.loads(run_python("-c", code)[0]), count)
