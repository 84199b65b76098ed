"""`probing transfer FOLDER` makes the table of `probing.study.transfer` again.

It runs ordinary studies in FOLDER, and so resumes. Only their scores are kept in the table.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from probing.corpus.named import parts_of
from probing.encoders.loading import load_encoder
from probing.storage import digest
from probing.structural.readers import NEAR, all_measures
from probing.structural.scores import UUAS
from probing.study import transfer
from probing.study.catalog import find_study
from probing.study.evaluation import Evaluation
from probing.study.intervals import score_interval, with_intervals
from probing.study.progress import Reporter
from probing.study.run import Hardware, run_study
from probing.study.settings import Settings
from probing.study.source import Corpus, load_corpus
from probing.study.store import Study


class Transfer:
    """This makes the table from `joint`, a study of a named corpus whose parts are languages."""

    def __init__(
        self, joint: Study, folder: Path, repeats: int, hardware: Hardware, reporter: Reporter
    ) -> None:
        self.joint = joint
        self.folder = folder
        self.repeats = repeats
        self.hardware = hardware
        self.reporter = reporter
        self.whole = load_corpus(joint.corpus.name, progress=reporter.download)
        self.parts = [load_corpus(name) for name in parts_of(joint.corpus.name).values()]
        self.encoder = load_encoder(joint.model.name, joint.model.revision)

    @cached_property
    def layer(self) -> int:
        return self.joint.best_layer(NEAR.name)

    def table(self) -> pd.DataFrame:
        tables = [self._across(self.joint, transfer.ALL, self.parts)]
        chosen = {"measure": transfer.CHOSEN_LAYER, "value": self.layer, "variant": NEAR.variant}
        about = tables[0].head(1)[["graph", "sentences", "model", "repeat"]]
        tables.append(about.assign(corpus=self.whole.name, **chosen))
        for part in self.parts:
            own = self._own_study(part)
            kept = own.results["measure"].isin([*all_measures(), "mig", "test_sentences"])
            others = [other for other in self.parts if other is not part]
            tables += [
                with_intervals(own.results[kept], own.sentence_scores),
                self._across(own, part.name, others),
                self._across(self._study_without(part), transfer.OTHERS, [part]),
            ]
        return pd.concat(tables, ignore_index=True).assign(study=transfer.NAME)

    def _own_study(self, part: Corpus) -> Study:
        self._study(part, probes=(NEAR.name,))
        mig = {"probes": ("mig",), "recipes": ("relative",), "repeats": self.repeats}
        return self._study(part, layers=(self.layer,), **mig)

    def _study_without(self, part: Corpus) -> Study:
        whole = self.whole
        kept = [place for place, file in enumerate(whole.files) if file not in part.checksums]
        rest = replace(
            whole,
            name=f"{whole.name}-without-{part.language}",
            graphs=tuple(whole.graphs[place] for place in kept),
            splits=tuple(whole.splits[place] for place in kept),
            files=tuple(whole.files[place] for place in kept),
            checksums={
                file: checksum
                for file, checksum in whole.checksums.items()
                if file not in part.checksums
            },
        )
        return self._study(rest, probes=(NEAR.name,), layers=(self.layer,))

    def _study(self, corpus: Corpus, **asked: object) -> Study:
        settings = Settings("full", self.joint.seed, **asked)  # type: ignore[arg-type]
        folder = self.folder / corpus.name
        return run_study(corpus, self.encoder, folder, settings, self.hardware, self.reporter)

    def _across(self, study: Study, source: str, parts: list[Corpus]) -> pd.DataFrame:
        """Return the scores of a study's probes on these parts of the corpus.

        They are stored under the probes' content, so that a later run need not score them again.
        """
        probes = [probe.content_key() for probe in study.probes(NEAR.name).values()]
        key = digest([source, [part.fingerprint for part in parts], probes])
        path = self.folder / f"{key}.csv.gz"
        if not path.exists():
            transfer.write_table(pd.DataFrame(self._rows_across(study, source, parts)), path)
        return transfer.read_table(path)

    def _rows_across(self, study: Study, source: str, parts: list[Corpus]) -> Iterator[dict]:
        """For several languages, the whole test split is scored once and then taken apart."""
        corpus = self.whole if len(parts) > 1 else parts[0]
        evaluation = Evaluation(study, corpus, [NEAR.name], device=self.hardware.device)
        results, scores_of = evaluation.scored(self.reporter)
        rows = results[(results["measure"] == UUAS.name) & results["layer"].notna()]
        for row in rows.to_dict("records"):
            scores = scores_of(NEAR.name, row["layer"], row["sentences"])
            files = [corpus.files[int(place)] for place in scores["sentence"]]
            for part in parts:
                own = [file in part.checksums for file in files]
                found = score_interval(UUAS.name, {name: at[own] for name, at in scores.items()})
                numbers = {name: round(value, 5) for name, value in found._asdict().items()}
                setting = transfer.trained_on(source, part.name)
                yield row | numbers | {"corpus": part.name, "setting": setting}


def renew_table(folder: Path, repeats: int, hardware: Hardware, reporter: Reporter) -> Path:
    """Write the shipped table of languages again, and return its path."""
    joint = find_study(transfer.JOINT_STUDY)
    table = Transfer(joint, folder.resolve(), repeats, hardware, reporter).table()
    transfer.write_table(table, transfer.table_path())
    return transfer.table_path()
