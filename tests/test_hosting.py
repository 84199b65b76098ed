"""A shared server's rules, where the engine enforces them."""

import json

import pytest

from pages.widgets import study_form
from probing import hosting, private_models
from probing.errors import ProbingError
from probing.folders import ASSETS
from probing.hosting import RIGHTS, Permissions, permissions_at
from probing.sentence.pipelines import Pipeline
from probing.server.archive import pack, unpack
from probing.server.job_process import run_job
from probing.server.jobs import list_jobs, start_job
from probing.server.uploads import Upload
from probing.study.catalog import all_studies, find_study, remove_study
from probing.study.settings import Settings
from probing.study.store import Study
from tests.study.support import ONE_PROBE, contents, copy_of, home, idle_jobs, lab
from tests.study.test_archive import zipped
from tests.support import TINY_BERT, toy_conllu

pytestmark = pytest.mark.slow

__all__ = ["home", "idle_jobs", "lab"]

CORPUS = [Upload("secret.conllu", toy_conllu(30).encode())]


@pytest.fixture(autouse=True)
def hub(monkeypatch):
    """A stand-in for the hub, which gives the models of `lab` only to the host's token."""

    def answer(url, token=None, **options):
        if "/lab/" in url and token is False:
            raise OSError("401")

    private_models._ask_without_token.cache_clear()
    monkeypatch.setattr(private_models, "get_hf_file_metadata", answer)


@pytest.fixture
def become(monkeypatch):
    def become(visitor, *allowed, offered=()):
        asker = Permissions(True, frozenset(allowed), offered, True, visitor)
        monkeypatch.setattr(hosting, "_ask", lambda: asker)

    return become


def names():
    return [study.name for study in all_studies().studies]


def with_model(study, folder, model):
    manifest = copy_of(study, folder).folder / "manifest.json"
    content = json.loads(manifest.read_text())
    content["model"]["name"] = model
    manifest.write_text(json.dumps(content))
    return Study(folder)


@pytest.mark.parametrize("address", [None, "", "0.0.0.0", "::", "192.0.2.7", "127.0.0.1.example"])
def test_any_address_but_loopback_is_shared_whatever_the_variable_says(address, monkeypatch):
    monkeypatch.setenv("PROBING_SHARED", "0")
    assert not any(map(permissions_at(address).may, RIGHTS))


@pytest.mark.parametrize("address", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_is_private_unless_asked_or_called_from_afar(address, monkeypatch):
    assert all(map(permissions_at(address, "::ffff:127.0.0.1").may, RIGHTS))
    assert permissions_at(address, "192.0.2.7").shared
    monkeypatch.setenv("PROBING_SHARED", "1")
    monkeypatch.setenv("PROBING_ALLOW", "downloads")
    assert list(filter(permissions_at(address).may, RIGHTS)) == ["downloads"]


def test_a_message_loses_the_servers_folders_and_nothing_else(home):
    message = f"Cannot write {home}/mine: 1/2 of /usr/x."
    assert Permissions(shared=True).redact(message) == "Cannot write …/mine: 1/2 of /usr/x."
    assert Permissions().redact(message) == message


def test_by_default_a_visitor_changes_nothing_and_sees_nothing_of_the_hosts(
    lab, home, idle_jobs, become
):
    study = copy_of(lab.base, home / "hosts")
    (copy_of(lab.base, home / "broken").folder / "manifest.json").write_text("{")
    job = start_job("running", CORPUS, TINY_BERT, ONE_PROBE)
    become("ann")
    assert (all_studies(), list_jobs()) == (([], []), [])
    for action in (
        job.cancel,
        job.resume,
        job.discard,
        lambda: remove_study(study),
        lambda: unpack(pack(study)),
        lambda: start_job("new", "ud-ewt", TINY_BERT, ONE_PROBE),
    ):
        with pytest.raises(ProbingError, match="--allow studies"):
            action()
    for name in ("hosts", "broken", study.folder):
        with pytest.raises(ProbingError, match="There is no study"):
            find_study(name)
    with pytest.raises(ProbingError, match="--allow paths"):
        Pipeline.named(str(home))
    assert (job.status().state, len(idle_jobs), study.folder.exists()) == ("running", 1, True)


def test_a_study_stays_its_makers_from_the_job_on(home, idle_jobs, become, tiny_encoder):
    tiny_encoder.fetch()
    become("ann", "studies")
    job = start_job("anns", CORPUS, TINY_BERT, ONE_PROBE)
    become("bob", "studies")
    assert list_jobs() == []
    with pytest.raises(ProbingError, match="only whoever made"):
        job.cancel()
    with pytest.raises(ProbingError, match="one study at a time"):
        start_job("bobs", CORPUS, TINY_BERT, ONE_PROBE)
    run_job(job)
    assert names() == []
    become("ann", "studies")
    assert (names(), list_jobs()) == (["anns"], [job])
    job.discard()
    become("bob", "studies", "uploads")
    with pytest.raises(ProbingError, match="only whoever made"):
        remove_study(find_study("anns"))
    become("ann", "studies")
    remove_study(find_study("anns"))
    assert not (home / "anns").exists()


def test_an_opened_archive_is_its_openers(lab, home, become):
    archive = pack(lab.base)
    become("ann", "studies")
    opened = unpack(archive)
    assert names() == ["base"]
    become("bob", "studies")
    assert names() == []
    assert unpack(pack(opened)).name == "base-2"
    assert names() == ["base-2"]


@pytest.mark.parametrize(
    "model", ["{}", " {} ", "~/tuned", "../tuned", "tests", "proj0:embeddings:{}", "static:a.txt"]
)
def test_neither_a_study_nor_an_archive_may_name_a_path(
    lab, home, tmp_path, become, idle_jobs, model
):
    model = model.format(tmp_path)
    forged = with_model(lab.base, tmp_path / "forged", model)
    archive = zipped({"manifest.json": json.dumps(forged.manifest)} | contents(forged))
    become("ann", "studies", "downloads")
    for action in (lambda: start_job("new", CORPUS, model, ONE_PROBE), lambda: unpack(archive)):
        with pytest.raises(ProbingError, match="--allow paths"):
            action()
    assert (list(home.rglob("*.json")), idle_jobs) == ([], [])


def test_a_study_downloads_nothing_unless_allowed(home, become, idle_jobs, monkeypatch):
    monkeypatch.setenv("PROBING_DATA", str(home / "no corpora"))
    become("ann", "studies")
    with pytest.raises(ProbingError, match="--allow downloads"):
        start_job("new", "ud-ewt", "bert-base-uncased", ONE_PROBE)
    for model in ("nobody/nothing", "untrained:nobody/nothing", "static:glove-twitter-25"):
        with pytest.raises(ProbingError, match="--allow downloads"):
            start_job("new", CORPUS, model, ONE_PROBE)
    become("ann", "studies", "downloads")
    job = start_job("new", CORPUS, "nobody/nothing", ONE_PROBE)
    job.cancel()
    become("ann", "studies")
    with pytest.raises(ProbingError, match="--allow downloads"):
        job.resume()


@pytest.mark.parametrize(("rights", "offline"), [([], "1"), (["downloads"], None)])
def test_only_one_who_may_download_gets_a_models_newest_weights(
    home, become, monkeypatch, rights, offline
):
    def launch(command, env, **options):
        raise LookupError(env.get("HF_HUB_OFFLINE"))

    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    monkeypatch.setattr("probing.server.jobs.needs_download", lambda model: False)
    monkeypatch.setattr("subprocess.Popen", launch)
    become("ann", "studies", *rights)
    with pytest.raises(LookupError, match=f"^{offline}$"):
        start_job("new", CORPUS, "ann/model", ONE_PROBE)


def test_the_host_offers_studies_and_one_of_a_folder_is_shown_only_on_purpose(lab, home, become):
    copy_of(lab.base, home / "plain")
    with_model(lab.base, home / "local", str(home / "checkpoint"))
    become("ann", offered=("local",))
    assert names() == ["local"]
    become("ann", "uploads")
    assert names() == ["plain"]
    become("ann", "uploads", "paths")
    assert names() == ["local", "plain"]


@pytest.mark.parametrize("rights", [[], ["downloads"]])
@pytest.mark.parametrize("model", ["lab/secret", " lab/secret", "proj0:embeddings:lab/secret"])
def test_a_visitor_cannot_study_a_private_model_nor_learn_that_it_is_here(
    home, become, idle_jobs, monkeypatch, rights, model
):
    become("ann", "studies", *rights)
    refusals = set()
    for is_absent in (True, False):
        monkeypatch.setattr("probing.server.jobs.needs_download", lambda _, said=is_absent: said)
        with pytest.raises(ProbingError, match="must be public") as refusal:
            start_job("new", CORPUS, model, ONE_PROBE)
        refusals.add(str(refusal.value))
    assert (len(refusals), idle_jobs) == (1, [])
    assert start_job("new", CORPUS, "everyone/open", ONE_PROBE).status().state == "running"


def test_a_private_model_that_the_host_offers_can_be_studied(
    lab, home, become, idle_jobs, monkeypatch
):
    with_model(lab.base, home / "ours", "lab/secret")
    monkeypatch.setattr("probing.server.jobs.needs_download", lambda model: False)
    become("ann", "studies", offered=("ours",))
    assert start_job("new", CORPUS, "lab/secret", ONE_PROBE).status().state == "running"


def test_the_shipped_and_the_listed_models_need_no_answer_from_the_hub(become, monkeypatch):
    monkeypatch.setattr(private_models, "is_public_on_hub", lambda name: False)
    shipped = (Study(path.parent) for path in ASSETS.glob("studies/*/manifest.json"))
    become("ann")
    private_models.check_public(*(study.model.name for study in shipped), *study_form._MODELS)
    with pytest.raises(ProbingError, match="must be public"):
        private_models.check_public("everyone/open")


def test_uploads_and_archives_of_all_visitors_share_one_quota(
    lab, home, become, idle_jobs, monkeypatch
):
    archive = pack(copy_of(lab.base, home / "hosts"))
    size = sum(max(f.stat().st_size, 4096) for f in (home / "hosts").rglob("*") if f.is_file())
    monkeypatch.setenv("PROBING_QUOTA", str(1.5 * size / 1e9))
    become("ann", "studies", "downloads")
    anns = unpack(archive)
    become("bob", "studies", "downloads")
    before = sorted(home.rglob("*"))
    large = [Upload("large.conllu", b"#" * size)]
    for action in (lambda: unpack(archive), lambda: start_job("new", large, TINY_BERT, ONE_PROBE)):
        with pytest.raises(ProbingError, match="--quota"):
            action()
    assert sorted(home.rglob("*")) == before
    become("ann", "studies")
    remove_study(anns)
    become("bob", "studies")
    assert unpack(archive).finished


def test_a_visitors_vectors_count_in_the_quota_and_go_when_the_job_ends(
    home, become, idle_jobs, monkeypatch
):
    become("ann", "studies", "downloads")
    corpus = [Upload("toy.conllu", toy_conllu(300).encode())]
    job = start_job("anns", corpus, TINY_BERT, Settings(probes=("paper",), layers=(1,)))
    monkeypatch.setenv("PROBING_CACHE", str(job.vectors_folder))  # as for the job's own process
    monkeypatch.setenv("PROBING_QUOTA", "0.0004")  # The upload and the study fit in it.
    run_job(job)
    assert (job.status().state, "--quota" in job.status().error) == ("failed", True)
    assert not list(home.rglob("*.safetensors"))
    monkeypatch.setenv("PROBING_QUOTA", "0.01")
    run_job(job)
    assert (job.status().state, job.vectors_folder.exists()) == ("finished", False)


def test_a_visitors_job_writes_no_vectors_into_the_hosts_cache(home, become, monkeypatch):
    def launch(command, env, **options):
        raise LookupError(env["PROBING_CACHE"])

    monkeypatch.setattr("subprocess.Popen", launch)
    become("ann", "studies", "downloads")
    for name in ("first", "second"):
        with pytest.raises(LookupError) as launched:
            start_job(name, CORPUS, TINY_BERT, ONE_PROBE)
        assert launched.value.args == (str(home / ".jobs" / name / "vectors"),)
        (home / ".jobs" / name / "vectors").mkdir()
    assert [path.parent.name for path in home.glob(".jobs/*/vectors")] == ["second"]
