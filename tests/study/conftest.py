from tests.study.support import command, home, idle_jobs, lab

__all__ = ["command", "home", "idle_jobs", "lab"]
