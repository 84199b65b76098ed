"""Finnish as PUD has it: a conjunction and the negative verb, as in `etten`, are two words."""

from collections.abc import Sequence

from probing.annotate.parser.clitics.rules import contraction_table

_CONJUNCTIONS = contraction_table("""
    ett=että ell=jos joll=jos joss=jos jott=jotta miks=miksi mutt=mutta vaikk=vaikka
    ehk=ehkä
""")
_CONTRACTIONS = {
    stem + negative: [*conjunction, negative]
    for stem, conjunction in _CONJUNCTIONS.items()
    for negative in ("en", "et", "ei", "emme", "ette", "eivät")
}


def expand(tokens: Sequence[str], index: int) -> list[str] | None:
    if tokens[index] == "Ellen" and index > 0:  # it is a name too
        return None
    return _CONTRACTIONS.get(tokens[index].lower())
