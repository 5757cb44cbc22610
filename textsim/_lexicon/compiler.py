"""Turning a WordNet that NLTK reads into arrays."""

import functools
import os
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from textsim._base.arrays import Array, Ragged
from textsim._base.artefacts import pack_words, write_arrays
from textsim._base.files import StrPath, check_writable
from textsim._lexicon.handle import Lexicon
from textsim._lexicon.morphology import NOUN, OPEN_CLASSES, VERB
from textsim._lexicon.wordnet import LAYOUT_VERSION, WordNet

IcTable = Mapping[str, Mapping[int, float]]

_GLOSS_WORD = re.compile(r"[^\W\d_]{2,}")
_MAX_GLOSS_SOURCES = 4
# A word in more than this share of the glosses, and in over 100, says nothing about any of them.
_STOP_WORD_SHARE = 0.015


def compile_lexicon(
    wordnet: Any, path: StrPath, *, ic: Mapping[str, IcTable] | None = None
) -> Lexicon:
    """Compile a WordNet into a file that textsim can use without NLTK.

    Parameters
    ----------
    wordnet : nltk.corpus.reader.WordNetCorpusReader, str or path
        Any English WordNet that NLTK reads, or the folder that holds its ``data.noun`` and other
        files. NLTK 3.10 reads only folders that it has been told of, so write
        ``nltk.data.path.append(folder); compile_lexicon(folder, "mine.npz")``.
    path : str or path
        The file to write.
    ic : dict of str to table, optional
        Information-content tables by name, as ``nltk.corpus.wordnet_ic.ic`` returns them; the
        first is the default. Each is smoothed by counting every sense once more. Without a
        table, information content comes from the number of senses below each sense.

    Returns
    -------
    Lexicon
        A handle on the new file.

    Notes
    -----
    Senses get the names that the installed NLTK gives them. Those of the built-in lexicon follow
    NLTK 3.10. NLTK 3.9.1 numbers 2,007 adjective satellites differently: our ``cut.s.01`` is its
    ``cut.s.03``.

    Examples
    --------
    >>> from nltk.corpus import wordnet, wordnet_ic  # doctest: +SKIP
    >>> tables = {"brown": wordnet_ic.ic("ic-brown.dat")}  # doctest: +SKIP
    >>> lexicon = compile_lexicon(wordnet, "wordnet.npz", ic=tables)  # doctest: +SKIP
    """
    if isinstance(wordnet, str | os.PathLike):
        with _folder_reader(Path(wordnet).expanduser().absolute()) as reader:
            return compile_lexicon(reader, path, ic=ic)
    if not hasattr(wordnet, "all_synsets"):
        raise ValueError(
            f"wordnet must be an NLTK WordNet reader or a folder, got {wordnet!r:.80}. "
            "Pass nltk.corpus.wordnet, or the folder that holds data.noun."
        )
    check_writable(path)
    synsets = [synset for letter in OPEN_CLASSES for synset in wordnet.all_synsets(letter)]
    numbers = {synset: number for number, synset in enumerate(synsets)}
    lemmas = sorted(set(wordnet.all_lemma_names()))
    lemma_ids = {lemma: number for number, lemma in enumerate(lemmas)}

    arrays = {"layout_version": np.array([LAYOUT_VERSION], np.int32), "lemmas": pack_words(lemmas)}
    arrays |= _taxonomy(synsets, numbers)
    arrays |= _information_counts(synsets, arrays, ic or {"intrinsic": None})
    arrays |= _entries(wordnet, synsets, numbers, lemma_ids)
    arrays |= _ragged("links", [_links(synset, numbers) for synset in synsets] + [[]])
    arrays |= _antonyms(synsets, lemma_ids)
    arrays |= _glosses(synsets, numbers, WordNet(arrays))
    write_arrays(path, arrays)
    return Lexicon(path)


@contextmanager
def _folder_reader(folder: Path) -> Iterator[Any]:
    from nltk.corpus.reader import WordNetCorpusReader

    if not (folder / "data.noun").is_file():
        raise ValueError(f"{folder} holds no WordNet. Pass the folder that holds data.noun.")

    class FolderReader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """Skip the mapping to NLTK's own WordNet, which need not be installed."""

        def open(self, file: str) -> Any:
            return streams.enter_context(closing(super().open(file)))

    with ExitStack() as streams:
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "The multilingual functions")
                reader = FolderReader(str(folder), None)
        except PermissionError as error:
            raise PermissionError(
                f"NLTK will not read {folder} ({error}). If you trust the folder, first call "
                f"nltk.data.path.append({str(folder)!r})."
            ) from error
        yield reader


def _ragged(name: str, rows: Iterable[Sequence[int]]) -> dict[str, Array]:
    ragged = Ragged.from_rows(rows)
    return {
        name: ragged.values.astype(np.int32),
        f"{name}_lengths": ragged.lengths.astype(np.uint16),
    }


def _class_of(synset: Any) -> int:
    return OPEN_CLASSES.index(synset.pos().replace("s", "a"))


def _parents(synset: Any) -> list[Any]:
    # NLTK keeps pointers in sets; sorting makes the file reproducible.
    return sorted(synset.hypernyms() + synset.instance_hypernyms())


def _taxonomy(synsets: list[Any], numbers: dict[Any, int]) -> dict[str, Array]:
    root = len(synsets)
    parents = [[numbers[parent] for parent in _parents(synset)] for synset in synsets]
    classes = [_class_of(synset) for synset in synsets]

    def longest_path(sense: int, below: frozenset[int]) -> int:
        above = [longest_path(p, below | {sense}) for p in parents[sense] if p not in below]
        return 1 + max(above, default=int(classes[sense] == VERB))

    rows = []
    for sense in range(root):
        edges, queue = {sense: 0}, [sense]
        for child in queue:
            for parent in parents[child]:
                if parent not in edges:
                    edges[parent] = edges[child] + 1
                    queue.append(parent)
        if classes[sense] == VERB:
            edges[root] = max(edges.values()) + 1
        rows.append(edges)
    rows.append({root: 0})
    return _ragged("ancestors", map(list, rows)) | {
        "ancestor_edges": np.array([n for row in rows for n in row.values()], np.uint8),
        "depths": np.array([longest_path(s, frozenset()) for s in range(root)] + [1], np.uint8),
        "sense_classes": np.array([*classes, VERB], np.uint8),
    }


def _information_counts(
    synsets: list[Any], arrays: dict[str, Array], tables: Mapping[str, IcTable | None]
) -> dict[str, Array]:
    classes = arrays["sense_classes"][:-1]
    # Seeing every sense once more adds, to each count, the number of senses at or below it.
    counts = np.tile(np.bincount(arrays["ancestors"]).astype(np.float64), (len(tables), 1))
    totals = np.tile(np.bincount(classes, minlength=2)[:2].astype(np.float64), (len(tables), 1))
    for row, (name, table) in enumerate(tables.items()):
        if table is None:
            continue
        for word_class in (NOUN, VERB):
            letter = OPEN_CLASSES[word_class]
            if not isinstance(table, Mapping) or letter not in table:
                raise ValueError(
                    f"ic[{name!r}] is not an information-content table. Name each table: "
                    'ic={"brown": wordnet_ic.ic("ic-brown.dat")}.'
                )
            members = {synsets[s].offset(): s for s in np.flatnonzero(classes == word_class)}
            seen = {offset: count for offset, count in table[letter].items() if offset and count}
            if strays := seen.keys() - members.keys():
                raise ValueError(
                    f"ic[{name!r}] counts {len(strays):,} senses that this WordNet lacks, so it "
                    "was made for another version. Use a table made for this one."
                )
            counts[row, [members[offset] for offset in seen]] += list(seen.values())
            totals[row, word_class] += table[letter].get(0, 0)
    return {"ic_names": pack_words(tables), "ic_counts": counts, "ic_totals": totals}


def _entries(
    wordnet: Any, synsets: list[Any], numbers: dict[Any, int], lemma_ids: dict[str, int]
) -> dict[str, Array]:
    senses, counts = [], []
    for lemma, letter in product(lemma_ids, OPEN_CLASSES):
        found: dict[int, int] = {}
        for sense in wordnet.lemmas(lemma, letter):
            found.setdefault(numbers[sense.synset()], sense.count())
        senses.append(list(found))
        counts.append(list(found.values()))
    names = [synset.name().rsplit(".", 2) for synset in synsets]
    arrays = _ragged("senses", senses) | {
        "sense_counts": Ragged.from_rows(counts).values.astype(np.int32),
        "entry_counts": np.array([sum(row) for row in counts], np.int32),
        "sense_names": np.array(
            [(lemma_ids[lemma], ord(letter), int(n)) for lemma, letter, n in names], np.int32
        ).T.copy(),
    }
    for letter, name in zip(OPEN_CLASSES, ("noun", "verb", "adj", "adv"), strict=True):
        with wordnet.open(f"{name}.exc") as lines:
            arrays[f"irregular_{letter}"] = pack_words(filter(None, map(str.strip, lines)))
    return arrays


def _derived(synset: Any) -> list[Any]:
    lemmas = synset.lemmas()
    forms = [
        f for lemma in lemmas for f in lemma.derivationally_related_forms() + lemma.pertainyms()
    ]
    return sorted(form.synset() for form in forms)


def _links(synset: Any, numbers: dict[Any, int]) -> list[int]:
    # A satellite points to its head; the join finds the reverse without a list of satellites.
    heads = synset.similar_tos() if synset.pos() == "s" else []
    linked = heads + synset.also_sees() + synset.verb_groups() + _derived(synset)
    return sorted({numbers[other] for other in linked} - {numbers[synset]})


def _antonyms(synsets: list[Any], lemma_ids: dict[str, int]) -> dict[str, Array]:
    grades: dict[int, int] = {}

    def mark(first: str, second: str, grade: int) -> None:
        low, high = sorted((lemma_ids[first.lower()], lemma_ids[second.lower()]))
        if low != high:
            key = low * len(lemma_ids) + high
            grades[key] = max(grade, grades.get(key, 0))

    for synset in synsets:
        for lemma in synset.lemmas():
            for antonym in lemma.antonyms():
                mark(lemma.name(), antonym.name(), 2)
                cluster = [antonym.synset(), *antonym.synset().similar_tos()]
                opposed = [name for member in cluster for name in member.lemma_names()]
                for first, second in product(synset.lemma_names(), opposed):
                    mark(first, second, 1)
    keys = sorted(grades)
    return {
        "antonym_keys": np.array(keys, np.int64),
        "antonym_grades": np.array([grades[key] for key in keys], np.uint8),
    }


def _glosses(synsets: list[Any], numbers: dict[Any, int], wordnet: WordNet) -> dict[str, Array]:
    @functools.cache
    def lemmas_of_word(word: str) -> list[int]:
        return [entry // 4 for entry in wordnet.readings(word)]

    def readings(texts: list[str]) -> list[list[int]]:
        return list(filter(None, map(lemmas_of_word, _GLOSS_WORD.findall(" ".join(texts).lower()))))

    frequencies: Counter[int] = Counter()
    for synset in synsets:
        found = readings([synset.definition(), *synset.examples()])
        frequencies.update({lemma for lemmas in found for lemma in lemmas})
    too_common = max(100, _STOP_WORD_SHARE * len(synsets))

    words, sources = [], []
    for synset in synsets:
        own = {lemmas[0] for lemmas in readings([synset.definition(), *synset.lemma_names()])}
        words.append(sorted(lemma for lemma in own if frequencies[lemma] <= too_common))
        related = [synset, *_parents(synset), *_derived(synset)]
        related += sorted(synset.part_holonyms() + synset.member_holonyms() + synset.similar_tos())
        related += sorted(synset.part_meronyms()) + sorted(synset.hyponyms())
        sources.append(list(dict.fromkeys(numbers[s] for s in related))[:_MAX_GLOSS_SOURCES])
    by_lemma = np.array([frequencies[lemma] for lemma in range(len(wordnet.lemmas))], np.int32)
    return (
        _ragged("gloss_words", [*words, []])
        | _ragged("gloss_sources", [*sources, []])
        | {"gloss_frequencies": by_lemma}
    )
