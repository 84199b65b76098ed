"""This plans the tasks of the probes of word labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from probing.corpus.language import MANY, language_of_corpus
from probing.corpus.properties import Labels, checked_properties, labels_of, properties_in
from probing.errors import ProbingError, shorten
from probing.formalisms import Formalism
from probing.storage import digest
from probing.structural.words import WORDS
from probing.study.plan_probes import Done
from probing.study.samples import Sample, Sampler
from probing.study.settings import Settings
from probing.study.source import Corpus
from probing.study.store import Study
from probing.study.tasks.task import Task
from probing.study.tasks.words import CountWordConfusions, FitWordProbe, ScoreCommonestLabel
from probing.study.word_files import file_stem
from probing.study.word_results import best_word_layer

MOST_VALUES = 1000  # of a property in the training sample; a fit's time grows with their number
_USUAL_PROPERTY = "upos"


def suited_to(formalism: Formalism, settings: Settings) -> Settings:
    """Where a corpus has no trees, a preset means its word labels, and other probes are refused."""
    if formalism.has_structure:
        return settings
    for probe in settings.probes:
        if probe not in (WORDS.name, "pairs"):
            raise ProbingError(
                f"The probe `{probe}` needs trees or graphs, and this corpus has only "
                f"{formalism.title}. Give a corpus with trees, or measure word labels alone "
                "(--probes words in a command)."
            )
    return replace(settings, probes=settings.probes or (WORDS.name,))


class WordsPlan:
    """Making the plan refuses a property that could not be fitted or scored."""

    def __init__(self, settings: Settings, sampler: Sampler) -> None:
        corpus = sampler.corpus
        names = checked_properties(corpus.graphs, settings.properties or [_usual_property(corpus)])
        self.notices: list[str] = []
        if not settings.properties and names != (_USUAL_PROPERTY,):
            self.notices.append(
                f"The corpus has no universal parts of speech, so {shorten(names[0])} is probed. "
                "You can choose other labels (--properties NAMES in a command)."
            )
        if settings.seeds or settings.folds:
            self.notices.append(
                "Word labels are fitted once, on the study's split: --seeds and --folds are for "
                "the structural probes."
            )
        self._samples = sampler.structural(settings.training_sentences)
        self._hidden_units = settings.hidden_units
        self._languages = _languages(corpus, self._samples[-1])
        self.label_keys: dict[str, str] = {}
        for name in names:
            labels = [labels_of(graph, name) for graph in corpus.graphs]
            _check_samples(name, labels, self._samples)
            self.label_keys[name] = digest(labels)

    def tasks(self, layers: Sequence[int], stored: Study | None, done: Done) -> Iterator[Task]:
        """Until a property's fits are `done`, the first layer stands in for its best."""
        size = len(self._samples[0])
        languages = self._languages
        for name, key in self.label_keys.items():
            shared = *self._samples, name, key
            yield ScoreCommonestLabel(*shared, languages=languages)
            fits = tuple(FitWordProbe(*shared, layer, languages=languages) for layer in layers)
            yield from fits
            if self._hidden_units:
                for layer in layers:
                    yield FitWordProbe(*shared, layer, self._hidden_units, languages=languages)
            if fits and stored and all(map(done, fits)):
                best = best_word_layer(stored, name, size)
                probe = stored.probe(file_stem(name), best, size)
                yield CountWordConfusions(*shared, best, probe=probe, after=fits)
            elif fits:
                yield CountWordConfusions(*shared, layers[0], after=fits)


def _usual_property(corpus: Corpus) -> str:
    """Return the first property that could be probed, which is `upos` where the corpus has it."""
    for name, counts in properties_in(corpus.graphs).items():
        if 1 < len(counts) <= MOST_VALUES:
            return name
    return _USUAL_PROPERTY  # Checking it will say what the corpus lacks.


def _check_samples(name: str, labels: Sequence[Labels], samples: Sequence[Sample]) -> None:
    train, dev, test = (
        {label for place in sample.members for label in labels[place]} - {None}
        for sample in samples
    )
    if len(train) > MOST_VALUES:
        raise ProbingError(
            f"{shorten(name)} has {len(train):,} values in the training sentences, over the limit "
            f"of {MOST_VALUES:,}. Group them into fewer, or choose another property."
        )
    way_out = "Give more sentences that have it, or choose another property."
    if len(train) < 2:
        raise ProbingError(
            f"{shorten(name)} has fewer than two values in the {len(samples[0]):,} training "
            f"sentences, so a probe has nothing to tell apart. {way_out}"
        )
    for split, values in (("dev", dev), ("test", test)):
        if not values:
            raise ProbingError(f"No word of the {split} sentences has {shorten(name)}. {way_out}")


def _languages(corpus: Corpus, test: Sample) -> tuple[str, ...]:
    """Return each test sentence's language, which is its file's, if the corpus has several."""
    if corpus.language != MANY.code:
        return ()
    by_file: dict[str, list[Sequence[str]]] = {}
    for place in test.members:
        by_file.setdefault(corpus.files[place], []).append(corpus.graphs[place].words)
    codes = {file: language_of_corpus(file, words).code for file, words in by_file.items()}
    return tuple(codes[corpus.files[place]] for place in test.members)
