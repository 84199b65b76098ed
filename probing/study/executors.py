"""Where tasks run: in this process, in one process a core, or on a Dask cluster.

Every task computes on one thread, so its numbers do not depend on where or beside what it ran.
"""

import gc
import hashlib
import os
import pickle
import re
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, as_completed
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from itertools import filterfalse
from pathlib import Path
from typing import Any

import psutil

from probing.birdseye.doubts import CONSTANT_VECTORS, join_doubts
from probing.collector import collector_paused
from probing.errors import ProbingError, shorten
from probing.study.tasks.task import Outcome, Task
from probing.study.tasks.workbench import Workbench

Job = Sequence[Task]  # tasks that run together
Execute = Callable[[Sequence[Job]], Iterator[tuple[Job, list[Outcome]]]]

OUT_OF_MEMORY = (
    "The study ran out of memory. Close other programs, or ask for fewer sentences (--sentences, "
    "or fewer --workers, in a command), and run it again; finished work is kept."
)
_CONNECT_SECONDS = 10
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1")
_QUIET = {"HF_HUB_DISABLE_PROGRESS_BARS": "1", "TOKENIZERS_PARALLELISM": "false"}
# glibc would hand each large tensor back to the system, and pay a tenth of the time in page faults.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
# A worker keeps a model or a layer between jobs, which loky would take for a leak and restart it.
_NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15"}
_worker_bench: Workbench
_LIBRARIES = ("torch", "numpy", "scipy", "transformers", "tokenizers", "gensim", "networkx")
_PACKAGE = Path(__file__).resolve().parent.parent
SAME_EVERYWHERE = (
    "Install the same versions on the scheduler and on every worker, restart them, and run the "
    "same command again; finished work is kept."
)


def run_job(job: Job, bench: Workbench) -> list[Outcome]:
    """Run a job's tasks on one thread, and report a lack of memory as a ProbingError."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        return [_flagged(outcome, bench) for outcome in type(job[0]).run_together(job, bench)]
    except (MemoryError, RuntimeError) as error:
        # On the CPU, torch says so only in the words of a RuntimeError.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or re.search(
            "can't allocate memory|not enough memory|out of memory", str(error)
        ):
            raise ProbingError(OUT_OF_MEMORY) from error
        raise
    finally:
        torch.set_num_threads(threads)


def _flagged(outcome: Outcome, bench: Workbench) -> Outcome:
    """Flag the rows of the layers whose word vectors are constant.

    Where all words are alike, ties are broken by position, which alone finds some edges.
    """
    rows = [
        row._replace(flag=join_doubts(row.flag, CONSTANT_VECTORS))
        if row.layer in bench.constant_layers
        else row
        for row in outcome.rows
    ]
    return Outcome(rows, outcome.files)


def default_workers(bench: Workbench, seconds: float, weight_bytes: int) -> int:
    """Return how many workers to start: one for each core, as far as memory allows.

    Starting a worker takes seconds, so small jobs get few.
    """
    import loky

    if bench.device != "cpu":
        return 1
    room = psutil.virtual_memory().available // (1_500_000_000 + weight_bytes)
    return max(1, min(loky.cpu_count(), room, int(seconds / 15)))


@contextmanager
def in_this_process(bench: Workbench) -> Iterator[Execute]:
    yield lambda jobs: ((job, run_job(job, bench)) for job in jobs)


@contextmanager
def in_processes(bench: Workbench, workers: int) -> Iterator[Execute]:
    # Unlike multiprocessing, loky does not run the user's script again in each worker.
    from loky import ProcessPoolExecutor

    # The bench is packed once, so that the workers unpack it side by side and not one by one.
    with collector_paused():
        packed = pickle.dumps(bench)
    pool = ProcessPoolExecutor(
        workers,
        initializer=_start_worker,
        initargs=(packed, os.getpid()),
        env=_ONE_THREAD | _QUIET | _KEEP_FREED_MEMORY | _NO_RESTARTS,
    )

    def stays(job: Job) -> bool:
        """One process holds the GPU: a copy of the model for each core would not fit there."""
        return job[0].RUNS_MODEL and bench.model_device != "cpu"

    def execute(jobs: Sequence[Job]) -> Iterator[tuple[Job, list[Outcome]]]:
        futures = {pool.submit(_run_in_worker, job): job for job in filterfalse(stays, jobs)}
        yield from ((job, run_job(job, bench)) for job in filter(stays, jobs))
        for future in as_completed(futures):
            yield futures.pop(future), future.result()

    try:
        yield execute
    except BrokenExecutor as error:
        raise ProbingError(
            "A worker process died, most often for lack of memory. Run the study again; finished "
            "work is kept. If it repeats, use less memory (--workers 1 in a command)."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(packed: bytes, parent: int) -> None:
    global _worker_bench
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle

    def end_with_parent() -> None:
        while os.getppid() == first_parent and psutil.pid_exists(parent):
            time.sleep(0.5)
        os._exit(1)

    first_parent = os.getppid()
    threading.Thread(target=end_with_parent, daemon=True).start()
    with collector_paused():
        _worker_bench = pickle.loads(packed)
        gc.freeze()


def _run_in_worker(job: Job) -> list[Outcome]:
    return run_job(job, _worker_bench)


@contextmanager
def on_cluster(bench: Workbench, address: str) -> Iterator[Execute]:
    try:
        import distributed
    except ImportError as error:
        raise ProbingError(
            "--scheduler needs Dask. Install it with `pip install distributed`, which is "
            "Parsescope's extra `dask`."
        ) from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ProbingError(
            f"No Dask scheduler answers at {shorten(address, 100)}. Start one with "
            "`dask scheduler --host 127.0.0.1 --dashboard-address 127.0.0.1:8787`, or leave out "
            "--scheduler to run on this machine."
        ) from error

    versions = dict(own_versions())

    def execute(jobs: Sequence[Job]) -> Iterator[tuple[Job, list[Outcome]]]:
        futures = {
            client.submit(_run_checked, versions, job, shared, pure=False, priority=-place): job
            for place, job in enumerate(jobs)
        }
        for future in distributed.as_completed(futures, loop=client.loop):
            if future.status == "error":  # A worker that joined late may lack our code.
                _check_workers(client, versions)
            yield futures.pop(future), future.result()

    try:
        _check_workers(client, versions)
        # The bench is submitted, not scattered, so the scheduler can remake it if a worker is lost.
        shared = client.submit(_same, bench, pure=False)
        fault = shared.exception()
        if fault:
            raise _cannot_run("The cluster", fault)
        yield execute
    except (distributed.KilledWorker, distributed.CancelledError) as error:
        raise ProbingError(
            "The cluster lost its scheduler, or one task killed several workers. See its logs, "
            "then run the same command again; finished work is kept."
        ) from error
    finally:
        client.close()


def _check_workers(client: Any, versions: dict[str, str]) -> None:
    """Refuse the cluster if any worker that it has now differs from this process."""
    for worker, found in client.run(own_versions, on_error="return").items():
        if isinstance(found, Exception):
            raise _cannot_run(f"The worker {worker}", found)
        check_versions(versions, found, worker)


def _cannot_run(who: str, fault: BaseException) -> ProbingError:
    return ProbingError(
        f"{who} cannot run this version of Parsescope ({shorten(str(fault), 200)}). "
        + SAME_EVERYWHERE
    )


def _run_checked(versions: dict[str, str], job: Job, bench: Workbench) -> list[Outcome]:
    """Each job checks again, since a worker may join the cluster at any time."""
    from distributed import get_worker

    check_versions(versions, own_versions(), get_worker().address)
    return run_job(job, bench)


def _same(bench: Workbench) -> Workbench:
    return bench


@cache
def own_versions() -> dict[str, str]:
    """Return this process's versions of Parsescope and of the libraries that compute.

    Parsescope is known by a digest of its code, since checkouts share a version number.
    """
    code = hashlib.sha256()
    for name in sorted(path.relative_to(_PACKAGE).as_posix() for path in _PACKAGE.rglob("*.py")):
        if not name.startswith(("_app/", ".")) and "/." not in name:  # A wheel has the pages too.
            code.update((_PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    # What follows the plus in 2.13.0+cpu names a build for some hardware, which may differ.
    libraries = {name: version(name).partition("+")[0] for name in _LIBRARIES}
    return {"Parsescope": f"code {code.hexdigest()[:8]}", **libraries}


def check_versions(expected: dict[str, str], found: dict[str, str], worker: str) -> None:
    """Refuse a worker whose versions, `found`, are not those of the command."""
    differences = [
        f"{name} {found.get(name, 'missing')} where this command has {wanted}"
        for name, wanted in expected.items()
        if found.get(name) != wanted
    ]
    if differences:
        raise ProbingError(
            f"The worker {worker} has {', and '.join(differences)}, so its numbers could differ. "
            + SAME_EVERYWHERE
        )
