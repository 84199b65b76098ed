"""This plans the tasks of the structural probes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from probing.structural.reader import Reader
from probing.study.best_layer import choose_layer
from probing.study.samples import Sample
from probing.study.store import Study
from probing.study.tasks.structural import CountConfusions, FitProbe, FitWholeModel, ScoreLinear
from probing.study.tasks.task import Task

Done = Callable[[Task], bool]


def from_each_seed(first: FitProbe, seeds: int) -> list[FitProbe]:
    return [replace(first, refit=refit) for refit in range(seeds)]


def probe_tasks(
    readers: Sequence[Reader],
    samples: tuple[Sample, Sample, Sample],
    layers: Sequence[int],
    last_layer: int,
    stored: Study | None,
    done: Done,
    seeds: int = 1,
) -> Iterator[Task]:
    """Yield the tasks that fit and score the probes.

    Some tasks are at a reader's best layer. Until the reader's fits are `done`, the first layer
    stands in for it.
    """
    yield ScoreLinear(*samples)
    for reader in readers:
        if not reader.by_layer:
            yield from from_each_seed(FitWholeModel(*samples, reader.name, last_layer), seeds)
    readers = [reader for reader in readers if reader.by_layer]
    firsts = [FitProbe(*samples, reader.name, layer) for layer in layers for reader in readers]
    fits = [fit for first in firsts for fit in from_each_seed(first, seeds)]
    yield from fits
    if not layers:
        return
    size = len(samples[0])
    for reader in readers:
        if not reader.parses:
            continue
        own = tuple(fit for fit in fits if fit.kind == reader.name)
        layer = layers[0]
        probe = None
        if stored and all(map(done, own)):
            layer = choose_layer(stored, reader.name, size).layer
            probe = stored.probe(reader.name, layer, size)
        yield CountConfusions(*samples, reader.name, layer, probe=probe, after=own)
