"""Real worker processes on loopback, one of which dies half way."""

import os
import pickle
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from helpers import random_texts
from sklearn.model_selection import GridSearchCV, StratifiedKFold

import textsim

distributed = pytest.importorskip("distributed", reason="the dask extra is not installed")
# Dask leaves sockets of the killed worker to the garbage collector.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {
        "dashboard_address": "127.0.0.1:0",
        "local_directory": str(tmp_path_factory.mktemp("dask")),
    }
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", **options
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.fixture(params=[False, True], ids=["steady", "worker killed"])
def tick(request, tmp_path):
    """Return a function for tasks to call. Its fourth call anywhere may end its process."""
    folder, kill = str(tmp_path), request.param

    def tick():
        for number in range(1000):
            try:
                Path(folder, f"call-{number}").touch(exist_ok=False)
            except FileExistsError:
                continue
            if kill and number == 3:
                Path(folder, "killed").touch()
                os._exit(1)
            return

    yield tick
    assert (tmp_path / "killed").exists() == kill


def test_grid_search(client, tick, data):
    def scoring(model, X, y):
        tick()
        return model.predict_proba(X)[:, 1].mean()

    # Dask sends lists with each task. It would keep arrays on one worker, and lose them with it.
    X, y = data[0], data[1].tolist()
    folds = [(seen.tolist(), unseen.tolist()) for seen, unseen in StratifiedKFold(5).split(X, y)]
    grid = {"classifier__n_epochs": [1, 2]}
    search = GridSearchCV(
        textsim.PairClassifier(random_state=0), grid, cv=folds, scoring=scoring, n_jobs=-1
    )
    client.wait_for_workers(2)
    with joblib.parallel_config(backend="dask"):
        scores = search.fit(X, y).cv_results_["mean_test_score"]
    serial = search.set_params(n_jobs=1).fit(X, y).cv_results_["mean_test_score"]
    np.testing.assert_array_equal(scores, serial)


def test_bulk_prediction(client, tick):
    import dask.dataframe as dd

    frame = pd.DataFrame({"a": random_texts(64), "b": random_texts(64, seed=1)})
    model = textsim.load_pretrained()

    def predict(part, model):
        tick()
        return pd.Series(model.predict_proba(part)[:, 1], index=part.index)

    parts = dd.from_pandas(frame, npartitions=8)
    result = parts.map_partitions(predict, model, meta=(None, float)).compute()
    np.testing.assert_array_equal(result, model.predict_proba(frame)[:, 1])


def test_match_partition_by_partition(client, tick, data):
    import dask.dataframe as dd

    left, right = (list(side) for side in zip(*data[0], strict=True))
    left[3], labels = "", [f"row {n:03}" for n in range(len(left))]

    def ticked(part):
        tick()
        return part

    parts = dd.from_pandas(pd.Series(left, labels), npartitions=8)
    lazy = textsim.match(parts.map_partitions(ticked, meta=parts), right, top_k=2, threshold=0.3)
    rows = textsim.match(left, right, top_k=2, threshold=0.3)
    wanted = [(labels[row.i], row.j, row.score, row.margin) for row in rows]
    assert list(lazy.compute().itertuples(index=False)) == wanted

    table = pd.DataFrame({"name": ["Acme", "Apex", "Acme"], "land": ["uk", "uk", "fr"]})
    frame = dd.from_pandas(table, npartitions=2)
    lazy = textsim.match(frame, table[::-1], within=(frame["land"], table["land"][::-1]))
    assert lazy.compute()["j"].tolist() == [2, 1, 0]


def test_what_match_refuses_of_dask(client):
    import dask.dataframe as dd

    frame = dd.from_pandas(pd.DataFrame({"text": ["a dog", None]}, [7, 8]), npartitions=2)
    with pytest.raises(ValueError, match="a column of its frame"):
        textsim.match(frame, ["a cat"], within=(["uk", "fr"], ["uk"]))
    with pytest.raises(ValueError, match="one_to_one needs all"):
        textsim.match(frame["text"], ["a cat"], one_to_one=True)
    with pytest.raises(ValueError, match="row 8 of left is missing"):
        textsim.match(frame["text"], ["a cat"]).compute()


def test_each_worker_loads_the_artefacts_once(client, model):
    def loads(model, text):
        from textsim._lexicon.handle import builtin_wordnet

        model.predict([(text, "a dog")])
        return os.getpid(), id(builtin_wordnet())

    seen = set(client.gather(client.map(loads, [model] * 12, random_texts(12))))
    assert len(seen) == len({process for process, _ in seen}) <= 2
    assert len(pickle.dumps(model)) < 200_000
