"""Importing the packages that only some features need."""

import importlib
from typing import Any


def import_extra(module: str, *, extra: str, purpose: str) -> Any:
    """Import ``module``, or raise an error that gives the install command."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs {module.partition('.')[0]}, which could not be imported ({error}). "
            f'Install the {extra} extra: in the textsim checkout, run pip install ".[{extra}]"'
        ) from error
