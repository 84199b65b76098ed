"""The dialects of brackets, and punctuation under any tag set. The trees are model-written."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from probing import Graph
from probing.corpus.brackets import write_brackets
from probing.corpus.formats import read_graphs
from probing.structural.decode import reference_edges, reference_phrases
from probing.study.source import _fingerprint

SEEDED = settings(derandomize=True, deadline=None, max_examples=80)
OWLS = "(S (NP (DT The) (NN owl)) (VP (VBZ hunts) (NP (JJ small) (NNS mice))) (. .))"


def only_tree(text):
    reading = read_graphs(text)
    assert (reading.format, reading.skipped) == ("brackets", [])
    [tree] = reading.graphs
    return tree


def what_is_scored(tree):
    arrays = tree.punctuation(), tree.distances(), tree.depths()
    return tree.words, reference_phrases(tree), [array.tolist() for array in arrays]


@pytest.mark.parametrize(
    "text",
    [
        f"( {OWLS}\n  (ID BIRDS,2.7))",
        "( " + OWLS.replace(" (VP", "\n    (VP") + "\n(ID BIRDS,2.7))",
        f"( (CODE <P_7>) (ID BIRDS,1))\n\n( (CODE {{COM:sic}}) {OWLS})",
        "( (CODE (SYM SpeakerB2) (. .)) )\n" + OWLS.replace("(. .)", "(. .) (-DFL- E_S)"),
        OWLS.replace("(VP", r"(EDITED (RM (-DFL- \[)) (IP (-DFL- \+))) (VP"),
        OWLS.replace("(VP", "(CP (WNP-1 0) (C 0) (IP (NP-SBJ *T*-1) (NP *) (NP *pro*))) (VP"),
        OWLS.replace("(S ", "(IP-MAT (P 0) (VB *) (LB |) (NP-SBJ *speaker*) "),
        "(S (NP The/DT owl/NN) (VP hunts/VBZ */-NONE- (NP small/JJ mice/NNS)) ./.)",
        "(S (NP The_DT owl_NN) (VP hunts_VBZ (NP small_JJ mice_NNS)) ._.)",
        "(S (NP (DT (The)) (NN (owl))) (VP (VB (hunts)) (NP (*)) (NP (JJ (small)) (NN (mice))))"
        " (Z (.)))",
        "(IP-MAT (NP (D The-the) (N owl$-owl)) (VP (V hunts-hunt) (NP *ICH*-1)"
        " (NP (A small-small) (N mice-mouse))) (. .-.))",
        OWLS.replace("(S ", "(S[] ").replace("(VP", "(VP[AGR=[NUM='sg', PER=3], SEM=<hunt(x)>]"),
        OWLS.replace("(NN ", "(NC##lem=owl|n=s## ").replace("(. ", "(PONCT##lem=.## "),
        "(3 (2 (2 The) (2 owl)) (3 (2 hunts) (2 (1 small) (2 mice))) (2 .))",
        f"17\t{OWLS}",
        OWLS.replace(" ", "\u00a0"),
    ],
)
def test_every_dialect_gives_the_same_words_and_phrases(text):
    assert what_is_scored(only_tree(text)) == what_is_scored(only_tree(OWLS))


def test_ids_and_tags_are_kept():
    assert only_tree(f"( {OWLS} (ID BIRDS,2.7))").id == "BIRDS,2.7"
    assert [tree.id for tree in read_graphs(f"a 1\t{OWLS}\nb\t{OWLS}").graphs] == ["a 1", "b"]
    assert only_tree("(S It/PRP ate/VBD (NP 1/2/CD))").xpos == ("PRP", "VBD", "CD")
    assert only_tree("(S[] (N[NUM='pl', +wh] who) (V[] hunt))").xpos == ("N", "V")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(IP-MAT (NP (NUM 0) (NS owls)) (C 0) (VBD came))", ["0", "owls", "came"]),
        ("(S (NP (XX 0) (SYM *) (UH *sigh*)) (VP 0))", ["0", "*", "*sigh*", "0"]),
        ("(S (NP (JJ well-known) (NN e-mail)))", ["well-known", "e-mail"]),
        ("(S (NP (NN TCP/IP)) (VP works))", ["TCP/IP", "works"]),
        ("(SUM (ID x1) (OP +) (ID x2))", ["x1", "+", "x2"]),
        ("(IP-MAT (NP (N E-mails-e-mail)) (, ---) (V came-come))", ["E-mails", "-", "came"]),
        ("(S (NNP (New York)) (VB (sleeps)) (Z (.)))", ["New York", "sleeps", "."]),
        ("(S (NP (CD 3\u00a01/4) (NNS miles)))", ["3\u00a01/4", "miles"]),
        ("(S ($[ [) (NN Eule) ($[ ]) ($[ *RRB*))", ["[", "Eule", "]", ")"]),
    ],
)
def test_words_that_look_like_notation_stay(text, words):
    assert list(only_tree(text).words) == words


def test_words_that_look_like_notation_survive_writing():
    tree = only_tree("(S (NP \\*) (NP a\\/B c\\/D 1\u00a01\\/2))")

    assert tree.words == ("*", "a/B", "c/D", "1\u00a01/2")
    assert only_tree(write_brackets(tree)) == tree


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("(S (VP (VB 0=Let) (PRT 2=in)) (NP (PRP 1=us)))", "discontinuous brackets"),
        ("(S (VP (VB 0) (PRT 2)) (NP (PRP 1)))\tLet us in", "discontinuous brackets"),
        ("(S (NP owl/NNC+s/PAU) (VP hunt/VV+ed/EPF))", "tagged morphemes"),
        ("(S (NP[NUM='sg',\n    PER=3] owl) (VP hunts))", "features"),
        ("(S (NP (DT)) (VP (VB)))", "has no word"),
        ("( (S (NP-SBJ *pro*) (-DFL- N_S)) (ID A,1))", "only empty elements"),
    ],
)
def test_a_tree_that_is_not_read_is_skipped_by_name(text, named):
    reading = read_graphs(text)

    assert reading.graphs == []
    assert [named in skipped.reason for skipped in reading.skipped] == [True]


PENN_LEAVES = [
    ("NN", "owl"), ("VBZ", "hunts"), ("CD", "0"), ("NN", "%"), ("CC", "&"), ("$", "$"), (",", ","),
    (".", "?"), (":", "--"), (":", "..."), ("``", "``"), ("''", "''"), ("-LRB-", "-LRB-"),
    (".", "\N{IDEOGRAPHIC FULL STOP}"), (",", "\N{ARABIC COMMA}"),
]  # fmt: skip
TREES = st.lists(
    st.recursive(
        st.sampled_from(PENN_LEAVES), lambda parts: st.lists(parts, min_size=1, max_size=3)
    ),
    min_size=2,
    max_size=4,
)
NEW_TAGS = st.fixed_dictionaries(
    {tag: st.sampled_from(["PONCT", "PUNC", "Z", "XX", "X", "2", "fp"]) for tag, _ in PENN_LEAVES}
)


def written(part, new_tags):
    if isinstance(part, tuple):
        tag, word = part
        return f"({new_tags.get(tag, tag)} {word})"
    return f"(S {' '.join(written(child, new_tags) for child in part)})"


@SEEDED
@given(TREES, NEW_TAGS)
def test_renaming_tags_changes_nothing_that_is_scored(tree, new_tags):
    penn, renamed = (Graph.from_brackets(written(tree, tags)) for tags in ({}, new_tags))

    assert what_is_scored(renamed) == what_is_scored(penn)
    assert renamed.edges == penn.edges


@SEEDED
@given(TREES, st.sampled_from(["( {} (ID A,1.2))", "( (ID first) {})", "(ROOT {}\n  (ID 7))"]))
def test_adding_an_id_changes_nothing_but_the_id(tree, layout):
    text = written(tree, {})

    assert replace(Graph.from_brackets(layout.format(text)), id="") == Graph.from_brackets(text)


def test_penns_word_tags_keep_a_mark_a_word_unless_they_only_fill_the_place():
    tagged = only_tree("(S (NP (NNS owls) (POS ') (HYPH -) (SYM /)) (. .))")
    filled = only_tree("(S (NP (NN Owls) (NN hunt)) (NN .))")

    assert tagged.punctuation().tolist() == [False] * 4 + [True]
    assert filled.punctuation().tolist() == [False, False, True]


@pytest.mark.parametrize("tags", [("NC", "V", "Z"), ("N", "V", "PONCT")])
def test_a_dependency_tree_leaves_out_punctuation_under_any_tags(tags):
    tree = Graph.from_heads(["Owls", "hunt", "."], [2, 0, 2], ["suj", "root", "ponct"], tags)

    assert reference_edges(tree) == [(0, 1)]


def test_a_graph_that_need_not_be_language_keeps_its_marks():
    edges = [(3, 0), (3, 1), (3, 2)]
    code = Graph.from_edges(["a", ",", "b"], edges, nodes=["Tuple"], kind="constituency")
    custom = Graph.from_edges(["a", "-"], [(0, 1)], tags=["tone", "rest"])
    assert not Graph.from_heads(["a", ";"], [0, 1]).punctuation().any()

    assert not code.punctuation().any()
    assert not custom.punctuation().any()


def test_a_fingerprint_differs_from_the_stored_one_only_where_the_scored_words_do():
    """The stored values are those of the commit 4ce2290."""
    penn, renamed = only_tree(OWLS), only_tree(OWLS.replace("(. ", "(PUNC "))

    assert _fingerprint(penn) == "46031b871b849c0164ba"
    assert _fingerprint(renamed) != "548282e33be2526f34ce"
