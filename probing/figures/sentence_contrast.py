"""One side of a comparison, with what the other side lacks marked."""

from probing.figures.phrase_trees import PhraseDiagram
from probing.figures.sentence_tree import Picture, phrase_diagram, tree_diagram
from probing.sentence.contrast import Side
from probing.sentence.phrases import PhraseView


def contrast_diagram(side: Side) -> Picture:
    title = side.caption
    if isinstance(side.view, PhraseView):
        words, (*given, probed), idle = phrase_diagram(side.view, title)
        return PhraseDiagram(words, [*given, probed._replace(changed=side.changed_edges)], idle)
    diagram = tree_diagram(side.view, title)
    assert diagram.below
    lower = [arc._replace(changed=arc.span in side.changed_edges) for arc in diagram.below.arcs]
    above = diagram.above
    if above:
        changed = side.changed_reference
        upper = [arc._replace(changed=(arc.head, arc.dependent) in changed) for arc in above.arcs]
        above = above._replace(arcs=upper)
    return diagram._replace(
        above=above, below=diagram.below._replace(arcs=lower), changed_words=side.changed_words
    )
