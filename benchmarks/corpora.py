"""The corpora that only the benchmarks read, from the folders in TEXTSIM_DATA and NLTK_DATA."""

import csv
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


def read_csv(*path):
    with Path(os.environ["TEXTSIM_DATA"], *path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def load_sites():
    """Return the records of Chicago's early childhood sites, and the true site of each."""
    rows, fields = read_csv("sites", "sites.csv"), ("Site name", "Address", "Zip", "Phone")
    return [{f: row[f] for f in fields} for row in rows], np.array(
        [int(r["True Id"]) for r in rows]
    )


def load_names():
    """Yield each Auto-FuzzyJoin set's names that have a match, its list, and the true pairs."""
    for folder in sorted(Path(os.environ["TEXTSIM_DATA"], "names").iterdir()):
        right, links = read_csv(folder, "left.csv"), read_csv(folder, "gt.csv")
        places = {row["id"]: n for n, row in enumerate(right)}
        truth = [(n, places[link["id_l"]]) for n, link in enumerate(links)]
        yield [link["title_r"] for link in links], [row["title"] for row in right], truth


def glosses(count):
    """Return distinct WordNet definitions. Another process reads them, to keep this one small."""
    code = (
        "import json; from nltk.corpus import wordnet; "
        "print(json.dumps(sorted({s.definition() for s in wordnet.all_synsets()})))"
    )
    return random.Random(0).sample(json.loads(run_python("-c", code)[0]), count)
