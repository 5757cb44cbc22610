"""Model-labelled claims about passages, with the faults that summaries and answers have."""

import random
import re

from corpus_pairs import analyse, nli, sentences
from edited_pairs import HARMFUL, NAME, edited, lower_first, negate, shorten
from generated_pairs import Generated

from textsim._text import usage


def fused(first, second, rng):
    return (
        first.rstrip(".!") + rng.choice([", and ", " and ", "; ", ", while "]) + lower_first(second)
    )


def about_subjects(facts, rng, n_pairs=600):
    """Give one sentence's subject what another says: of a pronoun, or of its own subject."""
    pattern = r"((?:The \w+ |[A-Z]\w+ )(?:[A-Z]\w+ )*)((?:is|was|has|had|\w+ed) [^,]{10,80})"
    halves = [match.groups() for fact in facts if (match := re.fullmatch(pattern, fact))]
    halves = [own for own in halves if own[0].strip().lower() not in usage.PRONOUNS | {"there"}]
    for _ in range(n_pairs):
        (subject, fact), (other, other_fact) = rng.sample(halves, 2)
        if rng.random() < 0.3:
            other_fact = negate(f"It {other_fact}", rng) or f"It {other_fact}"
            other_fact = other_fact.removeprefix("It ")
        pronoun = rng.choice(["It ", "It ", "He ", "She "])
        claim = shorten(subject + other_fact, rng) or subject + other_fact
        for then, label in ((pronoun, 1), (other, 0)):
            yield Generated(
                f"{subject}{fact} {then}{other_fact}", claim, None, label, "passage, subject"
            )


def borrowed(text, passage, rng):
    """Replace a name, a number or a noun with one from elsewhere in the passage."""
    pattern = rng.choice([NAME, NAME, r"\b\d+\b", r"(?<=\b[Tt]he )[a-z]{4,}\b"])
    own = re.findall(pattern, text)
    others = [
        item for item in re.findall(pattern, passage) if not any(w in text for w in item.split())
    ]
    return text.replace(rng.choice(own), rng.choice(others), 1) if own and others else None


def about(texts, rng):
    """Yield claims about a run of sentences, with their labels."""
    left_out = texts.pop(rng.randrange(len(texts)))
    passage, (one, other) = " ".join(texts), rng.sample(texts, 2)
    short, other_short = (shorten(text, rng) or text for text in (one, other))
    claims = [
        (one, 1, "copied"),
        (short, 1, "shortened"),
        (fused(short, other_short, rng), 1, "fused"),
        (negate(rng.choice([one, short]), rng), 0, "negated"),
        (edited(short, HARMFUL, rng)[0], 0, "altered"),
        (rng.choice([left_out, fused(short, left_out, rng)]), 0, "absent"),
        (borrowed(one, passage, rng), 0, "borrowed"),
        (borrowed(short, passage, rng), 0, "borrowed"),
    ]
    for claim, label, kind in claims:
        if claim and rng.random() < 0.6:
            yield Generated(passage, claim, None, label, f"passage, {kind}")


def passage_pairs(n_passages=700, n_claims=2500):
    rng = random.Random(0)
    rows = nli("wiki-nli/*/train.tsv")
    # MASC's sentences are in the order of their documents.
    running = [text for text in sentences()["MASC"] if text.endswith(".") and len(text) > 30]
    facts = sorted({premise for premise, _, _ in rows if premise.endswith(".")})
    starts = rng.sample(range(len(running) - 6), n_passages)
    passages = [running[start : start + 6] for start in starts]
    passages += [rng.sample(facts, 4) for _ in range(n_passages)]
    analyse([text for texts in passages for text in texts])
    for texts in passages:
        yield from about(texts, rng)
    yield from about_subjects(
        [text for text in sentences()["Wikipedia NLI"] if text[-1] == "."], rng
    )

    # Long claims in other words than their source's, of which one part may be unsupported.
    true, false = (
        [row for row in rows if row[0].endswith(".") and (row[2] == "entailment") == is_true]
        for is_true in (True, False)
    )
    for _ in range(n_claims):
        label = rng.randrange(2)
        parts = [*rng.sample(true, rng.choice([1, 1, 2])), rng.choice(true if label else false)]
        rng.shuffle(parts)
        claim = parts[0][1]
        for part in parts[1:]:
            claim = fused(claim, part[1], rng)
        source = [premise for premise, _, _ in parts] + rng.sample(facts, 2)
        rng.shuffle(source)
        yield Generated(" ".join(source), claim, None, label, "passage, several parts")
