"""Where things live on disk."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the dashboard inside the package; a checkout has it beside the package.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
ASSETS = APP_ROOT / "assets"


def corpora_folder() -> Path:
    return _chosen("PROBING_DATA", platformdirs.user_cache_path("parsescope") / "corpora")


def cache_folder() -> Path:
    return _chosen("PROBING_CACHE", platformdirs.user_cache_path("parsescope") / "vectors")


def studies_folder() -> Path:
    """The user's own studies. They are not a cache, so they live with the user's data."""
    return _chosen("PROBING_STUDIES", platformdirs.user_data_path("parsescope") / "studies")


def _chosen(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().resolve()
