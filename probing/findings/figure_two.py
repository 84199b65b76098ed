"""Hou and Sachan's Figure 2, from the shipped studies: two sizes of BERT, syntax beside AMR."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from probing.encoders.names import DEFAULT_MODEL
from probing.findings.exhibit import Answer, Exhibit, Finding, in_panels
from probing.findings.mig import View, mig_baselines, mig_by_layer, mig_samples
from probing.findings.wording import decimal, listed
from probing.study.catalog import origin
from probing.study.store import Study
from probing.study.table import POSITION, TAG_WINDOW

RECIPES = ("relative", "paper")
_CORPORA = {
    "ud-ewt": "Syntax: dependency trees of English web text",
    "bio-amr": "Meaning: AMR graphs of biomedical text",
}
_MODELS = DEFAULT_MODEL, "google-bert/bert-large-uncased"


def figure_two(studies: Sequence[Study], recipe: str) -> Exhibit | None:
    """Return the figure, or None if a shipped study that it needs is missing.

    Each panel has the largest sample that both models have. It shows every baseline that was
    measured on the same sentences, including the user's.
    """
    shipped = {
        (study.corpus.name, study.model.name): study
        for study in studies
        if origin(study) == "shipped"
        and not study.corpus.formalism.is_asked_for
        and mig_samples(study, recipe)
    }
    if any((corpus, model) not in shipped for corpus in _CORPORA for model in _MODELS):
        return None
    panels = {}
    for corpus, title in _CORPORA.items():
        base, large = (shipped[corpus, model] for model in _MODELS)
        # MIG depends on the sample, so the curves of a panel must share theirs.
        shared = set(mig_samples(base, recipe)) & set(mig_samples(large, recipe))
        view = View(recipe, max(shared, default=mig_samples(base, recipe)[0]))
        whole = mig_by_layer(base, [large, *mig_baselines(base, studies, view)], view)
        series = [each for each in whole.chart.series if each.subject != TAG_WINDOW]
        panels[f"{title} ({view.sentences:,} sentences)"] = replace(
            whole, chart=replace(whole.chart, series=series)
        )
    return in_panels(panels, _answer(*panels.values()), short_titles=("Syntax", "Meaning"))


def _answer(trees: Exhibit, amr: Exhibit) -> Answer:
    def means(subject: str) -> list[str]:
        return [
            decimal(float(np.mean([point.value for point in series.points])))
            for exhibit in (trees, amr)
            for series in exhibit.chart.series
            if series.subject == subject
        ]

    base, large = map(means, _MODELS)
    limit = Finding("The two corpora differ, which moves MIG too.")
    if any(each.findings[1].tone == "warning" for each in (trees, amr)):
        text = f"The controls do not pass: word position alone earns {listed(means(POSITION))}."
        limit = Finding(text, "warning")
    return Answer(
        f"Over its layers, BERT-base averages MIG {base[0]} on syntax and {base[1]} on meaning, "
        f"and BERT-large {listed(large)}.",
        limit,
    )
