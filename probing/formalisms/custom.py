"""The user's own structures, whose words need not be language."""

from probing.corpus.formats import JSON_LINES, NEWICK
from probing.corpus.nested import nesting_fault
from probing.corpus.newick import KIND
from probing.formalisms.constituency import commonest_phrases
from probing.formalisms.formalism import Formalism

CUSTOM = Formalism("custom", "custom graphs", (JSON_LINES,))
HIERARCHY = Formalism(
    KIND,
    "trees of unordered leaves",
    (NEWICK,),
    noun="tree",
    has_phrases=True,
    is_ordered=False,
    fault=nesting_fault,
    usual_groups=commonest_phrases,
)
