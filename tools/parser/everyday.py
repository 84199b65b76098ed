"""Score the splitting of everyday sentences, which are model-labelled. No model is needed.

python -m tools.parser.everyday
"""

import argparse
import csv
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from probing.annotate.parser.shipped import ENGLISH_ONLY
from probing.annotate.parser.text import split_sentences
from probing.corpus.language import Language

EVERYDAY_FILE = ENGLISH_ONLY.folder / "everyday.tsv"
PARTS = "seen", "unseen"  # while the rules were written


class Example(NamedTuple):
    language: str
    part: str
    text: str
    words: str  # Spaces part the words, and `¶` parts the sentences.


def read_examples() -> list[Example]:
    with EVERYDAY_FILE.open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return [Example(**row) for row in rows]


def split_example(example: Example) -> str:
    """Split the text in its own language, and write the result as `Example.words` is written."""
    sentences = split_sentences(example.text, Language(example.language))
    return " ¶ ".join(" ".join(word.form for word in words) for words, _ in sentences)


def main(arguments: Sequence[str] | None = None) -> None:
    options = argparse.ArgumentParser(description="Count the everyday texts that are split right.")
    options.add_argument("--mistakes", action="store_true", help="print the others too")
    chosen = options.parse_args(arguments)
    examples = read_examples()
    totals = Counter((example.language, example.part) for example in examples)
    right: Counter[tuple[str, str]] = Counter()
    for example in examples:
        found = split_example(example)
        if found == example.words:
            right[example.language, example.part] += 1
        elif chosen.mistakes:
            print(f"{example.language}, {example.part}: {found}  should be  {example.words}")
    print("language", *PARTS, sep="\t")
    for code in dict.fromkeys(example.language for example in examples):
        print(code, *(f"{right[code, part]}/{totals[code, part]}" for part in PARTS), sep="\t")


if __name__ == "__main__":
    main()
