"""The example sentences, and their stored analyses: the page opens on one with no model.

assets/examples/examples.json     the menu's groups, titles and texts; the page opens on the first
               /lessons.json      the lessons' sentences, which no menu offers
               /languages.json    one model-written sentence in each of the parser's languages
"""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from probing.corpus.contractions import Contraction
from probing.corpus.graph import Edge, Graph, Node
from probing.corpus.language import ENGLISH, Language
from probing.sentence.example_store import FOLDER, ExampleStore, StoredExample, example_key
from probing.sentence.languages import notes_under
from probing.sentence.phrases import analysis_type
from probing.sentence.probes import ProbeSet
from probing.sentence.result import Analysis
from probing.sentence.sentences import Sentence
from probing.sentence.word_probes import LabelsByLayer, PropertyProbes
from probing.structural.readers import READERS

# The words of each text are stored too, since splitting it would import spaCy.
SENTENCES = ExampleStore(FOLDER / "sentences.safetensors", version=1)
ANALYSES = ExampleStore(FOLDER / "analyses.safetensors", version=1)
LABELS = ExampleStore(FOLDER / "labels.safetensors", version=1)
_MEANING_GROUP = "Meaning: who did what to whom"


class Example(NamedTuple):
    title: str
    text: str

    @property
    def short_title(self) -> str:
        """The title without what the heading of its group says.

        >>> Example("AMR: a named entity", "").short_title
        'A named entity'
        """
        title = self.title.rpartition(": ")[2]
        return title[0].upper() + title[1:]


@cache
def example_groups() -> dict[str, list[Example]]:
    """Return the English examples, under headings that say what each group teaches."""
    groups: dict[str, list[Example]] = {}
    for entry in json.loads((FOLDER / "examples.json").read_bytes()):
        example = Example(entry["title"], "\n".join(entry["lines"]))
        groups.setdefault(entry["group"], []).append(example)
    return groups


@cache
def examples() -> tuple[Example, ...]:
    return tuple(example for group in example_groups().values() for example in group)


def meaning_examples() -> list[Example]:
    """Return the examples that come with an AMR."""
    return example_groups()[_MEANING_GROUP]


def example_menu() -> dict[str, list[Example]]:
    """Return all that the Examples menu offers: the English groups, and then the translations."""
    foreign = [one for language, one in language_examples().items() if language != ENGLISH]
    return example_groups() | {"The same sentence in other languages": foreign}


@cache
def lesson_examples() -> tuple[Example, ...]:
    texts = json.loads((FOLDER / "lessons.json").read_bytes())
    return tuple(Example(title, text) for title, text in texts.items())


@cache
def language_examples() -> dict[Language, Example]:
    """Return the examples that translate one another, in the order of the languages' names."""
    texts = json.loads((FOLDER / "languages.json").read_bytes())
    languages = sorted(map(Language, texts), key=lambda language: language.name)
    return {one: Example(f"In {one.name}", texts[one.code]) for one in languages}


def stored_examples() -> list[Example]:
    """Return the examples of the menu and of the lessons, each text once."""
    return list({each.text: each for each in (*lesson_examples(), *examples())}.values())


def stored_sentence(text: str) -> Sentence | None:
    """Return the sentence if the text is an example, without splitting or identifying it."""
    found = SENTENCES.find(example_key(text.strip()))
    if not found:
        return None
    return Sentence(
        tuple(found.fields["words"]),
        line=1,
        language=Language(found.fields["language"]),
        contractions=_contractions(found.fields),
    )


def sentence_to_store(text: str, sentence: Sentence) -> StoredExample:
    fields = {
        "words": sentence.words,
        "language": _language(sentence).code,
        "contractions": sentence.contractions,
    }
    return StoredExample(example_key(text), fields)


def stored_analysis(sentence: Sentence, probes: ProbeSet) -> Analysis | None:
    key = _analysis_key(sentence, probes)
    found = ANALYSES.find(key)
    if not found or sentence.pipeline:
        return None
    labels = {each.name: _stored_labels(key, each) for each in probes.asked}
    if not all(labels.values()):
        return None
    reference = sentence.graph or _graph(found.fields["tree"])
    # With its language given, the notes need not load py3langid to identify it.
    notes = tuple(notes_under(replace(sentence, language=_language(sentence)), probes))
    analysis = _from_arrays(found.arrays, sentence, probes, reference, notes)
    return replace(analysis, word_labels=labels)


def analysis_to_store(analysis: Analysis) -> StoredExample:
    fields = {}
    if analysis.reference and analysis.origin == "parser":
        tree = replace(analysis.reference, contractions=analysis.sentence.contractions)
        fields["tree"] = asdict(tree)
    key = _analysis_key(analysis.sentence, analysis.probes)
    return StoredExample(key, fields, _to_arrays(analysis))


def labels_to_store(analysis: Analysis) -> Iterator[StoredExample]:
    """Yield each property's labels, as their numbers in an array of (layer, word)."""
    key = _analysis_key(analysis.sentence, analysis.probes)
    for probes in analysis.probes.asked:
        numbers = [
            [probes.by_layer[layer].labels.index(label) for label in labels]
            for layer, labels in analysis.word_labels[probes.name].items()
        ]
        yield StoredExample(
            example_key(key, probes.key), {}, {"labels": np.array(numbers, np.uint16)}
        )


def _stored_labels(analysis_key: str, probes: PropertyProbes) -> LabelsByLayer:
    found = LABELS.find(example_key(analysis_key, probes.key))
    if not found:
        return {}
    rows = zip(probes.by_layer.items(), found.arrays["labels"].tolist(), strict=True)
    return {layer: tuple(probe.labels[number] for number in row) for (layer, probe), row in rows}


def _to_arrays(analysis: Analysis) -> dict[str, np.ndarray]:
    arrays = {"raw": analysis.raw}
    for reader_name, reading in analysis.readings.items():
        # A labelled probe's points are many, and half the precision keeps the assets small.
        arrays[reader_name] = reading.astype(np.float16) if READERS[reader_name].parses else reading
    return arrays


def _from_arrays(
    arrays: dict[str, np.ndarray],
    sentence: Sentence,
    probes: ProbeSet,
    reference: Graph,
    notes: tuple[str, ...],
) -> Analysis:
    readings = {reader_name: array.astype(np.float32) for reader_name, array in arrays.items()}
    raw = readings.pop("raw")
    return analysis_type(probes)(sentence, probes, reference, readings, raw, notes)


def _analysis_key(sentence: Sentence, probes: ProbeSet) -> str:
    anchors = sentence.graph.anchors if sentence.graph else None
    return example_key(probes.key, _language(sentence).code, sentence.words, anchors)


def _language(sentence: Sentence) -> Language:
    """An example that does not say which language it is in, such as a graph, is English."""
    return sentence.language or ENGLISH


def _graph(fields: dict[str, Any]) -> Graph:
    return Graph(
        words=tuple(fields["words"]),
        nodes=tuple(Node(label, tuple(words)) for label, words, _ in fields["nodes"]),
        edges=tuple(map(Edge._make, fields["edges"])),
        root=fields["root"],
        upos=tuple(fields["upos"]),
        xpos=tuple(fields["xpos"]),
        contractions=_contractions(fields),
    )


def _contractions(fields: dict[str, Any]) -> tuple[Contraction, ...]:
    return tuple(map(Contraction._make, fields["contractions"]))
