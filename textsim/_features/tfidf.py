"""The vector-space baselines: tf.idf cosine, and latent semantic analysis."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, count
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textsim._base.arrays import Array, row_cosines
from textsim._base.artefacts import checksum_arrays
from textsim._base.validation import Pair, check_count
from textsim._features.base import PairTransformer, check_fitted
from textsim._text.analysis import Analyser
from textsim._text.idf import IdfTable, fit_idf


class TfidfCosine(PairTransformer):
    """The cosine between two texts' tf.idf vectors or, with ``n_components``, their LSA vectors.

    Terms are tokens without case, not lemmas. A term unseen in training counts as the rarest,
    or for LSA not at all. Texts with the same terms score 1, and negative cosines count as 0.

    Parameters
    ----------
    n_components : int, optional
        Project on this many singular vectors of the training texts, or on as many as there are.
    n_jobs, progress
        As in :class:`SemanticSimilarity`.

    Attributes
    ----------
    idf_ : mapping
        Each training term's idf.
    components_ : ndarray of shape (n_terms, n_components) or None
        Each term's LSA vector, in the order of ``idf_``.

    Examples
    --------
    >>> pairs = [("red wine", "Wine, red!"), ("red wine", "green tea")]
    >>> TfidfCosine().fit_transform(pairs)
    array([[1.],
           [0.]])
    """

    def __init__(
        self, *, n_components: int | None = None, n_jobs: int | None = None, progress: bool = False
    ) -> None:
        self.n_components = n_components
        self.n_jobs = n_jobs
        self.progress = progress

    def _needs_fit(self) -> bool:
        return True

    def _names(self) -> list[str]:
        if self.n_components is None:
            return ["tfidf"]
        check_count("n_components", self.n_components)
        return ["lsa"]

    def _learn(self, pairs: Sequence[Pair]) -> None:
        analyser, size = self._analyser(), self.n_components
        self.idf_ = fit_idf(pairs, analyser.terms, (analyser.key, "terms"))
        self.components_ = (
            None if size is None else _singular_vectors(pairs, analyser, self.idf_, size)
        )

    def _rows(self, pairs: Sequence[Pair]) -> Array:
        check_fitted(self, "idf_")
        basis = self.components_
        # The idf and a few rows tell bases apart; hashing all would cost milliseconds a call.
        sample = {} if basis is None else {"rows": basis[:: 1 + len(basis) // 64]}
        analyser = self._analyser()
        key = ("tfidf", analyser.key, self.idf_.digest, checksum_arrays(sample))
        return self._compute(
            partial(_cosines, analyser=analyser, idf=self.idf_, basis=basis), pairs, key
        )


def _matrix(texts: Sequence[str], analyser: Analyser, idf: IdfTable) -> tuple[Any, list[str]]:
    """Return the tf.idf matrix and its terms, sorted so that no sum depends on the batch."""
    rows = analyser.terms(texts)
    terms = sorted(set(chain.from_iterable(rows)))
    numbers = dict(zip(terms, count()))
    columns = np.fromiter(map(numbers.__getitem__, chain.from_iterable(rows)), np.intp)
    owners = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    matrix = csr_array((np.ones(len(columns)), (owners, columns)), shape=(len(rows), len(terms)))
    matrix.data *= idf.of(terms)[matrix.indices]
    return matrix, terms


def _singular_vectors(pairs: Sequence[Pair], analyser: Analyser, idf: IdfTable, size: int) -> Array:
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    matrix, terms = _matrix(list(dict.fromkeys(chain.from_iterable(pairs))), analyser, idf)
    if not terms:
        raise ValueError("Every training text is empty; LSA needs words to learn from.")
    _, _, basis = randomized_svd(normalize(matrix), min(size, *matrix.shape), random_state=0)
    return np.ascontiguousarray(basis.T)


def _cosines(
    pairs: Sequence[Pair], analyser: Analyser, idf: IdfTable, basis: Array | None
) -> Array:
    matrix, terms = _matrix(list(chain.from_iterable(pairs)), analyser, idf)
    first, second = matrix[::2], matrix[1::2]
    equal = np.diff((first != second).indptr) == 0
    if basis is not None:
        rows = np.array([idf.positions.get(term, -1) for term in terms], dtype=np.intp)
        vectors = np.where(rows[:, None] < 0, 0.0, basis[rows])
        first, second = first @ vectors, second @ vectors
    cosines = np.clip(row_cosines(first, second), 0, 1)
    return np.where(equal, 1.0, cosines)[:, None]
