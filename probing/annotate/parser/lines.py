"""Where the layout of a text ends a sentence: a blank line, a list's item, a line of its own."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from probing.annotate.parser.words import Run, paragraphs

# English words that have a capital only at the start of a sentence.
OPENER = re.compile(
    "A|After|An|And|But|He|Her|His|How|However|If|In|It|Its|My|Our|She|So|That|The|Their|Then|There"
    "|These|They|This|Those|We|What|When|Where|Who|Why|You|Your|Are|Did|Do|Does|Is|Was"
)
# A capital letter and a dot would be an initial.
LABEL = re.compile(r"\(?([0-9]{1,3}[a-z]?|[a-z]|[ivx]{1,4})[.)]|\(?[A-Z]\)|[-*•–]")
_UNFINISHED = re.compile(
    r".*[,;(/–—-]|a|an|the|and|or|but|of|to|in|on|at|by|for|from|with|as|than|that|my|your|its|our"
    r"|their|Mrs?\.|Ms\.|Dr\.|Prof\."
)
_STOPPED = re.compile(r"""[.!?…。！？؟।॥|]["'”’»」）)\]]*$""")


def passages(text: str) -> Iterator[list[Run]]:
    """Stretches that no sentence runs out of. A line that was only wrapped ends none."""
    for runs in paragraphs(text):
        lines = [list(line) for _, line in groupby(runs, key=lambda run: run[0])]
        is_list, is_one_a_line = _is_list(lines), _is_one_a_line(lines)
        passage = list(lines[0])
        for line in lines[1:]:
            last, first = passage[-1][1], line[0][1]
            may_end = not _UNFINISHED.fullmatch(last)
            if (is_list and _is_item(line)) or (
                may_end and (is_one_a_line or OPENER.fullmatch(first))
            ):
                yield from _items(passage)
                passage = []
            passage += line
        yield from _items(passage)


def _is_item(line: list[Run]) -> bool:
    return len(line) > 1 and bool(LABEL.fullmatch(line[0][1]))


def _is_list(lines: list[list[Run]]) -> bool:
    """One label alone may be the end of a wrapped sentence: `on page / 12. Then`."""
    announced = (above[-1][1].endswith(":") and _is_item(line) for above, line in pairwise(lines))
    return sum(map(_is_item, lines)) > 1 or any(announced)


def _is_one_a_line(lines: list[list[Run]]) -> bool:
    """Wrapped lines start with any word, and the last of them has a stop."""
    firsts = [next(filter(str.isalpha, line[0][1]), "") for line in lines]
    has_stop = bool(_STOPPED.search(lines[-1][-1][1][-10:]))
    if not any(map(str.islower, firsts)):
        return not has_stop or sum(map(str.isupper, firsts)) > 2
    # Typed with no capitals, so only the want of any stop tells.
    return not (
        any(map(str.isupper, firsts))
        or any(_UNFINISHED.fullmatch(line[-1][1]) for line in lines)
        or any(_STOPPED.search(run[-10:]) for line in lines for _, run in line)
    )


def _items(runs: list[Run]) -> Iterator[list[Run]]:
    """A list on one line: `To do: 1. Feed owls 2. Rest`."""
    forms = [form for _, form in runs]
    starts: list[int] = []
    for index, form in enumerate(forms[:-1]):
        if form == f"{len(starts) + 1}." and (starts or not index or forms[index - 1][-1] == ":"):
            starts.append(index)
    for start, stop in pairwise(sorted({0, *starts, len(runs)})):
        yield runs[start:stop]
