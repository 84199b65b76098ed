"""See what language models know of linguistic structure.

The names below load on first use, so that importing the package costs nothing.
"""

from typing import TYPE_CHECKING

from probing.errors import ProbingError

if TYPE_CHECKING:
    from probing.api import (
        Graph,
        ProbedSentence,
        Report,
        compare_studies,
        compare_transfer,
        evaluate,
        open_study,
        probe_sentence,
        probe_sentences,
        read_corpus,
        rewire_sentence,
        run_stimuli,
        run_study,
        surprisal,
    )

__all__ = [
    "Graph",
    "ProbedSentence",
    "ProbingError",
    "Report",
    "compare_studies",
    "compare_transfer",
    "evaluate",
    "open_study",
    "probe_sentence",
    "probe_sentences",
    "read_corpus",
    "rewire_sentence",
    "run_stimuli",
    "run_study",
    "surprisal",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module 'probing' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module("probing.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
