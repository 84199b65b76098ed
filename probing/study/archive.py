"""A study as one zip file, to send and to open elsewhere."""

import io
import re
import tempfile
import zipfile
import zlib
from itertools import count
from pathlib import Path

from probing.errors import ProbingError, shorten
from probing.folders import studies_folder
from probing.storage import cannot_write, write_whole
from probing.structural.probe import PROBE_KINDS
from probing.study.catalog import check_name, taken_names
from probing.study.store import MANIFEST, Study

# Nothing else is packed or unpacked, so no entry can lead out of the study's folder.
_STUDY_FILE = re.compile(
    r"manifest\.json|results\.csv|splits\.json|(probes|scores)/[0-9]+/[a-z]+-[0-9]+\.safetensors"
)
_LITTER = re.compile(r"__MACOSX/.*|(.*/)?(\.[^/]*|Thumbs\.db)|.*/")
_MOST_UNPACKED_BYTES = 500_000_000
_WAY_OUT = "Download the study again from the Parsescope that ran it."


def pack(study: Study) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(study.folder.rglob("*")):
            if _STUDY_FILE.fullmatch(inside := path.relative_to(study.folder).as_posix()):
                archive.write(path, f"{study.name}/{inside}")
    return buffer.getvalue()


def unpack(data: bytes) -> Study:
    """Check the archive whole, then add it to the user's studies, under a new name if need be."""
    name, files = _read(data)
    home = studies_folder()
    try:
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home, prefix=".") as scratch:
            for inside, content in files.items():
                write_whole(Path(scratch, name, inside), content)
            _check_whole(Study(Path(scratch, name)))
            taken = taken_names()
            names = (f"{name}-{number}" if number > 1 else name for number in count(1))
            folder = home / next(each for each in names if each.lower() not in taken)
            Path(scratch, name).rename(folder)
    except OSError as error:
        raise cannot_write(home, error) from error
    return Study(folder)


def _read(data: bytes) -> tuple[str, dict[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [e for e in archive.infolist() if not _LITTER.fullmatch(e.filename)]
            roots = [
                e.filename.removesuffix(MANIFEST)
                for e in entries
                if Path(e.filename).name == MANIFEST
            ]
            if len(roots) != 1:
                raise ProbingError(
                    f"This archive is not one Parsescope study: it needs exactly one {MANIFEST}. {_WAY_OUT}"
                )
            if sum(entry.file_size for entry in entries) > _MOST_UNPACKED_BYTES:
                raise ProbingError(
                    f"This archive unpacks to over 500 MB, which no study does. {_WAY_OUT}"
                )
            files = {}
            for entry in entries:
                inside = entry.filename.removeprefix(roots[0])
                if not _STUDY_FILE.fullmatch(inside):
                    raise ProbingError(
                        f"This archive holds {shorten(entry.filename, 80)}, which is no part of a "
                        f"Parsescope study. {_WAY_OUT}"
                    )
                files[inside] = archive.read(entry)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise ProbingError(f"This file is damaged, or is not a zip archive. {_WAY_OUT}") from error
    try:
        return check_name(Path(roots[0]).name), files
    except ProbingError:
        return "opened-study", files


def _check_whole(study: Study) -> None:
    if not study.finished:
        raise ProbingError(
            "The study in this archive is unfinished. Finish it where it was started."
        )
    if study.results.empty:
        raise ProbingError(f"The study in this archive has no results. {_WAY_OUT}")
    study.splits()
    for kind in PROBE_KINDS:
        if sentences := study.probe_sentences(kind):
            study.sentence_scores("linear", 0, sentences)
            for layer in study.probes(kind):
                study.sentence_scores(kind, layer, sentences)
