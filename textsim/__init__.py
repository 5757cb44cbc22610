"""Paraphrase and entailment detection for scikit-learn: fast, offline and explainable.

The public interface is this module's names, :mod:`textsim.datasets` and :mod:`textsim.evaluation`.
"""

import os

import lazy_loader

# ONNX Runtime reports to its maker unless this is set when it is first imported. This line runs
# before any module of ours, in a worker too, and so before the libraries that import it for us.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

# Names are imported on first use, so that `textsim --help` does not wait for scikit-learn.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
