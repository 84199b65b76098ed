"""What a study is asked to measure."""

import re
import shlex
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any, NamedTuple, get_type_hints

from probing.birdseye.recipes import RECIPES, recipe_name
from probing.errors import ProbingError, shorten
from probing.structural.probe import RANK
from probing.structural.readers import READERS
from probing.validation import has_shape, plain

_ANALYSES = ("diagnostics", "mig", "mig_share", "mil", "reliability", "use")
_LEAST = {"sentences": 10, "mi_sentences": 10, "repeats": 1, "seed": 0, "rank": 1}
_LAYER_RANGE = re.compile(r"([0-9]{1,4})(?:-([0-9]{1,4}))?")


class Effort(NamedTuple):
    sentences: int
    repeats: int


@dataclass(frozen=True)
class _Preset:
    analyses: tuple[str, ...]  # beside every reader
    recipes: tuple[str, ...]
    training_sentences: int | None
    effort: dict[str, Effort]  # by critic


PRESETS = {
    "quick": _Preset(
        ("mig", "mil"),
        ("relative",),
        1000,
        {"contrastive": Effort(1000, 1), "additive": Effort(1000, 1)},
    ),
    "full": _Preset(
        ("diagnostics", "mig", "mil", "reliability"),
        ("relative", "paper"),
        None,
        {"contrastive": Effort(3000, 20), "additive": Effort(1000, 20)},
    ),
}


@dataclass(frozen=True)
class Settings:
    """The settings say what a study measures. An empty field takes the preset's value."""

    preset: str = "quick"
    seed: int = 0
    probes: tuple[str, ...] = ()
    layers: tuple[int, ...] = ()
    sentences: int | None = None  # to train the structural probes on; caps the MI samples too
    mi_sentences: int | None = None
    recipes: tuple[str, ...] = ()
    repeats: int | None = None
    mil_layers: tuple[int, ...] = ()  # default: the last of `layers`
    tags: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    pairs: tuple[str, ...] = ()  # for `use`: files or folders of minimal pairs, in BLiMP's place
    rank: int | None = None  # of the structural probes

    def __post_init__(self) -> None:
        for field in fields(self):
            given = getattr(self, field.name)
            value = plain(given)
            if field.default == () and not isinstance(value, tuple):
                value = () if value is None else (value,)
            if not has_shape(value, field.type):
                kind = "whole numbers" if "int" in str(field.type) else "names"
                raise ProbingError(
                    f"The setting {field.name} cannot be {shorten(str(given))}. It takes {kind}, "
                    f"as {_flag(field.name)} does."
                )
            if isinstance(value, tuple):
                named = map(recipe_name, value) if field.name == "recipes" else value
                value = tuple(dict.fromkeys(named))
            object.__setattr__(self, field.name, value)
        _check_choices("preset", (self.preset,), tuple(PRESETS))
        _check_choices("probe", self.probes, (*READERS, *_ANALYSES))
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None and value < least:
                raise ProbingError(f"{_flag(name)} is {value}. Give at least {least}.")
        if self.pairs and not self.wants("use"):
            raise ProbingError("--pairs is read by the probe `use` alone. Add --probes use.")
        both = set(self.tags) & set(self.relations)
        if both:
            raise ProbingError(
                f"{shorten(min(both))} is given as a tag and as a relation: keep one."
            )

    def wants(self, probe: str) -> bool:
        if self.probes:
            return probe in self.probes
        if probe in READERS:
            return READERS[probe].in_presets
        return probe in PRESETS[self.preset].analyses

    @property
    def chosen_recipes(self) -> tuple[str, ...]:
        return self.recipes or PRESETS[self.preset].recipes

    @property
    def training_sentences(self) -> int | None:
        return self.sentences or PRESETS[self.preset].training_sentences

    @property
    def probe_rank(self) -> int:
        return self.rank or RANK

    def effort(self, recipe: str) -> Effort:
        usual = PRESETS[self.preset].effort[RECIPES[recipe].critic]
        sentences = self.mi_sentences or min(usual.sentences, self.sentences or usual.sentences)
        return Effort(sentences, self.repeats or usual.repeats)

    def as_flags(self) -> str:
        """Return the options of `probing study` that ask for these settings."""
        words = []
        for field in fields(self):
            value = getattr(self, field.name)
            if value not in (None, ()):
                text = ",".join(map(str, value)) if isinstance(value, tuple) else str(value)
                words += [_flag(field.name), text]
        return shlex.join(words)

    @classmethod
    def from_command(cls, command: str) -> "Settings":
        """Return the settings of a `probing study` command that a manifest records."""
        given = dict(pairwise(shlex.split(command)))
        read: dict[Any, Any] = {
            str: str,
            tuple[str, ...]: parse_names,
            tuple[int, ...]: parse_layers,
        }
        kinds = {name: kind for name, kind in get_type_hints(cls).items() if _flag(name) in given}
        return cls(**{name: read.get(kinds[name], int)(given[_flag(name)]) for name in kinds})


def parse_names(text: str) -> tuple[str, ...]:
    names = [part.strip() for part in text.split(",")]
    return tuple(name for name in names if name)


def parse_layers(text: str) -> tuple[int, ...]:
    layers: list[int] = []
    for part in parse_names(text):
        match = _LAYER_RANGE.fullmatch(part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise ProbingError(
                f"{shorten(part)} is not a layer or a range. Write layers like 0,4-8."
            )
        layers += range(int(match[1]), int(match[2] or match[1]) + 1)
    return tuple(layers)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _check_choices(what: str, asked: tuple[str, ...], choices: tuple[str, ...]) -> None:
    for name in asked:
        if name not in choices:
            raise ProbingError(
                f"There is no {what} {shorten(name)}. Choose from: {', '.join(choices)}."
            )
