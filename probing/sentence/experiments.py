"""A table of stimuli through a model and, where two regions are marked, through its probe."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from probing.behaviour import stimuli_limits
from probing.behaviour.experiment import (
    DISTANCE,
    DistanceProbe,
    Experiment,
    Measurement,
    surprisal_rows,
    tidy_table,
)
from probing.behaviour.stimuli_contrasts import choose_contrasts
from probing.behaviour.stimuli_marks import without_punctuation
from probing.behaviour.stimuli_table import Stimuli, Stimulus
from probing.behaviour.surprisal import PSEUDO_NOTE, Surprisal, surprisals, why_unscorable
from probing.corpus.language import ENGLISH, Language
from probing.corpus.reading import Skipped
from probing.encoders.loading import language_model_of, load_encoder
from probing.encoders.names import DEFAULT_DECODER, split_name
from probing.encoders.protocol import Encoder
from probing.errors import ProbingError, shorten
from probing.findings.names import model_title
from probing.formalisms import DEPENDENCY
from probing.hosting import current_permissions
from probing.sentence.given import probes_of_model
from probing.sentence.models import MODELS, using_model
from probing.sentence.probes import ProbeSet, choose_probes, load_probes
from probing.structural.distance import DistanceReader
from probing.structural.probe import squared_distances
from probing.structural.readers import READERS
from probing.study.choosing import has_probe, studies_of
from probing.study.store import Study

if TYPE_CHECKING:
    from probing.encoders.language_model import LanguageModel

NEEDS_TWO_REGIONS = "There is only surprisal, since the probe's distance needs exactly two regions."
# A batch is about a second's work, so that progress shows and other visitors get their turn.
_PIECES_READ_PER_BATCH = 1000
_DISTANCE_READERS = [name for name, each in READERS.items() if isinstance(each, DistanceReader)]


def run_experiment(
    stimuli: Stimuli,
    model: Any = None,
    *,
    tokenizer: Any = None,
    study: Study | None = None,
    contrasts: Sequence[str | Sequence[str]] = (),
    device: str = "cpu",
    on_progress: Callable[[int], object] = lambda sentences_done: None,
    turn: Callable[[], AbstractContextManager[None]] = nullcontext,
) -> Experiment:
    """Measure every stimulus. With no `model`, that of the `study` reads them, or else GPT-2.

    Each batch of sentences is run within a `turn` of its own.
    """
    chosen = choose_contrasts(stimuli.conditions, contrasts)
    with _model_and_probes(model, tokenizer, study, device) as (encoder, probes):
        language_model = language_model_of(encoder)
        if stimuli.region_count != 2:
            probes = None
        elif probes is None:
            probes = _probes_fitted_to(encoder, stimuli.language)
        _check_all_fit(stimuli, language_model, encoder if probes else None)
        scored: dict[int, Surprisal] = {}  # by line
        distances: dict[int, list[Measurement]] = {}
        for batch in _batches(stimuli, language_model):
            lines = [row.line for row in batch]
            with turn():
                results = surprisals(language_model, [row.typed for row in batch])
                scored.update(zip(lines, results, strict=True))
                if probes:
                    distances.update(zip(lines, _distances(batch, encoder, probes), strict=True))
            on_progress(len(scored))
        name, is_pseudo = encoder.card.name, language_model.is_masked
    measurements = []
    for row in stimuli.rows:
        measurements += surprisal_rows(row, scored[row.line]) + distances.get(row.line, [])
    notes = [PSEUDO_NOTE] if is_pseudo else []
    notes += _notes_on_sentences(stimuli, scored)
    notes += _notes_on_distances(stimuli, name, probes, study)
    probe = _probe_of(probes) if probes else None
    return Experiment(stimuli, chosen, tidy_table(measurements), name, is_pseudo, probe, notes)


def studies_for_stimuli() -> list[Study]:
    """Return one study for each transformer that has distance probes, with GPT-2's first."""
    by_model: dict[str, Study] = {}
    for study in _studies_with_distances(ENGLISH):
        name = study.model.name
        if not split_name(name)[0]:  # A prefix marks a baseline, or vectors with no such model.
            by_model.setdefault(name, study)
    return sorted(by_model.values(), key=lambda study: study.model.name != DEFAULT_DECODER)


@contextmanager
def _model_and_probes(
    model: Any, tokenizer: Any, study: Study | None, device: str
) -> Iterator[tuple[Encoder, ProbeSet | None]]:
    """Lend the model. A study's probes come with the very weights that they were fitted to."""
    from probing.training.hardware import choose_device

    if study is None:
        with using_model(DEFAULT_DECODER if model is None else model, tokenizer, device) as encoder:
            yield encoder, None
    elif isinstance(model, str | Path | None):
        if tokenizer is not None:
            raise ProbingError("A study knows its tokenizer. Give one only beside a loaded model.")
        probes = choose_probes(DEPENDENCY.name, study, str(model) if model else None)
        card = probes.model
        if choose_device(device) == "cpu":
            with MODELS.using(card) as loading:
                yield loading.encoder(), probes
        else:
            yield load_encoder(card.name, card.revision, choose_device(device)), probes
    else:
        probes, encoder = probes_of_model(study, model, tokenizer)
        yield encoder, probes


def _probes_fitted_to(encoder: Encoder, language: Language) -> ProbeSet | None:
    for study in _studies_with_distances(language):
        if study.model.revision == encoder.card.revision:
            return load_probes(study)
    return None


def _studies_with_distances(language: Language) -> list[Study]:
    return [
        study
        for study in studies_of(DEPENDENCY.name, language=language.code)
        if any(has_probe(study, reader) for reader in _DISTANCE_READERS)
    ]


def _probe_of(probes: ProbeSet) -> DistanceProbe:
    for variant in _DISTANCE_READERS:
        if variant in probes.stacks:
            best_layer = probes.stacks[variant].best_layer
            return DistanceProbe(probes.study, probes.corpus.name, variant, best_layer)
    raise ProbingError(f"The study {probes.study} has no distance probe. Choose another.")


def _check_all_fit(stimuli: Stimuli, model: "LanguageModel", probed: Encoder | None) -> None:
    """Refuse, before anything is run, what only the model's tokenizer can show."""
    is_shared = current_permissions().shared
    faults = []
    for row in stimuli.rows:
        reason = why_unscorable(model, row.typed)
        if not reason and probed:
            reason = probed.refusal(row.typed.words)
        if not reason and is_shared:
            reason = stimuli_limits.why_too_long_to_share(model, row.typed.text)
        if reason:
            faults.append(Skipped(row.line, reason))
    if faults:
        raise stimuli.sheet.error(faults)
    if is_shared:
        stimuli_limits.check_shared_work(model, [row.typed.text for row in stimuli.rows])


def _batches(stimuli: Stimuli, model: "LanguageModel") -> Iterator[list[Stimulus]]:
    """Yield the stimuli item by item, since an item's sentences share much of their work."""
    batch: list[Stimulus] = []
    work = 0
    for row in sorted(stimuli.rows, key=lambda row: (row.item, row.condition)):
        batch.append(row)
        work += stimuli_limits.pieces_read(model, row.typed.text)
        if work >= _PIECES_READ_PER_BATCH:
            yield batch
            batch, work = [], 0
    if batch:
        yield batch


def _distances(
    batch: list[Stimulus], encoder: Encoder, probes: ProbeSet
) -> Iterator[list[Measurement]]:
    """Yield each stimulus's distance at each layer: the mean over its two regions' words."""
    stack = probes.stacks[_probe_of(probes).variant]
    for row, vectors in zip(batch, encoder.encode([row.typed.words for row in batch]), strict=True):
        typed = row.typed
        one, other = (without_punctuation(typed, typed.words_within(span)) for span in row.regions)
        between = squared_distances(stack.project(vectors))[:, one][:, :, other].mean(axis=(1, 2))
        if not np.isfinite(between).all():
            raise ProbingError(
                f"{probes.model.name} gave NaN or infinite values. Check its weights."
            )
        text = " … ".join(typed.text[start:end] for start, end in row.regions)
        yield [
            Measurement(row.item, row.condition, DISTANCE, None, layer, float(value), text)
            for layer, value in zip(stack.layers, between, strict=True)
        ]


def _notes_on_sentences(stimuli: Stimuli, scored: dict[int, Surprisal]) -> Iterator[str]:
    rows_by_note: dict[str, list[Stimulus]] = {}
    for row in stimuli.rows:
        for note in _oddities(row, scored[row.line]):
            rows_by_note.setdefault(note, []).append(row)
    for note, (first, *others) in rows_by_note.items():
        more = f" and {len(others):,} more" if others else ""
        yield f"{stimuli.sheet.row_title} {first.line}{more}: {note}"


def _oddities(row: Stimulus, scored: Surprisal) -> Iterator[str]:
    if scored.unknown:
        yield (
            "the model cannot spell a word, and the bits there are those of its stand-in for any "
            "unknown word. Choose a model that knows this script."
        )
    if row.typed.text != " ".join(row.typed.text.split()):
        yield (
            "the sentence has a double space, a line break or an unusual space. The model reads "
            "it as typed, which can change its bits."
        )
    starts, ends = zip(*scored.spans, strict=True)
    if any(start not in starts or end not in ends for start, end in row.regions):
        yield (
            "the model reads a region's edge and its neighbour as one piece, so the region holds "
            "both. The column `text` shows what was measured."
        )


def _notes_on_distances(
    stimuli: Stimuli, model: str, probes: ProbeSet | None, study: Study | None
) -> Iterator[str]:
    if probes:
        learned = Language.of(probes.corpus.language)
        if stimuli.language.differs_from(learned):
            yield (
                f"The sentences are taken to be in {stimuli.language.name}, and the probes of "
                f"{shorten(probes.study)} are for {learned.name}, so the distances mean little."
            )
    elif stimuli.region_count == 2:
        yield (
            f"No study has distance probes for {model_title(model)}, so there is only surprisal. "
            "Run a study of this model to get the distance between the two regions too."
        )
    elif study or stimuli.region_count > 2:
        yield NEEDS_TWO_REGIONS
