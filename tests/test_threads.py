"""The second thread: when it is used, and that it changes nothing."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import python_output
from varied_texts import varied_pairs

import textsim
from textsim._base import threads
from textsim._base.cache import clear_caches
from textsim._base.threads import map_in_threads
from textsim._features import rarity
from textsim._measures import alignment
from textsim._text import tagger


@pytest.fixture(autouse=True)
def _two_cores(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(threads, "cpu_count", lambda: 2)


def test_two_items_run_at_once_and_no_thread_is_left():
    meeting, before = threading.Barrier(2, timeout=30), threading.active_count()
    assert sorted(map_in_threads(lambda _: meeting.wait(), "ab")) == [0, 1]
    assert map_in_threads(str, range(100)) == list(map(str, range(100)))
    assert threading.active_count() == before


@pytest.mark.parametrize("items", [[0, 1, 1], [1, 1, 0]])
def test_an_error_reaches_the_caller(items):
    with pytest.raises(ZeroDivisionError):
        map_in_threads(lambda n: 1 / n, items)


def test_one_thread_is_used_if_asked_or_among_a_programs_own(monkeypatch):
    monkeypatch.setattr(threads, "ThreadPoolExecutor", None)
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(map_in_threads, str, [1, 2]).result() == ["1", "2"]
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert map_in_threads(str, [1, 2]) == ["1", "2"]


def test_a_program_that_is_ending_still_gets_results():
    code = (
        "import atexit; from textsim._base.threads import map_in_threads; "
        "atexit.register(lambda: print(map_in_threads(str, [1, 2])))"
    )
    assert python_output(code) == "['1', '2']"


def test_scores_are_those_of_one_thread(monkeypatch):
    monkeypatch.setattr(alignment, "_TOKENS_AT_ONCE", 500)
    monkeypatch.setattr(rarity, "_CHARACTERS_AT_ONCE", 1000)
    monkeypatch.setattr(tagger, "_BLOCK", 50)
    pairs = varied_pairs()[::5]
    scorer = textsim.SemanticSimilarity("meaning", idf="builtin")
    features, results = textsim.PairFeatures().fit(pairs[:20]), []
    for allowed in "12":
        monkeypatch.setenv("OMP_NUM_THREADS", allowed)
        clear_caches()
        results.append(np.hstack([scorer.transform(pairs), features.transform(pairs)]))
    np.testing.assert_array_equal(*results)
