"""A small picture of the nodes that a Worm's Eye group perturbs."""

from probing.figures.arcs import Arc, Diagram, Tree
from probing.findings.example import WorkedExample


def perturbed_diagram(example: WorkedExample) -> Diagram:
    arcs = [
        Arc(arc.head, arc.dependent, "marked" if arc in example.chosen_arcs else "plain", arc.label)
        for arc in example.arcs
    ]
    above = Tree("Boxed words are perturbed", arcs, None)
    idle = frozenset(place for place, label in enumerate(example.labels) if not label)
    return Diagram(example.words, above, None, example.labels, idle, marked=example.perturbed)
