"""What it costs to score every attention head, in time and in memory."""

import os
import time
from collections.abc import Callable, Iterator

from benchmarks.harness import Line, held_bytes, one_thread
from benchmarks.studies import corpus_file, scratch
from probing import read_corpus
from probing.encoders.attention import attention_of
from probing.encoders.checkpoint import DEFAULT_MODEL
from probing.encoders.loading import load_encoder
from probing.encoders.transformer import TransformerEncoder
from probing.structural.heads import HeadSurvey

_SENTENCES = 300


def _processor_seconds(work: Callable[[], None]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def scoring_heads() -> Iterator[Line]:
    """The bare passes are the same model's, on the same batches, and nothing is done with them."""
    encoder = load_encoder(DEFAULT_MODEL)
    assert isinstance(encoder, TransformerEncoder)
    with scratch(cold_cache=False) as folder:
        graphs = list(read_corpus(corpus_file(folder, _SENTENCES)))
    sentences = [graph.words for graph in graphs]
    batches = [batch for _, batch in encoder._in_batches(sentences)]

    def run_bare() -> None:
        for batch in batches:
            encoder._piece_attention(batch)

    def score() -> None:
        survey = HeadSurvey()
        for place, attention in attention_of(encoder, sentences):
            survey.add("dev" if place % 2 else "test", graphs[place], attention)
        list(survey.observations())

    with one_thread():
        encoder._piece_attention(batches[0])
        bare, ours = _processor_seconds(run_bare), _processor_seconds(score)
    measured = f"{ours / bare:.2f}x ({ours:.1f} s against {bare:.1f} s)"
    yield Line("Scoring all heads, in eager passes", measured, "at most 1.5x", ours / bare <= 1.5)


def attention_memory() -> Iterator[Line]:
    """Score 500 sentences and then 2,500. The graphs, which any study holds, are read first."""
    encoder = load_encoder(DEFAULT_MODEL)
    with scratch(cold_cache=False) as folder:
        graphs = list(read_corpus(corpus_file(folder, 2500)))
    # Both runs have the longest sentence, whose attention is the largest batch.
    graphs.sort(key=lambda graph: -len(graph.anchors))
    peaks = []
    for scored in (graphs[::5], graphs):
        survey = HeadSurvey()
        peak = 0
        for place, attention in attention_of(encoder, [graph.words for graph in scored]):
            survey.add("test", scored[place], attention)
            peak = max(peak, held_bytes(os.getpid()))
        peaks.append(peak)
    small, large = peaks
    measured = f"{large / small:.2f}x ({large / 1e6:.0f} MB against {small / 1e6:.0f} MB)"
    yield Line("Memory for five times as many", measured, "at most 1.2x", large / small <= 1.2)
