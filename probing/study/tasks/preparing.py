"""Tasks that fill the cache. They add no result."""

from dataclasses import dataclass, field

from probing.birdseye.deepwalk import deepwalk_embedding
from probing.encoders.loading import load_encoder
from probing.encoders.protocol import Words
from probing.formalisms.walked import WalkedGraph
from probing.study.tasks.task import Outcome, Task
from probing.study.tasks.workbench import Workbench, walk_key


@dataclass(frozen=True)
class Encode(Task):
    STAGE = "Word vectors"
    RUNS_MODEL = True
    sentences: tuple[Words, ...]

    def seconds(self, bench: Workbench) -> float:
        weights = 12 * bench.model.width**2 * bench.model.layers
        return sum(len(words) + 2 for words in self.sentences) * weights * 3.3e-11

    def run(self, bench: Workbench) -> Outcome:
        model = bench.model
        encoder = bench.keep(
            "large", "encoder", lambda: load_encoder(model.name, model.revision, bench.model_device)
        )
        bench.vectors.store(self.sentences, encoder.encode(self.sentences))
        return Outcome()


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
