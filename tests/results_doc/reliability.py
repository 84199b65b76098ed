"""The checks of "Reliability"."""

import math
from itertools import pairwise

import pandas as pd

from probing.birdseye.layout import PEERS_PER_BATCH
from probing.findings.points import by_setting
from tests.results_doc.doc import checks, decimal, joined, spelled
from tests.results_doc.samples import BIO_MIG, EWT_1000, repeats

SAMPLES = (EWT_1000, BIO_MIG)
LAYERS = (0, 7, 12)


def auc_by_depth(sample, variant="", **columns):
    """Return the link AUC for each number of the classifier's hidden layers."""
    rows = sample.rows("auc", variant, setting=None, **columns)
    return pd.Series({point.x: point.value for point in by_setting(rows, "hidden_layers")})


def auc_of_bert(sample):
    """Return the link AUC with a row for each depth of classifier and a column for each layer."""
    return pd.DataFrame({layer: auc_by_depth(sample, layer=layer) for layer in LAYERS})


def widest_range(grid):
    """Return the most that the values within one column differ."""
    return (grid.max() - grid.min()).max()


@checks("Reliability")
def table_of_links(doc):
    def column(sample):
        bert = auc_of_bert(sample)
        areas = {
            "Best link AUC from DeepWalk": auc_by_depth(sample, "paper").max(),
            "Best link AUC from `offsets`": auc_by_depth(sample, "relative").max(),
            "Link AUC from a matrix square root of `offsets`": sample.value(
                "auc", "relative", setting="decoder=square_root"
            ),
            "Best link AUC from word position alone": auc_by_depth(
                sample, control="position"
            ).max(),
            "Best link AUC from BERT's vectors": bert.max(axis=None),
        }
        return {title: decimal(area, 3) for title, area in areas.items()} | {
            "Most that the classifier's depth moves BERT's AUC": decimal(widest_range(bert)),
            f"Most that the layer {LAYERS} moves it": decimal(widest_range(bert.T)),
        }

    ewt, bio = map(column, SAMPLES)
    doc.table("Check | EWT | Bio AMR", [[title, ewt[title], bio[title]] for title in ewt])
    count = repeats(*(each.mean("auc", "paper", setting="hidden_layers=0") for each in SAMPLES))
    doc.says(f"{spelled(count)} repeats", f"{EWT_1000.size} EWT or {BIO_MIG.size} Bio sentences")


@checks("Reliability")
def noise_and_the_random_bound(doc):
    bounds = []
    for sample in SAMPLES:
        for recipe in ("paper", "relative"):
            rows = sample.rows("mi_share", recipe, control="noisy-graph", setting=None)
            left = [point.value for point in by_setting(rows, "noise")]
            assert all(more > less for more, less in pairwise(left)), (sample, recipe, left)
            bound = sample.rows("mi", recipe, control="lower-bound", setting=None)
            bounds += bound.groupby("setting")["value"].mean().abs().tolist()
    doc.says(f"within {math.ceil(1000 * max(bounds)) / 1000} nats of zero")


@checks("Reliability")
def gaussians(doc):
    true_nats = (0, 1, 6)
    doc.says(f"true {joined(true_nats)} nats")
    for recipe in ("relative", "paper"):
        read = [EWT_1000.mean("gaussian_mi", recipe, setting=f"true_mi={n}") for n in true_nats]
        doc.says(f"`{recipe}` reads {joined(decimal(point.value) for point in read)}")
    doc.says(f"log {PEERS_PER_BATCH} = {decimal(math.log(PEERS_PER_BATCH))}")
