"""The checks of the controls that stand beside the probes' headline scores."""

from tests.results_doc.doc import checks, joined, percent
from tests.results_doc.samples import CRAFT, EWT, Sample
from tests.results_doc.structural import CONTROL_TASK, chain, with_layer

HEADING = "Controls on all of EWT"
NONSENSE = "nonsense-words"
SCORES = (("uuas", "paper"), ("uuas", "near"), ("las", "labelled"))
PROJ0_ON_ALL = Sample("ewt-proj0-bert-embeddings", EWT.sentences)
UNTRAINED_ON_ALL = Sample("ewt-untrained-bert-base", EWT.sentences)
PROJ0_ON_CRAFT = Sample("craft-proj0-bert-embeddings", CRAFT.sentences)
UNTRAINED_ON_CRAFT = Sample("craft-untrained-bert-base", CRAFT.sentences)


def at_best_layer(sample, measure, probe):
    return with_layer(percent(sample.score(measure, probe)), sample, sample.best_layer(probe))


def by_group(sample, measure, probe, prefix):
    rows = sample.rows(measure, probe, layer=sample.best_layer(probe), group=None)
    values = rows.set_index("group")["value"].filter(like=f"{prefix}=")
    return values.rename(lambda group: group.removeprefix(f"{prefix}="))


@checks(HEADING)
def table_of_controls(doc):
    baselines = {
        "Random LSTM (Proj0)": PROJ0_ON_ALL,
        "Untrained BERT-base": UNTRAINED_ON_ALL,
        "Nearby words (Decay0)": Sample("ewt-decay0-bert-embeddings", EWT.sentences),
        "BERT's embeddings": Sample("ewt-bert-embeddings", EWT.sentences),
    }
    controls = {
        "BERT-base on nonsense words": NONSENSE,
        "BERT-base on arbitrary trees": CONTROL_TASK,
    }
    rows = [
        [title, *(percent(EWT.score(*score, control=control)) for score in SCORES)]
        for title, control in controls.items()
    ]
    rows += [
        [title, *(at_best_layer(sample, *score) for score in SCORES)]
        for title, sample in baselines.items()
    ]
    doc.table("Control | `paper` UUAS | `near` UUAS | `labelled` LAS", rows)
    doc.says(f"same {EWT.size} sentences")
    doc.says(f"layers {joined(UNTRAINED_ON_ALL.curve('las', 'labelled'))} only")


@checks(HEADING)
def credit_and_nonsense(doc):
    own, twins = (EWT.score("uuas", "paper", control=name) for name in ("", NONSENSE))
    lead = own - PROJ0_ON_ALL.score("uuas", "paper")
    kept = (twins - chain(EWT, "uuas")) / (own - chain(EWT, "uuas"))
    of_chain = chain(EWT, "uuas", control=CONTROL_TASK)
    doc.says(
        f"{percent(lead, 0)} points above Proj0",
        f"loses {percent(own - twins, 0)} points … keeps {percent(kept, 0)}%",
        f"chain's {percent(of_chain)}",
    )
    assert (
        max(EWT.score("uuas", probe, control=CONTROL_TASK) for probe in ("paper", "near"))
        < of_chain
    )


@checks("Where the probe fails")
def relations_at_equal_length(doc):
    by_length = by_group(EWT, "recall", "paper", "arc_length")
    doc.says(
        f"{percent(by_length['1'], 0)}% … neighbours",
        f"{percent(by_length['10+'], 0)}% … ten words or more",
    )
    recall, expected, edges = (
        by_group(EWT, measure, "paper", "relation")
        for measure in ("recall", "expected_recall", "edges")
    )
    common = recall[edges >= 30]
    gaps = (recall - expected)[common.index]
    shown = [*common.nsmallest(4).index, "fixed", *reversed(gaps.nlargest(3).index)]
    assert set(gaps.nsmallest(3).index) < set(shown)
    doc.table(
        " | ".join(["Relation", *(f"`{name}`" for name in shown)]),
        [
            ["Recall", *(percent(recall[name], 0) for name in shown)],
            ["What length predicts", *(percent(expected[name], 0) for name in shown)],
        ],
    )
    doc.says("four worst of the relations with 30 edges")


@checks("Phrase trees")
def controls_of_phrases(doc):
    twins, arbitrary = (
        percent(CRAFT.score("bracket_f1", "near", control=name))
        for name in (NONSENSE, CONTROL_TASK)
    )
    proj0, untrained = (
        percent(each.score("bracket_f1", "near")) for each in (PROJ0_ON_CRAFT, UNTRAINED_ON_CRAFT)
    )
    branching = CRAFT.value("bracket_f1", "paper", model="right-branching", control=CONTROL_TASK)
    doc.says(
        f"Proj0 … {proj0} … untrained … {untrained}",
        f"{twins} on nonsense words … {arbitrary} on arbitrary trees … {percent(branching)}",
    )


@checks("Phrase trees")
def recall_of_phrases(doc):
    by_length = by_group(CRAFT, "recall", "near", "phrase_length")
    doc.says(
        f"{percent(by_length['2'], 0)}% … two words … {percent(by_length['10+'], 0)}% … ten or more"
    )
    recall, expected, counts = (
        by_group(CRAFT, measure, "near", "phrase_label")
        for measure in ("recall", "expected_recall", "edges")
    )
    shown = recall[counts.nlargest(6).index].sort_values(ascending=False).index
    doc.table(
        " | ".join(["Label", *shown]),
        [
            ["Recall", *(percent(recall[name], 0) for name in shown)],
            ["What length predicts", *(percent(expected[name], 0) for name in shown)],
        ],
    )
