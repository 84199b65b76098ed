"""How fast an edit with its twelve controls is, on sentences of 12 words, and the Rewire page."""

import sys
import time
from collections.abc import Iterator
from functools import partial
from itertools import product
from statistics import median

from benchmarks.harness import Line, timed
from probing.encoders.checkpoint import Checkpoint
from probing.encoders.pool import DEFAULT_CARD
from probing.sentence.rewire_service import rewire_sentence
from tests.server import find_chromium, running_server

_HEADS = (3, 3, 4, 0, 6, 11, 9, 9, 6, 11, 4, 4)
_VISITS = 3
_DRAWN = """() => [...document.querySelectorAll(".st-key-rewire_tree_B *")].some(host =>
    host.shadowRoot?.querySelector(".odds"))"""


def edit_seconds() -> tuple[float, float]:
    """Return the median seconds from new text to the verdict, and those of a bare forward pass."""
    import torch
    from transformers import AutoModelForMaskedLM

    checkpoint = Checkpoint(DEFAULT_CARD.name, DEFAULT_CARD.revision)
    model, tokenizer = checkpoint.load_with_head(AutoModelForMaskedLM), checkpoint.load_tokenizer()
    assert model
    ours, bare = [], []
    # The two are timed in turns, so that a drift in the machine's speed meets both.
    for adjective, noun in product(("old", "young", "tired", "quiet"), ("man", "woman", "doctor")):
        text = f"The {adjective} {noun} saw the boy and the dog ___ tall."
        pieces = tokenizer(text.replace("___", tokenizer.mask_token), return_tensors="pt")
        with torch.inference_mode():
            bare.append(timed(partial(model, **pieces))[1])
        ours.append(timed(partial(rewire_sentence, text, _HEADS, "was,were"))[1])
        time.sleep(0.3)  # threads that we left spinning must not slow the next bare pass
    return median(ours[1:]), median(bare[1:])  # the first loads the model


def first_result_seconds(chromium: str) -> tuple[float, float]:
    """Return the seconds to a result for a server's first visitor, and the median for the rest."""
    from playwright.sync_api import sync_playwright

    seconds = []
    with sync_playwright() as driver, running_server() as server:
        browser = driver.chromium.launch(executable_path=chromium)
        for _ in range(1 + _VISITS):
            with browser.new_context() as visitor:
                page = visitor.new_page()
                page.set_default_timeout(300_000)
                opened = time.perf_counter()
                page.goto(f"{server.url}/rewire", wait_until="commit")
                page.wait_for_function(_DRAWN)
                seconds.append(time.perf_counter() - opened)
                page.get_by_role("heading", name="Over many sentences").wait_for()
                page.wait_for_timeout(1000)
                page.get_by_text("Loading ").wait_for(state="detached")
    return seconds[0], median(seconds[1:])


def rewire_page() -> Iterator[Line]:
    chromium = find_chromium()
    if not chromium:
        sys.exit("This benchmark needs a browser: put chromium on the PATH.")
    cold, warm = first_result_seconds(chromium)
    ours, bare = edit_seconds()
    ratio = f"{ours / bare:.1f}x ({1000 * ours:.0f} ms against {1000 * bare:.0f} ms)"
    yield Line("An edit and its controls, in passes", ratio, "at most 8x", ours / bare <= 8)
    yield Line("Rewire's first result", f"{warm:.1f} s", "at most 2 s", warm <= 2)
    yield Line("The same on a cold server", f"{cold:.1f} s", "at most 2 s", cold <= 2)
