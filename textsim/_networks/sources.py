"""Finding and opening pretrained networks, without running their code."""

import json
import os
from collections.abc import Sized
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from textsim._base.cache import load_once
from textsim._base.extras import import_extra

# Whose model a name without an owner is, by the library's class.
_OWNERS = {"SentenceTransformer": "sentence-transformers", "CrossEncoder": "cross-encoder"}
# A tokeniser that is made up for want of files has its special tokens, and hardly any other.
_FEWEST_PIECES = 5


class Source(NamedTuple):
    """All that decides which weights are used."""

    kind: str
    name: str
    # A model's commit; for a folder, whatever the user gave.
    revision: str | None
    # For a folder, the name, size and time of each file, which change if it is trained again.
    files: tuple[tuple[str, int, int], ...] = ()
    # Where a model from the hub is kept, if not in the usual place.
    cache: str | None = None


def locate(kind: str, model: object, revision: str | None) -> Source:
    if not isinstance(model, str | os.PathLike):
        raise ValueError(f"model must be a Hugging Face name or a folder, got {model!r:.80}.")
    if not Path(name := os.fspath(model)).is_dir():
        return _on_the_hub(kind, name, revision, os.environ.get("SENTENCE_TRANSFORMERS_HOME"))
    folder = Path(name).resolve()
    # A model's files lie at most two deep, and a trainer's checkpoints should not be walked.
    paths = sorted(p for pattern in ("*", "*/*") for p in folder.glob(pattern) if p.is_file())
    files = tuple((str(path), (own := path.stat()).st_size, own.st_mtime_ns) for path in paths)
    return Source(kind, str(folder), revision, files)


def trainable_source(model: object, revision: str | None) -> Source:
    """Locate a network to fine-tune or export, after checking that the means are installed."""
    for module in ("torch", "transformers", "onnx"):
        import_extra(module, extra="neural", purpose=f"The model {model}")
    return locate("CrossEncoder", model, revision)


def _library(name: str) -> Any:
    return import_extra("sentence_transformers", extra="neural", purpose=f"The model {name}")


@load_once
def _on_the_hub(kind: str, name: str, revision: str | None, cache: str | None) -> Source:
    hub = import_extra("huggingface_hub", extra="neural", purpose=f"The model {name}")
    errors: list[Exception] = []
    for repository in [name] if "/" in name else [f"{_OWNERS[kind]}/{name}", name]:
        for file in ("config.json", "modules.json"):
            try:
                path = hub.hf_hub_download(repository, file, revision=revision, cache_dir=cache)
            except (OSError, ValueError, hub.errors.EntryNotFoundError) as error:
                errors.append(error)
            else:
                return Source(kind, repository, Path(path).parent.name, cache=cache)
    raise cannot_load(name, errors[0]) from errors[0]


def cannot_load(name: str, error: Exception) -> OSError:
    cause = str(error).strip().partition("\n")[0]
    return OSError(
        f"Cannot load the model {name!r} ({cause}). Check its name and the network. To work "
        f"offline, download it elsewhere with `hf download {name} --local-dir FOLDER` and "
        "pass model=FOLDER."
    )


@load_once
def open_network(source: Source, device: str | None) -> Any:
    library = _library(source.name)
    if source.files:
        _refuse_code(Path(source.name))
    try:
        network = getattr(library, source.kind)(
            source.name,
            revision=source.revision,
            cache_folder=source.cache,
            device=device,
            trust_remote_code=False,
        )
    except (OSError, ValueError) as error:
        raise cannot_load(source.name, error) from error
    if callable(tokeniser := network.tokenizer):
        check_tokeniser(source.name, tokeniser)
        limit = getattr(network, "max_seq_length", None) or tokeniser.model_max_length
        if (readable := readable_length(network, limit)) < limit:
            # Which of these the library goes by depends on its version.
            network.max_seq_length = tokeniser.model_max_length = readable
    if source.kind == "CrossEncoder":
        _check_head(source.name, network)
    return network


def _refuse_code(folder: Path) -> None:
    """Before version 6, the library runs a folder's own modules whatever it is told."""
    references: list[str] = []
    # The library reports a list that is missing or damaged.
    with suppress(OSError, ValueError, TypeError, KeyError):
        modules = json.loads((folder / "modules.json").read_bytes())
        references.extend(str(module["type"]) for module in modules)
    for reference in references:
        # "owner/model--file.Class" names code in another repository.
        if "--" in reference or (folder / f"{reference.rpartition('.')[0]}.py").is_file():
            raise ValueError(
                f"The model in {folder} needs its own code ({reference!r:.80}), which textsim "
                "never runs. Choose a model made of the library's modules."
            )


def check_tokeniser(name: str, tokeniser: Any) -> None:
    """Given no files, the library makes up a tokeniser to which every word is unknown."""
    if len(tokeniser) - len(tokeniser.added_tokens_decoder) < _FEWEST_PIECES:
        raise OSError(
            f"The model {name!r} has no tokeniser files, such as tokenizer.json, so it can read no "
            "word. Save its tokeniser in the same folder, with tokenizer.save_pretrained(FOLDER)."
        )


def readable_length(network: Any, most: int) -> int:
    """Lower ``most`` for a design like RoBERTa, whose positions start after that of padding."""
    for name, table in network.named_modules():
        padding = getattr(table, "padding_idx", None)
        if name.endswith(".position_embeddings") and padding is not None:
            most = min(most, len(table.weight) - padding - 1)
    return most


def has_scoring_head(config: Any) -> bool:
    return any(name.endswith("ForSequenceClassification") for name in config.architectures or ())


def _check_head(name: str, network: Any) -> None:
    architectures = network.config.architectures
    # A list of modules may bring a head of its own.
    has_more = isinstance(network, Sized) and len(network) > 1
    if architectures and not has_more and not has_scoring_head(network.config):
        raise ValueError(
            f"{name} is a {architectures[0]}, which has not learned to score a pair; expected a "
            "cross-encoder. Give a model that encodes single texts to EncoderCosine. For a newer "
            "kind of reranker, upgrade sentence-transformers."
        )


def lengths_and_cuts(network: Any, inputs: list[Any]) -> tuple[list[int], list[bool]]:
    """Return each input's length in tokens, with the default prompt, and if it is too long."""
    if prompt := getattr(network, "prompts", {}).get(getattr(network, "default_prompt_name", None)):
        inputs = [prompt + x if isinstance(x, str) else (prompt + x[0], x[1]) for x in inputs]
    tokeniser = network.tokenizer
    if not callable(tokeniser):
        # A table of vectors has a bare tokeniser, which keeps what it cuts off.
        encodings = tokeniser.encode_batch(inputs, add_special_tokens=False)
        return [*map(len, encodings)], [bool(encoding.overflowing) for encoding in encodings]
    lengths = list(map(len, tokeniser(inputs, verbose=False)["input_ids"]))
    limit = getattr(network, "max_seq_length", None) or tokeniser.model_max_length
    return lengths, [length > limit for length in lengths]
