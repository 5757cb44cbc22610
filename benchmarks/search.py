"""How fast and how complete the search is: ``python benchmarks/search.py [PART]...``.

Each system runs in a fresh process, on WordNet's glosses. Name a system, such as ``deduplicate``,
to time only that beside semhash. Needs the corpora, NLTK's wordnet data and the semhash package.
"""

import json
import random
import statistics
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path

import numpy as np
from corpora import glosses, load_products
from measuring import run_python, timed

import textsim
from textsim._base.display import markdown_table


def semhash():
    from semhash import SemHash

    class Encoder:
        def encode(self, texts, **options):
            return textsim.SentenceVectors().transform(list(texts)).astype(np.float32)

    return lambda texts: SemHash.from_records(texts, model=Encoder()).self_deduplicate()


def brute_force(texts):
    vectors = textsim.SentenceVectors().transform(texts).astype(np.float32)
    blocks = (vectors[n : n + 500] @ vectors[: n + 500].T for n in range(0, len(texts), 500))
    return [np.nonzero(cosines > 0.9) for cosines in blocks]


SYSTEMS = {
    "semhash": semhash,
    "every_cosine": lambda: brute_force,
    "deduplicate": lambda: textsim.deduplicate,
    "match_halves": lambda: lambda texts: textsim.match(texts[::2], texts[1::2]),
    "find_duplicates_from_0.8": lambda: lambda t: textsim.find_duplicates(t, threshold=0.8),
    "find_duplicates": lambda: textsim.find_duplicates,
}


def measure(name, path):
    system, texts = SYSTEMS[name](), json.loads(Path(path).read_bytes())
    # This loads the judge too. Timed, its loading would make the growth look smaller.
    system(["How do I reset my password?", "How can I reset my password?"])
    start = time.process_time()
    print(timed(system, texts)[1], time.process_time() - start)


def run(name, texts):
    """Return the seconds, the seconds of CPU time and the peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "texts.json").write_text(json.dumps(texts))
        times, _, peak = run_python(__file__, "--measure", name, path)
    return np.array([*map(float, times.split()), peak])


def speed(names=SYSTEMS):
    texts, rows = glosses(100_000), []
    names = dict.fromkeys(["semhash", *names])
    results = {name: (run(name, texts[:10_000]), run(name, texts)) for name in names}
    for name, (few, many) in results.items():
        growth, share = many / few, many / results["semhash"][1]
        ratios = f"{growth[0]:.1f} ({growth[1]:.1f})", f"{share[0]:.2f} ({share[1]:.2f})"
        rows.append([name, f"{few[0]:.1f}", f"{many[0]:.1f}", *ratios, f"{many[2]:.0f}"])
    header = ["System", "10,000, s", "100,000, s", "Growth (CPU)", "x semhash (CPU)", "Peak MB"]
    print(markdown_table(header, rows))


def million_texts():
    """There are not that many glosses, so each text is the start of one and the end of another."""
    rows, rng = [text.split() for text in glosses(100_000)], random.Random(0)
    halves = ((rng.choice(rows), rng.choice(rows)) for _ in range(1_000_000))
    at_scale("texts", [" ".join(a[: len(a) // 2 + 1] + b[len(b) // 2 :]) for a, b in halves])


def million_records():
    at_scale("records", records(1_000_000))


def at_scale(kind, rows):
    _, seconds, peak = run("deduplicate", rows)
    print(f"deduplicate, {len(rows):,} {kind}: {seconds:.0f} s of CPU time, {peak:.0f} MB")


def records(count):
    """Make up names, addresses, zips and phones. A tenth are an earlier record, respelt."""
    rng, rows = random.Random(0), []
    words = sorted({w.title() for text in glosses(20_000) for w in text.split() if w.isalpha()})
    for n in range(count):
        if n % 10 == 9:
            name, address, _, phone = rng.choice(rows)
            rows.append([name.upper(), address.replace("Road", "Rd"), "", phone])
        else:
            name, street = " ".join(rng.sample(words, 2)), rng.choice(words)
            numbers = (str(rng.randrange(10**size, 10 ** (size + 1))) for size in (2, 4, 9))
            rows.append([name, f"{next(numbers)} {street} Road", *numbers])
    return rows


def queries():
    texts = glosses(100_200)
    pool, new = texts[:100_000], texts[100_000:]
    index, seconds = timed(textsim.DuplicateIndex, pool)
    textsim.compare("load the", "models")
    waits = [
        (timed(index.query, [text])[1], timed(textsim.compare, f"{text}.", f"{other}.")[1])
        for text, other in zip(new, pool, strict=False)
    ]
    query, compare = (1000 * statistics.median(column) for column in zip(*waits, strict=True))
    adding = 1000 * statistics.median(timed(index.add, [text])[1] for text in new)
    with tempfile.TemporaryDirectory() as folder:
        saving = timed(textsim.save, index, path := Path(folder) / "index.textsim")[1]
        loading, size = timed(textsim.load, path)[1], path.stat().st_size / 2**20
    print(
        f"An index of 100,000: built in {seconds:.1f} s, saved in {saving:.1f} s ({size:.1f} MB), "
        f"loaded in {loading:.1f} s; adding one text {adding:.0f} ms; one query {query:.0f} ms, "
        f"which is {query / compare:.1f} times one compare ({compare:.0f} ms)"
    )


def recall():
    """Search a pool for 1,000 of its texts in one batch, and score some against all of it."""
    products = load_products("Amazon-Google", "test")[0]
    chinese = textsim.datasets.load_stsb("test", language="zh")[0]
    pools = {
        "25,000 glosses": (glosses(25_000), 120),
        "banking77 test": (textsim.datasets.load_banking77("test")[0], 250),
        "Amazon-Google test": (list(dict.fromkeys(chain(*products))), 300),
        "STS-B test, Chinese": (list(dict.fromkeys(chain(*chinese))), 150),
    }
    rows = [
        [name, metric, *shares_found(pool, size, metric)]
        for name, (pool, size) in pools.items()
        for metric in ("meaning", "hybrid")
    ]
    print(markdown_table(["Pool", "Metric", "From 0.8", "From 0.6", "Of the best five"], rows))


def shares_found(pool, size, metric):
    numbers = random.Random(0).sample(range(len(pool)), 1000)
    asked, index = [pool[n] for n in numbers], textsim.DuplicateIndex(pool, metric=metric)
    exact = textsim.similarity_matrix(asked[:size], pool, metric=metric)
    exact[np.arange(size), numbers[:size]] = -1

    def found(cutoffs, top_k, threshold):
        # Each text also finds itself.
        rows = index.query(asked, top_k=top_k + 1, threshold=threshold)
        hits = [i for i, j, _ in rows if i < size and exact[i, j] >= cutoffs[i]]
        wanted = np.minimum((exact >= cutoffs[:, None]).sum(axis=1), top_k)
        n_found = np.minimum(np.bincount(hits, minlength=size), wanted).sum()
        return f"{100 * n_found / max(wanted.sum(), 1):.1f} of {wanted.sum():,}"

    above = [found(np.full(size, threshold), 20, threshold) for threshold in (0.8, 0.6)]
    return [*above, found(np.sort(exact)[:, -5], 5, None)]


PARTS = {part.__name__: part for part in (speed, queries, recall, million_texts, million_records)}

if __name__ == "__main__":
    chosen = sys.argv[1:] or list(PARTS)
    if chosen[0] == "--measure":
        sys.exit(measure(*chosen[1:]))
    if unknown := set(chosen) - {*PARTS, *SYSTEMS}:
        sys.exit(f"Unknown: {', '.join(unknown)}. Choose among {', '.join([*PARTS, *SYSTEMS])}.")
    if systems := [name for name in chosen if name in SYSTEMS]:
        speed(systems)
    for name in filter(PARTS.__contains__, chosen):
        PARTS[name]()
