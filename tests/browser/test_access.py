"""Who is let in and who is the host, in Chromium, on loopback."""

import os
import re
import shutil
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from probing.server.archive import pack
from tests.server import SHARED_ON_LOOPBACK, find_chromium, running_server
from tests.study.support import lab

__all__ = ["lab"]

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect

ARCHIVE_TAB = "your_study?view=Open+an+archive"
OPENS_A_SOCKET = """() => new Promise(done => {
    const socket = new WebSocket(`ws://${location.host}/_stcore/stream`, "streamlit");
    socket.onopen = () => done(true);
    socket.onclose = () => done(false);
})"""


@pytest.fixture(scope="module")
def classroom(browser, tmp_path_factory):
    """It has no model to load, which also shows that the server opens without one."""
    folder = tmp_path_factory.mktemp("classroom")
    with running_server(
        (*SHARED_ON_LOOPBACK, "--allow", "studies"),
        PROBING_STUDIES=str(folder / "studies"),
        HF_HUB_CACHE=str(folder / "hub"),
        HF_HUB_OFFLINE="1",
    ) as server:
        yield server


def link_to(server, page):
    return f"{server.url}/{page}&{server.link.partition('?')[2]}"


def open_archive(page, study):
    page.locator(".st-key-archive_0 input[type=file]").set_input_files(
        {"name": "study.zip", "mimeType": "application/zip", "buffer": pack(study)}
    )
    expect(page).to_have_url(re.compile("name="))
    return page.url


def expect_own_study(page, address):
    page.goto(address)
    expect(page.get_by_role("combobox", name="Study")).to_have_value(address.partition("name=")[2])
    expect(page.get_by_role("button", name="Delete")).to_be_visible()


def test_the_key_lets_a_student_in_and_leaves_the_address(classroom, open_page):
    page = open_page(f"{classroom.url}/{ARCHIVE_TAB}")
    expect(page.get_by_text("Ask your teacher")).to_be_visible()
    assert not page.evaluate(OPENS_A_SOCKET)
    assert page.request.get(f"{classroom.url}/_stcore/health").ok

    page.goto(link_to(classroom, ARCHIVE_TAB))
    expect(page.get_by_text("It is checked whole")).to_be_visible()
    assert page.url == f"{classroom.url}/{ARCHIVE_TAB}"
    assert page.evaluate(OPENS_A_SOCKET)
    # Though this is the host's own account, the class's key makes it a visitor.
    expect(page.get_by_text("This is a shared server")).to_be_visible()
    expect(open_page(page.url).get_by_text("Ask your teacher")).to_be_visible()


def test_two_tabs_opened_at_once_keep_their_studies_and_hide_them_from_others(
    classroom, open_page, lab
):
    first = open_page("about:blank")
    browser_of_ann, address = first.context, f"{classroom.url}/{ARCHIVE_TAB}"
    browser_of_ann.request.get(classroom.link, max_redirects=0)
    # The second tab's request leaves before any cookie comes, and is answered last.
    twin = open_page("about:blank").context
    twin.add_cookies(browser_of_ann.cookies())
    second = twin.new_page()
    second.goto(address)
    first.goto(address)
    made = [open_archive(first, lab.base), open_archive(second, lab.base)]
    browser_of_ann.add_cookies(twin.cookies())

    third = browser_of_ann.new_page()
    for study in made:
        expect_own_study(third, study)

    bob = open_page(link_to(classroom, made[0].rpartition("/")[2]))
    expect(bob.get_by_text("asks for 'name=base'")).to_be_visible()
    expect(bob.get_by_role("combobox", name="Study")).to_have_value("BERT-base, English web text")


@contextmanager
def browser_of_nobody(browser):
    """A Chromium that runs under the unprivileged account `nobody`."""
    if not hasattr(os, "geteuid") or os.geteuid() != 0:
        pytest.skip("only root can become another account")
    import pwd

    nobody = pwd.getpwnam("nobody")
    with tempfile.TemporaryDirectory() as home:  # pytest's own folders are closed to others.
        shutil.chown(home, nobody.pw_uid)
        (launcher := Path(home, "chromium")).write_text(
            f"#!{sys.executable}\nimport os, sys\n"
            f"os.setgroups([]); os.setgid({nobody.pw_gid}); os.setuid({nobody.pw_uid})\n"
            f"os.execv({find_chromium()!r}, sys.argv)\n"
        )
        launcher.chmod(0o755)
        with browser.browser_type.launch_persistent_context(
            home, executable_path=launcher, env={"HOME": home, "PATH": os.defpath}
        ) as context:
            yield context


def test_on_a_private_server_another_account_is_a_visitor_until_it_has_the_hosts_key(
    server, browser, open_page
):
    with browser_of_nobody(browser) as other:
        page = other.new_page()
        page.goto(f"{server.url}/{ARCHIVE_TAB}")
        expect(page.get_by_text("You are a visitor here")).to_be_visible()
        panel = page.get_by_role("tabpanel", name="Open an archive")
        expect(panel.get_by_text("starting it with --allow studies")).to_be_visible()
        expect(page.locator("input[type=file]")).to_have_count(0)

        host = open_page(f"{server.url}/{ARCHIVE_TAB}")
        expect(host.get_by_text("It is checked whole")).to_be_visible()
        expect(host.get_by_text("You are a visitor here")).to_have_count(0)

        page.goto(link_to(server, ARCHIVE_TAB))
        expect(page.get_by_text("It is checked whole")).to_be_visible()
        assert "key=" not in page.url
