"""Edits that make a real sentence say more, so that it implies the old one but does not follow."""

import random
import re

from corpora import sentences
from lessons import DOES_NOT_FOLLOW, FOLLOWS, NEUTRAL, Lesson
from nltk.corpus import wordnet

_WIDE = """
    dog.n.01 bird.n.01 fish.n.01 insect.n.01 animal.n.01 horse.n.01 tree.n.01 flower.n.01 car.n.01
    vehicle.n.01 boat.n.01 ship.n.01 building.n.01 house.n.01 room.n.01 shop.n.01 tool.n.01
    weapon.n.01 knife.n.01 hat.n.01 coat.n.01 shirt.n.01 chair.n.01 bag.n.01 book.n.01 game.n.01
    sport.n.01 meal.n.01 sandwich.n.01 cake.n.03 vegetable.n.01 doctor.n.01 musician.n.01
    athlete.n.01 relative.n.01 soldier.n.01 scientist.n.01 disease.n.01 crime.n.01 toy.n.01
"""
_PLAIN = re.compile(
    r"(?!.*(?:n't|\b(?:[Nn]o|not|[Nn]obody|never|[Ii]f|any|without|than|like|as)\b)).*\.$"
)


def _kinds_of(sense):
    narrower = sense.closure(lambda own: own.hyponyms(), depth=3)
    names = {own.lemma_names()[0]: own for own in narrower}
    return sorted(
        name
        for name, own in names.items()
        if name.isalpha() and name.islower() and wordnet.synsets(name)[0] == own and len(name) < 11
    )


def _nouns(texts, common, rng, n_each=22):
    for name in _WIDE.split():
        pattern = re.compile(rf"\ban? {name.partition('.')[0]}\b(?=[.,]| (?:in|on|at|is|with)\b)")
        kinds = [kind for kind in _kinds_of(wordnet.synset(name)) if kind in common]
        found = list(filter(pattern.search, texts)) if kinds else []
        for text in rng.sample(found, min(n_each, len(found))):
            kind = rng.choice(kinds)
            narrow = pattern.sub(f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}", text, count=1)
            yield Lesson("edit, kind", narrow, text, FOLLOWS, NEUTRAL)


def _bounds(texts, rng, n=200):
    pattern = re.compile(r"\b(?:[Mm]ore than|[Oo]ver|[Aa]t least) (\d{2,3})\b(?![,.]\d)")
    found = list(filter(None, map(pattern.search, texts)))
    for bound in rng.sample(found, min(n, len(found))):
        text, higher = bound.string, str(int(int(bound[1]) * rng.choice([1.2, 1.5, 2, 3])))
        start = bound.start(1 if rng.random() < 0.6 or not bound.start() else 0)
        edited = text[:start] + higher + text[bound.end() :]
        yield Lesson("edit, bound", edited, text, FOLLOWS, DOES_NOT_FOLLOW, 0)


def narrowed_lessons():
    rng = random.Random(0)
    names = ("Tatoeba", 0), ("SNLI", 1), ("Wikipedia NLI", 1), ("MNLI unlabelled", 1)
    texts = [text for name, column in names for text in sentences(name, column, longest=90)]
    common = {word for text in texts for word in re.findall(r"[a-z]+", text)}
    texts = list(filter(_PLAIN.match, texts))
    return [*_nouns([text for text in texts if len(text) < 60], common, rng), *_bounds(texts, rng)]
