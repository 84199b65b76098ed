"""Enhanced UD, in which a word may have several heads."""

from probing.corpus.enhanced import KIND, read_enhanced, write_enhanced
from probing.corpus.formats import CONLL
from probing.corpus.scheme import scheme_of
from probing.formalisms.dependency import DEPENDENCY
from probing.formalisms.formalism import Formalism

ENHANCED = Formalism(
    KIND,
    "enhanced dependency graphs",
    (CONLL._replace(read=read_enhanced, write=write_enhanced),),
    noun="enhanced graph",
    holds="syntax",
    scheme=scheme_of,
    corpus="ud-ewt --graph enhanced",
    usual_groups=DEPENDENCY.usual_groups,
    example=DEPENDENCY.example,
)
