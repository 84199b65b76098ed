"""Checking that a value from outside, stored or given, has the shape that the code expects.

A shape is a type: most often a dataclass, whose `__post_init__` may raise ValueError too.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from probing.errors import ProbingError
from probing.storage import when_free

if TYPE_CHECKING:
    from _typeshed import DataclassInstance
    from pydantic import TypeAdapter

T = TypeVar("T", bound="DataclassInstance")


def read_json(path: Path, shape: Any) -> Any:
    """Return a JSON file's content, or None if it is missing, damaged or of another shape.

    Keys that the shape does not name are kept.
    """
    try:
        content = json.loads(when_free(path.read_bytes))
    except (OSError, ValueError, RecursionError):
        return None
    return content if has_shape(content, shape) else None


def has_shape(value: object, shape: Any) -> bool:
    """Return whether the value, written as JSON, has the shape.

    A list therefore does for a tuple, and a dict for a dataclass, but "1" is not a number.
    """
    try:
        # A file's name need not be Unicode, and pydantic would refuse its stray bytes.
        text = json.dumps(value, ensure_ascii=False).encode(errors="replace")
        _adapter(shape).validate_json(text, strict=True)
    except (ValueError, TypeError, RecursionError, ProbingError):
        return False
    return True


def record(kind: type[T], stored: Mapping[str, Any]) -> T:
    """Build a dataclass from checked content, less any keys that a later Parsescope has added."""
    return kind(**{each.name: stored[each.name] for each in fields(kind) if each.name in stored})


def plain(value: Any) -> Any:
    """Return Python's own value for a NumPy scalar, and a tuple for an array or a collection."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return tuple(map(plain, sorted(value) if isinstance(value, set) else value))
    return value


@cache
def _adapter(shape: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(shape)
