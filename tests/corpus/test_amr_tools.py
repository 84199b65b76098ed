"""PENMAN as parsers write it, and as we save it."""

import pytest

from probing.annotate.aligner import align
from probing.annotate.aligner.files import align_text
from probing.corpus.amr import with_node_words, write_penman
from probing.corpus.amr.reader import read_penman
from probing.exports.notation import written_reference
from probing.sentence.result import Analysis
from probing.sentence.sentences import Sentence, read_sentences
from probing.treebank.uploads import uploaded_bank
from tests.amr_support import WANTS, read_one


def aligned_words(graph):
    return [" ".join(graph.words[word] for word in node.words) for node in graph.nodes]


@pytest.mark.parametrize(
    "comments",
    [
        '# ::snt Well, owls hunt.\n# ::tokens ["Well", ",", "owls", "hunt", "."]',
        '# ::snt Well  owls hunt\n# ::tokens ["Well", " ", "owls", "hunt"]',
        '# ::tokens ["New York", "\'s", "owls", "hunt"]',
        "# ::tokens Well , owls hunt",
        "# ::snt Corujas caçam\n# ::tok-en Well , owls hunt",
        "# ::tok Well , owls hunt <ROOT>",
    ],
)
def test_markers_count_the_tokens_that_the_tool_listed(comments):
    text = f"{comments}\n(h / hunt-01~e.3 :ARG0 (o / owl~e.2))"
    graph = read_one(text)
    assert aligned_words(graph) == ["hunt", "owls"]
    assert not {"<ROOT>", "", " "} & set(graph.words)
    for saved in (write_penman(graph), align_text(text).text):
        assert (read_one(saved).words, read_one(saved).nodes) == (graph.words, graph.nodes)


def test_a_marker_on_the_root_token_aligns_nothing():
    graph = read_one("# ::tok Owls <ROOT>\n(a / and~1 :op1 (o / owl~0))")
    assert aligned_words(graph) == ["", "Owls"]


def test_short_tells_nodes_of_one_concept_apart():
    graph = read_one(
        "# ::tok Owls chase bigger owls <ROOT>\n"
        "# ::node\t0\towl\t3-4\n# ::node\t1\towl\t0-1\n# ::short\t{0: 'o2', 1: 'o'}\n"
        "(c / chase-01 :ARG0 (o / owl) :ARG1 (o2 / owl))"
    )
    assert aligned_words(graph) == ["", "Owls", "owls"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('# ::tokens ["Owls", \n(o / owl~0)', "not a JSON list"),
        ("# ::tokens [1, 2]\n(o / owl~0)", "not a JSON list"),
        ("# ::tok-en Owls\n# ::tok-pt Corujas\n(o / owl~0)", "both ::tok-en and ::tok-pt"),
        ("# ::snt A b\n(h / hunt-01~9\n   :ARG0 (h / owl)))", "closes nothing"),
        ("# ::snt A b\n(h / hunt-01)\n   :ARG0 (o / owl))\n   :ARG1 (o / mouse))", "closed before"),
        ("# ::snt A b\n(h / hunt-01 :ARG0\n   (o owl\n   :ARG1 (m / mouse)", "closing bracket"),
        ("# ::snt A b\nh / hunt-01\n   :ARG0 (o / owl)\n   :ARG1 (o / mouse))", "outside any"),
        ("# ::snt A b\n(h / hunt-01\n   ARG0 (o / owl))\n   ARG1 (m / mouse))", "closed before"),
        ("# ::snt A b\n(h / hunt-01)\n   :ARG0 (o / owl)\n   (m / mouse))", "closed before"),
    ],
)
def test_a_graph_is_skipped_once_however_many_its_faults(text, reason):
    reading = read_penman(f"{WANTS}\n{text}\n\n{WANTS}")
    assert (len(reading.graphs), len(reading.skipped)) == (2, 1)
    assert reason in reading.skipped[0].reason


def test_a_saved_graph_says_who_aligned_it():
    guessed = align(read_one(WANTS))
    corrected = with_node_words(guessed, 1, [0, 1])
    given = "# ::tok Owls\n(o / owl~0)\n"
    saved = [align_text(WANTS).text, write_penman(guessed), given, write_penman(corrected)]
    for graph in (guessed, corrected):
        saved.append(written_reference(Analysis(Sentence.of(graph), None, graph, {}, None)))
    expected = ["aligner", "aligner", "given", "corrected", "aligner", "corrected"]
    text = "".join(saved)
    assert text.count("alignment_origin") == 5
    assert [one.aligned().alignment for one in read_sentences(text).sentences] == expected
    bank = uploaded_bank("saved.amr", text.encode())
    assert [bank.sentence(place).alignment for place in range(len(bank))] == expected


def test_a_saved_graph_whose_markers_were_removed_is_aligned_afresh():
    (sentence,) = read_sentences(f"# alignment_origin = corrected\n{WANTS}").sentences
    assert aligned_words(sentence.aligned().graph) == ["wants", "owl", "sleep"]
