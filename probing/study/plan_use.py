"""This plans the tasks that ask whether the model uses what a probe reads."""

from collections.abc import Iterator, Sequence
from itertools import islice

from probing.corpus.language import ENGLISH
from probing.encoders.loading import predictor_of
from probing.encoders.names import GIVEN, split_name
from probing.encoders.protocol import Encoder
from probing.errors import ProbingError, shorten
from probing.formalisms import DEPENDENCY
from probing.interventions import blimp
from probing.interventions.pairs import Pair, read_suites
from probing.interventions.templates import BLANK, CONSTRUCTIONS, PLURAL, SINGULAR
from probing.structural.distance import NEAR, PAPER
from probing.study.plan_probes import Done
from probing.study.samples import Sample
from probing.study.settings import Settings
from probing.study.source import Corpus
from probing.study.store import Study
from probing.study.tasks.structural import FitProbe
from probing.study.tasks.task import Task
from probing.study.tasks.use import EraseSubspace, RewireTrees, ScorePairs


class UsePlan:
    """The plan refuses a model with no head, and files with no pair, before anything is written."""

    def __init__(self, settings: Settings, corpus: Corpus, encoder: Encoder) -> None:
        only_paper = PAPER.name in settings.probes and NEAR.name not in settings.probes
        self.reader = PAPER if only_paper else NEAR
        if corpus.formalism.has_phrases:
            raise ProbingError(
                f"The probe `use` cannot edit {corpus.formalism.title}. Leave it out, or study "
                "dependency trees."
            )
        if split_name(encoder.card.name)[0] == GIVEN:
            raise ProbingError(
                "The probe `use` loads its model in each worker. Save the model and its tokenizer "
                "with save_pretrained, and give that folder."
            )
        self.notices: list[str] = []
        own_places = [place for place in settings.pairs if not blimp.is_its_name(place)]
        suites = read_suites(own_places, self.notices.append)
        self._predictor = predictor_of(encoder)
        is_english = corpus.card().language in (ENGLISH.code, "und")
        if not settings.pairs and not is_english:
            raise ProbingError(
                "BLiMP is in English, and this corpus is not. Give pairs in its language, with "
                "--pairs."
            )
        published = blimp.suites_asked(settings.pairs, suites, blimp.SUITES)
        usable = {name: self._usable(name, pairs, None) for name, pairs in suites.items()}
        usable |= {
            name: self._usable(name, pairs, blimp.PAIRS) for name, pairs in published.items()
        }
        self._suites = {name: pairs for name, pairs in usable.items() if pairs}
        if not self._suites:
            raise ProbingError(f"No pair can be used. {self.notices[-1]}")
        self._rewires = is_english and corpus.formalism is DEPENDENCY and self._knows_the_verbs()
        if not self._rewires:
            self.notices.append(
                "Rewiring is left out: it needs English dependency trees, and a model for which "
                f"`{SINGULAR}` and `{PLURAL}` are one piece each."
            )

    def tasks(
        self,
        samples: tuple[Sample, Sample, Sample],
        layers: Sequence[int],
        stored: Study | None,
        done: Done,
    ) -> Iterator[Task]:
        size = len(samples[0])
        kind = self.reader.name
        yield from (ScorePairs(size, name, pairs) for name, pairs in self._suites.items())
        for layer in layers:
            fit = FitProbe(*samples, kind, layer)
            at = (*samples, kind, layer)
            probe = stored.probe(kind, layer, size) if stored and done(fit) else None
            if self._rewires:
                for construction in CONSTRUCTIONS:
                    yield RewireTrees(*at, construction.name, probe=probe, after=(fit,))
            for name, pairs in self._suites.items():
                yield EraseSubspace(*at, name, pairs, probe=probe, after=(fit,))

    def _usable(self, name: str, pairs: list[Pair], most: int | None) -> tuple[Pair, ...]:
        def can_be_asked(pair: Pair) -> bool:
            return bool(self._predictor.contrast(pair.good.split(), pair.bad.split()))

        usable = tuple(map(self._as_keyed, islice(filter(can_be_asked, pairs), most)))
        if len(usable) < (most or len(pairs)):
            self.notices.append(
                f"Of {len(pairs):,} pairs in {shorten(name, 60)}, {len(usable):,} can be used: the "
                "two sentences must differ in exactly one of the model's word pieces"
                + ("." if self._predictor.is_masked else ", and the model must see one before it.")
            )
        return usable

    def _as_keyed(self, pair: Pair) -> Pair:
        """Pairs are part of a task's key, where `by_prefix` is true or false.

        A masked model sees the whole sentence either way, and stored studies have true for it.
        """
        if pair.by_prefix is None:
            return pair._replace(by_prefix=self._predictor.is_masked)
        return pair

    def _knows_the_verbs(self) -> bool:
        try:
            for verb in (SINGULAR, PLURAL):
                self._predictor.piece(("It", BLANK), 1, verb)
        except ProbingError:
            return False
        return True
