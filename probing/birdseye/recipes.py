"""A recipe is a graph embedding and a critic. Two pairs have names; any pair can be asked for."""

from collections.abc import Sequence
from typing import NamedTuple

from probing.birdseye.layout import Layout
from probing.birdseye.variables import Estimate, Fit
from probing.errors import ProbingError, shorten


class Recipe(NamedTuple):
    embedding: str  # offsets or deepwalk
    critic: str  # contrastive or additive

    @property
    def holds_out(self) -> bool:
        """Whether the critic is scored on sentences that it was not trained on."""
        return self.critic == "contrastive"

    @property
    def walks(self) -> bool:
        return self.embedding == "deepwalk"

    @property
    def published(self) -> bool:
        """Whether it is the authors' own pair, which takes their bounds and perturbation too."""
        return self.walks and not self.holds_out

    @property
    def description(self) -> str:
        embedded = "DeepWalk" if self.walks else "the offsets to its neighbours"
        scored = "held-out" if self.holds_out else "its training"
        critic = f"The {self.critic} critic is scored on {scored} sentences."
        return f"A node is embedded by {embedded}. {critic}"


RECIPES = {
    "relative": Recipe("offsets", "contrastive"),
    "paper": Recipe("deepwalk", "additive"),
    "deepwalk+contrastive": Recipe("deepwalk", "contrastive"),
    "offsets+additive": Recipe("offsets", "additive"),
}
_TITLES = {
    "relative": "Like for like",
    "paper": "As published",
    "deepwalk+contrastive": "DeepWalk with our critic",
    "offsets+additive": "Offsets with the published critic",
}


def recipe_title(name: str) -> str:
    """Return what people see in place of a recipe's name."""
    return _TITLES.get(name, name)


def recipe_in_prose(name: str) -> str:
    """Return the recipe's title in quotation marks, as it follows the word "recipe"."""
    return f"“{recipe_title(name)}”"


def recipe_name(asked: str) -> str:
    """Return the one name of a recipe. For example, `offsets+contrastive` is `relative`."""
    for name, recipe in RECIPES.items():
        if asked in (name, "+".join(recipe)):
            return name
    raise ProbingError(f"There is no recipe {shorten(asked)}. Choose from: {', '.join(RECIPES)}.")


def estimate(fits: Sequence[Fit], recipe: Recipe, layout: Layout, device: str) -> list[Estimate]:
    """Estimate I(x; z) in nats for each fit, by the recipe's critic."""
    from probing.birdseye.additive import estimate_additive
    from probing.birdseye.contrastive import estimate_contrastive

    if recipe.holds_out:
        return estimate_contrastive(fits, layout, device)
    return estimate_additive(fits, layout, device)
