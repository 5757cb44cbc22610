"""Ji and Eisenstein's TF-KLD (2013) as a cross-fitted feature: a candidate in ``ablation.py``."""

import numpy as np
from scipy.special import rel_entr
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import normalize


class TfKld(TransformerMixin, BaseEstimator):
    """Weigh terms by how well sharing them predicts the label, factorise, and compare."""

    def __init__(self, n_components=100):
        self.n_components = n_components

    def fit(self, X, y):
        y = np.asarray(y)
        self.terms_ = CountVectorizer(ngram_range=(1, 2), binary=True, min_df=2)
        present = self.terms_.fit_transform([text for pair in X for text in pair])
        shared, either = present[::2].multiply(present[1::2]).tocsr(), present[::2] + present[1::2]
        p, q = (
            (2 * shared[y == label].sum(axis=0).A1 + 0.5) / (either[y == label].sum(axis=0).A1 + 1)
            for label in (1, 0)
        )
        self.weights_ = rel_entr(p, q) + rel_entr(1 - p, 1 - q)
        self.factors_ = TruncatedSVD(self.n_components, n_iter=3, random_state=0)
        self.factors_.fit(self._weighted(X))
        self.learner_ = LogisticRegression(max_iter=300).fit(self._compare(X)[0], y)
        return self

    def _weighted(self, X):
        present = self.terms_.transform([text for pair in X for text in pair])
        return normalize(present.multiply(self.weights_).tocsr())

    def _compare(self, X):
        weighted = self._weighted(X)
        latent = normalize(self.factors_.transform(weighted))
        first, second = latent[::2], latent[1::2]
        cosines = [
            (first * second).sum(axis=1),
            weighted[::2].multiply(weighted[1::2]).sum(axis=1).A1,
        ]
        return np.hstack([first + second, np.abs(first - second)]), cosines

    def transform(self, X):
        latent, cosines = self._compare(X)
        return np.column_stack([self.learner_.decision_function(latent), *cosines])

    def fit_transform(self, X, y):
        # It sees the labels, so each training row comes from a fit that did not see that row.
        y, rows = np.asarray(y), np.empty((len(X), 3))
        for seen, unseen in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
            fitted = clone(self).fit([X[i] for i in seen], y[seen])
            rows[unseen] = fitted.transform([X[i] for i in unseen])
        self.fit(X, y)
        return rows
