"""The engine beside the plain implementations, on BERT-base and EWT."""

import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.harness import Line, one_thread, speed_up, timed
from benchmarks.plain import additive, contrastive, structural, vectors
from probing.birdseye.additive import estimate_additive
from probing.birdseye.layout import lay_out
from probing.birdseye.variables import WIDTH, Fit, Variable
from probing.encoders.cache import VectorCache
from probing.encoders.checkpoint import DEFAULT_MODEL, find_checkpoint
from probing.encoders.onednn import use_onednn
from probing.encoders.transformer import TransformerEncoder
from probing.folders import cache_folder
from probing.structural.fit import TrainingSet
from probing.structural.gold import Gold
from probing.structural.probe import RANK, squared_distances
from probing.structural.readers import LABELLED, NEAR, PAPER
from probing.study.derive import ratio
from probing.study.plan import Planner
from probing.study.progress import Plan, Reporter
from probing.study.run import Hardware, run_study
from probing.study.samples import Sample, Sampler
from probing.study.settings import Settings
from probing.study.source import load_corpus
from probing.study.table import LOWER_BOUND, UPPER_BOUND
from probing.study.tasks.information import EstimateInformation
from probing.study.tasks.preparing import Walk
from probing.study.tasks.workbench import Workbench

_LAYER = 7


@cache
def _setting() -> tuple[TransformerEncoder, Sampler, Workbench]:
    encoder, corpus = TransformerEncoder(find_checkpoint(DEFAULT_MODEL)), load_corpus("ud-ewt")
    bench = Workbench(corpus.graphs, encoder.card, 0, cache_folder(), "cpu")
    return encoder, Sampler(corpus, 0, encoder.refusal), bench


def _fill(store: VectorCache, sample: Sample) -> None:
    encoder, _, bench = _setting()
    for shard in store.missing_shards([graph.words for graph in bench.sample_graphs(sample)]):
        store.store(shard, encoder.encode(shard))


def distance_probe() -> Iterator[Line]:
    _, sampler, bench = _setting()
    samples = sampler.structural(2000)[:2]
    for sample in samples:
        _fill(bench.vectors, sample)
    train, dev = [bench.sample_graphs(sample) for sample in samples]
    train_vectors = bench.anchor_vectors(train, _LAYER)
    dev_vectors = bench.anchor_vectors(dev, _LAYER)

    def plainly() -> np.ndarray:
        batches = structural.padded_batches(train, train_vectors)
        stopping = structural.padded_batches(dev[:500], dev_vectors[:500])
        return structural.fit_distance_probe(batches, stopping, RANK, seed=0)

    def quickly(epochs: int | None) -> np.ndarray:
        probe = PAPER.fit(TrainingSet(Gold(train), train_vectors), 0, epochs=epochs)
        return probe.matrix * probe.scale

    def uuas_and_seconds(fit: Callable[[], np.ndarray]) -> tuple[float, float]:
        with one_thread():
            matrix, seconds = timed(fit)
        distances = [squared_distances(rows @ matrix.T) for rows in dev_vectors]
        return 100 * structural.uuas(dev, distances), seconds

    theirs, plain = uuas_and_seconds(plainly)
    usual, usual_seconds = uuas_and_seconds(partial(quickly, None))
    # The usual schedule may pass the plain probe by far, so find the shortest that matches it.
    for epochs in range(1, 11):
        reached, ours = uuas_and_seconds(partial(quickly, epochs))
        if reached >= theirs - 0.5:
            break
    yield speed_up("A distance probe, to the same UUAS", plain, ours, 30)
    measured = f"{reached:.1f} in {epochs} epochs, against {theirs:.1f}"
    yield Line("  its dev UUAS", measured, "at most 0.5 lower", reached >= theirs - 0.5)
    measured = f"{usual:.1f}, at {plain / usual_seconds:.1f}x"
    yield Line("  with the usual schedule", measured, "at most 0.5 lower", usual >= theirs - 0.5)


class _Stopwatch(Reporter):
    def plan(self, plan: Plan) -> None:
        self.started = time.perf_counter()


def labelled_probe() -> Iterator[Line]:
    _, sampler, bench = _setting()
    train = sampler.structural(4000)[0]
    _fill(bench.vectors, train)
    graphs = bench.sample_graphs(train)
    data = TrainingSet(Gold(graphs), bench.anchor_vectors(graphs, _LAYER))
    with one_thread():
        LABELLED.fit(data, 0)  # builds the batches, which both share
        near, labelled = (timed(partial(each.fit, data, 0))[1] for each in (NEAR, LABELLED))
    ratio = labelled / near
    yield Line("A labelled fit over a near fit", f"{ratio:.1f}×", "at most 5×", ratio <= 5)


def mig_curve() -> Iterator[Line]:
    encoder, sampler, bench = _setting()
    settings = Settings(probes=("mig",), mi_sentences=3000)
    _fill(bench.vectors, sampler.information(3000))
    with tempfile.TemporaryDirectory() as folder:
        watch = _Stopwatch()
        study = run_study(sampler.corpus, encoder, Path(folder), settings, Hardware("cpu"), watch)
        ours = time.perf_counter() - watch.started
        rows = study.select("mig", control=None)
    tasks = Planner(settings, sampler, encoder.card).tasks()
    nats, plain = timed(
        lambda: {
            (task.control, -1 if task.layer is None else task.layer): contrastive.estimate(
                task.fit(bench), task.layout(bench)
            )
            for task in tasks
            if isinstance(task, EstimateInformation)
        }
    )
    lower, upper = nats[LOWER_BOUND, -1], nats[UPPER_BOUND, -1]
    terms = zip(rows["control"], rows["layer"].fillna(-1), strict=True)
    gap = np.abs(rows["value"].to_numpy() - [ratio(nats[t], lower, upper) for t in terms]).max()
    yield speed_up("A MIG curve with its controls", plain, ours, 3)
    yield Line("  its largest difference", f"{gap:.4f}", "at most 0.02", gap <= 0.02)


def paper_critic() -> Iterator[Line]:
    _, sampler, bench = _setting()
    sample = sampler.information(1000)
    _fill(bench.vectors, sample)
    first = EstimateInformation(sample, "paper", repeat=0, layer=_LAYER)
    Walk(tuple(bench.embedded_graphs(first.embedded))).run(bench)
    fits = [replace(first, repeat=repeat).fit(bench) for repeat in range(8)]
    with one_thread():
        expected, plain = timed(lambda: additive.estimate(fits[0], first.layout(bench)))
        estimates, ours = timed(lambda: estimate_additive(fits, first.layout(bench)))
    gap = abs(estimates[0].value - expected)
    yield speed_up("A fit of the paper's critic", plain, ours / len(fits), 8)
    yield Line("  its difference in nats", f"{gap:.6f}", "at most 0.001", gap <= 0.001)


def critic_scaling() -> Iterator[Line]:
    """Time two epochs of a stack of ten critics, on random vectors as wide as BERT-base's."""
    rng = np.random.default_rng(0)
    seconds = []
    for sentences in (1000, 10_000):
        lengths = rng.integers(5, 30, sentences).tolist()
        x = Variable(rng.standard_normal((sum(lengths), 768), np.float32).astype(np.float16))
        z = Variable(rng.standard_normal((sum(lengths), WIDTH), np.float32))
        fits = [Fit(x, z, seed) for seed in range(10)]
        work = partial(estimate_additive, fits, lay_out(lengths, 0, held_out=False))
        with one_thread(), patch("probing.birdseye.additive.MOST_EPOCHS", 2):
            seconds.append(timed(work)[1])
    small, large = seconds
    measured = f"{large / small:.1f}x ({large:.1f} s against {small:.1f} s)"
    yield Line("The critic on ten times the sample", measured, "at most 12x", large / small <= 12)


def word_vectors() -> Iterator[Line]:
    encoder, sampler, bench = _setting()
    sample = Sample(sampler.structural(None)[0].members[:400])
    model, tokenizer = encoder.checkpoint.load_model(), encoder.checkpoint.load_tokenizer()
    sentences = [graph.words for graph in bench.sample_graphs(sample)]
    for warm_up in sentences[:3]:
        vectors.encode(model, tokenizer, warm_up)
        encoder.encode([warm_up])
    _, plain = timed(lambda: [vectors.encode(model, tokenizer, words) for words in sentences])
    marks: list[float] = []
    hooks = [
        register(lambda *_: marks.append(time.perf_counter()))
        for register in (
            encoder.model.register_forward_pre_hook,
            encoder.model.register_forward_hook,
        )
    ]
    with tempfile.TemporaryDirectory() as folder:
        _, ours = timed(lambda: _fill(VectorCache(encoder.card, Path(folder)), sample))
    for hook in hooks:
        hook.remove()
    inside = (sum(marks[1::2]) - sum(marks[::2])) / ours
    yield speed_up("Word vectors", plain, ours, 2.3)
    yield Line("  its time inside the model", f"{inside:.0%}", "aim: 95%", inside >= 0.95)


def onednn() -> Iterator[Line]:
    import torch

    model = find_checkpoint(DEFAULT_MODEL).load_model()
    ids = torch.arange(512).view(16, 32)

    def seconds() -> float:
        with torch.inference_mode():
            model(ids)
            return timed(lambda: [model(ids) for _ in range(10)])[1]

    plain = seconds()
    use_onednn(model)
    if any(type(module) is torch.nn.Linear for module in model.modules()):
        yield Line("The model through oneDNN", "not used on this processor", "", True)
    else:
        yield speed_up("The model through oneDNN", plain, seconds(), 1)
