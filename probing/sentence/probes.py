"""A study's structural probes, stacked so that one product reads every layer."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from probing.annotate.parser.shipped import MULTILINGUAL, parser_for
from probing.bounded_cache import BoundedCache
from probing.corpus.language import ENGLISH, MANY, UNKNOWN, Language, language_of_corpus
from probing.encoders.checkpoint import DEFAULT_MODEL, full_name
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.formalisms import DEPENDENCY
from probing.sentence.sentences import Sentence
from probing.sentence.word_probes import PropertyProbes, WordProbes
from probing.structural.probe import Probe
from probing.structural.reader import LinearReader
from probing.structural.readers import READERS, tree_measure, tree_readers
from probing.study.best_layer import choose_layer, usable_layers
from probing.study.catalog import find_study
from probing.study.choosing import studied_model_at, studies_of
from probing.study.store import RESULTS, CorpusCard, Study

_loaded: BoundedCache["ProbeSet"] = BoundedCache(
    room=256 * 2**20, size=lambda probes: sum(s.weights.nbytes for s in probes.stacks.values())
)


class ProbeStack(NamedTuple):
    layers: tuple[int, ...]
    weights: np.ndarray  # (layer, hidden, rank), or empty unless the probes are linear
    best_layer: int  # on dev; or else the middle one, as `no_best` then says
    test_uuas: dict[int, float]  # or bracket F1, by layer; empty for the depth probe
    sentences: int = 0  # how many it was fitted on
    fitted: tuple[Probe, ...] = ()  # by layer
    flags: Mapping[int, str] = {}  # of `test_uuas`
    no_best: str = ""

    def doubts(self, layer: int) -> str:
        """Return the flag, if any, that must follow the layer's test UUAS wherever it is quoted."""
        flag = self.flags.get(layer)
        return f" (flagged: {flag})" if flag else ""

    def project(self, vectors: np.ndarray) -> np.ndarray:
        """Project the model's (layer, word, hidden) to (layer, word, rank) at these layers."""
        import torch

        # The product runs on torch's threads, which are awake. NumPy's would compete with them.
        chosen = torch.from_numpy(vectors[list(self.layers)].astype(self.weights.dtype, copy=False))
        return torch.bmm(chosen, torch.from_numpy(self.weights)).numpy()


@dataclass(frozen=True, eq=False)
class ProbeSet:
    study: str
    model: ModelCard
    corpus: CorpusCard
    stacks: dict[str, ProbeStack]
    key: str  # equal for equal probes of vectors, whose readings are the ones that are kept
    word_probes: WordProbes | None = None  # They are no part of `key`.
    asked: tuple[PropertyProbes, ...] = ()  # the properties that an analysis is to label

    @property
    def properties(self) -> list[str]:
        """The properties of words that the study has probes for."""
        return self.word_probes.properties if self.word_probes else []

    def property_probes(self, name: str) -> PropertyProbes:
        assert self.word_probes  # A study's probes always have them, if only an empty set.
        return self.word_probes.of(name)

    def label_layer(self, probes: PropertyProbes, layer: int, variant: str) -> int:
        """Return the layer whose labels go with a tree: its own, or the best if it has none."""
        if not READERS[variant].by_layer:
            return probes.best_layer
        if layer not in probes.by_layer:
            raise ProbingError(
                f"The study {self.study} has no probe of {probes.name} at layer {layer}. "
                f"Choose a layer from: {', '.join(map(str, probes.by_layer))}."
            )
        return layer

    def asking(self, names: Iterable[str], layer: int, variant: str) -> "ProbeSet":
        """Return probes that also label these properties. Refuse one that the view cannot show."""
        asked = tuple(dict.fromkeys(map(self.property_probes, names)))
        for probes in asked:
            self.label_layer(probes, layer, variant)
        return replace(self, asked=asked)

    def asking_if_able(self, name: str | None, layer: int, variant: str) -> "ProbeSet":
        """Return probes that also label this property, if the study can for this view."""
        can_label = name in self.properties and (
            not READERS[variant].by_layer or layer in self.property_probes(name).by_layer
        )
        return self.asking([name] if name and can_label else [], layer, variant)

    @property
    def variants(self) -> list[str]:
        return [variant for variant in tree_readers() if variant in self.stacks]

    @property
    def layer_variants(self) -> list[str]:
        """The variants that read a layer's vectors, and so need no further run of the model."""
        return [variant for variant in self.variants if READERS[variant].by_layer]

    def choose(self, layer: int | None, variant: str | None) -> tuple[int, str]:
        """Return the layer and variant: by default the first of `variants`, at its best layer."""
        reader_name = next(
            (reader_name for reader_name in self.variants if variant in (reader_name, None)), None
        )
        if reader_name is None:
            raise ProbingError(
                f"The study {self.study} has no probe {variant!r}. "
                f"Choose from: {', '.join(self.variants)}."
            )
        stack = self.stacks[reader_name]
        if layer is not None and layer not in stack.layers:
            if not READERS[reader_name].by_layer:
                raise ProbingError(
                    f"`{reader_name}` reads all layers at once. Leave out the layer."
                )
            raise ProbingError(
                f"The study {self.study} has no `{reader_name}` probe at layer {layer}. "
                f"Choose from: {', '.join(map(str, stack.layers))}."
            )
        return stack.best_layer if layer is None else int(layer), reader_name


def choose_probes(kind: str, study: Study | str | Path | None, model: str | None) -> ProbeSet:
    """Load the study's probes, or else those of the first study of this model and kind of graph."""
    if study is None:
        study = studies_of(kind, full_name(model or DEFAULT_MODEL))[0]
    study = study if isinstance(study, Study) else find_study(study)
    card = model_of_study(study, model)
    probes = load_probes(study)
    return probes if card == probes.model else replace(probes, model=card)


def model_of_study(study: Study, model: str | None) -> ModelCard:
    """Return the study's model. `model` may say where its folder is, and no other is taken."""
    card = studied_model_at(study, model) if model else study.model
    if card is None:
        raise ProbingError(
            f"The probes of {study.name} were fitted to {study.model.name} and cannot read "
            f"{full_name(str(model))}. Leave out the model, or give a study of it."
        )
    return card


def probes_for(
    sentences: Sequence[Sentence],
    kind: str | None,
    study: Study | str | Path | None,
    model: str | None,
) -> ProbeSet:
    """As `choose_probes`. With neither given, the sentences' language chooses the model."""
    kind = kind or sentences[0].kind
    if study is None and model is None and kind == sentences[0].kind:
        study = study_for_language(sentences)
    return choose_probes(kind, study, model)


def study_for_language(sentences: Sequence[Sentence]) -> Study | None:
    """Return the multilingual study if the sentences need it and it can read them, or else None."""
    if sentences[0].kind != DEPENDENCY.name or parser_for(languages_of(sentences)) != MULTILINGUAL:
        return None
    try:
        return multilingual_study()
    except ProbingError:  # the default then says that it is for English
        return None


def languages_of(sentences: Sequence[Sentence]) -> list[Language]:
    """Return the sentences' languages. Unless all are known, one is returned for them together."""
    if all(sentence.language for sentence in sentences):
        return [sentence.language_under(ENGLISH) for sentence in sentences]
    pipeline = sentences[0].pipeline
    if pipeline:
        own = Language.of(pipeline.language)
        if own not in (MANY, UNKNOWN):
            return [own]
    return [language_of_corpus("", [sentence.words for sentence in sentences])]


def multilingual_study() -> Study:
    studies = studies_of(DEPENDENCY.name, MULTILINGUAL.card.name)
    return min(studies, key=lambda study: Language.of(study.corpus.language) != MANY)


def language_of_study(study: Study | str | Path | None) -> Language:
    """Return the language to expect of a text that is too short to show its own."""
    if study is None:
        return ENGLISH
    own = Language.of((study if isinstance(study, Study) else find_study(study)).corpus.language)
    return ENGLISH if own == MANY else own


def load_probes(study: Study) -> ProbeSet:
    """Load the study's probes. They stay in memory until its results are written again."""
    results = study.folder / RESULTS
    written = results.stat().st_mtime_ns if results.exists() else 0
    return _loaded.get((study.folder, study.name, written), lambda: _read(study))


def _read(study: Study) -> ProbeSet:
    if study.corpus.parsed:
        raise ProbingError(
            f"The probes of {study.name} were fitted only to the words that an AMR covers, so "
            "they cannot read a whole sentence. Choose another study."
        )
    fitted = [reader_name for reader_name in READERS if study.probe_layers(reader_name)]
    stacks = {
        reader_name: _stack(study, reader_name)
        for reader_name in fitted
        if usable_layers(study, reader_name)
    }
    for reader_name in tree_readers():
        if reader_name in fitted and stacks.keys().isdisjoint(tree_readers()):
            reason = choose_layer(study, reader_name).why_no_best
            raise ProbingError(
                f"The study {study.name} draws no tree, because {reason}. Choose another study."
            )
    word_probes = WordProbes(study)
    if stacks.keys().isdisjoint(tree_readers()):
        if word_probes.properties:
            raise ProbingError(
                f"The study {study.name} has probes of word labels and none that draws a tree. "
                "For its labels alone, use `probing sentence --study`, or `study.labels(text)`. "
                f"If its corpus has trees: {study.way_to('paper')}"
            )
        raise ProbingError(
            f"The study {study.name} has no distance probe, so it draws no tree. "
            + study.way_to("paper,near,depth")
        )
    content = hashlib.sha256(repr((study.corpus.language, study.corpus.scheme)).encode())
    for reader_name, stack in stacks.items():
        if READERS[reader_name].by_layer:
            content.update(repr((reader_name, stack.layers)).encode() + stack.weights.tobytes())
    key = content.hexdigest()[:20]
    return ProbeSet(study.name, study.model, study.corpus, stacks, key, word_probes)


def _stack(study: Study, reader_name: str) -> ProbeStack:
    usable = usable_layers(study, reader_name)
    probes = {layer: probe for layer, probe in study.probes(reader_name).items() if layer in usable}
    weights = np.empty(0)
    if isinstance(READERS[reader_name], LinearReader):
        weights = np.stack(
            [(probe.matrix.astype(np.float32) * probe.scale).T for probe in probes.values()]
        )
    measure = tree_measure(study.corpus.formalism)
    sentences = study.probe_sentences(reader_name) or 0
    tested = study.select(measure.name, variant=reader_name, sentences=sentences)
    tested = tested.dropna(subset="value")
    uuas = dict(zip(map(int, tested["layer"]), map(float, tested["value"]), strict=True))
    fitted = tuple(probes.values())
    choice = choose_layer(study, reader_name)
    flags = dict(zip(uuas, tested["flag"], strict=True))
    return ProbeStack(
        tuple(probes), weights, choice.layer, uuas, sentences, fitted, flags, choice.note
    )
