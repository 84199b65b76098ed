"""The kinds of graph, one a file. Everything else asks a `Formalism`, and never its name."""

from collections.abc import Sequence

from probing.corpus.formats import JSON_LINES, NOTATIONS, read_graphs
from probing.corpus.graph import Graph
from probing.corpus.reading import Reading, Skipped
from probing.corpus.treeless import read_without_trees
from probing.corpus.word_columns import read_word_columns
from probing.errors import ProbingError, shorten
from probing.formalisms.amr import AMR
from probing.formalisms.constituency import CONSTITUENCY
from probing.formalisms.custom import CUSTOM, HIERARCHY
from probing.formalisms.dependency import DEPENDENCY
from probing.formalisms.enhanced import ENHANCED
from probing.formalisms.formalism import Formalism
from probing.formalisms.words import LABELLED_WORDS

FORMALISMS = {
    each.name: each
    for each in (DEPENDENCY, AMR, CONSTITUENCY, ENHANCED, CUSTOM, HIERARCHY, LABELLED_WORDS)
}


def register(formalism: Formalism) -> None:
    FORMALISMS[formalism.name] = formalism
    NOTATIONS.update({notation.name: notation for notation in formalism.notations})


def formalism_named(name: str) -> Formalism:
    if name not in FORMALISMS:
        raise ProbingError(
            f"Parsescope knows no kind of graph called {shorten(str(name))}. Choose from: "
            f"{', '.join(FORMALISMS)}."
        )
    return FORMALISMS[name]


def check_graph(graph: Graph) -> None:
    """Refuse a graph that is not whole, or not of the kind that it says."""
    graph.check()
    formalism = formalism_named(graph.kind)
    fault = formalism.fault(graph)
    if fault:
        raise graph.refused(f"to be one of the {formalism.title}, {fault}")


def remarks_on(graphs: Sequence[Graph]) -> list[str]:
    """Return what a user should be told of how these graphs, of whatever kinds, are probed."""
    remarks = []
    for kind in dict.fromkeys(graph.kind for graph in graphs):
        remarks += formalism_named(kind).remarks([each for each in graphs if each.kind == kind])
    return remarks


def read_for_study(text: str, kind: str | None = None) -> Reading:
    """Read the text's graphs or, if it has no trees, its labelled words."""
    wants_words = kind == LABELLED_WORDS.name
    if kind and not wants_words:
        return read_as(text, kind)
    # Columns come first, since a bracket among their words can pass for the start of a tree.
    words = read_word_columns(text)
    if not words and wants_words:
        words = read_without_trees(text, drops_trees=True)
    if words:
        return words
    reading = read_as(text, kind)
    if reading.graphs:
        return reading
    return read_without_trees(text) or reading


def read_as(text: str, kind: str | None = None) -> Reading:
    """Read the text's graphs. A `kind` chooses between those that its notation holds."""
    reading = read_graphs(text, formalism_named(kind).notations if kind else ())
    checked = Reading(reading.format, skipped=reading.skipped)
    for graph in reading.graphs:
        try:
            if reading.format == JSON_LINES.name:  # only there does the user name the kind
                check_graph(graph)
            checked.graphs.append(graph)
        except ProbingError as error:
            checked.skipped.append(Skipped(graph.line, str(error)))
    checked.skipped.sort(key=lambda skipped: skipped.line)
    other_kinds = [graph.kind for graph in checked.graphs if kind and graph.kind != kind]
    if other_kinds:
        raise ProbingError(
            f"The input holds {formalism_named(other_kinds[0]).title}, which cannot be read as "
            f"{kind}. Leave out --graph."
        )
    return checked
