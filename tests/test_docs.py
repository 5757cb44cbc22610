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


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def anchor_of(heading):
    """As GitHub makes it."""
    return re.sub(r"[^\w -]", "", heading.strip().lower()).replace(" ", "-")


def broken_links(page):
    def leads_somewhere(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not (anchor and target.is_file()):
            return target.exists()
        return anchor in map(anchor_of, re.findall(r"(?m)^#+ (.*)", prose_of(target)))

    links = re.findall(r"\]\((?!https?:)([^)]+)\)", prose_of(page))
    return [link for link in links if not leads_somewhere(link)]


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *PAGES[1:], *ROOT.glob("models/**/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_lost_page_or_heading_is_caught(tmp_path):
    good, bad = ["a.md", "a.md#one-list", "#one-list"], ["b.md", "a.md#two", "#a-comment"]
    links = " ".join(f"[text]({link})" for link in good + bad)
    (tmp_path / "a.md").write_text(f"## One `list`\n```sh\n# A comment\n```\n{links}")
    assert broken_links(tmp_path / "a.md") == bad


def test_the_plot_shows_the_current_results():
    plot = runpy.run_path(str(ROOT / "benchmarks" / "plot.py"))
    results = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    is_current = plot["draw"](results) == plot["PICTURE"].read_text(encoding="utf-8")
    assert is_current, "Run python benchmarks/plot.py"
    with pytest.raises(LookupError, match="no row 'WordLlama cosine'"):
        plot["draw"](results.replace("| WordLlama cosine |", "| Another |"))


# The words round each figure of the README, and its section, row and column in docs/results.md.
FIGURES = {
    "Spearman's rho of {}, where": ("ratings", '`load_pretrained("similarity")`', "STS-B en"),
    "all-MiniLM-L6-v2 has {}.": ("ratings", "all-MiniLM-L6-v2", "STS-B en"),
    "{}% for questions": ("checking-answers", "RAGTruth questions, unread", "Balanced accuracy"),
    "{}% for summaries": ("checking-answers", "RAGTruth summaries, unread", "Balanced accuracy"),
    "right product for {}% of Abt-Buy": ("matching", "match", "Abt-Buy"),
    "character tf.idf for {}%": ("matching", "Character tf.idf", "Abt-Buy"),
    "right for {}% of MSRP": ("accuracy", "PairClassifier", "MSRP"),
    "{}% with `neural=True`": ("accuracy", "PairClassifier, neural", "MSRP"),
    "reaches {}%": ("accuracy", "CrossEncoderClassifier", "MSRP"),
}
NUMBER = r"\d[\d,]*(?:\.\d+)?"
FIGURE = re.compile(rf"{NUMBER}(?=%| times| \w+ a second| seconds| [MG]B)")


def measured(results, section, row, column):
    """Return the one cell under a heading whose row begins with these cells."""
    parts = re.split(r"(?m)^## (.*)", results)
    text = dict(zip(map(anchor_of, parts[1::2]), parts[2::2], strict=True))[section]
    found = []
    for table in re.findall(r"(?m)(?:^\|.*\n)+", text):
        header, *rows = (re.split(r" *\| *", line)[1:-1] for line in table.splitlines())
        own = (cells for cells in rows if f"{' | '.join(cells)} | ".startswith(f"{row} | "))
        found += [cells[header.index(column)] for cells in own if column in header]
    assert len(found) == 1, f"{len(found)} cells are at {section}, {row}, {column}"
    return float(found[0].replace(",", ""))


def unsupported_figures(readme, results):
    """Return the figures that are not their own cell's, and those that FIGURES does not know."""
    readme = " ".join(readme.split())
    figures = {match.span(): match[0] for match in FIGURE.finditer(readme)}
    for words, place in FIGURES.items():
        match = re.search(f"({NUMBER})".join(map(re.escape, words.split("{}"))), readme)
        assert match, f"The README no longer says {words!r}; change FIGURES to match"
        exact = measured(results, *place)
        if float(figures.setdefault(match.span(1), match[1]).replace(",", "")) == exact:
            del figures[match.span(1)]
    return list(figures.values())


def test_each_figure_of_the_readme_is_that_of_its_own_row():
    readme, results = prose_of(ROOT / "README.md"), prose_of(ROOT / "docs" / "results.md")
    assert unsupported_figures(readme, results) == []
    first, second, *_ = FIGURE.findall(readme)
    # Another row's figure is no support, and neither is a row that nobody has named.
    assert unsupported_figures(readme.replace(first, second), results)
    assert unsupported_figures(f"{readme} And {first}% of RTE.", results) == [first]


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
