"""The models that ``textsim train`` tries, and what it says while it chooses and fits one."""

import time
from typing import Any

import click
import numpy as np
from sklearn.base import clone
from sklearn.frozen import FrozenEstimator

import textsim
import textsim.evaluation._choosing as choosing
from textsim._base.arrays import Array
from textsim._base.cache import clear_caches
from textsim._base.display import text_table
from textsim._base.folds import Folds
from textsim._base.labels import Labels, listed_labels
from textsim._base.validation import Pair
from textsim._cli.options import note
from textsim._estimators.cross_encoder import expected_seconds
from textsim._estimators.deciding import fit_and_hold_out
from textsim._features.judge import JudgeFeatures

_ON_THE_JUDGE = ("ready", "neural")
_FOLDS, _TIMED_SECONDS = 5, 0.2


def trained(
    kind: str | None, data: choosing.Examples, settings: dict[str, Any], n_folds: int | None
) -> Any:
    """Show how the candidates do, and return ``kind`` or else the one to choose, fitted."""
    sample = choosing.sample_rows(data, seed := settings["random_state"])
    some_pairs = data.part(sample).X
    if kind in (None, *_ON_THE_JUDGE) and np.mean(JudgeFeatures().unreadable(some_pairs)) > 0.5:
        note("Most pairs are not in English, and the judge reads nothing else.")
        kind = kind or "fast"
    # The fastest first. The choice goes by this order, so that no clock can change it.
    kinds = ("fast", kind) if kind else ("fast", *_ON_THE_JUDGE)
    models = {name: _candidate(name, data, settings) for name in kinds}
    if kind == "fine-tuned":
        _announce(models[kind], data, n_folds or 1)
        if n_folds is None:
            return _tuned_once(models[kind], models["fast"], data)
    if kind in (None, "ready"):
        note(f"The judge will read {len(sample):,} pairs")
    else:
        # These read every pair in the end, so they may as well be measured on all.
        sample = np.arange(len(data.y))

    trials = {}
    if n_folds != 0:
        folds = choosing.folds_testing(sample, data, max(n_folds or _FOLDS, 2), seed)
        trials = _compared(f"{len(folds)}-fold cross-validation", models, data, folds, sample)
    ranking = choosing.ranked(trials, balanced=bool(settings.get("class_weight"))) if trials else {}
    close = (name for name, (_, verdict) in ranking.items() if verdict != choosing.WORSE)
    chosen = kind or next(close, "ready")
    if chosen == "neural" and (left := len(data.y) - len(sample)):
        note(f"The neural model is clearly the best. Judging the other {left:,} pairs")
    # The ready model has only a few numbers to learn.
    model = (data.part(sample) if chosen == "ready" else data).teach(models[chosen])

    if trials:
        # Timing empties the caches, so it comes after the last fit.
        speeds = {name: _pairs_a_second(own.model, some_pairs) for name, own in trials.items()}
        rows = [[n, f"{loss:.3f}", how, f"{speeds[n]:,.0f}"] for n, (loss, how) in ranking.items()]
        loss_name = "squared error" if data.are_rated else "log-loss"
        click.echo("\n" + text_table(["model", loss_name, "verdict", "pairs a CPU second"], rows))
        unsaid = np.setdiff1d(trials[chosen].truth, trials[chosen].predictions).tolist()
        if unsaid and not data.are_rated:
            note(f"Warning: {chosen} never predicted {listed_labels(unsaid)}. Try --balanced.")
    if kind is None:
        why = (
            "the fastest that is not clearly worse than the best" if trials else "as labels are few"
        )
        click.echo(f"Chose {chosen}, {why}. For another, give --kind.")
    return _unconfigured(model)


def _candidate(kind: str, data: choosing.Examples, settings: dict[str, Any]) -> Any:
    if kind == "fine-tuned":
        return textsim.CrossEncoderClassifier(**settings)
    if kind != "ready":
        learner = textsim.PairRegressor if data.are_rated else textsim.PairClassifier
        return learner(neural=kind == "neural", **settings)
    is_three_way = settings["task"] == "entailment" and Labels(data.y).kind == "three-way"
    name = "similarity" if data.are_rated else "inference" if is_three_way else settings["task"]
    ready = clone(textsim.load_pretrained(name))
    ready.features.set_params(n_jobs=settings["n_jobs"], progress=True)
    return ready.set_params(**settings | {"task": ready.task})


def _compared(
    title: str, models: dict[str, Any], data: choosing.Examples, folds: Folds, judged: Array
) -> dict[str, choosing.Trial]:
    """Print the figures of the baselines and the models. The judge reads only ``judged``."""
    if not folds:
        click.echo("Not cross-validated: that takes four pairs each of two labels, or ten ratings.")
        return {}
    smaller = [(np.intersect1d(seen, judged), unseen) for seen, unseen in folds]
    trials = {
        name: choosing.cross_validate(name, own, data, smaller if name in _ON_THE_JUDGE else folds)
        for name, own in (choosing.baselines(data) | models).items()
    }
    click.echo(choosing.figures_table(title, trials, getattr(models["fast"], "pos_label", None)))
    return {name: trials[name] for name in models}


def _tuned_once(network: Any, fast: Any, data: choosing.Examples) -> Any:
    """Fit a network, and compare it with the others on the pairs that only calibrated it."""
    held = fit_and_hold_out(network, data.X, data.y, None, data.names).rows
    rest = np.setdiff1d(np.arange(len(data.y)), held)
    folds = [(rest, held)] if np.unique(data.y[rest], return_counts=True)[1].min() > 1 else []
    models = {"fast": fast, "fine-tuned": FrozenEstimator(network)}
    _compared(f"{len(held):,} held-out pairs", models, data, folds, rest)
    return _unconfigured(network)


def _unconfigured(model: Any) -> Any:
    """Take this run's workers and progress bars out of a model and its features."""
    usual = {"n_jobs": None, "progress": False}
    leaves = {name: name.rpartition("__")[2] for name in model.get_params()}
    return model.set_params(**{name: usual[leaf] for name, leaf in leaves.items() if leaf in usual})


def _pairs_a_second(model: Any, X: list[Pair]) -> float:
    """Time a model on pairs that no cache holds, in batches that grow until the time tells."""
    _unconfigured(model)
    clear_caches()
    done, seconds, fastest = 0, 0.0, 0.0
    while seconds < _TIMED_SECONDS and (batch := X[done : 5 * done + 4]):
        start = time.process_time()
        done += len(model.predict(batch))
        # Windows counts processor time in steps of this size.
        seconds = max(time.process_time() - start, 1 / 64)
        fastest = max(fastest, len(batch) / seconds)
    return fastest


def _announce(network: Any, data: choosing.Examples, n_fits: int) -> None:
    seconds, device = expected_seconds(network, data.X, data.y)
    minutes = seconds * n_fits / 60
    wait = f"{minutes / 60:.0f} hours" if minutes > 120 else f"{minutes:.1f} minutes"
    click.echo(f"Fine-tuning {network.model} on {device}: expect about {wait}")
