"""The checks of "Minimal pairs" and "Garden paths"."""

from probing.behaviour.garden_paths import (
    AMBIGUOUS,
    CONSTRUCTIONS,
    DROPPED,
    MV_RR,
    PLAIN,
    RECOVERED,
    RIGHT_READING,
    WRONG_READING,
    Moment,
)
from probing.findings import garden_paths
from probing.findings.garden_paths import LEADING_SPACE, PUBLISHED_BITS, shipped_garden_paths
from probing.study.intervals import wilson
from tests.results_doc.doc import checks, decimal, joined, percent, spelled
from tests.results_doc.samples import EWT, EWT_4000, GPT2, SMOL, Sample, shared_size

PAIRS_PER_SUITE = 50
PAIRS = 3350
CASED_BERT = "ewt-bert-base-cased"


def pair_accuracy(study_name):
    """Return the accuracy on all pairs, and the ends of its interval."""
    accuracy = Sample(study_name, PAIRS).value("pooled_pair_accuracy", "sentence")
    return accuracy, *wilson(accuracy, PAIRS)


def pair_cell(study_name):
    accuracy, low, high = map(percent, pair_accuracy(study_name))
    return f"{accuracy} ({low}, {high})"


@checks("Minimal pairs")
def table_of_pairs(doc):
    models = {"BERT-base": EWT_4000, "GPT-2": GPT2, "SmolLM2-135M": SMOL}
    rows = []
    for title, sample in models.items():
        rows.append([title, pair_cell(sample.name), percent(sample.score("uuas", "paper"))])
        suites = Sample(sample.name, PAIRS_PER_SUITE).rows("pair_accuracy", "sentence", group=None)
        doc.says(f"first {PAIRS_PER_SUITE} pairs … {len(suites)} suites, {PAIRS:,} in all")
    doc.table("Model | Accuracy (95% interval) | UUAS", rows)
    doc.says(f"{shared_size(models.values())} sentences", f"{spelled(len(models))} models")


@checks("Minimal pairs")
def the_published_accuracy_is_inside_our_interval(doc):
    published = 0.847  # Kauf and Ivanova (2023)
    doc.says(f"`bert-base-cased` … {pair_cell(CASED_BERT)}", f"report {percent(published)}")
    _, low, high = pair_accuracy(CASED_BERT)
    assert low < published < high


@checks("Garden paths")
def table_of_effects(doc):
    paths = shipped_garden_paths()
    typed = [paths.effect(each) for each in CONSTRUCTIONS]
    spaced = [decimal(paths.effect(each, LEADING_SPACE).value) for each in CONSTRUCTIONS]
    # tests/behaviour/test_garden_paths.py holds these to the benchmark's own file.
    theirs = [decimal(PUBLISHED_BITS[each]) for each in CONSTRUCTIONS]
    doc.table(
        " | NP/S | NP/Z | MV/RR",
        [
            [
                "As typed",
                *(f"{each.value:.2f} [{each.low:.2f}, {each.high:.2f}]" for each in typed),
            ],
            ["With a space before the first word, as the benchmark puts one", *spaced],
            ["From the benchmark's own surprisals", *theirs],
        ],
    )
    doc.says(f"{paths.items} items", f"{spelled(len(CONSTRUCTIONS))} constructions")


def trees(model, construction, reading, moment=Moment.END, condition=AMBIGUOUS):
    return shipped_garden_paths().row(model, construction, reading, moment, condition)


@checks("Garden paths")
def table_of_trees(doc):
    def with_interval(row):
        return f"{percent(row['value'], 0)} [{percent(row['low'], 0)}, {percent(row['high'], 0)}]"

    rows = []
    for title, model in {"BERT-base": garden_paths.BERT, "GPT-2": garden_paths.GPT2}.items():
        for each in CONSTRUCTIONS:
            wrong = [trees(model, each, WRONG_READING, moment) for moment in Moment]
            twins = [trees(model, each, WRONG_READING, moment, PLAIN) for moment in Moment]
            rows.append(
                [
                    f"{title}, {each.name}",
                    *map(with_interval, wrong),
                    with_interval(trees(model, each, RIGHT_READING)),
                    "; ".join(percent(twin["value"], 0) for twin in twins),
                    percent(trees(model, each, RIGHT_READING, condition=PLAIN)["value"], 0),
                ]
            )
    doc.table(
        "Tree | Wrong before the verb | Wrong at it | Wrong at the end | Right at the end | "
        "Twin: wrong before; at; end | Twin: right at the end",
        rows,
    )
    (layer,) = shipped_garden_paths().table["layer"].dropna().unique()
    doc.says(f"at layer {layer}", f"{EWT.size} for BERT and {GPT2.size} for GPT-2")
    assert layer == EWT.best_layer("labelled") == GPT2.best_layer("labelled")


@checks("Garden paths")
def recoveries(doc):
    def counts(model):
        """Count the trees that go wrong, that then drop that reading, and that end right."""
        steps = [(WRONG_READING, Moment.BEFORE), (DROPPED, Moment.END), (RECOVERED, Moment.END)]
        for step in steps:
            rows = [trees(model, each, *step) for each in CONSTRUCTIONS]
            yield round(sum(row["value"] * row["items"] for row in rows))

    misled, dropped, recovered = counts(garden_paths.BERT)
    total = shipped_garden_paths().items * len(CONSTRUCTIONS)
    doc.says(f"{misled} of the {total} … {dropped} … only {recovered}")
    doc.says(f"GPT-2 … {joined(counts(garden_paths.GPT2))}")
    twins, paths = (
        percent(trees(garden_paths.GPT2, MV_RR, WRONG_READING, Moment.BEFORE, each)["value"], 0)
        for each in (PLAIN, AMBIGUOUS)
    )
    doc.says(f"{twins}% of MV/RR's plain twins … {paths}%")
