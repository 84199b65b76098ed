"""A corpus's fair counterpart: its sentences and anchors, under the parser's trees.

Corpus size and domain move MIG too. With the same sentences and words on both sides, only the
graph differs.
"""

from dataclasses import replace

from probing.annotate.parser.reference import cached_inputs, shipped_parser
from probing.corpus.graph import Graph
from probing.corpus.language import ENGLISH, Language
from probing.errors import ProbingError
from probing.formalisms import DEPENDENCY
from probing.study.progress import Reporter
from probing.study.source import Corpus

_SENTENCES_PER_REPORT = 256


def with_parser_trees(corpus: Corpus, reporter: Reporter) -> Corpus:
    if corpus.formalism.is_tree:
        held = corpus.formalism.title
        raise ProbingError(f"{corpus.name} has {held} already. Leave out --parse.")
    if not corpus.formalism.has_structure:
        raise ProbingError(
            f"{corpus.name} has no graphs for the parser's trees to stand in for. Leave out "
            "--parse, or study the output of `probing parse`."
        )
    language = Language.of(corpus.language)
    if language != ENGLISH:
        raise ProbingError(
            f"{corpus.name} is taken to be in {language.name}, and the parser is for English. "
            "Leave out --parse, or add --language en if it is English after all."
        )
    parser = shipped_parser()
    encoder = parser.encoder()
    sentences = [
        graph.words for graph in corpus.graphs if graph.words and not encoder.refusal(graph.words)
    ]

    def encoded(share: float) -> None:
        reporter.progress("Word vectors for the parser", share, None)

    trees = {}
    for done, rows in enumerate(cached_inputs(sentences, encoder, parser.wiring, encoded)):
        if done % _SENTENCES_PER_REPORT == 0:
            reporter.progress("Parsing", done / len(sentences), None)
        trees[sentences[done]] = parser.parse_inputs([sentences[done]], [rows])[0]
    graphs = tuple(over_anchors(trees.get(amr.words), amr) for amr in corpus.graphs)
    return replace(corpus, graphs=graphs, parsed=True)


def over_anchors(tree: Graph | None, amr: Graph) -> Graph:
    """Return the whole tree with only the AMR's anchors aligned. Paths still cross other words."""
    if tree is None:
        unaligned = tuple(node._replace(words=()) for node in amr.nodes)
        return replace(amr, nodes=unaligned, kind=DEPENDENCY.name)  # which a study skips and counts
    words = {anchor.word: anchor.words for anchor in amr.anchors}
    nodes = tuple(
        node._replace(words=words.get(index, ())) for index, node in enumerate(tree.nodes)
    )
    return replace(tree, nodes=nodes, id=amr.id, line=amr.line, document=amr.document)
