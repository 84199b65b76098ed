"""What the probes read from one sentence, where they learned trees whose words are leaves."""

from dataclasses import dataclass, replace
from functools import cached_property

from probing.corpus.graph import Graph
from probing.corpus.nested import Branch, Phrase, branches_from, graph_of
from probing.sentence.probes import ProbeSet
from probing.sentence.result import Analysis, Counts, LayerView
from probing.structural.decode import Pair, reference_phrases
from probing.structural.phrases import MARGIN, beyond, branching, clusters
from probing.structural.structures import Phrases


@dataclass(frozen=True, eq=False)
class PhraseAnalysis(Analysis):
    UNIT = "phrase"

    @cached_property
    def reference_phrases(self) -> list[Phrase]:
        return reference_phrases(self.reference) if self.reference else []

    @cached_property
    def baseline_counts(self) -> Counts:
        return self.counts(Phrases([branching(self.baseline, self.scored)]))[0]

    def counts_by_layer(self, variant: str) -> dict[int, Counts]:
        layers = self.probes.stacks[variant].layers
        return {layer: self.view(layer, variant).counts for layer in layers}

    def view(self, layer: int | None = None, variant: str | None = None) -> "PhraseView":
        seen = super().view(layer, variant)
        return PhraseView(self, seen.layer, seen.variant, seen.links, seen.depths)


@dataclass(frozen=True, eq=False)
class PhraseView(LayerView):
    """A view of phrases, in which no edge joins two words and no word is the root."""

    analysis: PhraseAnalysis

    @property
    def edges(self) -> list[Pair]:
        return []

    @property
    def shallowest(self) -> None:
        return None

    @cached_property
    def parts(self) -> list[Phrase]:
        assert self.depths is not None  # a study fits depths before it reads phrases
        stack = self.analysis.probes.stacks[self.variant]
        margin = stack.fitted[stack.layers.index(self.layer)].arrays[MARGIN].item()
        is_ordered = self.analysis.formalism.is_ordered
        return beyond(
            margin, clusters(self.distances, self.depths, self.analysis.scored, is_ordered)
        )

    @property
    def structure(self) -> Phrases:
        return Phrases([self.parts])

    @property
    def found(self) -> int:
        return self.counts.found // 2

    @property
    def tally(self) -> str:
        wanted = len(self.analysis.reference_phrases)
        others = "more of its own" if self.analysis.unverified_reference else "wrong"
        return f"{self.found} of {wanted} phrases, {len(self.parts) - self.found} {others}"

    @property
    def branches(self) -> Branch:
        """The probe's tree. It has no labels, and a mark joins the smallest phrase around it."""
        phrases = self.parts
        if self.analysis.formalism.is_ordered:
            phrases = [tuple(range(phrase[0], phrase[-1] + 1)) for phrase in phrases]
        return branches_from(phrases, len(self.analysis.words), "")

    @property
    def tree(self) -> Graph:
        tree = graph_of(self.branches, self.analysis.words, self.analysis.formalism.name)
        # Scorers of brackets want a tag above each word, and know punctuation by it.
        tags = tuple("X" if kept else "." for kept in self.analysis.scored)
        tags = self.analysis.reference.xpos if self.analysis.reference else tags
        return replace(tree, upos=tags, xpos=tags, origin="probe")

    def as_dict(self) -> dict[str, object]:
        trees = {"reference": self.analysis.reference_phrases, "probe": self.parts}
        if self.analysis.formalism.is_ordered:
            own = {f"{who}_spans": [[p[0], p[-1]] for p in tree] for who, tree in trees.items()}
        else:
            own = {f"{who}_groups": list(map(list, tree)) for who, tree in trees.items()}
        scored = {"graph": self.analysis.formalism.name, self.analysis.measure.name: self.score}
        return super().as_dict() | own | scored


def analysis_type(probes: ProbeSet) -> type[Analysis]:
    return PhraseAnalysis if probes.corpus.formalism.has_phrases else Analysis
