"""The one rule for which sentences a study skips, whatever its model.

A study, `probing check` and the report on an upload all ask here, so their counts agree.
"""

from probing.corpus.graph import Graph
from probing.corpus.reading import Reading, Skipped
from probing.formalisms import formalism_named
from probing.limits import MAX_EDGES, MAX_WORDS


def why_unusable(graph: Graph) -> str | None:
    """Return why no model could be probed on the aligned graph, or None if one could."""
    if not graph.words:
        return "the graph has no sentence. Add a `# ::snt` line."
    if len(graph.words) > MAX_WORDS:
        return f"the sentence has {len(graph.words)} words, over the limit of {MAX_WORDS}."
    if len(graph.edges) > MAX_EDGES:
        return f"the graph has {len(graph.edges):,} edges, over the limit of {MAX_EDGES:,}."
    if not any(node.words for node in graph.nodes):
        if formalism_named(graph.kind).aligner or graph.edges:
            return "no node is aligned to a word."
        return "the graph has no edges, so none of its words can be probed."
    return None


def usable_part(reading: Reading) -> Reading:
    """Return the reading with the graphs that a study would skip moved to `skipped`."""
    usable = Reading(reading.format, skipped=list(reading.skipped))
    for graph in reading.graphs:
        reason = why_unusable(formalism_named(graph.kind).aligned(graph))
        if reason:
            usable.skipped.append(Skipped(graph.line, reason))
        else:
            usable.graphs.append(graph)
    usable.skipped.sort(key=lambda skipped: skipped.line)
    return usable
