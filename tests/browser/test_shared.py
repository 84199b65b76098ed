"""`probing app --shared`, in Chromium. It listens on loopback only."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg

from benchmarks.load import Answer, fault_of
from benchmarks.visitor import Visitor
from tests.server import SHARED_ON_LOOPBACK, running_server
from tests.study.support import copy_of, lab

__all__ = ["lab"]

expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect


def options_of(page, label, like):
    """A long menu draws only the options in view, so it is searched."""
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("combobox", name=label, exact=True).fill(like)
    expect(page.get_by_role("option").first).to_be_visible()
    return page.get_by_role("option").all_inner_texts()


def test_a_class_gets_its_own_trees_and_nothing_of_the_hosts(open_page, lab, tmp_path, capfd):
    for name in ("private", "for-the-class"):
        copy_of(lab.base, tmp_path / name)
    start = (*SHARED_ON_LOOPBACK, "--offer", "for-the-class")
    with running_server(start, PROBING_STUDIES=str(tmp_path)) as server:
        page = open_page(server.link.replace("/?", "/your_study?name=private&"))
        expect(page.get_by_role("combobox", name="Study")).to_have_value("for-the-class")
        expect(page.get_by_text("The commands that repeat it")).to_be_visible()
        expect(page.get_by_role("button", name="Delete")).to_have_count(0)
        assert "private" not in options_of(page, "Study", "pri")
        page.keyboard.press("Escape")
        page.get_by_text("This is a shared server").click()
        expect(page.get_by_role("cell", name="--allow downloads")).to_be_visible()
        for tab in ("New study", "Open an archive"):
            page.get_by_role("tab", name=tab).click()
            panel = page.get_by_role("tabpanel", name=tab)
            expect(panel.get_by_text("starting it with --allow studies")).to_be_visible()
            expect(page.locator("input[type=file]")).to_have_count(0)
        assert str(tmp_path) not in page.content()

        assert requests_for_a_new_sentence(page, server) == ["rerun_script"]

        texts = [f"The {'very ' * count}old owl hunts mice." for count in range(4)]
        with ThreadPoolExecutor(1) as pool:  # Playwright has this thread's event loop
            pages = pool.submit(asyncio.run, submit_at_once(server.link, texts)).result()
    answers = [Answer(text, None, page, 0) for text, page in zip(texts, pages, strict=True)]
    assert list(map(fault_of, answers)) == [None] * len(answers)
    assert fault_of(answers[0]._replace(text=texts[1]))
    assert f"Hand out this link: {server.url}/?key=" in capfd.readouterr().err


def requests_for_a_new_sentence(page, server):
    """Return what a browser asks of the server. The benchmark's visitor asks for one run."""
    asked = []

    def note(frame):
        asked.append(BackMsg.FromString(frame).WhichOneof("type"))

    page.on("websocket", lambda socket: socket.on("framesent", note))
    page.goto(f"{server.url}/?text=Moles+dig.")
    expect(page.locator("svg text", has_text="Moles").first).to_be_visible()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    asked.clear()
    page.locator(".st-key-sentence_text textarea").fill("Herons wade.")
    page.keyboard.press("Enter")
    expect(page.locator("svg text", has_text="Herons").first).to_be_visible()
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached()
    expect(page.locator(".js-plotly-plot, .planes")).to_have_count(0)
    return asked


async def submit_at_once(link, texts):
    async def submit(text):
        visitor = await Visitor.arrive(link)
        await visitor.open(text="Bats fly.")
        page = await visitor.submit(text)
        await visitor.leave()
        return page

    return await asyncio.wait_for(asyncio.gather(*map(submit, texts)), 600)
