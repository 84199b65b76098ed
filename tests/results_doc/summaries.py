"""The checks of the lines that open docs/results.md, and of the README's "What it finds"."""

import json

from probing.findings.points import paired
from probing.folders import ASSETS
from tests.results_doc.controls import NONSENSE, PROJ0_ON_ALL, PROJ0_ON_CRAFT, UNTRAINED_ON_ALL
from tests.results_doc.doc import README_SECTION, checks, decimal, percent
from tests.results_doc.samples import CRAFT, EWT, EWT_ALL, EWT_MIG, studies
from tests.results_doc.structural import TRAINED, chain
from tests.results_doc.word_labels import commonest_label, word_score


@checks("Results")
def seed(doc):
    (shared,) = {study.seed for study in studies().values()}
    doc.says(f"seed {shared}")


@checks(README_SECTION)
def headlines(doc):
    uuas, of_chain = EWT.score("uuas", "paper"), chain(EWT, "uuas")
    brackets = CRAFT.score("bracket_f1", "near")
    branching = CRAFT.value("bracket_f1", "paper", model="right-branching")
    upos, commonest = word_score(EWT, "upos"), commonest_label(EWT, "upos")
    controls = (UNTRAINED_ON_ALL, PROJ0_ON_ALL)
    untrained, proj0 = (percent(each.score("uuas", "paper"), 0) for each in controls)
    twins = percent(EWT.score("uuas", "paper", control=NONSENSE), 0)
    las, of_proj0 = (percent(each.score("las", "labelled"), 0) for each in (EWT, PROJ0_ON_ALL))
    on_craft = percent(PROJ0_ON_CRAFT.score("bracket_f1", "near"), 0)
    doc.says(
        f"layer {EWT.best_layer('paper')} … {percent(uuas, 0)}% … {percent(of_chain, 0)}%",
        f"untrained … {untrained}% … LSTM {proj0}%",
        f"nonsense … {twins}%",
        f"{las}% of words' heads and labels … {of_proj0}%",
        f"F1 of {percent(brackets, 0)} … {on_craft} … right-branching … {percent(branching, 0)}",
        f"{percent(upos, 0)}% … parts of speech … commonest … {percent(commonest, 0)}%",
    )


@checks(README_SECTION)
def information(doc):
    peak = EWT_MIG.peak("mig", "relative").value
    tags = EWT_MIG.mean("mig", "relative", control="tag-window").value
    doc.says(f"on {EWT_MIG.size} trees MIG peaks at {decimal(peak)} … five … {decimal(tags)}")
    doc.says(f"all {EWT_ALL.size}")
    position = EWT_ALL.mean("mig", "paper", control="position")
    assert all(paired(point, position).low <= 0 for point in EWT_ALL.curve("mig", "paper").values())


@checks(README_SECTION)
def order_of_models(doc):
    scores = {title: sample.score("uuas", "paper") for title, sample in TRAINED.items()}
    scores["ModernBERT"] = scores.pop("ModernBERT-base")
    ranked = sorted(scores, key=scores.get, reverse=True)
    doc.says(" … ".join(f"{title} … ({percent(scores[title], 0)}%)" for title in ranked))


@checks(README_SECTION)
def reference_parser(doc):
    card = json.loads((ASSETS / "parser" / "parser.json").read_text(encoding="utf-8"))
    gold, raw = (
        percent(card["scores"]["test"][each]["uas"]) for each in ("gold_words", "raw_text")
    )
    doc.says(f"{gold}% … right head … {raw}% from raw text")
