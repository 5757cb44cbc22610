import random
import sys
import unicodedata

import numpy as np
import pytest
from helpers import ROOT

import textsim
from textsim._base.arrays import number_rows
from textsim._text.analysis import Analyser
from textsim._text.tagger import TAGS, tag_numbers
from textsim._text.tokens import plain_form, tokenise
from textsim._text.versions import NEWEST, VERSION_1
from textsim._text.words import class_of_tag


def tokenize(text, definitions=NEWEST):
    tokens, rows, _ = tokenise([text], definitions)
    return [tokens[number][0] for number in rows[0]]


def tag_batch(texts):
    return [TAGS[number] for number in tag_numbers(*number_rows(texts), NEWEST)]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It rained. We left.", "It rained . We left ."),
        ("I can't, won't and cannot", "I can n't , will n't and can not"),
        ("She’s “here”", 'She \'s " here "'),
        ("a well-known e-mail", "a well - known e-mail"),
        ("Mr. O'Neil of the U.S. paid", "Mr. O'Neil of the U.S. paid"),
        ("$1,200.50, 3rd, -5 and 5-3", "$ 1,200.50 , 3rd , -5 and 5 - 3"),
        ("हिन्दी, мир", "हिन्दी , мир"),
        ("ｆｕｌｌ\xa0soft\xadware", "full software"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokenize(text, VERSION_1) == tokens.split()


def test_every_letter_is_part_of_its_word():
    for letter in map(chr, range(0x2000)):
        if letter.isalpha() and unicodedata.is_normalized("NFKC", letter) and letter != "ʼ":
            assert tokenize(f"a{letter}b.") == [f"a{letter}b", "."]


def test_no_character_is_lost():
    rng = random.Random(0)
    for _ in range(2000):
        text = "".join(rng.choices("bcZ019 .,'-:$é語_", k=rng.randint(0, 20)))
        assert "".join(tokenize(text)) == text.replace(" ", "")


@pytest.mark.parametrize(
    ("token", "form"),
    [("1,200", "1200"), ("3.50", "3.5"), ("10.0", "10"), ("100", "100"), (".5", "0.5")],
)
def test_numbers_have_one_spelling(token, form):
    assert plain_form(token, NEWEST) == form


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("It cost 1,200 pounds", "It cost 1200 pounds"),
        ("three dogs", "3 dogs"),
        ("a café", unicodedata.normalize("NFD", "a café")),
        ("It isn’t mine", "It is not mine"),
        ("a well-known name", "a well known name"),
        ("the Привет мир", "мир привет"),
        ("the blorfs", "a blorfs"),
    ],
)
def test_spellings_that_match(first, second):
    assert textsim.similarity(first, second, metric="lexical") == 1


def test_lemmas_stay_within_the_class():
    (words,) = Analyser.of()(["She was tired, he has mice and the boss does nothing"])
    lemmas = {word.text: word.lemma for word in words}
    expected = {"was": "be", "has": "have", "does": "do", "mice": "mouse", "boss": "boss"}
    assert {word: lemmas[word] for word in expected} == expected


def test_tags_do_not_depend_on_the_batch(data):
    texts = [tokenize(first) for first, _ in data[0]] + [[]]
    assert tag_batch(texts) == [tag for text in texts for tag in tag_batch([text])]


def test_tagger_accuracy_on_held_out_documents(masc, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path, str(ROOT / "models" / "scripts")])
    from build_tagger import sentences

    tagged = sentences("test")
    guesses = tag_batch([[word for word, _ in sentence] for sentence in tagged])
    truth = [class_of_tag(tag) for sentence in tagged for _, tag in sentence]
    assert np.mean(np.array(truth) == list(map(class_of_tag, guesses))) >= 0.95


def test_own_tagger():
    def tagging(tag):
        return lambda tokens: [(token, tag) for token in tokens]

    assert textsim.similarity("dog", "chase", metric="path", tagger=tagging("VERB")) == 1
    assert textsim.similarity("dog", "chase", metric="path", tagger=tagging("NN")) < 0.5
    with pytest.raises(ValueError, match="one tag"):
        textsim.similarity("a dog", "a cat", tagger=lambda tokens: ["NN"])
