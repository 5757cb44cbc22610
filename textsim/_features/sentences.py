"""A vector for each text, from a table of subwords."""

from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import TransformerMixin

from textsim._base.arrays import Array, slices_within
from textsim._base.files import StrPath
from textsim._base.validation import check_texts
from textsim._features.base import TextEstimator
from textsim._vectors.folders import read_folder
from textsim._vectors.subwords import HoldsSubwords, SubwordTable, shipped_subwords

_CHARACTERS_AT_ONCE = 2_000_000


class SentenceVectors(HoldsSubwords, TransformerMixin, TextEstimator):  # type: ignore[misc]
    """Turn each text into a vector of length 1: the sum of its subwords' vectors.

    It learns nothing, so it needs no fitting. Word order plays no part, and no text is cut. A text
    with no known subword gives zeros. As a ``metric=``, it scores two texts by their cosine.

    Parameters
    ----------
    table : optional
        What :meth:`load` read. The default is the shipped English table.

    See Also
    --------
    similarity : With ``metric="meaning"``, a better score than the cosine.

    Examples
    --------
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.pipeline import make_pipeline
    >>> texts, intents = ["I lost my card", "What is the exchange rate?"], ["card", "rates"]
    >>> router = make_pipeline(SentenceVectors(), LogisticRegression()).fit(texts, intents)
    >>> router.predict(["My wallet was stolen"]).tolist()
    ['card']
    """

    def __init__(self, table: Any = None) -> None:
        self.table = table

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        """Read a model2vec model, or a StaticEmbedding of sentence-transformers, from its folder.

        The table is held in memory, and goes into any model that is saved with it.
        """
        return cls(read_folder(Path(folder).expanduser()))

    def _subwords(self) -> SubwordTable:
        if self.table is None:
            return shipped_subwords(self._definitions.sentence_vectors)
        if not isinstance(self.table, SubwordTable):
            raise ValueError(
                "table must be None, or come from SentenceVectors.load(folder); "
                f"got {self.table!r:.80}."
            )
        return self.table

    def _artefacts(self) -> set[str]:
        name = self._definitions.sentence_vectors
        return {name} if name and self.table is None else set()

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the texts. Nothing is learned."""
        self._start_fit(X, len(_texts(X)), None)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Array:
        """Return the vectors of ``X``."""
        texts = _texts(X)
        self._start_fit(X, len(texts), None)
        return self._vectors(texts)

    def transform(self, X: Any) -> Array:
        """Return a float32 row for each text of ``X``: a sequence of strings, or one column."""
        return self._vectors(_texts(X))

    def _vectors(self, texts: list[str]) -> Array:
        table = self._subwords()
        vectors = np.empty((len(texts), table.dimension), dtype=np.float32)
        costs = np.array([len(text) + 100 for text in texts])
        for rows in slices_within(costs, _CHARACTERS_AT_ONCE):
            vectors[rows] = table.vectors(texts[rows])
        return vectors

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Return the names of the columns."""
        return np.array([f"vector{n}" for n in range(self._subwords().dimension)], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit, tags.input_tags.one_d_array = False, True
        tags.transformer_tags.preserves_dtype = []
        return tags


def _texts(X: Any) -> list[str]:
    is_column = getattr(X, "shape", ())[1:] == (1,)
    return check_texts(np.asarray(X)[:, 0] if is_column else X, "X")
