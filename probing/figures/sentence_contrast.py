"""One side of a comparison as an arc diagram, with what the other side lacks marked."""

from probing.analysis.contrast import Side
from probing.figures.arcs import Diagram
from probing.figures.sentence_tree import tree_diagram


def contrast_diagram(side: Side) -> Diagram:
    title = side.title + ("" if side.view.uuas is None else f": {side.view.uuas:.0%}")
    diagram = tree_diagram(side.view, title)
    assert diagram.below
    lower = [arc._replace(changed=arc.span in side.changed_edges) for arc in diagram.below.arcs]
    if above := diagram.above:
        changed = side.changed_reference
        upper = [arc._replace(changed=(arc.head, arc.dependent) in changed) for arc in above.arcs]
        above = above._replace(arcs=upper)
    return diagram._replace(
        above=above, below=diagram.below._replace(arcs=lower), changed_words=side.changed_words
    )
