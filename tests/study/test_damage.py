"""What is stored may be damaged. That is noticed, and a rerun restores it to the last bit."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from probing.encoders.arrays import ArrayEncoder
from probing.errors import ProbingError
from probing.server.jobs import list_jobs, start_job
from probing.server.uploads import Upload
from probing.study.catalog import all_studies, find_study, remember
from probing.study.request import StudyRequest
from probing.study.run import Hardware
from probing.study.samples import Sample
from probing.study.settings import Settings
from probing.study.store import Study
from probing.study.table import Row
from probing.study.table_file import whole_tasks
from probing.study.tasks.structural import CountConfusions, FitProbe
from probing.study.tasks.task import Outcome
from probing.study.writer import writing
from tests.study.support import ONE_PROBE, Recorder, contents, copy_of
from tests.support import TINY_BERT, exact_embedding, toy_conllu, toy_graphs
from tools.scores_only import keep_scores_only

GRAPHS = toy_graphs(40)
SENTENCES = [graph.words for graph in GRAPHS]
VECTORS = [np.stack([exact_embedding(graph, 20) + 0.1] * 2) for graph in GRAPHS]
FIRST, SECOND = (Settings(probes=("paper",), layers=(layer,)) for layer in (0, 1))
PROBE, SCORES = "probes/32/paper-0.safetensors", "scores/32/paper-0.safetensors"


def run(folder, settings=SECOND):
    encoder, recorder = ArrayEncoder("own", SENTENCES, VECTORS), Recorder()
    StudyRequest(GRAPHS, encoder, folder, settings, Hardware("cpu", 1)).run(recorder)
    return recorder


@pytest.fixture(scope="module", autouse=True)
def short_fits():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("probing.structural.fit._LEAST_STEPS", 1)
        yield


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """Grown by two commands, of which only the second is run again."""
    folder = tmp_path_factory.mktemp("whole")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBING_STUDIES", str(folder))
        for settings in (FIRST, SECOND):
            run(folder / "study", settings)
    return Study(folder / "study")


@pytest.fixture
def folder(whole, tmp_path):
    return copy_of(whole, tmp_path / "study").folder


def zeroed(data, start=0.5, stop=1.0):
    start, stop = int(start * len(data)), int(stop * len(data))
    return data[:start] + bytes(stop - start) + data[stop:]


def without_lines(count):
    return lambda data: b"".join(data.splitlines(keepends=True)[:-count])


def without_checksums(path):
    with safe_open(path, framework="np") as file:
        metadata = {key: text for key, text in file.metadata().items() if key != "crc32"}
    if "probe" in metadata:
        about = json.loads(metadata["probe"])
        metadata["probe"] = json.dumps({key: about[key] for key in about if key != "crc32"})
    save_file({name: array.copy() for name, array in load_file(path).items()}, path, metadata)


def as_released(folder):
    """With no count and no checksum."""
    lines = (folder / "results.csv").read_text().splitlines()
    (folder / "results.csv").write_text("".join(f"{line.rpartition(',')[0]}\n" for line in lines))
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest["rows"]
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1) + "\n")
    (folder / "manifest.copy.json").unlink()
    shutil.rmtree(folder / "training")
    for path in folder.rglob("*.safetensors"):
        without_checksums(path)


def read_all(folder):
    study = Study(folder)
    scores = study.sentence_scores("paper", 0, 32)["found"].tolist()
    return study.results.to_csv(), study.probes("paper")[0].content_key(), scores, study.splits()


DAMAGE = {
    "last row cut": ("results.csv", without_lines(1)),
    "six rows cut": ("results.csv", without_lines(6)),
    "cut in a line": ("results.csv", lambda data: data[:-9]),
    "rows zeroed": ("results.csv", lambda data: zeroed(data, 0.4, 0.6)),
    "table emptied": ("results.csv", lambda data: b""),
    "table lost": ("results.csv", None),
    "probe cut": (PROBE, lambda data: data[:-5]),
    "probe zeroed": (PROBE, zeroed),
    "probe lost": (PROBE, None),
    "scores cut": (SCORES, lambda data: data[:-5]),
    "scores zeroed": (SCORES, lambda data: data[:-8] + bytes(8)),
    "splits lost": ("splits.json", None),
    "splits wrong": ("splits.json", lambda data: b'{"train": [0], "dev": [1], "test": [99]}'),
}


@pytest.mark.parametrize("released", [False, True])
@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_is_refused_until_a_rerun_restores_it(whole, folder, damage, released):
    if released:
        as_released(folder)
    name, change = DAMAGE[damage]
    data = (folder / name).read_bytes()
    (folder / name).unlink()
    if change:
        (folder / name).write_bytes(change(data))
    with pytest.raises(ProbingError, match=f"{name}.*damaged.*command again"):
        read_all(folder)
    run(folder)
    assert read_all(folder) == read_all(whole.folder)
    assert released or contents(Study(folder)) == contents(whole)
    assert run(folder).planned.tasks_left == 0


MANIFEST_DAMAGE = {
    "cut": lambda data: data[:90],
    "zeroed": lambda data: bytes(len(data)),
    "lost": None,
}


def damage_manifest(folder, change):
    data = (folder / "manifest.json").read_bytes()
    (folder / "manifest.json").unlink()
    if change:
        (folder / "manifest.json").write_bytes(change(data))


@pytest.mark.parametrize("damage", MANIFEST_DAMAGE)
def test_the_copy_stands_in_for_a_damaged_manifest(whole, folder, damage):
    damage_manifest(folder, MANIFEST_DAMAGE[damage])
    assert read_all(folder) == read_all(whole.folder)
    assert run(folder).planned.tasks_left == 0
    assert (folder / "manifest.json").read_bytes() == (whole.folder / "manifest.json").read_bytes()


@pytest.mark.parametrize("damage", MANIFEST_DAMAGE)
def test_a_manifest_with_no_copy_is_rebuilt_from_the_command(whole, folder, damage):
    as_released(folder)
    damage_manifest(folder, MANIFEST_DAMAGE[damage])
    assert run(folder).planned.tasks_left == 0
    assert read_all(folder) == read_all(whole.folder)
    assert Study(folder).finished


@pytest.mark.parametrize(
    ("graphs", "scale", "settings", "fault"),
    [
        (toy_graphs(40, seed=1), 1, SECOND, "this corpus\\."),
        (GRAPHS, 2, SECOND, "was fitted to"),
        (GRAPHS, 1, replace(SECOND, seed=1), "corpus and seed"),
        (GRAPHS, 1, replace(SECOND, rank=4), "this rank"),
    ],
)
def test_another_command_rebuilds_no_manifest(folder, graphs, scale, settings, fault):
    as_released(folder)
    (folder / "manifest.json").write_text("{")
    vectors = [np.stack([scale * exact_embedding(graph, 20) + 0.1] * 2) for graph in graphs]
    encoder = ArrayEncoder("own", [graph.words for graph in graphs], vectors)
    with pytest.raises(ProbingError, match=fault):
        StudyRequest(graphs, encoder, folder, settings, Hardware("cpu", 1)).run(Recorder())
    assert (folder / "manifest.json").read_text() == "{"


def test_only_the_damaged_task_is_redone(folder):
    path = folder / "results.csv"
    path.write_bytes(without_lines(1)(path.read_bytes()))
    recorder = run(folder)
    assert recorder.planned.tasks_left == 1
    assert "Restoring what is missing or damaged: results.csv." in recorder.notices


def test_probes_that_are_not_kept_are_fitted_again_only_on_request(tmp_path):
    folder, smaller = tmp_path / "study", replace(FIRST, sentences=20)
    run(folder, FIRST)
    whole = contents(Study(folder))
    keep_scores_only(folder, 32)
    with pytest.raises(ProbingError, match="keeps only the scores of its probes on 32 sentences"):
        Study(folder).probes("paper")

    assert not any("Restoring" in notice for notice in run(folder, smaller).notices)
    study = Study(folder)
    assert (study.scores_only, study.probe_sentences("paper")) == ([32], 20)
    assert study.select("uuas")["sentences"].tolist() == [32]
    assert not (folder / PROBE).exists()

    run(folder, FIRST)
    study = Study(folder)
    assert (study.scores_only, study.probe_sentences("paper")) == ([], 32)
    assert (folder / PROBE).read_bytes() == whole[PROBE]


def test_diagnostics_wait_for_the_lost_probe_of_the_best_layer(folder):
    diagnosed = Settings(probes=("diagnostics",), layers=(1,))
    run(folder, diagnosed)
    before = contents(study := Study(folder))
    assert study.best_layer("paper") == 0
    table = pd.read_csv(folder / "results.csv", dtype=str)
    table[table["layer"] != "0"].to_csv(folder / "results.csv", index=False)
    run(folder, diagnosed)
    assert contents(Study(folder)) == before


def test_no_cut_leaves_part_of_a_task(whole):
    lines = (whole.folder / "results.csv").read_bytes().splitlines(keepends=True)
    counts = whole.stored_rows["task"].value_counts().to_dict()
    for kept in range(len(lines)):
        rows, _ = whole_tasks(b"".join(lines[:kept]))
        assert rows["task"].value_counts().to_dict().items() < counts.items()


def test_the_loss_of_whole_tasks_is_noticed_even_after_an_interrupted_rerun(
    whole, folder, monkeypatch
):
    table = pd.read_csv(folder / "results.csv", dtype=str)
    table[table["layer"] != "0"].to_csv(folder / "results.csv", index=False)
    with monkeypatch.context() as patch:
        patch.setattr(FitProbe, "run", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run(folder)
    with pytest.raises(ProbingError, match=r"results\.csv"):
        read_all(folder)
    run(folder)
    assert contents(Study(folder)) == contents(whole)


def test_a_released_study_with_nothing_to_do_is_left_as_it_is(folder):
    as_released(folder)
    before = contents(Study(folder)), Study(folder).manifest
    run(folder)
    assert (contents(Study(folder)), Study(folder).manifest) == before


@pytest.mark.parametrize("released", [False, True])
def test_a_zeroed_shard_is_computed_again(whole, tmp_path, released):
    run(tmp_path / "first")
    [shard] = (tmp_path / "cache").glob("*/*.safetensors")
    if released:
        without_checksums(shard)
    assert run(tmp_path / "intact").planned.cache_bytes == 0
    shard.write_bytes(zeroed(shard.read_bytes(), 0.5, 1 if released else 0.6))
    assert run(tmp_path / "second").planned.cache_bytes > 0
    assert contents(Study(tmp_path / "second")) == contents(Study(tmp_path / "first"))


def test_a_redone_count_of_confusions_leaves_none_of_the_old(whole, folder):
    sample = Sample(tuple(range(32)))
    row = Row(32, "confusion", 1, "labelled", "read_as=obj", group="nsubj", layer=0)
    other = row._replace(sentences=20)
    with writing(folder, whole.model, whole.corpus, whole.seed) as writer:
        task = CountConfusions(sample, sample, sample, "labelled", 0)
        writer.add([replace(task, train=Sample(sample.members[:20]))], [Outcome([other])])
        writer.add([task], [Outcome([row, row._replace(group="obl")])])
        writer.add([replace(task, probe=whole.probe("paper", 0, 32))], [Outcome([row])])
    rows = Study(folder).select("confusion", setting=None, group=None, sentences=None)
    assert rows[["sentences", "group"]].to_numpy().tolist() == [[20, "nsubj"], [32, "nsubj"]]


@pytest.mark.parametrize(
    "edit",
    [
        lambda m: m.update(seed="zero"),
        lambda m: m.update(version="1"),
        lambda m: m.update(skipped=3),
        lambda m: m.update(runs=[{"command": None}]),
        lambda m: m.update(overlap=[{}]),
        lambda m: m["model"].update(name=5),
        lambda m: m["corpus"].update(graph=[]),
        lambda m: m["corpus"].update(checksums=None),
        lambda m: m["corpus"].update(coverage=float("nan")),
    ],
)
def test_a_wrong_type_in_a_manifest_costs_that_study_alone(whole, home, edit):
    copy_of(whole, home / "good")
    edit(manifest := copy_of(whole, home / "bad").manifest)
    (home / "bad" / "manifest.json").write_text(json.dumps(manifest))
    (home / "bad" / "manifest.copy.json").unlink()
    studies, [problem] = all_studies()
    assert [study.name for study in studies] == ["good"]
    assert problem.startswith("manifest.json of the study bad is damaged")


def test_unknown_keys_and_a_name_that_is_not_unicode_are_no_damage(folder):
    manifest = Study(folder).manifest | {"later": 1}
    manifest["corpus"] |= {"name": "caf\udce9", "later": 1}
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert (Study(folder).corpus.name, Study(folder).manifest) == ("caf\udce9", manifest)


def test_a_damaged_link_is_reported_and_written_again(folder, home):
    remember(folder)
    [link] = home.glob(".links/*.json")
    link.write_text('{"folder": 5}')
    studies, [problem] = all_studies()
    assert (studies, str(link) in problem) == ([], True)
    run(folder)
    assert find_study("study").folder == folder


@pytest.mark.parametrize(
    ("file", "change", "state"),
    [
        ("job.json", {"model": 5}, "failed"),
        ("job.json", {"settings": {"layers": "all"}}, "failed"),
        ("job.json", {"settings": {"preset": "nosuch"}}, "failed"),
        ("status.json", {"share": "half"}, "stopped"),
        ("status.json", {"share": 7}, "stopped"),
        ("status.json", {"state": "asleep"}, "stopped"),
        ("process.json", {"pid": "1"}, "stopped"),
        ("process.json", {"pid": -1}, "stopped"),
    ],
)
def test_a_wrong_type_in_a_job_costs_that_job_alone(idle_jobs, file, change, state):
    uploads = [Upload("toy.conllu", toy_conllu(10).encode())]
    bad, good = (start_job(name, uploads, TINY_BERT, ONE_PROBE) for name in ("bad", "good"))
    bad.cancel()
    path = bad.folder / file
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    assert {job.name: job.status().state for job in list_jobs()} == {
        "bad": state,
        "good": "running",
    }
    assert bad.status().share == 0
    if state == "failed":
        with pytest.raises(ProbingError, match=r"job\.json of the study bad is damaged"):
            bad.resume()
    bad.discard()
    assert list_jobs() == [good]


def test_a_name_keeps_its_study_or_is_ambiguous(whole, tmp_path):
    given = {}
    for parent in "abc":
        remember(copy_of(whole, tmp_path / parent / "run").folder)
        for study in all_studies().studies:
            assert given.setdefault(study.name, study.folder) == study.folder
    assert (given.pop("run"), len(given)) == (tmp_path / "a" / "run", 3)
    with pytest.raises(ProbingError, match="ambiguous") as raised:
        find_study("run")
    assert all(f"{name} ({folder})" in str(raised.value) for name, folder in given.items())
    assert {name: find_study(name).folder for name in given} == given
    name, folder = given.popitem()
    for other in given.values():
        shutil.rmtree(other)
    assert find_study(name).folder == folder
