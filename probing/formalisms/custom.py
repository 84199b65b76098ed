"""The user's own structures, whose words need not be language."""

from collections.abc import Sequence

from probing.corpus.formats import JSON_LINES, NEWICK
from probing.corpus.from_values import CUSTOM_KIND
from probing.corpus.graph import Graph
from probing.corpus.loose_words import JOINT, headless_nodes
from probing.corpus.nested import nesting_fault
from probing.corpus.newick import KIND
from probing.formalisms.constituency import commonest_phrases
from probing.formalisms.formalism import Formalism


def _remarks(graphs: Sequence[Graph]) -> list[str]:
    def where(count: int) -> str:
        return "In this graph" if len(graphs) == 1 else f"In {count:,} of {len(graphs):,} graphs"

    remarks = []
    with_leaves = sum(map(_words_are_leaves, graphs))
    if with_leaves:
        remarks.append(
            f"{where(with_leaves)}, no edge joins two words: the words are leaves, so UUAS has "
            "nothing to score. To score a tree's phrases, give the `kind` constituency, or "
            "hierarchy if its leaves have no order."
        )
    words = sum(len(graph.words) for graph in graphs)
    loose = words - sum(len(node.words) for graph in graphs for node in graph.nodes)
    if loose:
        remarks.append(
            f"Words with no edge: {loose:,} of {words:,}. The model reads them, and they are not "
            "probed."
        )
    in_parts = sum(JOINT in graph.nodes for graph in graphs)
    if in_parts:
        remarks.append(
            f"{where(in_parts)}, the edges form separate parts. Every part is probed, and the "
            "tops of two parts count as two steps apart."
        )
    with_several_tops = sum(len(headless_nodes(graph)) > 1 for graph in graphs)
    if with_several_tops:
        remarks.append(
            f"{where(with_several_tops)}, several nodes have no head. Depths count from `root` "
            "where it is given, and otherwise from the node with the most dependents."
        )
    return remarks


def _words_are_leaves(graph: Graph) -> bool:
    has_own_nodes = any(not node.words and node != JOINT for node in graph.nodes)
    return has_own_nodes and len(graph.anchors) > 1 and not graph.anchor_edges()


CUSTOM = Formalism(CUSTOM_KIND, "custom graphs", (JSON_LINES,), remarks=_remarks)
HIERARCHY = Formalism(
    KIND,
    "trees of unordered leaves",
    (NEWICK,),
    noun="tree",
    has_phrases=True,
    is_ordered=False,
    fault=nesting_fault,
    usual_groups=commonest_phrases,
)
