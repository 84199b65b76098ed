"""A study's numbers do not depend on where its tasks ran."""

import socket

import psutil
import pytest

from probing.errors import ProbingError
from probing.folders import APP_ROOT
from probing.study import executors
from probing.study.store import Study
from probing.study.tasks.structural import FitProbe
from tests.study.support import ONE_PROBE, Recorder, contents, run

pytestmark = pytest.mark.slow


def once_there_are_results(folder, act):
    """A reporter that acts once, in the middle of a run."""

    def look(stage):
        if not reporter.acted and (folder / "results.csv").exists():
            reporter.acted = True
            act()

    reporter = Recorder(look)
    reporter.acted = False
    return reporter


def test_local_processes_give_the_same_numbers_after_one_dies(lab, tmp_path):
    expected, folder = contents(lab.base), tmp_path / "study"
    strangers = set(psutil.Process().children())

    def kill_a_worker():
        ours = set(psutil.Process().children()) - strangers
        next(child for child in ours if "--process-name" in child.cmdline()).kill()

    with pytest.raises(ProbingError, match="A worker process died"):
        run(lab.corpus, folder, reporter=once_there_are_results(folder, kill_a_worker), workers=2)
    assert not Study(folder).finished
    assert contents(run(lab.corpus, folder, workers=2)) == expected


@pytest.fixture
def distributed():
    return pytest.importorskip("distributed", reason="needs the extra `dask`")


def test_a_dask_cluster_gives_the_same_numbers_though_a_worker_is_killed(
    lab, tmp_path, distributed
):
    expected, folder = contents(lab.base), tmp_path / "study"
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=2,
        memory_limit=0,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        local_directory=str(tmp_path / "dask"),
    ) as cluster:

        def kill_the_busiest():
            def load(nanny):
                return len(cluster.scheduler.workers[nanny.worker_address].processing)

            busiest = max(cluster.workers.values(), key=load)
            assert load(busiest)
            psutil.Process(busiest.pid).kill()

        reporter = once_there_are_results(folder, kill_the_busiest)
        study = run(lab.corpus, folder, reporter=reporter, scheduler=cluster.scheduler_address)
    assert reporter.acted
    assert contents(study) == expected


def test_a_worker_of_another_version_is_refused_even_if_it_joins_late(
    distributed, tmp_path, monkeypatch
):
    ours, name = executors.own_versions(), "Parsescope"
    with distributed.LocalCluster(
        n_workers=1,
        processes=False,
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        host="127.0.0.1",
        protocol="tcp://",
        scheduler_kwargs={"dashboard": False},
        local_directory=str(tmp_path),
    ) as cluster:
        refusal = rf"worker tcp://127\.0\.0\.1:\d+ has {name} 0\.1 where this command has"
        with executors.on_cluster(None, cluster.scheduler_address) as execute:
            monkeypatch.setitem(ours, name, "0.1")  # The worker is in this process.
            with pytest.raises(ProbingError, match=refusal):
                list(execute([[]]))


def test_the_manuals_dask_commands_listen_on_loopback_alone():
    manual = (APP_ROOT / "docs" / "your-study.md").read_text(encoding="utf-8")
    commands = [line for line in manual.splitlines() if line.startswith("dask ")]
    assert len(commands) == 2
    for command in commands:
        assert "--host 127.0.0.1 --dashboard-address 127.0.0.1:" in command


def test_an_absent_scheduler_gets_one_message(lab, tmp_path, distributed, monkeypatch):
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(ProbingError, match=f"No Dask scheduler answers at '{address}'"):
            run(lab.corpus, tmp_path / "study", ONE_PROBE, scheduler=address)


def test_an_absent_device_is_refused_before_anything_is_written(lab, tmp_path):
    with pytest.raises(ProbingError, match=r"'cuda:99' is not available.*cpu"):
        run(lab.corpus, tmp_path / "study", device="cuda:99")
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_running_out_of_memory_gets_one_message(lab, tmp_path, monkeypatch, library):
    allocate = pytest.importorskip(library).empty
    monkeypatch.setattr(FitProbe, "run", lambda task, bench: allocate(2**58))
    with pytest.raises(ProbingError, match=r"ran out of memory.*fewer --workers"):
        run(lab.corpus, tmp_path / "study", ONE_PROBE)
