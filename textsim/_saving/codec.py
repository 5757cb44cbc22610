"""Between estimators and plain data: JSON values, which refer to numeric arrays by name."""

import inspect
import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from textsim._base.arrays import Array
from textsim._base.artefacts import pack_words, unpack_words
from textsim._base.files import Unreadable
from textsim._base.limits import MAX_TEXT_CHARACTERS
from textsim._features.base import TextEstimator, needs_of
from textsim._lexicon.handle import Lexicon, lexicon_from_parts, lexicon_parts
from textsim._networks.served import ServedNetwork
from textsim._saving.archive import FILES
from textsim._saving.foreign import check_logistic, requests_of, restore_requests, restore_state
from textsim._saving.types import COMMON_STATE, TYPES, class_of, in_present_terms
from textsim._search.duplicates import DuplicateIndex, needs_of_index
from textsim._text.definitions import Definitions
from textsim._text.idf import IdfTable
from textsim._vectors.folders import fault_in
from textsim._vectors.handle import WordVectors, table_of
from textsim._vectors.subwords import SubwordTable

Resource = Lexicon | WordVectors | SubwordTable | ServedNetwork


class Encoder:
    """Turns a model into JSON and ``arrays``. Each JSON object has a single key: its kind."""

    def __init__(self) -> None:
        self.arrays: dict[str, Array] = {}
        # What the estimators so far depend on.
        self.definitions: set[Definitions] = set()
        self.artefacts: set[str] = set()
        self._resources: dict[object, Any] = {}

    def __call__(self, value: Any, where: str = "model") -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if isinstance(value, float) and not math.isfinite(value):
            return {"float": repr(value)}
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, list | tuple):
            items = [self(item, f"{where}[{n}]") for n, item in enumerate(value)]
            return items if isinstance(value, list) else {"tuple": items}
        if isinstance(value, Resource):
            # They are large, and a model often holds one in several places.
            if value not in self._resources:
                self._resources[value] = self._resource(value)
            return self._resources[value]
        if isinstance(value, IdfTable):
            return {"idf": self([pack_words(value), value.of(value), value.unseen])}
        if isinstance(value, Mapping):
            return {
                "dict": [[self(k, where), self(v, f"{where}[{k!r}]")] for k, v in value.items()]
            }
        if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
            name = f"arrays/{len(self.arrays)}.npy"
            self.arrays[name] = value
            return {"array": name}
        if isinstance(value, np.ndarray) and value.ndim == 1:
            return {
                "strings" if value.dtype.kind == "U" else "objects": self(value.tolist(), where)
            }
        if issparse(value):
            rows = csr_array(value)
            return {"sparse": self([rows.data, rows.indices, rows.indptr, rows.shape])}
        if isinstance(value, np.random.RandomState):
            return {"random_state": self(value.get_state())}
        if isinstance(value, slice):
            return {"slice": self([value.start, value.stop, value.step], where)}
        if isinstance(value, DuplicateIndex):
            return {"index": self._index(value)}
        if hasattr(value, "cv_results_"):
            if not hasattr(value, "best_estimator_"):
                raise ValueError(f"Cannot save {where}, a search with no best; use refit=True.")
            return self(value.best_estimator_, f"{where}.best_estimator_")
        if type(value).__name__ in TYPES and type(value) is class_of(type(value).__name__):
            return {"estimator": self._estimator(value, where)}
        raise ValueError(
            f"Cannot save {where}, which is {value!r:.80}. A model's file holds data only: "
            "textsim's estimators and a few of scikit-learn's (see textsim.save), no functions. "
            "Use joblib.dump for this model (it needs a named function in place of a lambda)."
        )

    def _resource(self, value: Resource) -> Any:
        if isinstance(value, ServedNetwork):
            stem = f"{FILES}{len(self.arrays)}"
            files = {f"{stem}.onnx": value.graph, f"{stem}.tokenizer.json": value.tokeniser}
            self.arrays |= {name: np.frombuffer(data, np.uint8) for name, data in files.items()}
            return {"network": [{"array": name} for name in files]}
        if isinstance(value, SubwordTable):
            return {"subwords": self(list(value.arrays.values()))}
        if isinstance(value, WordVectors):
            table = table_of(value)
            return {"vectors": self([pack_words(table.words), table.matrix])}
        return {"lexicon": self(list(lexicon_parts(value)))}

    def _index(self, index: DuplicateIndex) -> dict[str, Any]:
        state = index.__getstate__()
        definitions, artefacts = needs_of_index(index)
        self.definitions.add(definitions)
        self.artefacts |= artefacts
        texts = state.pop("texts")
        lengths = np.array([-1 if text is None else len(text) for text in texts], dtype=np.int32)
        letters = "".join(filter(None, texts)).encode("utf-8", "surrogatepass")
        state |= {"letters": np.frombuffer(letters, np.uint8), "lengths": lengths}
        return {name: self(value, f"the index's {name}") for name, value in state.items()}

    def _estimator(self, estimator: Any, where: str) -> dict[str, Any]:
        name = type(estimator).__name__
        saved, parameters = TYPES[name], estimator.get_params(deep=False)
        if name == "LogisticRegression":
            check_logistic(estimator)
        if saved.parameters:
            # Defaults differ between versions of scikit-learn, so each version supplies its own.
            defaults = inspect.signature(type(estimator)).parameters
            parameters = [
                n
                for n in saved.parameters.split()
                if n in parameters and repr(parameters[n]) != repr(defaults[n].default)
            ]
        state, learned = estimator.__getstate__(), f"{COMMON_STATE} {saved.state}".split()
        if isinstance(estimator, TextEstimator):
            definitions, artefacts = needs_of(estimator)
            self.definitions.add(definitions)
            self.artefacts |= artefacts
        return {
            "type": name,
            "parameters": {n: self(getattr(estimator, n), f"{where}.{n}") for n in parameters},
            "state": {n: self(state[n], f"{where}.{n}") for n in learned if n in state},
        } | ({"requests": self(requests)} if (requests := requests_of(estimator)) else {})


class Decoder:
    """Undoes :class:`Encoder`. It builds only what is named here or in the table of types."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._arrays = arrays
        self._resources: dict[str, Resource] = {}

    def __call__(self, data: Any) -> Any:
        if isinstance(data, list):
            return [self(item) for item in data]
        if not isinstance(data, dict):
            return data
        ((kind, content),) = data.items()
        match kind:
            case "float":
                return float(content)
            case "tuple":
                return tuple(self(content))
            case "slice":
                return slice(*self(content))
            case "dict":
                return dict(self(content))
            case "array":
                return self._arrays[content]
            case "strings" | "objects":
                return np.array(self(content), dtype=str if kind == "strings" else object)
            case "sparse":
                *parts, shape = self(content)
                rows = csr_array(tuple(parts), shape=shape)
                rows.check_format(full_check=True)
                return rows
            case "idf":
                words, weights, unseen = self(content)
                return IdfTable(
                    dict(zip(unpack_words(words), weights.tolist(), strict=True)), unseen
                )
            case "random_state":
                return _random_state(*self(content))
            case "vectors" | "lexicon" | "subwords" | "network":
                if (key := repr(data)) not in self._resources:
                    self._resources[key] = _resource(kind, self(content))
                return self._resources[key]
            case "estimator":
                return self._estimator(content)
            case "index":
                return _index(**{name: self(value) for name, value in content.items()})
        raise Unreadable(f"it holds a value of the unknown kind {kind!r:.60}")

    def _estimator(self, content: dict[str, Any]) -> Any:
        name, parameters = in_present_terms(content["type"], content["parameters"])
        if (saved := TYPES.get(name)) is None:
            raise Unreadable(
                f"it names the unknown type {content['type']!r:.60}; a newer textsim may know it"
            )
        state, accepted = content["state"], inspect.signature(class_of(name)).parameters
        known, learned = saved.parameters.split() or accepted, f"{COMMON_STATE} {saved.state}"
        if strays := (parameters.keys() - known) | (state.keys() - learned.split()):
            raise Unreadable(
                f"it gives {content['type']} the unknown settings {sorted(strays)!r:.200}; "
                "a newer textsim may know them"
            )
        estimator = class_of(name)(**{n: self(v) for n, v in parameters.items() if n in accepted})
        state = {name: self(value) for name, value in state.items()}
        if isinstance(estimator, TextEstimator):
            estimator.__setstate__(state)
        else:
            restore_state(estimator, state)
        restore_requests(estimator, self(content.get("requests", {"dict": []})))
        return estimator


def _resource(kind: str, parts: list[Any]) -> Resource:
    if kind == "network":
        network = ServedNetwork(*(part.tobytes() for part in parts))
        try:
            network.check()
        except ValueError as error:
            raise Unreadable(str(error).replace("The", "its", 1)) from error
        return network
    if kind == "lexicon":
        return lexicon_from_parts(*parts)
    if kind == "subwords":
        if fault := fault_in(table := SubwordTable(*parts)):
            raise Unreadable(f"its sentence vectors have been altered: {fault}")
        return table
    words, matrix = parts
    return WordVectors(unpack_words(words), matrix)


def _index(letters: Array, lengths: Array, **state: Any) -> DuplicateIndex:
    whole = letters.tobytes().decode("utf-8", "surrogatepass")
    stops = np.maximum(lengths, 0).cumsum(dtype=np.int64)
    if stops[-1:].sum() != len(whole) or lengths.max(initial=0) > MAX_TEXT_CHARACTERS:
        raise Unreadable("it has been altered: its texts do not have the lengths that it gives")
    bounds = zip(lengths.tolist(), stops.tolist(), strict=True)
    index = DuplicateIndex.__new__(DuplicateIndex)
    index.__setstate__(state | {"texts": [None if n < 0 else whole[s - n : s] for n, s in bounds]})
    return index


def _random_state(name: Any, keys: Array, position: int, has_gauss: int, gauss: float) -> Any:
    if not 0 <= position <= len(keys):
        raise Unreadable("it has been altered: a random state is out of range")
    random = np.random.RandomState()
    random.set_state((name, keys, position, has_gauss, gauss))
    return random
