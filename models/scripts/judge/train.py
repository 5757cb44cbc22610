"""Train the judge: ``python models/scripts/judge/train.py [STAGES]``. It resumes where it stopped.

Needs the ``neural`` extra, and the corpora in TEXTSIM_DATA. The state is kept in ``models/build/``.
"""

import random
import sys
import time
from collections import Counter

import numpy as np
import torch
from corpora import is_free
from edits import edited_lessons
from narrowing import narrowed_lessons
from network import Judge, padded, small_tokeniser
from public_lessons import fragments, longer_hypotheses, public_lessons, public_sample, revision
from surroundings import initials, padded_lessons
from teachers import BUILD, with_cosines
from torch.nn import functional
from written import GROUPED, grouped, rated, retold, strangers, with_rough_rating

from textsim._judge.short import reading_order
from textsim._networks.served import open_tokeniser

STATE = BUILD / "judge.pt"
_RATE, _HEAD_RATE, _LAYER_DECAY, _WARM_UP = 6e-5, 5e-4, 0.94, 80
# The lowest layers would hardly move, and leaving them saves a tenth of the time.
_FROZEN_LAYERS = 2
_TOKENS_IN_A_BATCH, _USUAL_BATCH, _SAVED_EVERY = 560, 18, 100
# Labels are never quite certain. The weights of the paraphrase, the cosine and the rating.
_DOUBT, _WEIGHTS = 0.02, (1.0, 20.0, 12.0)


def _public(stage):
    lessons = public_lessons()
    random.Random(0).shuffle(lessons)
    cut = len(lessons) * 7 // 10
    return lessons[cut:] if stage else lessons[:cut]


def first_stage():
    """Mostly the corpora, at a steady rate."""
    written = [lesson for name in GROUPED[:3] for lesson in grouped(name, n_groups=400)]
    return [*_public(0), *edited_lessons(0), *written]


def second_stage():
    """Mostly the written pairs, at a rate that falls to nothing."""
    written = [lesson for name in GROUPED for lesson in grouped(name)]
    written = [lesson for lesson in written + rated() if is_free(*lesson.pair)]
    edited = [*edited_lessons(1)[::2], *narrowed_lessons()]
    return [*_public(1), *longer_hypotheses(), *edited, *written, *with_cosines(rated())]


def _recalled(rng, sizes):
    """Return so many lessons of each written file."""
    for name, n in sizes.items():
        yield from map(with_rough_rating, rng.sample(grouped(name), n))


def third_stage():
    """Short texts that have nothing to do with each other, among a sample of what came before."""
    rng = random.Random(0)
    sizes = {"everyday": 2200, "phrases": 2200, "small-words": 900, "questions": 700}
    lessons = [*strangers(0, 2200, 1500), *_recalled(rng, sizes)]
    lessons += rng.sample(public_lessons(), 1700)
    lessons += rng.sample(grouped("claims"), 250)
    lessons += rng.sample(with_cosines(rated()), 500)
    return [lesson for lesson in lessons + edited_lessons(2)[::12] if is_free(*lesson.pair)]


def fourth_stage():
    """More of MultiNLI, bare phrases, and claims as assistants write them; and all the rest."""
    rng = random.Random(1)
    sizes = {"everyday": 6000, "phrases": 5500, "small-words": 4500, "questions": 1800}
    lessons = [*_recalled(rng, {**sizes, "claims": 900, "news": 900}), *public_sample()]
    lessons += [*rng.sample(edited_lessons(3), 2800), *list(narrowed_lessons())[::4]]
    lessons += [*grouped("passages"), *grouped("summaries"), *revision()]
    lessons += with_cosines([*rated(), *retold()])
    lessons += [*strangers(1, 2800, 2200), *fragments(6000)]
    return [lesson for lesson in lessons if is_free(*lesson.pair)]


def fifth_stage():
    """Long texts that differ in one place, and initials; among a sample of the fourth stage."""
    lessons = [*random.Random(2).sample(fourth_stage(), 7000), *padded_lessons(1500)]
    return [lesson for lesson in [*lessons, *initials(1800)] if is_free(*lesson.pair)]


# Each stage's lessons, and its share of the peak rate at a step out of so many.
STAGES = (
    (first_stage, lambda step, _: (step + 1) / _WARM_UP),
    (second_stage, lambda step, n: 1.3 * (1 - step / n)),
    (third_stage, lambda step, n: 0.6 * min((step + 1) / 15, 1 - step / n)),
    (fourth_stage, lambda step, n: 0.45 * min((step + 1) / 40, 1, 1.5 * (1 - step / n))),
    (fifth_stage, lambda step, n: 0.35 * min((step + 1) / 20, 1 - step / n)),
)
# Before the fourth stage the layers go so far back to where they began, which restores much of
# what they knew then and costs little of what they have learned.
_RETREAT = 0.45


def _batches(lessons, tokeniser, seed):
    """Return batches of like length. The longer text comes first, as it will when served."""
    rng = random.Random(seed)
    lessons = [own if reading_order(own.pair) == own.pair else own.turned() for own in lessons]
    rng.shuffle(lessons)
    rows = list(zip(tokeniser.encode_batch([own.pair for own in lessons]), lessons, strict=True))
    batches = [[]]
    for row in sorted(rows, key=lambda row: len(row[0]) + 3 * rng.random()):
        if len(row[0]) * (len(batches[-1]) + 1) > _TOKENS_IN_A_BATCH:
            batches.append([])
        batches[-1].append(row)
    rng.shuffle(batches)
    return batches


def losses(outputs, lessons):
    """Return the summed loss of each kind of label. A label that is NaN costs nothing."""
    wanted = torch.tensor([(*own.forward, *own.backward, *own[-3:]) for own in lessons]).float()
    known, wanted = ~wanted.isnan(), wanted.nan_to_num()

    def binary(logits, column):
        target = wanted[:, column] * (1 - 2 * _DOUBT) + _DOUBT
        loss = functional.binary_cross_entropy_with_logits(logits, target, reduction="none")
        return loss * known[:, column]

    def relation(logits, column):
        conflicts, follows, neutral = logits.T
        otherwise = binary(conflicts - neutral, column + 1) * (1 - wanted[:, column])
        return binary(follows - conflicts.logaddexp(neutral), column) + otherwise

    squares = (outputs[:, 7:] - wanted[:, 5:]) ** 2 * known[:, 5:]
    graded = torch.column_stack([binary(outputs[:, 6], 4), squares]) * torch.tensor(_WEIGHTS)
    return torch.column_stack(
        [relation(outputs[:, :3], 0), relation(outputs[:, 3:6], 2), graded]
    ).sum(0)


def _optimiser(judge):
    judge.layers[:_FROZEN_LAYERS].requires_grad_(False)
    rates = [(layer, _RATE * _LAYER_DECAY**n) for n, layer in enumerate(reversed(judge.layers))]
    rates += [(judge.pooler, _RATE), (judge.known, _HEAD_RATE / 3)]
    rates += [(judge.head, _HEAD_RATE), (judge.exits, _HEAD_RATE)]
    groups = [{"params": [*part.parameters()], "peak": rate} for part, rate in rates]
    return torch.optim.AdamW(groups, betas=(0.9, 0.99), fused=True)


def _step(judge, optimiser, batch, share):
    encodings, lessons = zip(*batch, strict=True)
    own, *early = (losses(outputs, lessons) for outputs in judge(*padded(encodings)))
    optimiser.zero_grad()
    ((own.sum() + sum(early).sum()) / _USUAL_BATCH).backward()
    parts = (judge.layers, judge.pooler, judge.known, judge.head)
    torch.nn.utils.clip_grad_norm_([p for part in parts for p in part.parameters()], 5.0)
    for group in optimiser.param_groups:
        group["lr"] = share * group["peak"]
    optimiser.step()
    return own.detach().numpy() / len(batch)


def train(n_stages):
    torch.manual_seed(0)
    description, rows = small_tokeniser()
    tokeniser, judge = open_tokeniser(description), Judge(rows)
    optimiser, done = _optimiser(judge), (0, 0)
    beginning = [weights.detach().clone() for weights in judge.layers.parameters()]
    if STATE.exists():
        weights, moments, done = torch.load(STATE)
        judge.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    for stage, (lessons_of, share_at) in list(enumerate(STAGES))[done[0] : n_stages]:
        lessons, recent = lessons_of(), []
        print(Counter(lesson.kind.partition(",")[0] for lesson in lessons))
        batches = _batches(lessons, tokeniser, stage)
        if done == (3, 0):
            optimiser = _optimiser(judge)
            for weights, first in zip(judge.layers.parameters(), beginning, strict=True):
                weights.data.lerp_(first, _RETREAT)
        for step in range(done[1], len(batches)):
            share = min(share_at(step, len(batches)), 1)
            recent.append(_step(judge, optimiser, batches[step], share))
            done = (stage + 1, 0) if step + 1 == len(batches) else (stage, step + 1)
            if done[1] % _SAVED_EVERY == 0:
                torch.save((judge.state_dict(), optimiser.state_dict(), done), new := BUILD / "new")
                new.replace(STATE)
                mean = np.mean(recent[-_SAVED_EVERY:], axis=0).round(3)
                print(time.strftime("%X"), done, "of", len(batches), mean, flush=True)


if __name__ == "__main__":
    train(int(sys.argv[1]) if sys.argv[1:] else len(STAGES))
