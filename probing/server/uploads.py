"""Uploaded files: reading them, what they hold, and where a study finds them.

Every upload is read by `read_upload`, within the server's limits and in its turn.
"""

import re
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from probing.behaviour import stimuli_limits
from probing.behaviour.stimuli_table import Sheet, Stimuli, read_stimuli, sheet_of_text
from probing.corpus.formats import NOTATIONS
from probing.corpus.language import language_of_corpus
from probing.corpus.reading import Reading, Skipped, decode
from probing.errors import ProbingError, shorten
from probing.formalisms import Formalism, formalism_named, read_as, read_for_study, remarks_on
from probing.hosting import current_permissions
from probing.limits import (
    MAX_UPLOAD_BYTES,
    SHARED_ROOM_BYTES,
    SHARED_UPLOAD_BYTES,
    SHARED_UPLOAD_SENTENCES,
)
from probing.server.pacing import paced
from probing.storage import write_whole
from probing.study.samples import usable_part
from probing.study.source import split_of_file

_WAY_OUT = "Upload a part of it, or use the `probing` command on your own machine."
_held: weakref.WeakKeyDictionary[object, int] = weakref.WeakKeyDictionary()
_FORMAT_TITLES = {name: each.title for name, each in NOTATIONS.items()} | {
    "conllu": "CoNLL-U",
    "conllx": "CoNLL-X",
    "columns": "Words in columns",
}
_LEAST_SENTENCES = 10
_ENOUGH_SENTENCES = 200
_NAME_CHARACTERS = 60  # at four bytes each, within every file system's limit


def largest_upload() -> int:
    return SHARED_UPLOAD_BYTES if current_permissions().shared else MAX_UPLOAD_BYTES


def largest_table() -> int:
    """Return the most bytes that a table of stimuli may have."""
    return stimuli_limits.SHARED_BYTES if current_permissions().shared else MAX_UPLOAD_BYTES


def check_size(size: int, limit: int | None = None) -> None:
    limit = limit or largest_upload()
    if size > limit:
        raise ProbingError(
            f"The upload is {size / 2**20:.1f} MB, over this server's limit of {limit >> 20} MB. "
            + _WAY_OUT
        )


@contextmanager
def read_upload(
    name: str, data: bytes, read: Callable[[str], Reading] = read_as
) -> Iterator[tuple[str, Reading]]:
    """Yield an upload's text and its graphs.

    The `with` block is part of the upload's turn, so do the rest of the work in it.
    """
    check_size(len(data))
    shared = current_permissions().shared
    with paced(shared):  # one at a time: while it is read, a file takes ten times its size
        text = decode(data, shorten(name, 80))
        reading = read(text)
        count = len(reading.graphs) + len(reading.skipped)
        if shared and count > SHARED_UPLOAD_SENTENCES:
            raise ProbingError(
                f"{shorten(name, 80)} has {count:,} sentences, over this server's limit of "
                f"{SHARED_UPLOAD_SENTENCES:,}. {_WAY_OUT}"
            )
        yield text, reading


def upload_turn() -> AbstractContextManager[None]:
    """Return a turn for a short piece of the work that an upload brings."""
    return paced(current_permissions().shared)


def uploaded_sheet(name: str, data: bytes) -> Sheet:
    """Read the cells of an uploaded table of stimuli."""
    check_size(len(data), largest_table())
    shared = current_permissions().shared
    with upload_turn():
        text = decode(data, shorten(name, 80))
        if shared:
            stimuli_limits.check_shared_lines(text)
        sheet = sheet_of_text(text, name)
        if shared:
            rows = sheet.table.rows
            stimuli_limits.check_shared_size([row.cells.get("sentence", "") for row in rows])
        take_room(sheet, 10 * len(data))  # Its cells take about ten times the file's size.
    return sheet


def uploaded_stimuli(sheet: Sheet, word_columns: Sequence[str] = ()) -> Stimuli:
    with upload_turn():
        return read_stimuli(sheet, word_columns)


def take_room(kept: object, nbytes: int) -> None:
    """Reserve room for what a visitor keeps of an upload, for as long as `kept` lives.

    Call it within the upload's turn. A shared server that has no room refuses.
    """
    if current_permissions().shared and nbytes + sum(_held.values()) > SHARED_ROOM_BYTES:
        raise ProbingError(
            "This shared server has no room for the file beside its other visitors' uploads. "
            "Try again later, or upload a part of it."
        )
    _held[kept] = nbytes


class Upload(NamedTuple):
    name: str
    data: bytes


class FileReport(NamedTuple):
    name: str
    split: str  # train, dev or test; `by seed` for a single file
    format: str
    sentences: int
    words: int
    skipped: list[Skipped]
    example: str
    formalism: Formalism | None
    language: str  # an ISO 639 code
    remarks: list[str]


class CorpusReport(NamedTuple):
    name: str
    files: list[FileReport]
    refusal: str  # why no study can start from these files; empty if one can
    notes: list[str]


def inspect_uploads(uploads: Sequence[Upload]) -> CorpusReport:
    """Read the files as a study would. It loads no model."""
    names = list(_by_safe_name(uploads))
    files = [
        _inspect(upload, split_of_file(Path(name)) if len(names) > 1 else None)
        for name, upload in zip(names, uploads, strict=True)
    ]
    present = {file.split for file in files}
    absent = [split for split in ("dev", "test") if split not in present]
    notes = []
    if len(files) == 1:
        notes.append("The seed splits one file: 80% to train on, 10% for dev and 10% for test.")
    elif absent:
        notes.append(f"A tenth of the training sentences is set aside for {' and '.join(absent)}.")
    if any(file.formalism and file.formalism.aligner for file in files):
        notes.append("Graphs that come without alignments are aligned by rule when it starts.")
    for file in files:
        where = f"{shorten(file.name, 80)}: " if len(files) > 1 else ""
        notes += [where + remark for remark in file.remarks]
    if sum(file.sentences for file in files) < _ENOUGH_SENTENCES:
        notes.append("Scores mean little until there are some hundreds of sentences.")
    return CorpusReport(_corpus_name(names), files, _refusal(files), notes)


def store_uploads(uploads: Sequence[Upload], folder: Path) -> Path:
    """Write the uploads, and return the file or the folder of splits to give a study.

    The name of that file or folder becomes the corpus's name.
    """
    files = _by_safe_name(uploads)
    if len(files) > 1:
        folder /= _corpus_name(list(files))
    for name, data in files.items():
        write_whole(folder / name, data)
    return folder if len(files) > 1 else folder / next(iter(files))


def _inspect(upload: Upload, split: str | None) -> FileReport:
    with read_upload(*upload, read_for_study) as (_, whole):
        reading = usable_part(whole)
        return FileReport(
            upload.name,
            split or "by seed",
            _FORMAT_TITLES.get(reading.format, reading.format) if whole.graphs else "",
            len(reading.graphs),
            sum(len(graph.words) for graph in reading.graphs),
            reading.skipped,
            next((" ".join(graph.words) for graph in reading.graphs), ""),
            formalism_named(reading.graphs[0].kind) if reading.graphs else None,
            language_of_corpus(upload.name, [graph.words for graph in whole.graphs]).code,
            remarks_on(reading.graphs),
        )


def _refusal(files: Sequence[FileReport]) -> str:
    for file in files:
        name = shorten(file.name, 80)
        if not file.sentences:
            first = file.skipped[0] if file.skipped else None
            why = f"Line {first.line}: {first.reason}" if first else "It holds no sentence."
            return f"Nothing could be read from {name}. {why}"
    kinds = dict.fromkeys(file.formalism.title for file in files if file.formalism)
    if len(kinds) > 1:
        return f"These files hold both {' and '.join(kinds)}. Study one kind at a time."
    total = sum(file.sentences for file in files)
    if total < _LEAST_SENTENCES:
        return f"A study needs at least {_LEAST_SENTENCES} sentences, and this corpus has {total}."
    return ""


def _by_safe_name(uploads: Sequence[Upload]) -> dict[str, bytes]:
    """Return the uploads' bytes under names that stay inside a folder on any system."""
    if not uploads:
        raise ProbingError("Upload a corpus: one file, or one for each split.")
    check_size(sum(len(upload.data) for upload in uploads))
    files: dict[str, bytes] = {}
    for given, data in uploads:
        name = re.sub(r"[^\w.-]", "_", given)[-_NAME_CHARACTERS:].strip(".") or "corpus"
        split = split_of_file(Path(name))
        # A folder of splits passes over a .txt file that is named like an annotated one.
        if any(Path(name).stem.lower() == Path(other).stem.lower() for other in files):
            raise ProbingError(
                f"{shorten(given, 80)} has nearly the same name as another file. Remove or "
                "rename one."
            )
        if len(uploads) > 1 and not split:
            raise ProbingError(
                f"{shorten(given, 80)} does not say which split it is. Name several files like "
                "train.conllu, dev.conllu and test.conllu, or upload one, to be split by seed."
            )
        files[name] = data
    if len(files) > 1 and all(split_of_file(Path(name)) != "train" for name in files):
        raise ProbingError("No file has `train` in its name. Add one, or upload a single file.")
    return files


def _corpus_name(names: Sequence[str]) -> str:
    """Return one file's stem, or the whole words that several names start with.

    That is `de_gsd` for `de_gsd-ud-train.conllu` and `de_gsd-ud-dev.conllu`.
    """
    if len(names) == 1:
        return Path(names[0]).stem
    same = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    shared = re.sub(r"[^-_.]*$", "", "".join(letters[0] for letters in same))
    return shared.removesuffix("-ud-").rstrip("-_.") or "uploaded"
