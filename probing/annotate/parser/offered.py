"""Which of the installed spaCy pipelines are worth offering as the reference."""

import json
from importlib.util import find_spec
from pathlib import Path

from probing.encoders.downloads import installed_pipelines


def parsing_pipelines() -> list[str]:
    """List the installed pipelines, less those whose record shows no parser. None is imported."""
    return [name for name in installed_pipelines() if _may_parse(name)]


def _may_parse(name: str) -> bool:
    spec = find_spec(name) if name.isidentifier() else None
    if not spec or not spec.origin:
        return True
    try:
        meta = json.loads(Path(spec.origin).with_name("meta.json").read_bytes())
        # A parser may go by another name, but its trees still have a root.
        return any(
            "parser" in part or "ROOT" in meta.get("labels", {}).get(part, ())
            for part in meta["pipeline"]
        )
    except (OSError, ValueError, LookupError, TypeError):
        return True  # loading it will tell
