"""Only our own unchanged files are replaced, and a refusal writes nothing."""

import shutil

import pytest

from probing import output_folder
from probing.errors import ProbingError
from probing.output_folder import RECORD, OutputFolder

OLD, NEW = {"a.txt": "old a", "parts/b.txt": b"old b"}, {"a.txt": "new a", "parts/b.txt": b"new b"}


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def replace_with_link(path):
    path.symlink_to(path.rename(path.with_name("kept")))


def replace_with_folder(path):
    path.unlink()
    path.mkdir()


def replace_its_folder_with_a_file(path):
    shutil.rmtree(path.parent)
    path.parent.touch()


@pytest.mark.parametrize(
    "change",
    [
        lambda path: path.write_text("edited"),
        lambda path: (path.parents[1] / RECORD).unlink(),
        lambda path: (path.parents[1] / RECORD).write_text("{"),
        replace_with_link,
        replace_with_folder,
        replace_its_folder_with_a_file,
    ],
)
def test_nothing_is_written_if_one_file_is_in_the_way(tmp_path, change):
    _, last = OutputFolder(tmp_path).write(OLD)
    change(last)
    before = files_under(tmp_path)
    with pytest.raises(ProbingError, match="Choose another folder"):
        OutputFolder(tmp_path).write(NEW)
    assert files_under(tmp_path) == before


def test_files_stay_ours_when_the_folder_moves_and_other_files_are_written(tmp_path):
    OutputFolder(tmp_path / "first").write(OLD)
    moved = (tmp_path / "first").rename(tmp_path / "moved")
    OutputFolder(moved).write({"c.txt": "c"})
    assert [path.read_text() for path in OutputFolder(moved).write(NEW)] == ["new a", "new b"]


def test_a_folder_with_no_record_takes_the_same_content_again(tmp_path):
    (tmp_path / "a.txt").write_text("old a")
    assert [path.read_text() for path in OutputFolder(tmp_path).write(OLD)] == ["old a", "old b"]


def test_a_run_that_was_stopped_halfway_does_not_block_the_next(tmp_path, monkeypatch):
    OutputFolder(tmp_path).write(OLD)
    write_whole = output_folder.write_whole

    def stop_at_the_last(path, content):
        if path.name == "b.txt":
            raise KeyboardInterrupt
        write_whole(path, content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(output_folder, "write_whole", stop_at_the_last)
        OutputFolder(tmp_path).write(NEW)
    paths = OutputFolder(tmp_path).write(dict.fromkeys(NEW, "third"))
    assert [path.read_text() for path in paths] == ["third", "third"]
