"""The planner turns a study's settings into its list of tasks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from probing.birdseye.doubts import TOO_RARE
from probing.birdseye.perturb import GROUP_FAMILIES, Group, default_groups, least_budget
from probing.birdseye.recipes import RECIPES, recipe_in_prose
from probing.corpus.graph import NO_TAG, Graph
from probing.encoders.names import LINEAR
from probing.encoders.protocol import ModelCard
from probing.errors import ProbingError
from probing.formalisms.formalism import GroupFamily
from probing.structural.probe import RANK
from probing.structural.reader import Reader
from probing.structural.readers import PAPER, readers_of
from probing.structural.words import WORDS
from probing.study.best_layer import three_of
from probing.study.plan_diagnostics import DiagnosticsPlan
from probing.study.plan_folds import FoldsPlan
from probing.study.plan_pairs import PairsPlan
from probing.study.plan_phrases import phrase_tasks
from probing.study.plan_probes import Done, probe_tasks
from probing.study.plan_use import UsePlan
from probing.study.plan_words import WordsPlan
from probing.study.samples import Sample, Sampler
from probing.study.settings import Settings
from probing.study.store import Study
from probing.study.table import (
    LOWER_BOUND,
    NAMED_BY_POSITION,
    NOISY_GRAPH,
    POSITION,
    RANDOM_WORDS,
    TAG_WINDOW,
    UPPER_BOUND,
    WRONG_GRAPH,
    Row,
)
from probing.study.tasks.information import EstimateInformation, Note, SplitInformation
from probing.study.tasks.reliability import InvertOffsets, PredictLinks, RecoverGaussians
from probing.study.tasks.structural import FitProbe
from probing.study.tasks.task import Task
from probing.study.tasks.workbench import Embedded

_LEAST_MI_SENTENCES = 20
_RELIABILITY_SENTENCES = 1000
_RELIABILITY_REPEATS = 3
_SIDE_BY_SIDE_REPEATS = 5
_NOISE_SHARES = tuple(tenths / 10 for tenths in range(1, 11))
_TRUE_NATS = (0.0, 0.25, 0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0)
_HIDDEN_LAYERS = range(6)


class Planner:
    def __init__(
        self,
        settings: Settings,
        sampler: Sampler,
        model: ModelCard,
        use: UsePlan | None = None,
        pairs: PairsPlan | None = None,
    ) -> None:
        self.settings = settings
        self.sampler = sampler
        self.use = use
        self.notices: list[str] = list(use.notices) if use else []
        self._pair_tasks = pairs.tasks if pairs else []
        for notice in pairs.notices if pairs else ():
            self._notice(notice)
        for layer in (*settings.layers, *settings.mil_layers, *settings.control_layers):
            if not 0 <= layer < model.layers:
                raise ProbingError(
                    f"{model.name} has no layer {layer}. Choose from 0 (the embeddings) to "
                    f"{model.layers - 1}."
                )
        if settings.probe_rank > max(model.width, RANK):
            raise ProbingError(
                f"--rank is {settings.rank}, and the vectors of {model.name} have {model.width} "
                "dimensions. Give at most that."
            )
        self.layers = sorted(settings.layers or range(model.layers))
        unmeasured = sorted(set(settings.control_layers) - set(self.layers))
        if unmeasured:
            raise ProbingError(
                f"--control-layers has layer {unmeasured[0]}, which --layers leaves out. "
                "Add it there."
            )
        self._last_layer = model.layers - 1
        self.formalism = sampler.corpus.formalism
        self.readers = list(filter(self._is_wanted, readers_of(self.formalism).values()))
        # The chain is its own answer: there is no probe to fit.
        self._probed_layers = [] if model.name == LINEAR else self.layers
        self.words = WordsPlan(settings, sampler) if settings.wants(WORDS.name) else None
        self.notices += self.words.notices if self.words else []
        self._diagnostics: DiagnosticsPlan | None = None
        if self.readers and settings.wants("diagnostics"):
            samples = sampler.structural(settings.training_sentences)
            self._diagnostics = DiagnosticsPlan(sampler, samples)
            self.notices += self._diagnostics.notices
        elif settings.wants("diagnostics") and self.formalism.has_phrases:
            self._notice(
                "The diagnostics have no probe to check. Add the structural probes (--probes "
                "paper or near in a command)."
            )
        self._folds: FoldsPlan | None = None
        if settings.folds:
            self._folds = FoldsPlan(settings, sampler, self.readers, self._probed_layers)
            self.notices += self._folds.notices

    def tasks(self, stored: Study | None = None, done: Done = lambda _: False) -> list[Task]:
        """Return the study's tasks. Some depend on what others find, so ask again as it grows."""
        tasks: list[Task] = []
        if self.readers:
            samples = self.sampler.structural(self.settings.training_sentences)
            fitted = self.readers, samples, self._probed_layers
            seeds = self.settings.seeds or 1
            if self.formalism.has_phrases:
                tasks += phrase_tasks(*fitted, stored, done, seeds)
            else:
                tasks += probe_tasks(*fitted, self._last_layer, stored, done, seeds)
            if self._diagnostics:
                tasks += list(self._diagnostics.tasks(self.readers, tasks, stored, done))
            if self.use:
                tasks += self.use.tasks(samples, self.layers, stored, done)
        if self.words:
            tasks += self.words.tasks(self._probed_layers, stored, done)
        if self._folds:
            tasks += self._folds.tasks(stored, done)
        if self.formalism.has_phrases and self.settings.wants("reliability"):
            self._notice(
                "Link prediction is left out: it counts edges between words, and "
                f"{self.formalism.title} have none."
            )
        rank = self.settings.probe_rank
        tasks = [
            replace(task, study_rank=rank) if isinstance(task, FitProbe) else task for task in tasks
        ]
        return [*tasks, *self.information_tasks, *self._pair_tasks]

    @cached_property
    def information_tasks(self) -> list[Task]:
        tasks: list[Task] = []
        if any(map(self.settings.wants, ("mig", "mig_share", "mil", "reliability"))):
            for recipe in self.settings.chosen_recipes:
                tasks += self._information(recipe)
        if self.settings.wants("reliability") and not self.formalism.has_phrases:
            tasks += self._links()
        return list({task.key: task for task in tasks}.values())

    def by_products(self) -> list[tuple[Task, Task]]:
        """Return the tasks that nobody asked for, each with the task beside which it is free."""
        unasked = [] if self.settings.wants("mig_share") else self.information_tasks
        return [(task, task.fitted) for task in unasked if isinstance(task, SplitInformation)]

    def _is_wanted(self, reader: Reader) -> bool:
        suits = reader.suits(self.formalism) and (reader.by_layer or not self.formalism.has_phrases)
        if not suits and reader.name in self.settings.probes:
            self._notice(f"The {reader.title.lower()} is left out: it cannot read these graphs.")
        diagnosed = reader is PAPER and self.settings.wants("diagnostics")
        edited = self.use is not None and reader is self.use.reader
        return suits and (diagnosed or edited or self.settings.wants(reader.name))

    def _sample(self, size: int, recipe: str = "relative") -> Sample | None:
        sample = self.sampler.information(size)
        usable = len(self._graphs(sample, recipe))
        if usable >= _LEAST_MI_SENTENCES:
            return sample
        under = f" under recipe {recipe_in_prose(recipe)}" if usable < len(sample) else ""
        self._notice(
            f"Mutual information is left out{under}: it needs at least {_LEAST_MI_SENTENCES} "
            f"different sentences of 5 to 128 aligned words, and the sample has {usable}."
        )
        return None

    def _information(self, recipe: str) -> Iterator[Task]:
        size, repeats = self.settings.effort(recipe)
        sample = self._sample(size, recipe)
        if not sample:
            return
        bases = [EstimateInformation(sample, recipe, repeat) for repeat in range(repeats)]
        if self.settings.wants("mig") or self.settings.wants("mig_share"):
            mig = self._mig(bases, self.layers)
            if RECIPES[recipe].holds_out:
                yield from self._with_shares(mig, sample, recipe)
            else:
                yield from mig
        if self.settings.wants("mil"):
            for family in GROUP_FAMILIES:
                yield from self._mil(bases, family)
        if self.settings.wants("reliability"):
            yield from self._reliability(bases)

    def _mig(
        self, bases: list[EstimateInformation], layers: Sequence[int]
    ) -> Iterator[EstimateInformation]:
        graphs = self._graphs(bases[0].sample)
        tagged = all(graph.upos for graph in graphs) and any(
            tag != NO_TAG for graph in graphs for tag in graph.upos
        )
        controls = [LOWER_BOUND, UPPER_BOUND, POSITION]
        if tagged:
            controls.append(TAG_WINDOW)
        for control in controls:
            yield from (replace(base, control=control) for base in bases)
        for layer in layers:
            for base in bases:
                yield replace(base, layer=layer)
                if layer in (self.settings.control_layers or layers):
                    yield replace(base, layer=layer, control=WRONG_GRAPH)

    def _with_shares(
        self, mig: Iterator[EstimateInformation], sample: Sample, recipe: str
    ) -> Iterator[Task]:
        graphs = self._graphs(sample, recipe)
        usual = [group for family in GROUP_FAMILIES for group in default_groups(family, graphs)]
        chosen = [group for family in GROUP_FAMILIES for group in self._chosen(family)]
        groups = tuple({group.name: group for group in (*usual, *chosen)}.values())
        for task in mig:
            yield task
            if task.control in ("", UPPER_BOUND, TAG_WINDOW):
                yield SplitInformation(
                    sample, recipe, task.repeat, task.layer, task.control, groups=groups
                )

    def _mil(self, bases: list[EstimateInformation], family: GroupFamily) -> Iterator[Task]:
        sample, recipe = bases[0].sample, bases[0].recipe
        counts, kept, budget = self._groups(family, sample, recipe)
        # Chosen groups have a budget of their own, and stand apart from the usual ones.
        setting = f"budget={budget}" if self._chosen(family) else ""
        note = Row(len(sample), f"nodes_in_{family}", 0, recipe, setting)
        notes = [
            note._replace(group=group.name, value=count, flag="" if group in kept else TOO_RARE)
            for group, count in counts.items()
        ]
        if notes:
            yield Note((*notes, note._replace(measure="budget", group=family, value=budget)))
        if not kept:
            return
        yield from (replace(base, control=LOWER_BOUND) for base in bases)
        for layer in self.settings.mil_layers or self.layers[-1:]:
            for base in bases:
                yield replace(base, layer=layer)
                perturbed = replace(base, layer=layer, setting=setting, budget=budget)
                yield from (replace(perturbed, group=group) for group in kept)
                yield replace(perturbed, group=Group(family, family), control=RANDOM_WORDS)

    def _chosen(self, family: GroupFamily) -> list[Group]:
        return [Group(family, name) for name in getattr(self.settings, family)]

    def _groups(
        self, family: GroupFamily, sample: Sample, recipe: str = "relative"
    ) -> tuple[dict[Group, int], list[Group], int]:
        """Return each group's count of nodes, the groups that are common enough, and a budget."""
        graphs = self._graphs(sample, recipe)
        groups = self._chosen(family)
        if not self.settings.tags and not self.settings.relations:
            groups = default_groups(family, graphs)
        counts = {group: len(group.rows(graphs)) for group in groups}
        least = least_budget(sum(len(graph.anchors) for graph in graphs))
        kept = [group for group in groups if counts[group] >= least]
        for group in groups:
            if group not in kept:
                self._notice(
                    f"The group {group.name} is left out: it has {counts[group]} nodes in "
                    f"{len(sample)} sentences, and a budget needs at least {least}."
                )
        return counts, kept, min((counts[group] for group in kept), default=0)

    def _reliability_sample(self, recipe: str = "relative") -> Sample | None:
        sizes = [self.settings.effort(recipe).sentences for recipe in self.settings.chosen_recipes]
        return self._sample(min(_RELIABILITY_SENTENCES, *sizes), recipe)

    def _reliability(self, bases: list[EstimateInformation]) -> Iterator[Task]:
        """Yield a recipe's checks. All recipes share a sample, so that they can be compared."""
        sample = self._reliability_sample(bases[0].recipe)
        if not sample:
            return
        if sample != bases[0].sample:
            bases = [
                replace(base, sample=sample, setting=f"sentences={len(sample)}") for base in bases
            ]
        yield from self._mig(bases[:_SIDE_BY_SIDE_REPEATS], three_of(self.layers))
        if RECIPES[bases[0].recipe].published and self.formalism.aligner:
            renamed = [replace(base, setting=NAMED_BY_POSITION) for base in bases]
            yield from self._mig(renamed, three_of(self.layers))
        for base in bases[:_RELIABILITY_REPEATS]:
            yield RecoverGaussians(base.recipe, base.repeat, _TRUE_NATS)
            for noise in _NOISE_SHARES:
                yield replace(base, control=NOISY_GRAPH, noise=noise, setting=f"noise={noise:g}")

    def _links(self) -> Iterator[Task]:
        sample = self._reliability_sample()
        if not sample:
            return
        recipes = self.settings.chosen_recipes
        repeats = min(_RELIABILITY_REPEATS, self.settings.effort(recipes[0]).repeats)
        _, kept, budget = self._groups("relations", sample)
        bases = [
            PredictLinks(sample, hidden_layers, repeat)
            for repeat in range(repeats)
            for hidden_layers in _HIDDEN_LAYERS
        ]
        yield InvertOffsets(sample)
        yield from bases
        for recipe in filter(self._reliability_sample, recipes):
            yield from (replace(base, recipe=recipe) for base in bases)
        for layer in three_of(self.layers):
            yield from (replace(base, layer=layer, groups=tuple(kept)) for base in bases)
        deepest = [base for base in bases if base.hidden_layers == _HIDDEN_LAYERS[-1]]
        for base in deepest:
            last = replace(base, layer=self.layers[-1], groups=tuple(kept), budget=budget)
            yield from (replace(last, corrupted=group) for group in kept)

    def _graphs(self, sample: Sample, recipe: str = "relative") -> list[Graph]:
        return Embedded(sample, RECIPES[recipe].walks).graphs(self.sampler.corpus.graphs)

    def _notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
