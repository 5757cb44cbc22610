"""Long pairs that agree in part, model-labelled with a probability by how much they share.

Two reports of one event, or a claim and the page behind it, never match word for word. Without
such pairs a model learns that any difference is fatal, and cannot rank real ones.
"""

import random
import re

from corpus_pairs import analyse, inflections, neighbours, sentences
from edited_pairs import HARMFUL, edited, either_way, front_phrase, lower_first
from generated_pairs import NAMES, PLACES, TIMES, Generated, replace_word
from scipy.special import expit

from textsim._lexicon.morphology import ADVERB

# Among many small differences, one that looks fatal is often a misreading.
_SPOILT = 0.2
_JOINT = re.compile(r"(?<=,) | (?=(?:in|on|at|for|with|from|by|and|after|when|which|who|as|to) )")


def pieces(text):
    """Cut a sentence at its commas and prepositions, into runs of three words or more."""
    found = []
    for piece in _JOINT.split(text.rstrip(".")):
        if found and len(found[-1].split()) < 3:
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def loosely(text, share, rng):
    """Put near words in the place of some, as a second writer would. Also return how many."""
    words = [w for w in analyse([text])[0] if w.word_class <= ADVERB and len(w.lemma) > 3]
    n_changed = 0
    for word in words:
        if word.text.islower() and rng.random() < share:
            near = (inflections().get((lemma, word.tag)) for lemma in neighbours(word.lemma)[:3])
            if form := next(filter(None, near), None):
                text, n_changed = replace_word(text, word.text, form), n_changed + 1
    return text, n_changed


def _aside(facts, rng):
    source = rng.choice([*NAMES, "officials", "the company", "police", "a spokesman"])
    clause = pieces(rng.choice(facts))
    return rng.choice(
        [
            f"{source} said",
            f"{source} said {rng.choice(TIMES)}",
            rng.choice([*TIMES, *(f"in {place}" for place in PLACES[:4])]),
            clause[-1],
            " ".join(clause[-2:]),
            f"and {lower_first(' '.join(clause[:3]))}",
        ]
    )


def reports(corpus, facts, rng, n_pairs=8000):
    """Give each of two paraphrases details of its own, and sometimes spoil one."""
    cores = [pair[:2] for pair in corpus if pair.paraphrase == 1 and len(pair.second.split()) > 11]
    cores += [
        (text, front_phrase(text, rng) or text) for text in rng.sample(facts, len(cores) // 2)
    ]
    analyse([text for pair in cores for text in pair])
    for first, second in rng.choices(cores, k=n_pairs):
        spoilt = edited(second, HARMFUL, rng)[0] if rng.random() < 0.3 else None
        second, n_changed = loosely(spoilt or second, rng.choice([0.1, 0.3, 0.6]), rng)
        texts, n_added = [], 0
        for text in (first, second):
            asides = [_aside(facts, rng).rstrip(",") for _ in range(rng.choice([0, 0, 1, 1, 2, 3]))]
            n_added += sum(len(aside.split()) for aside in asides)
            if asides and rng.random() < 0.3:
                text = f"{asides.pop().capitalize()}, {lower_first(text)}"
            texts.append(", ".join([text.rstrip(". "), *asides]) + ".")
        share = (n_added + n_changed / 2) / sum(len(text.split()) for text in texts)
        if n_added:
            chance = (_SPOILT if spoilt else 0.97) * expit((0.3 - share) / 0.08)
            yield Generated(*either_way(*texts, rng), round(chance, 2), None, "loose, reports")


def gathered(facts, rng, n_pairs=5500):
    """Spread a claim over a page, among other matter, and leave some of its words or parts out."""
    claims = [text for text in facts if len(pieces(text)) > 2]
    for claim in rng.choices(claims, k=n_pairs):
        parts = pieces(claim)
        absent = rng.sample(parts, min(rng.choice([0, 0, 0, 1, 1, 2]), len(parts) - 1))
        spoilt = edited(claim, HARMFUL, rng)[0] if rng.random() < 0.2 else None
        page, n_kept = rng.sample(facts, 3), 0
        share, loss = rng.choice([0.1, 0.3, 0.5]), rng.choice([0, 0.1, 0.25])
        for part in [part for part in parts if part not in absent]:
            host = pieces(page.pop() if rng.random() < 0.3 else rng.choice(facts))
            words = [word for word in loosely(part, share, rng)[0].split() if rng.random() > loss]
            cut, n_kept = rng.choice([0, rng.randint(0, len(words))]), n_kept + len(words)
            for run in filter(None, (words[:cut], words[cut:])):
                host.insert(rng.randint(1, len(host)), " ".join(run))
            page.append(" ".join(host).rstrip(",") + ".")
        rng.shuffle(page)
        # The page may have all of a claim's words and yet say something else.
        missing = 1 - n_kept / len(claim.split())
        chance = (_SPOILT if absent or spoilt else 0.85) * expit((0.3 - missing) / 0.1)
        yield Generated(" ".join(page), spoilt or claim, None, round(chance, 2), "loose, gathered")


def loose_pairs(corpus):
    rng = random.Random(0)
    texts = sentences()["Wikipedia NLI"] + sentences()["MASC"]
    facts = [text for text in texts if text.endswith(".") and 11 < len(text.split()) < 35]
    return [*reports(corpus, facts, rng), *gathered(facts, rng)]
