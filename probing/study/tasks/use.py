"""Whether the model uses what a probe reads, as tasks: rewiring trees, and erasing a subspace."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from probing.encoders.loading import load_encoder, predictor_of
from probing.interventions import erasing, rewiring
from probing.interventions.pairs import Pair
from probing.interventions.questions import Question, questions_about
from probing.interventions.templates import BLANK, CONSTRUCTIONS, PLURAL, SINGULAR, Item, items
from probing.storage import derive_seed
from probing.structural.decode import spanning_tree
from probing.structural.probe import Probe, squared_distances
from probing.study.samples import Sample
from probing.study.table import Row
from probing.study.tasks.structural import UsesProbe
from probing.study.tasks.task import Outcome, Task
from probing.study.tasks.workbench import Workbench

if TYPE_CHECKING:
    from probing.encoders.predictor import Predictor, Prompt

ERASED = "erased"
RANDOM_SUBSPACE = "random-subspace"
STRENGTH = 1.0  # the edit that just reaches the tree
_STAGE = "Use of the tree"
_SENTENCES_FOR_COVARIANCE = 1000
_PROMPTS_AT_ONCE = 48


@dataclass(frozen=True)
class ScorePairs(Task, stored_as="ScorePairs"):
    """This task scores the untouched model on one suite of pairs."""

    STAGE = _STAGE
    RUNS_MODEL = True
    sentences: int
    suite: str
    pairs: tuple[Pair, ...]

    def seconds(self, bench: Workbench) -> float:
        return _seconds(bench, len(self.pairs), 0)

    def run(self, bench: Workbench) -> Outcome:
        predictor = _predictor(bench)
        odds = sum(asked.odds(predictor, -1) for asked in _asked(predictor, self.pairs))
        values = {"pair_accuracy": _is_right(odds).mean(), "pairs": len(self.pairs)}
        return Outcome([Row(self.sentences, *each, group=self.suite) for each in values.items()])


@dataclass(frozen=True)
class _Edit(UsesProbe):
    """One group's tasks run together, so that the untouched model is run once for all layers."""

    STAGE = _STAGE
    RUNS_MODEL = True
    group: str

    def batch(self, bench: Workbench) -> tuple[Hashable, int]:
        return (self.STORED_AS, self.train.key, self.kind, self.group), bench.model.layers

    def run(self, bench: Workbench) -> Outcome:
        return self.run_together([self], bench)[0]

    @property
    def fitted(self) -> Probe:
        assert self.probe
        return self.probe

    def _row(self, measure: str, value: Any, **columns: Any) -> Row:
        columns = self._columns(self.fitted) | columns
        return Row(len(self.train), measure, float(value), group=self.group, **columns)

    def _by_edit(self, measure: str, values: Sequence[Any], **columns: Any) -> Iterator[Row]:
        """Yield a row for each value. The first is the probe's, and the rest its controls'."""
        yield self._row(measure, values[0], **columns)
        for repeat, value in enumerate(values[1:]):
            yield self._row(measure, value, control=RANDOM_SUBSPACE, repeat=repeat, **columns)

    def _paired(self, measure: str, differences: np.ndarray) -> Iterator[Row]:
        """Yield a row for the mean over sentences, and one for its standard error."""
        count = len(differences)
        error = differences.std(ddof=1) / np.sqrt(count) if count > 1 else np.nan
        yield self._row(measure, differences.mean())
        yield self._row(f"{measure}_error", error)


@dataclass(frozen=True)
class EraseSubspace(_Edit, stored_as="EraseSubspace"):
    pairs: tuple[Pair, ...]

    def describe(self) -> str:
        return "Erasing, for each suite of pairs and each layer"

    def needs_vectors(self) -> Sequence[Sample]:
        return (Sample(self.train.members[:_SENTENCES_FOR_COVARIANCE]),)

    def seconds(self, bench: Workbench) -> float:
        return _seconds(bench, len(self.pairs) * (1 + erasing.CONTROLS), self.layer)

    @classmethod
    def run_together(cls, tasks: Sequence[Any], bench: Workbench) -> list[Outcome]:
        predictor = _predictor(bench)
        erasers = [task._erasers(bench) for task in tasks]
        pairs = tasks[0].pairs
        untouched = np.zeros(len(pairs))
        edited = [np.zeros((len(each), len(pairs))) for each in erasers]
        for asked in _asked(predictor, pairs):
            untouched += asked.odds(predictor, -1)[0]
            for task, each, odds in zip(tasks, erasers, edited, strict=True):
                odds += asked.odds(predictor, task.layer, each)
        return [
            Outcome(list(task._measured(each, _is_right(untouched), _is_right(odds))))
            for task, each, odds in zip(tasks, erasers, edited, strict=True)
        ]

    def _erasers(self, bench: Workbench) -> list[erasing.Eraser]:
        def make() -> list[erasing.Eraser]:
            graphs = bench.sample_graphs(self.needs_vectors()[0])
            vectors = np.concatenate(bench.anchor_vectors(graphs, self.layer))
            seed = derive_seed(bench.seed, "erase", self.layer)
            return erasing.erasers(self.fitted, vectors, seed)

        return bench.keep("erasers", self.fitted.content_key(), make, room=bench.model.layers)

    def _measured(
        self, erasers: list[erasing.Eraser], untouched: np.ndarray, right: np.ndarray
    ) -> Iterator[Row]:
        """`right` is (edit, pair)."""
        yield from self._by_edit("pair_accuracy", right.mean(axis=1), setting=ERASED)
        yield from self._paired("pair_change", right[0] - untouched)
        yield from self._paired("pair_gap", right[0] - right[1:].mean(axis=0))
        shares = [erasers[0].share, np.mean([each.share for each in erasers[1:]])]
        yield from self._by_edit("variance_removed", shares)


@dataclass(frozen=True)
class RewireTrees(_Edit, stored_as="RewireTrees"):
    @property
    def items(self) -> list[Item]:
        return items(next(each for each in CONSTRUCTIONS if each.name == self.group))

    def settings(self) -> dict[str, Any]:
        trees = [(tree.words, tree.edges) for item in self.items for tree in item]
        return super().settings() | {"trees": trees, "strength": STRENGTH}

    def describe(self) -> str:
        return "Rewiring, for each construction and each layer"

    def needs_vectors(self) -> Sequence[Sample]:
        return ()

    def seconds(self, bench: Workbench) -> float:
        return _seconds(bench, 2 * len(self.items) * (1 + rewiring.CONTROLS), self.layer)

    @classmethod
    def run_together(cls, tasks: Sequence[Any], bench: Workbench) -> list[Outcome]:
        predictor = _predictor(bench)
        chosen = tasks[0].items
        words = chosen[0].plural.words
        blank = words.index(BLANK)
        verbs = [predictor.piece(words, blank, verb) for verb in (SINGULAR, PLURAL)]
        prompts = [predictor.prompt(item.plural.words, blank) for item in chosen]
        rewirers = [
            rewiring.Rewirer(task.fitted.matrix * task.fitted.scale, bench.seed) for task in tasks
        ]
        odds: defaultdict[int, list] = defaultdict(list)
        took: defaultdict[int, list] = defaultdict(list)
        for places in _by_length(prompts):
            part = [prompts[place] for place in places]
            trees = [[tree.distances() for tree in chosen[place]] for place in places]
            states = predictor.states(part)
            for task, rewirer in zip(tasks, rewirers, strict=True):
                sentences = list(zip(part, states[task.layer], trees, strict=True))
                edited = np.stack(
                    [rewiring.rewired_states(rewirer, *each, STRENGTH) for each in sentences]
                )  # (sentence, tree, edit, piece, hidden)
                rows = edited.reshape(-1, *edited.shape[3:])
                asked = [prompt for prompt in part for _ in range(len(rows) // len(part))]
                singular, plural = predictor.predict(asked, task.layer, rows, verbs).T
                odds[task.layer] += list((plural - singular).reshape(edited.shape[:3]))
                for prompt, both, distances in zip(part, edited[:, :, 0], trees, strict=True):
                    took[task.layer] += [
                        _is_read(task.fitted, prompt, *each)
                        for each in zip(both, distances, strict=True)
                    ]
        return [
            Outcome(list(task._measured(np.stack(odds[task.layer]), took[task.layer])))
            for task in tasks
        ]

    def _measured(self, odds: np.ndarray, took: list[bool]) -> Iterator[Row]:
        """`odds` is (sentence, tree, edit): the log-odds of the plural verb."""
        effects = odds[:, 1] - odds[:, 0]
        yield from self._by_edit("rewire_effect", effects.mean(axis=0))
        yield from self._paired("rewire_gap", effects[:, 0] - effects[:, 1:].mean(axis=1))
        for name, under in zip(Item._fields, odds[:, :, 0].T, strict=True):
            chance = np.mean((1 + np.tanh(under / 2)) / 2)
            yield self._row("plural_chance", chance, setting=f"tree={name}")
        yield self._row("edits_read", np.mean(took))


@dataclass
class _Asked:
    """This holds questions whose prompts have one length, with the model's states for them."""

    questions: list[Question]
    of_pair: np.ndarray  # for each question, its pair's place in the suite
    pairs: int  # in the suite
    states: np.ndarray  # (layer, question, piece, hidden)

    def odds(
        self, predictor: "Predictor", layer: int, erasers: Sequence[erasing.Eraser] = ()
    ) -> np.ndarray:
        """Return what these questions add to each good sentence's log-odds, by (edit, pair)."""
        prompts, pieces, weights = zip(*self.questions, strict=True)
        states = self.states[layer]
        is_text = np.zeros((*states.shape[:2], 1), bool)
        for row, prompt in enumerate(prompts):
            is_text[row, [place for word in prompt.of_word for place in word]] = True
        edits = [np.where(is_text, eraser.apply(states), states) for eraser in erasers] or [states]
        answers = predictor.predict(
            prompts * len(edits),
            layer % len(self.states),
            np.concatenate(edits),
            np.tile(pieces, (len(edits), 1)),
        )
        added = (answers.reshape(len(edits), -1, 2) * weights).sum(axis=2)
        return np.stack([np.bincount(self.of_pair, row, self.pairs) for row in added])


def _asked(predictor: "Predictor", pairs: Sequence[Pair]) -> Iterator[_Asked]:
    by_pair = [list(questions_about(pair, predictor)) for pair in pairs]
    questions = [question for own in by_pair for question in own]
    of_pair = np.repeat(np.arange(len(pairs)), [len(own) for own in by_pair])
    for places in _by_length([question.prompt for question in questions]):
        part = [questions[place] for place in places]
        states = predictor.states([question.prompt for question in part])
        yield _Asked(part, of_pair[places], len(pairs), states)


def _is_right(odds: Any) -> np.ndarray:
    """Return 1 where the good sentence is likelier, 0 where the bad one is, and 0.5 for a tie."""
    return (np.sign(odds) + 1) / 2


def _by_length(prompts: Sequence["Prompt"]) -> Iterator[list[int]]:
    places = defaultdict(list)
    for place, prompt in enumerate(prompts):
        places[len(prompt.ids)].append(place)
    for same in places.values():
        for start in range(0, len(same), _PROMPTS_AT_ONCE):
            yield same[start : start + _PROMPTS_AT_ONCE]


def _is_read(probe: Probe, prompt: "Prompt", states: np.ndarray, distances: np.ndarray) -> bool:
    """Say whether the probe's tree is as short, by the wanted distances, as any tree can be."""
    read = squared_distances(probe.project(rewiring.word_vectors(prompt, states)))
    kept = np.ones(len(read), bool)
    wanted = distances[: len(read), : len(read)]
    trees = (spanning_tree(read, kept), spanning_tree(wanted, kept))
    lengths = (sum(wanted[edge] for edge in tree) for tree in trees)
    return len(set(lengths)) == 1


def _predictor(bench: Workbench) -> "Predictor":
    """Return the worker's predictor, which is not the encoder that fills the cache.

    It is twice as fast where the CPU has bfloat16.
    """
    from probing.encoders.onednn import multiply_in
    from probing.training.hardware import training_dtype

    def load() -> "Predictor":
        encoder: Any = load_encoder(bench.model.name, bench.model.revision, bench.model_device)
        predictor = predictor_of(encoder)
        multiply_in(training_dtype(bench.model_device), encoder.model)
        return predictor

    return bench.keep("large", "predictor", load)


def _seconds(bench: Workbench, sentences: int, layer: int) -> float:
    return sentences * 10 * 12 * bench.model.width**2 * (bench.model.layers - layer) * 2e-11
