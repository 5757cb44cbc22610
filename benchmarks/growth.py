"""How time grows with a text's length: ``python benchmarks/growth.py [FUNCTION]...``.

Ten times the text should take at most fifteen times as long. Needs the corpora.
"""

import random
import sys
import time

import textsim
from textsim._base.cache import clear_caches
from textsim._base.display import markdown_table
from textsim._explaining.why import why

SHORT, LONG, MOST_GROWTH = 19_000, 190_000, 15
_GOODS = "lamp chair kettle drill jacket blender monitor tent bicycle mattress scanner heater"
_KINDS = "steel oak compact cordless deluxe folding outdoor vintage"


def filled(sentences, size, separator=" "):
    """Return the first sentences, as many as fit into ``size`` characters."""
    text = separator.join(sentences)
    return text[: text.rindex(separator, 0, size)]


def news():
    return textsim.datasets.load_msrp("train")[0]


def unrelated(size):
    sentences = [first for first, _ in news()]
    return filled(sentences, size), filled(sentences[::-1], size)


def near_copies(size):
    """One word in fifty is dropped, and another is changed. Numbers stay as they are."""
    text, rng = unrelated(size)[0], random.Random(0)
    spare = [word for _, second in news() for word in second.split() if word.islower()]
    spare = [word for word in spare if word.isalpha() and len(word) > 7]

    def edited(word):
        if not (word.isalpha() and word.islower() and len(word) > 7):
            return word
        return rng.choices([word, "", rng.choice(spare)], [8, 1, 1])[0]

    return text, " ".join(filter(None, map(edited, text.split())))[: len(text)]


def prices(size, seed=0):
    rng = random.Random(seed)
    return [
        f"The {rng.choice(_KINDS.split())} {rng.choice(_GOODS.split())} "
        f"{rng.choice('ABCDEFGH')}X-{rng.randrange(10_000, 100_000)} costs "
        f"${rng.randrange(5, 2000)}.{rng.randrange(100):02}."
        for _ in range(size // 30)
    ]


def price_lists(size):
    return filled(prices(size), size, "\n"), filled(prices(size, seed=1), size, "\n")


def answer_on_prices(size):
    return price_lists(size)[0], " ".join(prices(size)[:200:40])


def long_answer_on_prices(size):
    """The answer grows too, so there are a hundred times the pairs of claim and sentence."""
    source = price_lists(size)[0]
    return source, "\n".join(source.splitlines()[::40])


def answer_on_news(size):
    return unrelated(size)[0], " ".join(second for _, second in news()[:100:20])


def reasons(*texts):
    """Only the reasons, for a verdict that has been given."""
    return why(textsim.load_pretrained("paraphrase-2"), [texts], [0], "paraphrase")


PAIRS = (near_copies, unrelated, price_lists)
FUNCTIONS = {
    "similarity": (textsim.similarity, PAIRS),
    "deduplicate": (lambda *texts: textsim.deduplicate(texts), PAIRS),
    "check_support": (
        textsim.check_support,
        (answer_on_news, answer_on_prices, long_answer_on_prices),
    ),
    "reasons": (reasons, PAIRS),
    "compare": (textsim.compare, PAIRS),
}


def seconds(function, texts):
    clear_caches()
    start = time.process_time()
    function(*texts)
    return time.process_time() - start


def row(name, make):
    function = FUNCTIONS[name][0]
    # The least of three, of which the first also loads the shipped files.
    short = min(seconds(function, make(SHORT)) for _ in range(3))
    long = seconds(function, make(LONG))
    verdict = "yes" if long <= MOST_GROWTH * short else "NO"
    texts = make.__name__.replace("_", " ")
    return [name, texts, f"{short:.2f}", f"{long:.2f}", f"{long / short:.1f}", verdict]


if __name__ == "__main__":
    rows = [row(name, make) for name in sys.argv[1:] or FUNCTIONS for make in FUNCTIONS[name][1]]
    sizes = [f"{size:,} characters, s" for size in (SHORT, LONG)]
    print(markdown_table(["Function", "Texts", *sizes, "Growth", f"Within {MOST_GROWTH}"], rows))
