"""Running a study. `run_study` lists the steps, and `_Run` has a method for each."""

import shlex
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from probing.encoders.memory import check_memory, weight_bytes
from probing.encoders.names import GIVEN, split_name
from probing.encoders.protocol import Encoder, unknown_share
from probing.errors import ProbingError, shorten
from probing.folders import cache_folder
from probing.storage import size_text
from probing.structural.readers import READERS
from probing.structural.words import WORDS
from probing.study import executors
from probing.study.best_layer import dev_size
from probing.study.executors import Execute, Job
from probing.study.held_out import left_out_notes, stored_split
from probing.study.migrations.migration import Migration, renewals
from probing.study.plan import Planner
from probing.study.plan_pairs import PairsPlan
from probing.study.plan_use import UsePlan
from probing.study.plan_words import suited_to
from probing.study.progress import Plan, Reporter
from probing.study.restoring import (
    damage_notice,
    has_lost_its_manifest,
    rebuild_manifest,
    tasks_and_restorations,
)
from probing.study.samples import Sampler, why_unusable
from probing.study.settings import Settings
from probing.study.source import Corpus
from probing.study.splitting import SplitUnit
from probing.study.store import Study
from probing.study.table import Row
from probing.study.tasks.information import Note
from probing.study.tasks.preparing import Encode, Walk
from probing.study.tasks.task import Task
from probing.study.tasks.workbench import Workbench, walk_key
from probing.study.trained_on import keep_training_keys
from probing.study.writer import StudyWriter, check_folder, writing
from probing.validation import plain

_SKIPS_SHOWN = 5


@dataclass(frozen=True)
class Hardware:
    device: str = "auto"
    workers: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "workers", plain(self.workers))


def run_study(
    corpus: Corpus,
    encoder: Encoder,
    folder: Path,
    settings: Settings,
    hardware: Hardware,
    reporter: Reporter,
    step: int | None = None,
) -> Study:
    """Do the tasks that the settings ask for and the folder lacks, and return the study."""
    corpus.check_is_no_probes_output()
    if has_lost_its_manifest(folder):
        rebuild_manifest(folder, encoder.card, corpus, settings.seed, settings.probe_rank)
        reporter.notice("Restored the damaged or missing manifest.json from this command.")
    identity = folder, encoder.card, corpus.card(), settings.seed, settings.probe_rank
    run = _Run(corpus, encoder, settings, hardware, reporter, stored=check_folder(*identity))
    run.announce()
    run.check_device()
    with writing(*identity) as writer:
        if step is not None:
            writer.manifest["step"] = step
        agenda = run.take_stock(writer)
        work = run.plan(agenda, writer)
        weights = run.check_memory(work)
        if work.pending:
            run.execute(work, agenda, writer, weights)
        elif not writer.commands():  # Its manifest has just been rebuilt.
            run.record_command(writer)
        writer.keep_splits(run.sampler.order)
        writer.finish()
    return Study(folder)


class _Agenda:
    """The agenda lists all that a run wants done, which grows as the results come in."""

    def __init__(
        self,
        planner: Planner,
        extra: Sequence[Task],
        to_restore: Sequence[Planner],
        migration: Migration,
        writer: StudyWriter,
    ) -> None:
        self._planner = planner
        self._extra = extra
        self._to_restore = to_restore
        self._migration = migration
        self._writer = writer
        # A by-product is not worth a run of its own, once the task that yields it is done.
        self._unasked = {
            task.key for task, source in planner.by_products() if writer.is_done(source)
        }

    def tasks(self) -> list[Task]:
        """Return the tasks as far as they are known now, both done and pending."""
        own, lost = tasks_and_restorations(self._planner, self._to_restore, self._writer)
        asked = [
            task
            for task in (*own, *self._extra)
            if task.key not in self._unasked or self._writer.is_done(task)
        ]
        distinct = {task.key: task for task in (*asked, *lost)}
        return [self._migration.without_refitting(task) for task in distinct.values()]


class _Work(NamedTuple):
    preparing: list[Task]  # These fill the cache for the pending ones.
    pending: list[Task]


class _Run:
    """Making a run draws its samples and plans its tasks, and writes nothing."""

    def __init__(
        self,
        corpus: Corpus,
        encoder: Encoder,
        settings: Settings,
        hardware: Hardware,
        reporter: Reporter,
        stored: Study | None,
    ) -> None:
        self.corpus = corpus
        self.encoder = encoder
        self.settings = settings
        self.hardware = hardware
        self.reporter = reporter
        seed = settings.seed
        self.split = stored_split(stored, corpus) if stored else corpus.split(seed)
        self.migration = Migration(stored, corpus, seed, encoder.refusal, self.split.order)
        self.sampler = Sampler(
            corpus, seed, encoder.refusal, self.split.order, self.migration.unchanged_samples()
        )
        self.planner = _planner(settings, self.sampler, encoder)
        if not self.planner.tasks():
            raise ProbingError(" ".join(["There is nothing to measure.", *self.planner.notices]))
        self.skipped = [*corpus.skipped, *self.sampler.skipped()]
        self.unknown_share = unknown_share(encoder, [graph.words for graph in corpus.graphs])
        self.bench = Workbench(corpus.graphs, encoder.card, seed, cache_folder(), hardware.device)

    def announce(self) -> None:
        """Say what the user should know of the corpus, the samples and the plan."""
        notices = [
            *_corpus_notices(self.corpus, self.skipped, self.sampler),
            *left_out_notes(self.sampler.left_out()),
            *self.migration.notices(),
            *self.planner.notices,
        ]
        if self.unknown_share is not None:
            notices.append(f"{self.unknown_share:.1%} of the corpus's words are not in the table.")
        for text in notices:
            self.reporter.notice(text)

    def check_device(self) -> None:
        """Refuse an absent device before anything is written."""
        if not self.hardware.scheduler:
            _ = self.bench.device

    def take_stock(self, writer: StudyWriter) -> _Agenda:
        """Correct what is stored, and add what is outdated or damaged to the tasks asked for."""
        outdated = writer.outdated_rows()
        damage = damage_notice(writer)
        relabelled = self._relabelled(writer, [self.planner])
        restores = bool(damage or relabelled) or self.migration.drops_rows
        earlier = self._earlier_planners(writer) if outdated or restores else []
        self._store_held_out(writer)
        self._store_labels(writer, [self.planner, *earlier] if restores else [self.planner])
        extra: list[Task] = []
        if self.unknown_share is not None:
            row = Row(len(self.corpus.graphs), "unknown_words", self.unknown_share)
            extra.append(Note((row,)))
        if outdated:
            self.reporter.notice(f"Renewing {outdated:,} values that came from a faulty embedding.")
            extra += renewals(earlier)
        if damage:
            self.reporter.notice(damage)
        return _Agenda(self.planner, extra, earlier if restores else [], self.migration, writer)

    def plan(self, agenda: _Agenda, writer: StudyWriter) -> _Work:
        """Find the work that is left, check that the disk has room for it, and report it."""
        tasks = agenda.tasks()
        pending = [task for task in tasks if not _is_settled(task, writer)]
        preparing = _preparation(pending, self.bench, writer)
        self.reporter.plan(
            _plan(self.corpus, self.bench, preparing, pending, len(tasks), writer.folder)
        )
        return _Work(preparing, pending)

    def check_memory(self, work: _Work) -> int:
        """Refuse a model that does not fit. Return the bytes that each worker needs for it."""
        runs_model = any(task.RUNS_MODEL for task in (*work.preparing, *work.pending))
        if self.hardware.scheduler or not runs_model:
            return 0
        check_memory(self.encoder)
        return weight_bytes(self.encoder)

    def execute(self, work: _Work, agenda: _Agenda, writer: StudyWriter, weights: int) -> None:
        """Record the run in the manifest, and do its tasks wave by wave."""
        bench = self.bench
        preparing = _ready_the_model(work.preparing, self.encoder, bench, self.reporter)
        if self.planner.readers:
            train, dev, _ = self.sampler.structural(self.settings.training_sentences)
            dev_graphs = [self.corpus.graphs[place] for place in dev.members]
            writer.record("dev", [asdict(dev_size(len(train), dev_graphs, self.corpus.formalism))])
        self.record_command(writer)
        # The manifest comes first, or the folder would hold no study.
        if self.planner.readers or self.planner.words:
            train, _, _ = self.sampler.structural(self.settings.training_sentences)
            keep_training_keys(writer.folder, self.corpus, train)
        seconds = sum(task.seconds(bench) for task in (*preparing, *work.pending))
        waves = _waves(preparing, agenda, writer, bench)
        hardware = self.hardware
        is_given = split_name(self.encoder.card.name)[0] == GIVEN
        if is_given and any(task.RUNS_MODEL for task in work.pending):
            bench.encoder_at_hand = self.encoder  # No worker could load it.
            hardware = Hardware(hardware.device, workers=1)
        with _executor(bench, hardware, seconds, weights) as execute:
            _execute(waves, seconds, bench, execute, writer, self.reporter)

    def record_command(self, writer: StudyWriter) -> None:
        command = _command(self.corpus, self.encoder, self.settings)
        writer.begin(command, self.sampler.order, self.skipped)

    def _earlier_planners(self, writer: StudyWriter) -> list[Planner]:
        """Return a planner for each distinct command that the study records."""
        recorded = dict.fromkeys(map(Settings.from_command, writer.commands()))
        planners = [_planner(settings, self.sampler, self.encoder) for settings in recorded]
        for planner in planners:
            planner.tasks()  # A command that cannot be redone is refused before any row goes.
        return planners

    def _relabelled(self, writer: StudyWriter, planners: Sequence[Planner]) -> list[str]:
        """Return the properties whose labels are no longer those that the study was fitted to."""
        studied = writer.manifest.get("labels", {})
        now = _label_keys(planners)
        return [name for name, key in now.items() if studied.get(name, key) != key]

    def _store_labels(self, writer: StudyWriter, planners: Sequence[Planner]) -> None:
        """Drop all rows of a property whose labels have changed, so that no curve mixes the two."""
        for name in self._relabelled(writer, planners):
            self.reporter.notice(
                f"The labels of {shorten(name)} have changed, and are probed anew."
            )
            writer.forget(variant=WORDS.variant, group=name)
        keys = writer.manifest.get("labels", {}) | _label_keys(planners)
        if keys:
            writer.manifest["labels"] = keys

    def _store_held_out(self, writer: StudyWriter) -> None:
        """Correct the stored scores if need be, and record what the samples leave out."""
        if self.split.together is not SplitUnit.NOTHING:
            writer.manifest["together"] = self.split.together
        self.migration.correct_scores(writer)
        left_out = dict.fromkeys([*self.sampler.left_out(), *self.migration.left_out])
        writer.manifest.setdefault("left_out", [])
        writer.record("left_out", map(asdict, left_out))


def _label_keys(planners: Sequence[Planner]) -> dict[str, str]:
    keys: dict[str, str] = {}
    for planner in planners:
        if planner.words:
            keys |= planner.words.label_keys
    return keys


def _command(corpus: Corpus, encoder: Encoder, settings: Settings) -> str:
    """Return the `probing study` command that asks for this run."""
    words = ["probing", "study", corpus.name, "--model", encoder.card.name]
    words += [*encoder.card.reading.options(), *shlex.split(settings.as_flags())]
    if corpus.parsed:
        words.append("--parse")
    if corpus.formalism.is_asked_for:
        words += ["--graph", corpus.kind]
    return shlex.join(words)


def _planner(settings: Settings, sampler: Sampler, encoder: Encoder) -> Planner:
    settings = suited_to(sampler.corpus.formalism, settings)
    for reader in READERS.values():
        reason = reader.needs.refusal(encoder) if settings.wants(reader.name) else None
        if reason:
            raise ProbingError(reason)
    use = UsePlan(settings, sampler.corpus, encoder) if settings.wants("use") else None
    pairs = PairsPlan(settings, sampler.corpus, encoder) if settings.wants("pairs") else None
    return Planner(settings, sampler, encoder.card, use, pairs)


def _is_settled(task: Task, writer: StudyWriter) -> bool:
    return all(map(writer.is_done, (task, *task.after)))


def _waves(
    preparing: list[Task], agenda: _Agenda, writer: StudyWriter, bench: Workbench
) -> Iterator[list[Job]]:
    """Yield the jobs whose turn has come, listed again after each wave, until none is left."""
    if preparing:
        yield [[task] for task in preparing]
    while True:
        ready = [task for task in agenda.tasks() if all(map(writer.is_done, task.after))]
        jobs = _jobs(ready, writer, bench)
        if not jobs:
            return
        yield jobs


def _corpus_notices(
    corpus: Corpus, skipped: list[dict[str, object]], sampler: Sampler
) -> list[str]:
    usable = [graph for graph in corpus.graphs if not why_unusable(graph)]
    notices = [*corpus.notices, *corpus.formalism.remarks(usable)]
    origin = corpus.card().origin_note()
    if origin:
        notices.append(origin)
    for skip in skipped[:_SKIPS_SHOWN]:
        notices.append(f"Skipped {skip['file']}, line {skip['line']}: {skip['reason']}")
    if skipped:
        notices.append(
            f"Sentences skipped: {len(skipped):,}. The study's manifest.json lists them."
        )
    if corpus.formalism.aligner:
        notices.append(
            f"{corpus.coverage():.0%} of the nodes are aligned to a word. Parsescope aligned "
            f"{corpus.aligned_here:,} of the {len(corpus.graphs):,} graphs."
        )
    if sampler.outside_mi_limits:
        notices.append(
            f"Mutual information passes over {len(sampler.outside_mi_limits):,} sentences with "
            "under 5 or over 128 aligned words."
        )
    return notices


def _preparation(pending: Sequence[Task], bench: Workbench, writer: StudyWriter) -> list[Task]:
    # Tasks of one kind read a sample alike, so one of them speaks for all.
    to_encode = {
        (type(task), sample.key): (task, sample)
        for task in pending
        for sample in task.needs_vectors()
    }
    sentences = []
    for task, sample in to_encode.values():
        sentences += task.sentences_to_encode(bench, sample)
    to_walk = dict.fromkeys(embedded for task in pending for embedded in task.needs_walks())
    shapes = {walk_key(graph): graph for each in to_walk for graph in bench.embedded_graphs(each)}
    task_layers = [getattr(task, "layer", None) for task in pending]
    layers = {layer for layer in task_layers if layer is not None}
    # A task that comes after others is at the best layer, which an earlier run may have fitted.
    if any(task.after for task in pending):
        stored = writer.stored()
        if stored:
            layers |= set(map(int, stored.stored_rows["layer"].dropna()))
    return [
        *Encode.missing(sentences, layers, bench),
        *(
            Walk(tuple(shapes[key] for key in shard))
            for shard in bench.walks.missing_shards(list(shapes))
        ),
    ]


def _ready_the_model(
    preparing: list[Task], encoder: Encoder, bench: Workbench, reporter: Reporter
) -> list[Task]:
    """Do what no worker can or every worker would; return the tasks that are left for them."""
    encodes = [task for task in preparing if isinstance(task, Encode)]
    if split_name(encoder.card.name)[0] == GIVEN:
        Encode.run_here(encodes, encoder, bench, reporter)
        return [task for task in preparing if not isinstance(task, Encode)]
    if encodes:
        reporter.progress("Fetching the model", 0, None)
        encoder.fetch()
    return preparing


def _jobs(tasks: Sequence[Task], writer: StudyWriter, bench: Workbench) -> list[Job]:
    """Group the tasks that are not done into jobs.

    Batches are formed before dropping what is done, so a resumed run forms the same ones.
    """
    jobs: list[list[Task]] = []
    filling: dict[Hashable, list[Task]] = defaultdict(list)
    for task in tasks:
        shared, room = task.batch(bench)
        batch = filling[shared]
        if not batch:
            jobs.append(batch)
        batch.append(task)
        if len(batch) == room:
            del filling[shared]
    unfinished: list[Job] = []
    for job in jobs:
        left = [task for task in job if not writer.is_done(task)]
        if left:
            unfinished.append(left)
    return unfinished


def _plan(
    corpus: Corpus,
    bench: Workbench,
    preparing: list[Task],
    pending: list[Task],
    total: int,
    folder: Path,
) -> Plan:
    model = bench.model
    encodes = [task for task in preparing if isinstance(task, Encode)]
    words = [sum(map(len, task.sentences)) for task in encodes]
    layers = len({layer for task in encodes for layer in task.layers})
    walks = sum(len(task.graphs) for task in preparing if isinstance(task, Walk))
    steps = []
    if words:
        noun = "layer" if layers == 1 else "layers"
        steps.append(f"{Encode.STAGE}: {sum(words):,} words at {layers} {noun}")
    if walks:
        steps.append(f"{Walk.STAGE}: {walks:,} graphs")
    for description, count in Counter(task.describe() for task in pending).items():
        if description:
            noun = "task" if count == 1 else "tasks"
            steps.append(f"{description}: {count:,} {noun}")
    cache_bytes = 2 * sum(words) * layers * model.width + 6000 * walks
    study_bytes = sum(300 + 80 * model.width * len(task.files()) for task in pending)
    _check_room(folder, study_bytes)
    free = _check_room(bench.vectors.folder, cache_bytes)
    title = f"{model.name} on {corpus.name} ({len(corpus.graphs):,} sentences)"
    return Plan(title, steps, total - len(pending), len(pending), cache_bytes, study_bytes, free)


def _check_room(folder: Path, needed: int) -> int:
    existing = next(each for each in (folder, *folder.parents) if each.exists())
    free = shutil.disk_usage(existing).free
    if needed > free:
        raise ProbingError(
            f"The study needs {size_text(needed)} in {folder}, and {size_text(free)} is free. Free "
            "some disk space (`probing cache --clear`), point PROBING_CACHE at a larger disk, or "
            "ask for fewer sentences (--sentences N in a command); finished work is kept."
        )
    return free


def _execute(
    waves: Iterator[list[Job]],
    total: float,
    bench: Workbench,
    execute: Execute,
    writer: StudyWriter,
    reporter: Reporter,
) -> None:
    done = 0.0
    started = time.monotonic()
    for jobs in waves:
        reporter.progress(jobs[0][0].STAGE, min(done / total, 1), None)
        for job, outcomes in execute(jobs):
            writer.add(job, outcomes)
            done += sum(task.seconds(bench) for task in job)
            left = (time.monotonic() - started) * max(total - done, 0) / done
            reporter.progress(
                job[0].STAGE, min(done / total, 1), left if done > total / 50 else None
            )


def _executor(
    bench: Workbench, hardware: Hardware, seconds: float, weights: int
) -> AbstractContextManager[Execute]:
    if hardware.scheduler:
        return executors.on_cluster(bench, hardware.scheduler)
    workers = hardware.workers or executors.default_workers(bench, seconds, weights)
    if workers > 1:
        return executors.in_processes(bench, workers)
    return executors.in_this_process(bench)
