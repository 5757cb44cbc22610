"""Word-class accuracy on the held-out MASC documents, beside NLTK's tagger."""

import sys
from pathlib import Path

import numpy as np
from measuring import timed
from nltk import pos_tag_sents

from textsim._base.arrays import number_rows
from textsim._text.tagger import TAGS, tag_numbers
from textsim._text.versions import NEWEST
from textsim._text.words import class_of_tag

sys.path.append(str(Path(__file__).parents[1] / "models" / "scripts"))
from build_tagger import sentences


def tag_batch(texts):
    return [TAGS[number] for number in tag_numbers(*number_rows(texts), NEWEST)]


if __name__ == "__main__":
    tagged = sentences("test")
    texts = [[word for word, _ in sentence] for sentence in tagged]
    truth = np.array([class_of_tag(tag) for sentence in tagged for _, tag in sentence])
    taggers = {
        "textsim": tag_batch,
        "NLTK": lambda batch: [tag for sentence in pos_tag_sents(batch) for _, tag in sentence],
    }
    for name, tag in taggers.items():
        tag([["load"]])
        tags, seconds = timed(tag, texts)
        accuracy = np.mean(truth == list(map(class_of_tag, tags)))
        print(
            f"{name}: {accuracy:.1%} of {len(truth):,} tokens, {len(truth) / seconds:,.0f} a second"
        )
