import csv
import errno
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import EXAMPLE, labelled_pairs, python_environment, python_output, run_python
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import textsim
from textsim._cli import commands, main

TABLE = 'id;Text1;note;Text2\n1;The shop is shut;=1+1;The store is closed\n2;NA;"a\nb";Dogs bark\n'


@pytest.fixture
def cli(capsys):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        output, errors = capsys.readouterr()
        assert stop.value.code == status, errors
        return errors if status else output

    Path("pairs.csv").write_text(TABLE, encoding="utf-8")
    return run


def test_compare(cli):
    assert cli("compare", "The shop is shut", "The store is closed").startswith("paraphrase (")
    result = json.loads(
        cli(
            "compare",
            "I own a dog",
            "I own a poodle",
            "--task",
            "entailment",
            "--metric",
            "wup",
            "--json",
        )
    )
    assert (result["verdict"], result["explanation"]["metric"]) == ("not entailment", "wup")
    assert result["probability"] == result["explanation"]["decision"]["probability"] > 0.5


def test_compare_gives_reasons_first_and_keeps_its_keys(cli):
    pair = "The fee is $5", "The fee is €5"
    lines = cli("compare", *pair).splitlines()
    assert lines[0].startswith("not paraphrase (probability")
    assert lines[1:3] == repr(textsim.compare(*pair)).splitlines()[1:]
    result = json.loads(cli("compare", *pair, "--json"))
    assert result["reasons"] == result["differences"] == ["amounts differ: $5, €5"]
    assert result["paraphrase"] == pytest.approx(1 - result["probability"])
    assert {"task", "verdict", "label", "probability"} < result.keys()
    released = {"first", "second", "metric", "direction", "score", "rows", "decision"}
    assert released < result["explanation"].keys()


@pytest.mark.parametrize("model", ["paraphrase", "entailment", "meaning", "pipeline"])
def test_predict_why(cli, model, data):
    surface = make_pipeline(textsim.SurfaceFeatures(), LinearSVC())
    textsim.save(surface.fit(*data), "pipeline")
    table = "a,b,why\nIt is open,It is not open,x\n=1+1 is up,@SUM(2) was down,y\n"
    Path("why.csv").write_text(table, encoding="utf-8")
    plain, explained = (
        list(
            csv.reader(
                cli("predict", model, "why.csv", "--text-columns", "a,b", *flag).splitlines()
            )
        )
        for flag in ([], ["--why"])
    )
    assert [row[:-1] for row in explained[1:]] == plain[1:]
    assert explained[0][-1] == "predicted_why"
    assert "only the second is negated: not" in explained[1][-1]
    assert explained[2][-1][0].isalpha()


def test_train_evaluate_and_compare(cli):
    flags = "--threshold", "f1", "--folds", "3", "--kind", "fast"
    output = cli("train", "example", "-o", "model", *flags)
    accuracies = [float(line.split()[-7]) for line in output.splitlines()[3:6]]
    assert accuracies[2] > max(accuracies[:2])
    assert "predicted duplicate" in cli("evaluate", "model", EXAMPLE, "--plot", "plot.png")
    assert Path("plot.png").read_bytes().startswith(b"\x89PNG")
    assert cli("compare", "I forgot my key", "I forgot my key", "--model", "model").startswith(
        "duplicate"
    )
    report = json.loads(cli("evaluate", "paraphrase", EXAMPLE, "--json", "--mistakes", "200"))
    assert len(report["mistakes"]) == round(160 * (1 - report["accuracy"])) > 0


def test_train_on_a_corpus(cli, data_home):
    assert "task entailment" in cli("train", "rte3", "-o", "model", "--folds", "0")
    assert "800 pairs" in cli("evaluate", "model", "rte3")


def test_predict_keeps_every_column_and_row(cli):
    cli("predict", "paraphrase", "pairs.csv", "-o", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as stream:
        header, *rows = csv.reader(stream, delimiter=";")
    assert header == ["id", "Text1", "note", "Text2", "label", "probability"]
    assert [row[:5] for row in rows] == [
        ["1", "The shop is shut", "'=1+1", "The store is closed", "1"],
        ["2", "NA", "a\nb", "Dogs bark", "0"],
    ]
    expected = textsim.load_pretrained().predict_proba([(row[1], row[3]) for row in rows])[:, 1]
    assert [float(row[5]) for row in rows] == pytest.approx(expected, abs=1e-6)
    assert cli("predict", "paraphrase", EXAMPLE).startswith(
        "text1,text2,label,predicted_label,predicted_probability"
    )


def test_predict_with_a_pipeline_that_has_no_probability(cli, data):
    from sklearn.pipeline import make_pipeline

    textsim.save(
        make_pipeline(textsim.SemanticSimilarity("hybrid"), textsim.ThresholdClassifier()).fit(
            *data
        ),
        "m",
    )
    rows = list(map(json.loads, cli("predict", "m", "pairs.csv", "--format", "jsonl").splitlines()))
    assert [(row["label"], row["score"] > 0) for row in rows] == [
        ("duplicate", True),
        ("different", False),
    ]


def test_pipes_work_in_any_locale():
    environment = python_environment(LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0")
    result = run_python(
        "-m",
        "textsim",
        "predict",
        "paraphrase",
        "-",
        input="text1\ttext2\ncafé\tcafé\n".encode(),
        env=environment,
    )
    assert (result.returncode, result.stderr) == (0, b"")
    assert result.stdout.decode().splitlines()[1].startswith("café\tcafé\t1\t0.9")


def test_words(cli):
    Path("mine.csv").write_text("car;auto;9,5\ncar;bus;6\ncar;egg;0,5\ncar;zzz;1\n")
    Path("vectors.txt").write_text("car 1 0\nauto 0 1\nbus 1 1\negg 1 0\n")
    output = cli(
        "words", "mine.csv", "--metric", "hybrid", "--vectors", "vectors.txt", "--plot", "p.svg"
    )
    assert output.split()[-6:] == ["hybrid", "1.000", "(75.0%)", "vectors", "-1.000", "(75.0%)"]
    assert "coverage 75.0%" in Path("p.svg").read_text(encoding="utf-8")
    (report,) = json.loads(cli("words", "mine.csv", "--metric", "path", "--details", "--json"))
    assert report["skipped"] == [["car", "zzz"]]


def test_reproduce(cli, data_home, monkeypatch):
    printed = cli("reproduce", "-o", "results.json")
    results = json.loads(Path("results.json").read_bytes())
    combined = [row for row in results if row["system"] == "Combined"]
    assert [row["paper_accuracy"] for row in combined] == [0.688, 0.715, 0.583, 0.589]
    assert all(row["accuracy"] >= row["paper_accuracy"] for row in combined[:2])
    assert printed.count("hybrid (not in the paper)") == 4
    monkeypatch.setattr("textsim._cli.reproduce._results", lambda *_, **__: results)
    assert cli("reproduce", "-o", "results.csv") == printed
    assert json.loads(cli("reproduce", "--format", "json")) == results
    rows = csv.DictReader(Path("results.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [float(row["f1"]) for row in rows] == [row["f1"] for row in results]
    assert cli("reproduce", "--format", "markdown").count("| Combined |") == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("predict paraphrase pairs.csv -o pairs.csv", "would overwrite the input"),
        ("train pairs.csv -o ./pairs.csv", "would overwrite the input"),
        ("predict paraphrase pairs.csv -o nowhere/out.csv", "create the folder"),
        ("predict paraphrase absent.csv", "absent.csv"),
        ("predict pairs.csv pairs.csv", "not a textsim model"),
        ("train pairs.csv -o model --label-column nope", "nope"),
        ("compare a b --metric wpu", "Did you mean 'wup'"),
        ("evaluate paraphrase pairs.csv --plot plot.doc", ".png"),
    ],
)
def test_errors_are_one_message(cli, arguments, message):
    errors = cli(*arguments.split(), status=1)
    assert errors.startswith("Error: ")
    assert errors.count("\n") == 1
    assert message in errors
    assert Path("pairs.csv").read_text(encoding="utf-8") == TABLE


def test_windows_leaves_texts_as_they_are(capsys, monkeypatch):
    texts = ["100%% of $HOME", "*"]
    Path("matched").touch()
    monkeypatch.setenv("HOME", "expanded")
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["textsim", "compare", *texts])
    monkeypatch.setattr(commands.commands["compare"], "callback", lambda **given: print(given))
    with pytest.raises(SystemExit):
        main()
    output = capsys.readouterr().out
    assert all(repr(text) in output for text in texts)


def test_words_expands_patterns_itself(cli):
    for name in ("b.tsv", "a.tsv"):
        Path(name).write_text("car\tauto\t9\ncar\tbus\t6\ncar\tegg\t1\n")
    reports = json.loads(cli("words", "*.tsv", "--metric", "path", "--json"))
    assert [report["benchmark"] for report in reports] == ["a", "b"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs a folder that even root cannot write")
def test_an_unwritable_folder_is_refused_before_the_input_is_read(cli):
    assert "no file can be made in /proc" in cli("train", "absent", "-o", "/proc/model", status=1)


def test_a_read_only_output_is_kept(cli):
    Path("out.csv").write_text("old")
    Path("out.csv").chmod(0o444)
    assert "read-only" in cli("predict", "paraphrase", "pairs.csv", "-o", "out.csv", status=1)
    assert Path("out.csv").read_text() == "old"


def test_a_full_disk_leaves_nothing(cli, monkeypatch, tmp_path):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "out.csv: No space" in cli(
        "predict", "paraphrase", "pairs.csv", "-o", "out.csv", status=1
    )
    assert [path.name for path in tmp_path.iterdir()] == ["pairs.csv"]


def start_predicting(*arguments, ignoring=None):
    Path("many.csv").write_text(
        "text1,text2\n" + "".join(f"a dog {n},the cat {n}\n" for n in range(300_000))
    )
    command = [sys.executable, "-m", "textsim", "predict", "meaning", "many.csv", *arguments]
    # A test runner in the background ignores signals, and its children would inherit that.
    with ExitStack() as stack:
        for number in signal.Signals:
            if number.name in ("SIGINT", "SIGHUP"):
                handler = signal.SIG_IGN if number.name == ignoring else signal.default_int_handler
                stack.callback(signal.signal, number, signal.signal(number, handler))
        return subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, env=python_environment()
        )


def has_partial_output(folder):
    with suppress(FileNotFoundError):  # The trial file comes and goes.
        return any(path.stat().st_size for path in folder.glob(".out*"))
    return False


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interruption_leaves_nothing(tmp_path, name):
    with start_predicting("-o", "out.csv") as process:
        while process.poll() is None and not has_partial_output(tmp_path):
            time.sleep(0.05)
        process.send_signal(signal.Signals[name])
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode != 0
    assert [path.name for path in tmp_path.iterdir()] == ["many.csv"]


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_a_hangup_stays_ignored_under_nohup():
    with start_predicting(ignoring="SIGHUP") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGHUP)
        process.send_signal(signal.SIGINT)
        assert b"Aborted" in process.communicate()[1]


def test_a_closed_pipe_is_quiet():
    with start_predicting() as process:
        assert process.stdout.readline().startswith(b"text1")
        process.stdout.close()
        assert process.stderr.read() == b""


@pytest.mark.parametrize("name", commands.commands)
def test_help_has_examples(cli, name):
    assert f"textsim {name}" in cli(name, "--help").partition("Examples:")[2]


def test_help_imports_nothing_heavy():
    assert (
        python_output(
            "import sys, textsim._cli; print({'numpy', 'sklearn', 'nltk'} & set(sys.modules))"
        )
        == "set()"
    )


def write_pairs(labels, header=("text1", "text2", "label")):
    X = labelled_pairs()[0]
    with Path("own.csv").open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *((*p, y) for p, y in zip(X, labels, strict=True))])
    return "own.csv"


def notes_of_training(file, capsys):
    with pytest.raises(SystemExit, match=r"^0$"):
        main(["train", file, "-o", "model", "--folds", "0"])
    return capsys.readouterr().err


def test_train_says_what_it_read(capsys):
    labels = ["yes" if y == "duplicate" else "no" for y in labelled_pairs()[1]]
    typed = [{"no": "n", "yes": "Y"}[label] for label in labels[:3]] + labels[3:]
    output = notes_of_training(write_pairs(typed), capsys)
    assert "Texts from 'text1' and 'text2', labels from 'label'" in output
    assert f"1 ({labels.count('yes')})" in output
    assert textsim.load("model").classes_.tolist() == [0, 1]


def test_train_warns_of_a_rare_label(capsys):
    labels = ["duplicat"] * 2 + labelled_pairs()[1].tolist()[2:]
    assert "Few pairs have the label 'duplicat'" in notes_of_training(write_pairs(labels), capsys)


def test_a_hypothesis_means_entailment(cli):
    file = write_pairs([n % 3 for n in range(160)], ("premise", "hypothesis", "label"))
    assert "task entailment" in cli("train", file, "-o", "model", "--folds", "0")


@pytest.mark.parametrize(
    ("labels", "task"),
    [
        (["Supported", "hallucinated"], "entailment"),
        (["support", "sales", "billing"], "paraphrase"),
    ],
)
def test_labels_of_support_mean_entailment(cli, labels, task):
    file = write_pairs((labels * 80)[:160])
    assert f"task {task}" in cli("train", file, "-o", "model", "--folds", "0")


def test_many_labels_get_numbered_columns_and_mistakes_come_surest_first(cli):
    file = write_pairs([f"the team that is called {'abcdef'[n % 6]}" for n in range(160)])
    cli("train", file, "-o", "model", "--folds", "0")
    assert "6. the team that is called f" in (said := cli("evaluate", "model", file))
    assert "predicted the team" not in said.partition("Worst")[0]
    worst = json.loads(cli("evaluate", "model", file, "--json"))["mistakes"]
    chances = textsim.load("model").predict_proba([(own["first"], own["second"]) for own in worst])
    assert [own["probability"] for own in worst] == sorted(chances.max(axis=1), reverse=True)


@pytest.mark.parametrize(
    ("high", "flags"), [(4.5, ["--kind=ready"]), (5, ["--kind=fast", "--ratings"])]
)
def test_ratings_make_a_regressor(cli, high, flags):
    file = write_pairs([high if y == "duplicate" else 1 for y in labelled_pairs()[1]])
    assert "meaning, untrained" in cli("train", file, "-o", "model", "--folds", "2", *flags)
    assert isinstance(textsim.load("model"), textsim.PairRegressor)
    rows = list(csv.DictReader(cli("predict", "model", file).splitlines()))
    assert all(1 <= float(row["score"]) <= high for row in rows)
    assert json.loads(cli("evaluate", "model", file, "--json", "--plot", "p.png"))["spearman"] > 0.5
    assert "are for classes" in cli("train", file, "-o", "m", "--balanced", *flags, status=1)


def test_a_metric_serves_as_a_model(cli):
    Path("pairs.csv").write_bytes(EXAMPLE.read_bytes())
    row = next(csv.DictReader(cli("predict", "meaning", "pairs.csv").splitlines()))
    expected = textsim.similarity(row["text1"], row["text2"], metric="meaning")
    assert float(row["score"]) == round(expected, 6)
    report = json.loads(cli("evaluate", "meaning", "pairs.csv", "--json"))
    assert report["spearman"] > 0 < report["best_threshold"]
    assert report["auc"] > 0.5
    assert "one of paraphrase" in cli("predict", "meanig", "pairs.csv", status=1)
