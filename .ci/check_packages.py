"""Install the wheel, the sdist and a git URL away from the checkout, and use each in isolation.

Usage: ``python .ci/check_packages.py UV FOLDER``.
"""

import os
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MAX_WHEEL_BYTES = 65_000_000
NETWORK = ROOT / "tests" / "data" / "format-2-network.textsim"
PROGRAM = """
import importlib.util, json, pathlib, sys, textsim
model = textsim.load("mine.textsim")
textsim.save(model, "copy.textsim")
assert textsim.load("copy.textsim").predict([("A dog", "Green tea is hot")])[0] == "different"
assert "site-packages" in textsim.__file__
assert textsim.load_pretrained("entailment").predict([("I own a poodle", "I own a dog")])[0] == 1
assert textsim.compare("Turn it on", "Turn it off").differences == ("opposites: on, off",)
assert textsim.check_support("It rains. We stay in.", "It rains.")[0].probability > 0.5
good, bad = textsim.check_answers(["We open at 9."] * 2, ["Sure! We open at 9.", "We open at 7."])
assert good.supported and not bad.supported
assert textsim.match(["Acme Ltd"], ["Apex Ltd", "Acme Limited"])[0][1] == 1
assert textsim.deduplicate(["Can't log in", "Refund $50", "cant log in!"]).kept == [0, 1]
X, y = textsim.datasets.load_example()
assert textsim.PairClassifier(neural=True).fit(X[:20], y[:20]).score(X[20:60], y[20:60]) > 0.7
try:
    textsim.load_pretrained("paraphrase-1")
except FileNotFoundError as error:
    assert "repository" in str(error)
else:
    raise AssertionError("A non-commercial model is installed")
assert not any(map(importlib.util.find_spec, ("torch", "transformers", "onnx")))
network = pathlib.Path(sys.argv[1])
expected = json.loads(network.with_name("format-2.json").read_bytes())
chances = textsim.load(network).predict_proba(expected["pairs"])
assert abs(chances - expected["probabilities"][network.name]).max() < 0.01
"""


def install(uv, requirement, folder):
    """Return a function that runs a new environment's programs offline, with a bare home."""
    work, home, environment = (folder / part for part in ("work", "home", "environment"))
    work.mkdir(parents=True)
    home.mkdir()
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, environment], check=True)
    subprocess.run(
        [uv, "pip", "install", "-q", "--python", environment, requirement], check=True, cwd=work
    )
    (work / "new.csv").write_text("text1,text2\nA café,A café\n", encoding="utf-8")
    # Without the caller's variables, nothing but textsim turns a library's telemetry off.
    bare = {"HOME": str(home), "PATH": os.defpath, "LC_ALL": "C", "PYTHONUTF8": "0"}

    def run(program, *arguments):
        command = [ROOT / ".ci" / "offline", environment / "bin" / program, *arguments]
        output = subprocess.check_output(command, cwd=work, env=bare)
        assert not (written := list(home.iterdir())), f"{program} wrote {written}"
        return output

    return run


def check(uv, name, requirement, folder):
    run = install(uv, requirement, folder / name)
    assert run("textsim", "compare", "The shop is shut", "The store is closed").startswith(b"para")
    run("textsim", "train", "example", "-o", "mine.textsim")
    assert "A café,duplicate".encode() in run("textsim", "predict", "mine.textsim", "new.csv")
    assert "A café,A café,".encode() in run("textsim", "predict", NETWORK, "new.csv")
    run("python", "-c", PROGRAM, NETWORK)
    print(f"The {name} installs and works offline")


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
        ("sdist", f"{sdist}[onnx]"),
        ("git URL", f"git+{ROOT.as_uri()}"),
    ):
        check(uv, name, requirement, folder)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
