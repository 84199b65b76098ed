"""The checks of "Word labels"."""

from tests.results_doc.doc import checks, decimal, percent, spelled
from tests.results_doc.samples import EWT, EWT_4000, PUD, UNTRAINED, shared_size


def best_layer(sample, name):
    return sample.peak("word_accuracy", "words", group=name, setting="split=dev").x


def word_score(sample, name, measure="word_accuracy"):
    """Return the test score of a property's probe at its best layer on dev."""
    return sample.value(measure, "words", group=name, layer=best_layer(sample, name))


def commonest_label(sample, name):
    return sample.value("word_accuracy", "words", group=name, control="commonest-label")


@checks("Word labels")
def table_of_properties(doc):
    def row(model, sample, name):
        return [
            model,
            {"upos": "UPOS", "xpos": "XPOS", "deprel": "Relation"}.get(name, name),
            best_layer(sample, name),
            percent(word_score(sample, name)),
            percent(sample.value("word_accuracy", "words", group=name, layer=0)),
            percent(commonest_label(sample, name)),
            percent(word_score(sample, name, "hard_accuracy")),
            percent(word_score(sample, name, "selectivity")),
            decimal(word_score(sample, name, "compression"), 1),
        ]

    doc.table(
        "Model | Property | Layer | Accuracy | At layer 0 | Commonest label | On hard words | "
        "Selectivity | Compression",
        [
            row("BERT-base", EWT, "upos"),
            *(row("", EWT, name) for name in ("xpos", "deprel", "Number")),
            row("Multilingual BERT", PUD, "upos"),
            *(row("", PUD, name) for name in ("Case", "Number", "Gender")),
        ],
    )
    files = PUD.study.manifest["corpus"]["checksums"]  # Each language has one.
    doc.says(f"{spelled(len(files))} languages")


@checks("Word labels")
def upos_lies_between_the_target_and_the_aim(doc):
    target, aim = 0.955, 0.97
    doc.says(f"target of {percent(target)}", f"aim of {percent(aim, 0)}")
    assert target <= word_score(EWT, "upos") < aim


@checks("Word labels")
def untrained_model(doc):
    untrained, commonest = word_score(UNTRAINED, "upos"), commonest_label(UNTRAINED, "upos")
    doc.says(
        f"{shared_size([EWT_4000, UNTRAINED])} sentences … {percent(word_score(EWT_4000, 'upos'))}",
        f"untrained model {percent(untrained)}",
        f"commonest label's {percent(commonest)}",
        f"selectivity of {percent(word_score(UNTRAINED, 'upos', 'selectivity'))}",
    )
    assert untrained < commonest
