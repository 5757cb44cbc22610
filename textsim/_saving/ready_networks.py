"""The network that needs no training. It is downloaded, converted once, and kept in the cache."""

from contextlib import suppress
from typing import Any, NamedTuple

from textsim._base.artefacts import shipped_path
from textsim._base.cache import load_once
from textsim._base.files import cache_folder
from textsim._base.validation import check_choice
from textsim._classifiers.cascade import CascadeClassifier, ready_cascade
from textsim._classifiers.cross_encoder import CrossEncoderClassifier, ready_encoder
from textsim._networks.served import ServedNetwork
from textsim._networks.sources import trainable_source
from textsim._saving.models import load, save

NETWORK, COMMIT = "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
# A change of the network, or of how it is converted, needs a new name.
_CONVERTED = "inference-1.textsim"
# The label of each of the network's outputs.
LABELS: dict[str, tuple[Any, ...]] = {
    "paraphrase": (0, 1, 0),
    "entailment": (0, 1, 0),
    "inference": ("contradiction", "entailment", "neutral"),
}


class _Mixture(NamedTuple):
    shipped: str
    # Of the shipped model and of the network, and what is added to their log-odds.
    weights: tuple[float, float]
    offset: float
    # The shipped model's log-odds, without their sign: the least, the quartiles and the greatest.
    margins: tuple[float, ...]


# These constants are from models/scripts/calibrate_network.py.
SLOPE = 0.39
# The network alone can take $5 for €5, misses reorderings, and gives much the same "no" whether
# one fact is missing or all of them are. The shipped models see those.
_MIXTURES = {
    "paraphrase": _Mixture("paraphrase-2", (0.76, 0.97), 2.8, (0, 0.5, 1.2, 2.5, 12.6)),
    "entailment": _Mixture("entailment-2", (0.36, 0.84), 0.87, (0, 0.9, 1.8, 2.8, 8.4)),
}


def ready_network(name: str) -> CascadeClassifier | CrossEncoderClassifier:
    network = _read_as(check_choice("task", name, LABELS), _network())
    if name not in _MIXTURES:
        return network
    shipped, weights, offset, margins = _MIXTURES[name]
    return ready_cascade(
        load(shipped_path(f"{shipped}.textsim")), network, weights, offset, margins
    )


def _read_as(name: str, network: ServedNetwork) -> CrossEncoderClassifier:
    task = "entailment" if name == "inference" else name
    model = CrossEncoderClassifier(task, model=NETWORK, revision=COMMIT, n_epochs=0)
    return ready_encoder(model, network, LABELS[name], SLOPE)


@load_once
def _network() -> ServedNetwork:
    path = cache_folder() / "networks" / _CONVERTED
    # A copy that is missing or damaged is made again.
    with suppress(OSError, ValueError, ImportError):
        network: ServedNetwork = load(path).network_
        return network
    try:
        source = trainable_source(NETWORK, COMMIT)
        from textsim._networks.trainable import Trainable

        network = Trainable(source, 3).served()
    except OSError as error:
        raise OSError(
            f"Cannot fetch {NETWORK} ({error.__cause__ or error!r:.150}). Check the network. To "
            "work offline, call load_pretrained elsewhere, write the model with textsim.save, "
            "and open that file here with textsim.load."
        ) from error
    # A read-only or full cache costs time only.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        save(_read_as("inference", network), path)
    return network
