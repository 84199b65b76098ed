"""A sentence's picture in words, for a screen reader."""

from collections.abc import Iterator, Sequence

from probing.corpus.contractions import Contraction
from probing.figures.arcs import Arc, Diagram, Tree
from probing.figures.phrase_trees import PhraseDiagram
from probing.figures.plate import Plate


def plate_told(plate: Plate) -> str:
    diagram, words = plate.diagram, plate.diagram.words
    kind = "Arc diagram" if plate.classes == "arcs" else "Phrases"
    told = [f"{kind} of “{' '.join(words)}”."]
    told += [contraction_told(each, words) for each in diagram.shown_contractions]
    for tree in plate.trees:
        if isinstance(tree, Tree):
            told.append(tree_told(tree, words))
        else:
            told.append(PhraseDiagram(words, [tree], diagram.idle).told())
    told += _tags_told(diagram)
    if plate.depths:
        depths = "; ".join(f"{words[at]} {depth:.1f}" for at, depth in plate.depths.read.items())
        told.append(f"Depths by the {plate.depths.reader}: {depths}.")
    return " ".join(told)


def tree_told(tree: Tree, words: Sequence[str]) -> str:
    root = "" if tree.root is None else f", with the root {words[tree.root]}"
    arcs = "; ".join(arc_told(arc, tree, words) for arc in tree.arcs)
    return f"{tree.title}{root}: {arcs or 'no edges'}."


def arc_told(arc: Arc, tree: Tree, words: Sequence[str]) -> str:
    meaning = "taken back" if arc.status == "former" else tree.meanings.get(arc.status)
    details = ", ".join(filter(None, [arc.label, meaning, "changed" if arc.changed else ""]))
    link = "to" if arc.directed else "with"
    told = f"{words[arc.head]} {link} {words[arc.dependent]}"
    return f"{told} ({details})" if details else told


def contraction_told(contraction: Contraction, words: Sequence[str]) -> str:
    parts = " + ".join(words[place] for place in contraction.places)
    return f"“{contraction.typed}” is read as {parts}."


def _tags_told(diagram: Diagram) -> Iterator[str]:
    """Yield the corrected tags and the probe's labels in words, for a screen reader."""
    words, guesses = diagram.words, diagram.guesses
    for place in sorted(diagram.changed_tags):
        yield f"The tag of {words[place]} is changed to {diagram.tags[place]}."
    if not guesses:
        return
    told = []
    for place, guess in enumerate(guesses.by_word):
        if guess.differs:
            told.append(f"{words[place]} {guess.label} (the reference has {diagram.tags[place]})")
        elif guess.is_doubtful:
            told.append(f"{words[place]} {guess.label} (if it has one)")
        elif guess.label:
            told.append(f"{words[place]} {guess.label}")
    yield f"{guesses.title}: {'; '.join(told) or 'no labels'}."
