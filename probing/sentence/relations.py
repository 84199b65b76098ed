"""The labels to offer for an edge, with what they mean in Universal Dependencies."""

from probing.corpus.graph import Graph
from probing.corpus.scheme import scheme_of
from probing.structural.heads import ALL

_UD = {
    "acl": "clause that modifies a noun",
    "acl:relcl": "relative clause",
    "advcl": "adverbial clause",
    "advmod": "adverb",
    "amod": "adjective that modifies a noun",
    "appos": "apposition",
    "aux": "auxiliary",
    "aux:pass": "passive auxiliary",
    "case": "preposition or other case marker",
    "cc": "coordinating conjunction",
    "ccomp": "complement clause",
    "clf": "classifier",
    "compound": "part of a compound",
    "compound:prt": "particle of a verb",
    "conj": "later conjunct",
    "cop": "copula",
    "csubj": "clause as subject",
    "dep": "unspecified",
    "det": "determiner",
    "discourse": "interjection or filler",
    "dislocated": "fronted or postposed phrase",
    "expl": "expletive",
    "fixed": "part of a fixed expression",
    "flat": "part of a name or other headless phrase",
    "goeswith": "part of a wrongly split word",
    "iobj": "indirect object",
    "list": "item of a list",
    "mark": "subordinator",
    "nmod": "noun phrase that modifies a noun",
    "nmod:poss": "possessor",
    "nsubj": "subject",
    "nsubj:pass": "passive subject",
    "nummod": "number that modifies a noun",
    "obj": "object",
    "obl": "oblique noun phrase",
    "obl:agent": "agent of a passive",
    "orphan": "dependent of an elided head",
    "parataxis": "clause set side by side",
    "punct": "punctuation",
    "reparandum": "corrected disfluency",
    "vocative": "addressee",
    "xcomp": "complement with no subject of its own",
}


def relation_title(relation: str) -> str:
    """Return a relation with its meaning, for a menu.

    >>> relation_title("det"), relation_title("all"), relation_title("pobj")
    ('det · determiner', 'All relations', 'pobj')
    """
    if relation == ALL:
        return "All relations"
    return f"{relation} · {_UD[relation]}" if relation in _UD else relation


def label_menu(tree: Graph) -> dict[str, str]:
    """The tree's own labels, and all of UD's unless it follows another scheme."""
    own = {edge.label: "" for edge in tree.edges}
    offered = own | _UD if scheme_of(own) in ("ud", "other") else own | {"dep": ""}
    return dict(sorted(offered.items()))
