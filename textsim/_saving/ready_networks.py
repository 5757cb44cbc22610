"""The network that needs no training. It is downloaded, converted once, and kept in the cache."""

from contextlib import suppress
from typing import Any, NamedTuple

from textsim._base.cache import load_once
from textsim._base.files import cache_folder
from textsim._base.validation import check_choice
from textsim._classifiers.cross_encoder import CrossEncoderClassifier, ready_made
from textsim._networks.served import ServedNetwork
from textsim._networks.sources import trainable_source
from textsim._saving.models import load, save

NETWORK, COMMIT = "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
# A change of the network, or of how it is converted, needs a new name.
_CONVERTED = "inference-1.textsim"


class _Reading(NamedTuple):
    task: str
    # For each of the network's outputs.
    labels: tuple[Any, ...]
    # From models/scripts/calibrate_network.py. The offsets are in the order of the sorted labels.
    slope: float
    offsets: tuple[float, ...]
    # The network gives much the same "no" whether one fact is missing or all of them are.
    coverage: tuple[float, ...] | None = None


READINGS = {
    "paraphrase": _Reading("paraphrase", (0, 1, 0), 0.31, (0.59, -0.59), (-1.5, 1.5)),
    "entailment": _Reading("entailment", (0, 1, 0), 0.42, (0.99, -0.99), (-1.5, 1.5)),
    "inference": _Reading(
        "entailment", ("contradiction", "entailment", "neutral"), 0.38, (0.0, 0.0, 0.0)
    ),
}


def ready_network(name: str) -> CrossEncoderClassifier:
    return _read_as(check_choice("task", name, READINGS), _network())


def _read_as(name: str, network: ServedNetwork) -> CrossEncoderClassifier:
    task, labels, slope, offsets, coverage = READINGS[name]
    model = CrossEncoderClassifier(task, model=NETWORK, revision=COMMIT, n_epochs=0)
    return ready_made(model, network, labels, slope, offsets, coverage)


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
