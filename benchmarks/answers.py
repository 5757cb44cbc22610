"""Checking answers: ``python benchmarks/answers.py ragtruth [read|unread]|summedits|wice|speed``.

Needs the corpora in TEXTSIM_DATA, and for speed the ``neural`` extra. Nothing was fitted on these
sets. RAGTruth is split by source, and only the errors on the half called "read" were looked at.
"""

import json
import os
import re
import sys
import time
import zlib
from pathlib import Path

import numpy as np
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import textsim
from textsim._base.cache import clear_caches
from textsim._base.display import markdown_table

DATA = Path(os.environ["TEXTSIM_DATA"])
TASKS = {"qa": "Questions", "summary": "Summaries", "data2txt": "Records"}


def lines(name):
    return list(map(json.loads, (DATA / name).read_text(encoding="utf-8").splitlines()))


def responses(task, half):
    """Yield each answer after its source, and with the spans that people found unsupported."""
    for row in lines(f"ragtruth/{task}.jsonl"):
        if ("read", "unread")[zlib.crc32(str(row["source_id"]).encode()) % 2] == half:
            source = row["source"]
            if task == "qa":
                source = re.split(r"passage \d+:", source["passages"])[1:]
            for own in row["responses"]:
                yield source, own["response"], [(s["start"], s["end"]) for s in own["labels"]]


def figures(is_clean, results):
    is_clean, passes = np.array(is_clean, bool), np.array([own.supported for own in results])
    shares = (
        balanced_accuracy_score(is_clean, passes),
        passes[is_clean].mean(),
        1 - passes[~is_clean].mean(),
    )
    auc = roc_auc_score(is_clean, [own.score for own in results])
    return [f"{len(results):,}", *(f"{100 * share:.1f}" for share in shares), f"{auc:.3f}"]


HEADER = ["Answers", "Balanced accuracy", "Clean, passed", "Flawed, caught", "AUC"]


def ragtruth(*halves):
    rows = []
    for half in halves or ("read", "unread"):
        for task, name in TASKS.items():
            sources, answers, flaws = zip(*responses(task, half), strict=True)
            results = textsim.check_answers(sources, answers, progress=True)
            claims = [
                (
                    not any(a < claim.span[1] and claim.span[0] < b for a, b in spans),
                    claim.probability,
                )
                for result, spans in zip(results, flaws, strict=True)
                for claim in result.claims
            ]
            auc = roc_auc_score(*zip(*claims, strict=True))
            rows.append([name, half, *figures([not own for own in flaws], results), f"{auc:.3f}"])
    print(markdown_table(["RAGTruth", "Half", *HEADER, "Claims' AUC"], rows))


def summedits():
    rows = []
    for domain in ("sales_call", "sales_email"):
        found = json.loads((DATA / "summedits" / f"{domain}.json").read_text(encoding="utf-8"))
        results = textsim.check_answers(
            *([row[key] for row in found] for key in ("doc", "summary"))
        )
        rows.append([domain, *figures([row["label"] for row in found], results)])
    print(markdown_table(["SummEdits", *HEADER], rows))


def wice():
    found = lines("wice/dev.jsonl")
    sources = ["\n\n".join(row["evidence"])[:200_000] for row in found]
    results = textsim.check_answers(sources, [row["claim"] for row in found])
    row = figures([row["label"] == "supported" for row in found], results)
    print(markdown_table(["WiCE", *HEADER], [["dev", *row]]))


def speed():
    """Take turns with the peer, on one core, on two answers to each of six sources."""
    from sentence_transformers import CrossEncoder

    from textsim._features.neural import CROSS_ENCODER

    peer, rows = CrossEncoder(CROSS_ENCODER, device="cpu"), []
    peer.predict([("a dog", "a cat")])
    textsim.check_support("A dog barks.", "A cat purrs.")
    for task, name in TASKS.items():
        sources, answers, _ = zip(*[*responses(task, "read")][:36:3], strict=True)
        clear_caches()
        start = time.process_time()
        results = textsim.check_answers(sources, answers, n_jobs=1)
        middle = time.process_time()
        pairs = [
            (str(source), claim.text)
            for source, result in zip(sources, results, strict=True)
            for claim in result.claims
            if claim.verdict != "no claim"
        ]
        peer.predict(pairs[::5], batch_size=4)
        own, other = len(pairs) / (middle - start), len(pairs[::5]) / (time.process_time() - middle)
        rows.append([name, f"{own:.1f}", f"{other:.1f}", f"{own / other:.1f}"])
    print(markdown_table(["Claims a second", "textsim", "sentence-transformers", "Ratio"], rows))


if __name__ == "__main__":
    {own.__name__: own for own in (ragtruth, summedits, wice, speed)}[sys.argv[1]](*sys.argv[2:])
