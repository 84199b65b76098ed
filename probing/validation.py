"""Checking that a value from outside, stored or given, has the shape that the code expects.

A shape is a type: most often a dataclass, whose `__post_init__` may raise ValueError too.
"""

import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from functools import cache, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar

from probing.errors import ProbingError
from probing.storage import when_free

if TYPE_CHECKING:
    from _typeshed import DataclassInstance
    from pydantic import TypeAdapter

T = TypeVar("T", bound="DataclassInstance")
Arguments = ParamSpec("Arguments")
Returned = TypeVar("Returned")


@dataclass(frozen=True)
class Takes:
    """This says a type in words, for refusals: `Annotated[int, Takes("a whole number")]`."""

    words: str

    @staticmethod
    def of(shape: Any) -> "Takes | None":
        for mark in getattr(shape, "__metadata__", ()):
            if isinstance(mark, Takes):
                return mark
        return None


def checks_arguments(function: Callable[Arguments, Returned]) -> Callable[Arguments, Returned]:
    """Make the function refuse an argument of the wrong type, if its annotation has a `Takes`.

    Unlike pydantic's `validate_call`, this passes every argument on as it was given.
    """
    signature = inspect.signature(function)

    @wraps(function)
    def checking(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Returned:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            _check_argument(name, value, signature.parameters[name].annotation)
        return function(*args, **kwargs)

    return checking


def validated(value: object, shape: Any) -> Any:
    """Return the value as the shape's validators leave it, or raise ValueError."""
    return _adapter(shape).validate_python(value, strict=True)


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


def _check_argument(name: str, value: object, shape: Any) -> None:
    takes = Takes.of(shape)
    if not takes:
        return
    try:
        validated(value, shape)
    except ValueError:
        raise ProbingError(
            f"The argument {name} cannot be of type {type(value).__name__}. Give {takes.words}."
        ) from None


@cache
def _adapter(shape: Any) -> "TypeAdapter[Any]":
    from pydantic import TypeAdapter

    return TypeAdapter(shape)
