"""Compute the stored examples again, with the real models: python -m tools.examples

To renew only some of the files, name them: python -m tools.examples labels
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from probing.behaviour.typed import typed_text
from probing.corpus.language import Language
from probing.formalisms import DEPENDENCY
from probing.sentence.example_store import StoredExample
from probing.sentence.examples import (
    ANALYSES,
    LABELS,
    SENTENCES,
    Example,
    analysis_to_store,
    labels_to_store,
    language_examples,
    sentence_to_store,
    stored_examples,
)
from probing.sentence.models import MODELS
from probing.sentence.probes import ProbeSet, choose_probes, load_probes, multilingual_study
from probing.sentence.result import Analysis
from probing.sentence.rewire_examples import EXAMPLES, REWIRINGS, rewiring_to_store
from probing.sentence.rewired import edited_kind, rewire
from probing.sentence.run import analyse
from probing.sentence.sentences import Sentence, read_sentences
from probing.sentence.surprise_examples import EXAMPLES as SURPRISE_EXAMPLES
from probing.sentence.surprise_examples import STORED_MODELS, SURPRISES, word_by_word_to_store
from probing.sentence.word_by_word import read_word_by_word
from probing.study.choosing import studies_of
from probing.study.store import Study


def live_analyses(example: Example) -> list[Analysis]:
    """Analyse an example under the default studies. The words of a graph are also read as text."""
    sentence = _read(example)
    readings = [sentence, sentence.as_text()] if sentence.graph else [sentence]
    return [analyse(one, _all_probes(studies_of(one.kind)[0])) for one in readings]


def live_translation(language: Language) -> Analysis:
    """Analyse a language's example under the probes that all languages share."""
    sentence = _read(language_examples()[language], language)
    return analyse(sentence, _all_probes(multilingual_study()))


def sentences() -> Iterator[StoredExample]:
    for example in stored_examples():
        sentence = _read(example)
        if not sentence.graph:
            yield sentence_to_store(example.text, sentence)
    for language, example in language_examples().items():
        yield sentence_to_store(example.text, _read(example, language))


def analyses() -> Iterator[StoredExample]:
    return map(analysis_to_store, _every_analysis())


def labels() -> Iterator[StoredExample]:
    for analysis in _every_analysis():
        yield from labels_to_store(analysis)


def rewirings() -> Iterator[StoredExample]:
    probes = choose_probes(DEPENDENCY.name, None, None)
    for layer in probes.stacks[edited_kind(probes)].layers:
        for example in EXAMPLES:
            for edit in example.edits(layer):
                yield rewiring_to_store(rewire(edit, probes), probes)


def surprises() -> Iterator[StoredExample]:
    for model in STORED_MODELS:
        probes = choose_probes(DEPENDENCY.name, None, model)
        with MODELS.using(probes.model) as loading:
            for example in SURPRISE_EXAMPLES:
                for text in example.texts:
                    result = read_word_by_word(loading.encoder(), probes, typed_text(text))
                    yield word_by_word_to_store(result, probes)


@cache
def _every_analysis() -> list[Analysis]:
    english = [analysis for example in stored_examples() for analysis in live_analyses(example)]
    return english + [live_translation(language) for language in language_examples()]


def _all_probes(study: Study) -> ProbeSet:
    """Return the study's probes, asked to label every property that they can."""
    probes = load_probes(study)
    return replace(probes, asked=tuple(map(probes.property_probes, probes.properties)))


def _read(example: Example, language: Language | None = None) -> Sentence:
    return read_sentences(example.text, language=language).sentences[0]


BUILDERS = {
    SENTENCES: sentences,
    ANALYSES: analyses,
    LABELS: labels,
    REWIRINGS: rewirings,
    SURPRISES: surprises,
}

if __name__ == "__main__":
    stores = {store.path.stem: store for store in BUILDERS}
    names = sys.argv[1:] or list(stores)
    if not stores.keys() >= set(names):
        sys.exit(f"Choose from: {', '.join(stores)}.")
    for name in names:
        store = stores[name]
        store.write(BUILDERS[store]())
        print(store.path)
