"""Sentences whose words have labels, and which have no tree."""

from probing.corpus.formats import JSON_LINES
from probing.corpus.json_lines import write_json_words
from probing.corpus.labelled_words import KIND, bare_words_fault
from probing.formalisms.formalism import Formalism

_NO_TREES = (
    "The corpus has no trees, so only the labels of its words can be probed. `probing parse` adds "
    "trees to CoNLL-U or plain text."
)

LABELLED_WORDS = Formalism(
    KIND,
    "labelled words",
    (JSON_LINES._replace(write=write_json_words),),
    noun="sentence",
    has_structure=False,
    fault=bare_words_fault,
    remarks=lambda _: [_NO_TREES],
)
