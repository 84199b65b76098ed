"""The sections of the documents, and which of their numbers a check has accounted for."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
README_SECTION = "What it finds"

# The digits in these names are not figures.
_NAMES = r"GPT-2|SmolLM2(?:-135M)?|Proj0|Decay0|ELMo0|bfloat16|F1"
_WORDS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]
# "One" and "zero" are left out, since prose seldom uses them as counts.
_NUMBER = re.compile(
    rf"(?P<name>{_NAMES})|−?\d+(?:[.,]\d+)*|\b(?:{'|'.join(_WORDS[2:])})\b", re.IGNORECASE
)
_GAP = rf"(?:{_NAMES}|\D){{0,200}}?"
# A phrase may not start or end inside a word or a number, so 0.8 is not found in 0.81 or in −0.8.
_START = r"(?<![\w−])(?<!\d[.,])"
_END = r"(?!\w|[.,]\d)"

CHECKS = []


def checks(heading):
    """List a function as a check of the section with this heading, which it takes as `doc`."""

    def listed(function):
        CHECKS.append((heading, function))
        return function

    return listed


def plain(text):
    """Return Markdown as one line, without its bold marks and the addresses of its links."""
    text = re.sub(r"\[([^\]]*)\]\([^)]*\)", r"\1", text)
    return " ".join(text.replace("**", "").split())


def sections_of(markdown):
    """Return the text under each heading, down to the next heading of any level."""
    _, *parts = re.split(r"^#+ (.*)$", markdown, flags=re.MULTILINE)
    headings, texts = parts[::2], parts[1::2]
    assert len(set(headings)) == len(headings), "Checks find a section by its heading alone."
    return dict(zip(headings, texts, strict=True))


def checked_sections():
    results = sections_of((ROOT / "docs" / "results.md").read_text(encoding="utf-8"))
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    return results | {README_SECTION: sections_of(readme)[README_SECTION]}


class Section:
    """The text under one heading. What it lacks is gathered, so that one run shows it all."""

    def __init__(self, markdown):
        self.text = plain(markdown)
        self.missing = []
        self.covered = set()  # places in the text

    def says(self, *phrases):
        """Expect each phrase, in any case. In a phrase, " … " stands for words with no digit."""
        for phrase in phrases:
            if not self._cover(phrase):
                self.missing.append(phrase)

    def table(self, header, rows):
        """Expect a table to start with this header, given as "A | B", and these lists of cells."""
        rule = ["---"] * len(header.split("|"))
        lines = [_table_line(cells) for cells in ([header], rule, *rows)]
        if not self._cover(" ".join(lines)):
            absent = [line for line in lines if not self._cover(line)]
            faults = "\n".join(absent) or "None, but their order does, or a row stands among them."
            self.missing.append("\n".join([*lines, "The rows that differ:", faults]))

    def unchecked_numbers(self):
        """Return each number that no phrase or table covers, between the words around it."""
        found = []
        for number in _NUMBER.finditer(self.text):
            start, end = number.span()
            if not number["name"] and start not in self.covered:
                before, after = self.text[max(start - 30, 0) : start], self.text[end : end + 30]
                found.append(f"{before}«{number[0]}»{after}")
        return found

    def _cover(self, phrase):
        pieces = [f"{_START}({re.escape(piece)}){_END}" for piece in plain(phrase).split(" … ")]
        matches = list(re.finditer(_GAP.join(pieces), self.text, re.IGNORECASE))
        for match in matches:
            for piece in range(1, len(pieces) + 1):
                self.covered.update(range(*match.span(piece)))
        return bool(matches)


def _table_line(cells):
    return " ".join(f"| {' | '.join(map(str, cells))} |".split())


def decimal(value, places=2):
    """Write a number as the documents do, with a true minus sign and none before a zero."""
    return f"{value:z.{places}f}".replace("-", "−")


def percent(share, places=1):
    return decimal(100 * share, places)


def spelled(count):
    return _WORDS[count] if count < len(_WORDS) else str(count)


def joined(items):
    """Return "a, b and c"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
