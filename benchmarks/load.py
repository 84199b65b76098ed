"""A class on one shared server. `python -m benchmarks.load` runs one of another size."""

import argparse
import asyncio
import random
import re
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product, zip_longest
from statistics import median
from typing import NamedTuple

import numpy as np
import psutil

from benchmarks.harness import Line, print_line
from benchmarks.visitor import Page, Visitor
from probing.encoders.downloads import built_on_default, check_loadable, needs_download
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.figures.sentence_stage import stage_of
from probing.sentence.outcome import SentenceOutcome
from probing.sentence.probes import choose_probes
from probing.sentence.run import analyse
from probing.sentence.sentences import read_sentences
from probing.study.catalog import origin
from probing.study.choosing import studies_of
from tests.server import SHARED_ON_LOOPBACK, Server, running_server

PAUSE_SECONDS = 20
_PATIENCE_SECONDS = 60  # for one page; after that the visitor gives up, which is an error
_START_SECONDS = 600
_FLAT_BYTES = 100e6
_LOOK_IN_SECONDS = 5
_NO_ROOM = "has no room for"
_FULL = "The server is full"
_NUMBER = re.compile(r"\d+(?:\.\d+)?")

_SUBJECTS = ("The old doctor", "A farmer who lives near the river", "My sister's clever friend",
             "The painter that we met last week", "Nobody in the village", "One of the sailors",
             "The teacher and her brother", "A child with a red kite")  # fmt: skip
_VERBS = ("said that the baker would bring", "quietly carried", "never wanted to sell",
          "has finally found", "asked the neighbours to hide", "forgot to buy")  # fmt: skip
_OBJECTS = ("fresh bread", "the keys to the cabinet", "a box of very old letters",
            "the lamp that stood by the door", "three green apples")  # fmt: skip
_ENDINGS = ("before the market opened.", "yesterday.", "because it was raining.", "in the spring.",
            "after the storm ended.", "today.", "although it was late.", "on a Monday.",
            "while the others slept.", "again.", "when the bell rang.", "at the fair.")  # fmt: skip


class Answer(NamedTuple):
    text: str
    study: str | None
    page: Page
    seconds: float


class Lesson(NamedTuple):
    answers: list[Answer]
    at_once: list[Answer]  # at the end, everyone submits in the same instant
    examples: list[float]  # the seconds in which a bystander's example opened, now and then
    memory: list[int]  # resident bytes, mapped files included, twice a second
    work: list[float]  # the server's processor seconds at the same moments


def class_sentences() -> list[str]:
    """Return sentences of which no two are alike, so that no cache answers for them."""
    texts = list(map(" ".join, product(_SUBJECTS, _VERBS, _OBJECTS, _ENDINGS)))
    random.Random(0).shuffle(texts)
    return texts


def classroom(visitors: int = 100, seconds: float = 120) -> Iterator[Line]:
    lesson = run_lesson(visitors, seconds, [None])
    everything = lesson.answers + lesson.at_once
    served = [answer for answer in everything if not answer.page.says(_FULL)]
    times = [answer.seconds for answer in lesson.answers if not answer.page.says(_FULL)]
    slow = float(np.percentile(times, 95))
    yield from _correctness(served)
    refused = len(everything) - len(served)
    yield Line("Told that the server is full", f"{refused} of {len(everything)}", "0", not refused)
    measured = f"{slow:.2f} s (median {median(times):.2f}, most {max(times):.2f})"
    yield Line("95% of whole pages within", measured, "at most 3 s", slow <= 3)
    opening = f"{median(lesson.examples):.2f} s (most {max(lesson.examples):.2f})"
    yield Line("An example opens meanwhile in", opening, "", True)
    last = max(answer.seconds for answer in lesson.at_once)
    yield Line(f"The last of {visitors} at one instant", f"{last:.1f} s", "", True)
    told = sum(answer.page.says("Waiting for") for answer in lesson.at_once)
    yield Line("  told that they wait for the model", f"{told} of {visitors}", "", True)
    each = (lesson.work[-1] - lesson.work[0]) / len(served)
    yield Line("Processor time for a new sentence", f"{each:.2f} s", "", True)
    # The first quarter fills the caches.
    _, early, _, late = map(np.median, np.array_split(lesson.memory, 4))
    growth = f"{(late - early) / 1e6:+.0f} MB"
    yield Line("Memory, 2nd to 4th quarter", growth, "under 100 MB", late - early < _FLAT_BYTES)
    yield _peak(lesson)


def switching(visitors: int = 30, seconds: float = 120) -> Iterator[Line]:
    """Each sentence goes to any shipped model or baseline that is on this machine."""
    studies = [
        study.name
        for study in studies_of("dependency")
        if origin(study) == "shipped" and _is_here(study.model)
    ]
    lesson = run_lesson(visitors, seconds, studies)
    everything = lesson.answers + lesson.at_once
    served = [one for one in everything if not one.page.says(_NO_ROOM) and not one.page.says(_FULL)]
    yield from _correctness(served)
    refused = f"{len(everything) - len(served)} of {len(everything)}"
    yield Line(f"Told to wait, among {len(studies)} models", refused, "", True)
    yield _peak(lesson)


def run_lesson(visitors: int, seconds: float, studies: Sequence[str | None]) -> Lesson:
    with (
        tempfile.TemporaryDirectory() as empty,
        running_server(SHARED_ON_LOOPBACK, PROBING_STUDIES=empty) as server,
    ):
        return asyncio.run(_lesson(server, visitors, seconds, studies))


async def _lesson(
    server: Server, count: int, seconds: float, studies: Sequence[str | None]
) -> Lesson:
    chance = random.Random(0)
    lesson = Lesson([], [], [], [], [])
    texts = class_sentences()

    async def ask(visitor: Visitor) -> Answer:
        text = texts.pop()
        study = chance.choice(studies)
        asked = time.perf_counter()
        try:
            request = visitor.open(text=text, study=study) if study else visitor.submit(text)
            page = await asyncio.wait_for(request, _PATIENCE_SECONDS)
        except Exception as error:  # a dropped connection is a result too
            page = Page(errors=[repr(error)])
        return Answer(text, study, page, time.perf_counter() - asked)

    async def attend(visitor: Visitor) -> None:
        due = chance.uniform(0, PAUSE_SECONDS)
        while due < seconds and time.monotonic() < started + seconds + _PATIENCE_SECONDS:
            await asyncio.sleep(started + due - time.monotonic())
            lesson.answers.append(await ask(visitor))
            due += PAUSE_SECONDS * chance.uniform(0.75, 1.25)

    async def look_in(bystander: Visitor) -> None:
        while True:
            asked = time.perf_counter()
            await bystander.open()
            lesson.examples.append(time.perf_counter() - asked)
            await asyncio.sleep(_LOOK_IN_SECONDS)

    async def watch() -> None:
        process = psutil.Process(server.pid)
        while True:
            lesson.memory.append(process.memory_info().rss)
            lesson.work.append(sum(process.cpu_times()[:2]))
            await asyncio.sleep(0.5)

    async with asyncio.timeout(_START_SECONDS):
        visitors = [await Visitor.arrive(server.link) for _ in range(count)]
        bystander = await Visitor.arrive(server.link)
        # The teacher is first, and waits for the model. Then the class opens the link.
        await visitors[0].open(text=texts.pop())
        await asyncio.gather(*(visitor.open() for visitor in visitors))
    started = time.monotonic()
    watching = asyncio.gather(watch(), look_in(bystander))
    await asyncio.gather(*map(attend, visitors))
    lesson.at_once.extend(await asyncio.gather(*map(ask, visitors)))
    watching.cancel()
    with suppress(asyncio.CancelledError):
        await watching
    await asyncio.gather(*(visitor.leave() for visitor in (*visitors, bystander)))
    return lesson


def fault_of(answer: Answer) -> str | None:
    """Say where the picture first differs from the one that the engine draws in this process."""
    if not answer.page.pictures:
        return "no picture"
    probes = choose_probes("dependency", answer.study, None)
    view = analyse(read_sentences(answer.text).sentences[0], probes).view()
    stage = stage_of(SentenceOutcome(view), answer.page.room)
    shown = stage.layers.index(view.layer)
    drawn = "".join(picture.svg(shown) for picture in stage.pictures)
    served = "".join(answer.page.pictures)
    for theirs, own in zip_longest(served.split("<"), drawn.split("<"), fillvalue=""):
        if not _is_same_markup(theirs, own):
            return f"{theirs} in place of {own}"
    return None


def _is_same_markup(first: str, second: str) -> bool:
    """A pass over several sentences rounds otherwise, so a coordinate's last digit may differ."""
    if _NUMBER.split(first) != _NUMBER.split(second):
        return False
    pairs = zip(_NUMBER.findall(first), _NUMBER.findall(second), strict=True)
    return all(abs(float(one) - float(other)) < 0.015 for one, other in pairs)


def _is_here(model: ModelCard) -> bool:
    try:
        check_loadable(model)
    except ProbingError:
        return False
    return built_on_default(model) or not needs_download(model.name, model.revision)


def _correctness(answers: list[Answer]) -> Iterator[Line]:
    right = 0
    for answer in sorted(answers, key=lambda answer: answer.study or ""):
        fault = fault_of(answer)
        if fault:
            print(f"For “{answer.text}”, a visitor got {fault}", file=sys.stderr)
        else:
            right += 1
    errors = [error for answer in answers for error in answer.page.errors]
    for error in dict.fromkeys(errors):
        print(f"A visitor got: {error}", file=sys.stderr)
    yield Line("Own right tree", f"{right} of {len(answers)}", "all", right == len(answers))
    yield Line("Errors", str(len(errors)), "0", not errors)


def _peak(lesson: Lesson) -> Line:
    peak = max(lesson.memory)
    return Line("The shared server's peak memory", f"{peak / 1e9:.2f} GB", "under 3 GB", peak < 3e9)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--switching", action="store_true", help="Among the shipped models.")
    asked = parser.parse_args()
    if asked.visitors < 1 or asked.seconds < 20 or asked.visitors * (asked.seconds + 45) > 42_000:
        parser.error("give at least 1 visitor and 20 seconds, and under 2,800 sentences in all")
    for line in (switching if asked.switching else classroom)(asked.visitors, asked.seconds):
        print_line(line)
