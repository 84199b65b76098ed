"""How often the interval over test sentences and seeds holds a truth that is known.

Run `python -m tools.seed_coverage`. In each trial, sentences differ in length and difficulty, a
seed shifts all of its sentences alike, and every fit has luck of its own on every edge.
"""

from collections.abc import Callable
from itertools import product

import numpy as np

from probing.study.intervals import (
    Interval,
    Scores,
    as_seeds,
    pooled_difference,
    pooled_interval,
)

TRUE_SCORE = 0.6
TRUE_GAP = -0.05
SENTENCES = 200  # in a test set, which gives its UUAS a standard error of about 1.3 points
# This is the standard deviation of a seed's shift in UUAS.
SEED_NOISE = {"large": 0.04, "small": 0.005, "zero": 0.0}
TRIALS = 1000


class Trial:
    """A made-up corpus, on which fits with a known expected UUAS are drawn."""

    def __init__(self, rng: np.random.Generator, seeds: int, noise: float) -> None:
        self.rng = rng
        self.seeds = seeds
        self.noise = noise
        self.edges = rng.integers(4, 30, 2 * SENTENCES)
        self.ease = rng.uniform(-0.2, 0.2, 2 * SENTENCES)

    def fits(self, truth: float, overlapping: bool = False) -> list[Scores]:
        """Draw one model's fits. Each model has sentences that suit it, whatever the seed."""
        chances = truth + self.ease + self.rng.uniform(-0.1, 0.1, len(self.ease))
        fits: list[Scores] = []
        for seed, shift in enumerate(self.rng.normal(0, self.noise, self.seeds)):
            places = np.arange(SENTENCES)
            if overlapping:  # Each test set shares three quarters with the one before.
                places += seed * SENTENCES // 4
            edges = self.edges[places]
            found = self.rng.binomial(edges, np.clip(chances[places] + shift, 0, 1))
            fits.append({"sentence": places, "length": edges + 1, "edges": edges, "found": found})
        return fits

    def score(self, overlapping: bool) -> tuple[Interval, float]:
        return pooled_interval("uuas", as_seeds(self.fits(TRUE_SCORE, overlapping))), TRUE_SCORE

    def difference(self, by_seed: bool) -> tuple[Interval, float]:
        first = as_seeds(self.fits(TRUE_SCORE))
        second = as_seeds(self.fits(TRUE_SCORE + TRUE_GAP))
        return pooled_difference("uuas", first, second, by_seed), TRUE_GAP


CASES: dict[str, Callable[[Trial], tuple[Interval, float]]] = {
    "score, one test set": lambda trial: trial.score(overlapping=False),
    "score, overlapping test sets": lambda trial: trial.score(overlapping=True),
    "difference, paired seeds": lambda trial: trial.difference(by_seed=True),
    "difference, unpaired seeds": lambda trial: trial.difference(by_seed=False),
}


def coverage(case: str, seeds: int, noise: str, trials: int = TRIALS) -> tuple[float, float]:
    """Return the share of trials whose interval holds the truth, and its median width."""
    rng = np.random.default_rng(0)
    held, widths = [], []
    for _ in range(trials):
        interval, truth = CASES[case](Trial(rng, seeds, SEED_NOISE[noise]))
        held.append(interval.low <= truth <= interval.high)
        widths.append(interval.high - interval.low)
    return float(np.mean(held)), float(np.median(widths))


def main() -> None:
    print(f"{'case':30}{'seed noise':12}{'seeds':>6}{'coverage':>10}{'width':>8}")
    for case, noise, seeds in product(CASES, SEED_NOISE, (2, 3, 5)):
        held, width = coverage(case, seeds, noise)
        print(f"{case:30}{noise:12}{seeds:6}{held:10.1%}{100 * width:8.1f}", flush=True)


if __name__ == "__main__":
    main()
