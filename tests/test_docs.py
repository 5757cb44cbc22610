"""Run the examples of the README and the manual: Python blocks, and lines that start textsim."""

import doctest
import re
import runpy
import shlex
import shutil

import pytest
from helpers import EXAMPLE, ROOT

import textsim
from textsim._cli import main

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?s)(?:<!-- needs (\w+) -->\n)?```(\w+)\n(.*?)```")
BLOCKS = {page: BLOCK.findall(page.read_text(encoding="utf-8")) for page in PAGES}
CASES = [
    pytest.param(page, need, id=f"{page.name} {need}".strip())
    for page, blocks in BLOCKS.items()
    for need in sorted(
        {need for need, language, _ in blocks if language in ("pycon", "python", "console")}
    )
]


@pytest.mark.parametrize(("page", "need"), CASES)
@pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::DeprecationWarning")
def test_examples(page, need, request, capsys):
    """The folder is empty, unless the page gives the reader a link to the example file."""
    if need:
        request.getfixturevalue(need)
    link = f"](../models/shipped/{EXAMPLE.name})"
    if link in page.read_text(encoding="utf-8"):
        shutil.copy(EXAMPLE, "pairs.csv")
    names = {"__name__": "__main__"}
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for language, code in (block[1:] for block in BLOCKS[page] if block[0] == need):
        if language == "python":
            exec(code, names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(code, names, "example", None, 0)
            assert not doctest.DocTestRunner(optionflags=flags).run(test, clear_globs=False).failed
            names |= test.globs
        elif language == "console":
            for command, expected in re.findall(r"(?m)^\$ textsim (.*)\n((?:(?!\$ ).*\n)*)", code):
                capsys.readouterr()
                with pytest.raises(SystemExit, match=r"^0$"):
                    main(shlex.split(command))
                output = capsys.readouterr().out
                assert doctest.OutputChecker().check_output(expected or "...", output, flags), (
                    output
                )


@pytest.mark.parametrize(
    "page", [*PAGES, ROOT / "NOTICE.md", *ROOT.glob("models/**/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_plot_shows_the_current_results():
    plot = runpy.run_path(str(ROOT / "benchmarks" / "plot.py"))
    results = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    is_current = plot["draw"](results) == plot["PICTURE"].read_text(encoding="utf-8")
    assert is_current, "Run python benchmarks/plot.py"
    with pytest.raises(LookupError, match="no row 'WordLlama cosine'"):
        plot["draw"](results.replace("| WordLlama cosine |", "| Another |"))


def test_the_readme_repeats_only_current_percentages():
    readme, results = (ROOT / name for name in ("README.md", "docs/results.md"))
    for figure in re.findall(r"\d+\.\d(?=%)", readme.read_text(encoding="utf-8")):
        assert f"| {figure} |" in results.read_text(encoding="utf-8")


def test_notebooks_store_no_question_of_banking77(data_home):
    """Running route-questions.ipynb shows some. Clear those outputs before committing it."""
    stored = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("notebooks/*.ipynb"))
    words = " ".join(re.findall(r"\w+", stored))
    for split in ("train", "test"):
        for question in textsim.datasets.load_banking77(split)[0]:
            start = re.findall(r"\w+", question)[:6]
            assert len(start) < 4 or " ".join(start) not in words


@pytest.mark.parametrize(
    ("owner", "needs"),
    [
        (textsim.compile_lexicon, ["wordnet", "wordnet_ic"]),
        (textsim.CrossEncoderClassifier, ["neural"]),
        (textsim.EncoderCosine, ["neural"]),
        (textsim.CrossEncoderScores, ["neural"]),
        (textsim.datasets.load_banking77, ["data_home"]),
        (textsim.datasets.load_msrp, ["data_home"]),
        (textsim.datasets.load_paws, ["data_home"]),
        (textsim.datasets.load_stsb, ["data_home"]),
        (textsim.datasets.load_rte, ["data_home"]),
        (textsim.datasets.load_sick, ["data_home"]),
    ],
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_docstring_examples_that_need_data(owner, needs, request):
    for need in needs:
        request.getfixturevalue(need)
    examples = owner.__doc__.replace("# doctest: +SKIP", "")
    test = doctest.DocTestParser().get_doctest(
        examples, {owner.__name__: owner}, "example", None, 0
    )
    result = doctest.DocTestRunner().run(test)
    assert result.attempted
    assert not result.failed
