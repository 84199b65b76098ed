"""The shipped studies' rows, which are always taken from a sample of a named size."""

from dataclasses import dataclass
from functools import cache

from probing.findings.points import by_layer, highest, point_of
from probing.study.catalog import shipped_studies
from probing.study.table import select


@cache
def studies():
    return {study.name: study for study in shipped_studies()}


@cache
def _tables_by_measure(name, sentences):
    results = studies()[name].results
    return dict(list(results[results["sentences"] == sentences].groupby("measure")))


@dataclass(frozen=True)
class Sample:
    """One study's rows on this many sentences. Columns are chosen as in `Study.select`."""

    name: str
    sentences: int

    @property
    def study(self):
        return studies()[self.name]

    @property
    def size(self):
        return f"{self.sentences:,}"

    def rows(self, measure, variant, **columns):
        tables = _tables_by_measure(self.name, self.sentences)
        assert measure in tables, f"{self} has no {measure}."
        wanted = {"model": self.study.model.name, "variant": variant} | columns
        rows = select(tables[measure], measure, **wanted)
        assert len(rows), f"{self} has no {measure} with {wanted}."
        return rows

    def value(self, measure, variant, **columns):
        """Return the value of the one row that fits."""
        return self.rows(measure, variant, **columns)["value"].item()

    def mean(self, measure, variant, **columns):
        """Return the mean over repeats as a `Point`, whose `fits` are the repeats."""
        rows = self.rows(measure, variant, **columns)
        assert rows["repeat"].is_unique, f"{self} has several {measure} a repeat with {columns}."
        return point_of(rows)

    def curve(self, measure, variant, **columns):
        """Return the mean over repeats at each layer. A point's `x` is its layer."""
        return {point.x: point for point in by_layer(self.rows(measure, variant, **columns))}

    def peak(self, measure, variant, **columns):
        return highest(self.curve(measure, variant, **columns).values())

    def best_layer(self, probe):
        return self.study.best_layer(probe, self.sentences)

    def score(self, measure, probe, **columns):
        """Return a probe's test score at its best layer on dev."""
        variant = self.study.readers[probe].variant
        return self.value(measure, variant, layer=self.best_layer(probe), **columns)


def repeats(*points):
    """Return the number of repeats that all of these means have."""
    (count,) = {len(point.fits) for point in points}
    return count


def shared_size(samples):
    """Return the size that all of these samples have, as the documents write it."""
    (size,) = {sample.size for sample in samples}
    return size


# These are BERT-base's samples for the probes, and then for MIG and MIL.
EWT = Sample("ewt-bert-base", 12_544)
EWT_4000 = Sample("ewt-bert-base", 4000)
PRINCE = Sample("little-prince-bert-base", 1273)
BIO = Sample("bio-amr-bert-base", 800)
CRAFT = Sample("craft-bert-base", 3728)
EWT_MIG = Sample("ewt-bert-base", 3000)
EWT_1000 = Sample("ewt-bert-base", 1000)
EWT_ALL = Sample("ewt-bert-base", 10_256)
PRINCE_MIG = Sample("little-prince-bert-base", 1038)
PRINCE_TREES_MIG = Sample("little-prince-syntax-bert-base", 1038)
BIO_MIG = Sample("bio-amr-bert-base", 975)
CRAFT_MIG = Sample("craft-bert-base", 2000)

# Models and baselines are compared on one sample of EWT.
LARGE = Sample("ewt-bert-large", 4000)
MODERN = Sample("ewt-modernbert-base", 4000)
GPT2 = Sample("ewt-gpt2", 4000)
SMOL = Sample("ewt-smollm2-135m", 4000)
PROJ0 = Sample("ewt-proj0-bert-embeddings", 4000)
UNTRAINED = Sample("ewt-untrained-bert-base", 4000)
DECAY0 = Sample("ewt-decay0-bert-embeddings", 4000)
EMBEDDINGS = Sample("ewt-bert-embeddings", 4000)
SPACY = Sample("ewt-spacy-vectors", 4000)

PUD = Sample("pud-mbert", 8160)
