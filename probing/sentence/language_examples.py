"""One model-written sentence in each of the parser's languages, stored under the joint probes.

    assets/examples/languages.json           the text, by language
                   /languages.safetensors    by `python -m tools.examples`

The store names the probes that it was read with, so a stale one is never shown.
"""

import json
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from probing.corpus.conll import read_conll, write_conllu
from probing.corpus.graph import Graph
from probing.corpus.language import Language
from probing.sentence.examples import FOLDER, Example
from probing.sentence.probes import ProbeSet, load_probes, multilingual_study
from probing.sentence.result import Analysis
from probing.sentence.run import analyse
from probing.sentence.sentences import Sentence, read_sentences
from probing.storage import write_whole
from probing.structural.readers import READERS

STORED = FOLDER / "languages.safetensors"


class _Store(NamedTuple):
    probes: str  # their key
    trees: dict[Language, Graph]  # the parser's
    arrays: dict[str, np.ndarray]


@cache
def language_examples() -> dict[Language, Example]:
    """Return the examples, which translate one another, in the order of the languages' names."""
    texts = json.loads((FOLDER / "languages.json").read_bytes())
    languages = sorted(map(Language, texts), key=lambda language: language.name)
    return {one: Example(f"In {one.name}", texts[one.code]) for one in languages}


def example_sentence(text: str) -> Sentence | None:
    """Return the stored sentence if the text is an example, without splitting or identifying it."""
    for language, example in language_examples().items():
        if example.text != text.strip():
            continue
        tree = _store().trees.get(language)
        if tree:
            return Sentence(tree.words, line=1, language=language, contractions=tree.contractions)
    return None


def example_analysis(sentence: Sentence, probes: ProbeSet) -> Analysis | None:
    store = _store()
    language = sentence.language
    if not language or sentence.graph or sentence.pipeline or probes.key != store.probes:
        return None
    tree = store.trees.get(language)
    if not tree or tree.words != sentence.words:
        return None

    def stored(name: str) -> np.ndarray:
        return store.arrays[f"{language.code}/{name}"]

    readings = {
        kind: stored(f"{kind}/points" if READERS[kind].parses else kind).astype(np.float32)
        for kind in probes.stacks
        if READERS[kind].by_layer
    }
    return Analysis(sentence, probes, tree, readings, stored("raw"))


def live_analysis(language: Language) -> Analysis:
    (sentence,) = read_sentences(language_examples()[language].text, language=language).sentences
    return analyse(sentence, load_probes(multilingual_study()))


def write_store(path: Path = STORED) -> None:
    arrays: dict[str, np.ndarray] = {}
    index: dict[str, str] = {}
    for language in language_examples():
        analysis = live_analysis(language)
        assert analysis.reference and not analysis.notes
        own = analysis.readings | {"raw": analysis.raw}
        arrays |= {f"{language.code}/{name}": rows for name, rows in own.items()}
        tree = replace(analysis.reference, contractions=analysis.sentence.contractions)
        index |= {language.code: write_conllu(tree), "probes": analysis.probes.key}
    write_whole(path, save(arrays, {"index": json.dumps(index)}))
    _store.cache_clear()


@cache
def _store() -> _Store:
    """Read the store. A missing or damaged file gives an empty one, and the examples run live."""
    try:
        with safe_open(STORED, framework="np") as file:
            index = json.loads(file.metadata()["index"])
            names = file.keys()
            probes = index.pop("probes")
            trees = {
                Language(code): replace(read_conll(conllu).graphs[0], line=0)
                for code, conllu in index.items()
            }
            return _Store(probes, trees, {name: file.get_tensor(name) for name in names})
    except (OSError, SafetensorError, LookupError, TypeError, ValueError):
        return _Store("", {}, {})
