"""Train both shipped models, and write their checksums into their cards.

``python models/scripts/build_models.py`` needs the corpora in TEXTSIM_DATA and NLTK's wordnet and
masc_tagged data. The first run also needs the ``neural`` extra, onnx and onnxruntime, and takes a
quarter of an hour longer: it leaves the teacher's labels and the pairs in ``models/build``.
"""

import hashlib
import inspect
import json
import random
import re
from collections import Counter
from pathlib import Path

from corpus_pairs import corpus_pairs, sentences
from edited_pairs import change_number, from_sentences, negate, oppose, spoiled
from generated_pairs import Generated, generate
from loose_pairs import loose_pairs
from passage_pairs import passage_pairs
from record_pairs import record_pairs
from teacher import BUILD
from written_pairs import WRITTEN, example_pairs, written_groups

import textsim
from textsim._base.artefacts import shipped_path
from textsim._classifiers.network import MonotonicNetwork
from textsim._features.contrast import ContrastFeatures
from textsim._measures.contrasts import MUTUAL, ONE_SIDED
from textsim._saving.pretrained import NEWEST
from textsim._text import usage

# By the longest start of a pair's kind: the share of such pairs to keep, and the weight of a false
# and of a true one.
MIXTURE = {
    "paraphrase": {
        "": (1, 1, 1),
        "written": (1, 6, 10),
        "written reports": (1, 2, 6),
        "written, spoiled": (1, 6, 6),
        "written, reversed": (1, 12, 12),
        "spoiled": (1, 2, 2),
        "template": (1, 2, 2),
        "related word": (0.5, 1.2, 0.9),
        "questions, other intent": (0.7, 1, 1),
        "Wikipedia": (0.3, 0.5, 1),
        "Wikipedia, both ways": (1, 1, 1),
        "captions": (0.4, 0.5, 1),
        "edit": (0.7, 1.4, 1.4),
        "loose": (0.8, 1, 3),
    },
    "entailment": {
        "": (1, 1, 1),
        "written": (1, 5, 7),
        "written reports": (1, 1.5, 1.5),
        "written pages": (1, 7.5, 10.5),
        "written, spoiled": (1, 4.5, 4.5),
        "questions": (0.35, 0.7, 0.7),
        "template": (0.7, 2.5, 2.5),
        "related word": (0.4, 1.5, 1),
        "PAWS": (0.3, 1, 1),
        "edit": (0.6, 1.5, 1.5),
        "Wikipedia": (0.8, 1.2, 1.7),
        "Wikipedia, contradiction": (0.5, 1.2, 1.2),
        "captions": (0.7, 1.4, 1.8),
        "loose": (0.8, 1.5, 2),
        "passage, borrowed": (1, 2.5, 2.5),
        "passage, subject": (1, 1.5, 1.5),
    },
}
LIKENESSES = re.compile(
    r"word_|character_|hybrid|lexical|one_to_one|common_subsequence|meaning|sentence_cosine"
    r"|subword_matches|centroid_cosine"
)
GAPS = re.compile(
    r"clashes|missing_|heaviest_|longest_(missing|gap)|inexact|other_(roles|polarity)|(sentence_)?seams"
    r"|unmatched_(weight|numbers|names)|unlinked|worst_match|edit_distance|steps_backward|jumps"
    r"|guesses|only_inquires"
)
# What stays reliable in long, reworded text: how much is covered, and the plainest clashes.
STEADY = re.compile(
    r"word_[12]g|character_(4g|cosine)|hybrid|lexical|one_to_one|meaning|sentence_cosine|subword"
    r"|(longest_)?missing|unmatched_(weight|numbers|names)|clashes_in_like"
    r"|found_(quantity|code$|name|opposite|alternative|lone_(name|quantity))"
)
GATES = {"paraphrase": "looseness_max", "entailment": "looseness_second"}
HARMLESS = {"synonym", "spelling", "derived", "similar", "converse"}
HARMLESS |= {"negated opposite", "implied negation"}
# A source may say more than its claim, but these take something back.
HARMFUL_IN_A_SOURCE = {"negated", "negated nearby", "hedged", "lone denial", "only inquires"}


def direction(name):
    """Say which way a feature must point. 0 leaves it to the data."""
    stem = re.sub(r"_(first|second|min|max)$", "", name)
    kind = stem.removeprefix("found_").replace("_", " ")
    if name.endswith("_first"):
        return -(kind in HARMFUL_IN_A_SOURCE)
    if kind in MUTUAL + ONE_SIDED and stem.startswith("found_"):
        return -(kind not in HARMLESS)
    return 1 if LIKENESSES.match(name) else -1 if GAPS.match(name) else 0


def make_pairs():
    corpus = corpus_pairs()
    written = [pair for group in written_groups() for pair in group]
    natural = [pair for pair in corpus if not pair.kind.startswith(("PAWS", "related"))]
    by_wordnet = generate(sentences()["Wikipedia NLI"])
    reports = [pair for pair in written if pair.kind.endswith("loose")]
    altered = [*spoiled(written, 0.3), *spoiled(reports, 0.6, [negate])]
    reversals = [*spoiled(reports, 1, [oppose]), *spoiled(reports, 0.4, [change_number])]
    return [
        *(*corpus, *written, *example_pairs(), *spoiled(natural, 0.25)),
        *(pair._replace(kind="written, spoiled") for pair in altered),
        *(pair._replace(kind=f"WordNet, {pair.kind}") for pair in by_wordnet),
        *(*from_sentences(), *record_pairs(), *passage_pairs(), *loose_pairs(corpus)),
        *(pair._replace(kind="written, reversed") for pair in reversals),
    ]


def all_pairs():
    """Make the pairs, unless they were made by the same scripts and lists before."""
    inputs = [*sorted(Path(__file__).parent.glob("*_pairs.py")), *WRITTEN, Path(usage.__file__)]
    sources = [inspect.getsource(make_pairs).encode(), *(path.read_bytes() for path in inputs)]
    digest = hashlib.sha256(b"".join(sources)).hexdigest()
    if not (path := BUILD / f"pairs-{digest[:12]}.json").exists():
        path.write_text(json.dumps(make_pairs()))
    return [Generated(*row) for row in json.loads(path.read_text())]


def training_set(task, pairs):
    rng, mixture = random.Random(0), MIXTURE[task]
    for pair in pairs:
        share, *weights = mixture[max(filter(pair.kind.startswith, mixture), key=len)]
        if (label := getattr(pair, task)) is not None and rng.random() < share:
            # A label that is a probability becomes two rows.
            for truth, part in enumerate((1 - label, label)):
                if part:
                    yield pair[:2], truth, weights[truth] * part, pair.kind.partition(",")[0]


def new_model(task):
    features = ContrastFeatures(task)
    names = features.get_feature_names_out().tolist()
    directions = [*map(direction, names)]
    linear = [n for n, name in enumerate(names) if STEADY.match(name) and directions[n]]
    learner = MonotonicNetwork(
        directions, gate=names.index(GATES[task]), linear=linear, n_units=192
    )
    return textsim.PairClassifier(task, features=features, classifier=learner, random_state=0)


def main():
    pairs = all_pairs()
    for task, name in NEWEST.items():
        X, y, weights, sources = zip(*training_set(task, pairs), strict=True)
        print(f"{name}: {len(X):,} pairs, {dict(Counter(sources))}", flush=True)
        path, card = shipped_path(f"{name}.textsim"), shipped_path(f"{name}.md")
        textsim.save(new_model(task).fit(X, y, weights), path)
        checksum = hashlib.sha256(path.read_bytes()).hexdigest()
        text = re.sub(r"`[0-9a-f]{64}`", f"`{checksum}`", card.read_text(encoding="utf-8"))
        card.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
