"""Writing to the terminal. The user's text is never read as markup."""

import sys
from collections.abc import Iterable, Sequence

from probing.corpus.reading import Skipped


def notice(text: str) -> None:
    """Print a line on standard error, apart from the results."""
    print(text, file=sys.stderr, flush=True)


def notice_skipped(skipped: Skipped) -> None:
    notice(f"Skipped line {skipped.line}: {skipped.reason}")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print aligned columns, never wrapped or cut, so that they also suit a file or a pipe."""
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *rest in lines:
        cells = (cell.rjust(width) for cell, width in zip(rest, widths[1:], strict=True))
        print("  ".join([first.ljust(widths[0]), *cells]).rstrip())
