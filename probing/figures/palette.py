"""One colour for each thing, on every page. From Okabe and Ito's colour-blind-safe set.

Every colour reads on white and on near-black, so a figure need not know the theme.
"""

import zlib

from probing.encoders.names import split_name

BLUE, SKY, GREEN = "#0072B2", "#56B4E9", "#009E73"
ORANGE, VERMILION, PURPLE, GREY = "#E69F00", "#D55E00", "#CC79A7", "#8A8F98"

REFERENCE = GREY  # gold or parsed structure, true values and published figures
PROBE = "#1683C4"  # what a probe reads; its contrast is about 4 on white and on near-black
HALO = "#E6B800"  # behind what has changed

CATEGORIES = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, "#999933", "#7B68EE")

_MODELS = {
    "google-bert/bert-base-uncased": BLUE,
    "google-bert/bert-large-uncased": VERMILION,
    "openai-community/gpt2": PURPLE,
    "answerdotai/ModernBERT-base": "#7B68EE",
    "HuggingFaceTB/SmolLM2-135M": "#44AA99",
    "spacy:en_core_web_lg": "#AA4499",
}
_OTHER_MODELS = ("#C2557A", "#AA4499", "#6F8FC9", "#7A9E3B", "#44AA99", "#8E7CC3")
# A baseline's colour goes by its kind, whatever vectors it is built on.
_BASELINES = {"untrained": SKY, "embeddings": "#999933", "decay0": "#E07B72", "proj0": "#A6761D"}
_RECIPES = {"relative": "#1B9AAA", "paper": "#D1495B"}
_CONTROLS = {
    "position": ORANGE,
    "tag-window": GREEN,
    "wrong-graph": GREY,
    "random-words": GREY,
    "random-subspace": GREY,
    "lower-bound": GREY,
    "upper-bound": GREY,
    "linear": GREY,
    "right-branching": GREY,
    "left-branching": ORANGE,
    "arbitrary-trees": ORANGE,
}


def model_colour(name: str) -> str:
    """Return the colour for a full hub name or a baseline's name, the same in every figure."""
    known = _MODELS.get(name) or _CONTROLS.get(name) or _BASELINES.get(split_name(name)[0])
    return known or _OTHER_MODELS[zlib.crc32(name.encode(errors="replace")) % len(_OTHER_MODELS)]


def subject_colour(name: str) -> str:
    """Return the colour of a model, a baseline, a control or a recipe."""
    return _RECIPES.get(name) or model_colour(name)


def lighter(colour: str, share: float = 0.4) -> str:
    """Return `colour` mixed with white, which stands for the same thing measured another way."""
    return "#" + "".join(f"{round(c + (255 - c) * share):02X}" for c in _channels(colour))


def faint(colour: str, opacity: float = 0.18) -> str:
    """Return `colour` made translucent, for bands and fills."""
    return "rgba({},{},{},{})".format(*_channels(colour), opacity)


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))
