"""The outside check files, each with its right reading. No model runs."""

import pytest

from probing.corpus.reading import read_text
from probing.errors import ProbingError
from probing.figures.sentence_tree import tree_svg
from probing.sentence.notes import notes_on
from probing.sentence.sentences import read_sentences
from probing.structural.decode import reference_edges
from probing.study.store import CorpusCard
from tests.figures.support import word_places
from tests.sentence_support import exact_analysis


def facts_of(path):
    try:
        sentences, skipped = read_sentences(read_text(path))
    except ProbingError as error:
        return {"refusal": str(error)}
    if skipped:
        assert (sentences, len(skipped)) == ([], 1)
        return {"refusal": skipped[0].reason}
    first, graph = sentences[0], sentences[0].graph
    corpus = CorpusCard("toy", first.kind, "en", "ud", "", {}, 1, 1.0, 0)
    facts = {"kind": first.kind, "lengths": [len(one.words) for one in sentences]}
    facts["notes"] = " ".join(notes_on(first, corpus))
    if graph:
        facts |= {"scored": len(reference_edges(graph)), "origin": graph.origin}
        facts["nodes"] = [node.words[0] for node in graph.nodes if node.words]
        facts["first letters"] = "".join(word[0] for word in graph.words)
        is_tree = first.formalism.is_tree
        places = word_places(tree_svg(exact_analysis(graph).view())) if is_tree else []
        facts["backwards"] = places != sorted(places)
    return facts


RIGHT = {
    "abbreviations.txt": {"lengths": [9, 12, 9]},
    "amrlib-tokens-past-end.amr": {"nodes": [4, 1], "lengths": [6]},
    "amrlib-tokens.amr": {"nodes": [4, 3, 6, 8], "lengths": [11]},
    "blank-words.conllu": {"refusal": "every word is _"},
    "brackets.mrg": {"kind": "constituency"},
    "camr.amr": {"refusal": "Chinese AMR"},
    "conll2009.conll": {"scored": 1, "lengths": [2]},
    "conllx8.conll": {"scored": 1, "lengths": [2]},
    "corenlp7.conll": {"scored": 1, "lengths": [3]},
    "hebrew.conllu": {"backwards": True, "notes": "Hebrew"},
    "ibm-repeated-concept.amr": {"nodes": [2, 1, 4, 3], "lengths": [6]},
    "ibm-root-token.amr": {"lengths": [4]},
    "lists.txt": {"lengths": [2, 5, 5, 5, 5]},
    "lth.conllx": {"notes": "CoNLL-2008/2009"},
    "malt4.conll": {"refusal": "Malt"},
    "plus10-reordered.conllup": {"first letters": "Haf", "scored": 2},
    "plus11.conllup": {"scored": 1, "backwards": False},
    "punct-root.conllx": {"scored": 1, "lengths": [3]},
    "run-together.txt": {"lengths": [6, 4, 10, 6, 3]},
    "s-tags.conll": {"lengths": [2]},
    "sample.umr": {"refusal": "UMR"},
    "sd-tuples.txt": {"refusal": "Stanford's tuple"},
    "spacy-space.conllu": {"refusal": "SPACE"},
    "spanish.txt": {"notes": "Spanish"},
    "stanford.conllx": {"notes": "Stanford Dependencies"},
    "stanza-unparsed.conllu": {"refusal": "no tree"},
    "stanza.json": {"refusal": "JSON"},
    "sud.conllu": {"notes": "SUD"},
    "tiger-punct.conllx": {"scored": 3},
    "tok-lang.amr": {"nodes": [2, 1, 4], "lengths": [6]},
    "tree.conllu.bz2": {"refusal": "is a bzip2 archive"},
    "tree.conllu.gz": {"origin": "gold"},
    "udpipe-output.conllu": {"origin": "parser"},
}


@pytest.mark.parametrize("name", RIGHT)
def test_each_file_gives_its_right_result(checks, name):
    facts = facts_of(checks / "inputs" / name)
    for fact, right in RIGHT[name].items():
        assert right in facts[fact] if isinstance(right, str) else facts[fact] == right
