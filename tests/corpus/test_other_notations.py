import pytest

from probing.annotate.aligner.files import align_text
from probing.corpus.formats import is_prose, read_graphs
from probing.errors import ProbingError
from probing.sentence.sentences import read_sentences


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[S [NP Owls] [VP hunt]]", "square brackets"),
        ('{"text": "Owls hunt."}\n{"text": "Bats fly."}', "JSON"),
        ('[{"amr": "(h / hunt-01 :ARG0 (o / owl))"}]', "JSON"),
        ("[\n {'id': 1, 'text': 'Owls'}]", "JSON"),
        ('["Owls", "hunt"]', "JSON"),
        ("nsubj(hunt-2, Owls-1)\nroot(ROOT-0, hunt-2)", "Stanford"),
        ("Owls\tNNS\t2\tSUB\nhunt\tVBP\t0\tROOT\n12\tCD\t2\tOBJ", "Malt"),
        ("Owls NNS 2 SUB\nhunt VBP 0 ROOT", "Malt"),
        ("Owls\tNNS\tB-NP\nhunt\tVBP\tB-VP", "one word a line"),
        ("Owls/NNS hunt/VBP mice/NNS ./.", "tagged text"),
        ('<?xml version="1.0"?>\n<root/>', "XML"),
        ("# sentence level graph:\n(s1h / hunt-01 :aspect habitual)", "UMR"),
        ("(x2 / 飞-01\n:arg0() (x1 / 鸟))", "Chinese AMR"),
    ],
)
def test_another_notation_is_named_by_every_reader(text, name):
    sentences, (skipped,) = read_sentences(text)
    assert (sentences, name in skipped.reason) == ([], True)
    assert read_graphs(text).skipped == [skipped]
    with pytest.raises(ProbingError, match=name):
        align_text(text)


def test_the_line_is_where_the_notation_starts():
    assert read_graphs("My tree\r\n\r\n  [S [NP Owls] [VP hunt]]").skipped[0].line == 3


@pytest.mark.parametrize(
    "text",
    [
        "(A (very) good day.)",
        "(I (Ann) agree.)",
        "[SEP] is a token, and [CLS] [SEP] are two.",
        "[CLS] [MASK] hunt mice. [SEP]",
        '["Why?"] she asked.',
        "{Owls} hunt: at night.",
        "<b>Owls</b> hunt <i>mice</i>",
        "f(x-1, y) is small.",
        "Use TCP/IP and I/O on MS/DOS",
        "1\tOwls hunt at night.\n2\tBats do too.",
    ],
)
def test_prose_that_looks_a_little_like_one_is_prose(text):
    assert is_prose(text)
