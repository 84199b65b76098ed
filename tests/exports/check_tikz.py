"""Compile the TikZ export: `python -m tests.exports.check_tikz [FOLDER]`. FOLDER keeps the PDF.

It needs pdflatex, tikz-dependency, standalone and pdftotext, so it is no part of `make test`.
"""

import shutil
import string
import subprocess
import sys
import tempfile
from pathlib import Path

from probing.exports.tikz import tikz_document
from probing.figures.arcs import Arc, Diagram, Guess, Guesses, Tree
from tests.sentence_support import MARKUP

AS_TYPED = [*MARKUP.split(), *string.punctuation, "---", "``x''", "!`", ",,", "<<", r"\&", "^^M"]
BEYOND_ASCII = [
    "Zoë",
    "Zoe\u0308",
    "“can’t”",
    "😀",
    "猫",
    "مرحبا",
    "a\u200bb\u00ad\ufffd",
    "\x01\t",
]
STATUSES = ("found", "missed", "unscored", "right", "wrong", "plain")


def diagram(words):
    """Each word is also a tag, a guess, a label and part of a title."""
    places = range(1, len(words))
    above = [Arc(i - 1, i, STATUSES[i % 3], words[i], changed=i % 4 == 0) for i in places]
    below = [Arc(i // 2, i, STATUSES[3 + i % 3], "", i % 5 > 0, i % 4 == 0) for i in places]
    trees = Tree(" ".join(words[:9]), above, 0), Tree("Probe", below, 0, "wrong")
    guessed = [Guess(word, i % 3 == 0, i % 3 == 1) for i, word in enumerate(words)]
    guesses = Guesses(words[0], guessed, "right on 2 of 3 words")
    idle, first = frozenset(range(1, len(words), 3)), frozenset({0})
    return Diagram(words, *trees, words, idle, first, changed_tags=first, guesses=guesses)


def check(folder):
    rows = [AS_TYPED[start : start + 15] for start in range(0, len(AS_TYPED), 15)]
    longest = ["Antidisestablishmentarianism", *["sentence"] * 199]
    diagrams = [*map(diagram, [*rows, BEYOND_ASCII, longest])]
    diagrams.append(Diagram(["Hello"], None, Tree("Probe", [], None)))
    (folder / "trees.tex").write_text(tikz_document(diagrams), encoding="utf-8")
    for command in (
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "trees.tex"],
        ["pdftotext", "-raw", "trees.pdf"],
    ):
        if not shutil.which(command[0]):
            sys.exit(f"This check needs {command[0]} on the PATH. See docs/exports.md.")
        done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        assert done.returncode == 0, done.stdout[-2000:]
    pages = (folder / "trees.txt").read_text(encoding="utf-8").split("\f")[:-1]
    assert len(pages) == len(diagrams), len(pages)
    for words, page in zip(rows, pages, strict=False):
        assert not (lost := [word for word in words if word not in page]), lost
    print(f"{len(pages)} diagrams compile, and markup prints as typed.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        kept = Path(sys.argv[1] if sys.argv[1:] else scratch)
        kept.mkdir(parents=True, exist_ok=True)
        check(kept)
