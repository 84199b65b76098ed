"""This plans a cross-validation, in which every usable sentence is tested once."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

import pandas as pd

from probing.birdseye.doubts import UNDEFINED, join_doubts
from probing.errors import ProbingError
from probing.structural.reader import Reader
from probing.structural.readers import DEPTH
from probing.study.best_layer import LEAST_DEV_EDGES, dev_size
from probing.study.cross_validation import CrossValidation
from probing.study.plan_probes import Done
from probing.study.samples import Sample, Sampler
from probing.study.settings import Settings
from probing.study.source import Corpus
from probing.study.splitting import SplitUnit, split_into_folds
from probing.study.store import Study
from probing.study.table import select
from probing.study.tasks.folds import (
    FitFolds,
    Fold,
    FoldChoice,
    PoolChosenLayers,
    ScoreChainOverFolds,
    fold_group,
)
from probing.study.tasks.task import Task
from probing.study.wrong_values import is_known_wrong

MOST_FOLDS = 100
_LEAST_TRAINING_SENTENCES = 8


class FoldsPlan:
    """The folds of a study, and the tasks over them. `readers` are all that the study fits."""

    def __init__(
        self,
        settings: Settings,
        sampler: Sampler,
        readers: Sequence[Reader],
        layers: Sequence[int],
    ) -> None:
        assert settings.folds
        self._corpus = sampler.corpus
        self._layers = layers
        self._rank = settings.probe_rank
        if self._corpus.formalism.has_phrases:
            raise ProbingError(
                f"--folds scores links between words, and {self._corpus.formalism.title} have "
                "none. Leave it out."
            )
        self._readers = list(filter(_can_be_cross_validated, readers))
        if not self._readers:
            raise ProbingError(
                "--folds cross-validates the probes that read a tree from a layer's vectors, and "
                "none is asked for. Add one to --probes, such as near."
            )
        self._folds, together = _draw_folds(sampler, settings)
        self.notices = [self._what_is_covered(together)]

    def tasks(self, stored: Study | None, done: Done) -> Iterator[Task]:
        """Yield the tasks. A reader's layers are chosen only when all of its fits are `done`."""
        yield ScoreChainOverFolds(self._folds)
        if not self._layers:
            return
        for reader in self._readers:
            fits = tuple(
                FitFolds(self._folds, reader.name, layer, study_rank=self._rank)
                for layer in self._layers
            )
            yield from fits
            pool = PoolChosenLayers(self._folds, reader.name, after=fits)
            if stored and all(map(done, fits)):
                pool = self._with_choices(pool, stored, reader)
            yield pool

    def _with_choices(
        self, pool: PoolChosenLayers, stored: Study, reader: Reader
    ) -> PoolChosenLayers:
        """Let each fold choose among all the layers that the study has, on its own dev."""
        dev_rows = select(
            stored.stored_rows,
            reader.chooser.name,
            sentences=pool.folding.sentences,
            setting=pool.folding.dev_setting,
            variant=reader.variant,
            group=None,
        )
        choices = tuple(
            self._choose(dev_rows[dev_rows["group"] == fold_group(number)], fold, reader)
            for number, fold in enumerate(self._folds)
        )
        validation = CrossValidation(stored, reader, pool.folding)
        by_layer = {layer: validation.scores(layer) for layer in {each.layer for each in choices}}
        return replace(pool, choices=choices, by_layer=by_layer)

    def _choose(self, dev_rows: pd.DataFrame, fold: Fold, reader: Reader) -> FoldChoice:
        """Choose by the rule of `best_layer`: the best on dev, or else the middle layer."""
        rows = dev_rows.sort_values("layer")
        if not is_known_wrong(rows).all():
            rows = rows[~is_known_wrong(rows)]
        graphs = [self._corpus.graphs[place] for place in fold.dev.members]
        size = dev_size(len(fold.train), graphs, self._corpus.formalism)
        count = size.edges if reader.chooser.is_share else size.words
        can_choose = count >= LEAST_DEV_EDGES and bool(rows["value"].notna().any())
        row = rows.iloc[rows["value"].argmax() if can_choose else len(rows) // 2]
        # A score that is undefined on dev may well be defined on test.
        doubts = [doubt for doubt in row["flag"].split("; ") if doubt != UNDEFINED]
        stands_in = len(rows) > 1 and not can_choose
        return FoldChoice(int(row["layer"]), stands_in, join_doubts(*doubts), row["task"])

    def _what_is_covered(self, together: SplitUnit) -> str:
        tested = sum(len(fold.test) for fold in self._folds)
        if together is SplitUnit.DOCUMENTS:
            kept = "Each document stays in one fold."
        else:
            kept = "Documents are too few or too uneven to stay in one fold, but copies do."
        titles = ", ".join(reader.title.lower() for reader in self._readers)
        return (
            f"Cross-validation tests each of the {tested:,} usable sentences once, whatever its "
            f"split. {kept} It covers only these, from one seed: {titles}. It leaves out "
            "attention, word labels, diagnostics, mutual information and edits."
        )


def _can_be_cross_validated(reader: Reader) -> bool:
    return reader.by_layer and (reader.draws_tree or reader is DEPTH)


def _documents(corpus: Corpus) -> Sequence[Hashable]:
    """Return each sentence's document. A file is one, unless it marks documents of its own."""
    marked = [graph.document for graph in corpus.graphs]
    if corpus.card().is_named and all(marked):
        return marked  # The files of a parallel corpus translate the same documents.
    return list(zip(corpus.files, marked, strict=True))


def _draw_folds(sampler: Sampler, settings: Settings) -> tuple[tuple[Fold, ...], SplitUnit]:
    """Return the folds, with train and dev cut to the settings' size, and what stays together."""
    corpus, count = sampler.corpus, settings.folds
    assert count
    places = sampler.usable(range(len(corpus.graphs))).members
    different = len({corpus.keys[place] for place in places})
    if count > min(different, MOST_FOLDS):
        raise ProbingError(
            f"--folds is {count:,}, and {corpus.name} has {different:,} different usable "
            f"sentences. Give at most {min(different, MOST_FOLDS)} folds; 5 or 10 are usual."
        )
    orders, together = split_into_folds(
        places, corpus.keys, _documents(corpus), settings.seed, count
    )
    least = min(len(order["train"]) for order in orders)
    if least < _LEAST_TRAINING_SENTENCES:
        raise ProbingError(
            f"With {count} folds, one fold of {corpus.name} has {least} sentences to train on, "
            f"and needs {_LEAST_TRAINING_SENTENCES}. Give more folds, or more sentences."
        )
    size = settings.training_sentences
    folds = tuple(
        Fold(
            Sample(tuple(order["train"][:size])),
            Sample(tuple(order["dev"][:size])),
            Sample(tuple(order["test"])),
        )
        for order in orders
    )
    return folds, together
