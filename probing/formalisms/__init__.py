"""The kinds of graph, one a file. Everything else asks a `Formalism`, and never its name."""

from probing.corpus.formats import NOTATIONS
from probing.errors import ProbingError, shorten
from probing.formalisms.amr import AMR
from probing.formalisms.dependency import DEPENDENCY
from probing.formalisms.formalism import Formalism

FORMALISMS = {each.name: each for each in (DEPENDENCY, AMR)}


def register(formalism: Formalism) -> None:
    FORMALISMS[formalism.name] = formalism
    NOTATIONS.update({notation.name: notation for notation in formalism.notations})


def formalism_named(name: str) -> Formalism:
    if name not in FORMALISMS:
        raise ProbingError(
            f"Parsescope knows no kind of graph called {shorten(str(name))}. Choose from: "
            f"{', '.join(FORMALISMS)}."
        )
    return FORMALISMS[name]
