"""Writing into a user's folder, where only our own unchanged files may be replaced.

A hidden record in the folder holds the SHA-256 of each file that we wrote there.
"""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from probing.errors import ProbingError
from probing.storage import as_bytes, cannot_write, file_sha256, write_whole
from probing.validation import read_json

RECORD = ".parsescope-files.json"
_MOST_NAMED = 5


class OutputFolder:
    """A user's folder, in which writing replaces no input and none of the user's own files.

    `inputs` holds the `os.stat` of each file that was read, which identifies the file under any
    name or link.
    """

    def __init__(self, folder: Path, inputs: Sequence[os.stat_result] = ()) -> None:
        self.folder = folder
        self._inputs = inputs
        self._record: dict[str, list[str]] | None = read_json(folder / RECORD, dict[str, list[str]])

    def holds_only_ours(self) -> bool:
        """Whether any file at all could be written directly into the folder."""
        try:
            names = [path.name for path in self.folder.iterdir() if path.name != RECORD]
            return self._has_usable_record() and all(map(self._may_replace, names))
        except FileNotFoundError:
            return not self.folder.is_symlink()
        except OSError:
            return False

    def check(self, files: Mapping[str, str | bytes]) -> None:
        """Refuse unless every one of the files can be written with nothing lost."""
        try:
            for name in files:
                self._check_folders_above(name)
                if self._is_input(name):
                    raise ProbingError(
                        f"{self.folder / name} is the input, and would be overwritten, so nothing "
                        "was written. Choose another folder."
                    )
            in_the_way = [name for name in files if not self._may_replace(name, files[name])]
            if not self._has_usable_record():
                in_the_way.append(RECORD)
        except OSError as error:
            raise cannot_write(self.folder, error) from error
        if in_the_way:
            raise self._refusal(in_the_way)

    def write(self, files: Mapping[str, str | bytes]) -> list[Path]:
        """Write all the files, or refuse before the first. Their names are relative paths."""
        self.check(files)
        record = dict(self._record or {})
        for name, content in files.items():
            # The record goes first and keeps the sum of the file that is there, so that a run
            # that is stopped halfway leaves only files that the next run knows.
            path = self.folder / name
            sums = {_sha256(content)}
            if path.exists():
                sums.add(file_sha256(path))
            record[name] = sorted(sums)
        write_whole(self.folder / RECORD, json.dumps(record, indent=1) + "\n")
        self._record = record
        for name, content in files.items():
            write_whole(self.folder / name, content)
        return [self.folder / name for name in files]

    def _may_replace(self, name: str, content: str | bytes | None = None) -> bool:
        """Whether the place is free, or holds what we wrote or are about to write."""
        path = self.folder / name
        if not os.path.lexists(path):
            return True
        if path.is_symlink() or not path.is_file() or self._is_input(name):
            return False
        known = set((self._record or {}).get(name, ()))
        if content is not None:
            known.add(_sha256(content))
        return bool(known) and file_sha256(path) in known

    def _is_input(self, name: str) -> bool:
        path = self.folder / name
        return path.exists() and any(os.path.samestat(path.stat(), one) for one in self._inputs)

    def _has_usable_record(self) -> bool:
        return self._record is not None or not os.path.lexists(self.folder / RECORD)

    def _check_folders_above(self, name: str) -> None:
        for inner in Path(name).parents:
            above = self.folder / inner
            if os.path.lexists(above) and not above.is_dir():
                raise ProbingError(
                    f"Cannot write into {above}: it is not a folder. Choose another folder."
                )

    def _refusal(self, names: Sequence[str]) -> ProbingError:
        listed = ", ".join(names[:_MOST_NAMED])
        if len(names) > _MOST_NAMED:
            listed += f" and {len(names) - _MOST_NAMED:,} more"
        return ProbingError(
            f"Nothing was written, since it would replace files in {self.folder} that are yours or "
            f"were changed: {listed}. Choose another folder, or move them away."
        )


def _sha256(content: str | bytes) -> str:
    return hashlib.sha256(as_bytes(content)).hexdigest()
