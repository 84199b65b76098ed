"""Running a study: plan it, fill the cache, and do the tasks that its folder lacks."""

import shlex
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from pathlib import Path

from probing.encoders.memory import check_memory, weight_bytes
from probing.encoders.names import GIVEN, split_name
from probing.encoders.protocol import Encoder, unknown_share
from probing.errors import ProbingError
from probing.folders import cache_folder
from probing.storage import size_text
from probing.study import executors
from probing.study.best_layer import dev_size
from probing.study.executors import Execute, Job
from probing.study.held_out import HeldOut
from probing.study.plan import Planner
from probing.study.plan_use import UsePlan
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
    held_out = HeldOut(check_folder(*identity), corpus, settings.seed, encoder.refusal)
    sampler = held_out.sampler
    planner = _planner(settings, sampler, encoder)
    if not planner.tasks():
        raise ProbingError(" ".join(["There is nothing to measure.", *planner.notices]))
    skipped = [*corpus.skipped, *sampler.skipped()]
    extra: list[Task] = []
    unknown = unknown_share(encoder, [graph.words for graph in corpus.graphs])
    if unknown is not None:
        extra.append(Note((Row(len(corpus.graphs), "unknown_words", unknown),)))
        planner.notices.append(f"{unknown:.1%} of the corpus's words are not in the table.")
    notices = *_corpus_notices(corpus, skipped, sampler), *held_out.notices()
    for text in (*notices, *planner.notices):
        reporter.notice(text)
    bench = Workbench(corpus.graphs, encoder.card, settings.seed, cache_folder(), hardware.device)
    if not hardware.scheduler:
        _ = bench.device  # an absent device is refused before anything is written
    with writing(*identity) as writer:
        if step is not None:
            writer.manifest["step"] = step
        earlier: list[Planner] = []
        outdated = writer.outdated_rows()
        damage = damage_notice(writer)
        restores = bool(damage) or held_out.drops_rows
        if outdated or restores:
            recorded = dict.fromkeys(map(Settings.from_command, writer.commands()))
            earlier = [_planner(each, sampler, encoder) for each in recorded]
            for each in earlier:
                each.tasks()  # A command that cannot be redone is refused before any row goes.
        held_out.store(writer)
        if outdated:
            reporter.notice(f"Renewing {outdated:,} values that came from a faulty embedding.")
            extra += _renewals(earlier)
        if damage:
            reporter.notice(damage)
        unasked = {task.key for task, source in planner.by_products() if writer.is_done(source)}

        def wanted() -> list[Task]:
            own, lost = tasks_and_restorations(planner, earlier if restores else (), writer)
            asked = (
                task for task in (*own, *extra) if task.key not in unasked or writer.is_done(task)
            )
            distinct = {task.key: task for task in (*asked, *lost)}
            return list(map(held_out.without_refitting, distinct.values()))

        tasks = wanted()
        pending = [task for task in tasks if not _is_settled(task, writer)]
        preparing = _preparation(pending, bench, writer)
        reporter.plan(_plan(corpus, bench, preparing, pending, len(tasks), folder))
        if pending and planner.readers:
            train, dev, _ = sampler.structural(settings.training_sentences)
            dev_graphs = [corpus.graphs[place] for place in dev.members]
            writer.record("dev", [asdict(dev_size(len(train), dev_graphs, corpus.formalism))])
        weights = 0
        if any(task.RUNS_MODEL for task in (*preparing, *pending)) and not hardware.scheduler:
            check_memory(encoder)
            weights = weight_bytes(encoder)
        if not writer.commands() and not pending:  # Its manifest has just been rebuilt.
            writer.begin(_command(corpus, encoder, settings), sampler.order, skipped)
        if pending:
            preparing = _ready_the_model(preparing, encoder, bench, reporter)
            writer.begin(_command(corpus, encoder, settings), sampler.order, skipped)
            if planner.readers:
                train = sampler.structural(settings.training_sentences)[0]
                keep_training_keys(folder, corpus, train)
            total = sum(task.seconds(bench) for task in (*preparing, *pending))
            waves = _waves(preparing, wanted, writer, bench)
            with _executor(bench, hardware, total, weights) as execute:
                _execute(waves, total, bench, execute, writer, reporter)
        writer.keep_splits(sampler.order)
        writer.finish()
    return Study(folder)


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
    use = UsePlan(settings, sampler.corpus, encoder) if settings.wants("use") else None
    return Planner(settings, sampler, encoder.card, use)


def _renewals(earlier: Sequence[Planner]) -> Iterator[Task]:
    """Yield the tasks that earlier runs asked of a method that has since been corrected."""
    for planner in earlier:
        unasked = {task.key for task, _ in planner.by_products()}
        for task in planner.information_tasks:
            if task.version > 1 and task.key not in unasked:
                yield task


def _is_settled(task: Task, writer: StudyWriter) -> bool:
    return all(map(writer.is_done, (task, *task.after)))


def _waves(
    preparing: list[Task], wanted: Callable[[], list[Task]], writer: StudyWriter, bench: Workbench
) -> Iterator[list[Job]]:
    """Yield the jobs whose turn has come, listed again after each wave, until none is left."""
    if preparing:
        yield [[task] for task in preparing]
    while True:
        ready = [task for task in wanted() if all(map(writer.is_done, task.after))]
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
    to_encode = {sample.key: sample for task in pending for sample in task.needs_vectors()}
    to_walk = dict.fromkeys(embedded for task in pending for embedded in task.needs_walks())
    sentences = [bench.graphs[i].words for sample in to_encode.values() for i in sample.members]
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
            "ask for fewer --sentences; finished work is kept."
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
