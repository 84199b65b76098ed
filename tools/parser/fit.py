"""Fitting the pipeline to trees, on frozen vectors."""

import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple

import numpy as np

from probing.annotate.parser.reference import ReferenceParser
from probing.annotate.parser.wiring import Wiring
from probing.corpus.graph import Graph
from tools.parser.scores import score_trees

_WARM_UP = 0.05


@dataclass(frozen=True)
class Schedule:
    epochs: int = 8
    batch_size: int = 32
    learning_rate: float = 3e-3
    seed: int = 0


class Split(NamedTuple):
    graphs: Sequence[Graph]
    inputs: Sequence[np.ndarray]  # for each sentence, (word, inputs)


def fit_parser(
    wiring: Wiring,
    train: Split,
    dev: Split,
    schedule: Schedule,
    report: Callable[[str], None] = lambda message: None,
) -> ReferenceParser:
    """Return the parser of the epoch with the best LAS on `dev`. It seeds the global generators."""
    from spacy.util import fix_random_seed, minibatch
    from thinc.api import Adam

    from probing.annotate.parser import pipeline

    fix_random_seed(schedule.seed)
    rng = random.Random(schedule.seed)
    nlp = pipeline.build_pipeline(wiring)
    examples = [pipeline.make_example(nlp, *pair) for pair in zip(*train, strict=True)]
    optimizer = Adam(schedule.learning_rate, L2=0.01, grad_clip=1.0, use_averages=False)
    nlp.initialize(lambda: examples, sgd=optimizer)
    dev_words = [graph.words for graph in dev.graphs]
    history: list[float] = []
    for epoch in range(schedule.epochs):
        batches = list(minibatch(rng.sample(examples, len(examples)), schedule.batch_size))
        for step, batch in enumerate(batches):
            done = (epoch + (step + 0.5) / len(batches)) / schedule.epochs
            share = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            optimizer.learn_rate = schedule.learning_rate * share
            nlp.update(batch, sgd=optimizer)
        trees = ReferenceParser(nlp, wiring).parse_inputs(dev_words, dev.inputs)
        scores = score_trees(dev.graphs, trees)
        report(f"Epoch {epoch + 1}: dev UAS {scores['uas']:.2%}, LAS {scores['las']:.2%}")
        if scores["las"] >= max(history, default=0):
            kept, weights = epoch + 1, pipeline.weights_of(nlp)
        history.append(scores["las"])
    best = pipeline.restore_pipeline(wiring, pipeline.label_data(nlp), weights)
    parser = ReferenceParser(best, wiring)
    parser.training = asdict(schedule) | {
        "sentences": len(examples),
        "dev_las_by_epoch": [round(las, 4) for las in history],
        "kept_epoch": kept,
    }
    return parser
