"""The checks of "MIG"."""

from statistics import fmean

from probing.findings.controls import judge_controls
from probing.findings.points import paired
from tests.results_doc.doc import checks, decimal, joined, percent, spelled
from tests.results_doc.samples import (
    BIO,
    BIO_MIG,
    CRAFT_MIG,
    EWT,
    EWT_1000,
    EWT_MIG,
    PRINCE,
    PRINCE_MIG,
    PRINCE_TREES_MIG,
    Sample,
    repeats,
)

CRAFT_TREES_MIG = Sample("craft-syntax-bert-base", 2000)
ENHANCED_MIG = Sample("ewt-enhanced-bert-base", 3000)
RELATIVE = {
    "EWT trees": EWT_MIG,
    "Little Prince, the parser's trees": PRINCE_TREES_MIG,
    "Little Prince AMR": PRINCE_MIG,
    "Bio AMR": BIO_MIG,
    "CRAFT phrase trees": CRAFT_MIG,
    "CRAFT, the parser's trees": CRAFT_TREES_MIG,
    "EWT enhanced graphs": ENHANCED_MIG,
}
PAPER = {"EWT trees": EWT_1000, "Bio AMR": BIO_MIG}


def has_tags(sample):
    return sample.study.corpus.graph != "amr"


def control(sample, recipe, name, **columns):
    return sample.mean("mig", recipe, control=name, **columns)


def verdict(sample, recipe):
    """Return the word with which the pages judge a curve's controls."""
    own, wrong = (sample.curve("mig", recipe, control=name) for name in ("", "wrong-graph"))
    position = control(sample, recipe, "position")
    return judge_controls(list(own.values()), [position], list(wrong.values())).word


def mean_of_layers(sample, recipe):
    return fmean(point.value for point in sample.curve("mig", recipe).values())


@checks("MIG")
def table_of_graphs(doc):
    def row(title, sample, recipe):
        curve, peak = sample.curve("mig", recipe), sample.peak("mig", recipe)
        return [
            title,
            f"`{recipe}`",
            f"{sample.size} × {repeats(*curve.values())}",
            decimal(curve[0].value),
            f"{decimal(peak.value)} ({peak.x})",
            decimal(curve[12].value),
            decimal(control(sample, recipe, "position").value),
            decimal(sample.peak("mig", recipe, control="wrong-graph").value),
            decimal(control(sample, recipe, "tag-window").value) if has_tags(sample) else "",
        ]

    doc.table(
        "Graph | Recipe | Sentences × repeats | Layer 0 | Peak (layer) | Layer 12 | `position` | "
        "`wrong-graph` | `tag-window`",
        [
            *(row(title, sample, "relative") for title, sample in RELATIVE.items()),
            *(row(title, sample, "paper") for title, sample in PAPER.items()),
        ],
    )


@checks("MIG")
def bert_large_on_amr(doc):
    prince = Sample("little-prince-bert-large", 1038).peak("mig", "relative")
    bio = Sample("bio-amr-bert-large", 975).peak("mig", "relative")
    doc.says(
        f"BERT-large … {spelled(repeats(prince, bio))} repeats",
        f"{decimal(prince.value)} (layer {prince.x}) … Little Prince's",
        f"{decimal(bio.value)} ({bio.x}) … Bio",
    )


@checks("MIG")
def alignments(doc):
    prince, bio = (percent(each.study.corpus.coverage, 0) for each in (PRINCE_MIG, BIO_MIG))
    doc.says(f"{prince}% of the Little Prince's nodes", f"Bio's own alignments … {bio}%")


@checks("MIG")
def relative_passes_its_controls_and_peaks_with_the_probe(doc):
    assert {verdict(sample, "relative") for sample in RELATIVE.values()} == {"pass"}
    for sample, probed in {EWT_MIG: EWT, PRINCE_MIG: PRINCE, BIO_MIG: BIO}.items():
        best_layers = {probed.best_layer(probe) for probe in ("paper", "near")}
        assert sample.peak("mig", "relative").x in best_layers, sample


@checks("MIG")
def tags_beat_or_tie_with_every_layer(doc):
    for sample in filter(has_tags, RELATIVE.values()):
        gap = paired(sample.peak("mig", "relative"), control(sample, "relative", "tag-window"))
        assert gap.low <= 0, sample


@checks("MIG")
def other_graphs_score_as_dependency_trees_do(doc):
    def parting_layers(sample, trees):
        own, other = (each.curve("mig", "relative") for each in (sample, trees))
        gaps = {layer: paired(own[layer], other[layer], len(own)) for layer in own}
        return {layer: gap.value for layer, gap in gaps.items() if gap.excludes_zero}

    assert parting_layers(ENHANCED_MIG, EWT_MIG) == {}
    parted = parting_layers(CRAFT_MIG, CRAFT_TREES_MIG)
    count = repeats(*(each.peak("mig", "relative") for each in (CRAFT_MIG, ENHANCED_MIG)))
    doc.says(f"{spelled(count)} repeats … only at layer {joined(parted)} of CRAFT")
    assert min(parted.values()) > 0


@checks("MIG")
def position_under_paper(doc):
    def share_of_best(sample, point):
        return point.value / sample.peak("mig", "paper").value

    assert share_of_best(EWT_1000, control(EWT_1000, "paper", "position")) > 0.5
    position = control(BIO_MIG, "paper", "position")
    wrong = BIO_MIG.peak("mig", "paper", control="wrong-graph")
    higher = max(share_of_best(BIO_MIG, each) for each in (position, wrong))
    doc.says(f"{percent(higher, 0)}% of the best layer")
    assert verdict(BIO_MIG, "paper") == "fail"


@checks("MIG")
def nodes_named_by_position(doc):
    position = control(BIO_MIG, "paper", "position", setting="names=position")
    curve = BIO_MIG.curve("mig", "paper", setting="names=position")
    values = joined(decimal(point.value) for point in curve.values())
    doc.says(f"`position` {decimal(position.value)}", f"layers {joined(curve)} … {values}")


@checks("MIG")
def noise_of_paper(doc):
    ewt, bio = (each.mean("mi", "paper", control="upper-bound").value for each in PAPER.values())
    doc.says(f"{decimal(ewt)} nats on EWT … {decimal(bio)} on Bio")
    values = EWT_1000.rows("mig", "paper")["value"]
    doc.says(f"from about {decimal(values.min(), 1)} to {decimal(values.max(), 1)}")
    curve, peak = EWT_1000.curve("mig", "paper"), EWT_1000.peak("mig", "paper")
    level = [x for x, point in curve.items() if paired(peak, point, len(curve) - 1).low <= 0]
    doc.says(f"any layer up to {max(level)}")
    assert level == list(range(max(level) + 1))


@checks("MIG")
def rest_of_figure_two(doc):
    def on_both(model):
        return [Sample(f"ewt-{model}", 1000), Sample(f"bio-amr-{model}", 975)]

    def count(*samples):
        return repeats(*(sample.peak("mig", "paper") for sample in samples))

    base = on_both("bert-base")
    others = {
        "BERT-large": on_both("bert-large"),
        "BERT's embeddings": on_both("bert-embeddings"),
        "spaCy's vectors": on_both("spacy-vectors"),
    }
    rows = []
    for title, samples in {f"BERT-base ({count(*base)} repeats)": base, **others}.items():
        rows.append([title, *(decimal(mean_of_layers(each, "paper")) for each in samples)])
    doc.table("Vectors | EWT trees | Bio AMR", rows)
    for samples in others.values():
        doc.says(f"`paper` with {count(*samples)} repeats")
