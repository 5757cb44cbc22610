"""The corpora that only the benchmarks read, from the folder in TEXTSIM_DATA."""

import os
import re
from pathlib import Path

import numpy as np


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
