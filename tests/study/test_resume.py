"""Nothing is lost or stale: interruptions, growth, and what may not be written to a folder."""

import errno
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from probing.errors import ProbingError
from probing.folders import APP_ROOT
from probing.study.store import Study
from probing.study.tasks.structural import FitProbe
from probing.study.writer import writing
from tests.study.support import (
    ONE_PROBE,
    SETTINGS,
    Recorder,
    contents,
    copy_of,
    run,
    wait_for,
)
from tests.support import TINY_BERT, toy_conllu

pytestmark = pytest.mark.slow


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_after_kill_9_the_same_command_gives_the_same_numbers(lab, tmp_path, command):
    """The killed run is another process with another hash seed, and has workers of its own."""
    folder = tmp_path / "study"
    words = ["study", str(lab.corpus), "--model", TINY_BERT, "--out", str(folder)]
    words += ["--device", "cpu", *shlex.split(SETTINGS.as_flags())]
    with subprocess.Popen(
        [sys.executable, "-m", "probing", *words, "--workers", "2"],
        env=os.environ | {"PYTHONHASHSEED": "7"},
        cwd=APP_ROOT,
    ) as process:
        try:
            wait_for(lambda: any(folder.glob("probes/*/*.safetensors")) or process.poll())
            wait_for(lambda: (folder / "results.csv").exists())
            workers = psutil.Process(process.pid).children()
        finally:
            process.kill()
    assert len(workers) >= 2
    wait_for(lambda: all(map(is_gone, workers)))
    assert not Study(folder).finished
    assert 0 < len(Study(folder).stored_rows) < len(lab.base.stored_rows)
    (leftover := folder / ".half-written.partial").write_text("sentences,meas")

    output = command(*words, "--workers", "1")

    assert output.status == 0
    assert "already done" in output.err
    assert contents(Study(folder)) == contents(lab.base)
    assert not leftover.exists()


def test_after_a_full_disk_the_same_command_gives_the_same_numbers(lab, tmp_path, monkeypatch):
    # Each failure throws a fit away, so the fits are short, here and in the undisturbed study.
    monkeypatch.setattr("probing.structural.fit._LEAST_STEPS", 1)
    folder, sync, failed_on = tmp_path / "study", os.fsync, set()
    for allowed in (0, 1, 2, 3, 4, 5, 7, 11, 15):
        room = iter(range(allowed))

        def sync_until_full(descriptor, room=room):
            if next(room, None) is None:
                raise OSError(errno.ENOSPC, "No space left on device")
            sync(descriptor)

        with monkeypatch.context() as patch:
            patch.setattr(os, "fsync", sync_until_full)
            with pytest.raises(ProbingError, match=r"No space left.*Free some disk") as raised:
                run(lab.corpus, folder)
        inside = Path(raised.value.args[0].removeprefix(f"Cannot write {tmp_path}").split(":")[0])
        failed_on.add(inside.parts[2] if inside.parts[1] == "study" else inside.parts[1])
        assert not list(tmp_path.rglob("*.partial"))
    assert failed_on >= {"manifest.json", "splits.json", "cache", "probes", "scores", "results.csv"}
    resumed = run(lab.corpus, folder)
    monkeypatch.setenv("PROBING_CACHE", str(tmp_path / "another cache"))
    assert contents(resumed) == contents(run(lab.corpus, tmp_path / "undisturbed"))


def test_too_little_disk_is_refused_before_any_work(lab, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=500_000))
    with pytest.raises(ProbingError, match=r"needs .* MB in .*cache.*0\.5 MB is free"):
        run(lab.corpus, tmp_path / "study")
    assert not (tmp_path / "cache").exists()


@pytest.fixture
def fits(monkeypatch):
    """The kind and layer of each probe that is fitted."""
    fitted, fit = [], FitProbe.run
    monkeypatch.setattr(
        FitProbe,
        "run",
        lambda task, bench: fitted.append((task.kind, task.layer)) or fit(task, bench),
    )
    return fitted


def test_growth_runs_only_what_is_missing(lab, tmp_path, fits):
    before = contents(lab.base)
    study = copy_of(lab.base, tmp_path / "study")
    fits.clear()
    run(lab.corpus, study.folder, reporter=(again := Recorder()))
    assert (again.planned.tasks_left, fits, contents(study)) == (0, [], before)

    grown = run(lab.corpus, study.folder, replace(SETTINGS, probes=("paper",), layers=(0, 1, 2)))

    assert fits == [("paper", 0)]
    assert grown.probe_layers("paper") == [0, 1, 2]
    after = contents(grown)
    assert set(before.pop("results.csv").splitlines()) < set(after["results.csv"].splitlines())
    assert before.items() < after.items()
    assert len(grown.manifest["runs"]) == 2


def test_a_deleted_probe_is_fitted_again(lab, tmp_path, fits):
    study = copy_of(lab.base, tmp_path / "study")
    fits.clear()
    next(study.folder.glob("probes/*/near-2.safetensors")).unlink()
    assert contents(run(lab.corpus, study.folder)) == contents(lab.base)
    assert fits == [("near", 2)]


def test_two_studies_share_a_cache(lab, tmp_path):
    first = run(lab.corpus, tmp_path / "first", ONE_PROBE, reporter=(cold := Recorder()))
    shards = {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").glob("*/*")}
    second = run(lab.corpus, tmp_path / "second", ONE_PROBE, reporter=(warm := Recorder()))
    assert cold.planned.cache_bytes > 0 == warm.planned.cache_bytes
    assert {path: path.stat().st_mtime_ns for path in (tmp_path / "cache").glob("*/*")} == shards
    assert contents(first) == contents(second)
    assert cold.shares == sorted(cold.shares)
    assert cold.shares[-1] == pytest.approx(1)


def test_another_model_corpus_or_seed_is_refused(lab, tmp_path):
    study = copy_of(lab.base, tmp_path / "study")
    manifest = (study.folder / "manifest.json").read_bytes()
    (other := tmp_path / "other.conllu").write_text(toy_conllu(220, seed=1))
    with pytest.raises(ProbingError, match=f"study of {TINY_BERT}.*not of .*tuned-model"):
        run(lab.corpus, study.folder, model=lab.tuned_model)
    with pytest.raises(ProbingError, match=r"study of toy .*not of other "):
        run(other, study.folder)
    with pytest.raises(ProbingError, match="seed 0, not of seed 1"):
        run(lab.corpus, study.folder, replace(SETTINGS, seed=1))
    assert contents(study) == contents(lab.base)
    assert (study.folder / "manifest.json").read_bytes() == manifest


def test_the_same_corpus_saved_another_way_is_accepted(lab, tmp_path):
    study = copy_of(lab.base, tmp_path / "study")
    saved = tmp_path / "renamed.conllu"
    saved.write_bytes(lab.corpus.read_text().replace("\n", "\r\n").encode("utf-16"))
    run(saved, study.folder, reporter=(recorder := Recorder()))
    assert recorder.planned.tasks_left == 0


def test_a_folder_of_other_files_is_left_alone(lab, tmp_path):
    (thesis := tmp_path / "thesis.tex").write_text("Chapter 1")
    with pytest.raises(ProbingError, match="holds other files"):
        run(lab.corpus, tmp_path)
    with pytest.raises(ProbingError, match="is a file"):
        run(lab.corpus, thesis)
    assert not (tmp_path / ".lock").exists()


def test_a_second_writer_is_refused(lab, tmp_path):
    study = copy_of(lab.base, tmp_path / "study")
    with (
        writing(study.folder, study.model, study.corpus, study.seed),
        pytest.raises(ProbingError, match="Another run is writing"),
    ):
        run(lab.corpus, study.folder)


def test_a_probe_refuses_another_model_of_equal_width(lab):
    assert lab.base.model.width == lab.tuned.model.width
    assert list(lab.base.probes("paper", lab.base.model)) == [1, 2]
    with pytest.raises(ProbingError, match=f"fitted to {TINY_BERT}.*cannot read .*tuned-model"):
        lab.base.probes("paper", lab.tuned.model)
