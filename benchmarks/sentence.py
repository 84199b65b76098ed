"""How fast the Sentence page is, on sentences of 20 words."""

import re
import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice, product
from pathlib import Path
from statistics import median

import psutil

from benchmarks.harness import Line, timed
from probing.encoders.checkpoint import Checkpoint
from probing.encoders.pool import DEFAULT_CARD
from probing.sentence.models import MODELS
from probing.sentence.probes import ProbeSet, choose_probes
from probing.sentence.run import analyse
from probing.sentence.sentences import read_sentences
from tests.server import find_chromium, running_server

_ANALYSES, _SUBMISSIONS, _COLD_STARTS = 30, 10, 3
_PATIENCE_MS = 300_000
# Polled on every frame, where Playwright's own waiting backs off to half a second.
_DRAWN = """start => [...document.querySelectorAll(".st-key-sentence_pictures *")].some(host =>
    host.shadowRoot?.querySelector(".arcs")?.getAttribute("aria-label").includes(start))"""


def new_sentences() -> Iterator[str]:
    """Yield sentences of which no two are alike, so that no cache answers for them."""
    for adjective, noun in product(
        ("old", "young", "tired", "quiet", "clever", "tall"),
        ("doctor", "farmer", "teacher", "baker", "sailor", "painter"),
    ):
        yield (
            f"The {adjective} {noun} who lives near the river said that her brother would bring "
            "fresh bread to the market tomorrow."
        )


def analysis_seconds() -> tuple[float, float]:
    """Return the median seconds from text to every layer's tree, and of a bare forward pass."""
    import torch

    checkpoint = Checkpoint(DEFAULT_CARD.name, DEFAULT_CARD.revision)
    MODELS.start(DEFAULT_CARD, background=False).encoder()
    model, tokenizer = checkpoint.load_model(), checkpoint.load_tokenizer()
    probes = choose_probes("dependency", None, None)
    ours, bare = [], []
    # The two are timed in turns, so that a drift in the machine's speed meets both.
    for text in islice(new_sentences(), _ANALYSES):
        pieces = tokenizer(text, return_tensors="pt")
        with torch.inference_mode():
            bare.append(timed(partial(model, **pieces, output_hidden_states=True))[1])
        ours.append(timed(partial(_whole_analysis, text, probes))[1])
        time.sleep(0.3)  # threads that we left spinning must not slow the next bare pass
    return median(ours), median(bare)


def page_figures(chromium: str) -> tuple[float, float, int]:
    """Measure the page in a browser.

    The results are the seconds to a cold server's first picture, the seconds from Enter to a tree,
    and the server's peak bytes.
    """
    from playwright.sync_api import sync_playwright

    first, entered, memory = [], [], 0
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        for start in range(_COLD_STARTS):
            with running_server() as server, browser.new_context() as visitor:
                page = visitor.new_page()
                page.set_default_timeout(_PATIENCE_MS)
                opened = time.perf_counter()
                page.goto(server.url, wait_until="commit")
                page.wait_for_function(_DRAWN, arg="Arc diagram")
                first.append(time.perf_counter() - opened)
                if start:
                    continue
                # The first of these waits for the model, and is not counted.
                for text in islice(new_sentences(), _SUBMISSIONS + 1):
                    page.get_by_role("textbox").fill(text)
                    pressed = time.perf_counter()
                    page.keyboard.press("Enter")
                    page.wait_for_function(_DRAWN, arg=text[:30])
                    entered.append(time.perf_counter() - pressed)
                    page.wait_for_timeout(1500)  # a visitor looks before typing again
                memory = _peak_bytes(server.pid)
    return median(first), median(entered[1:]), memory


def _whole_analysis(text: str, probes: ProbeSet) -> None:
    analysis = analyse(read_sentences(text).sentences[0], probes)
    for variant in probes.layer_variants:
        analysis.scores_by_layer(variant)
    analysis.view().as_dict()


def _peak_bytes(pid: int) -> int:
    """Return a process's peak resident memory on Linux, and its present size elsewhere."""
    if sys.platform == "linux":
        status = Path(f"/proc/{pid}/status").read_text()
        return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", status)[0])
    return psutil.Process(pid).memory_info().rss


def sentence_page() -> Iterator[Line]:
    chromium = find_chromium()
    if not chromium:
        sys.exit("This benchmark needs a browser: put chromium on the PATH.")
    first, entered, memory = page_figures(chromium)
    ours, bare = analysis_seconds()
    ratio = f"{ours / bare:.2f}x ({1000 * ours:.0f} ms against {1000 * bare:.0f} ms)"
    yield Line("Analysis over a forward pass", ratio, "at most 1.5x", ours / bare <= 1.5)
    yield Line("Enter to drawn tree", f"{entered:.2f} s", "at most 1 s", entered <= 1)
    yield Line("First picture on a cold server", f"{first:.1f} s", "at most 4 s", first <= 4)
    yield Line("The server's peak memory", f"{memory / 1e9:.1f} GB", "under 2 GB", memory < 2e9)
