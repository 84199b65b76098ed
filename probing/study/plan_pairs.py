"""This plans the tasks that judge minimal pairs by their whole sentences."""

from probing.behaviour.scoring import why_too_long
from probing.corpus.language import ENGLISH
from probing.encoders.loading import language_model_of
from probing.encoders.protocol import Encoder
from probing.errors import ProbingError, shorten
from probing.interventions import blimp
from probing.interventions.pairs import Pair, read_suites
from probing.study.settings import Settings
from probing.study.source import Corpus
from probing.study.tasks.pairs import JudgePairs

_TOO_LONG_SHOWN = 5


class PairsPlan:
    """The plan refuses a model with no head, and files with no pair, before anything is written."""

    def __init__(self, settings: Settings, corpus: Corpus, encoder: Encoder) -> None:
        self.notices: list[str] = []
        self.tasks: list[JudgePairs] = []
        if not settings.pairs and corpus.card().language not in (ENGLISH.code, "und"):
            raise ProbingError(
                "BLiMP is in English, and this corpus is not. Leave the minimal pairs out, or "
                "give some in its language (--pairs FILE in a command)."
            )
        own_places = [place for place in settings.pairs if not blimp.is_its_name(place)]
        own_suites = read_suites(own_places, self.notices.append)
        self._model = language_model_of(encoder)

        published = blimp.suites_asked(settings.pairs, own_suites, blimp.all_suites())
        for name, pairs in published.items():
            self._add(name, pairs, settings.blimp_pairs_per_suite)
        for name, pairs in own_suites.items():
            self._add(name, pairs, settings.pairs_per_suite or len(pairs))
        if not self.tasks:
            raise ProbingError(f"No pair can be used. {self.notices[-1]}")

    def _add(self, suite: str, pairs: list[Pair], most: int) -> None:
        readable = []
        too_long = []
        for number, pair in enumerate(pairs[:most], start=1):
            sentences = pair.good, pair.bad
            if any(why_too_long(self._model, self._model.cut(each)) for each in sentences):
                too_long.append(f"pair {number:,}, {shorten(pair.good, 40)}")
            else:
                readable.append(sentences)
        if too_long:
            more = "; and others" if len(too_long) > _TOO_LONG_SHOWN else ""
            self.notices.append(
                f"Pairs of {shorten(suite, 60)} that are left out for having more than the model's "
                f"{self._model.max_pieces:,} word pieces: {len(too_long):,} "
                f"({'; '.join(too_long[:_TOO_LONG_SHOWN])}{more}). Shorten them."
            )
        if readable:
            self.tasks.append(JudgePairs(suite, tuple(readable), len(too_long), most >= len(pairs)))
