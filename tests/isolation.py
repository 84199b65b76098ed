"""Emptying what the engine and the pages keep for the life of a process."""

import sys

from probing.bounded_cache import BoundedCache

_PACKAGES = ("probing.", "pages.")
# It holds a library's fixed model, which nothing changes and which is slow to read.
_KEPT = {("probing.corpus.language", "_identifier")}


def forget_everything():
    """Caches are found, not listed, so that a new one cannot be left out."""
    if run := sys.modules.get("probing.sentence.run"):
        for loading in run.MODELS._held.values():
            assert loading.ended.wait(120), f"{loading.card.name} is still loading"
        run.MODELS.__init__(warm_up=run.MODELS._warm_up)
    for name, module in list(sys.modules.items()):
        if name.startswith(_PACKAGES):
            for attribute, value in vars(module).items():
                if (name, attribute) in _KEPT:
                    continue
                if isinstance(value, BoundedCache):
                    value.clear()
                elif hasattr(type(value), "cache_clear"):
                    value.cache_clear()
    if streamlit := sys.modules.get("streamlit"):
        streamlit.cache_data.clear()
