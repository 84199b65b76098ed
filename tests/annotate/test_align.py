import subprocess
import sys

import pytest
from hypothesis import given

from probing.annotate.aligner import align
from probing.annotate.aligner.files import align_text
from probing.annotate.aligner.scoring import AlignmentScore, score_aligner, without_alignment
from probing.corpus.amr import write_penman
from probing.corpus.amr.reader import read_penman
from probing.corpus.formats import read_file
from probing.corpus.graph import Node
from tests.amr_support import WANTS, amr_graphs, read_one, unlocated

# Each graph is stripped of its markers, and must get the same ones back.
KNOWN = {
    "inflection": (
        "The geese flew home",
        "(f / fly-01~2 :ARG0 (g / goose~1) :destination (h / home~3))",
    ),
    "derivation": (
        "Her sudden death",
        "(d / die-01~2 :ARG1 (s / she~0) :manner (s2 / suddenly~1))",
    ),
    "agent noun": (
        "The baker sang",
        "(s / sing-01~2 :ARG0 (p / person~1 :ARG0-of (b / bake-01~1)))",
    ),
    "free relative": (
        "I know what she baked",
        "(k / know-01~1 :ARG0 (i / i~0) :ARG1 (t / thing~2 :ARG1-of (b / bake-01~4)))",
    ),
    "name": (
        "Visit New York",
        '(c / city~1,2 :wiki "New_York" :name (n / name~1,2 :op1 "New"~1 :op2 "York"~2))',
    ),
    "name with its kind": ("the river Nile", '(r / river~1 :name (n / name~2 :op1 "Nile"~2))'),
    "name cut by markup": (
        "<i> AB @-@ 1 </i>",
        '(g / gene~1,3 :name (n / name~1,3 :op1 "AB-1"~1,3))',
    ),
    "nationality": (
        "French cheese",
        '(c / cheese~1 :mod (c2 / country~0 :name (n / name~0 :op1 "France"~0)))',
    ),
    "spelled number": ("two hundred and five owls", "(o / owl~4 :quant 205~0,1,2,3)"),
    "quantity": ("for 1,500 years", "(t / temporal-quantity~2 :quant 1500~1 :unit (y / year~2))"),
    "date": ("on 3rd May 2021", "(d / date-entity~2 :day 3~1 :month 5~2 :year 2021~3)"),
    "modality": (
        "Owls must not swim",
        "(o / obligate-01~1 :ARG2 (s / swim-01~3 :polarity -~2 :ARG0 (o2 / owl~0)))",
    ),
    "negative prefix": (
        "The unkind owl did not sing",
        "(s / sing-01~5 :ARG0 (o / owl~2 :mod (k / kind-01~1 :polarity -~1)) :polarity -~4)",
    ),
    "comparative": (
        "a taller tree",
        "(t / tree~2 :ARG1-of (h / have-degree-91~1 :ARG2 (t2 / tall~1) :ARG3 (m / more~1)))",
    ),
    "phrasal verb": ("She gave up", "(g / give-up-07~1,2 :ARG0 (s / she~0))"),
    "command": ("Sit !", "(s / sit-01~0 :mode imperative~0 :ARG1 (y / you~0))"),
    "why": ("Why sing ?", "(s / sing-01~1 :ARG1-of (c / cause-01~0 :ARG0 (a / amr-unknown~0)))"),
    "repeated word": (
        "The red owl was seen by the grey owl",
        "(s / see-01~4 :ARG0 (o / owl~8 :mod (g / grey~7)) :ARG1 (o2 / owl~2 :mod (r / red~1)))",
    ),
    "one word for two nodes": (
        "red and green apples",
        "(a / and~1 :op1 (p / apple~3 :mod (r / red~0)) :op2 (p2 / apple~3 :mod (g / green~2)))",
    ),
    "paraphrase": ("The doctor left", "(l / leave-11~2 :ARG0 (p / physician~1))"),
    "unspoken concept": ("The owl", "(o / owl~1 :ARG0-of (h / hunt-01))"),
}


@pytest.mark.parametrize(("sentence", "amr"), KNOWN.values(), ids=KNOWN)
def test_known_alignments(sentence, amr):
    graph = read_one(f"# ::tok {sentence}\n{amr}")
    assert align(without_alignment(graph)).nodes == graph.nodes


def test_a_given_alignment_wins_even_if_partial_and_wrong():
    graph = read_one(WANTS.replace("/ owl", "/ owl~e.3"))
    assert align(graph) == graph


@given(amr_graphs(aligned=False))
def test_aligning_changes_only_the_words_of_nodes_and_keeps_them_in_range(graph):
    aligned = align(graph)
    assert without_alignment(aligned) == graph
    for node in aligned.nodes:
        assert list(node.words) == sorted(set(node.words) & set(range(len(graph.words))))


@given(amr_graphs(aligned=False))
def test_an_aligned_file_reads_as_the_aligned_graph(graph):
    text = write_penman(graph)
    assert read_one(align_text(text).text) == align(read_one(text))


def test_two_processes_agree_and_load_no_model():
    script = (
        "import sys; from probing.annotate.aligner.files import align_text;"
        "print(align_text(sys.stdin.read()).text, {'spacy', 'torch'} & set(sys.modules))"
    )
    graphs = [without_alignment(read_one(f"# ::tok {s}\n{amr}")) for s, amr in KNOWN.values()]
    text = "".join(map(write_penman, graphs))
    run = subprocess.run([sys.executable, "-c", script], input=text, capture_output=True, text=True)
    assert run.stdout == f"{align_text(text).text} set()\n"


def test_a_sentence_of_one_repeated_word_is_aligned():
    operands = " ".join(f":op{index} (o{index} / owl)" for index in range(120))
    graph = read_one(f"# ::tok {'owl ' * 100}\n(a / and {operands})")
    assert len(align(graph).anchors) == 100


def test_a_file_keeps_its_layout_its_comments_and_its_unreadable_graphs():
    rest = "\n# ::snt Broken\n(b / broken\n\n(n / no-sentence)\n\n# ::tok a b\n(g / given~1)\n"
    result = align_text(f"# A header\n\n{WANTS}{rest}")
    assert result.text == (
        "# A header\n\n# ::id wants\n# ::snt The owl wants to sleep.\n"
        "# alignment_origin = aligner\n# ::tok The owl wants to sleep .\n"
        "(w / want-01~e.2\n    :ARG0 (o / owl~e.1)\n"
        "    :ARG1 (s / sleep-01~e.4\n        :ARG0 o))\n"
        f"{rest}"
    )
    assert (result.aligned, result.given) == (1, 1)
    assert [skipped.line for skipped in result.skipped] == [11, 13]
    assert align_text(result.text).text == result.text


def test_an_alignments_line_becomes_markers():
    text = "# ::snt Owls, asleep\n# ::alignments 0-1\n(s / sleep-01 :ARG0 (o / owl))"
    result = align_text(text)
    assert "# ::tok Owls, asleep\n(s / sleep-01~e.0 :ARG0 (o / owl))" in result.text
    assert unlocated(read_one(result.text)) == unlocated(read_one(text))


def test_an_overlong_sentence_is_reported_and_left_alone():
    text = f"# ::snt {'owl ' * 201}\n(o / owl)\n"
    result = align_text(text)
    assert result.text == text
    assert "201 words" in result.skipped[0].reason
    assert align(read_one(text)) == read_one(text)


def test_scores_count_a_first_word_inside_the_given_span():
    pairs = [((1,), (0, 1)), ((2,), (2,)), ((3,), (4,)), ((5,), ()), ((), (6,)), ((), (7,))]
    score = AlignmentScore.of([(Node("a", ours), Node("a", given)) for ours, given in pairs])
    assert (score.precision, score.recall, score.agreement) == (2 / 4, 2 / 5, 2 / 3)
    assert score.f1 == pytest.approx(4 / 9)


def test_scoring_does_not_see_the_given_alignment():
    graphs = read_penman("# ::tok owls sleep\n(s / sleep-01~0 :ARG0 (o / owl~0))").graphs
    assert score_aligner(graphs)["concepts"].f1 == 0.5


def test_f1_on_the_gold_alignments(checks):
    graphs = read_file(checks / "alignments" / "little-prince-gold.txt").graphs
    assert len(graphs) == 50
    assert score_aligner(graphs)["concepts"].f1 >= 0.93


def test_agreement_with_bio(corpora):
    graphs = read_file(corpora / "bio-amr" / "alignment-release-test-bio.txt").graphs[::5]
    assert score_aligner(graphs)["concepts"].agreement >= 0.9
