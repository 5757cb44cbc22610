import functools
import hashlib
import http.server
import subprocess
import sys
import threading
import zipfile

import nltk.data
import pytest

from textsim.datasets import load_msrp, load_rte, load_sick, load_word_benchmark, read_pairs
from textsim.datasets._locate import SOURCES, Source

MSRP_NAME = "msr_paraphrase_train.txt"
MSRP = '\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n1\t7\t8\t"Go."\t"Leave.\n'.encode()
MSRP_PAIRS = [('"Go."', '"Leave.')]
RTE = '<entailment-corpus><pair entailment="NO"><t>A.</t><h>B.</h></pair></entailment-corpus>'


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """Hide every real corpus, and return an empty cache folder."""
    monkeypatch.delenv("TEXTSIM_DATA", raising=False)
    monkeypatch.setenv("TEXTSIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path / "nltk")])
    return tmp_path / "cache"


@pytest.fixture
def publish(tmp_path, monkeypatch, cache):
    """Return a function that makes a server on loopback the source of a corpus file."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    def publish(name, content):
        (tmp_path / name).write_bytes(content)
        url = f"http://127.0.0.1:{server.server_port}/{name}"
        source = Source(SOURCES[name].folder, url, hashlib.sha256(content).hexdigest())
        monkeypatch.setitem(SOURCES, name, source)
        return tmp_path / name

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = functools.partial(Quiet, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield publish
        server.shutdown()
        thread.join()


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def zipped_rte(path):
    with zipfile.ZipFile(save(path, b""), "w") as archive:
        archive.writestr("rte/rte2_dev.xml", RTE)
    return path


@pytest.mark.parametrize(
    ("split", "size", "positive"), [("train", 4076, 2753), ("test", 1725, 1147)]
)
def test_msrp(data_home, split, size, positive):
    X, y = load_msrp(split, data_home=data_home, download=False)
    assert (len(X), len(y), y.sum()) == (size, size, positive)
    assert read_pairs(data_home / "msrp" / f"msr_paraphrase_{split}.txt")[0] == X


def test_rte(data_home):
    labels = [
        load_rte(challenge, split, data_home=data_home, download=False)[1]
        for challenge in (1, 2, 3)
        for split in ("dev", "test")
    ]
    assert [len(y) for y in labels] == [567, 800, 400, 800, 800, 800]
    assert [y.sum() for y in labels] == [283, 400, 210, 400, 412, 410]


@pytest.mark.parametrize(("split", "size"), [("train", 4500), ("trial", 500)])
def test_sick(data_home, split, size):
    X, y = load_sick(split, data_home=data_home, download=False)
    assert (len(X), set(y)) == (size, {"entailment", "neutral", "contradiction"})


@pytest.mark.parametrize(
    ("name", "size", "classes"),
    [
        ("RG-65", 65, "n"),
        ("wordsim353", 353, [None]),
        ("simlex999", 999, "nva"),
        ("men", 3000, "nva"),
        ("simverb3500", 3500, "v"),
        ("yp130", 130, "v"),
        ("mturk287", 287, [None]),
        ("men-dev", 2000, "nva"),
        ("men-test", 1000, "nva"),
        ("simverb-dev", 500, "v"),
        ("simverb-test", 3000, "v"),
    ],
)
def test_word_benchmark(data_home, name, size, classes):
    benchmark = load_word_benchmark(name, data_home=data_home, download=False)
    assert len(benchmark.pairs) == size
    assert {word_class for pair in benchmark.pos for word_class in pair} == set(classes)
    assert all(word.isalpha() for pair in benchmark.pairs for word in pair)


def test_named_folder_comes_before_the_environment(tmp_path, monkeypatch, cache):
    save(tmp_path / "usual" / "msrp" / MSRP_NAME, MSRP)
    save(tmp_path / "named" / MSRP_NAME, MSRP.replace(b"Go", b"Run"))
    monkeypatch.setenv("TEXTSIM_DATA", str(tmp_path / "usual"))
    assert load_msrp(download=False)[0] == MSRP_PAIRS
    assert load_msrp(data_home=tmp_path / "named", download=False)[0][0][0] == '"Run."'


@pytest.mark.parametrize("is_zipped", [True, False])
def test_rte_from_nltk_folder(tmp_path, cache, is_zipped):
    corpora = tmp_path / "nltk" / "corpora"
    if is_zipped:
        zipped_rte(corpora / "rte.zip")
    else:
        save(corpora / "rte" / "rte2_dev.xml", RTE)
    X, y = load_rte(2, download=False)
    assert (X, y.tolist()) == ([("A.", "B.")], [0])


def test_damaged_archive_is_named(tmp_path, cache):
    save(tmp_path / "rte.zip", "cut short")
    with pytest.raises(ValueError, match=r"rte\.zip is damaged"):
        load_rte(2, data_home=tmp_path, download=False)


def test_absent_corpus_says_where_to_put_it(cache):
    with pytest.raises(FileNotFoundError, match="TEXTSIM_DATA") as caught:
        load_msrp(download=False)
    assert SOURCES[MSRP_NAME].url in str(caught.value)
    assert str(cache / "msrp" / MSRP_NAME) in str(caught.value)


def test_download_is_cached_and_repaired(publish, cache):
    served = publish(MSRP_NAME, MSRP)
    assert load_msrp()[0] == MSRP_PAIRS
    save(cache / "msrp" / MSRP_NAME, MSRP[:-4])
    assert load_msrp()[0] == MSRP_PAIRS
    served.unlink()
    assert load_msrp()[0] == MSRP_PAIRS


def test_rte_is_downloaded_as_an_archive(publish, tmp_path):
    publish("rte.zip", zipped_rte(tmp_path / "built.zip").read_bytes())
    assert load_rte(2)[0] == [("A.", "B.")]


@pytest.mark.parametrize("cause", ["SHA256", "404"])
def test_failed_download_leaves_nothing(publish, cache, cause):
    served = publish(MSRP_NAME, MSRP)
    if cause == "404":
        served.unlink()
    else:
        served.write_bytes(b"something else")
    with pytest.raises(FileNotFoundError, match=f"download failed.*{cause}.*save it as"):
        load_msrp()
    assert not [path for path in cache.rglob("*") if path.is_file()]


def test_unknown_names_list_the_choices(cache):
    with pytest.raises(ValueError, match="Unknown split 'dev'; use one of 'train', 'test'"):
        load_msrp("dev", download=False)
    with pytest.raises(ValueError, match="Unknown challenge 4; use one of 1, 2, 3"):
        load_rte(4, download=False)
    with pytest.raises(FileNotFoundError, match=r"neither a file nor .* rg65, wordsim353"):
        load_word_benchmark("simlex", download=False)


@pytest.mark.parametrize(
    "content",
    [
        "source target 7.5\nSun  moon 5\n",
        "source target 7,5\nSun moon 5\n",
        "source;target;7,5\nSun;moon;5\n",
        "# rated from 0 to 10\nsource\ttarget\t７．５\nSun\tmoon\t5e0\n",
        "# My ratings\nScore,Word 2,Word 1,SD\n7.5,target,source,1\n5,moon,Sun,2\n",
        "cue,response,closeness\nsource,target,7.5\nSun,moon,5\n",
        '{"w1": "source", "w2": "target", "sim": 7.5}\n{"w1": "Sun", "w2": "moon", "sim": "5"}',
    ],
)
def test_own_ratings(tmp_path, content):
    mine = load_word_benchmark(save(tmp_path / "mine.txt", content))
    assert (mine.name, mine.pairs) == ("mine", [("source", "target"), ("Sun", "moon")])
    assert (mine.ratings.tolist(), mine.pos) == ([7.5, 5.0], [(None, None)] * 2)


@pytest.mark.parametrize(
    ("content", "pair", "pos"),
    [
        ("warm-j heat-n 5", ("warm", "heat"), ("a", "n")),
        ("vitamin-a carrot 5", ("vitamin-a", "carrot"), (None, None)),
        ("run\tjog\tV\t5\tSYNONYMS\nsit\tgo\tV\t1", ("run", "jog"), ("v", "v")),
        ("word1,word2,POS,score\nfast,soon,adv,5", ("fast", "soon"), ("r", "r")),
    ],
)
def test_word_classes(tmp_path, content, pair, pos):
    mine = load_word_benchmark(save(tmp_path / "mine.txt", content))
    assert (mine.pairs[0], mine.pos[0]) == (pair, pos)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cat dog 7\nsun moon inf\n", "line 2: expected a rating, but got 'inf'"),
        ("cat dog NaN\nsun moon 5\n", "line 1: there is no rating"),
        ("cat dog 7\nsun moon 5\nice cream cake 5\n", "line 3: expected 3 cells"),
        ("cat;dog;7.5\nsun;moon;1,250\n", "line 2: .*decimals or thousands"),
        ("cat,dog,7,5\nsun,moon,5,2\n", "--rating-column"),
    ],
)
def test_faulty_ratings(tmp_path, content, message):
    with pytest.raises(ValueError, match=message):
        load_word_benchmark(save(tmp_path / "mine.txt", content))


def test_import_is_light():
    heavy = {"nltk", "pooch", "sklearn", "pandas", "openpyxl", "pyarrow"}
    code = f"import sys, textsim.datasets; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
