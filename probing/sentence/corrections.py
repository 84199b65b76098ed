"""A user's corrections to a dependency tree. They change the reference, and so run no model."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from probing.corpus.graph import NO_TAG, UNIVERSAL_TAGS, Edge, Graph
from probing.errors import ProbingError, shorten
from probing.sentence.result import Analysis

_LABEL = re.compile(r"[\w:.@+-]{1,40}")


class Attachment(NamedTuple):
    word: int
    head: int | None  # None for the root
    label: str


class Tagging(NamedTuple):
    word: int
    tag: str


Corrections = tuple[Attachment, ...]
TagCorrections = tuple[Tagging, ...]


def attachments(tree: Graph) -> list[Attachment]:
    """Return the attachment of each word, in order."""
    incoming = {edge.dependent: (edge.head, edge.label) for edge in tree.edges}
    return [
        Attachment(word, *incoming.get(word, (None, "root"))) for word in range(len(tree.words))
    ]


def corrections_between(given: Graph, corrected: Graph) -> Corrections:
    pairs = zip(attachments(given), attachments(corrected), strict=True)
    return tuple(after for before, after in pairs if before != after)


@lru_cache(maxsize=16)  # the same object each time, so its figures stay cached
def corrected(analysis: Analysis, corrections: Corrections, tags: TagCorrections = ()) -> Analysis:
    given = analysis.reference
    if not given or not (corrections or tags):
        return analysis
    tree = with_tags(with_attachments(given, corrections), tags)
    reattached = frozenset(one.word for one in corrections_between(given, tree))
    retagged = frozenset(one.word for one in tags_between(given, tree))
    if not reattached and not retagged:
        return analysis
    return replace(analysis, reference=tree, reattached=reattached, retagged=retagged)


def tags_of(tree: Graph) -> tuple[str, ...]:
    return tree.upos or (NO_TAG,) * len(tree.words)


def tags_on_offer(tree: Graph) -> list[str]:
    """Return the universal tags, with the tree's own if it follows another scheme."""
    return sorted(UNIVERSAL_TAGS.union(tree.upos) - {NO_TAG})


def tags_between(given: Graph, corrected: Graph) -> TagCorrections:
    pairs = enumerate(zip(tags_of(given), tags_of(corrected), strict=True))
    return tuple(Tagging(word, after) for word, (before, after) in pairs if before != after)


def with_tags(tree: Graph, changes: Iterable[Tagging]) -> Graph:
    """Give the words these tags.

    A word's XPOS, features and lemma were chosen for its old part of speech, so they are emptied.
    """
    before = tags_of(tree)
    tags = list(before)
    offered = tags_on_offer(tree)
    for word, tag in changes:
        _check_places(tree, word)
        if tag != before[word] and tag not in offered:
            raise ProbingError(f"{shorten(tag)} is no tag. Choose from: {', '.join(offered)}.")
        tags[word] = tag
    changed = {word for word, tag in enumerate(tags) if tag != before[word]}
    if not changed:
        return tree

    def emptied(cells: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(NO_TAG if word in changed else cell for word, cell in enumerate(cells))

    return replace(
        tree,
        upos=tuple(tags),
        xpos=emptied(tree.xpos),
        feats=emptied(tree.feats),
        lemmas=emptied(tree.lemmas),
    )


def with_head(tree: Graph, word: int, head: int | None) -> Graph:
    """Give the word this head. A new root takes the old one as its dependent, to keep one root."""
    _check_places(tree, word, head)
    label = attachments(tree)[word].label
    if head is not None:
        return with_attachments(tree, [Attachment(word, head, label)])
    if word == tree.root:
        return tree
    swap = [Attachment(word, None, "root"), Attachment(tree.root, word, "dep")]
    return with_attachments(tree, swap)


def with_label(tree: Graph, word: int, label: str) -> Graph:
    _check_places(tree, word)
    if (word == tree.root) != (label.strip().lower() == "root"):
        raise ProbingError(
            f"The root has the label root, and no other word has. Here that is "
            f"{_quoted(tree, tree.root)}: to move it, choose “no head” for another word."
        )
    return with_attachments(tree, [attachments(tree)[word]._replace(label=label.strip())])


def with_attachments(tree: Graph, changes: Iterable[Attachment]) -> Graph:
    """Make all the changes at once, and refuse them unless the result is a tree."""
    changes = list(changes)
    rows = attachments(tree)
    known = {row.label for row in rows}
    for change in changes:
        _check_places(tree, change.word, change.head)
        if change.label not in known and not _LABEL.fullmatch(change.label):
            raise ProbingError(
                f"{shorten(change.label)} cannot be a label. Use up to 40 letters, digits and "
                "colons, as in nsubj:pass."
            )
        rows[change.word] = change
    for change in changes:
        _check_no_cycle(tree, rows, change.word)
    roots = [row.word for row in rows if row.head is None]
    if len(roots) > 1:
        raise ProbingError(
            f"{_quoted(tree, roots[0])} and {_quoted(tree, roots[1])} would both be roots, and a "
            "tree has one. Give one of them a head."
        )
    edges = tuple(Edge(head, word, label) for word, head, label in rows if head is not None)
    return replace(tree, edges=edges, root=roots[0])


def _check_places(tree: Graph, *places: int | None) -> None:
    for place in places:
        if place is not None and not 0 <= place < len(tree.words):
            raise ProbingError(f"There is no word {place + 1}: the sentence has {len(tree.words)}.")


def _check_no_cycle(tree: Graph, rows: list[Attachment], word: int) -> None:
    path = [word]
    head = rows[word].head
    while head is not None and head not in path:
        path.append(head)
        head = rows[head].head
    if head != word:  # a cycle further up holds another change, and is told from there
        return
    name = _quoted(tree, word)
    if len(path) == 1:
        raise ProbingError(f"{name} cannot be its own head. Choose another word.")
    new_head = _quoted(tree, path[1])
    cycle = " → ".join(tree.words[place] for place in [word, *reversed(path)])
    way_out = (
        f"{name} is the root: first make another word the root."
        if word == tree.root
        else f"First give {new_head} a head that does not depend on {name}."
    )
    raise ProbingError(
        f"{name} cannot depend on {new_head}, which already depends on it. That would make a "
        f"cycle ({cycle}), and a tree has none. {way_out}"
    )


def _quoted(tree: Graph, word: int) -> str:
    return f"“{tree.words[word]}”"
