"""Which conditions of an experiment are compared."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from probing.errors import ProbingError, shorten

_BEFORE_THE_LAST_PART = re.compile(r".+[_\-./, ](?=.)")


class Contrast(NamedTuple):
    """The first condition minus the second, within each item."""

    first: str
    second: str

    def __str__(self) -> str:
        return f"{self.first} − {self.second}"


def choose_contrasts(
    conditions: Sequence[str], named: Sequence[str | Sequence[str]] = ()
) -> list[Contrast]:
    """Return the contrasts that are named, each as `A-B` or as a pair, or else the usual ones."""
    if not named:
        return usual_contrasts(conditions)
    return list(dict.fromkeys(_named_contrast(each, conditions) for each in named))


def usual_contrasts(conditions: Sequence[str]) -> list[Contrast]:
    """Compare the first condition with each other one, or do so within each family of names.

    >>> print(*usual_contrasts(["sg_bad", "pl_bad", "sg_good", "pl_good"]), sep="; ")
    sg_bad − sg_good; pl_bad − pl_good
    """
    families = defaultdict(list)
    for condition in conditions:
        stem = _BEFORE_THE_LAST_PART.match(condition)
        families[stem[0] if stem else ""].append(condition)
    groups = list(families.values())
    if any(len(group) < 2 for group in groups):
        groups = [list(conditions)]
    return [Contrast(first, other) for first, *others in groups for other in others]


def _named_contrast(named: str | Sequence[str], conditions: Sequence[str]) -> Contrast:
    if isinstance(named, str):  # A condition's own name may hold a hyphen, so each one is tried.
        signs = [sign.start() for sign in re.finditer("[-−]", named)]
        readings = [[named[:sign].strip(), named[sign + 1 :].strip()] for sign in signs]
    else:
        readings = [list(map(str, named))]
    fitting = [pair for pair in readings if len(pair) == len(set(pair) & set(conditions)) == 2]
    if len(fitting) != 1:
        raise ProbingError(
            f"The contrast {shorten(str(named), 80)} does not name one pair of conditions. Write "
            f"it as {shorten(f'{conditions[0]} - {conditions[1]}', 80)}, with two of: "
            f"{shorten(', '.join(conditions), 300)}."
        )
    return Contrast(*fitting[0])
