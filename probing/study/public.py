"""What other people see of a study: no text of its corpus, and no folder of its machine.

The study's own manifest keeps both, since it must find its model and explain its skips.
"""

import shlex
from itertools import pairwise
from typing import Any

import pandas as pd

from probing.encoders.names import source_of
from probing.hosting import current_permissions
from probing.public_names import public_name, public_revision
from probing.study.catalog import all_studies, origin
from probing.study.owners import may_change
from probing.study.store import Study

WITHHELD_REASON = "The reason stays with the original study, since it may quote the corpus."


def public_manifest(study: Study) -> dict[str, Any]:
    """Return the manifest without the reasons for skips and without this machine's folders.

    Each skip keeps its file and line, by which comparisons tell which sentences were used.
    """
    manifest = study.manifest
    model = {
        "name": public_name(study.model.name),
        "revision": public_revision(study.model.revision),
    }
    skipped = [
        {"file": each["file"], "line": each["line"], "reason": WITHHELD_REASON}
        for each in manifest["skipped"]
    ]
    runs = [run | {"command": _public_command(run["command"])} for run in manifest["runs"]]
    return manifest | {"model": manifest["model"] | model, "skipped": skipped, "runs": runs}


def manifest_for_visitor(study: Study) -> dict[str, Any]:
    """On a shared server, only whoever made a study sees its own manifest."""
    if origin(study) == "shipped" or may_change(study.folder):
        return study.manifest
    return public_manifest(study)


def public_rows(rows: pd.DataFrame) -> pd.DataFrame:
    """Return rows of the results table without the folders of their models."""
    names = {name: public_name(name) for name in rows["model"].unique()}
    return rows.assign(model=rows["model"].map(names))


def message_for_visitor(message: object) -> str:
    """Return the message without the server's folders, even those that offered studies read."""
    asker = current_permissions()
    text = str(message)
    if asker.offered and not asker.may("paths"):
        paths = set()
        for study in all_studies().studies:
            model = study.model
            paths |= {str(study.folder), source_of(model.name)[1], model.reading.tokenizer}
        # The longest goes first, since one path may be the start of another.
        for path in sorted(filter(None, paths), key=len, reverse=True):
            text = text.replace(path, public_name(path))
    return asker.redact(text)


def _public_command(command: str) -> str:
    try:
        words = shlex.split(command)
    except ValueError:  # An opened archive may hold any text here.
        words = command.split()
    public = [_public_word(before, word) for before, word in pairwise(["", *words])]
    return command if public == words else shlex.join(public)


def _public_word(word_before: str, word: str) -> str:
    # A folder's name may hold a comma, so a list of paths cannot safely be taken apart.
    if word_before == "--pairs" and ("/" in word or "\\" in word):
        return "PAIRS"
    return public_name(word)
