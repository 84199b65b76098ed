import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from probing import Graph, ProbingError, read_corpus
from probing.cli.files import check
from probing.corpus.conll import write_conllu
from probing.corpus.json_lines import write_json_line
from probing.corpus.properties import checked_properties, labels_of, properties_in
from probing.formalisms import ENHANCED, LABELLED_WORDS, read_as, read_for_study
from probing.sentence.sentences import read_sentences
from probing.server.uploads import Upload, inspect_uploads
from probing.study.source import load_corpus
from probing.treebank.uploads import uploaded_bank

TREE = (
    "# text = Owls hunt it\n"
    "1\tOwls\towl\tNOUN\tNNS\tNumber=Plur\t2\tnsubj:x\t2:nsubj\tAlive=Yes\n"
    "2\thunt\thunt\tVERB\t_\tTense=Pres\t0\troot\t0:root\t_\n"
    "3\tit\tit\tPRON\tPRP\tCase=Acc|Number=Sing\t2\tobj\t2:obj\tAlive=No|Note=a=b\n\n"
)
HEADLESS = "1\tBats\t_\tNOUN\t_\tNumber=Plur\t_\t_\t_\t_\n2\tfly\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n"
SENTENCES = [
    [("Word", "NOUN"), ("spread", "VERB"), (",", "PUNCT"), ("fast", "ADV")],
    [("#", "SYM"), ("12", "NUM"), ("(", "PUNCT"), ('"', "PUNCT"), (")", "PUNCT"), (";", "PUNCT")],
    [("Zoë", "PROPN"), ("left", "VERB"), (".", "PUNCT")],
]


def columns(row="{word}\t{tag}", top="", between="\n\n", line_end="\n"):
    blocks = [
        line_end.join(
            row.format(word=word, tag=tag, place=place, sentence=number)
            for place, (word, tag) in enumerate(sentence, start=1)
        )
        for number, sentence in enumerate(SENTENCES, start=1)
    ]
    return top + between.join(blocks) + "\n"


def table(**options):
    rows = [(number, *pair) for number, pairs in enumerate(SENTENCES) for pair in pairs]
    return pd.DataFrame(rows, columns=["sentence_id", "word", "upos"]).to_csv(**options)


def test_a_treebank_gives_tags_relations_and_features():
    (tree,) = read_as(TREE).graphs
    assert labels_of(tree, "xpos") == ("NNS", None, "PRP")
    assert labels_of(tree, "deprel") == ("nsubj", "root", "obj")
    assert labels_of(tree, "Number") == ("Plur", None, "Sing")
    assert labels_of(tree, "Note") == (None, None, "a=b")
    found = properties_in([tree, tree])
    assert list(found) == ["upos", "xpos", "deprel", "Alive", "Case", "Note", "Number", "Tense"]
    assert found["Alive"] == Counter(Yes=2, No=2)


def test_names_are_understood_or_refused_with_those_that_would_do():
    graphs = read_as(TREE).graphs
    asked = ["POS", "UPOS", "relation", "number"]
    assert checked_properties(graphs, asked) == ("upos", "deprel", "Number")
    choices = "Choose from: upos, xpos, deprel, Alive, Number."
    with pytest.raises(ProbingError, match=f"has 'Gender'. {choices}"):
        checked_properties(graphs, ["Gender"])
    with pytest.raises(ProbingError, match=f"only the value 'Acc'.*{choices}"):
        checked_properties(graphs, ["case"])


def test_features_tell_graphs_apart_and_leave_the_fingerprint_alone():
    (tree,), (other,) = read_as(TREE).graphs, read_as(TREE.replace("Plur", "Dual")).graphs
    labelled = tree.with_labels(own=[1, 2, 3])
    assert len({tree, other, labelled}) == 3
    assert len({load_corpus([each]).fingerprint for each in (tree, other, labelled)}) == 1


def test_conllu_is_written_with_its_features():
    assert ENHANCED.notations[0].write(read_as(TREE, "enhanced").graphs[0]) == TREE
    (tree,) = read_as(TREE).graphs
    assert read_as(write_conllu(tree)).graphs == [tree]
    assert uploaded_bank("owls.conllu", TREE.encode()).graph(0) == tree


def test_the_written_text_agrees_with_space_after():
    (tree,) = read_as(TREE.replace("Alive=Yes", "Alive=Yes|SpaceAfter=No")).graphs
    assert write_conllu(tree).startswith("# text = Owlshunt it\n")


def test_own_labels_become_text_and_survive_json_lines():
    graph = Graph.from_edges(["a", "b", "c"], [(0, 1), (0, 2)]).with_labels(
        count=pd.Series([1, None, 3]), alive=np.array([True, False, True]), role=["x", None, "_"]
    )
    assert dict(graph.properties) == {
        "count": ("1", None, "3"),
        "alive": ("True", "False", "True"),
        "role": ("x", None, None),
    }
    assert read_as(write_json_line(graph)).graphs[0].properties == graph.properties


@pytest.mark.parametrize(
    ("labels", "fault"),
    [
        ({"own": ["x"]}, "1 labels for 2 words"),
        ({"own": "xy"}, "as a list"),
        ({"own": [["x"], "y"]}, "one string, number or boolean"),
        ({"a,b": [1, 2]}, "no comma"),
    ],
)
def test_bad_labels_are_refused(labels, fault):
    with pytest.raises(ProbingError, match=fault):
        Graph.from_words(["Owls", "hunt"], **labels)


def test_words_with_no_tree_are_all_anchors_and_have_no_edge_between_them():
    graph = Graph.from_words(["Owls", "hunt"], ["N", "V"], alive=[True, None])
    assert ([anchor.word for anchor in graph.anchors], graph.anchor_edges()) == ([0, 1], [])
    assert list(properties_in([graph])) == ["tags", "alive"]
    (again,) = read_for_study(LABELLED_WORDS.notations[0].write(graph)).graphs
    assert dict(again.properties) == dict(graph.properties)


@pytest.mark.parametrize(
    "text",
    [
        columns(),
        columns("{word} {tag}"),
        columns("{word}   {tag} ", between="\r\n\r\n\r\n", line_end="\r\n"),
        columns(between="\n\n\n\n", line_end="\n\n"),
        columns(between="\n\t\n"),
        columns(top="My tags\n\nToken\tUPOS\n"),
        columns(top="# Made up.\n# sent_id = 1\n"),
        columns("{tag}\t{word}", top="upos\tform\n"),
        columns("{place}\t{word}\t{tag}"),
        columns("{sentence}\t{word}\t{tag}", between="\n"),
        table(),
        table(index=False, sep=";"),
        table(index=False, sep="\t"),
    ],
)
def test_columns_give_the_same_words_however_they_are_saved(text):
    reading = read_for_study(text)
    pairs = [list(zip(g.words, labels_of(g, "upos"), strict=True)) for g in reading.graphs]
    assert (pairs, reading.skipped) == (SENTENCES, [])
    assert list(properties_in(reading.graphs)) == ["upos"]


def test_the_columns_of_conll_2003_are_named_by_what_they_hold():
    document = "-DOCSTART- -X- -X- O\n\nAnn NNP B-NP B-PER\nleft VBD B-VP O\n. . O O\n\n"
    first, second = read_for_study(document * 2).graphs
    assert dict(first.properties) == {
        "xpos": ("NNP", "VBD", "."),
        "chunk": ("B-NP", "B-VP", "O"),
        "ner": ("B-PER", "O", "O"),
    }
    assert (first.line, first.document, second.document) == (3, "line 1", "line 7")


def test_a_short_row_skips_its_sentence_with_its_line():
    reading = read_for_study(columns().replace("left\tVERB", "left"))
    assert (len(reading.graphs), [each.line for each in reading.skipped]) == (2, [14])


@pytest.mark.parametrize(
    "text",
    [
        "Owls hunt mice\nBats eat moths\nCats chase birds",
        "Owls hunt mice .\nBats eat moths .\n\nCats chase birds .\nDogs chase cats .",
        "sentence\tlabel\nBats fly at dusk.\t1\nOwls do so too.\t0",
        "Owls\tNNS\t2\tSUB\nhunt\tVBP\t0\tROOT\n\nBats\tNNS\t2\tSUB\nfly\tVBP\t0\tROOT",
        "1\tOwls\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No\n2\t!\t_\t_\t_\t_\t_\t_\t_\t_\n",
        '{"tokens": ["Owls", "hunt"], "label": 1}',
        '{"words": ["a", "b"], "edge": [[0, 1]], "tags": ["x", "y"]}',
        "(S (NP Owls) (VP hunt))\n(S (NP Bats) (VP fly))",
        TREE + HEADLESS * 5,
    ],
)
def test_what_is_not_labelled_words_is_read_as_ever(text):
    assert read_for_study(text) == read_as(text)


def test_conllu_with_no_heads_is_labelled_words_for_a_study_alone():
    (graph,) = read_for_study(HEADLESS).graphs
    assert (graph.kind, labels_of(graph, "Number")) == ("words", ("Plur", None))
    assert "probing parse" in read_sentences(HEADLESS).skipped[0].reason
    both = read_for_study(TREE + HEADLESS, "words").graphs
    assert [labels_of(each, "deprel") for each in both] == [("nsubj", "root", "obj"), (None, None)]


def test_json_lines_as_datasets_saves_them():
    entries = [
        {"id": 0, "tokens": ["Ann", "left"], "pos_tags": [22, 38], "ner_tags": [1, 0], "at": [7]},
        {"id": 1, "tokens": ["Go"], "pos_tags": [37, 7], "ner_tags": [0], "at": [7, 8]},
    ]
    reading = read_for_study("\n".join(map(json.dumps, entries)))
    (graph,), (skipped,) = reading.graphs, reading.skipped
    assert dict(graph.properties) == {"pos_tags": ("22", "38"), "ner_tags": ("1", "0")}
    assert (skipped.line, "'pos_tags' has 2 labels for 1 words" in skipped.reason) == (2, True)


def test_a_folder_of_splits_and_an_upload(tmp_path):
    for name in ("train.txt", "valid.txt", "test.txt", "test-results.csv"):
        (tmp_path / name).write_text(columns(), encoding="utf-8")
    assert len(read_corpus(tmp_path)) == 9
    report = inspect_uploads([Upload("tags.txt", "\n".join([columns()] * 4).encode())])
    assert (report.refusal, report.files[0].formalism) == ("", LABELLED_WORDS)


def test_check_lists_the_properties(tmp_path, capsys):
    (tmp_path / "tags.conllu").write_text(HEADLESS)
    check(tmp_path / "tags.conllu", as_json=True)
    summary = json.loads(capsys.readouterr().out)
    assert (summary["graph"], summary["words"], summary["edges"]) == ("words", 2, 0)
    assert summary["properties"] == {
        "upos": {"words": 2, "values": 2},
        "Number": {"words": 1, "values": 1},
    }
