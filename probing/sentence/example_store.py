"""Results that were computed beforehand and shipped, so that a page opens with no model.

Each kind of result has an `ExampleStore`, which is one file in assets/examples. To add a kind, make
a store, and list it in tools/examples.py with the function that computes its examples.
"""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from probing.errors import ProbingError
from probing.folders import ASSETS
from probing.storage import digest, write_whole

FOLDER = ASSETS / "examples"


@dataclass(frozen=True)
class StoredExample:
    """One result. All visitors share it, so do not change it."""

    key: str  # from `example_key`
    fields: dict[str, Any]  # whatever JSON can hold
    arrays: dict[str, np.ndarray] = field(default_factory=dict)


def example_key(*inputs: object) -> str:
    """Name a result by all that it was computed from, such as the probes' key and the words.

    Once an input changes, the stored result is no longer found, so a stale one is never shown.
    """
    return digest(inputs)


def missing_example(what: str) -> ProbingError:
    """Return the error for a page that shows only stored results, and did not find one."""
    return ProbingError(
        f"The stored {what} is missing, or is of other probes. Run `python -m tools.examples` or "
        "install Parsescope again, and restart the dashboard."
    )


class ExampleStore:
    """A file of results. Raise `version` when the meaning of their fields or arrays changes."""

    def __init__(self, path: Path, version: int) -> None:
        self.path = path
        self.version = version

    def find(self, key: str) -> StoredExample | None:
        return self._examples.get(key)

    def write(self, examples: Iterable[StoredExample]) -> None:
        """Replace the file. A process that has read the old one goes on using that."""
        fields, arrays = {}, {}
        for example in examples:
            fields[example.key] = example.fields
            for name, array in example.arrays.items():
                arrays[f"{example.key}/{name}"] = np.ascontiguousarray(array)
        index = json.dumps({"version": self.version, "fields": fields}, separators=(",", ":"))
        write_whole(self.path, save(arrays, {"index": index}))

    @cached_property
    def _examples(self) -> dict[str, StoredExample]:
        """Read the file. A missing, damaged or outdated one holds nothing, so examples run live."""
        try:
            with safe_open(self.path, framework="np") as file:
                index = json.loads(file.metadata()["index"])
                if index["version"] != self.version:
                    return {}
                examples = {key: StoredExample(key, own) for key, own in index["fields"].items()}
                stored_names = file.keys()
                for stored_name in stored_names:
                    key, name = stored_name.split("/", 1)
                    examples[key].arrays[name] = file.get_tensor(stored_name)
                return examples
        except (OSError, SafetensorError, KeyError, TypeError, ValueError):
            return {}
