import pytest

from probing.corpus.conll import read_conll
from probing.corpus.reading import read_text
from probing.corpus.scheme import scheme_of


@pytest.mark.parametrize(
    ("labels", "scheme"),
    [
        ("root nsubj obj obl:tmod case det nmod:poss punct", "ud"),
        ("root nsubjpass auxpass dobj nmod case name", "ud"),
        ("nsubj det amod", "ud"),
        ("nsubj obj obl case det made-up", "ud"),
        ("ROOT nsubj dobj prep pobj compound relcl det", "clearnlp"),
        ("root nsubj dobj prep pobj nn rcmod det", "stanford"),
        ("ROOT sb oa nk mo punct", "tiger"),
        ("SB OA NK MO --", "tiger"),
        ("ROOT SBJ OBJ NMOD PMOD P", "lth"),
        ("root subj comp:obj@lvc udep det", "sud"),
        ("Pred Sb Atr AuxP", "other"),
        (":ARG0 :ARG1 :mod", "other"),
        ("root dep punct _", "other"),
        ("", "other"),
    ],
)
def test_scheme_is_told_from_the_relations(labels, scheme):
    assert scheme_of(iter(labels.split())) == scheme


def test_the_english_web_treebank_is_ud(corpora):
    graphs = read_conll(read_text(corpora / "ud-ewt" / "en_ewt-ud-dev.conllu")).graphs
    assert scheme_of(edge.label for graph in graphs for edge in graph.edges) == "ud"
