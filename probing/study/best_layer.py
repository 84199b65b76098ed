"""Which layer of a probe is the best on dev, and what stands in when dev cannot tell."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

import pandas as pd

from probing.birdseye.doubts import SEEN_IN_TRAINING, join_doubts
from probing.corpus.graph import Graph
from probing.errors import ProbingError
from probing.formalisms import Formalism
from probing.structural.decode import reference_edges, reference_phrases
from probing.structural.reader import Reader
from probing.structural.scores import SPEARMAN_LENGTHS
from probing.study.manifest import CorpusCard, DevSize
from probing.study.refits import REFIT_ON_DEV
from probing.study.wrong_values import faults_in, is_known_wrong

# With fewer, one edge moves the score by over five points, and chance picks the layer.
LEAST_DEV_EDGES = 20
# This stands for as many edges in a study that did not count them.
_LEAST_DEV_SENTENCES = 3


class ScoredOnDev(Protocol):
    """What choosing a layer needs of a study."""

    name: str
    manifest: dict[str, Any]
    corpus: CorpusCard

    @property
    def readers(self) -> Mapping[str, Reader]: ...

    def dev_scores(self, reader_name: str, sentences: int | None = None) -> pd.DataFrame: ...

    def select(self, measure: str, **columns: object) -> pd.DataFrame: ...


class LayerChoice(NamedTuple):
    """The layer to show when nobody asks for one: the best on dev, or else the middle one."""

    layer: int
    why_no_best: str = ""  # a clause, which is empty if the layer is the best

    @property
    def is_best(self) -> bool:
        return not self.why_no_best

    @property
    def note(self) -> str:
        """Return what to tell the user, which is empty if the layer is the best."""
        if self.is_best:
            return ""
        return (
            f"No best layer is chosen, because {self.why_no_best}. Layer {self.layer}, the middle "
            "one, stands in."
        )


def dev_size(training_sentences: int, dev: Sequence[Graph], formalism: Formalism) -> DevSize:
    """Count what the dev sentences offer for telling one layer from another."""
    shortest, longest = SPEARMAN_LENGTHS
    edges = words = 0
    for graph in dev:
        if formalism.has_phrases:
            edges += len(reference_phrases(graph))
        elif (~graph.punctuation()).sum() > 2:  # Two words have one tree, which every layer finds.
            edges += len(reference_edges(graph))
        if shortest <= len(graph.anchors) <= longest:
            words += len(graph.anchors)
    return DevSize(training_sentences, edges, words)


def three_of(layers: Sequence[int]) -> list[int]:
    """Return the first, a middle and the last of these sorted layers."""
    return sorted({layers[0], layers[len(layers) * 7 // 13], layers[-1]})


def usable_layers(study: ScoredOnDev, reader_name: str, sentences: int | None = None) -> list[int]:
    """Return the layers with a fitted probe whose scores are not known to be wrong."""
    rows = study.dev_scores(reader_name, sentences)
    return sorted(map(int, rows["layer"][~is_known_wrong(rows)]))


def choose_layer(
    study: ScoredOnDev, reader_name: str, sentences: int | None = None, among: Collection[int] = ()
) -> LayerChoice:
    """Choose the best layer by the reader's own measure on dev, or else the middle one.

    The largest training sample is used, unless `sentences` gives the size of another.
    With several seeds, their mean on dev decides.
    """
    return _choose(study, reader_name, _mean_of_seeds(study, reader_name, sentences), among)


def choose_shared_layer(
    sizes: Mapping[Any, int], reader_name: str, among: Collection[int] = ()
) -> LayerChoice:
    """Choose one layer for several studies by their mean on dev. `sizes` gives each one's sample.

    The candidates are the layers that most of them have fitted, which as a rule is all of them.
    """
    each = [_mean_of_seeds(study, reader_name, size) for study, size in sizes.items()]
    by_layer = pd.concat(each).groupby("layer", as_index=False)
    means = by_layer.agg(
        value=("value", "mean"),
        flag=("flag", lambda flags: join_doubts(*flags)),
        studies=("flag", "size"),
    )
    study, size = next(iter(sizes.items()))
    shared = means[means["studies"] == means["studies"].max()]
    return _choose(study, reader_name, shared.assign(sentences=size), among)


def _mean_of_seeds(study: ScoredOnDev, reader_name: str, sentences: int | None) -> pd.DataFrame:
    """Return the first fit's row on dev for each layer, with the mean of all seeds as its value."""
    firsts = study.dev_scores(reader_name, sentences).sort_values("layer")
    reader = study.readers[reader_name]
    refits = study.select(
        reader.chooser.name,
        setting=REFIT_ON_DEV,
        variant=reader.variant,
        sentences=firsts["sentences"].iloc[0],
    )
    if refits.empty:
        return firsts
    means = pd.concat([firsts, refits]).groupby("layer")["value"].mean()
    return firsts.assign(value=means.loc[firsts["layer"]].to_numpy())


def _choose(
    study: ScoredOnDev, reader_name: str, fitted: pd.DataFrame, among: Collection[int]
) -> LayerChoice:
    if len(among):
        fitted = fitted[fitted["layer"].isin(among)]
    usable = fitted[~is_known_wrong(fitted)]
    if usable.empty:
        faults = ", ".join(faults_in(*fitted["flag"]))
        return LayerChoice(_middle(fitted), f"the scores of every layer are undefined ({faults})")
    if len(usable) == 1:  # Nothing is chosen, so dev's size does not matter.
        return LayerChoice(_middle(usable))
    reason = _why_dev_cannot_choose(study, reader_name, usable)
    if reason:
        return LayerChoice(_middle(usable), reason)
    return LayerChoice(int(usable["layer"].iloc[usable["value"].argmax()]))


def best_layer(
    study: ScoredOnDev, reader_name: str, sentences: int | None = None, among: Collection[int] = ()
) -> int:
    """Return the layer that `choose_layer` picks, and refuse one that only stands in."""
    choice = choose_layer(study, reader_name, sentences, among)
    if not choice.is_best:
        raise ProbingError(
            f"The `{reader_name}` probe of {study.name} has no best layer, because "
            f"{choice.why_no_best}. Name a layer yourself, or study a corpus with a larger dev "
            "split."
        )
    return choice.layer


def _middle(rows: pd.DataFrame) -> int:
    return int(rows["layer"].iloc[len(rows) // 2])


def _why_dev_cannot_choose(study: ScoredOnDev, reader_name: str, rows: pd.DataFrame) -> str:
    chooser = study.readers[reader_name].chooser
    sample = rows["sentences"].iloc[0]
    if rows["flag"].str.contains(SEEN_IN_TRAINING).any():
        return "the stored development scores include training sentences"
    if rows["value"].isna().all():
        return f"{chooser.title} cannot be scored on any of the development sentences"
    recorded = [size for size in study.manifest.get("dev", ()) if size["sample"] == sample]
    if not recorded:
        return _why_uncounted_dev_cannot_choose(study, rows)
    if chooser.is_share:
        count = recorded[-1]["edges"]
        what = "phrases" if study.corpus.formalism.has_phrases else "edges"
    else:
        count = recorded[-1]["words"]
        what = "words"
    if count >= LEAST_DEV_EDGES:
        return ""
    return (
        f"the development sentences have too few {what} for {chooser.title} to score: {count}, "
        f"where a choice needs {LEAST_DEV_EDGES}"
    )


def _why_uncounted_dev_cannot_choose(study: ScoredOnDev, rows: pd.DataFrame) -> str:
    """A study from an earlier release is judged by what it stored, until it next grows."""
    sentences = study.manifest.get("splits", {}).get("dev", _LEAST_DEV_SENTENCES)
    if sentences < _LEAST_DEV_SENTENCES:
        return f"there are fewer than {_LEAST_DEV_SENTENCES} development sentences"
    if rows["value"].nunique() == 1:
        return "every layer scores the same on the development sentences"
    return ""
