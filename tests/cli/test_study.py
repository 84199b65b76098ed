"""`probing study`, `results`, `compare` and `cache`."""

import csv
import io
import json
import shlex

import pytest

from probing.study import catalog
from probing.study.store import Study
from probing.study.table import COLUMNS
from probing.study.tasks.structural import FitProbe
from tests.study.support import ONE_PROBE, command, copy_of, home, lab, ruin
from tests.support import TINY_BERT

__all__ = ["command", "home", "lab"]


@pytest.fixture
def study(command, lab, tmp_path):
    """`probing study` for one probe. The options given take the place of the usual ones."""

    def study(*options, corpus=lab.corpus):
        flags = shlex.split(ONE_PROBE.as_flags())
        usual = {"--model": TINY_BERT, "--out": tmp_path / "out"}
        usual |= dict(zip(flags[::2], flags[1::2], strict=True))
        kept = [word for pair in usual.items() if pair[0] not in options for word in pair]
        return command("study", corpus, *kept, *options)

    return study


def rows_of(output):
    assert (output.status, output.err) == (0, "")
    return list(csv.DictReader(io.StringIO(output.out)))


def test_study_prints_its_plan_and_progress_apart_from_its_summary(study, command):
    status, out, err = study()
    assert status == 0
    assert err.index("Disk: about") < err.index("Structural probes: ") < err.index("Stored in")
    assert out.startswith(f"out: {TINY_BERT} on toy")
    assert "UUAS" in out
    assert command("results", "out") == (0, out, "")  # by name, wherever it was put


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--preset", "slow"], "no preset 'slow'. Choose from: quick, full"),
        (["--probes", "mig,magic"], "no probe 'magic'"),
        (["--recipes", "x"], "no recipe 'x'"),
        (["--layers", "3"], "has no layer 3"),
        (["--layers", "2-1"], "not a layer or a range"),
        (["--sentences", "2"], "at least 10"),
        (["--seed", "-1"], "at least 0"),
        (["--device", "abacus"], "'abacus' is not available"),
        (["--model", "./no-such-folder"], "There is no model in"),
        (["--out", "x" * 300], "too long"),
    ],
)
def test_a_bad_option_gets_one_message(study, options, message):
    output = study(*options)
    assert message in output.refusal()
    assert output.out == ""


def test_repeated_models_and_layers_are_all_studied(study, tmp_path):
    models = "--model", TINY_BERT, "--model", f"untrained:{TINY_BERT}"
    assert study(*models, "--layers", "0", "--layers", "2").status == 0
    studies = [Study(folder) for folder in sorted((tmp_path / "out").iterdir())]
    assert [(each.model.name, each.probe_layers("paper")) for each in studies] == [
        (TINY_BERT, [0, 2]),
        (f"untrained:{TINY_BERT}", [0, 2]),
    ]


@pytest.mark.parametrize("corpus", ["no-such.conllu", "~no-such-user/a.conllu", "ud_ewt"])
def test_an_unknown_corpus_gets_one_message(study, corpus):
    assert "or one of: ud-ewt" in study(corpus=corpus).refusal()


def test_ctrl_c_says_how_to_go_on(study, command, monkeypatch, tmp_path):
    def interrupt(task, bench):
        raise KeyboardInterrupt

    monkeypatch.setattr(FitProbe, "run", interrupt)
    status, out, err = study()
    assert (status, out) == (130, "")
    assert err.endswith("The same command goes on from here.\n")
    status, _, err = command("results", tmp_path / "out")
    assert status == 0
    assert "unfinished" in err


def test_results_of_a_study_that_has_none_yet(command, lab, home):
    folder = copy_of(lab.base, home / "new").folder
    (folder / "results.csv").unlink()
    (folder / "manifest.json").write_text(json.dumps(lab.base.manifest | {"finished": False}))
    assert command("results", "new", "--csv").out == ",".join(COLUMNS) + "\n"
    assert command("results", "new").status == 0
    assert "share no measure" in command("compare", "new", lab.base.folder).refusal()


def test_results_as_csv(command, lab):
    rows = rows_of(command("results", lab.base.folder, "--csv"))
    assert tuple(rows[0]) == COLUMNS
    assert [float(row["value"] or "nan") for row in rows] == pytest.approx(
        lab.base.results["value"].tolist(), nan_ok=True
    )
    assert {row["model"] for row in rows} == {TINY_BERT, "linear"}
    assert {row["layer"] for row in rows} == {"", "1", "2"}


def test_results_default_to_the_shipped_studies(command, lab, home):
    copy_of(lab.base, home / "mine")
    assert "ships no study" in command("results", "--csv").refusal()
    for name in ("one", "two"):
        copy_of(lab.base, catalog.SHIPPED / name)
    assert {row["study"] for row in rows_of(command("results", "--csv"))} == {"one", "two"}


@pytest.mark.parametrize("name", ["nothing", "~no-such-user", "x" * 300])
def test_results_of_an_unknown_study(command, name):
    assert "There is no study" in command("results", name).refusal()


@pytest.mark.parametrize("file", ["manifest.json", "results.csv"])
def test_results_of_a_damaged_study(command, lab, home, file):
    ruin(copy_of(lab.base, home / "mine"), file)
    assert f"{file} of the study mine is damaged" in command("results", "mine").refusal()


def test_compare(command, lab):
    status, out, err = command("compare", lab.base.folder, lab.tuned.folder)
    assert (status, err) == (0, "")
    assert "It is lower at layer 2" in out
    rows = rows_of(command("compare", lab.base.folder, lab.tuned.folder, "--csv"))
    assert [(row["layer"], float(row["high"]) < 0) for row in rows[:2]] == [
        ("1", False),
        ("2", True),
    ]


def test_cache_lists_and_clears(study, command, tmp_path):
    study()
    status, out, err = command("cache")
    assert status == 0
    assert out.splitlines()[1].startswith(TINY_BERT)
    assert str(tmp_path / "cache") in err
    assert "No vectors of 'gpt2'" in command("cache", "--clear", "--model", "gpt2").refusal()
    assert command("cache").out == out
    assert command("cache", "--clear", "--model", TINY_BERT)[:2] == (0, "")
    assert not list((tmp_path / "cache").iterdir())
    assert Study(tmp_path / "out").finished
