"""Released models keep their scores. A change that breaks a test here breaks users' models."""

import dataclasses
import pickle

import frozen
import numpy as np
import pytest
from helpers import python_output
from sklearn.base import clone
from sklearn.pipeline import FeatureUnion

import textsim
from textsim._text import spelling, versions
from textsim._text.versions import VERSION_1

TEXTS, EXPECTED = frozen.read_record()
PAIRS = TEXTS["pairs"]


def changed_columns(transformer, prefix=""):
    return frozen.changed_columns(transformer, PAIRS, EXPECTED, prefix)


def assert_scores(model, name):
    np.testing.assert_allclose(model.decision_function(PAIRS), EXPECTED[name], rtol=0, atol=1e-9)


@pytest.mark.parametrize("part", ["tokens", "tags", "lemmas"])
def test_texts_are_read_as_released(part):
    compared = zip(frozen.readings(PAIRS)[part], TEXTS[part], strict=True)
    assert [(now, then) for now, then in compared if now != then][:5] == []


def test_columns_are_as_released():
    transformers = textsim.load(frozen.TRANSFORMERS)
    assert list(transformers.get_feature_names_out()) == [n for n in EXPECTED if "__" in n]
    assert changed_columns(transformers) == {}


@pytest.mark.parametrize("path", frozen.MODELS, ids=lambda path: path.name)
def test_scores_are_as_released_also_after_pickling_and_saving(path):
    model = textsim.load(path)
    assert_scores(model, path.name)
    textsim.save(pickle.loads(pickle.dumps(model)), "again.textsim")
    assert_scores(textsim.load("again.textsim"), path.name)


def with_version_1(monkeypatch, **changes):
    monkeypatch.setitem(versions.VERSIONS, 1, dataclasses.replace(VERSION_1, **changes))
    return textsim.load(frozen.TRANSFORMERS)


@pytest.mark.parametrize(
    ("changes", "column"),
    [
        ({"token": spelling.token_pattern(r"\d+(?=km)|")}, "terms__tfidf"),
        ({"short_forms": dict(VERSION_1.short_forms) | {"%": "%"}}, "builtin__lexical"),
        ({"number_words": {"one": "1"}}, "surface__shared_numbers"),
        ({"negations": VERSION_1.negations - {"without"}}, "surface__only_negated_first"),
    ],
)
def test_a_change_to_the_reading_is_caught_and_its_column_named(monkeypatch, changes, column):
    assert column in changed_columns(with_version_1(monkeypatch, **changes))


def test_the_frozen_texts_hold_every_listed_word():
    seen = {word.casefold() for part in ("tokens", "lemmas") for row in TEXTS[part] for word in row}
    lists = (
        "function_words",
        "negations",
        "operators",
        "auxiliaries",
        "number_words",
        "short_forms",
    )
    assert (
        set().union(*(getattr(VERSION_1, name) for name in lists), *VERSION_1.prepositions) <= seen
    )


def test_nothing_is_added_to_the_lists_of_version_1():
    """No text can be frozen for a word that is not listed yet."""
    fields = ("fused_words", "function_words", "negations", "operators", "auxiliaries", "stems")
    sizes = [len(getattr(VERSION_1, name)) for name in (*fields, "short_forms", "number_words")]
    assert sizes == [1, 165, 11, 27, 3, 4, 8, 28]
    assert list(map(len, VERSION_1.prepositions)) == [1, 3, 1, 1, 4, 5]


def test_old_and_new_estimators_work_side_by_side():
    pair = [("It costs $5", "It costs €5")]
    old = dict(textsim.load(frozen.TRANSFORMERS).transformer_list)["own_idf"]
    both = FeatureUnion([("old", old), ("new", clone(old))])
    textsim.save(both, "both.textsim")
    for union in (both, pickle.loads(pickle.dumps(both)), textsim.load("both.textsim")):
        ((before, now),) = union.transform(pair)
        assert before == 1 > now
    assert old.fit(pair).transform(pair)[0, 0] == now


def test_a_released_model_explains_itself_as_it_reads():
    assert textsim.load(frozen.MODELS[0]).explain("It costs $5", "It costs €5").score == 1


def test_scores_hold_where_numpys_own_integers_have_32_bits():
    """As under NumPy 1 on Windows."""
    code = """if True:
        import numpy as np, scipy.sparse, scipy.special, sklearn.pipeline, sys

        def narrowed(make):
            def made(*arguments, **options):
                array = make(*arguments, **options)
                is_ours = sys._getframe(1).f_globals["__name__"].startswith("textsim")
                is_default = "dtype" not in options and type not in map(type, arguments)
                is_narrow = is_ours and is_default and array.dtype == np.int64
                return array.astype(np.int32) if is_narrow else array
            return made

        import frozen, helpers, textsim
        from textsim._base.cache import clear_caches

        def results():
            clear_caches()
            pairs = frozen.read_record()[0]["pairs"]
            new = textsim.PairClassifier(random_state=0).fit(*helpers.labelled_pairs())
            scores = [m.decision_function(pairs) for m in (new, textsim.load(frozen.MODELS[2]))]
            words = [f"w{n} dog" for n in range(50_000)] + ["cat", "a bird"]
            wide = textsim.similarity_matrix([" ".join(words[n::4]) for n in range(4)], ["cow"])
            return np.concatenate([*scores, wide.ravel()])

        expected = results()
        for name in ("arange", "full", "array", "indices", "cumsum"):
            setattr(np, name, narrowed(getattr(np, name)))
        print(np.array_equal(results(), expected))
    """
    assert python_output(code) == "True"
