"""What the Sentence page can show under a study that a link names."""

from typing import NamedTuple

from probing.corpus.formats import is_prose
from probing.corpus.language import ENGLISH, Language
from probing.errors import ProbingError
from probing.formalisms import DEPENDENCY, ENHANCED, read_as
from probing.sentence.examples import examples, language_examples
from probing.sentence.sentences import Submission
from probing.study.store import CorpusCard

# No example in the menu has a DEPS column. Here it makes "Owls" the subject of both verbs.
_ENHANCED_EXAMPLE = (
    "1\tOwls\towl\tNOUN\tNNS\t_\t2\tnsubj\t2:nsubj|4:nsubj\t_\n"
    "2\tcatch\tcatch\tVERB\tVBP\t_\t0\troot\t0:root\t_\n"
    "3\tand\tand\tCCONJ\tCC\t_\t4\tcc\t4:cc\t_\n"
    "4\teat\teat\tVERB\tVBP\t_\t2\tconj\t2:conj:and\t_\n"
    "5\tmice\tmouse\tNOUN\tNNS\t_\t2\tobj\t2:obj|4:obj\t_\n"
    "6\t.\t.\tPUNCT\t.\t_\t2\tpunct\t2:punct\t_"
)


class Opening(NamedTuple):
    text: str  # It is empty if no example is of the kind.
    structure: str | None = None  # the kind to probe it as, if that is not its own


def kind_of(given: str | Submission) -> str | None:
    """Return the kind of graph that an input is probed as, or None if nothing can be read."""
    if isinstance(given, Submission):
        return given.sentences[0].kind if given.sentences else None
    if is_prose(given):
        return DEPENDENCY.name if given.strip() else None
    try:
        graphs = read_as(given).graphs
    except ProbingError:
        return None
    return graphs[0].kind if graphs else None


def opening_for(corpus: CorpusCard) -> Opening:
    """Return an example that probes of this corpus can read, in its language if there is one."""
    language = Language.of(corpus.language)
    if corpus.graph == DEPENDENCY.name and language != ENGLISH and language in language_examples():
        return Opening(language_examples()[language].text)
    for example in examples():
        if kind_of(example.text) == corpus.graph:
            return Opening(example.text)
    if corpus.graph == ENHANCED.name:
        return Opening(_ENHANCED_EXAMPLE, ENHANCED.name)
    return Opening("")
