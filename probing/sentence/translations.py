"""The stored example in several languages, under one probe. No model runs."""

from collections.abc import Iterable

from probing.corpus.language import Language
from probing.sentence.example_store import missing_example
from probing.sentence.examples import language_examples, stored_analysis, stored_sentence
from probing.sentence.probes import load_probes, multilingual_study
from probing.sentence.result import LayerView
from probing.structural.labelled import LABELLED


def translated_views(languages: Iterable[Language]) -> dict[Language, LayerView]:
    """Return each example under the joint labelled probe, at the layer that was best on dev."""
    probes = load_probes(multilingual_study())
    views = {}
    for language in languages:
        sentence = stored_sentence(language_examples()[language].text)
        analysis = stored_analysis(sentence, probes) if sentence else None
        if not analysis:
            raise missing_example(f"example in {language.name}")
        views[language] = analysis.view(variant=LABELLED.name)
    return views
