"""What Parsescope must know of a kind of graph."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from probing.corpus.formats import NOTATIONS, Notation
from probing.corpus.graph import NO_TAG, Graph
from probing.formalisms.walked import WalkedGraph, walked_whole

GroupFamily = Literal["tags", "relations"]


def labels_in(family: GroupFamily, graphs: Sequence[Graph]) -> Counter[str]:
    """Count the graphs' tags, or their relations without subtypes."""
    if family == "tags":
        return Counter(tag for graph in graphs for tag in (*graph.upos, *graph.xpos))
    return Counter(edge.label.split(":")[0] for graph in graphs for edge in graph.edges)


def commonest_groups(family: GroupFamily, graphs: Sequence[Graph]) -> Sequence[str]:
    ranked = labels_in(family, graphs).most_common()
    return [name for name, _ in ranked if name.lower() not in (NO_TAG, "punct")][:5]


@dataclass(frozen=True, eq=False)
class Formalism:
    name: str  # a graph's `kind`, and a study's `graph`
    title: str  # in the plural, as it stands in a sentence
    notations: tuple[Notation, ...] = ()  # the first is the one written
    noun: str = "graph"  # for one of them
    holds: str = "structure"  # what a model that encodes these graphs knows
    has_structure: bool = True  # if not, its words have labels, and no tree to read, draw or embed
    is_tree: bool = False  # a node for each word, and one head for each node but the root
    has_phrases: bool = False  # its words are leaves, so it is read as phrases, and not as edges
    is_ordered: bool = True  # if not, any words may form a phrase
    layout: Literal["arcs", "graph"] = "arcs"  # `graph` is drawn whole, beside its arcs
    fault: Callable[[Graph], str] = lambda _: ""  # why a graph is not one of these
    # What a user should be told of how these graphs are probed, in full sentences.
    remarks: Callable[[Sequence[Graph]], list[str]] = lambda _: []
    # Gives words to the nodes of a graph that came without. None where nodes always have theirs.
    aligner: Callable[[Graph], Graph] | None = None
    scheme: Callable[[Iterable[str]], str] | None = None  # from labels, where it has several
    corpus: str = "CORPUS"  # the named corpus to suggest

    # For the Bird's Eye and the Worm's Eye.
    walked: Callable[[Graph], WalkedGraph] = walked_whole
    usual_groups: Callable[[GroupFamily, Sequence[Graph]], Sequence[str]] = commonest_groups
    label_groups: Mapping[str, re.Pattern[str]] = field(default_factory=dict)
    noise_share: float = 1.0  # of a perturbed node, by the paper's text
    example: Callable[[str, str], Graph] | None = None  # for a scheme and a group's name

    @property
    def is_asked_for(self) -> bool:
        """Whether its files are read as another kind unless `--graph` names it."""
        return any(NOTATIONS.get(each.name, each) != each for each in self.notations)

    @property
    def is_language(self) -> bool:
        """Whether its words are surely a sentence."""
        return self.holds != Formalism.holds

    def aligned(self, graph: Graph) -> Graph:
        return self.aligner(graph) if self.aligner else graph

    def scheme_of(self, graphs: Sequence[Graph]) -> str:
        labels = {edge.label for graph in graphs for edge in graph.edges}
        return self.scheme(labels) if self.scheme else self.name
