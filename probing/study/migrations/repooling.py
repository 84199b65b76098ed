"""Leaving seen and repeated sentences out of a study that was stored with them in.

A probe's test scores are pooled again from its stored scores, so nothing is refitted for them.
Other rows cannot be pooled again. They are done again if the overlap matters, and else they stay.
"""

import math
from collections.abc import Collection, Iterator
from itertools import islice

import pandas as pd

from probing.birdseye.doubts import UNDEFINED, join_doubts
from probing.encoders.names import LINEAR
from probing.measures import Basis, names_taken_on
from probing.structural.decode import uuas_ceiling
from probing.structural.readers import all_measures, corpus_score
from probing.study.manifest import INFORMATION, LeftOut, Overlap, SamplePart
from probing.study.migrations.overlap import matters, rests_on
from probing.study.samples import Sample, Sampler
from probing.study.scores_file import read_scores, scores_bytes
from probing.study.store import Study, scores_file


class Repooling:
    """A repooling works out what is to change in the study. Making one writes nothing."""

    def __init__(self, study: Study, sampler: Sampler) -> None:
        self._study = study
        self._sampler = sampler
        rows, _ = study.surviving_rows()
        self.rows = rows.copy()
        self.files: dict[str, bytes] = {}
        self.left_out: list[LeftOut] = []
        self.kept: list[Overlap] = []  # too slight to be worth doing their rows again
        overlaps = [*self._repool_test_scores(), *self._repeats()]
        for overlap in overlaps:
            self._keep_or_drop(overlap)
        self.is_needed = bool(overlaps)
        self.dropped_tasks = set(rows["task"]) - set(self.rows["task"])

    def _repool_test_scores(self) -> Iterator[Overlap]:
        is_score = self.rows["measure"].isin(list(all_measures()))
        for size in sorted(set(self.rows["sentences"][is_score])):
            train, dev, test = self._drawn(size)
            seen_in_dev = self._sampler.seen_in(train, dev)
            if seen_in_dev:
                yield self._overlap(size, "dev", seen_in_dev, dev)
            seen = self._sampler.seen_in(train, test)
            if seen:
                self._repool(size, seen, [place for place in test.members if place not in seen])
                self.left_out.append(LeftOut(size, "test", len(seen)))
                yield self._overlap(size, "test", seen, test)

    def _drawn(self, size: int) -> tuple[Sample, Sample, Sample]:
        """Return the samples whose training part has `size` usable sentences."""
        order = self._sampler.order["train"]
        usable = (rank for rank, place in enumerate(order) if self._sampler.is_usable(place))
        # Samples are cut just before the next usable sentence, or not at all if there is none.
        return self._sampler.drawn(next(islice(usable, size, None), None))

    def _repool(self, size: int, seen: Collection[int], unseen: list[int]) -> None:
        rows = self.rows
        for label, row in rows[(rows["sentences"] == size) & _is_pooled(rows)].iterrows():
            name = self._scores_name(row)
            stored = read_scores(self._study.folder / name)
            if not stored:
                continue  # The run restores a damaged file, together with its rows.
            places = stored.pop("sentence").astype(int)
            is_unseen = [place not in seen for place in places]
            scores = {array: values[is_unseen] for array, values in stored.items()}
            self.files[name] = scores_bytes(scores, places[is_unseen].tolist())
            if row["measure"] == "test_sentences":
                value = float(sum(is_unseen))
            elif row["measure"] == "uuas_ceiling":
                value = uuas_ceiling([self._sampler.corpus.graphs[place] for place in unseen])
            else:
                value = float(corpus_score(row["measure"], scores))
            rows.loc[label, "value"] = round(value, 5)
            if math.isnan(value):
                rows.loc[label, "flag"] = join_doubts(row["flag"], UNDEFINED)

    def _scores_name(self, row: pd.Series) -> str:
        """Return the name of the file that holds the scores of each sentence behind a row."""
        if pd.isna(row["layer"]):
            return scores_file(row["sentences"], row["baseline"] or LINEAR, 0)
        reader_name = next(
            reader_name
            for reader_name, reader in self._study.readers.items()
            if reader.variant == row["variant"]
            and any(measure.name == row["measure"] for measure in reader.measures)
        )
        return scores_file(row["sentences"], reader_name, row["layer"])

    def _repeats(self) -> Iterator[Overlap]:
        sampler = self._sampler
        is_estimate = self.rows["measure"].isin(names_taken_on(Basis.INFORMATION))
        for size in sorted(set(self.rows["sentences"][is_estimate])):
            usable = filter(sampler.is_usable, sampler.suited_to_information())
            sample = Sample(tuple(islice(usable, size)))
            one_of_each = {sampler.corpus.keys[place]: place for place in sample.members}
            repeats = set(sample.members).difference(one_of_each.values())
            if repeats:
                yield self._overlap(size, INFORMATION, repeats, sample)

    def _overlap(
        self, size: int, part: SamplePart, places: Collection[int], sample: Sample
    ) -> Overlap:
        graphs = self._sampler.corpus.graphs
        edges = sum(len(graphs[place].edges) for place in places)
        all_edges = sum(len(graphs[place].edges) for place in sample.members)
        return Overlap(size, part, len(places), round(edges / max(all_edges, 1), 4))

    def _keep_or_drop(self, overlap: Overlap) -> None:
        stale = rests_on(self.rows, overlap) & ~_is_pooled(self.rows)
        if matters(overlap):
            self.rows = self.rows[~self.rows["task"].isin(self.rows["task"][stale])]
        elif stale.any():
            self.kept.append(overlap)


def _is_pooled(rows: pd.DataFrame) -> pd.Series:
    """Say which rows follow from the test sentences alone, or from a file of their scores."""
    is_headline = (rows[["setting", "control", "group"]] == "").all(axis=1)
    return is_headline & rows["measure"].isin([*all_measures(), "test_sentences", "uuas_ceiling"])
