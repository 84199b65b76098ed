"""Input that would give a plausible score for the wrong reason is flagged or refused."""

import json
import warnings
from dataclasses import asdict, replace

import numpy as np
import pytest

import probing
from probing.analysis.probes import load_probes
from probing.errors import ProbingError
from probing.findings.summary import headlines
from probing.study.manifest import Overlap
from probing.study.overlap import in_training, matters, repeats_in
from probing.study.samples import Sampler
from probing.study.settings import Settings
from probing.study.source import load_corpus
from tests.support import exact_embedding, toy_conllu, toy_graphs

GRAPHS = toy_graphs(40)
SEEN = "seen in training"


@pytest.fixture(autouse=True)
def short_fits(monkeypatch):
    monkeypatch.setattr("probing.structural.fit._LEAST_STEPS", 1)


def run(corpus, folder, change=lambda rows: rows, **options):
    """The study, and its notices."""
    vectors = [change(exact_embedding(graph, 20) + 0.1) for graph in load_corpus(corpus).graphs]
    options = {"probes": "paper", "workers": 1, "device": "cpu"} | options
    with warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always")
        study = probing.run_study(corpus, folder, vectors=vectors, progress=False, **options)
    return study, [str(notice.message) for notice in notices]


def flagged(study, doubt):
    rows = study.results[study.results["flag"].str.contains(doubt)]
    return set(zip(rows["measure"], rows["setting"], rows["model"] == "linear", strict=True))


def test_test_sentences_in_train_are_counted_and_flagged(tmp_path):
    (bank := tmp_path / "bank").mkdir()
    (bank / "train.conllu").write_text(toy_conllu(40))
    (bank / "dev.conllu").write_text(toy_conllu(5, seed=1))
    (bank / "test.conllu").write_text(toy_conllu(4) + toy_conllu(6, seed=2))
    seen, new = (sum(len(g.edges) for g in part) for part in (GRAPHS[:4], toy_graphs(6, seed=2)))
    share = round(seen / (seen + new), 4)

    study, [notice] = run(bank, tmp_path / "study")

    assert study.manifest["overlap"] == [asdict(Overlap(40, "test", 4, share))]
    assert f"also in train: 4, with {share:.1%} of the edges" in notice
    assert flagged(study, SEEN) == {("uuas", "", False), ("dspr", "", False)}
    assert SEEN in headlines(study)[0].flag
    assert SEEN in load_probes(study).stacks["paper"].doubts(0)

    del study.manifest["overlap"]  # as in a study from before the count
    (study.folder / "manifest.json").write_text(json.dumps(study.manifest))
    assert flagged(run(bank, study.folder)[0], SEEN) == flagged(study, SEEN)


def test_a_corpus_given_twice_flags_mutual_information(tmp_path):
    graphs = [graph for graph in GRAPHS if len(graph.words) >= 5] * 2
    study, [notice] = run(graphs, tmp_path / "study", probes="mig")
    half = len(graphs) // 2
    assert study.manifest["overlap"] == [asdict(Overlap(2 * half, "information", half, 0.5))]
    assert "50.0% of the edges" in notice
    assert {measure for measure, _, _ in flagged(study, "repeated sentences")} >= {"mig", "mi"}


def test_case_and_tokenisation_hide_no_repeat():
    first = GRAPHS[0]
    again = replace(first, words=tuple(" ".join(first.words).upper().replace(" .", ".").split()))
    assert list(in_training([first], GRAPHS[1:3], [again])) == [Overlap(1, "test", 1, 1.0)]


def test_ewts_own_repeats_are_too_few_to_flag(corpora):
    corpus = load_corpus("ud-ewt")
    sampler = Sampler(corpus, 0, lambda words: None)
    samples = (*sampler.structural(None), sampler.information(3000))
    train, dev, test, information = ([corpus.graphs[i] for i in s.members] for s in samples)
    overlaps = [*in_training(train, dev, test), *repeats_in(information)]
    assert overlaps[0].share == pytest.approx(0.003, abs=0.002)
    assert not any(map(matters, overlaps))


@pytest.mark.parametrize("suffix", ["txt", "amr"])
def test_an_amr_release_is_read_once(tmp_path, suffix):
    for kind in ("amrs", "alignments"):
        for place in ("split/training", "split/dev", "split/test", "unsplit"):
            split = place.partition("/")[2]
            name = f"amr-release-3.0-{kind}-{split}-bolt.{suffix}"
            (folder := tmp_path / "data" / kind / place).mkdir(parents=True)
            (folder / name).write_text(
                f"# ::snt Owls hunt {split}\n(h / hunt-01 :ARG0 (o / owl))\n"
            )
    corpus = load_corpus(tmp_path)
    assert sorted(corpus.splits) == ["dev", "test", "train"]
    assert all("alignments" in name for name in corpus.files)
    assert corpus.notices[0].endswith(": 5.")
    assert len(load_corpus(tmp_path / "data" / "amrs").graphs) == 3
    next(tmp_path.glob("data/alignments/split/dev/*")).unlink()
    assert sorted(load_corpus(tmp_path).splits) == ["dev", "test", "train"]


@pytest.mark.parametrize(
    "constant", [np.zeros_like, np.ones_like, lambda rows: np.ones_like(rows) * len(rows)]
)
def test_a_constant_layer_is_flagged_and_no_other(tmp_path, constant):
    study, _ = run(GRAPHS, tmp_path / "study", lambda rows: np.stack([constant(rows), rows]))
    rows = study.results
    assert (
        rows["flag"].str.contains("constant").equals(rows["layer"].eq(0).fillna(False).astype(bool))
    )


@pytest.mark.parametrize(("scale", "fault"), [(1e20, "large"), (1e-20, "small")])
def test_vectors_beyond_float32s_squares_are_refused(tmp_path, scale, fault):
    with pytest.raises(ProbingError, match=f"array 0 at layer 0 is 1e.20, which is too {fault}"):
        run(GRAPHS, tmp_path / "study", lambda rows: rows * scale)
    assert not (tmp_path / "study").exists()


def test_within_those_limits_scale_changes_no_score(tmp_path):
    def scores(scale):
        # Whole numbers, which float16 and float32 hold alike.
        study, _ = run(GRAPHS, tmp_path / str(scale), lambda rows: np.round(10 * rows) * scale)
        return study.results[["value", "flag"]].to_csv()

    assert scores(2.0**36) == scores(1) == scores(2.0**-39)


def test_numpy_values_do_as_settings(tmp_path):
    one = np.int64(1)
    study, _ = run(
        GRAPHS, tmp_path / "study", layers=np.arange(1), probes=np.array(["paper"]), seed=one,
        sentences=np.int32(20), workers=one,
    )  # fmt: skip
    asked = Settings(seed=1, probes=("paper",), layers=(0,), sentences=20)
    assert Settings.from_command(study.manifest["runs"][0]["command"]) == asked
    assert Settings(layers=one, mil_layers=[one, 1]) == Settings(layers=(1,), mil_layers=(1,))
    vectors = exact_embedding(GRAPHS[0], 20)
    result = probing.probe_sentence(GRAPHS[0], study=study, layer=np.int64(0), vectors=vectors)
    assert json.loads(json.dumps(result.to_dict()))["layer"] == 0


@pytest.mark.parametrize("wrong", [{"layers": "0-3"}, {"seed": 0.5}, {"seed": None}, {"tags": [1]}])
def test_a_setting_of_another_type_is_refused_by_name(wrong):
    with pytest.raises(ProbingError, match=f"The setting {next(iter(wrong))} cannot be"):
        Settings(**wrong)
