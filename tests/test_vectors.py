import bz2
import gzip
import io
import lzma
import pickle
import random
import zipfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import textsim
from textsim import WordVectors
from textsim._vectors.handle import table_of

WORDS = ["cat", "naïve", "2", "Dog"]
MATRIX = np.random.default_rng(0).normal(size=(4, 5)).astype(np.float32)


def text(end="\n"):
    return "".join(
        f"{w} {' '.join(map(str, row))}{end}" for w, row in zip(WORDS, MATRIX, strict=True)
    ).encode()


def binary(end):
    return b"4 5\n" + b"".join(
        w.encode() + b" " + row.tobytes() + end for w, row in zip(WORDS, MATRIX, strict=True)
    )


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("vectors", content)
    return buffer.getvalue()


FORMS = [
    text(),
    b"4 5\n" + text(),
    b"\xef\xbb\xbf4 5\r\n" + text(" \r\n"),
    text().strip(),
    text("\r"),
    b"\r4 5\r" + text("\r"),
    b"4 5\n" + text("\r").replace(b"\r", b"\r\n", 1),
    binary(b""),
    binary(b"\n"),
]


def load(content, **options):
    Path("vectors").write_bytes(content)
    return WordVectors.load("vectors", **options)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, zipped])
@pytest.mark.parametrize("form", range(len(FORMS)))
def test_formats(form, pack):
    assert load(pack(FORMS[form])) == WordVectors(WORDS, MATRIX)
    assert list(load(pack(FORMS[form]), limit=2)) == WORDS[:2]


def test_words_with_spaces_and_repeats():
    vectors = load(b"a 1 2\n. . . 0.5 0.25\na 3 4\n")
    assert {word: vectors[word].tolist() for word in vectors} == {"a": [1, 2], ". . .": [0.5, 0.25]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a 1 2\nb nan 2\n", "line 2 has NaN"),
        (b"a 1 2\n\nb 1\n", "line 3 has 1 numbers, not 2"),
        (b"2 2\ra 1 2\rb 1\r", "line 3 has 1 numbers, not 2"),
        (b"a 1 2\nb 1 2 3\n", "line 2 has 3 numbers"),
        (b"a 1 2\nb 1 x\n", "line 2 has b'x'"),
        (b"a 1 2\n\xff 1 2\n", "line 2 is not UTF-8"),
        (b"3 2\na 1 2\n", "promises 3 vectors but 1"),
        (b"", "no vector"),
        (binary(b"")[:-3], "ends within entry 4"),
        (gzip.compress(text())[:-20], "cut or damaged"),
        (b"\xba\x16\x4f\x2f....", "fastText .bin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_broken_files(content, message):
    with pytest.raises(ValueError, match=message):
        load(content)


def test_broken_words_are_skipped_on_request():
    for _ in range(2):
        with pytest.warns(UserWarning, match="Skipped 1 broken words.*line 2"):
            assert list(load(b"a 1 2\n\xff 1 2\n", skip_broken_words=True)) == ["a"]


def test_arbitrary_bytes_give_vectors_or_our_error():
    rng, refusals = random.Random(0), []
    for _ in range(400):
        content = bytearray(
            rng.choice([bytes, gzip.compress, zipped, lzma.compress])(rng.choice(FORMS))
        )
        for _ in range(rng.randint(1, 4)):
            content[rng.randrange(len(content))] = rng.randrange(256)
        try:
            load(rng.choice([bytes(content), rng.randbytes(40)]))
        except ValueError as error:
            refusals.append(str(error))
    assert len(refusals) > 200
    assert all(message.startswith("Cannot read the vectors") for message in refusals)


def test_loaded_vectors_are_mapped_and_pickle_small():
    vectors = load(b"".join(b"w%d 1 2 3\n" % n for n in range(5000)))
    assert isinstance(table_of(vectors).matrix, np.memmap)
    assert len(pickle.dumps(vectors)) < 500
    assert pickle.loads(pickle.dumps(vectors)) == vectors


def test_a_changed_file_is_read_again_and_refused_to_old_pickles():
    pickled = pickle.dumps(load(b"old 1 2\n"))
    assert list(load(b"newer 1 2\n")) == ["newer"]
    with pytest.raises(ValueError, match="changed since"):
        pickle.loads(pickled)


@pytest.mark.parametrize("kept", [0, 50, 140, -5])
def test_a_cut_copy_in_the_cache_is_made_again(monkeypatch, kept):
    monkeypatch.setenv("TEXTSIM_CACHE", "cache")
    load(text())
    (copy,) = Path("cache", "vectors").iterdir()
    copy.write_bytes((whole := copy.read_bytes())[:kept])
    assert WordVectors.load("vectors") == WordVectors(WORDS, MATRIX)
    assert copy.read_bytes() == whole


def test_an_unusable_cache_is_done_without(monkeypatch):
    Path("file").touch()
    monkeypatch.setenv("TEXTSIM_CACHE", "file")
    assert list(load(text())) == WORDS


def test_other_sources():
    expected = WordVectors(WORDS, MATRIX)
    assert WordVectors(dict(zip(WORDS, MATRIX, strict=True))) == expected
    assert WordVectors(SimpleNamespace(index_to_key=WORDS, vectors=MATRIX)) == expected
    for arguments in (["a file"], [{"a": [1], "b": [1, 2]}], [["a"], MATRIX], [{"a": [np.nan]}]):
        with pytest.raises(ValueError, match=r"expected|NaN"):
            WordVectors(*arguments)


def test_cosines_in_texts():
    vectors = WordVectors({"cat": [1, 0], "Dog": [1, 1], "ice": [-1, 0]})
    assert textsim.similarity("the cats", "a dog", metric=vectors) == pytest.approx(0.5**0.5)
    assert textsim.word_similarity("cat", "ice", metric=vectors) == 0
