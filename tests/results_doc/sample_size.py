"""The checks of "The size of the sample"."""

from probing.findings.points import paired
from tests.results_doc.doc import checks, decimal
from tests.results_doc.mig import verdict
from tests.results_doc.samples import EWT_1000, EWT_ALL, EWT_MIG, Sample, repeats

HEADING = "The size of the sample"
EWT_300 = Sample("ewt-bert-base", 300)
SAMPLES = {"paper": (EWT_1000, EWT_MIG, EWT_ALL), "relative": (EWT_300, EWT_1000, EWT_MIG, EWT_ALL)}


def mig(sample, recipe, **columns):
    # On this sample, `relative` ran as one of the checks of reliability.
    setting = "sentences=1000" if (sample, recipe) == (EWT_1000, "relative") else ""
    return sample.mean("mig", recipe, setting=setting, **columns)


@checks(HEADING)
def table_of_sizes(doc):
    rows = []
    for recipe, samples in SAMPLES.items():
        for sample in samples:
            points = [mig(sample, recipe, layer=layer) for layer in (0, 7, 12)]
            points += [
                mig(sample, recipe, control="position"),
                mig(sample, recipe, control="wrong-graph", layer=7),
                mig(sample, recipe, control="tag-window"),
            ]
            effort = f"{sample.size} × {repeats(*points)}"
            rows.append([f"`{recipe}`", effort, *(decimal(point.value) for point in points)])
    doc.table(
        "Recipe | Sentences × repeats | Layer 0 | Layer 7 | Layer 12 | `position` | "
        "`wrong-graph`, layer 7 | `tag-window`",
        rows,
    )
    doc.says(f"{EWT_ALL.size} … qualify")


@checks(HEADING)
def position_earns_the_score_at_every_size(doc):
    assert {verdict(sample, "paper") for sample in SAMPLES["paper"]} == {"fail"}
    peak, position = EWT_ALL.peak("mig", "paper"), mig(EWT_ALL, "paper", control="position")
    gap, low, high = map(decimal, paired(position, peak))
    doc.says(f"layer {peak.x} … {decimal(peak.value)} … {gap} … {low} to {high}")
    assert len(EWT_ALL.curve("mig", "paper")) == 13
    small, large = (
        sample.mean("mi", "paper", control="upper-bound").value for sample in (EWT_1000, EWT_ALL)
    )
    doc.says(f"from {decimal(small, 3)} to {decimal(large, 3)} nats")


@checks(HEADING)
def relative_grows_and_stays_under_the_tags(doc):
    own = [mig(sample, "relative", layer=7).value for sample in SAMPLES["relative"]]
    tags = [mig(sample, "relative", control="tag-window").value for sample in SAMPLES["relative"]]
    assert own == sorted(own)
    gaps = [of_tags - of_layer for of_layer, of_tags in zip(own, tags, strict=True)]
    assert gaps == sorted(gaps, reverse=True)
    doc.says(f"from {decimal(gaps[0])} to {decimal(gaps[-1])}")
    assert verdict(EWT_ALL, "relative") == "pass" != verdict(EWT_300, "relative")
    doc.says(f"on {EWT_300.size} sentences")
