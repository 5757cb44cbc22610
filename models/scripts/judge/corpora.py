"""The public corpora that allow commercial use, less every text of a set that only reports."""

import csv
import functools
import json
import os
import re
from itertools import chain
from pathlib import Path

from textsim._text.spelling import letters_only
from textsim.datasets import load_msrp, load_paws, load_rte, load_sick

DATA = Path(os.environ["TEXTSIM_DATA"])
_UNQUOTED = {"delimiter": "\t", "quoting": csv.QUOTE_NONE}


def rows(pattern, *columns, **dialect):
    paths = sorted(DATA.glob(pattern))
    assert paths, f"{DATA} has no {pattern}"
    for path in paths:
        with path.open(encoding="utf-8", newline="") as stream:
            for row in csv.DictReader(stream, **(dialect or _UNQUOTED)):
                yield tuple(" ".join(row[column].split()) for column in columns)


@functools.cache
def _reported():
    corpora = [load_msrp("train"), load_msrp("test"), load_sick("train"), load_sick("trial")]
    corpora += [load_rte(n, split) for n in (1, 2, 3) for split in ("dev", "test")]
    corpora += [load_paws("test")]
    lines = (DATA / "wice" / "dev.jsonl").read_text(encoding="utf-8").splitlines()
    groups = chain(
        *(X for X, _ in corpora),
        rows("stsb/stsb-en-*.csv", "a", "b", fieldnames="abc"),
        rows("mnli/dev.tsv", "text", "hypothesis"),
        rows("quora/*.tsv", "text1", "text2"),
        rows("wiki-nli/*/val.tsv", "sentence1", "sentence2", delimiter="\t"),
        rows("banking77/test.csv", "text", delimiter=","),
        ([claim["claim"], *claim["evidence"]] for claim in map(json.loads, lines)),
    )
    return {"", *map(letters_only, chain.from_iterable(groups))}


def is_free(*texts):
    return _reported().isdisjoint(map(letters_only, texts))


def untokenised(text):
    text = re.sub(r"(?:``|'') (.*?) ''", r'"\1"', text)
    return re.sub(r" (?=[,.;:)?!%]|'s\b|n't\b)|(?<=[($]) |`` | ''", "", text).replace(" - ", "-")


_SOURCES = {
    "MNLI": ("mnli/train.tsv", ("text", "hypothesis"), ("label",), {}),
    "MNLI unlabelled": ("mnli/unlabelled.tsv", ("text", "hypothesis"), (), {}),
    "SNLI": ("snli/train.tsv", ("text", "hypothesis"), ("label",), {}),
    "Wikipedia NLI": (
        "wiki-nli/*/train.tsv",
        ("sentence1", "sentence2"),
        ("gold_label",),
        {"delimiter": "\t"},
    ),
    "counterfactual NLI": (
        "counterfactual-nli/train.tsv",
        ("sentence1", "sentence2"),
        ("gold_label",),
        {"delimiter": "\t"},
    ),
    "PAWS": ("paws/dev.tsv", ("sentence1", "sentence2"), ("label",), {}),
    "BEGIN": ("begin/wow.tsv", ("source", "response"), ("label",), {}),
    "WikiSplit": ("wikisplit/pairs.tsv", ("sentence", "first", "second"), (), {}),
    "queries": ("questions/queries.tsv", ("text",), (), {}),
    "Tatoeba": ("tatoeba/sentences.tsv", ("text",), (), {}),
    "Tatoeba pairs": ("tatoeba/paraphrases.tsv", ("text1", "text2"), (), {}),
    "banking77": ("banking77/train.csv", ("text",), ("category",), {"delimiter": ","}),
}
_TOKENISED = ("PAWS", "WikiSplit", "queries", "BEGIN")


@functools.cache
def corpus(name):
    """Return a corpus's distinct rows: the texts, then the label if it has one."""
    pattern, texts, labels, dialect = _SOURCES[name]
    tidy, n = untokenised if name in _TOKENISED else str, len(texts)
    found = dict.fromkeys(rows(pattern, *texts, *labels, **dialect))
    return [(*map(tidy, row[:n]), *row[n:]) for row in found if is_free(*row[:n])]


@functools.cache
def sentences(name, column=0, longest=140):
    texts = dict.fromkeys(row[column] for row in corpus(name))
    return [text for text in texts if 15 <= len(text) <= longest]
