"""The checks of "Beside Hou and Sachan". Its claims on MIL are those that groups.py asserts."""

import pandas as pd

from probing.findings.points import paired
from tests.results_doc.doc import checks, decimal, spelled
from tests.results_doc.mig import mean_of_layers
from tests.results_doc.reliability import auc_by_depth, auc_of_bert, widest_range
from tests.results_doc.samples import (
    BIO_MIG,
    EWT_1000,
    EWT_ALL,
    EWT_MIG,
    PRINCE_MIG,
    PRINCE_TREES_MIG,
    Sample,
)

HEADING = "Beside Hou and Sachan"


@checks(HEADING)
def first_and_last_layers(doc):
    ewt, bio = (sample.curve("mig", "paper") for sample in (EWT_ALL, BIO_MIG))
    fall, low, high = map(decimal, paired(ewt[0], ewt[12]))
    doc.says(
        f"On {EWT_ALL.size} trees", f"layer 12 is {fall} below layer 0 (interval {low} to {high})"
    )
    rise, low, high = map(decimal, paired(bio[12], bio[0]))
    doc.says(f"by {rise} ({low} to {high})")
    for sample in (EWT_MIG, PRINCE_MIG, BIO_MIG):
        curve, peak = sample.curve("mig", "relative"), sample.peak("mig", "relative")
        assert paired(peak, curve[0]).low > 0, sample
        assert paired(peak, curve[12]).low > 0, sample


@checks(HEADING)
def syntax_and_semantics(doc):
    pairs = [("paper", EWT_1000, BIO_MIG), ("relative", PRINCE_TREES_MIG, PRINCE_MIG)]
    for recipe, *samples in pairs:
        syntax, meaning = (sample.curve("mig", recipe) for sample in samples)
        assert all(syntax[layer].value > meaning[layer].value for layer in syntax), recipe
    bio = BIO_MIG.peak("mig", "relative")
    ewt = EWT_1000.peak("mig", "relative", setting="sentences=1000")
    doc.says(
        f"about {EWT_1000.size} sentences",
        f"Bio AMR ({decimal(bio.value)}) … EWT ({decimal(ewt.value)})",
    )


@checks(HEADING)
def static_vectors(doc):
    def static(sample, vectors, recipe):
        name = sample.name.replace("bert-base", vectors)
        return Sample(name, sample.sentences).mean("mig", recipe).value

    for vectors in ("bert-embeddings", "spacy-vectors"):
        assert static(EWT_1000, vectors, "paper") < mean_of_layers(EWT_1000, "paper")
        assert static(BIO_MIG, vectors, "paper") > mean_of_layers(BIO_MIG, "paper")
    corpora = {"EWT": EWT_MIG, "the Little Prince": PRINCE_MIG, "Bio": BIO_MIG}
    gaps = []
    for title, sample in corpora.items():
        embeddings = static(sample, "bert-embeddings", "relative")
        gaps.append(embeddings - static(sample, "spacy-vectors", "relative"))
        doc.says(f"{decimal(embeddings)} on {title}")
        assert abs(embeddings - sample.mean("mig", "relative", layer=0).value) < 0.02, title
    doc.says("about as layer 0", f"{decimal(min(gaps))} to {decimal(max(gaps))} less")


@checks(HEADING)
def classifiers(doc):
    doc.says("two hidden layers")
    assert all(auc_by_depth(sample, "paper")[2] > 0.9 for sample in (EWT_1000, BIO_MIG))
    doc.says(f"moves AUC by {decimal(widest_range(auc_of_bert(EWT_1000)))}")


def falls_most_when_corrupted(sample):
    """Say for each relation whether its AUC falls most when its own words are corrupted."""
    rows = sample.rows("auc", "", layer=12, setting=None, group=None)
    auc = pd.pivot_table(rows[rows["group"] != ""], "value", "group", "setting")
    clean = "hidden_layers=5"
    return [(auc[f"{clean};corrupted={name}"] - auc[clean]).idxmin() == name for name in auc.index]


@checks(HEADING)
def corrupted_relations(doc):
    assert all(falls_most_when_corrupted(EWT_1000))
    on_bio = falls_most_when_corrupted(BIO_MIG)
    doc.says(f"Bio, in {spelled(sum(on_bio))} cases of {spelled(len(on_bio))}")
