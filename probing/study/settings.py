"""What a study is asked to measure."""

import re
import shlex
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Annotated, Any, NamedTuple, get_type_hints

from pydantic import AfterValidator, BeforeValidator

from probing.birdseye.recipes import RECIPES, recipe_name
from probing.errors import ProbingError, shorten
from probing.structural.probe import RANK
from probing.structural.readers import READERS
from probing.structural.words import WORDS
from probing.validation import Takes, plain, validated

_ANALYSES = ("diagnostics", "mig", "mig_share", "mil", "reliability", "use", "pairs", "words")
_LEAST = {
    "sentences": 10,
    "mi_sentences": 10,
    "repeats": 1,
    "seed": 0,
    "rank": 1,
    "pairs_per_suite": 1,
    "hidden_units": 1,
    "seeds": 1,
    "folds": 2,
}
_MOST_HIDDEN_UNITS = 4096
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
    blimp_pairs_per_suite: int


PRESETS = {
    "quick": _Preset(
        ("mig", "mil"),
        ("relative",),
        1000,
        {"contrastive": Effort(1000, 1), "additive": Effort(1000, 1)},
        blimp_pairs_per_suite=10,
    ),
    "full": _Preset(
        ("diagnostics", "mig", "mil", "reliability"),
        ("relative", "paper"),
        None,
        {"contrastive": Effort(3000, 20), "additive": Effort(1000, 20)},
        blimp_pairs_per_suite=1000,
    ),
}


def _as_tuple(given: object) -> tuple[object, ...]:
    """Let one value stand for a list of one, and None for an empty list."""
    value = plain(given)
    if value is None:
        return ()
    return value if isinstance(value, tuple) else (value,)


def _distinct(values: tuple[object, ...]) -> tuple[object, ...]:
    return tuple(dict.fromkeys(values))


def _distinct_recipes(names: tuple[str, ...]) -> tuple[object, ...]:
    return _distinct(tuple(map(recipe_name, names)))


_NAMES = Takes("names")
_NUMBERS = Takes("whole numbers")
_Name = Annotated[str, BeforeValidator(plain), _NAMES]
_Number = Annotated[int, BeforeValidator(plain), _NUMBERS]
_NumberOrNone = Annotated[int | None, BeforeValidator(plain), _NUMBERS]
_Names = Annotated[tuple[str, ...], BeforeValidator(_as_tuple), AfterValidator(_distinct), _NAMES]
_Layers = Annotated[
    tuple[int, ...], BeforeValidator(_as_tuple), AfterValidator(_distinct), _NUMBERS
]
_Recipes = Annotated[_Names, AfterValidator(_distinct_recipes)]


@dataclass(frozen=True)
class Settings:
    """The settings say what a study measures. An empty field takes the preset's value."""

    preset: _Name = "quick"
    seed: _Number = 0
    probes: _Names = ()
    layers: _Layers = ()
    sentences: _NumberOrNone = None  # to train the structural probes on; caps the MI samples too
    mi_sentences: _NumberOrNone = None
    recipes: _Recipes = ()
    repeats: _NumberOrNone = None
    mil_layers: _Layers = ()  # default: the last of `layers`
    tags: _Names = ()
    relations: _Names = ()
    pairs: _Names = ()  # for `use` and `pairs`: files or folders of minimal pairs, in BLiMP's place
    rank: _NumberOrNone = None  # of the structural probes
    pairs_per_suite: _NumberOrNone = None  # for `pairs`; by default, all of a user's own
    properties: _Names = ()  # for `words`: the labels to probe
    hidden_units: _NumberOrNone = None  # for `words`: the width of a hidden layer, if it has one
    seeds: _NumberOrNone = None  # how many times each probe is fitted, on the same split
    folds: _NumberOrNone = None  # of a cross-validation, in which every sentence is tested once
    control_layers: _Layers = ()  # for MIG's control `wrong-graph`; default: all of `layers`

    def __post_init__(self) -> None:
        for field in fields(self):
            value = _checked_setting(field.name, getattr(self, field.name), field.type)
            object.__setattr__(self, field.name, value)
        _check_choices("preset", (self.preset,), tuple(PRESETS))
        _check_choices("probe", self.probes, (*READERS, *_ANALYSES))
        for name, least in _LEAST.items():
            value = getattr(self, name)
            if value is not None and value < least:
                raise ProbingError(f"{_flag(name)} is {value}. Give at least {least}.")
        if self.pairs and not (self.wants("use") or self.wants("pairs")):
            raise ProbingError(
                "--pairs is read by the probes `pairs` and `use` alone. Add --probes use, or "
                "--probes pairs."
            )
        if self.pairs_per_suite and not self.wants("pairs"):
            raise ProbingError(
                "--pairs-per-suite is read by the probe `pairs` alone. Add --probes pairs."
            )
        if self.hidden_units and self.hidden_units > _MOST_HIDDEN_UNITS:
            raise ProbingError(
                f"--hidden-units is {self.hidden_units}. Give at most {_MOST_HIDDEN_UNITS}."
            )
        both = set(self.tags) & set(self.relations)
        if both:
            raise ProbingError(
                f"{shorten(min(both))} is given as a tag and as a relation: keep one."
            )

    def wants(self, probe: str) -> bool:
        if probe == WORDS.name and (self.properties or self.hidden_units):
            return True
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

    @property
    def blimp_pairs_per_suite(self) -> int:
        return self.pairs_per_suite or PRESETS[self.preset].blimp_pairs_per_suite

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


def _checked_setting(name: str, given: object, shape: Any) -> object:
    try:
        return validated(given, shape)
    except ValueError:
        takes = Takes.of(shape)
        assert takes, "Every setting's type is said in words."
        raise ProbingError(
            f"The setting {name} cannot be {shorten(str(given))}. It takes {takes.words}, "
            f"as {_flag(name)} does."
        ) from None


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _check_choices(what: str, asked: tuple[str, ...], choices: tuple[str, ...]) -> None:
    for name in asked:
        if name not in choices:
            raise ProbingError(
                f"There is no {what} {shorten(name)}. Choose from: {', '.join(choices)}."
            )
