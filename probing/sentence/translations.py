"""The stored example in several languages, under one probe. No model runs."""

from collections.abc import Iterable

from probing.corpus.language import Language
from probing.errors import ProbingError
from probing.sentence.language_examples import example_analysis, example_sentence, language_examples
from probing.sentence.probes import load_probes, multilingual_study
from probing.sentence.result import LayerView
from probing.structural.labelled import LABELLED


def translated_views(languages: Iterable[Language]) -> dict[Language, LayerView]:
    """Return each example under the joint labelled probe, at the layer that was best on dev."""
    probes = load_probes(multilingual_study())
    views = {}
    for language in languages:
        sentence = example_sentence(language_examples()[language].text)
        analysis = example_analysis(sentence, probes) if sentence else None
        if not analysis:
            raise ProbingError(
                f"The stored example in {language.name} is missing, or was read with other probes. "
                "Run `python -m tools.examples`, or install Parsescope again."
            )
        views[language] = analysis.view(variant=LABELLED.name)
    return views
