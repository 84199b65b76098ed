"""The probe `words` as a study's tasks, on vectors whose answers are known."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

import probing
from probing.corpus.graph import Graph
from probing.corpus.labelled_words import with_labels
from probing.errors import ProbingError
from probing.server.archive import pack, unpack
from probing.structural.words import read_labels
from probing.study.intervals import score_interval, with_intervals
from probing.study.settings import Settings
from probing.study.source import load_corpus
from probing.study.store import Study
from probing.study.word_results import (
    best_word_layer,
    properties_of,
    with_word_intervals,
    word_probes,
    word_scores,
)
from tests.study.support import Recorder, contents, run
from tests.support import toy_conllu

pytestmark = [pytest.mark.usefixtures("home"), pytest.mark.filterwarnings("ignore::UserWarning")]

KINDS = ("a;b", "c=d", "NA")


def sentences(count=150):
    """A word's kind is drawn anew each time, so only its vector can tell it."""
    rng = random.Random(0)
    graphs = []
    for _ in range(count):
        words = [f"w{rng.randrange(40)}" for _ in range(8)]
        graphs.append(Graph.from_words(words, kind=[rng.choice(KINDS) for _ in words]))
    return graphs


def kinds_of(graph):
    return dict(graph.properties)["kind"]


def vectors_of(graphs):
    """Layer 0 says which word it is, and layer 1 says its kind."""
    vectors = []
    for graph in graphs:
        words = np.eye(40)[[int(word[1:]) for word in graph.words]]
        kinds = np.eye(40)[[KINDS.index(kind) for kind in kinds_of(graph)]]
        vectors.append(np.stack([words, kinds]))
    return vectors


GRAPHS = sentences()


def study_of(folder, graphs=GRAPHS, **settings):
    options = {"vectors": vectors_of(GRAPHS), "workers": 1, "progress": False, "first_layer": 0}
    probing.run_study(graphs, folder, model="given", **options, **settings)
    return Study(folder)


def value(study, measure, group="kind", **columns):
    return study.select(measure, group=group, **columns)["value"].item()


def test_a_corpus_with_no_trees_gets_its_labels_probed_by_default(tmp_path):
    study = study_of(tmp_path / "s")
    assert set(study.results["variant"]) == {"words"}
    assert properties_of(study) == ["kind"]
    assert best_word_layer(study, "kind") == 1
    assert value(study, "word_accuracy", layer=1) == value(study, "hard_accuracy", layer=1) == 1
    assert value(study, "word_accuracy", layer=0) < 0.5
    assert value(study, "word_accuracy", layer=0, control="arbitrary-labels") == 1
    control = value(study, "word_accuracy", layer=1, control="arbitrary-labels")
    assert control < 0.6
    assert value(study, "selectivity", layer=1) == pytest.approx(1 - control, abs=2e-5)
    assert value(study, "compression", layer=0) == pytest.approx(1, abs=0.05)
    assert value(study, "compression", layer=1) > 10
    words = 8 * len(study.splits()["test"])
    assert value(study, "labelled_words") == words
    guessed = value(study, "word_accuracy", control="commonest-label")
    assert value(study, "hard_words") == round(words * (1 - guessed))
    probe = word_probes(study, "kind")[1]
    assert tuple(read_labels(probe, vectors_of(GRAPHS)[0][1])) == kinds_of(GRAPHS[0])


def test_every_test_score_has_its_interval(tmp_path):
    study = study_of(tmp_path / "s", layers=0, hidden_units=8)
    table = with_word_intervals(with_intervals(study.results, study.sentence_scores), study)
    scored = table[table["low"].notna()]
    assert len(scored) == 1 + 2 * 4
    assert scored["value"].between(scored["low"], scored["high"]).all()
    for control in ("", "arbitrary-labels"):
        interval = score_interval("word_accuracy", word_scores(study, "kind", 0, control, hidden=8))
        stored = value(study, "word_accuracy", control=control, setting="hidden=8")
        assert interval.value == pytest.approx(stored, abs=1e-5)


def test_a_label_that_training_lacks_is_a_mistake(tmp_path):
    place = load_corpus(GRAPHS).split(0).order["test"][0]
    graphs = list(GRAPHS)
    graphs[place] = with_labels(graphs[place], {"kind": ["new;=", *kinds_of(graphs[place])[1:]]})
    study = study_of(tmp_path / "s", graphs, layers=1)
    words = value(study, "labelled_words")
    assert value(study, "word_accuracy") == pytest.approx(1 - 1 / words, abs=1e-5)
    mistakes = study.select("word_confusion", group="kind", setting=None)
    assert mistakes["setting"].item().startswith("gold=new%3B%3D;read_as=")
    assert mistakes["value"].item() == value(study, "word_mistakes") == 1


def test_new_labels_replace_every_layer_of_the_old(tmp_path):
    study_of(tmp_path / "s")
    graphs = [with_labels(each, {"kind": [word[-1] for word in each.words]}) for each in GRAPHS]
    relabelled = study_of(tmp_path / "s", graphs, layers=1)
    assert value(relabelled, "word_accuracy", layer=0) == 1
    assert contents(relabelled) == contents(study_of(tmp_path / "fresh", graphs))


def test_any_name_has_files_of_its_own_and_travels(tmp_path):
    names = ["Case", "case", "../格", "=NA"]
    graphs = [with_labels(each, dict.fromkeys(names, kinds_of(each))) for each in GRAPHS]
    study = study_of(tmp_path / "s", graphs, layers=1, properties=names)
    assert len({file.name.lower() for file in study.folder.glob("probes/*/*")}) == 4
    opened = unpack(pack(study))
    assert properties_of(opened) == sorted(names)
    assert contents(opened) == contents(study)
    next(study.folder.glob("probes/*/*")).unlink()
    with pytest.raises(ProbingError, match="missing, damaged or foreign probe"):
        unpack(pack(study))


@pytest.mark.parametrize(
    "files", ["probes/*/*-1.*", "scores/*/*-1.*", "scores/*/*commonest*", "manifest*", "*.csv"]
)
def test_damage_is_restored(tmp_path, files):
    study = study_of(tmp_path / "s", layers=1)
    before = contents(study)
    for file in study.folder.glob(files):
        file.write_bytes(file.read_bytes()[:-20])
    assert contents(study_of(study.folder, layers=1)) == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"properties": "Case"}, "No word of the corpus has .Case.*Choose from: kind"),
        ({"properties": "serial"}, "values in the training sentences, over the limit of 1,000"),
        ({"properties": "rare"}, "fewer than two values|No word of the (dev|test)"),
        ({"probes": "paper"}, "`paper` needs trees or graphs"),
        ({"hidden_units": 10**6}, "at most 4096"),
    ],
)
def test_what_cannot_be_probed_is_refused(tmp_path, settings, message):
    graphs = [
        with_labels(graph, {"serial": list(range(8 * place, 8 * place + 8))})
        for place, graph in enumerate(sentences(300))
    ]
    graphs[0] = with_labels(graphs[0], {"rare": list("xyxyxyxy")})
    with pytest.raises(ProbingError, match=message):
        probing.run_study(graphs, tmp_path / "s", vectors=vectors_of(graphs), **settings)
    assert not (tmp_path / "s").exists()


def test_a_language_is_scored_where_it_marks_the_property(tmp_path):
    folder = tmp_path / "corpus"
    folder.mkdir()
    graphs = sentences(600)
    for code, part in (("de", graphs[:300]), ("zh", graphs[300:])):
        lines = []
        for graph in part:
            kinds = kinds_of(graph) if code == "de" else KINDS[:1] * 8
            lines.append(json.dumps({"words": graph.words, "kind": kinds}))
        (folder / f"{code}_toy-ud-all.jsonl").write_text("\n".join(lines))
    options = {"vectors": vectors_of(graphs), "first_layer": 0, "language": "mul", "workers": 1}
    probing.run_study(folder, tmp_path / "s", layers=1, **options)
    study = Study(tmp_path / "s")
    assert value(study, "word_accuracy", setting="language=de") > value(study, "word_accuracy")
    assert "language=zh" not in set(study.results["setting"])


def test_tags_join_a_study_of_trees_and_are_not_fitted_twice(tmp_path):
    corpus = tmp_path / "toy.conllu"
    corpus.write_text(toy_conllu(60))
    settings = Settings(probes=("depth",), properties=("POS",), layers=(1,))
    study = run(corpus, tmp_path / "s", settings)
    assert study.probe_layers("depth") == [1]
    assert value(study, "word_accuracy", group="upos") > 0.95
    again = Recorder()
    run(corpus, study.folder, replace(settings, probes=("words",), properties=()), reporter=again)
    assert again.planned.tasks_left == 0
