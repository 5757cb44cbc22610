"""Install the wheel, the sdist and a git URL away from the checkout, and use each in isolation.

Usage: ``python .ci/check_packages.py UV FOLDER``. Then, with the ``neural`` extra,
``python .ci/check_packages.py UV FOLDER --serve`` trains a network and serves it from that wheel.
"""

import json
import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MAX_WHEEL_BYTES = 35_000_000
# Permissions do not bind root, so the interpreter itself refuses the network and the home folder.
GUARD = """
import os, sys

def guard(event, details):
    writes = event == "os.mkdir" or (event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR))
    if event in ("socket.connect", "socket.getaddrinfo") or (
        writes and str(details[0]).startswith(os.environ["HOME"])
    ):
        print("Forbidden:", event, details, file=sys.stderr, flush=True)
        os._exit(3)

sys.addaudithook(guard)
"""
PROGRAM = """
import textsim
model = textsim.load("mine.textsim")
textsim.save(model, "copy.textsim")
assert textsim.load("copy.textsim").predict([("A dog", "Green tea is hot")])[0] == "different"
assert "site-packages" in textsim.__file__
assert textsim.load_pretrained("entailment").predict([("I own a poodle", "I own a dog")])[0] == 1
assert textsim.compare("Turn it on", "Turn it off").differences == ("opposites: on, off",)
assert textsim.check_support("It rains. We stay in.", "It rains.")[0].probability > 0.5
try:
    textsim.load_pretrained("paraphrase-1")
except FileNotFoundError as error:
    assert "repository" in str(error)
else:
    raise AssertionError("A non-commercial model is installed")
"""
SERVING = """
import importlib.util, json, pathlib, textsim
assert not any(map(importlib.util.find_spec, ("torch", "transformers", "onnx")))
pairs, chances = json.loads(pathlib.Path("expected.json").read_text())
assert abs(textsim.load("network.textsim").predict_proba(pairs) - chances).max() < 0.05
"""


def install(uv, name, requirement, folder):
    """Return a new environment's working folder, and a function that runs its programs offline."""
    work, home, environment = (folder / name / part for part in ("work", "home", "environment"))
    work.mkdir(parents=True)
    home.mkdir(mode=0o555)
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, environment], check=True)
    subprocess.run(
        [uv, "pip", "install", "-q", "--python", environment, requirement], check=True, cwd=work
    )
    (work / "guard").mkdir()
    (work / "guard" / "sitecustomize.py").write_text(GUARD)
    (work / "new.csv").write_text("text1,text2\nA café,A café\n", encoding="utf-8")
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    bare = {"HOME": str(home), "PYTHONPATH": str(work / "guard"), "LC_ALL": "C", "PYTHONUTF8": "0"}

    def run(program, *arguments):
        command = [programs / program, *arguments]
        return subprocess.run(
            command, check=True, cwd=work, env=bare, stdout=subprocess.PIPE
        ).stdout

    return work, run


def check(uv, name, requirement, folder):
    _, run = install(uv, name, requirement, folder)
    assert run("textsim", "compare", "The shop is shut", "The store is closed").startswith(b"para")
    run("textsim", "train", "example", "-o", "mine.textsim")
    assert "A café,duplicate".encode() in run("textsim", "predict", "mine.textsim", "new.csv")
    run("python", "-c", PROGRAM)
    print(f"The {name} installs and works offline")


def serve(uv, folder):
    import textsim
    from textsim._base.artefacts import EXAMPLE_PAIRS, shipped_path

    (wheel,) = folder.glob("dist/*.whl")
    work, run = install(uv, "onnx extra", f"{wheel}[onnx]", folder)
    X, y = textsim.datasets.read_pairs(shipped_path(EXAMPLE_PAIRS))
    model = textsim.CrossEncoderClassifier(n_epochs=1, random_state=0).fit(X[:40], y[:40])
    textsim.save(model, work / "network.textsim")
    (work / "expected.json").write_text(json.dumps([X[40:], model.predict_proba(X[40:]).tolist()]))
    run("python", "-c", SERVING)
    assert "A café,duplicate".encode() in run("textsim", "predict", "network.textsim", "new.csv")
    print("A fine-tuned network is served offline, without torch")


def main(uv, folder):
    subprocess.run([uv, "build", "-q", "--out-dir", folder / "dist", ROOT], check=True)
    (wheel,), (sdist,) = (list(folder.glob(f"dist/*.{end}")) for end in ("whl", "tar.gz"))
    size = wheel.stat().st_size
    print(f"The wheel takes {size / 1e6:.1f} MB")
    assert size < MAX_WHEEL_BYTES
    with zipfile.ZipFile(wheel) as packed, tarfile.open(sdist) as sources:
        for members in (packed.namelist(), sources.getnames()):
            models = {Path(name).stem for name in members if "shipped" in name}
            assert {"paraphrase-2", "entailment-2"} <= models
            assert not {"paraphrase-1", "entailment-1"} & models, "These are non-commercial"
    for name, requirement in (
        ("wheel", wheel),
        ("sdist", sdist),
        ("git URL", f"git+{ROOT.as_uri()}"),
    ):
        check(uv, name, requirement, folder)


if __name__ == "__main__":
    (serve if "--serve" in sys.argv else main)(sys.argv[1], Path(sys.argv[2]))
