"""A pretrained network, fine-tuned with torch and then served without it."""

import math
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy.special import log_softmax, softmax
from sklearn.base import clone

from textsim._base.arrays import Array
from textsim._base.files import StrPath
from textsim._base.folds import held_out_rows, seed_from
from textsim._base.targets import class_weighted, may_be_recoded
from textsim._base.validation import Pair, check_choice, check_count
from textsim._estimators.calibration import fit_cautious_calibration
from textsim._estimators.deciding import Decider, HeldOut, Labelled, looks_reversed
from textsim._features.base import TextEstimator, check_fitted
from textsim._features.default import DIRECTIONS, in_task_order
from textsim._features.neural import CROSS_ENCODER
from textsim._features.passages import as_judged, passage_artefacts
from textsim._networks.served import ALIKE, ServedNetwork, encode, is_cut, warn_of_cuts
from textsim._networks.sources import trainable_source

if TYPE_CHECKING:
    from textsim._networks.trainable import Trainable
    from textsim._networks.tuning import Examples, Recipe

# The default number of epochs gives about this many steps, within these bounds.
_STEPS, _EPOCHS = 150, (2, 6)
# The default rate, up to this width. A wider network needs smaller steps.
_RATE, _WIDTH = 5e-5, 384
_PAIRS_COMPARED, _LONG_PAIRS_COMPARED, _MOST_DRIFT = 24, 8, 0.08
_PAIRS_WORTH_A_TRIAL = 1000


class _Plan(NamedTuple):
    network: "Trainable"
    examples: "Examples"
    recipe: "Recipe"
    revision: str | None
    held_out: Array
    weights: Array


class CrossEncoderClassifier(Decider, TextEstimator):
    """Fine-tune a network that reads both texts together. Slower, and more accurate.

    Fitting needs the ``neural`` extra. It ends by turning the network into an int8 ONNX graph,
    which makes every prediction, so a saved or pickled model needs no extra.
    Some pairs, about a tenth, are kept from the network and calibrate it.

    Parameters
    ----------
    task : {"paraphrase", "entailment"}, default "paraphrase"
        As in :class:`PairClassifier`: exactly symmetric, or judged against the evidence.
    model : str or path, default "cross-encoder/nli-deberta-v3-xsmall"
        A Hugging Face name, or a folder: a cross-encoder, or a plain encoder such as BERT.
    revision : str, optional
        A branch, tag or commit of the model.
    n_epochs : int, optional
        The default is 2, and up to 6 for few pairs. 0 only calibrates a classifier as it is.
    learning_rate : float, optional
        The default is 5e-5, and less for a network that is wider than the default one.
    batch_size : int, default 16
    threshold, pos_label, class_weight
        As in :class:`PairClassifier`.
    device : str, optional
        For fitting, such as "cpu" or "cuda". The default is a GPU if there is one.
    n_jobs : int, optional
        Threads for predicting. The default is one for each core.
    progress : bool, default True
        Show progress bars, on a terminal or in a notebook.
    random_state : int, RandomState or None
        The same seed gives the same model on the same machine.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    threshold_ : float
    revision_ : str or None
        The commit of the model that ``fit`` started from.

    See Also
    --------
    CascadeClassifier : Runs the network only where a fast model is unsure.
    load_pretrained : Networks that need no training.

    Examples
    --------
    >>> X = [("a big car", "a large automobile"), ("they began", "they started"),
    ...      ("a big car", "green tea"), ("they began", "prices fell")] * 3
    >>> model = CrossEncoderClassifier(n_epochs=1, random_state=0)
    >>> model = model.fit(X, ["same", "same", "other", "other"] * 3)  # doctest: +SKIP
    >>> model.predict([("a small boat", "a little boat")]).tolist()  # doctest: +SKIP
    ['same']
    """

    network_: ServedNetwork
    # The class of each of the network's outputs.
    _owners: Array
    # An untuned network knows only entailment, so it reads a paraphrase both ways. This is the
    # class of equal texts, and the way that gives it less decides.
    _alike: int | None

    def __init__(
        self,
        task: str = "paraphrase",
        *,
        model: StrPath = CROSS_ENCODER,
        revision: str | None = None,
        n_epochs: int | None = None,
        learning_rate: float | None = None,
        batch_size: int = 16,
        threshold: float | str = 0.5,
        pos_label: Any = None,
        class_weight: dict[Any, float] | str | None = None,
        device: str | None = None,
        n_jobs: int | None = None,
        progress: bool = True,
        random_state: Any = None,
    ) -> None:
        self.task = task
        self.model = model
        self.revision = revision
        self.n_epochs = n_epochs
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.threshold = threshold
        self.pos_label = pos_label
        self.class_weight = class_weight
        self.device = device
        self.n_jobs = n_jobs
        self.progress = progress
        self.random_state = random_state

    def _artefacts(self) -> set[str]:
        return passage_artefacts(self.task, self._definitions)

    def _fit(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> HeldOut:
        may_be_reversed = self.threshold != 0.5 and may_be_recoded(y, self.pos_label)
        data, seed = self._start(X, y, sample_weight, groups), seed_from(self.random_state)
        with self._planned(data, seed) as plan:
            from textsim._networks.tuning import fine_tune

            network, rows = plan.network, plan.held_out
            cuts = [is_cut(pair, encode(network.tokeniser, pair)) for pair in plan.examples.pairs]
            warn_of_cuts(plan.examples.pairs, cuts)
            network.share_outputs(*plan.examples)
            if plan.recipe.n_epochs:
                fine_tune(network, plan.examples, plan.recipe, seed, self.progress)
            pairs = [data.rows[row] for row in rows]
            served = network.served()
            _warn_of_drift(network, served, in_task_order(pairs, self.task))
        self._adopt(served, network.owners)
        scores, codes, weights = self._scores(served, pairs), data.codes[rows], plan.weights[rows]
        self.classes_, self.revision_ = data.classes, plan.revision
        self.slopes_, self.offsets_ = fit_cautious_calibration(scores, codes, weights)
        self._positive_is_doubtful = may_be_reversed and looks_reversed(data.rows, data.y)
        self._fit_threshold(logits := scores * self.slopes_ + self.offsets_, codes, weights)
        self.network_ = served
        return HeldOut(rows, logits)

    def _adopt(self, network: ServedNetwork, owners: Array) -> None:
        self._owners, self._alike = owners, None
        if self.task == "paraphrase" and self.n_epochs == 0:
            self._alike = int(owners[network.scores([ALIKE]).argmax()])

    def _start(self, X: Any, y: Any, sample_weight: Any, groups: Any) -> Labelled:
        self.__dict__.pop("network_", None)
        check_choice("task", self.task, DIRECTIONS)
        check_count("batch_size", self.batch_size)
        if self.n_epochs is not None:
            check_count("n_epochs", self.n_epochs, minimum=0)
        rate = _RATE if self.learning_rate is None else self.learning_rate
        if not (isinstance(rate, Real) and 0 < rate < 1):
            raise ValueError(f"learning_rate must be between 0 and 1, such as 5e-5; got {rate!r}.")
        pairs = as_judged(self, self._read_pairs(X, fitting=True))
        return self._labelled(pairs, y, sample_weight, groups)

    @contextmanager
    def _planned(self, data: Labelled, seed: int) -> Iterator[_Plan]:
        """Open the network under the seed, and split the pairs."""
        weights = class_weighted(data.weights, self.class_weight, data.classes, data.codes)
        share = 1 if self.n_epochs == 0 else None
        held_out = held_out_rows(data.codes, data.groups, seed, share=share)
        rows = np.random.default_rng(seed).permutation(len(weights))
        rows = rows if self.n_epochs == 0 else rows[~np.isin(rows, held_out)]
        wanted = math.ceil(_STEPS * self.batch_size / len(rows))
        n_epochs = int(np.clip(wanted, *_EPOCHS)) if self.n_epochs is None else self.n_epochs
        source = trainable_source(self.model, self.revision)
        from textsim._networks import trainable, tuning

        device = tuning.choose_device(self.device)
        examples = tuning.Examples([data.rows[n] for n in rows], data.codes[rows], weights[rows])
        with tuning.seeded(seed):
            network = trainable.Trainable(source, len(data.classes))
            if network.is_new and not n_epochs:
                raise ValueError(
                    f"n_epochs=0 needs a classifier with an output for each of the "
                    f"{len(data.classes)} labels, but {self.model} would get a new, random head. "
                    "Leave n_epochs out to train it, or give a reranker to CrossEncoderScores."
                )
            rate = float(self.learning_rate or _RATE * min(_WIDTH / network.width, 1))
            recipe = tuning.Recipe(n_epochs, rate, self.batch_size, self.task == "paraphrase")
            if n_epochs * len(rows) > _PAIRS_WORTH_A_TRIAL:
                # Better to learn now than in an hour that this design cannot be served.
                network.traced()
            yield _Plan(network.to(device), examples, recipe, source.revision, held_out, weights)

    def _scores(self, network: ServedNetwork, pairs: Sequence[Pair]) -> Array:
        pairs = list(in_task_order(pairs, self.task))
        if self._alike is not None:
            pairs += [(second, first) for first, second in pairs]
        outputs = log_softmax(network.scores(pairs, self.n_jobs, self.progress), axis=1)
        owned = (outputs[:, self._owners == own] for own in np.unique(self._owners))
        scores = np.column_stack([np.logaddexp.reduce(own, axis=1) for own in owned])
        if self._alike is not None:
            one, other = np.split(scores, 2)
            scores = np.where((one <= other)[:, [self._alike]], one, other)
        centred: Array = scores - scores.mean(axis=1, keepdims=True)
        return centred

    def _logits(self, X: Any) -> Array:
        check_fitted(self, "network_", ", or use textsim.load_pretrained")
        if not (pairs := as_judged(self, self._read_pairs(X))):
            return np.empty((0, len(self.classes_)))
        logits: Array = self._scores(self.network_, pairs) * self.slopes_ + self.offsets_
        return logits


def _warn_of_drift(network: "Trainable", served: ServedNetwork, pairs: Sequence[Pair]) -> None:
    def drift_on(sample: Sequence[Pair]) -> float:
        exact, rounded = (softmax(own.scores(sample), axis=1) for own in (network, served))
        return float(np.abs(exact - rounded).max(axis=1).mean())

    longest = sorted(pairs, key=lambda pair: sum(map(len, pair)))[-_LONG_PAIRS_COMPARED:]
    if not (drift := max(drift_on(pairs[:_PAIRS_COMPARED]), drift_on(longest))) <= _MOST_DRIFT:
        warnings.warn(
            f"In int8 this network's probabilities move by {drift:.2f} on average, where most "
            "move by 0.01. Check its accuracy, or choose another model.",
            stacklevel=4,
        )


def expected_seconds(model: CrossEncoderClassifier, X: Any, y: Any) -> tuple[float, str]:
    """Return about how long ``fit`` will take, from a few timed steps, and on which device."""
    model, start = clone(model), time.perf_counter()
    with model._planned(model._start(X, y, None, None), 0) as plan:
        from textsim._networks.tuning import seconds_to_tune

        # Exporting takes about as long as opening did.
        seconds = 2 * (time.perf_counter() - start)
        seconds += seconds_to_tune(plan.network, plan.examples, plan.recipe)
        return seconds, str(plan.network.device.type)
