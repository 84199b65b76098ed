"""How a study stores the fits of a probe from further seeds, on the same split and sample.

The first fit has the headline rows and keeps its probe. A refit keeps only its scores. Its rows
have a `setting` of their own, and their `repeat` counts from 1.
"""

from collections.abc import Iterator

import pandas as pd

from probing.structural.reader import Reader
from probing.study.table import select

REFIT = "refit"  # the setting of a refit's test scores
REFIT_ON_DEV = "refit, split=dev"


def fit_name(reader_name: str, refit: int) -> str:
    """Return what stands for the reader in the name of a fit's file of scores.

    >>> fit_name("paper", 0), fit_name("paper", 2)
    ('paper', 'paper-refit2')
    """
    return f"{reader_name}-refit{refit}" if refit else reader_name


def stored_refits(rows: pd.DataFrame, reader: Reader) -> Iterator[tuple[int, str, int]]:
    """Yield the sample's size, the `fit_name` and the layer of each of a reader's refits."""
    refits = select(rows, reader.chooser.name, setting=REFIT, variant=reader.variant)
    for size, refit, layer in refits[["sentences", "repeat", "layer"]].itertuples(index=False):
        yield size, fit_name(reader.name, refit), layer
