"""A probed sentence in its own notation. Comments say whose structure it is."""

from dataclasses import replace

from probing.corpus.conll import write_conllu
from probing.corpus.graph import Graph
from probing.encoders.names import describe, short_name
from probing.findings.names import probe_in_prose
from probing.sentence.result import Analysis, LayerView
from probing.structural.decode import directed_from

_TREES = {
    "gold": "the tree that came with the input, unchanged",
    "parser": "predicted by {parser}; not gold",
    "corrected": "{basis}, as corrected by a user of Parsescope",
}
_ALIGNMENTS = {
    "given": "it came with the graph",
    "aligner": "predicted by Parsescope's aligner; not gold",
    "corrected": "corrected by a user of Parsescope",
}


def written_reference(analysis: Analysis) -> str:
    """Write the sentence's reference structure in the first notation of its formalism."""
    assert analysis.reference
    formalism = analysis.sentence.formalism
    if formalism.is_tree:
        notes = _about_tree(analysis)
    elif formalism.aligner:
        notes = _about_alignment(analysis)
    else:
        return formalism.notations[0].write(analysis.reference)
    # The notes say whose it is, and the writer would say so again.
    unmarked = replace(analysis.reference, origin="gold", alignment="given")
    unmarked = replace(unmarked, contractions=analysis.sentence.contractions)
    return notes + formalism.notations[0].write(unmarked)


def _about_tree(analysis: Analysis) -> str:
    assert analysis.reference and analysis.origin
    pipeline = analysis.sentence.pipeline
    parser = (
        f"the spaCy pipeline {short_name(pipeline.name)}" if pipeline else "Parsescope's parser"
    )
    basis = "the given tree" if analysis.sentence.graph else f"the tree of {parser}"
    unchanged = analysis.sentence.graph and not analysis.corrected
    source = _TREES["gold" if unchanged else analysis.origin].format(parser=parser, basis=basis)
    return _comments(tree_origin=analysis.origin, tree_note=source)


def probe_conllu(view: LayerView) -> str:
    """Write the probe's tree as CoNLL-U.

    CoNLL-U wants a head and a label for every word, which may be more than a probe predicts.
    """
    analysis = view.analysis
    probes = analysis.probes
    root = int(analysis.scored.argmax()) if view.root is None else view.root
    heads = [0 if word == root else root + 1 for word in range(len(analysis.words))]
    arcs = view.arcs if view.parse else directed_from(root, view.edges)
    for head, dependent in arcs:
        heads[dependent] = head + 1
    labels = [
        view.label(word) or ("dep" if kept else "punct")
        for word, kept in enumerate(analysis.scored)
    ]
    tree = Graph.from_heads(analysis.words, heads, labels)
    tree = replace(tree, contractions=analysis.sentence.contractions)
    place = view.place if view.by_layer else f"the {view.place}"
    note = (
        f"read from {place} of {describe(probes.model.name)} by the "
        f"{probe_in_prose(view.variant)} of the study {short_name(probes.study)}; not gold. "
        "Punctuation is hung on the root."
    )
    if not view.parse:
        note += " The probe predicts no labels."
    if view.root is None:
        note += " It predicted no root either, so the first word stands in."
    reference = analysis.reference
    if reference:
        tree = replace(tree, upos=reference.upos, xpos=reference.xpos, id=reference.id)
        tree = replace(tree, feats=reference.feats, misc=reference.misc, lemmas=reference.lemmas)
        note += " The tags are the reference's."
    return _comments(tree_origin="probe", tree_note=note) + write_conllu(tree)


def _about_alignment(analysis: Analysis) -> str:
    alignment = analysis.sentence.alignment
    return _comments(
        graph_note="the graph that came with the input, unchanged",
        alignment_origin=alignment,
        alignment_note=_ALIGNMENTS[alignment],
    )


def _comments(**fields: str) -> str:
    return "".join(f"# {name} = {' '.join(text.split())}\n" for name, text in fields.items())
