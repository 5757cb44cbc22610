import hashlib
import json
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from textsim._base.artefacts import EXAMPLE_PAIRS, shipped_path
from textsim.datasets import read_pairs

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"
EXAMPLE = shipped_path(EXAMPLE_PAIRS)
DATA_HOME = Path(os.environ["TEXTSIM_DATA"]).resolve() if os.environ.get("TEXTSIM_DATA") else None

ODD_TEXTS = [
    "",
    " ",
    "...",
    "the of",
    "Привет мир",
    "你好",
    "🙂",
    "1,200",
    "a\0b",
    "\ud800",
    "n't",
    "x" * 300,
]
_WORDS = """the a dog cats car automobile bought sells not never big small quickly 3 three 1,200
    Paris was is by river bank ran running saw zzzq hot cold , . ? well-known can't to from"""


def require(condition, reason, *, switch="TEXTSIM_REQUIRE_CORPORA"):
    """Skip a test that cannot run, unless the environment says that it must."""
    if not condition:
        (pytest.fail if os.environ.get(switch) else pytest.skip)(reason)


def labelled_pairs():
    return read_pairs(EXAMPLE)


def random_texts(count, seed=0, longest=12):
    rng = random.Random(seed)
    return [" ".join(rng.choices(_WORDS.split(), k=rng.randint(1, longest))) for _ in range(count)]


def random_pairs(count, seed=0):
    texts = random_texts(2 * count, seed) + 2 * ODD_TEXTS
    random.Random(seed).shuffle(texts)
    return list(zip(texts[::2], texts[1::2], strict=True))


def python_environment(**variables):
    return (
        os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), str(ROOT / "tests")])} | variables
    )


def run_python(*arguments, **options):
    options = {"capture_output": True, "env": python_environment(), "timeout": 300} | options
    return subprocess.run([sys.executable, *map(str, arguments)], check=False, **options)


def python_output(code, *arguments):
    result = run_python("-c", code, *arguments, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def rewrite(name, change, *, seal):
    """Change the members of a good model. Sealing mends the checksums, as a forger would."""
    with zipfile.ZipFile(DATA / name) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    members |= change(members)
    if seal:
        del members["checksums.json"]
        members["checksums.json"] = json.dumps(
            {n: hashlib.sha256(d).hexdigest() for n, d in members.items()}
        )
    with zipfile.ZipFile("bad.textsim", "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)
