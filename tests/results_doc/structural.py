"""The checks of "Structural probes" and of the sections under it."""

from probing.findings.heads import head_findings
from probing.structural.attention import ALL_HEADS
from probing.structural.readers import corpus_score
from tests.results_doc.doc import checks, decimal, joined, percent, spelled
from tests.results_doc.samples import (
    BIO,
    CRAFT,
    DECAY0,
    EMBEDDINGS,
    EWT,
    EWT_4000,
    GPT2,
    LARGE,
    MODERN,
    PRINCE,
    PROJ0,
    PUD,
    SMOL,
    SPACY,
    UNTRAINED,
    Sample,
    repeats,
    shared_size,
)

TRAINED = {
    "BERT-large": LARGE,
    "BERT-base": EWT_4000,
    "ModernBERT-base": MODERN,
    "GPT-2": GPT2,
    "SmolLM2-135M": SMOL,
}
BASELINES = {
    "Random LSTM (Proj0)": PROJ0,
    "Untrained BERT-base": UNTRAINED,
    "Nearby words (Decay0)": DECAY0,
    "BERT's embeddings": EMBEDDINGS,
    "spaCy's `en_core_web_lg` vectors": SPACY,
}
PROBE_OF_SCORE = {"uuas": "paper", "dspr": "paper", "root": "depth", "nspr": "depth"}
CONTROL_TASK = "arbitrary-trees"


def with_layer(text, sample, layer):
    """Add the layer in brackets, unless the model has only one."""
    return f"{text} ({layer})" if sample.study.model.layers > 1 else text


def probe_cells(sample, probe, share, correlation):
    first = with_layer(percent(sample.score(share, probe)), sample, sample.best_layer(probe))
    return [first, decimal(sample.score(correlation, probe))]


def four_scores(sample):
    distances = probe_cells(sample, "paper", "uuas", "dspr")
    return [*distances, *probe_cells(sample, "depth", "root", "nspr")]


def chain(sample, measure, **columns):
    return sample.value(measure, "paper", model="linear", **columns)


@checks("Structural probes")
def table_of_corpora(doc):
    rows = []
    for title, sample in {"EWT": EWT, "Little Prince AMR": PRINCE, "Bio AMR": BIO}.items():
        uuas, dspr, root, nspr = (chain(sample, measure) for measure in PROBE_OF_SCORE)
        rows += [
            [f"{title} ({sample.size})", "`paper`", *four_scores(sample)],
            ["", "`near`", *probe_cells(sample, "near", "uuas", "dspr"), "", ""],
            ["", "Next-word chain", percent(uuas), decimal(dspr), percent(root), decimal(nspr)],
        ]
    doc.table("Corpus (training sentences) | Probe | UUAS | DSpr | Root | NSpr", rows)


@checks("Structural probes")
def limits_of_amr(doc):
    prince, bio = (percent(each.value("uuas_ceiling", "", model=None)) for each in (PRINCE, BIO))
    doc.says(f"{prince} … Little Prince … {bio} … Bio")
    tested = (int(each.value("test_sentences", "", model=None)) for each in (PRINCE, BIO))
    doc.says(f"{joined(tested)} sentences")


@checks("Structural probes")
def ranks(doc):
    def at_rank(rank):
        return EWT.score("uuas", "paper", setting=f"rank={rank}")

    doc.says(f"EWT at layer {EWT.best_layer('paper')}")
    doc.says(
        f"{percent(at_rank(8))} at rank 8, {percent(at_rank(32))} at 32", "flat from 64 to 256"
    )
    flat = [at_rank(rank) for rank in (64, 128, 256)]
    assert max(flat) - min(flat) < 0.005


@checks("Models and baselines")
def table_of_models(doc):
    with_mig = {
        sample: Sample(sample.name, 3000)
        for sample in (LARGE, MODERN, GPT2, SMOL, EMBEDDINGS, SPACY)
    }
    peaks = {sample: mig.peak("mig", "relative") for sample, mig in with_mig.items()}
    cells = {each: with_layer(decimal(peak.value), each, peak.x) for each, peak in peaks.items()}
    models = TRAINED | BASELINES
    doc.table(
        "Model | UUAS | DSpr | Root | NSpr | MIG",
        [[title, *four_scores(sample), cells.get(sample, "")] for title, sample in models.items()],
    )
    doc.says(
        f"{shared_size(models.values())} EWT training sentences",
        f"`relative` on {shared_size(with_mig.values())}",
        f"{spelled(repeats(*peaks.values()))} repeats",
    )


@checks("Models and baselines")
def trained_models_clear_every_baseline(doc):
    doc.says(f"{spelled(len(TRAINED))} trained models", f"{spelled(len(PROBE_OF_SCORE))} scores")
    for measure, probe in PROBE_OF_SCORE.items():
        lowest = min(sample.score(measure, probe) for sample in TRAINED.values())
        assert lowest > max(sample.score(measure, probe) for sample in BASELINES.values()), measure
    curves = [list(sample.curve("uuas", "paper").values()) for sample in TRAINED.values()]
    assert min(curve[0].value for curve in curves) < PROJ0.score("uuas", "paper")
    assert min(curve[-1].value for curve in curves) < PROJ0.score("uuas", "paper")


@checks("Models and baselines")
def smollm2_has_probes_at_every_fourth_layer_and_mig_at_every_second(doc):
    layers = range(SMOL.study.model.layers)
    assert list(SMOL.curve("uuas", "paper")) == list(layers[::4])
    assert list(Sample(SMOL.name, 3000).curve("mig", "relative")) == list(layers[::2])


@checks("Models and baselines")
def unknown_words(doc):
    def lacking(corpus, sentences, vectors):
        return Sample(f"{corpus}-{vectors}", sentences).value("unknown_words", "")

    corpora = {"ewt": 16_622, "little-prince": 1562, "bio-amr": 1000}
    ewt, prince, bio = (lacking(*corpus, "spacy-vectors") for corpus in corpora.items())
    doc.says(f"{percent(ewt)}% of EWT's … {percent(prince, 2)}% … {percent(bio)}% of Bio's")
    assert max(lacking(*corpus, "bert-embeddings") for corpus in corpora.items()) < 0.005


@checks("Models and baselines")
def control_task_of_each_model(doc):
    for title, sample in TRAINED.items():
        name = {"ModernBERT-base": "ModernBERT", "SmolLM2-135M": "SmolLM2"}.get(title, title)
        doc.says(f"{percent(sample.score('uuas', 'paper', control=CONTROL_TASK))} for {name}")
    doc.says(f"these {shared_size(TRAINED.values())} sentences")


@checks("The labelled probe")
def table_of_labelled_probes(doc):
    def row(title, sample):
        las, uas, uuas = (
            percent(sample.score(name, "labelled")) for name in ("las", "uas", "uuas")
        )
        las = with_layer(las, sample, sample.best_layer("labelled"))
        control = ""
        if sample in TRAINED.values():
            control = percent(sample.score("las", "labelled", control=CONTROL_TASK))
        return [title, sample.size, las, uas, uuas, control]

    doc.table(
        "Model | Training sentences | LAS | UAS | UUAS | LAS in the control task",
        [
            row("BERT-base", EWT),
            row("BERT-large", LARGE),
            row("BERT-base", EWT_4000),
            row("ModernBERT-base", MODERN),
            row("GPT-2", GPT2),
            row("Proj0", PROJ0),
            row("Decay0", DECAY0),
            row("Untrained BERT-base", UNTRAINED),
            row("BERT's embeddings", EMBEDDINGS),
            row("spaCy's vectors", SPACY),
        ],
    )
    doc.says("at layer 0 and around")
    assert all(0 in each.curve("las", "labelled") for each in (LARGE, MODERN, GPT2, UNTRAINED))


@checks("The labelled probe")
def gains_over_baselines(doc):
    lift = PROJ0.score("uuas", "labelled") - PROJ0.score("uuas", "paper")
    doc.says(f"Proj0's UUAS … {percent(lift, 0)} points")
    for sample in BASELINES.values():
        assert sample.score("uuas", "labelled") > sample.score("uuas", "paper"), sample
    las = EWT_4000.score("las", "labelled")
    doc.says(
        f"On {shared_size([EWT_4000, PROJ0, UNTRAINED])} sentences",
        f"{percent(las - EWT_4000.value('las', 'labelled', layer=0))} above … layer 0",
        f"{percent(las - PROJ0.score('las', 'labelled'))} above Proj0",
        f"{percent(las - UNTRAINED.score('las', 'labelled'))} above the untrained",
    )


@checks("The labelled probe")
def wrong_relations(doc):
    layer = EWT.best_layer("labelled")
    rows = EWT.rows("confusion", "labelled", layer=layer, group=None, setting=None)
    rows = rows.assign(read_as=rows["setting"].str.removeprefix("read_as="))
    wrong = rows[rows["group"] != rows["read_as"]]
    doc.says(f"{percent(wrong['value'].sum() / rows['value'].sum())}% of the words")
    commonest = wrong.nlargest(3, "value")[["read_as", "group"]].to_numpy().tolist()
    assert commonest == [["amod", "compound"], ["compound", "amod"], ["obj", "obl"]]


def heads_of(sample):
    results = sample.study.results
    return head_findings(results[results["sentences"] == sample.sentences])


@checks("Attention heads")
def table_of_heads(doc):
    heads = {sample: heads_of(sample) for sample in (EWT, GPT2, UNTRAINED, PUD)}
    relations = ("det", "obj", "nsubj", "all")

    def of_model(title, sample):
        found = [heads[sample][relation] for relation in relations]
        cells = [f"{percent(each.accuracy)} ({each.best})" for each in found]
        if sample == UNTRAINED:
            cells = [percent(each.accuracy) for each in found]
        return [title, *cells, percent(sample.value("uuas", "attention"))]

    def of_offset(title, sample):
        return [title, *(percent(heads[sample][name].offset_accuracy) for name in relations), ""]

    doc.table(
        "Model | `det` | `obj` | `nsubj` | All arcs | UUAS",
        [
            of_model("BERT-base, EWT", EWT),
            of_model("GPT-2, EWT", GPT2),
            of_model("Untrained BERT-base, EWT", UNTRAINED),
            of_offset("Fixed offset, EWT", EWT),
            of_model("Multilingual BERT, PUD", PUD),
            of_offset("Fixed offset, PUD", PUD),
        ],
    )
    doc.says(f"fitted on {ALL_HEADS.most_sentences:,} sentences")
    assert max(found["all"].grid.max() for found in heads.values()) < 0.5
    for sample in (GPT2, UNTRAINED):
        assert heads[sample]["obj"].offset != heads[EWT]["obj"].offset
        doc.says(f"`obj` … scores {percent(heads[sample]['obj'].offset_accuracy)}")


@checks("Phrase trees")
def table_of_brackets(doc):
    best = CRAFT.best_layer("near")
    columns = [("near", best), ("near", 0), ("right-branching", 0), ("left-branching", 0)]
    scores = [CRAFT.study.sentence_scores(*column, CRAFT.sentences) for column in columns]

    def row(title, is_kept):
        kept = [{name: values[is_kept] for name, values in each.items()} for each in scores]
        cells = [percent(float(corpus_score("bracket_f1", each))) for each in kept]
        return [title.format(is_kept.sum()), *cells]

    lengths = scores[0]["length"]
    doc.table(
        f"Test sentences | Layer {best} | Layer 0 | Right-branching | Left-branching",
        [row("All {:,}", lengths > 0), row("The {:,} of up to 40 words", lengths <= 40)],
    )
    margin = CRAFT.score("margin", "near")
    doc.says(f"{CRAFT.size} sentences of CRAFT", f"Layer {best} … margin of {margin:g}")


@checks("Phrase trees")
def enhanced_graphs(doc):
    enhanced = Sample("ewt-enhanced-bert-base", 4000)
    uuas = percent(enhanced.score("uuas", "paper"))
    doc.says(
        f"layer {enhanced.best_layer('paper')} … {enhanced.size} sentences … UUAS {uuas}",
        f"chain … {percent(chain(enhanced, 'uuas'))}",
        f"no tree … {percent(enhanced.value('uuas_ceiling', '', model=None))}",
    )
