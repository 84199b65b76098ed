"""Which words of a sentence have a property at all, as an English pronoun has Case and a verb not.

A probe learned only from words that have its property, and yet it gives a label to any vector.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from functools import cache
from typing import Literal

from probing.corpus.graph import NO_TAG, UNIVERSAL_TAGS, Graph
from probing.corpus.language import Language
from probing.corpus.properties import labels_of
from probing.folders import ASSETS

Having = Literal["yes", "maybe", "no"]
# For each feature, the share of the words of each universal tag that have it.
Shares = dict[str, dict[str, float]]

SHARES_FILE = ASSETS / "feature-shares.json"  # It has `Shares` for each language's code.
_OF_EVERY_WORD = ("upos", "xpos", "deprel")
_SELDOM, _NEARLY_ALWAYS = 0.1, 0.9


def words_having(
    name: str, reference: Graph | None, length: int, language: Language, retagged: Collection[int]
) -> list[Having]:
    """Say for each word whether it has the property.

    A reference that marks it decides. Otherwise the word's tag does, by its language's treebank.
    """
    if name in _OF_EVERY_WORD:
        return ["yes"] * length
    if not reference:
        return ["maybe"] * length
    shares = _shipped_shares().get(language.code, {}).get(name)
    labels = labels_of(reference, name)
    is_feature = any(name in features for features in _shipped_shares().values())
    is_marked = any(labels) or (is_feature and bool(reference.feats))
    having: list[Having] = []
    for word, tag in enumerate(labels_of(reference, "upos")):
        if labels[word]:
            having.append("yes")
        elif is_marked and word not in retagged:
            having.append("no")
        elif is_feature and language.code in _shipped_shares() and tag in UNIVERSAL_TAGS:
            having.append(_by_share(shares.get(tag, 0) if shares else 0))
        else:
            having.append("maybe")
    return having


def shares_in(graphs: Iterable[Graph]) -> Shares:
    """Count how often the words of each tag have each feature of FEATS."""
    words: Counter[str] = Counter()
    having: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for graph in graphs:
        words.update(graph.upos)
        for tag, cell in zip(graph.upos, graph.feats, strict=False):  # `feats` may be empty
            if cell != NO_TAG:
                for feature in cell.split("|"):
                    having[feature.partition("=")[0]][tag] += 1
    return {
        name: {tag: round(count / words[tag], 3) for tag, count in sorted(counts.items())}
        for name, counts in sorted(having.items())
    }


def _by_share(share: float) -> Having:
    if share >= _NEARLY_ALWAYS:
        return "yes"
    return "maybe" if share >= _SELDOM else "no"


@cache
def _shipped_shares() -> dict[str, Shares]:
    return json.loads(SHARES_FILE.read_bytes())
