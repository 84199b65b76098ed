"""The process behind a job: runs the study, and writes its progress where the page can read it."""

import sys
import time
from pathlib import Path

from probing.corpus.named import NAMED_CORPORA
from probing.errors import ProbingError
from probing.server.jobs import Job, JobStatus
from probing.study.executors import OUT_OF_MEMORY
from probing.study.owners import has_owner, visitors_folders
from probing.study.progress import Plan, Reporter
from probing.study.quota import check_quota
from probing.study.request import StudyRequest
from probing.study.settings import Settings
from probing.validation import record

_SECONDS_BETWEEN_QUOTA_CHECKS = 5


class _StatusReporter(Reporter):
    def __init__(self, job: Job) -> None:
        self.job = job
        self.status = JobStatus()
        self._next_quota_check = 0.0

    def notice(self, text: str) -> None:
        self.status.notices.append(text)
        self.job.set_status(self.status)

    def plan(self, plan: Plan) -> None:
        self.status.plan = plan.lines()
        if plan.tasks_left:
            self._check_quota(plan.cache_bytes + plan.study_bytes)
        self.job.set_status(self.status)

    def download(self, name: str, done: int, total: int) -> None:
        self.progress(f"Downloading {name}", done / total if total else 0, None)

    def progress(self, stage: str, share: float, seconds_left: float | None) -> None:
        self.status.stage = stage
        self.status.share = share
        self.status.seconds_left = seconds_left
        self.job.set_status(self.status)
        if time.monotonic() >= self._next_quota_check:  # The plan's sizes are only estimates.
            self._check_quota()

    def _check_quota(self, more_bytes: int = 0) -> None:
        if has_owner(self.job.folder):
            check_quota(visitors_folders(), more_bytes)
        self._next_quota_check = time.monotonic() + _SECONDS_BETWEEN_QUOTA_CHECKS


def run_job(job: Job) -> None:
    reporter = _StatusReporter(job)
    asked = job.asked
    status = reporter.status
    try:
        reporter.progress("Reading the corpus and the model", 0, None)
        corpus = asked["corpus"]
        if corpus not in NAMED_CORPORA:
            corpus = job.folder / corpus
        settings = record(Settings, asked["settings"])
        StudyRequest(corpus, asked["model"], job.study_folder, settings).run(reporter)
        status.state, status.share = "finished", 1.0
    except ProbingError as error:
        status.state, status.error = "failed", str(error)
    except MemoryError:
        status.state, status.error = "failed", OUT_OF_MEMORY
    except Exception as error:
        status.state = "failed"
        status.error = f"The study stopped on {type(error).__name__}. See {job.folder / 'log.txt'}."
        raise
    finally:
        job.drop_vectors()
        job.set_status(status)


if __name__ == "__main__":
    run_job(Job(Path(sys.argv[1])))
