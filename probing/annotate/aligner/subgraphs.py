"""Nodes with no word of their own, which belong with the rest of their subgraph.

teacher     (person :ARG0-of teach-01)
Paris       (city :name (name :op1 "Paris"))
unhappy     (happy-01 :polarity -)
taller      (have-degree-91 :ARG2 tall :ARG3 more)
"""

from collections.abc import Iterator

from probing.annotate.aligner import english, lexicon
from probing.annotate.aligner.candidates import candidates, cued, spelling
from probing.annotate.aligner.graph_index import GraphIndex

Alignment = dict[int, tuple[int, ...]]

_ROUNDS = 4  # the longest chain of abstract nodes
# How far an optional word may stand from the subgraph that it belongs to.
_BESIDE_NAME, _BEFORE_PREDICATE = 3, 7
_NOUN_ENDINGS = ("er", "ers", "or", "ors", "ist", "ists", "ion", "ions", "ment", "ments")
_DEGREES = ("more", "most", "less", "least")


def is_in_affix(view: GraphIndex, node: int, aligned: Alignment) -> int | None:
    """Return the node whose word already holds this negation, as `unhappy` does, or None."""
    if view.role(node) != "polarity" or not view.is_constant(node):
        return None
    head = view.incoming[node][0][1]
    below = view.children(head, "ARG1") if view.labels[head] == "possible-01" else []
    for host in (head, *below):
        if host in aligned:
            word, lemma = view.words[aligned[host][0]], view.lemma(host)
            bare = english.without_negation(word)
            if english.likeness(lemma, bare) > english.likeness(lemma, word):
                return host
            if word.endswith(("less", "lessly")) and not lemma.endswith("less"):
                return host
    return None


def complete(view: GraphIndex, placed: Alignment) -> Alignment:
    """Return the alignment with words for the nodes that belong with a placed node."""
    aligned = dict(placed)
    for name in placed:
        aligned = _name_parts(view, name, placed[name]) | aligned
    for _ in range(_ROUNDS):
        for node in reversed(range(len(view.labels))):
            if node not in aligned:
                host = next((host for host in _hosts(view, node, aligned) if host in aligned), None)
                if host is not None:
                    aligned[node] = _own_word_near(view, node, aligned, host) or aligned[host]
    return aligned


def _name_parts(view: GraphIndex, name: int, span: tuple[int, ...]) -> Alignment:
    """Each string of a name takes its own words of the span, or failing that all of them."""
    parts, rest = {}, list(span)
    for part in view.name_parts(name):
        target = spelling(view.labels[part])
        taken = []
        while rest:
            piece = spelling(view.words[rest[0]])
            if not target.startswith(piece):
                break
            target = target.removeprefix(piece)
            taken.append(rest.pop(0))
        parts[part] = tuple(taken) or tuple(rest) or span
    return parts


def _hosts(view: GraphIndex, node: int, aligned: Alignment) -> Iterator[int]:
    """The nodes that this one may share a word with, the likeliest first."""
    label = view.labels[node]
    heads = [head for _, head in view.incoming[node]]
    if view.is_constant(node):
        if view.role(node) in ("polarity", "mode", "polite"):
            yield from heads
        return
    yield from view.children(node, "name")
    for role in lexicon.CORE_ROLES.get(label, ()):
        yield from view.children(node, role)
    if label.endswith("-quantity"):
        yield from (*view.children(node, "unit"), *view.children(node, "quant"))
    if label in lexicon.NEARBY_CUES or label.endswith("-entity"):
        yield from view.predicates(node)
        yield from (*view.children(node, "mod"), *view.children(node, "quant"))
    if label in _DEGREES:
        for head in heads:
            yield from view.children(head, "ARG2") if view.labels[head].endswith("-91") else [head]
    if label == "cause-01":  # why
        yield from (c for c in view.children(node, "ARG0") if view.labels[c] == "amr-unknown")
    if label in ("you", "we"):  # the unspoken subject of a command
        yield from (head for head in heads if view.children(head, "mode"))
    if label == "possible-01":
        for child in view.children(node, "ARG1"):
            if child in aligned and "bl" in view.words[aligned[child][0]][-6:]:
                yield child


def _own_word_near(view: GraphIndex, node: int, aligned: Alignment, host: int) -> tuple[int, ...]:
    """Find a free word near the host's, as `river` in `the river Nile` or `what` in `what I do`."""
    span = aligned[host]
    if view.children(node, "name"):
        found = [c.words for c in candidates(view, node) if c.strength >= english.INFLECTED]
        reach = _BESIDE_NAME
    else:
        cues = lexicon.NEARBY_CUES.get(view.labels[node], ())
        found = [c.words for c in cued(view.words, cues) if c.words[0] < span[0]]
        reach = 0 if view.words[span[0]].endswith(_NOUN_ENDINGS) else _BEFORE_PREDICATE
    taken = {word for words in aligned.values() for word in words}

    def gap(words: tuple[int, ...]) -> int:
        return max(span[0] - words[-1], words[0] - span[-1])

    near = [words for words in found if taken.isdisjoint(words) and gap(words) <= reach]
    return min(near, key=gap, default=())
