"""The labels that words carry, by property: tags, relations, features and the user's own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from probing.corpus.graph import NO_TAG, Graph
from probing.errors import ProbingError, shorten

Labels = tuple[str | None, ...]  # one for each word, and None for a word that has none

_TITLES = {"upos": "Part of speech", "xpos": "Corpus's own tag", "deprel": "Relation"}
_TAGS = ("upos", "xpos", "pos", "pos_tags", "tags", "tag")  # the likeliest parts of speech first
_SYNONYMS = {"pos": _TAGS, "tags": _TAGS, "tag": _TAGS, "relation": ("deprel",)}
_UNNAMED_FEATURES = "feats"  # CoNLL-X may give values with no names, as in `nom|sg`
_NAMES_SHOWN = 40


def labels_of(graph: Graph, name: str) -> Labels:
    """Return each word's label for this property, or None where the word has no such label.

    >>> graph = Graph.from_heads(["Owls", "hunt"], [2, 0], ["nsubj:pass", "root"])
    >>> labels_of(graph, "deprel"), labels_of(graph, "Number")
    (('nsubj', 'root'), (None, None))
    """
    own = dict(graph.properties)
    if name in own:
        return own[name]
    if name == "deprel":
        return _relations(graph)
    if name in ("upos", "xpos"):
        tags = graph.upos if name == "upos" else graph.xpos
        return tuple(map(_label, tags)) or (None,) * len(graph.words)
    return tuple(_features(*cells).get(name) for cells in _cells(graph))


def properties_in(graphs: Iterable[Graph]) -> dict[str, Counter[str]]:
    """Return every property with the counts of its values.

    Tags and relations come first, then the user's own as they were given, then features by name.
    """
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    cells: Counter[tuple[str, str]] = Counter()
    own_names: dict[str, object] = {}
    for graph in graphs:
        own_names.update(graph.properties)
        whole = {*_TITLES, *dict(graph.properties)}
        for name in whole:
            counts[name].update(label for label in labels_of(graph, name) if label is not None)
        if graph.properties:
            # One of the user's own properties hides a feature of the same name.
            for feats, misc in _cells(graph):
                for name, value in _features(feats, misc).items():
                    if name not in whole:
                        counts[name][value] += 1
        else:
            cells.update(_cells(graph))
    for (feats, misc), count in cells.items():
        for name, value in _features(feats, misc).items():
            if name not in _TITLES:
                counts[name][value] += count
    names = [*_TAGS, *_TITLES, *own_names, *sorted(counts)]
    return {name: counts[name] for name in names if counts[name]}


def checked_properties(graphs: Iterable[Graph], names: Sequence[str]) -> tuple[str, ...]:
    """Return the names as the corpus spells them. Refuse one that no probe could learn."""
    found = properties_in(graphs)
    spelt = []
    for name in names:
        known = as_spelt(name.strip(), list(found))
        if known is None:
            raise ProbingError(f"No word of the corpus has {shorten(name)}. {_way_out(found)}")
        if len(found[known]) == 1:
            (only,) = found[known]
            raise ProbingError(
                f"{shorten(known)} has only the value {shorten(only)} in the corpus, so a probe "
                f"has nothing to tell apart. {_way_out(found)}"
            )
        spelt.append(known)
    return tuple(dict.fromkeys(spelt))


def property_title(name: str) -> str:
    """Return what people call the property. A feature, and the user's own, keep their names."""
    return _TITLES.get(name, name)


def as_spelt(name: str, known: Sequence[str]) -> str | None:
    """Return the known name that a user means by this one, or None if there is none."""
    if name in known:
        return name
    for wanted in (name.casefold(), *_SYNONYMS.get(name.casefold(), ())):
        for each in known:
            if each.casefold() == wanted:
                return each
    return None


def _way_out(found: dict[str, Counter[str]]) -> str:
    usable = [name for name, values in found.items() if len(values) > 1]
    if not usable:
        return "Give a corpus whose words have tags, features or labels of your own."
    more = len(usable) - _NAMES_SHOWN
    rest = f" and {more:,} more" if more > 0 else ""
    return f"Choose from: {', '.join(usable[:_NAMES_SHOWN])}{rest}."


def _label(cell: str) -> str | None:
    return None if cell in ("", NO_TAG) else cell


def _relations(graph: Graph) -> Labels:
    """A word with several heads has the relation to its first, or that of its basic tree."""
    graph = getattr(graph, "basic", None) or graph
    of_node: dict[int, str | None] = {}
    for edge in graph.edges:
        of_node.setdefault(edge.dependent, _label(edge.label.lstrip(":").partition(":")[0]))
    if any(of_node.values()):
        of_node[graph.root] = "root"
    relations: list[str | None] = [None] * len(graph.words)
    for place, node in enumerate(graph.nodes):
        for word in node.words:
            relations[word] = relations[word] or of_node.get(place)
    return tuple(relations)


def _cells(graph: Graph) -> Iterable[tuple[str, str]]:
    """Return each word's FEATS and MISC."""
    empty = (NO_TAG,) * len(graph.words)
    return zip(graph.feats or empty, graph.misc or empty, strict=True)


@lru_cache(maxsize=8192)
def _features(feats: str, misc: str) -> dict[str, str]:
    """Return the values in a word's FEATS and MISC. Where both have a name, FEATS counts."""
    values = {}
    for part in (*misc.split("|"), *feats.split("|")):
        name, _, value = map(str.strip, part.partition("="))
        if name and _label(value):
            values[name] = value
    if _label(feats) and "=" not in feats:
        values[_UNNAMED_FEATURES] = feats
    return values
