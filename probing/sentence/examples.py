"""The examples, and their stored analyses: the page opens on one with no model.

    assets/examples/examples.json            titles and texts
                   /lessons.json             the lessons' sentences, which no menu offers
                   /analyses.safetensors     rebuilt by `python -m tools.examples`

An analysis is stored under its sentence and a digest of the probes, so a stale one is never shown.
"""

import json
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from probing.corpus.graph import Edge, Graph, Node
from probing.corpus.language import ENGLISH
from probing.folders import ASSETS
from probing.sentence.notes import notes_on
from probing.sentence.phrases import analysis_type
from probing.sentence.probes import ProbeSet, load_probes
from probing.sentence.result import Analysis
from probing.sentence.run import analyse
from probing.sentence.sentences import Sentence, read_sentences
from probing.storage import digest, write_whole
from probing.structural.readers import READERS
from probing.study.choosing import studies_of

FOLDER = ASSETS / "examples"
STORED = FOLDER / "analyses.safetensors"
_FORMAT = 2


class Example(NamedTuple):
    title: str
    text: str


class _Store(NamedTuple):
    words: dict[str, list[str]]  # by text: splitting it would import spaCy
    trees: dict[str, dict[str, Any]]  # the parser's, by key
    readings: dict[str, np.ndarray]  # by key and kind of probe, or `raw`


@cache
def examples() -> tuple[Example, ...]:
    entries = json.loads((FOLDER / "examples.json").read_bytes())
    return tuple(Example(entry["title"], "\n".join(entry["lines"])) for entry in entries)


@cache
def lesson_examples() -> tuple[Example, ...]:
    return tuple(map(Example._make, json.loads((FOLDER / "lessons.json").read_bytes()).items()))


def stored_examples() -> list[Example]:
    """Return the examples of the menu and of the lessons, each text once."""
    return list({each.text: each for each in (*lesson_examples(), *examples())}.values())


def stored_sentence(text: str) -> Sentence | None:
    words = _store().words.get(text.strip())
    return Sentence(tuple(words), line=1, language=ENGLISH) if words else None


def stored_analysis(sentence: Sentence, probes: ProbeSet) -> Analysis | None:
    store = _store()
    key = _key(sentence, probes)
    if (
        sentence.pipeline
        or sentence.language not in (None, ENGLISH)
        or f"{key}/raw" not in store.readings
    ):
        return None
    readings = {
        kind: store.readings.get(f"{key}/{kind}/points", store.readings[f"{key}/{kind}"]).astype(
            np.float32
        )
        for kind in probes.stacks
        if READERS[kind].by_layer
    }
    reference = sentence.graph or _graph(store.trees[key])
    # An example is English, and identifying that would load py3langid.
    notes = tuple(notes_on(replace(sentence, language=ENGLISH), probes.corpus))
    raw = store.readings[f"{key}/raw"]
    return analysis_type(probes)(sentence, probes, reference, readings, raw, notes)


def live_analyses(example: Example) -> list[Analysis]:
    """Analyse an example under the default studies. The words of a graph are also read as text."""
    sentence = read_sentences(example.text).sentences[0]
    sentences = [sentence, sentence.as_text()] if sentence.graph else [sentence]
    return [analyse(one, load_probes(studies_of(one.kind)[0])) for one in sentences]


def write_store(path: Path = STORED) -> None:
    store = _Store({}, {}, {})
    for example in stored_examples():
        analyses = live_analyses(example)
        if not analyses[0].sentence.graph:
            store.words[example.text] = list(analyses[0].words)
        for analysis in analyses:
            key = _key(analysis.sentence, analysis.probes)
            if analysis.reference and analysis.origin == "parser":
                store.trees[key] = asdict(analysis.reference)
            store.readings.update({f"{key}/{k}": rows for k, rows in analysis.readings.items()})
            store.readings[f"{key}/raw"] = analysis.raw
    index = {"format": _FORMAT, "words": store.words, "trees": store.trees}
    write_whole(path, save(store.readings, {"index": json.dumps(index)}))
    _store.cache_clear()


@cache
def _store() -> _Store:
    """Read the store. A missing, damaged or outdated file gives an empty one, so examples run."""
    try:
        with safe_open(STORED, framework="np") as file:
            index = json.loads(file.metadata()["index"])
            if index["format"] == _FORMAT:
                names = file.keys()
                readings = {name: file.get_tensor(name) for name in names}
                return _Store(index["words"], index["trees"], readings)
    except (OSError, SafetensorError, KeyError, TypeError, ValueError):
        pass
    return _Store({}, {}, {})


def _key(sentence: Sentence, probes: ProbeSet) -> str:
    return digest([probes.key, sentence.words, sentence.graph and sentence.graph.anchors])


def _graph(fields: dict[str, Any]) -> Graph:
    return Graph(
        words=tuple(fields["words"]),
        nodes=tuple(Node(label, tuple(words)) for label, words, _ in fields["nodes"]),
        edges=tuple(map(Edge._make, fields["edges"])),
        root=fields["root"],
        upos=tuple(fields["upos"]),
        xpos=tuple(fields["xpos"]),
    )
