"""What users may rely on, and how the code is layered."""

import ast
import graphlib
import inspect
import re

import pytest
from helpers import DATA, ROOT, python_output

import textsim
from textsim._cli import commands

MODULES = (textsim, textsim.datasets, textsim.evaluation)
PUBLIC = {
    f"{module.__name__}.{name}": value
    for module in MODULES
    for name in module.__all__
    if callable(value := getattr(module, name))
}
# A folder may import from those before it.
LAYERS = [
    "_base",
    "_tables",
    "datasets",
    "_lexicon",
    "_text",
    "_vectors",
    "_metrics",
    "_measures",
    "_scores",
    "_networks",
    "_judge",
    "_features",
    "_explaining",
    "_estimators",
    "_retired",
    "_search",
    "_saving",
    "_ready",
    "_answers",
    "evaluation",
    "_cli",
]


def plain_signature(function):
    signature = inspect.signature(function)
    parameters = [p.replace(annotation=p.empty) for p in signature.parameters.values()]
    return signature.replace(parameters=parameters, return_annotation=signature.empty)


def interface():
    for name, value in PUBLIC.items():
        if fields := getattr(value, "__dataclass_fields__", None):
            yield f"{name}: {' '.join(field for field in fields if not field.startswith('_'))}"
        else:
            yield f"{name}{plain_signature(value)}"
        for member, method in inspect.getmembers(value, inspect.isroutine):
            own = getattr(method, "__module__", None) or ""
            if own.startswith("textsim") and not member.startswith("_") and callable(method):
                yield f"{name}.{member}{plain_signature(method)}"
    for name, command in sorted(commands.commands.items()):
        flags = [flag for option in command.params for flag in option.opts + option.secondary_opts]
        yield " ".join(["textsim", name, *flags])


def test_the_public_interface_is_pinned():
    """A line that changes or goes needs an upgrade step in CHANGELOG.md."""
    assert list(interface()) == (DATA / "interface.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("name", PUBLIC)
def test_public_objects_are_documented(name):
    value = PUBLIC[name]
    assert "Examples\n" in value.__doc__
    if not hasattr(value, "__dataclass_fields__"):
        section = re.search(r"(?s)\nParameters\n-+\n(.*?)\n\n\w[\w ]*\n---", inspect.getdoc(value))
        listed = re.findall(r"(?m)^\w+(?:, \w+)*", section[1] if section else "")
        assert set(re.findall(r"\w+", " ".join(listed))) == set(inspect.signature(value).parameters)


SOURCES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "textsim").glob("*/**/*.py")
}


def imported_by(source):
    """Yield the modules of ours that a source names: anywhere in it, and in a string too."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, "Import by the full name"
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            found = [name if name in SOURCES else node.module for name in names]
        elif isinstance(node, ast.Import):
            found = [alias.name for alias in node.names]
        else:
            found = [node.value] if isinstance(node, ast.Constant) and node.value in SOURCES else []
        yield from (name for name in found if name.partition(".")[0] == "textsim")


@pytest.fixture(scope="module")
def imports():
    return {name: set(imported_by(path.read_bytes())) for name, path in SOURCES.items()}


@pytest.mark.parametrize(
    "source",
    [
        "from textsim._text import versions",
        "def late():\n    import textsim._text.versions",
        "if TYPE_CHECKING:\n    from textsim._text.versions import NEWEST",
        "importlib.import_module('textsim._text.versions')",
    ],
)
def test_every_way_of_importing_is_seen(source):
    assert list(imported_by(source)) == ["textsim._text.versions"]


def test_imports_flow_one_way(imports):
    def layer(module):
        # The public names are for the last layer alone.
        return LAYERS.index(LAYERS[-1] if module == "textsim" else module.split(".")[1])

    assert {path.name for path in ROOT.glob("textsim/*.py")} == {"__init__.py", "__main__.py"}
    assert {name.split(".")[1] for name in SOURCES} == set(LAYERS)
    edges = [(name, other) for name, others in imports.items() for other in others]
    assert [(name, other) for name, other in edges if layer(other) > layer(name)] == []


def test_no_modules_import_each_other_in_a_circle(imports):
    # A circle raises an error that lists its modules.
    assert set(graphlib.TopologicalSorter(imports).static_order()) >= SOURCES.keys()


def test_the_manual_lists_the_layers_in_their_order():
    page = (ROOT / "docs" / "contributing.md").read_text(encoding="utf-8")
    assert re.findall(r"(?m)^\| `(\w+)` \|", page) == LAYERS


def test_only_the_loader_reaches_what_is_retired_and_only_for_a_model_that_needs_it():
    live = set((ROOT / "textsim").rglob("*.py")) - set((ROOT / "textsim/_retired").glob("*.py"))
    assert [path.name for path in live if re.search(rb"\b_retired\b", path.read_bytes())] == [
        "types.py"
    ]
    code = """if True:
        import sys, textsim
        [getattr(textsim, name) for name in textsim.__all__]
        model = textsim.load(sys.argv[1])
        model.explain("It costs $5", "It costs €5")
        textsim.save(model, "again.textsim")
        print("textsim._retired" in sys.modules)
        textsim.load_pretrained("paraphrase-2")
        print("textsim._retired" in sys.modules)
    """
    assert python_output(code, DATA / "definitions-2-classifier.textsim").split() == [
        "False",
        "True",
    ]


def test_no_module_reads_the_private_members_of_another():
    for path in (ROOT / "textsim").rglob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_bytes())))
        uses = [node for node in nodes if isinstance(node, ast.Attribute)]
        own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        own |= {use.attr for use in uses if isinstance(use.ctx, ast.Store)}
        read = {use.attr for use in uses if ast.unparse(use.value) not in ("self", "super()")}
        read |= {a.name for node in nodes if isinstance(node, ast.ImportFrom) for a in node.names}
        private = {name for name in read - own if re.match("_[^_]", name)}
        # These are public, in spite of their names.
        assert not private - {"_replace", "_asdict", "_fields", "_make", "_safe_indexing"}, path


def test_importing_is_light_and_predicting_is_offline():
    code = """if True:
        import logging, sys
        events = []
        sys.addaudithook(lambda event, details: events.append((event, str(details))))
        import textsim
        assert not [e for e in events if e[0] == "open" and ".npz" in e[1]]
        assert "numpy" not in sys.modules and not logging.root.handlers
        textsim.load_pretrained().predict([("a dog", "a cat")])
        sockets = [e for e in events if e[0] in ("socket.connect", "socket.getaddrinfo")]
        print(sockets, {"nltk", "torch"} & set(sys.modules))
    """
    assert python_output(code) == "[] set()"
