"""Stored rows whose method has since been corrected.

Version 1 of the tasks that walk a graph did not embed it as Hou and Sachan do, and named an AMR's
nodes by word position. Those rows are flagged, and so undefined, until the study's next run renews
them.
"""

import pandas as pd

from probing.birdseye.doubts import FAULTY_EMBEDDING, join_doubts
from probing.birdseye.recipes import RECIPES

_WALKING = [name for name, recipe in RECIPES.items() if recipe.walks]
_VERSION = 2
_MEASURES = ("mi", "no_peer", "auc", "budget", "nodes_in_tags", "nodes_in_relations")


def method_version(recipe: str) -> int:
    return _VERSION if recipe in _WALKING else 1


def is_outdated(stored: pd.DataFrame) -> pd.Series:
    return _from_walks(stored) & ~stored["task"].str.endswith(f"v{_VERSION}")


def with_outdated_flagged(stored: pd.DataFrame) -> pd.DataFrame:
    """Return the stored rows with the outdated ones flagged.

    Once a recipe's renewal has begun its old rows are left out, so no mean mixes the two.
    """
    old = is_outdated(stored)
    renewing = stored["variant"].isin(stored["variant"][_from_walks(stored) & ~old])
    flags = stored["flag"].copy()
    flags[old] = [join_doubts(flag, FAULTY_EMBEDDING) for flag in flags[old]]
    return stored.assign(flag=flags)[~(old & renewing)]


def _from_walks(stored: pd.DataFrame) -> pd.Series:
    return stored["variant"].isin(_WALKING) & stored["measure"].isin(_MEASURES)
