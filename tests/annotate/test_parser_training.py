"""A parser trained here on toy sentences, and whole files put through it."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from probing.annotate.parser.files import parse_file_text
from probing.annotate.parser.reference import ReferenceParser
from probing.annotate.parser.wiring import Wiring
from probing.corpus.conll import read_conll
from probing.corpus.graph import Graph
from probing.corpus.reading import Skipped
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from tests.support import toy_conllu, toy_graphs
from tools.parser.fit import Schedule, Split, fit_parser
from tools.parser.train import evaluate, train_parser


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    for seed, (name, count) in enumerate({"train": 120, "dev": 20, "test": 20}.items()):
        (folder / name).write_text(
            toy_conllu(count, seed).replace("# sent_id", "# newpar\n# sent_id")
        )
    return {path.name: path for path in folder.iterdir()}


@pytest.fixture(scope="module")
def parser(files, tiny_encoder):
    wiring = Wiring(tiny_encoder.card, layers=(1, 2), width=32, state_width=32)
    schedule = Schedule(epochs=6, batch_size=8, learning_rate=0.01)
    return train_parser(files, tiny_encoder, wiring, schedule)


@pytest.fixture
def parse(parser, tiny_encoder):
    return lambda text: list(parse_file_text(text, tiny_encoder, parser))


def test_training_learns_a_toy_grammar(parser, files, tiny_encoder):
    scores = evaluate(parser, files["test"], tiny_encoder)
    assert min(scores["gold_words"].values()) > 0.95
    assert scores["raw_text"] == scores["gold_words"]
    history = parser.training["dev_las_by_epoch"]
    assert history[parser.training["kept_epoch"] - 1] == max(history)


def test_a_sentence_too_long_to_parse_counts_as_wrong(parser, tiny_encoder, tmp_path):
    rows = "".join(f"{n}\towl\t_\tNOUN\t_\t_\t{n - 1}\tdep\t_\t_\n" for n in range(1, 202))
    (tmp_path / "long").write_text(rows)
    scores = evaluate(parser, tmp_path / "long", tiny_encoder)["gold_words"]
    assert (scores["words"], scores["uas"], scores["upos"]) == (1, 0, 0)


def test_saving_keeps_the_trees_and_no_words(parser, tiny_encoder, tmp_path):
    parser.save(tmp_path)
    loaded = ReferenceParser.load(tmp_path)
    sentences = [graph.words[::-1] for graph in toy_graphs(20, seed=7)]
    vectors = tiny_encoder.encode(sentences)
    assert loaded.parse_many(sentences, vectors) == parser.parse_many(sentences, vectors)
    assert (loaded.training, loaded.wiring) == (parser.training, parser.wiring)
    assert not any(b"baker" in file.read_bytes() for file in tmp_path.iterdir())


def test_crossing_arcs_are_learnt_and_a_seed_repeats(tmp_path):
    gold = Graph.from_heads(
        ["A", "talk", "began", "on", "owls"],
        [2, 3, 0, 5, 2],
        ["det", "nsubj", "root", "case", "nmod"],
        ["DET", "NOUN", "VERB", "ADP", "NOUN"],
    )
    vectors = np.eye(5, dtype=np.float32)
    split = Split([gold] * 20, [vectors] * 20)
    wiring = Wiring(ModelCard("one-hot", "1", 1, 5), (0,), width=16, state_width=16, dropout=0)
    for name in ("first", "second"):
        parser = fit_parser(wiring, split, split, Schedule(4, 1, 0.02))
        parser.save(tmp_path / name)
    assert parser.parse(gold.words, vectors[None]).edges == gold.edges
    first, second = (file.read_bytes() for file in tmp_path.glob("*/weights.safetensors"))
    assert first == second


def test_prose_becomes_conllu(parse):
    first, second = parse("Maria saw\nthe  owl. Oscar found a lamp.\n")
    assert first == (
        "# sent_id = 1\n# text = Maria saw the owl.\n# tree_origin = parser\n"
        "1\tMaria\t_\tPROPN\t_\t_\t2\tnsubj\t_\t_\n"
        "2\tsaw\t_\tVERB\t_\t_\t0\troot\t_\t_\n"
        "3\tthe\t_\tDET\t_\t_\t4\tdet\t_\t_\n"
        "4\towl\t_\tNOUN\t_\t_\t2\tobj\t_\tSpaceAfter=No\n"
        "5\t.\t_\tPUNCT\t_\t_\t2\tpunct\t_\t_\n\n"
    )
    assert second.startswith("# sent_id = 2\n# text = Oscar found a lamp.\n")


def test_conllu_keeps_its_rows_and_loses_its_tree(parse):
    given = (
        "# sent_id = s\n# a note\n"
        "1\tMaria\tMaria\tX\tNNP\tNumber=Sing\t2\tdep\t2:dep\tKey=Value\n"
        "2\tsaw\t_\t_\t_\t_\t1\tdep\t_\t_\n"
        "3-4\ttheowl\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "3\tthe\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "4\towl\t_\t_\t_\t_\t99\t_\t_\t_\n"
        "4.1\tgap\t_\t_\t_\t_\t_\t_\t2:conj\t_\n"
        "5\t.\t_\t_\t_\t_\t_\t_\t5\tP"
    )
    assert parse(given) == [
        "# sent_id = s\n# a note\n# tree_origin = parser\n"
        "1\tMaria\tMaria\tPROPN\tNNP\tNumber=Sing\t2\tnsubj\t_\tKey=Value\n"
        "2\tsaw\t_\tVERB\t_\t_\t0\troot\t_\t_\n"
        "3-4\ttheowl\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "3\tthe\t_\tDET\t_\t_\t4\tdet\t_\t_\n"
        "4\towl\t_\tNOUN\t_\t_\t2\tobj\t_\t_\n"
        "4.1\tgap\t_\t_\t_\t_\t_\t_\t_\t_\n"
        "5\t.\t_\tPUNCT\t_\t_\t2\tpunct\t_\t_\n\n"
    ]


def test_forms_are_never_split_again(parse):
    words = ("New York", "can't", "_", "#", ".", "Yes")
    (output,) = parse("".join(f"{n}\t{w}" + "\t_" * 8 + "\n" for n, w in enumerate(words, 1)))
    assert read_conll(output).graphs[0].words == words


def test_skipped_sentences_are_reported_in_their_place(parse):
    good = "1\towl" + "\t_" * 8 + "\n\n"
    long = "".join(f"{n}\towl" + "\t_" * 8 + "\n" for n in range(1, 202)) + "\n"
    results = parse(good + "1\towl\t_\t_\n\n" + long + good)
    assert [type(result) for result in results] == [str, Skipped, Skipped, str]
    assert (results[1].line, results[2].line) == (3, 5)
    assert "4 columns" in results[1].reason
    assert "201 words" in results[2].reason


def test_overlong_prose_is_reported_with_its_line(parse):
    (skipped,) = parse("\n\n" + "owl " * 201)
    assert skipped.line == 3
    assert parse(" \n") == []


def test_order_survives_batching(parse):
    output = read_conll("".join(parse(toy_conllu(150)))).graphs
    assert [(g.id, g.words) for g in output] == [(g.id, g.words) for g in toy_graphs(150)]


def test_penman_and_other_models_are_refused(parse, parser):
    with pytest.raises(ProbingError, match="probing align"):
        parse("(s / sleep-01\n  :ARG0 (o / owl))")
    other = SimpleNamespace(card=replace(parser.card, name="other/model"))
    with pytest.raises(ProbingError, match="not other/model"):
        parse_file_text("Owls hunt.", other, parser)
