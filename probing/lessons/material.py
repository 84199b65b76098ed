"""What the lessons read: stored analyses and shipped studies, and never the user's own."""

from dataclasses import replace
from functools import cache

from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.findings.exhibit import Point, Series
from probing.findings.peers import layer_series, peers_of
from probing.findings.points import by_layer
from probing.findings.structural import Probes, structural_samples
from probing.sentence.example_store import missing_example
from probing.sentence.examples import examples, lesson_examples, stored_analysis, stored_sentence
from probing.sentence.probes import ProbeSet, load_probes
from probing.sentence.result import Analysis
from probing.sentence.sentences import Sentence, read_sentences
from probing.study.catalog import shipped_studies
from probing.study.store import Study

CHOSEN = "A chosen example. It is compared with the tree of our parser, which reads BERT too."
TAGS = "upos"
NEEDS_THE_MODEL = "A sentence of your own needs the model, which is downloaded once."


def text_of(name: str) -> str:
    return dict(lesson_examples())[name]


@cache
def analysis_of(name: str) -> Analysis:
    return _stored(text_of(name), stored_sentence(text_of(name)), load_probes(bert()))


def tagged(text: str) -> Analysis:
    """Return a stored example's analysis, with the tags that a probe reads at each layer."""
    probes = load_probes(bert())
    probes = replace(probes, asked=(probes.property_probes(TAGS),))
    return _stored(text, stored_sentence(text), probes)


def given(title: str) -> Sentence:
    """Return an example of the Sentence page that comes with its graph."""
    return read_sentences(dict(examples())[title]).sentences[0].aligned()


def phrases_of(title: str) -> Analysis:
    sentence = given(title)
    study = next(each for each in _shipped() if each.corpus.formalism is sentence.formalism)
    return _stored(title, sentence, load_probes(study))


def _stored(text: str, sentence: Sentence | None, probes: ProbeSet) -> Analysis:
    analysis = stored_analysis(sentence, probes) if sentence else None
    if analysis:
        return analysis
    raise missing_example(f"analysis of “{text}”")


def tree_of(name: str) -> Graph:
    tree = analysis_of(name).reference
    assert tree
    return tree


def bert() -> Study:
    return _shipped()[0]


@cache
def full_probes() -> Probes:
    """Return the probes that read the lessons' sentences."""
    return Probes(load_probes(bert()).stacks["paper"].sentences)


@cache
def shared_probes() -> Probes:
    """Return the probes of the sample on which BERT can be compared with others."""
    return Probes(structural_samples(bert(), _shipped())[0])


@cache
def peers() -> list[Study]:
    """Return the studies of the models and baselines that have the shared probes."""
    others = peers_of(bert(), _shipped())
    return [each for each in others if shared_probes().best_layer(each, "uuas") is not None]


def curve(study: Study, name: str, probes: Probes, measure: str = "uuas") -> Series:
    return layer_series(study, name, by_layer(probes.rows(study, measure)), ())


def at_best_layer(study: Study, probes: Probes, measure: str = "uuas") -> Point:
    """Return the test score at the layer that was best on dev."""
    return by_layer(probes.rows(study, measure, layer=probes.best_layer(study, measure)))[0]


@cache
def _shipped() -> list[Study]:
    studies = shipped_studies()
    if not studies:
        raise ProbingError("The lessons need the shipped studies. Install Parsescope again.")
    return studies
