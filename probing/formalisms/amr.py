"""Abstract Meaning Representation."""

import re

from probing.annotate.aligner import align
from probing.corpus.amr.reader import read_penman
from probing.corpus.formats import PENMAN
from probing.corpus.graph import Graph, Node
from probing.formalisms.formalism import Formalism
from probing.formalisms.walked import WalkedGraph, walked_part
from probing.storage import derive_seed

# Appendix E of Hou and Sachan.
_GROUPS = {
    "arg": re.compile(r"ARG\d+"),
    "general": re.compile(
        "accompanier|age|beneficiary|concession|condition|consist|consist-of|degree|destination|"
        "direction|domain|duration|example|extent|frequency|instrument|location|manner|medium|mod|"
        "name|part|path|polarity|poss|purpose|source|subevent|subset|time|topic|value|ord|range"
    ),
    "op": re.compile(r"op\d+"),
}
# Model-labelled.
_EXAMPLE = """# ::tok The girl wants to sell fresh bread and cakes
(w / want-01~e.2 :ARG0 (g / girl~e.1)
   :ARG1 (s / sell-01~e.4 :ARG0 g
      :ARG1 (a / and~e.7 :op1 (b / bread~e.6 :mod (f / fresh~e.5)) :op2 (c / cake~e.8))))
"""


def walked_amr(amr: Graph) -> WalkedGraph:
    """Return what DeepWalk sees of an AMR: its variables, by their names, and no constants."""
    # The authors take them from a set, so their order says nothing of the sentence.
    places = sorted(range(len(amr.nodes)), key=lambda place: derive_seed(amr.nodes[place].variable))
    nodes = {}
    for place in places:
        node = amr.nodes[place]
        if node.variable:
            nodes[place] = Node(node.variable, node.words)
    edges = [edge for edge in amr.edges if edge.head in nodes and edge.dependent in nodes]
    return walked_part(amr, nodes, edges, walks=50)


AMR = Formalism(
    "amr",
    "AMR graphs",
    (PENMAN,),
    noun="AMR",
    holds="semantics",
    layout="graph",
    aligner=align,
    corpus="little-prince",
    walked=walked_amr,
    usual_groups=lambda family, _: list(_GROUPS) if family == "relations" else [],
    label_groups=_GROUPS,
    noise_share=0.5,
    example=lambda *_: read_penman(_EXAMPLE).graphs[0],
)
