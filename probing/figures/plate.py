"""One layer's picture of a sentence, before it is laid out: its words, two trees and its depths."""

from collections.abc import Mapping
from typing import NamedTuple

from probing.corpus.nested import Branch
from probing.figures.arcs import Diagram, Tree
from probing.figures.phrase_trees import PhraseDiagram, PhraseTree

Picture = Diagram | PhraseDiagram
AnyTree = Tree | PhraseTree


class Depths(NamedTuple):
    """How deep each word lies, by its place. A word that takes no part has no depth."""

    read: Mapping[int, float]
    reference: Mapping[int, float]  # empty if there is no reference
    shallowest: int | None = None
    reader: str = "probe"  # whose depths `read` are


class Plate(NamedTuple):
    """What is drawn along one row of words. `first` stands above it, or to its left."""

    diagram: Diagram  # for the words, and all that is written under them
    first: AnyTree | None
    second: AnyTree | None
    depths: Depths | None = None

    @property
    def trees(self) -> list[AnyTree]:
        return [tree for tree in (self.first, self.second) if tree]

    @property
    def classes(self) -> str:
        return "arcs phrases" if isinstance(self.first, PhraseTree) else "arcs"


def plate_of(picture: Picture, depths: Depths | None = None) -> Plate:
    """Return a picture's plate. Phrase trees share one row of words, and so one row of tags."""
    if isinstance(picture, Diagram):
        return Plate(picture, picture.above, picture.below, depths)
    first, *others = picture.trees
    tags = [""] * len(picture.words)
    top = _without_tags(first.top, tags)
    if isinstance(top, int):
        top = Branch("", [top])
    words = Diagram(picture.words, None, None, tags, picture.idle)
    return Plate(words, first._replace(top=top), others[0] if others else None, depths)


def _without_tags(part: Branch | int, tags: list[str]) -> Branch | int:
    """Return a tree without the branches that hold only a word. Their labels go into `tags`."""
    if isinstance(part, int):
        return part
    if len(part.children) == 1 and isinstance(part.children[0], int):
        tags[part.children[0]] = part.label
        return part.children[0]
    return Branch(part.label, [_without_tags(child, tags) for child in part.children])
