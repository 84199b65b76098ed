"""Tasks that fill the cache. They add no result."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from probing.birdseye.deepwalk import deepwalk_embedding
from probing.encoders.loading import encode_up_to
from probing.encoders.protocol import Encoder, Words
from probing.formalisms.walked import WalkedGraph
from probing.study.progress import Reporter
from probing.study.tasks.task import Outcome, Task
from probing.study.tasks.workbench import Workbench, walk_key


@dataclass(frozen=True)
class Encode(Task):
    STAGE = "Word vectors"
    RUNS_MODEL = True
    sentences: tuple[Words, ...]
    layers: tuple[int, ...]

    @classmethod
    def missing(
        cls, sentences: Sequence[Words], layers: Collection[int], bench: Workbench
    ) -> list["Encode"]:
        return [
            cls(tuple(shard), tuple(bench.vectors.missing_layers(shard, layers)))
            for shard in bench.vectors.missing_shards(sentences, layers)
        ]

    def seconds(self, bench: Workbench) -> float:
        weights = 12 * bench.model.width**2 * (max(self.layers) + 1)
        return sum(len(words) + 2 for words in self.sentences) * weights * 3.3e-11

    def run(self, bench: Workbench) -> Outcome:
        self._fill(bench.encoder(), bench)
        return Outcome()

    def _fill(self, encoder: Encoder, bench: Workbench) -> None:
        vectors = encode_up_to(encoder, self.sentences, max(self.layers))
        bench.vectors.store(self.sentences, vectors, self.layers)

    @classmethod
    def run_here(
        cls, tasks: Sequence["Encode"], encoder: Encoder, bench: Workbench, reporter: Reporter
    ) -> None:
        """Run the tasks in this process, with an encoder that is at hand."""
        for done, task in enumerate(tasks):
            reporter.progress(cls.STAGE, done / len(tasks), None)
            task._fill(encoder, bench)


@dataclass(frozen=True)
class Walk(Task):
    STAGE = "DeepWalk"
    graphs: tuple[WalkedGraph, ...] = field(compare=False)

    def seconds(self, bench: Workbench) -> float:
        return sum(len(graph.nodes) * graph.walks_per_node for graph in self.graphs) * 3e-5

    def run(self, bench: Workbench) -> Outcome:
        embeddings = [deepwalk_embedding(graph, bench.seed)[None] for graph in self.graphs]
        bench.walks.store([walk_key(graph) for graph in self.graphs], embeddings)
        return Outcome()
