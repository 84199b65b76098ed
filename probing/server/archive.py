"""A study as one zip file, to send and to open elsewhere."""

import io
import json
import lzma
import re
import struct
import tempfile
import zipfile
import zlib
from pathlib import Path

from probing.encoders.names import names_a_path
from probing.errors import ProbingError, shorten
from probing.findings.summary import summarise
from probing.folders import studies_folder
from probing.hosting import current_permissions
from probing.storage import as_bytes, cannot_write, when_free, write_whole
from probing.structural.probe import public_probe_file
from probing.study.catalog import free_name
from probing.study.owners import claim
from probing.study.public import public_manifest
from probing.study.store import MANIFEST, RESULTS, DamagedFile, Study
from probing.study.word_files import file_stem
from probing.study.word_results import properties_of, word_sentences

# Nothing else is packed or unpacked, so no entry can lead out of the study's folder.
_STUDY_FILE = re.compile(
    r"manifest\.json|results\.csv|splits\.json|(probes|scores)/[0-9]+/[a-z_-]+-[0-9]+\.safetensors"
    r"|(probes|scores)/[0-9]+/words-[0-9a-z-]+\.safetensors"
    r"|scores/folds/[0-9a-z_-]+\.safetensors"
    r"|scores/[0-9]+/[a-z_-]+-refit[0-9]+-[0-9]+\.safetensors"
    r"|scores/pairs/[0-9a-z]+\.safetensors"
)
# A study that was zipped by hand holds these too. They stay with the original, and are passed over.
_NOT_HANDED_ON = re.compile(r"manifest\.copy\.json|training/[0-9]+\.safetensors")
_LITTER = re.compile(r"__MACOSX/.*|(.*/)?(\.[^/]*|Thumbs\.db)|.*/")
_MOST_UNPACKED_BYTES = 500_000_000
_ZIP_FAULTS = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    struct.error,
    EOFError,
    OSError,
    OverflowError,
    RuntimeError,
    ValueError,
)
_WAY_OUT = "Download the study again from the Parsescope that ran it."


def pack(study: Study) -> bytes:
    """Zip the study's results and probes, with no corpus text and no folder of this machine."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        # The table goes first: the files of its rows are then there even if the study is growing.
        archive.writestr(f"{study.name}/{RESULTS}", (study.folder / RESULTS).read_bytes())
        archive.writestr(f"{study.name}/{MANIFEST}", _manifest_content(study))
        for path in sorted(study.folder.rglob("*")):
            inside = path.relative_to(study.folder).as_posix()
            if inside not in (RESULTS, MANIFEST) and _STUDY_FILE.fullmatch(inside):
                archive.writestr(f"{study.name}/{inside}", _public_content(study, inside))
    return buffer.getvalue()


def _manifest_content(study: Study) -> bytes:
    manifest = public_manifest(Study(study.folder))  # read anew, since the study may have grown
    return as_bytes(json.dumps(manifest, indent=1, ensure_ascii=False) + "\n")


def _public_content(study: Study, file: str) -> bytes:
    if file.startswith("probes/"):
        return public_probe_file(study.folder / file)
    return (study.folder / file).read_bytes()


def unpack(data: bytes) -> Study:
    """Check the archive whole, then add it to the user's studies, under a new name if need be."""
    asker = current_permissions()
    asker.require("studies")
    wish, files = _read(data)
    home = studies_folder()
    name = free_name(wish or "opened-study")
    try:
        home.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=home, prefix=".") as scratch:
            for inside, content in files.items():
                write_whole(Path(scratch, name, inside), content)
            _check_whole(Path(scratch, name))
            # The Sentence page would load whatever the manifest names.
            if names_a_path(Study(Path(scratch, name)).model.name):
                asker.require("paths")
            claim(Path(scratch, name))
            when_free(lambda: Path(scratch, name).rename(home / name))
    except OSError as error:
        raise cannot_write(home, error) from error
    return Study(home / name)


def _read(data: bytes) -> tuple[str, dict[str, bytes]]:
    """Return the study's name, and its files by their paths inside it."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [
                entry for entry in archive.infolist() if not _LITTER.fullmatch(entry.filename)
            ]
            paths = [entry.filename for entry in entries]
            manifests = [path for path in paths if path.split("/")[-1] == MANIFEST]
            if len(manifests) != 1:
                raise _refused(f"is not one Parsescope study: it needs exactly one {MANIFEST}")
            if sum(entry.file_size for entry in entries) > _MOST_UNPACKED_BYTES:
                raise _refused("unpacks to over 500 MB, which no study does")
            root = manifests[0].removesuffix(MANIFEST)
            files = {}
            for entry in entries:
                inside = entry.filename.removeprefix(root)
                if _NOT_HANDED_ON.fullmatch(inside):
                    continue
                if not _STUDY_FILE.fullmatch(inside):
                    stray = shorten(entry.filename, 80)
                    raise _refused(f"holds {stray}, which is no part of a Parsescope study")
                files[inside] = archive.read(entry)
    except _ZIP_FAULTS as error:
        raise ProbingError(f"This file is damaged, or is not a zip archive. {_WAY_OUT}") from error
    return Path(root).name, files


def _check_whole(folder: Path) -> None:
    """Read all that a page will read, so that a bad archive fails here and not on every page."""
    try:
        study = Study(folder)
        if not study.finished:
            raise ProbingError(
                "The study in this archive is unfinished. Finish it where it was started."
            )
        if study.results.empty:
            raise _damaged(RESULTS)
        summarise(study)
        study.splits()
        # Only the largest sample's probes are ever read, and an archive may lack the others.
        read = [f"probes/{study.probe_sentences(kind)}/{kind}-" for kind in study.readers]
        for name in properties_of(study):
            read.append(f"probes/{word_sentences(study, name)}/{file_stem(name)}-")
        for file in study.damaged_files():
            if file.startswith(("scores/", *read)) and not study.is_left_out(file):
                raise _damaged(file)
    except DamagedFile as error:
        # The advice for a damaged folder, to run its command again, is of no use here.
        raise _damaged(error.file) from error
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise _damaged(RESULTS) from error  # its rows do not fit together


def _damaged(file: str) -> ProbingError:
    part = f"probe or score file, {file}" if "/" in file else file
    return _refused(f"has a missing, damaged or foreign {part}")


def _refused(fault: str) -> ProbingError:
    return ProbingError(f"This archive {fault}. {_WAY_OUT}")
