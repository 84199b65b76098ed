"""This plans the tasks of the structural probes, for trees whose words are leaves."""

from collections.abc import Iterator, Sequence

from probing.structural.phrases import PhraseReader
from probing.structural.reader import Reader
from probing.structural.readers import DEPTH
from probing.study.plan_probes import Done, from_each_seed
from probing.study.samples import Sample
from probing.study.store import Study
from probing.study.tasks.phrases import FitPhrases, ScoreBranching
from probing.study.tasks.structural import FitProbe
from probing.study.tasks.task import Task


def phrase_tasks(
    readers: Sequence[Reader],
    samples: tuple[Sample, Sample, Sample],
    layers: Sequence[int],
    stored: Study | None,
    done: Done,
    seeds: int = 1,
) -> Iterator[Task]:
    """Yield the baseline's task, and a fit for each reader at each layer.

    Phrases are read with depths, so the depth probe is fitted even if nobody asked for it.
    """
    yield ScoreBranching(*samples)
    for layer in layers:
        depth = FitProbe(*samples, DEPTH.name, layer)
        yield from from_each_seed(depth, seeds)
        probe = stored.probe(DEPTH.name, layer, len(samples[0])) if stored and done(depth) else None
        for reader in readers:
            if isinstance(reader, PhraseReader):
                yield FitPhrases(*samples, reader.name, layer, depth=probe, after=(depth,))
                for refit in range(1, seeds):
                    yield FitPhrases(*samples, reader.name, layer, refit=refit)
            elif reader is not DEPTH:
                yield from from_each_seed(FitProbe(*samples, reader.name, layer), seeds)
