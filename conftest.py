"""Fixtures for the tests and the doctests alike."""

import os

import pytest

# Collecting doctests imports every module, and some of these need the neural extra.
collect_ignore = ["textsim/_networks"]


@pytest.fixture(autouse=True)
def _own_folders(tmp_path, monkeypatch):
    """Keep every test's files, and its cache, out of the checkout and the home folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TEXTSIM_CACHE", str(tmp_path / ".cache"))


def pytest_configure():
    os.environ.setdefault("MPLBACKEND", "Agg")
