"""Nodes with no word of their own, which belong with the rest of their subgraph.

teacher     (person :ARG0-of teach-01)              unhappy     (happy-01 :polarity -)
Paris       (city :name (name :op1 "Paris"))        taller      (have-degree-91 :ARG2 tall :ARG3 more)
"""

from collections.abc import Iterator

from probing.annotate.aligner import english, lexicon
from probing.annotate.aligner.candidates import candidates, cued, spelling
from probing.annotate.aligner.view import View

Alignment = dict[int, tuple[int, ...]]

_ROUNDS = 4  # the longest chain of abstract nodes
_REACH = 3  # words between an optional word and the subgraph that it belongs to
_DEGREES = ("more", "most", "less", "least")


def is_dependent(view: View, node: int) -> bool:
    """Whether the node waits for its subgraph instead of seeking a word anywhere."""
    if view.children(node, "name"):
        return True
    return view.labels[node] in lexicon.NEARBY_CUES and bool(_predicates(view, node))


def is_in_affix(view: View, node: int, aligned: Alignment) -> int | None:
    """For a negation, the node whose word already holds it, as `unhappy` does."""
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


def complete(view: View, placed: Alignment) -> Alignment:
    aligned = dict(placed)
    for name in placed:
        aligned |= _name_parts(view, name, placed[name])
    for _ in range(_ROUNDS):
        for node in reversed(range(len(view.labels))):
            if node not in aligned:
                host = next((host for host in _hosts(view, node, aligned) if host in aligned), None)
                if host is not None:
                    aligned[node] = _own_word_near(view, node, aligned, host) or aligned[host]
    return aligned


def _name_parts(view: View, name: int, span: tuple[int, ...]) -> Alignment:
    """Each string of a name takes its own words of the span, or failing that all of them."""
    parts, rest = {}, list(span)
    for part in view.name_parts(name):
        target, taken = spelling(view.labels[part]), []
        while rest and target.startswith(piece := spelling(view.words[rest[0]])):
            target = target.removeprefix(piece)
            taken.append(rest.pop(0))
        parts[part] = tuple(taken) or tuple(rest) or span
    return parts


def _predicates(view: View, node: int) -> list[int]:
    """The predicates nested under a node by an inverted role, which define it."""
    return [head for role, head in view.incoming[node] if role.startswith("ARG") and head > node]


def _hosts(view: View, node: int, aligned: Alignment) -> Iterator[int]:
    """The nodes that this one may share a word with, the likeliest first."""
    label, heads = view.labels[node], [head for _, head in view.incoming[node]]
    if view.is_constant(node):
        if view.role(node) in ("polarity", "mode", "polite"):
            yield from heads
        return
    yield from view.children(node, "name")
    for role in lexicon.CORE_ROLES.get(label, ()):
        yield from view.children(node, role)
    if label.endswith("-quantity"):
        yield from (*view.children(node, "unit"), *view.children(node, "quant"))
    if label in lexicon.NEARBY_CUES:
        yield from _predicates(view, node)
        yield from (*view.children(node, "mod"), *view.children(node, "quant"))
    if label in _DEGREES:
        for head in heads:
            yield from view.children(head, "ARG2") if view.labels[head].endswith("-91") else [head]
    if label in ("you", "we"):  # the unspoken subject of a command
        yield from (head for head in heads if view.children(head, "mode"))
    if label == "possible-01":
        for child in view.children(node, "ARG1"):
            if child in aligned and "bl" in view.words[aligned[child][0]][-6:]:
                yield child


def _own_word_near(view: View, node: int, aligned: Alignment, host: int) -> tuple[int, ...]:
    """`river` in `the river Nile`, or `what` in `what she said`."""
    if not is_dependent(view, node):
        return ()
    if view.children(node, "name"):
        found = [c for c in candidates(view, node) if c.strength >= english.INFLECTED]
    else:
        found = list(cued(view.words, lexicon.NEARBY_CUES[view.labels[node]]))
    taken, span = {word for words in aligned.values() for word in words}, aligned[host]

    def gap(words: tuple[int, ...]) -> int:
        return max(span[0] - words[-1], words[0] - span[-1]) - 1

    def reach(words: tuple[int, ...]) -> int:
        if view.children(node, "name"):
            return _REACH
        return 2 * _REACH if words[0] < span[0] else 0

    near = [c.words for c in found if taken.isdisjoint(c.words) and gap(c.words) <= reach(c.words)]
    return min(near, key=gap, default=())
