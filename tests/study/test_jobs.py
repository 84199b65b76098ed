"""Studies in a process of their own, and the uploads that they start from."""

import json
import os
import shutil

import pytest

from probing.errors import ProbingError
from probing.server.job_process import run_job
from probing.server.jobs import list_jobs, start_job
from probing.server.uploads import Upload, inspect_uploads, store_uploads
from probing.study.catalog import all_studies, free_name
from probing.study.source import load_corpus
from tests.study.support import ONE_PROBE, contents, run, wait_for
from tests.support import TINY_BERT, toy_conllu

pytestmark = pytest.mark.slow

TOY = toy_conllu(30).encode()
AMR = b"# ::snt Owls hunt .\n(h / hunt-01 :ARG0 (o / owl))\n\n" * 12


def start(name="mine", model=TINY_BERT):
    return start_job(name, [Upload("toy.conllu", TOY)], model, ONE_PROBE)


def test_a_job_runs_to_the_same_numbers_from_any_working_folder(tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit('the working folder was imported')")
    monkeypatch.chdir(tmp_path)
    job = start("Zoë 1.0")
    assert job.status().state == "running"
    assert list_jobs() == [job]
    wait_for(lambda: job.status().state != "running")
    status = job.status()
    assert (status.state, status.share, status.error) == ("finished", 1, "")
    assert "toy (30 sentences)" in status.plan[0]
    [study] = all_studies().studies
    assert study.name == "Zoë 1.0"
    (path := tmp_path / "toy.conllu").write_bytes(TOY)
    assert contents(study) == contents(run(path, tmp_path / "direct", ONE_PROBE))
    job.discard()
    assert list_jobs() == []
    assert (study.folder / "results.csv").exists()


def test_cancel_resume_and_discard(idle_jobs):
    job = start()
    job.resume()
    assert len(idle_jobs) == 1  # never two processes for one job
    job.cancel()
    assert job.status().state == "stopped"
    job.resume()
    assert (job.status().state, len(idle_jobs)) == ("running", 2)
    job.study_folder.mkdir()
    job.discard()
    wait_for(lambda: all(child.poll() is not None for child in idle_jobs))
    assert not job.study_folder.exists()
    assert list_jobs() == []
    assert free_name("mine") == "mine"


def test_a_process_number_that_another_program_took_is_left_alone(idle_jobs):
    job, other = start(), start("other")
    job.cancel()
    (job.folder / "process.json").write_text(json.dumps({"pid": idle_jobs[1].pid}))
    assert job.status().state == "stopped"
    job.cancel()
    assert other.status().state == "running"


@pytest.mark.parametrize("status", ["", '{"state": "running"}', '{"later": 1}', "[]"])
def test_discarding_keeps_a_finished_study_whatever_the_status_says(lab, idle_jobs, status):
    job = start()
    job.cancel()
    shutil.copytree(lab.base.folder, job.study_folder)
    (job.folder / "status.json").write_text(status)
    assert job.status().state == "finished"
    job.discard()
    assert [study.name for study in all_studies().studies] == ["mine"]


def test_a_failure_is_reported_in_words(idle_jobs, tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    job = start(model="empty")
    run_job(job)
    assert job.status().state == "failed"
    assert job.status().error.startswith(f"There is no model in {tmp_path / 'empty'}")


@pytest.mark.parametrize("name", ["", "..", "../up", "a/b", ".jobs", "a" * 65, "MINE", "a\nb"])
def test_bad_and_taken_names_are_refused(idle_jobs, name):
    job = start()
    with pytest.raises(ProbingError, match=r"cannot name a study|already a study"):
        start(name)
    assert list_jobs() == [job]


def test_a_free_name_is_valid_and_new(idle_jobs):
    for _ in range(2):
        start(free_name("../<b>" + "long" * 30))
    assert len({job.name for job in list_jobs()}) == 2


def test_what_was_read_and_skipped():
    report = inspect_uploads([Upload("toy.conllu", b"1\ta\t_\tX\t_\t_\t9\tdep\t_\t_\n\n" + TOY)])
    [file] = report.files
    assert (report.name, report.refusal) == ("toy", "")
    assert (file.format, file.split, file.sentences) == ("CoNLL-U", "by seed", 30)
    assert [entry.line for entry in file.skipped] == [1]


@pytest.mark.parametrize(
    ("names", "corpus"),
    [
        (["de_gsd-ud-train.conllu", "de_gsd-ud-test.conllu"], "de_gsd"),
        (["train.conllu", "test.conllu"], "uploaded"),
        (["cloud-train.conllu", "cloud-test.conllu"], "cloud"),
        (["../../up.conllu"], "_.._up"),
        (["語" * 200 + ".conllu"], "語" * 53),
    ],
)
def test_stored_uploads_are_the_corpus_that_was_shown(tmp_path, names, corpus):
    files = [Upload(name, TOY) for name in names]
    path = store_uploads(files, tmp_path / "corpus")
    assert os.path.commonpath([path.resolve(), tmp_path / "corpus"]) == str(tmp_path / "corpus")
    assert load_corpus(path).name == inspect_uploads(files).name == corpus
    assert len(load_corpus(path).graphs) == 30 * len(files)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([("a.conllu", b"")], "holds no sentence"),
        ([("a.txt", b"Just some prose.")], "Line 1: .*in none of CoNLL-U"),
        ([("a.conllu", toy_conllu(9).encode())], "at least 10 sentences.* has 9"),
        ([("a.amr", b"(o / owl)\n\n" * 12)], "::snt"),
        ([("train.conllu", TOY), ("test.amr", AMR)], "both dependency trees and AMR"),
        ([("a.zip", b"PK\x03\x04")], "'a.zip' is a zip archive"),
        ([("train.conllu", TOY), ("more.conllu", TOY)], "'more.conllu' does not say which split"),
        ([("dev.conllu", TOY), ("test.conllu", TOY)], "No file has `train`"),
        ([("train.conllu", TOY), ("train.conllu", TOY)], "nearly the same name"),
        ([("train.conllu", TOY), ("train.txt", TOY)], "nearly the same name"),
        ([("train.conllu", TOY * 60), ("test.conllu", TOY * 60)], "limit of 1 MB"),
    ],
)
def test_uploads_that_no_study_could_use_are_refused_at_once(monkeypatch, files, message):
    monkeypatch.setattr("probing.server.uploads.MAX_UPLOAD_BYTES", 2**20)
    with pytest.raises(ProbingError, match=message):
        raise ProbingError(inspect_uploads([Upload(*file) for file in files]).refusal)
