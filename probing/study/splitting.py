"""Dividing a corpus into train, dev and test, where its source has not done so, or into folds."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from probing.corpus.split_names import SPLITS
from probing.storage import derive_seed

_LEAST_DOCUMENTS = 10
# Whole groups seldom add up to exactly a tenth, so a held-out split may miss it by this share.
_TOLERANCE = 0.5

Order = dict[str, list[int]]  # each split's places in the corpus, as samples are taken from it


class SplitUnit(StrEnum):
    """What stays on one side of a split. A manifest stores the value."""

    NOTHING = "nothing"
    COPIES = "copies"
    DOCUMENTS = "documents"  # and copies


class Split(NamedTuple):
    order: Order
    together: SplitUnit


def split_sentences(
    given: Sequence[str],
    keys: Sequence[int],
    documents: Sequence[Hashable],
    seed: int,
    together: SplitUnit,
) -> Split:
    """Shuffle each split, and take a missing dev or test split from train, as a tenth of it.

    For each sentence, `given` is its source's split or `all`, and `keys` is equal for its copies.
    Documents that are too few or too large to give such a tenth are not kept together.
    """
    shuffled = np.random.default_rng(derive_seed(seed, "split")).permutation(len(given)).tolist()
    order: Order = {name: [] for name in SPLITS}
    for place in shuffled:
        order["train" if given[place] == "all" else given[place]].append(place)
    train = order["train"]
    missing = [name for name in ("test", "dev") if not order[name]]
    tenth = max(1, round(len(train) / 10))

    if missing and together is SplitUnit.DOCUMENTS:
        groups = _groups(train, keys, documents)
        divided = _held_out(order, missing, groups, tenth)
        misses = [abs(len(divided[name]) - tenth) for name in missing]
        if len(groups) >= _LEAST_DOCUMENTS and max(misses) <= _TOLERANCE * tenth:
            return Split(divided, SplitUnit.DOCUMENTS)
    if missing and together is not SplitUnit.NOTHING:
        return Split(_held_out(order, missing, _groups(train, keys), tenth), SplitUnit.COPIES)
    alone = [[place] for place in train]
    return Split(_held_out(order, missing, alone, tenth), SplitUnit.NOTHING)


def split_into_folds(
    places: Sequence[int],
    keys: Sequence[int],
    documents: Sequence[Hashable],
    seed: int,
    count: int,
) -> tuple[list[Order], SplitUnit]:
    """Return train, dev and test for each of `count` folds, and what stays in one fold.

    Every place is in the test split of exactly one fold, with all of its copies. Documents stay
    whole too, unless they are too few or too large to give folds of about one size.
    """
    shuffled = np.random.default_rng(derive_seed(seed, "folds")).permutation(places).tolist()
    together = SplitUnit.DOCUMENTS
    groups = _groups(shuffled, keys, documents)
    tests = _dealt(groups, count)
    even = len(places) / count
    miss = max(abs(len(test) - even) for test in tests)
    if len(groups) < _LEAST_DOCUMENTS or miss > _TOLERANCE * even:
        together = SplitUnit.COPIES
        tests = _dealt(_groups(shuffled, keys), count)
    orders = []
    for number, test in enumerate(tests):
        # Dev is drawn afresh for each fold, or the same few sentences would choose every layer.
        given = ["all"] * len(keys)
        for place in set(range(len(keys))).difference(places).union(test):
            given[place] = "test"
        rest = split_sentences(given, keys, documents, derive_seed(seed, "fold", number), together)
        orders.append(rest.order | {"test": test})
    return orders, together


def _dealt(groups: list[list[int]], count: int) -> list[list[int]]:
    """Give each group, from the largest down, to the fold that has the fewest places so far."""
    folds: list[list[int]] = [[] for _ in range(count)]
    for group in sorted(groups, key=len, reverse=True):
        min(folds, key=len).extend(group)
    return folds


def _groups(places: list[int], *labellings: Sequence[Hashable]) -> list[list[int]]:
    """Group the places that are joined by sharing a label, directly or through other places.

    A group stands where its first sentence in the corpus stands among `places`, so that a large
    group is no likelier to be held out than a small one.
    """
    from networkx.utils import UnionFind

    joined = UnionFind(places)
    for labels in labellings:
        by_label = defaultdict(list)
        for place in places:
            by_label[labels[place]].append(place)
        for members in by_label.values():
            joined.union(*members)
    by_first = {min(group): sorted(group) for group in joined.to_sets()}
    return [by_first[place] for place in places if place in by_first]


def _held_out(order: Order, missing: list[str], groups: list[list[int]], tenth: int) -> Order:
    """Fill each missing split with whole groups, taken from the end of train."""
    split_of: dict[int, str] = {}
    for name in missing:
        free = [group for group in reversed(groups) if group[0] not in split_of]
        taken: list[int] = []
        for group in free:
            if len(taken) < tenth and len(taken) + len(group) <= (1 + _TOLERANCE) * tenth:
                taken += group
        if not taken:
            taken = min(free, key=len, default=[])
        split_of |= dict.fromkeys(taken, name)
    divided: Order = {**order, "train": [], **{name: [] for name in missing}}
    for place in order["train"]:
        divided[split_of.get(place, "train")].append(place)
    return divided
