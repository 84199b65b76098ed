"""`probing lessons`. tests/browser/test_lesson_site.py uses what it writes."""

import re

import pytest

from probing.errors import ProbingError
from probing.lessons import site
from probing.lessons.course import PLACES
from probing.lessons.site import write_site


@pytest.fixture
def one_lesson(monkeypatch):
    monkeypatch.setattr(site, "PLACES", [place for place in PLACES if place.name == "trees"])


def test_with_no_server_it_names_no_host_and_can_be_written_again(tmp_path, one_lesson):
    (tmp_path / "mine.txt").write_text("kept")
    write_site(tmp_path, "https://example.org")
    files = write_site(tmp_path)
    pages = "".join(file.read_text(encoding="utf-8") for file in files if file.suffix == ".html")
    links = re.findall(r'(?:href|src)="([^"]*)"', pages)
    assert links and not [link for link in links if "//" in link or link.startswith("/")]
    assert "probing app" in (tmp_path / "trees-6.html").read_text(encoding="utf-8")
    assert (tmp_path / "mine.txt").read_text() == "kept"


def test_the_servers_address_stays_text(tmp_path, one_lesson):
    write_site(tmp_path, 'https://example.org/"><b>')
    assert "<b>" not in (tmp_path / "trees-6.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "server",
    ["example.org", "javascript:alert(1)", "https://a:b@example.org", "https://example.org/?x=1"],
)
def test_a_bad_address_is_refused_before_anything_is_written(tmp_path, server):
    with pytest.raises(ProbingError, match="such as https://"):
        write_site(tmp_path, server)
    assert not list(tmp_path.iterdir())


def test_another_sites_first_page_is_left_alone(tmp_path, one_lesson):
    (tmp_path / "index.html").write_text("My course")
    with pytest.raises(ProbingError, match="Choose another folder"):
        write_site(tmp_path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["My course"]


def test_a_page_that_the_teacher_edited_is_left_alone(tmp_path, one_lesson):
    write_site(tmp_path)
    (tmp_path / "parts" / "site.css").write_text("our colours")
    with pytest.raises(ProbingError, match=r"parts/site\.css"):
        write_site(tmp_path)
    assert (tmp_path / "parts" / "site.css").read_text() == "our colours"


def test_a_file_is_no_folder(tmp_path, one_lesson):
    (tmp_path / "file").touch()
    with pytest.raises(ProbingError, match="Cannot write"):
        write_site(tmp_path / "file")
