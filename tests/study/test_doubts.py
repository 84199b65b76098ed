"""Input that would give a plausible score for the wrong reason is flagged or refused."""

import json
import warnings

import numpy as np
import pytest

import probing
from probing.errors import ProbingError
from probing.study.settings import Settings
from probing.study.source import load_corpus
from tests.support import exact_embedding, toy_graphs

GRAPHS = toy_graphs(40)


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
