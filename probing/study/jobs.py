"""Studies that run in a process of their own, so that they outlive the page that started them.

<studies>/<name>/                       the study
<studies>/.jobs/<name>/job.json         what was asked
                      /corpus/          the uploaded files
                      /process.json     the process that was last started
                      /status.json      what that process last said
                      /log.txt
"""

import json
import os
import re
import shutil
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import psutil

import probing
from probing.corpus.named import NAMED_CORPORA
from probing.errors import ProbingError, shorten
from probing.folders import studies_folder
from probing.storage import write_whole
from probing.study.catalog import check_name, taken_names
from probing.study.settings import Settings

_VERSION = 1
_starting = threading.Lock()


@dataclass
class JobStatus:
    # `stopped` is cancelled or killed. It and `failed` can be resumed.
    state: Literal["running", "finished", "stopped", "failed"] = "running"
    stage: str = "Starting"
    share: float = 0.0
    seconds_left: float | None = None
    plan: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    error: str = ""


@dataclass(frozen=True)
class Job:
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def study_folder(self) -> Path:
        return self.folder.parent.parent / self.name

    @property
    def asked(self) -> dict[str, Any]:
        """`corpus` (a name, or a path inside `folder`), `model` and `settings`."""
        return self._read("job.json")

    def status(self) -> JobStatus:
        alive = self._process() is not None  # first: it may finish between the two looks
        status = JobStatus(**self._read("status.json"))
        if status.state == "running" and not alive:
            status.state = "stopped"
        return status

    def set_status(self, status: JobStatus) -> None:
        write_whole(self.folder / "status.json", json.dumps(asdict(status)))

    def resume(self) -> None:
        """Start the process, unless it is running. Finished work is not done again."""
        with _starting:
            if self._process():
                return
            self.set_status(JobStatus())
            # From a checkout that is not installed, the child must be told where the package is.
            paths = [str(Path(probing.__file__).parent.parent), os.environ.get("PYTHONPATH", "")]
            with (self.folder / "log.txt").open("wb") as log:
                child = subprocess.Popen(
                    [sys.executable, "-m", "probing.study.job_process", str(self.folder)],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))},
                    start_new_session=True,
                )
            write_whole(self.folder / "process.json", json.dumps({"pid": child.pid}))
            threading.Thread(target=child.wait, daemon=True).start()  # or it would stay a zombie

    def cancel(self) -> None:
        """A study is whole at every moment, so it needs no warning. Its workers end with it."""
        if process := self._process():
            with suppress(psutil.Error):
                process.kill()
                process.wait(timeout=5)

    def discard(self) -> None:
        """Forget the job and its uploaded files. An unfinished study goes too; a finished one stays."""
        self.cancel()
        if self.status().state != "finished":
            shutil.rmtree(self.study_folder, ignore_errors=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def _process(self) -> psutil.Process | None:
        with suppress(KeyError, psutil.Error):
            process = psutil.Process(self._read("process.json")["pid"])
            # After a restart the number may belong to another program.
            if str(self.folder) in process.cmdline():
                return process
        return None

    def _read(self, name: str) -> dict[str, Any]:
        try:
            return json.loads((self.folder / name).read_bytes())
        except (OSError, ValueError):
            return {}


def list_jobs() -> list[Job]:
    """The newest first."""
    asked = sorted(_jobs_folder().glob("*/job.json"), key=lambda path: -path.stat().st_mtime)
    return [Job(path.parent) for path in asked]


def start_job(name: str, corpus: str | Mapping[str, bytes], model: str, settings: Settings) -> Job:
    """`corpus` is a named corpus, or uploaded files by name: one, or one for each split."""
    name = check_name(name)
    if name.lower() in taken_names() | {job.name.lower() for job in list_jobs()}:
        raise ProbingError(f"There is already a study called {name}. Choose another name.")
    if not model.strip():
        raise ProbingError("Name a model, such as google-bert/bert-base-uncased.")
    if not corpus or (isinstance(corpus, str) and corpus not in NAMED_CORPORA):
        raise ProbingError(f"Upload a corpus, or choose one of: {', '.join(NAMED_CORPORA)}.")
    job = Job(_jobs_folder() / name)
    source = corpus if isinstance(corpus, str) else _store_uploads(job, corpus)
    asked = {
        "version": _VERSION,
        "corpus": source,
        "model": model.strip(),
        "settings": asdict(settings),
    }
    write_whole(job.folder / "job.json", json.dumps(asked))
    job.resume()
    return job


def _store_uploads(job: Job, files: Mapping[str, bytes]) -> str:
    from probing.study.source import split_of_file

    safe = {
        re.sub(r"[^\w.-]", "_", name).lstrip(".")[-100:] or "corpus": data
        for name, data in files.items()
    }
    if len(safe) < len(files):
        raise ProbingError("Two of the files have nearly the same name. Rename one.")
    if len(safe) > 1 and (unplaced := [name for name in safe if not split_of_file(Path(name))]):
        raise ProbingError(
            f"{shorten(unplaced[0])} does not say which split it is. With several files, name them "
            "like train.conllu, dev.conllu and test.conllu; or upload one file, to be split by seed."
        )
    # The folder's name becomes the corpus's.
    common = re.sub(r"[-_.]*(ud)?[-_.]*$", "", os.path.commonprefix(list(safe)))
    folder = f"corpus/{common or 'uploaded'}" if len(safe) > 1 else "corpus"
    shutil.rmtree(job.folder, ignore_errors=True)  # left by a start that failed halfway
    for name, data in safe.items():
        write_whole(job.folder / folder / name, data)
    return folder if len(safe) > 1 else f"{folder}/{next(iter(safe))}"


def _jobs_folder() -> Path:
    return studies_folder() / ".jobs"
