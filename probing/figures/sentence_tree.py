"""A sentence's analysis as an arc diagram, or as phrase trees."""

from collections.abc import Iterator

from probing.corpus.graph import NO_TAG, Origin
from probing.corpus.nested import Phrase, branches_of
from probing.encoders.names import describe
from probing.figures.across import picture_svg
from probing.figures.arcs import Arc, Diagram, Guess, Guesses, Status, Tree
from probing.figures.phrase_trees import PhraseDiagram, PhraseTree
from probing.figures.plate import Picture as Picture
from probing.figures.svg import Markup
from probing.sentence.phrases import PhraseView
from probing.sentence.result import Analysis, LayerView
from probing.sentence.word_labels import LabelView

ORIGIN_TITLES: dict[Origin | None, str] = {
    "gold": "Gold tree",
    "parser": "Parser's tree",
    "corrected": "Corrected tree",
    "probe": "A saved probe tree",
}


def tree_svg(view: LayerView) -> Markup:
    return picture_svg(picture_of(view))


def picture_of(view: LayerView, lower_title: str = "") -> Picture:
    if isinstance(view, PhraseView):
        return phrase_diagram(view, lower_title)
    return tree_diagram(view, lower_title)


def phrase_diagram(view: PhraseView, title: str = "") -> PhraseDiagram:
    analysis, wanted = view.analysis, view.analysis.reference_phrases
    idle = frozenset(place for place, kept in enumerate(analysis.scored) if not kept)
    probed = PhraseTree(title or view.title, view.branches)
    if not analysis.reference:
        return PhraseDiagram(analysis.words, [probed], idle)
    found: dict[Phrase, Status] = {p: "found" if p in view.parts else "missed" for p in wanted}
    right: dict[Phrase, Status] = {p: "right" if p in wanted else "wrong" for p in view.parts}
    is_unverified = bool(analysis.unverified_reference)
    title = ORIGIN_TITLES[analysis.origin] if is_unverified else "Given tree"
    given = PhraseTree(title, branches_of(analysis.reference), found, agreement_only=is_unverified)
    probed = probed._replace(statuses=right, agreement_only=is_unverified)
    return PhraseDiagram(analysis.words, [given, probed], idle)


def tree_diagram(view: LayerView, lower_title: str = "") -> Diagram:
    """Draw the two trees, and under the words the first property that was asked for, if any."""
    diagram = _trees(view, lower_title)
    if not view.asked_labels:
        return diagram
    labels = view.asked_labels[0]
    diagram = diagram._replace(guesses=_guesses(labels))
    if not any(labels.reference):  # The tags stay, since they decide which words get a label.
        return diagram
    return diagram._replace(
        tags=[label or "" for label in labels.reference],
        changed_tags=diagram.changed_tags if labels.name == "upos" else frozenset(),
    )


def _guesses(labels: LabelView) -> Guesses:
    by_layer = {layer: _row(labels.at(layer)) for layer in labels.by_layer}
    longest = [
        max((guess.text for guess in of_word), key=len)
        for of_word in zip(*by_layer.values(), strict=True)
    ]
    title = f"{labels.title}, layer {labels.layer}"
    return Guesses(title, by_layer[labels.layer], labels.tally, labels.agreement_only, longest)


def _row(labels: LabelView) -> list[Guess]:
    return [
        Guess(label or "", word in labels.differing, labels.having[word] == "maybe")
        for word, label in enumerate(labels.labels)
    ]


def _trees(view: LayerView, lower_title: str) -> Diagram:
    analysis, reference = view.analysis, view.analysis.reference
    places = analysis.places
    directed = view.root is not None
    arcs = [
        Arc(
            places[head], places[word], view.verdicts.get(word, "plain"), view.label(word), directed
        )
        for head, word in view.arcs
    ]
    root_status: dict[bool | None, Status] = {True: "right", False: "wrong", None: "plain"}
    root = None if view.root is None else places[view.root]
    lower_title = lower_title or view.title
    is_unverified = bool(analysis.unverified_reference)
    below = Tree(lower_title, arcs, root, root_status[view.root_is_right], is_unverified)
    contractions = analysis.sentence.contractions
    if not reference:
        return Diagram(analysis.words, None, below, contractions=contractions)
    title = _reference_title(analysis)
    top = reference.anchor_of_node.get(reference.root)
    upper_root = None if top is None else places[top]
    upper_arcs = list(_reference_arcs(analysis, view))
    above = Tree(title, upper_arcs, upper_root, agreement_only=is_unverified)
    aligned = {word for anchor in reference.anchors for word in anchor.words}
    idle = frozenset(range(len(analysis.words))) - aligned
    tags = ["" if tag == NO_TAG else tag for tag in reference.upos]
    return Diagram(
        analysis.words,
        above,
        below,
        tags,
        idle,
        contractions=contractions,
        changed_tags=analysis.retagged,
    )


def _reference_title(analysis: Analysis) -> str:
    pipeline = analysis.sentence.pipeline
    if pipeline and not analysis.corrected:
        return describe(pipeline.name)
    formalism = analysis.sentence.formalism
    return ORIGIN_TITLES[analysis.origin] if formalism.is_tree else f"Given {formalism.noun}"


def _reference_arcs(analysis: Analysis, view: LayerView) -> Iterator[Arc]:
    assert analysis.reference
    places = analysis.places
    found = set(view.edges)
    scored = set(analysis.reference_edges)
    undrawn = set(scored)
    for head, dependent, label in analysis.reference.anchor_edges():
        pair = (min(head, dependent), max(head, dependent))
        is_found = view.verdicts.get(dependent) != "wrong" if view.parse else pair in found
        status: Status = "found" if is_found else "missed"
        if pair not in scored:
            status = "unscored"
        undrawn.discard(pair)
        changed = dependent in analysis.reattached
        yield Arc(places[head], places[dependent], status, label, changed=changed)
    # Where a punctuation mark is a head, its dependents are rejoined for scoring.
    for left, right in sorted(undrawn):
        status = "found" if (left, right) in found else "missed"
        yield Arc(places[left], places[right], status, directed=False)
