"""Training pairs from corpora that allow commercial use.

People labelled PAWS, the NLI pairs and banking77's intents. What their labels leave open is
model-labelled, by the network in ``teacher``.
"""

import csv
import functools
import random
import re
from collections import Counter, defaultdict

import numpy as np
from generated_pairs import Generated, replace_word, sentence
from nltk.corpus import wordnet
from sentence_corpus import DATA, forbidden, sources
from sklearn.feature_extraction.text import TfidfVectorizer
from teacher import CONTRADICTION, ENTAILMENT, judged, judged_both_ways

from textsim._lexicon.morphology import ADVERB, OPEN_CLASSES
from textsim._text.analysis import Analyser
from textsim._text.spelling import letters_only
from textsim._text.versions import VERSION_1
from textsim._vectors.builtin import builtin_vectors
from textsim.datasets import load_paws

# A released version reads the same for ever, so the teacher's labels never go stale.
analyse = Analyser.of(definitions=VERSION_1)
CERTAINLY, SURELY, SURELY_NOT = 0.97, 0.8, 0.15


@functools.cache
def sentences():
    """Return tidy sentences by source, none of them from a set that only reports."""
    tidy = re.compile(r"[A-Z][\w ,'$%.-]+[a-z0-9][.?!]")
    found = {
        name: [sentence(text) for text in texts if len(text.split()) > 3]
        for name, texts in sources().items()
        if name != "WordNet definitions"
    }
    return {name: list(filter(tidy.fullmatch, texts)) for name, texts in found.items()}


@functools.cache
def _forbidden():
    return set(map(letters_only, forbidden()))


def _rows(path, **dialect):
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, **dialect))


@functools.cache
def nli(pattern):
    """Return the premise, the hypothesis and the label of each training pair."""
    rows = [row for path in sorted(DATA.glob(pattern)) for row in _rows(path, delimiter="\t")]
    found = [
        (" ".join(row["sentence1"].split()), " ".join(row["sentence2"].split()), row["gold_label"])
        for row in rows
    ]
    return [
        row
        for row in dict.fromkeys(found)
        if all(text and letters_only(text) not in _forbidden() for text in row[:2])
    ]


def paws():
    tested = {text for pair in load_paws("test")[0] for text in pair}
    for pair, label in zip(*load_paws("dev"), strict=True):
        if tested.isdisjoint(pair):
            first, second = (re.sub(r" (?=[,.;:)]|'s\b)|(?<=\() |`` | ''", "", t) for t in pair)
            yield Generated(first, second, int(label), int(label), "PAWS")


def inference(pattern, name):
    """Yield NLI pairs. An entailment is a paraphrase if the teacher finds that it runs back too."""
    rows = nli(pattern)
    close = [
        (second, first)
        for first, second, label in rows
        if label == "entailment" and len(second) > 0.6 * len(first) and len(first) < 220
    ]
    backwards = dict(zip(close, judged(close)[:, ENTAILMENT], strict=True))
    for first, second, label in rows:
        back = backwards.get((second, first))
        if label != "entailment":
            yield Generated(first, second, 0, 0, f"{name}, {label}")
        elif back is None:
            is_part = len(second) < 0.6 * len(first)
            yield Generated(first, second, 0 if is_part else None, 1, f"{name}, part")
        elif back > 0.5:
            yield Generated(first, second, 1, 1, f"{name}, both ways")
        else:
            yield Generated(first, second, None, 1, f"{name}, most")


def questions():
    """Pair customers' questions with their neighbours, of the same intent and of another."""
    rng = random.Random(0)
    rows = [
        (" ".join(row["text"].split()), row["category"])
        for row in _rows(DATA / "banking77" / "train.csv")
        if len(row["text"].split()) <= 18 and letters_only(row["text"]) not in _forbidden()
    ]
    texts, intents = map(np.array, zip(*rows, strict=True))
    vectors = TfidfVectorizer(sublinear_tf=True).fit_transform(texts)
    same, other = {}, {}
    for row in rng.sample(range(len(texts)), 7000):
        nearest = np.argsort(-(vectors @ vectors[row].toarray()[0]).round(6), kind="stable")[1:]
        for pairs, is_wanted, reach in (
            (same, intents[nearest] == intents[row], rng.choice([2, 5, 20])),
            (other, intents[nearest] != intents[row], rng.choice([3, 30, 300])),
        ):
            partner = rng.choice(nearest[is_wanted][:reach].tolist())
            pairs[tuple(sorted((str(texts[row]), str(texts[partner]))))] = None
    for pair, forth, back in zip(same, *judged_both_ways(list(same)), strict=True):
        low, high = sorted((forth[ENTAILMENT], back[ENTAILMENT]))
        clash = max(forth[CONTRADICTION], back[CONTRADICTION])
        if low > 0.5:
            yield Generated(*pair, 1, 1, "questions, both ways")
        elif high > SURELY and clash < SURELY_NOT:
            yield Generated(*pair, 1, None, "questions, one way")
    for pair in other:
        yield Generated(*pair, 0, 0, "questions, other intent")


@functools.cache
def inflections():
    """Return the commonest spelling of each lemma under each tag, if it was seen twice."""
    texts = [text for part in sentences().values() for text in part]
    counts = defaultdict(Counter)
    for words in analyse(texts):
        for word in words:
            if word.entry >= 0 and word.text.isalpha() and word.text.islower():
                counts[word.lemma, word.tag][word.text] += 1
    return {key: seen.most_common(1)[0][0] for key, seen in counts.items() if seen.total() > 1}


def _relatives(word, rng):
    """Return a word's neighbours by its vector, or one kind of its relatives in WordNet."""
    kind = rng.choice(["vector"] * 4 + ["synonym"] * 3 + ["wider", "wider", "opposite"])
    if kind == "vector":
        return neighbours(word.lemma)
    senses = wordnet.synsets(word.lemma, OPEN_CLASSES[word.word_class])[:2]
    if kind == "opposite":
        return [a.name() for s in senses for lemma in s.lemmas() for a in lemma.antonyms()]
    if kind == "wider":
        senses = [s for sense in senses[:1] for path in sense.hypernym_paths() for s in path[-7:-1]]
    return [name for sense in senses for name in sense.lemma_names()]


@functools.cache
def _unit_vectors():
    table = builtin_vectors(VERSION_1)
    words = sorted({lemma for lemma, _ in inflections()} & table.rows.keys())
    vectors = table.tables["plain"][[table.rows[word] for word in words]].astype(np.float32)
    return words, dict(zip(words, vectors, strict=True)), vectors, np.linalg.norm(vectors, axis=1)


@functools.cache
def neighbours(lemma):
    words, vector_of, vectors, lengths = _unit_vectors()
    if lemma not in vector_of:
        return []
    order = np.argsort(-(vectors @ vector_of[lemma]) / lengths, kind="stable")
    return [words[row] for row in order[1:12]]


def substitutions(n_pairs=18_000):
    """Put a related word into a short sentence, and let the teacher say what that did."""
    rng, pairs, used = random.Random(0), {}, Counter()
    short = [[text for text in texts if len(text) < 55] for texts in sentences().values()]
    texts = [text for part in short for text in rng.sample(part, min(len(part), 7000))] * 3
    rng.shuffle(texts)
    for text, words in zip(texts, analyse(texts), strict=True):
        free = [
            word
            for word in words
            if word.word_class <= ADVERB
            and (word.lemma, word.tag) in inflections()
            and word.lemma not in {"be", "have", "do", *VERSION_1.negations}
        ]
        if not free or len(pairs) == n_pairs:
            continue
        word = rng.choice(free)
        lemmas = sorted(set(_relatives(word, rng)) - {w.lemma for w in words})
        forms = [
            inflections()[key] for lemma in lemmas if (key := (lemma, word.tag)) in inflections()
        ]
        if forms and used[word.lemma, (form := rng.choice(forms))] < 2:
            used[word.lemma, form] += 1
            if (edited := replace_word(text, word.text, form)) != text:
                pair = (text, edited) if rng.random() < 0.6 else (edited, text)
                pairs[pair] = not set(wordnet.synsets(word.text)).isdisjoint(wordnet.synsets(form))

    def label(chance):
        # The teacher lets many a near miss pass, so only its surest approval counts.
        return 1 if chance > CERTAINLY else 0 if chance < 0.5 else None

    for pair, forth, back in zip(pairs, *judged_both_ways(list(pairs)), strict=True):
        forth, back = forth[ENTAILMENT], back[ENTAILMENT]
        kind = "related word, synonym" if pairs[pair] else "related word, other"
        yield Generated(*pair, label(min(forth, back)), label(forth), kind)


def corpus_pairs():
    return [
        *substitutions(),
        *questions(),
        *inference("wiki-nli/*/train.tsv", "Wikipedia"),
        *inference("counterfactual-nli/train.tsv", "captions"),
        *paws(),
    ]
