"""What a new sentence costs a shared server, and so how large a class this machine can serve.

Only processor time counts, on one thread, so other work on the machine matters little.
"""

import asyncio
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import islice
from typing import NamedTuple
from urllib.parse import quote_plus

import psutil

from benchmarks.harness import Line, one_thread
from benchmarks.load import PAUSE_SECONDS, class_sentences
from benchmarks.visitor import Visitor
from probing.encoders.checkpoint import Checkpoint
from probing.encoders.pool import DEFAULT_CARD
from tests.server import SHARED_ON_LOOPBACK, Server, find_chromium, running_server

_UNCOUNTED, _COUNTED = 5, 20
_LOOKING_MS = 700  # Whatever the page asks for after it is drawn is counted too.
_PATIENCE_MS = 300_000
_MOST_BUSY = 0.7  # Sentences come at random moments, so a line forms well before a core is full.

Submit = Callable[[str], object]


class Cost(NamedTuple):
    """Mean processor seconds for a sentence."""

    server: float
    bare: float

    def line(self, work: str, most: float | None = None) -> Line:
        ratio = self.server / self.bare
        measured = f"{ratio:.2f}x ({1000 * self.server:.0f} ms against {1000 * self.bare:.0f} ms)"
        if most is None:
            return Line(work, measured, "", True)
        return Line(work, measured, f"at most {most:g}x", ratio <= most)

    @property
    def visitors(self) -> int:
        return int(_MOST_BUSY * PAUSE_SECONDS / self.server)


def capacity() -> Iterator[Line]:
    texts = iter(class_sentences())
    bare_pass = _bare_pass()
    with (
        tempfile.TemporaryDirectory() as empty,
        running_server(SHARED_ON_LOOPBACK, PROBING_STUDIES=empty, OMP_NUM_THREADS="1") as server,
        one_thread(),
    ):
        with _light_client(server) as submit:
            usual = _cost(server, submit, bare_pass, texts)
        yield usual.line("A new sentence over a bare pass", 2)
        chromium = find_chromium()
        if chromium and find_spec("playwright"):
            with _browser(server, chromium) as submit:
                yield _cost(server, submit, bare_pass, texts).line("  from Chromium", 2)
        with _light_client(server, with_details=True) as submit:
            detailed = _cost(server, submit, bare_pass, texts)
        yield detailed.line("  with every detail open")
    yield Line("Visitors that this machine serves", f"about {usual.visitors}", "", True)
    yield Line("  with every detail open", f"about {detailed.visitors}", "", True)


def _cost(server: Server, submit: Submit, bare_pass: Submit, texts: Iterator[str]) -> Cost:
    for text in islice(texts, _UNCOUNTED):  # These wait for the model, and fill the caches.
        submit(text)
        bare_pass(text)
    process = psutil.Process(server.pid)
    before = sum(process.cpu_times()[:2])
    bare = 0.0
    # The two are timed in turns, so that a drift in the machine's speed meets both.
    for text in islice(texts, _COUNTED):
        submit(text)
        started = time.process_time()
        bare_pass(text)
        bare += time.process_time() - started
    return Cost((sum(process.cpu_times()[:2]) - before) / _COUNTED, bare / _COUNTED)


def _bare_pass() -> Submit:
    """Return a function that runs a text through the default model, in plain transformers."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    checkpoint = Checkpoint(DEFAULT_CARD.name, DEFAULT_CARD.revision)
    checkpoint.fetch()
    model, tokenizer = checkpoint.load_model(), checkpoint.load_tokenizer()

    @torch.inference_mode()
    def run(text: str) -> None:
        model(**tokenizer(text, return_tensors="pt"), output_hidden_states=True)

    return run


@contextmanager
def _light_client(server: Server, with_details: bool = False) -> Iterator[Submit]:
    with asyncio.Runner() as runner:
        visitor = runner.run(Visitor.arrive(server.link))

        def submit(text: str) -> None:
            page = runner.run(visitor.submit(text))
            if page.errors or not page.pictures:
                raise RuntimeError(f"A sentence got no picture: {page.errors}")

        runner.run(visitor.open())
        if with_details:
            runner.run(visitor.open_details())
        yield submit
        runner.run(visitor.leave())


@contextmanager
def _browser(server: Server, chromium: str) -> Iterator[Submit]:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(_PATIENCE_MS)
        page.goto(server.link)

        def submit(text: str) -> None:
            page.locator(".st-key-sentence_text textarea").fill(text)
            page.keyboard.press("Enter")
            # The page writes its address last.
            page.wait_for_url(lambda address: quote_plus(text) in address.replace("'", "%27"))
            page.wait_for_timeout(_LOOKING_MS)

        page.locator(".arcs").first.wait_for()
        yield submit
