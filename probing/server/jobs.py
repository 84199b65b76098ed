"""Studies that run in a process of their own, so that they outlive the page that started them.

<studies>/<name>/                       the study
<studies>/.jobs/<name>/job.json         what was asked
                      /.owner           the visitor who asked, on a shared server
                      /corpus/          the uploaded files
                      /vectors/         a visitor's vector cache, until the job ends
                      /process.json     the process that was last started
                      /status.json      what that process last said
                      /log.txt
"""

import json
import math
import os
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import psutil
from huggingface_hub import try_to_load_from_cache

from probing import storage
from probing.corpus import named
from probing.corpus.named import NAMED_CORPORA
from probing.encoders.checkpoint import usual_revision
from probing.encoders.downloads import needs_download
from probing.encoders.names import DEFAULT_MODEL, full_name, names_a_path, source_of, split_name
from probing.errors import ProbingError
from probing.findings.names import model_title
from probing.folders import studies_folder
from probing.hosting import current_permissions
from probing.private_models import check_public, not_for_visitors
from probing.server.uploads import Upload, store_uploads
from probing.storage import cannot_write, write_whole
from probing.study.catalog import all_studies, check_name, taken_names
from probing.study.owners import JOBS, check_may_change, claim, has_owner, may_see, pass_on
from probing.study.settings import Settings
from probing.study.store import Study, holds_study
from probing.study.writer import delete_folder
from probing.validation import read_json, record

_VERSION = 1
# Windows has no sessions. CREATE_NO_WINDOW and CREATE_NEW_PROCESS_GROUP keep the server's Ctrl-C,
# and the closing of its console, from a job and its workers.
_OWN_CONSOLE = 0x08000000 | 0x00000200
# Held while a process starts, when its job would look stopped to another tab.
_starting = threading.RLock()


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

    def __post_init__(self) -> None:
        if not (0 <= self.share <= 1 and 0 <= (self.seconds_left or 0) < math.inf):
            raise ValueError("the progress is out of range")


@dataclass
class _Asked:
    corpus: str
    model: str
    settings: Settings


@dataclass
class _Process:
    pid: int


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
    def vectors_folder(self) -> Path:
        """A visitor's job has a cache of its own, which counts in the quota and goes with it."""
        return self.folder / "vectors"

    @property
    def has_begun(self) -> bool:
        """Whether any work is stored. A job that was refused at its start has none."""
        return holds_study(self.study_folder)

    def drop_vectors(self) -> None:
        """Delete the job's vectors. No result is lost, and a resumed job computes them again."""
        shutil.rmtree(self.vectors_folder, ignore_errors=True)

    @property
    def asked(self) -> dict[str, Any]:
        """Return the job's `corpus`, `model` and `settings`, or nothing if job.json is damaged.

        The corpus is a name, or a path inside `folder`.
        """
        return read_json(self.folder / "job.json", _Asked) or {}

    def status(self) -> JobStatus:
        path = self.folder / "status.json"
        with _starting:
            # The process is looked at first, since it may finish between the two looks.
            alive = self._process() is not None
            stored = read_json(path, JobStatus)
        status = record(JobStatus, stored or {})
        if stored is None and path.exists():
            status.notices.append("The job's status.json is damaged. Resuming writes it again.")
        if status.state == "running" and not alive:
            status.state = "stopped"
        if status.state != "running" and self._study_is_finished():
            status.state = "finished"  # killed at the last moment, or completed by the command
        elif status.state == "finished":
            status.state = "stopped"  # its folder was deleted by hand
        if status.state in ("stopped", "failed") and not self.asked:
            status.state, status.error = "failed", self._cannot_resume()
        return status

    def set_status(self, status: JobStatus) -> None:
        write_whole(self.folder / "status.json", json.dumps(asdict(status)))

    def resume(self) -> None:
        """Start the process, unless it is running. Finished work is not done again."""
        check_may_change(self.folder)
        with _starting:
            if self.status().state in ("running", "finished"):
                return
            asked = self.asked
            if not asked:
                raise ProbingError(self._cannot_resume())
            _check_may_run(asked["corpus"], asked["model"])
            self.cancel()  # a process that has reported its failure may not have left yet
            _drop_idle_vectors(but=self)
            self.set_status(JobStatus())
            child = self._launch()
            threading.Thread(target=child.wait, daemon=True).start()  # or it would stay a zombie
            try:
                write_whole(self.folder / "process.json", json.dumps({"pid": child.pid}))
            except ProbingError:
                child.kill()  # nothing could find it to cancel it
                raise
            # For a moment a new process shows no command line, and so cannot be recognised.
            deadline = time.monotonic() + 5
            while not self._process() and child.returncode is None and time.monotonic() < deadline:
                time.sleep(0.01)

    def cancel(self) -> None:
        """Kill the job's process, whose workers end with it.

        A study is whole at every moment, so the process needs no warning.
        """
        check_may_change(self.folder)
        process = self._process()
        if process:
            with suppress(psutil.Error):
                process.kill()
                process.wait(timeout=5)

    def discard(self) -> None:
        """Forget the job and its uploads. An unfinished study goes too; a finished one stays."""
        self.cancel()
        try:
            if self._study_is_finished():
                pass_on(self.folder, self.study_folder)
            elif self.study_folder.exists():
                delete_folder(self.study_folder)
        except OSError as error:
            raise cannot_write(self.study_folder, error) from error
        shutil.rmtree(self.folder, ignore_errors=True)

    def _launch(self) -> subprocess.Popen[bytes]:
        # From a checkout that is not installed, the child must be told where the package is.
        paths = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
        if not current_permissions().may("downloads") and not needs_download(self.asked["model"]):
            env["HF_HUB_OFFLINE"] = "1"  # or a new study would fetch the model's newest weights
        if has_owner(self.folder):
            env["PROBING_CACHE"] = str(self.vectors_folder)
        try:
            with (self.folder / "log.txt").open("wb") as log:
                return subprocess.Popen(
                    # -P: a random.py in the working folder must not stand in for the library's.
                    [sys.executable, "-P", "-m", "probing.server.job_process", str(self.folder)],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=env,
                    start_new_session=True,
                    creationflags=_OWN_CONSOLE if storage.ON_WINDOWS else 0,
                )
        except OSError as error:
            raise cannot_write(self.folder / "log.txt", error) from error

    def _study_is_finished(self) -> bool:
        try:
            return Study(self.study_folder).finished
        except ProbingError:
            return False

    def _process(self) -> psutil.Process | None:
        stored = read_json(self.folder / "process.json", _Process)
        if not stored:
            return None
        with suppress(ValueError, OverflowError, psutil.Error):
            process = psutil.Process(stored["pid"])
            # After a restart the number may belong to another program.
            if str(self.folder) in process.cmdline():
                return process
        return None

    def _cannot_resume(self) -> str:
        return (
            f"job.json of the study {self.name} is damaged, so it cannot go on. Discard the "
            "study, and start it again."
        )


def list_jobs() -> list[Job]:
    """Return the jobs that the asker may see, the newest first."""
    return [job for job in _all_jobs() if may_see(job.folder, job.asked.get("model", ""))]


def may_use_model(model: str) -> bool:
    """Tell whether the asker may have the model downloaded, or it needs no download."""
    if current_permissions().may("downloads"):
        return True
    return source_of(full_name(model)) == ("", DEFAULT_MODEL) or not needs_download(model)


def start_job(name: str, corpus: str | Sequence[Upload], model: str, settings: Settings) -> Job:
    """Start a study in a process of its own, and return its job.

    `corpus` is a named corpus, or uploaded files: one, or one for each split.
    """
    current_permissions().require("studies")
    name = check_name(name)
    if not model.strip():
        raise ProbingError("Name a model, such as google-bert/bert-base-uncased.")
    if isinstance(corpus, str) and corpus not in NAMED_CORPORA:
        raise ProbingError(f"Upload a corpus, or choose one of: {', '.join(NAMED_CORPORA)}.")
    job = Job(studies_folder() / JOBS / name)
    with _starting:
        _check_may_run(corpus if isinstance(corpus, str) else None, model)
        check_layers(settings, model, _last_layer_on_disk(model))
        if name.lower() in taken_names():
            raise ProbingError(f"There is already a study called {name}. Choose another name.")
        shutil.rmtree(job.folder, ignore_errors=True)  # left by a start that failed halfway
        _drop_idle_vectors(but=job)
        uploads = () if isinstance(corpus, str) else corpus
        claim(job.folder, sum(len(upload.data) for upload in uploads))
        if not isinstance(corpus, str):
            corpus = store_uploads(corpus, job.folder / "corpus").relative_to(job.folder).as_posix()
        # In full, since the server may resume it from another working folder.
        asked = {"corpus": corpus, "model": full_name(model), "settings": asdict(settings)}
        write_whole(job.folder / "job.json", json.dumps({"version": _VERSION, **asked}))
        job.resume()
    return job


def check_layers(settings: Settings, model: str, last_layer: int | None) -> None:
    """Refuse a layer that the model lacks. If its last is unknown, the study checks for itself."""
    if last_layer is None:
        return
    for layer in settings.layers:
        if layer > last_layer:
            raise ProbingError(
                f"{model_title(model)} has no layer {layer}. Choose from 0 (the embeddings) to "
                f"{last_layer}."
            )


def _last_layer_on_disk(model: str) -> int | None:
    """Read a model's depth from its configuration, with no download and no model library."""
    prefix, source = split_name(full_name(model))
    if prefix:
        return None
    try:
        file = str(Path(source, "config.json"))
        if not Path(source).is_absolute():
            cached = try_to_load_from_cache(source, "config.json", revision=usual_revision(source))
            if not isinstance(cached, str):
                return None
            file = cached
        config = json.loads(Path(file).read_bytes())
        depth = config.get("num_hidden_layers", config.get("n_layer"))
    except (OSError, ValueError, AttributeError):  # It is absent or damaged, as the study will say.
        return None
    return depth if isinstance(depth, int) else None


def _check_may_run(corpus: str | None, model: str) -> None:
    asker = current_permissions()
    if names_a_path(model):
        asker.require("paths")
    if corpus in named.NAMED_CORPORA and not named.is_on_disk(str(corpus)):
        asker.require("downloads")
    if not may_use_model(model):
        raise not_for_visitors(model)
    if not _is_offered(model):
        check_public(model)
    if asker.shared and any(job.status().state == "running" for job in _all_jobs()):
        raise ProbingError(
            "A shared server runs one study at a time, since a study takes every core, and one is "
            "running now. Try again when it has finished."
        )


def _is_offered(model: str) -> bool:
    """Whether the host has offered a study of this model to everyone."""
    offered = current_permissions().offered
    studies = all_studies().studies if offered else []
    return any(study.name in offered and study.model.name == full_name(model) for study in studies)


def _drop_idle_vectors(but: Job) -> None:
    """Jobs that were cancelled and then forgotten would fill the quota with their caches."""
    for job in _all_jobs():
        if job != but and job.vectors_folder.exists() and job.status().state != "running":
            job.drop_vectors()


def _all_jobs() -> list[Job]:
    started = {}
    for path in (studies_folder() / JOBS).glob("*/job.json"):
        with suppress(FileNotFoundError):  # another tab has just discarded it
            started[Job(path.parent)] = path.stat().st_mtime
    return sorted(started, key=started.__getitem__, reverse=True)
