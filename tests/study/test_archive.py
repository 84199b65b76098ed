"""Archives, and the list of studies that they are added to."""

import io
import json
import random
import zipfile

import numpy as np
import pytest
from safetensors.numpy import save

from probing.errors import ProbingError
from probing.server import archive
from probing.server.archive import pack, unpack
from probing.study import catalog
from probing.study.catalog import all_studies, find_study, origin, remember, remove_study
from probing.study.writer import writing
from tests.study.support import contents, copy_of, ruin

PROBE, SCORES = "probes/176/paper-1.safetensors", "scores/176/paper-1.safetensors"


def files_in(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name.partition("/")[2]: file.read(name) for name in file.namelist()}


def zipped(files, root="base/"):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as file:
        for name, content in files.items():
            if content is not None:
                file.writestr(root + name, content)
    return buffer.getvalue()


def names():
    return [study.name for study in all_studies().studies]


def assert_refused(data, message, home):
    with pytest.raises(ProbingError, match=message) as raised:
        unpack(data)
    assert str(home) not in str(raised.value)
    assert not list(home.glob("*"))


def test_round_trip(lab, tmp_path):
    study = copy_of(lab.base, tmp_path / "base")
    (study.folder / "private-notes.txt").write_text("not for sending")
    (study.folder / "manifest.copy.json").write_text("{}")
    data = pack(study)
    first, second = unpack(data), unpack(data)
    assert names() == [first.name, second.name] == ["base", "base-2"]
    assert contents(first) == contents(lab.base)
    assert not [name for name in files_in(data) if name.startswith(("training/", "manifest.copy"))]
    assert first.manifest == lab.base.manifest
    assert "private-notes.txt" not in files_in(data)


@pytest.mark.parametrize(("root", "name"), [("", "opened-study"), ("../<b>/", "b")])
def test_a_study_zipped_by_hand_opens(lab, home, root, name):
    files = files_in(pack(lab.base)) | {".DS_Store": b"", ".lock": b"", "probes/": b""}
    files |= {"manifest.copy.json": b"{}", "training/176.safetensors": b""}
    assert unpack(zipped(files, root)).folder == home / name


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"manifest.json": None}, "not one Parsescope study"),
        ({"manifest.json": b'{"name": "a web app"}'}, "foreign manifest.json"),
        ({"manifest.json": b"[" * 100_000}, "foreign manifest.json"),
        ({"../escape.txt": b""}, "escape.txt', which is no part"),
        ({"model.pkl": b""}, "model.pkl', which is no part"),
        ({"results.csv": None}, "results.csv"),
        ({"results.csv": b"a,b\n1,2\n"}, "results.csv"),
        ({"splits.json": b"[]"}, "splits.json"),
        ({PROBE: None}, "probe or score file"),
        ({PROBE: b"cut"}, "probe or score file"),
        ({SCORES: save({"other": np.zeros(3)})}, "probe or score file"),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_damaged_and_foreign_archives_are_refused(lab, home, changes, message):
    assert_refused(zipped(files_in(pack(lab.base)) | changes), message, home)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda m: m.update(version=2), "format version 2.*Upgrade"),
        (lambda m: m.update(finished=False), "unfinished"),
        (lambda m: m.update(skipped=[3]), "manifest.json"),
        (lambda m: m["model"].update(name=5), "manifest.json"),
        (lambda m: m["model"].update(revision="another"), "probe or score file"),
        (lambda m: m["corpus"].update(graph="ccg"), "ccg.*Upgrade"),
    ],
)
def test_a_wrong_manifest_is_refused(lab, home, edit, message):
    files = files_in(pack(lab.base))
    edit(manifest := json.loads(files["manifest.json"]))
    assert_refused(zipped(files | {"manifest.json": json.dumps(manifest)}), message, home)


def test_a_cut_or_huge_archive_is_refused(lab, home, monkeypatch):
    data = pack(lab.base)
    for cut in (b"", b"plain text", data[: len(data) // 2]):
        assert_refused(cut, "damaged, or is not a zip", home)
    monkeypatch.setattr(archive, "_MOST_UNPACKED_BYTES", 1000)
    assert_refused(data, "unpacks to over", home)


def test_a_changed_byte_never_changes_a_number(lab):
    data, rng, refused = pack(lab.base), random.Random(0), 0
    # The end of a zip file is its directory, where a change has the most varied effects.
    for place in [*rng.sample(range(len(data)), 8), *rng.sample(range(-2000, 0), 16)]:
        damaged = bytearray(data)
        damaged[place] ^= rng.randrange(1, 256)
        try:
            assert contents(unpack(bytes(damaged))) == contents(lab.base)
        except ProbingError:
            refused += 1
    assert refused >= 8


def test_the_catalog_lists_shipped_own_and_linked_studies_under_distinct_names(lab, home, tmp_path):
    copy_of(lab.base, catalog.SHIPPED / "base")
    copy_of(lab.base, home / "mine")
    remember(copy_of(lab.base, tmp_path / "elsewhere" / "base").folder)
    remember(tmp_path / "deleted-long-ago")
    ruin(copy_of(lab.base, home / "broken"), "manifest.json")
    studies, [problem] = all_studies()
    assert [origin(study) for study in studies] == ["shipped", "own", "linked"]
    assert len(set(names())) == 3
    assert [find_study(study.name).folder for study in studies] == [s.folder for s in studies]
    assert "broken is damaged" in problem


def test_only_studies_in_the_studies_folder_are_ever_deleted(lab, home, tmp_path):
    shipped = copy_of(lab.base, catalog.SHIPPED / "base")
    own, linked = copy_of(lab.base, home / "mine"), copy_of(lab.base, tmp_path / "elsewhere")
    remember(linked.folder)
    with pytest.raises(ProbingError, match="cannot be deleted"):
        remove_study(shipped)
    with (
        writing(own.folder, own.model, own.corpus, own.seed),
        pytest.raises(ProbingError, match="Another run is writing"),
    ):
        remove_study(own)
    assert names() == ["base", "mine", "elsewhere"]
    remove_study(own)
    remove_study(linked)
    assert names() == ["base"]
    assert not own.folder.exists()
    assert contents(linked) == contents(lab.base)
