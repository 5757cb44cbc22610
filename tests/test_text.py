import random
import re
import sys
import unicodedata
import zlib

import numpy as np
import pytest
from helpers import ODD_TEXTS, ROOT
from varied_texts import varied_pairs

import textsim
from textsim._base.arrays import number_rows
from textsim._base.artefacts import read_arrays, shipped_path
from textsim._base.cache import clear_caches
from textsim._lexicon.handle import builtin_wordnet
from textsim._text import tagger
from textsim._text.analysis import Analyser
from textsim._text.phrases import Cues
from textsim._text.places import places_of
from textsim._text.tagger import TAGS, tag_numbers
from textsim._text.tokens import plain_form, split_by_pattern, tokenise
from textsim._text.versions import NEWEST, VERSION_1
from textsim._text.words import class_of_tag, words_in_text


def tokenize(text, definitions=NEWEST):
    tokens, _, rows, _ = tokenise([text], definitions)
    return [tokens[number] for number in rows[0]]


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


@pytest.mark.parametrize("definitions", [VERSION_1, NEWEST], ids=repr)
def test_plain_chunks_are_split_as_the_pattern_would(definitions):
    rng = random.Random(0)
    parts = [
        *"\"($.,;:?!)'-%aAsx05é",
        *["'s", "'S", "000", "12", "1,200", "dog", "Mr", "etc", "cant", "Im", "cannot", "kg"],
        *["dog-", "non-", "e-", "ab-", "usd", "12-", "cant-", "x", "t"],
    ]
    chunks = ["".join(rng.choices(parts, k=rng.randint(1, 5))) for _ in range(30_000)]
    texts, typed, rows, _ = tokenise(chunks, definitions)
    for chunk, row in zip(chunks, rows.tolist(), strict=True):
        assert [(texts[n], typed[n]) for n in row] == split_by_pattern(chunk, definitions)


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


def test_phrases_do_not_reach_into_the_texts_beside_them():
    rng = random.Random(0)
    parts = [*'5$"<>x-a+,', " ", " ", " ", "12", " in", " kg", "May ", "hundred ", "v", "2.10", "A"]
    texts = ["".join(rng.choices(parts, k=rng.randint(0, 7))) for _ in range(1500)]
    texts, analyser = list(dict.fromkeys(texts)), Analyser.of()

    def described(words):
        return [(word.text, word.typed, word.lemma, word.word_class, word.phrase) for word in words]

    clear_caches()
    alone = [described(*analyser([text])) for text in texts]
    clear_caches()
    # All new, then all remembered.
    for words, rows in (analyser.numbered(texts), analyser.numbered(texts)):
        assert [described(words[n] for n in row) for row in rows.tolist()] == alone
        assert len(set(words)) == len(words) == len(set(rows.values))


def test_each_word_gets_the_rules_that_it_is_a_cue_of():
    words, _ = Analyser.of().numbered([text for pair in varied_pairs()[::3] for text in pair])
    words = words_in_text([((w.text, w.typed), w.tag) for w in words], builtin_wordnet(), NEWEST)
    Cues(NEWEST.phrase_rules).mark(words)
    for word in (word for word in words if not word.text.isalpha()):
        assert word.rules == tuple(
            rule.read
            for rule in NEWEST.phrase_rules
            if word.form in rule.words or re.match(rule.shape, word.text)
        )


def naive_traits(token):
    wordnet, token = builtin_wordnet(), NEWEST.fold(token)
    form, shape = plain_form(token, NEWEST), token
    for letters, sign in (("[A-Z]", "X"), ("[a-z]", "x"), ("[0-9]", "9")):
        shape = re.sub(letters, sign, shape)
    shape = re.sub(r"(.)\1+", r"\1\1", shape)[:6]
    readings, counts = wordnet.readings(form), wordnet.entry_counts
    classes = " ".join(
        str(entry % 4)
        + form[-1] * (wordnet.lemma_of(entry) != form)
        + "!" * (counts[entry] * 8 >= counts[readings[0]])
        for entry in readings[:3]
    )
    is_small = (len(form) <= 4 and shape[:1] != "9") or form in [
        "would",
        "could",
        "should",
        "their",
    ]
    kind = form if is_small else classes + shape[:1]
    values = (form, form[-1:], form[-2:], form[-3:], form[-4:], form[:3], shape, classes, kind, "")
    return [zlib.crc32(value.encode("utf-8", "replace")) for value in values]


def test_tags_equal_a_naive_sum_of_weights(monkeypatch):
    monkeypatch.setattr(tagger, "_BLOCK", 50)
    weights = read_arrays(shipped_path(NEWEST.tagger))["weights"].astype(int)
    texts = [tokenize(text) for text in ODD_TEXTS + [first for first, _ in varied_pairs()[::20]]]
    expected = []
    for text in texts:
        traits = [naive_traits(token) for token in ["", "", *text, "", ""]]
        for at in range(2, len(text) + 2):
            rows = []
            for n, observed in enumerate(tagger._FEATURES.tolist()):
                first, second = (traits[at + offset][trait] for offset, trait in observed)
                mixed = (first * 0x85EBCA6B + second + zlib.crc32(bytes([n]))) * 0x9E3779B1
                rows.append(mixed % 2**32 >> 32 - tagger.HASH_BITS)
            expected.append(TAGS[weights[rows].sum(axis=0).argmax()])
    assert tag_batch(texts) == expected


def inflected_forms():
    endings = "- s es ies ed ing er est ves men ses".replace("-", "").split(" ")
    stems = [*builtin_wordnet().lemmas[::300], "ax", "bas", "lea", "li", "be", "bett", "wa", ""]
    return [stem + ending for stem in stems for ending in endings] + ["geese", "saw", "found"]


def test_looking_many_forms_up_equals_looking_each_up():
    wordnet, forms = builtin_wordnet(), inflected_forms()
    found = wordnet.entries_of_all(forms)
    assert list(zip(found.forms, found.entries, strict=True)) == [
        (row, entry)
        for row, form in enumerate(forms)
        for word_class in range(4)
        for entry in wordnet.entries(form, word_class)
    ]
    for form, usual in zip(forms, wordnet.usual_entries(forms), strict=True):
        readings = wordnet.readings(form)[:3]
        assert usual["likeliest"].tolist() == readings + [-1] * (3 - len(readings))
        inflected = [wordnet.lemma_of(entry) != form for entry in readings]
        assert usual["is_inflected"].tolist() == inflected + [False] * (3 - len(readings))


@pytest.mark.parametrize("tag", ["NN", "NNP", "VB", "JJ", "RB"])
def test_a_word_gets_its_commonest_entry_and_a_name_its_first(tag):
    wordnet = builtin_wordnet()
    forms = [form for form in inflected_forms() if form.isalpha()]
    for word in words_in_text([((form, form), tag) for form in forms], wordnet, NEWEST):
        entries = wordnet.entries(word.form, word.word_class) or [-1]
        commonest = max(entries, key=wordnet.entry_counts.__getitem__)
        assert word.entry == (entries[0] if tag == "NNP" else commonest)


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


def test_each_word_is_found_where_it_was_typed():
    texts = [text for pair in varied_pairs() for text in pair] + ["a 62-year-old, didn 't"]
    for text, words in zip(texts, Analyser.of()(texts), strict=True):
        for word, (start, stop) in zip(words, places_of(words, text), strict=True):
            if word.typed and not word.is_mark:
                assert "".join(text[start:stop].split())[:30] == "".join(word.typed.split())[:30]
