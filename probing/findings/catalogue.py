"""Every chart of a study's results, listed once. Pages, reports and `study.figure` draw from here.

To add a chart, write a function that returns an `Exhibit`, and list it in `_BUILT_IN`. From outside
the package, call `register`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from probing.birdseye.recipes import RECIPES
from probing.corpus.language import ENGLISH
from probing.corpus.properties import property_title
from probing.errors import ProbingError, shorten
from probing.findings import (
    attention,
    comparison,
    diagnostics,
    estimator,
    figure_two,
    folds,
    links,
    mig,
    mil,
    pairs,
    recall,
    sample_size,
    structural,
    syntax_and_meaning,
    use,
    word_labels,
    word_order,
)
from probing.findings.exhibit import Exhibit
from probing.findings.languages import LanguageResults
from probing.findings.names import model_title
from probing.findings.peers import sample_sizes, share_sentences
from probing.findings.shares import shares_by_group
from probing.findings.structural import Probes
from probing.findings.wording import slug
from probing.structural.readers import PAPER, tree_readers
from probing.structural.recall import slicing_of
from probing.study.best_layer import choose_layer
from probing.study.cross_validation import cross_validations
from probing.study.store import Study
from probing.study.word_differences import shared_properties
from probing.study.word_results import properties_of

# A chart is made of one study, of all the studies at hand, or of the Languages page's results.
# A chart of "measures" shows any measure by layer. A report draws it for every measure, with all
# of its studies side by side, and names it after the measure, as in `uuas-paper`.
Source = Literal["study", "studies", "languages", "measures"]


class ChartView(NamedTuple):
    """One choice of a chart's options, for where nobody chooses them, as in a report."""

    arguments: tuple[Any, ...]  # for the chart's `make`
    suffix: str = ""  # follows the chart's name, and tells its views apart
    title: str = ""  # stands in place of the chart's title
    fallbacks: Sequence[tuple[Any, ...]] = ()  # arguments to try in turn while nothing is drawn
    part: str = ""  # the key of the exhibit to take, if `make` returns a dict of them
    with_table: bool = True  # False if an earlier view has the same table


def _only_view(source: object) -> list[ChartView]:
    return [ChartView((source,))]


@dataclass(frozen=True)
class ListedChart:
    """A chart in the catalogue. Most need only the first four fields."""

    name: str  # lower-case words with hyphens; its figures in a report start with this
    page: str  # the name of its page's file, such as `reliability`
    title: str
    make: Callable[..., Any]  # returns an exhibit, or None if the data are missing
    views: Callable[[Any], Iterable[ChartView]] = _only_view  # takes what `source` names
    source: Source = "study"
    reading: str = ""  # Markdown on how to read it, for a page that does not place it by hand
    table: str = ""  # the title of the exhibit's own table, if that says more than its points

    def draw(self, *arguments: Any) -> Any:
        """Return what `make` does, with the chart's title on a single exhibit."""
        made = self.make(*arguments)
        return replace(made, title=self.title) if isinstance(made, Exhibit) else made

    def name_of(self, view: ChartView) -> str:
        return f"{self.name}-{view.suffix}" if view.suffix else self.name

    def exhibit_of(self, view: ChartView) -> Exhibit | None:
        """Return the exhibit of one of the chart's views, or None if its data are missing."""
        for arguments in (view.arguments, *view.fallbacks):
            made = self.make(*arguments)
            exhibit = made.get(view.part) if isinstance(made, Mapping) else made
            if exhibit:
                return replace(exhibit, title=view.title or self.title)
        return None

    def exhibits(self, source: object) -> dict[str, Exhibit]:
        """Return the exhibit of each view that `source` has the data for, by the view's name."""
        found = {}
        for view in self.views(source):
            exhibit = self.exhibit_of(view)
            if exhibit:
                found[self.name_of(view)] = exhibit
        return found


def register(chart: ListedChart) -> None:
    """Add a chart to its page, to reports and to `study.figure`, in this process."""
    if not chart.name or chart.name != slug(chart.name):
        raise ProbingError(
            f"A chart cannot be called {shorten(chart.name)}. Use lower-case words with hyphens."
        )
    if chart.name in CHARTS:
        raise ProbingError(f"There is a chart {shorten(chart.name)} already. Choose another name.")
    if chart.source == "measures":
        raise ProbingError("Every measure is charted by layer already. Choose another source.")
    CHARTS[chart.name] = chart


def charts_of(page: str) -> list[ListedChart]:
    return [chart for chart in CHARTS.values() if chart.page == page]


def _fitted(study: Study) -> list[Probes]:
    """Return each probe of the study that draws a tree, on its largest sample."""
    fitted = []
    for name in tree_readers():
        size = study.probe_sentences(name)
        if size and study.readers[name].by_layer:
            fitted.append(Probes(size, name, study.corpus.formalism))
    return fitted


def _fitted_to_links(study: Study) -> list[Probes]:
    return [] if study.corpus.formalism.has_phrases else _fitted(study)


def _on_any_sample(study: Study, probes: Probes, *options: str) -> ChartView:
    """Return the view of a probe's check on the largest sample that has it."""
    sizes = sample_sizes(study.select("test_sentences", sentences=None)) or [probes.sentences]
    largest, *smaller = [(study, probes._replace(sentences=size), *options) for size in sizes]
    return ChartView(largest, fallbacks=smaller)


def _loss_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted(study)[:1]:
        yield _on_any_sample(study, probes, study.readers[PAPER.name].chooser.name)


def _rank_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted_to_links(study)[:1]:
        yield _on_any_sample(study, probes, study.readers[PAPER.name].chooser.name)


def _control_task_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted(study):
        measure = study.readers[probes.variant].chooser.name
        yield _on_any_sample(study, probes, measure)._replace(suffix=probes.variant)


def _confusion_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted_to_links(study):
        if study.readers[probes.variant].parses:
            yield _on_any_sample(study, probes)._replace(suffix=probes.variant)


def _recall_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted(study)[:1]:
        for name, title in slicing_of(study.corpus.formalism).slices:
            view = _on_any_sample(study, probes, name)
            yield view._replace(suffix=slug(name), title=f"Recall by {title.lower()}")


def _length_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted(study)[:1]:
        layer = choose_layer(study, probes.variant, probes.sentences).layer
        yield ChartView((study, probes.variant, layer, probes.sentences))


def _fold_views(study: Study) -> Iterator[ChartView]:
    for name, validation in cross_validations(study).items():
        yield ChartView((study, name), name, f"{validation.reader.title}, cross-validated")


def _relation_views(study: Study) -> Iterator[ChartView]:
    for relation in attention.relations_of(study):
        title = f"Links found by each attention head: {attention.relation_title(relation)}"
        yield ChartView((study, relation), slug(relation), title)


def _all_heads_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    for study in studies:
        if attention.relations_of(study):
            yield ChartView((study, studies), slug(study.name) if len(studies) > 1 else "")


def _property_views(title: str) -> Callable[[Study], Iterator[ChartView]]:
    """Return a function that lists a view for each of a study's properties of words."""

    def views(study: Study) -> Iterator[ChartView]:
        taken = set()
        for number, name in enumerate(properties_of(study), 1):
            suffix = slug(name)
            if (
                not suffix or suffix in taken
            ):  # A user's `case` may stand beside the feature `Case`.
                suffix = slug(f"{name} {number}")
            taken.add(suffix)
            yield ChartView((study, name), suffix, f"{title}: {property_title(name)}")

    return views


def _compared_property_views(title: str) -> Callable[[Sequence[Study]], Iterator[ChartView]]:
    """Return likewise for a chart that draws each study's peers beside it."""

    def views(studies: Sequence[Study]) -> Iterator[ChartView]:
        probed = list(filter(properties_of, studies))
        for study in probed:
            for view in _property_views(title)(study):
                suffix = f"{view.suffix}-{slug(study.name)}" if len(probed) > 1 else view.suffix
                _, name = view.arguments
                for size in word_labels.compared_samples(study, name, studies)[:1]:
                    yield ChartView((study, name, studies, size), suffix, view.title)

    return views


def _word_difference_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    probed = list(filter(properties_of, studies))
    for second in probed[1:]:
        first = probed[0]
        if share_sentences(first, second) and first.model.layers == second.model.layers:
            for name in shared_properties(first, second):
                title = f"{property_title(name)}: accuracy of {second.name} minus {first.name}"
                yield ChartView((first, second, name), slug(f"{name} {second.name}"), title)


def _mil_views(study: Study) -> Iterator[ChartView]:
    for recipe in mil.mil_recipes(study):
        for groups, panel in mil.mil_panels(study, recipe).items():
            for layer in reversed(mil.mil_layers(study, panel)):
                yield ChartView(
                    (study, panel, layer),
                    f"{slug(recipe)}-{slug(groups)}-layer-{layer}",
                    f"MIL of {groups} at layer {layer}",
                )


def _control_views(study: Study) -> list[ChartView]:
    return [ChartView((study,), slug(recipe), part=recipe) for recipe in RECIPES]


def _naming_views(study: Study) -> Iterator[ChartView]:
    for number, naming in enumerate(estimator.NAMINGS, 1):
        yield ChartView((study,), str(number), f"MIG and its controls. {naming}", part=naming)


def _group_views(study: Study, experiment: use.Experiment, title: str) -> Iterator[ChartView]:
    for place, group in enumerate(use.groups_in(study, experiment)):
        own_title = f"{title}: {use.title_of(group)}"
        yield ChartView((study, group), slug(group), own_title, with_table=place == 0)


def _figure_two_views(studies: Sequence[Study]) -> list[ChartView]:
    return [ChartView((studies, recipe), recipe) for recipe in figure_two.RECIPES]


def _fair_pair_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    for recipe in RECIPES:
        for trees, other in syntax_and_meaning.fair_partners(studies, recipe):
            formalism = other.corpus.formalism
            yield ChartView(
                (other, (trees,), recipe),
                f"{recipe}-{slug(other.name)}",
                f"MIG of dependency trees and {formalism.title} on the same sentences",
                part=formalism.noun,
            )


def _corpora_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    by_model: dict[tuple[str, str], Study] = {}
    for study in studies:
        by_model.setdefault((study.model.name, study.model.revision), study)
    for recipe in RECIPES:
        for study in by_model.values():
            suffix = f"{recipe}-{slug(model_title(study.model.name))}"
            yield ChartView((study, studies, recipe), suffix)


def _difference_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    for first, second, table in comparison.against_the_first(studies):
        for title, rows in comparison.by_measure(table).items():
            method = slug(f"{rows['measure'].iloc[0]} {rows['variant'].iloc[0]}")
            yield ChartView(
                (first, second, rows),
                f"{method}-{slug(second.name)}",
                f"{title} of {second.name} minus {first.name}",
            )


def _pair_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    groups = pairs.on_the_same_pairs(studies)
    for group in groups:
        yield ChartView((group,), slug(group[0].name) if len(groups) > 1 else "")


def _pair_difference_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    judged = list(filter(pairs.has_pairs, studies))
    for second in judged[1:]:
        title = f"Accuracy on minimal pairs of {second.name} minus {judged[0].name}"
        yield ChartView((judged[0], second), slug(second.name), title)


def _transfer_views(results: LanguageResults) -> Iterator[ChartView]:
    english = results.name_of(ENGLISH)
    for name, language in results.languages.items():
        title = f"UUAS in {language.name} by layer"
        yield ChartView((results, english, name), f"english-to-{slug(language.name)}", title)


_BUILT_IN = (
    ListedChart(
        "scores", "structural_probe", "Scores by layer", structural.scores_by_layer,
        source="measures",
    ),
    ListedChart(
        "paper-against-near", "structural_probe", "The two distance probes",
        diagnostics.paper_against_near, _loss_views,
    ),
    ListedChart(
        "cross-validation", "structural_probe", "Cross-validated scores by layer",
        folds.over_folds, _fold_views, table="Cross-validated scores at the chosen layers",
    ),
    ListedChart("rank", "structural_probe", "The probe's rank", diagnostics.by_rank, _rank_views),
    ListedChart(
        "control-task", "structural_probe", "Real against arbitrary trees",
        diagnostics.control_task, _control_task_views,
    ),
    ListedChart(
        "confusions", "structural_probe", "Wrong relations", diagnostics.confusions,
        _confusion_views, table="The commonest wrong relations",
    ),
    ListedChart("recall", "structural_probe", "Recall", recall.recall_by, _recall_views),
    ListedChart(
        "nonsense", "structural_probe", "Real against nonsense words", diagnostics.nonsense_words,
        _control_task_views,
    ),
    ListedChart(
        "length", "treebank", "The probe's score by sentence length",
        diagnostics.score_by_length, _length_views,
    ),
    ListedChart(
        "words", "word_labels", "Word labels by layer", word_labels.accuracy_by_layer,
        _compared_property_views("Accuracy by layer"), "studies",
        table="Scores of word labels by layer",
    ),
    ListedChart(
        "word-languages", "word_labels", "Word labels in each language", word_labels.by_language,
        _property_views("Accuracy in each language"), table="Accuracy in each language",
    ),
    ListedChart(
        "hard-words", "word_labels", "Accuracy on hard words", word_labels.hard_words,
        _compared_property_views("Accuracy where the commonest label is wrong"), "studies",
    ),
    ListedChart(
        "word-confusions", "word_labels", "Confused word labels", word_labels.confusions,
        _property_views("The commonest confusions"), table="The commonest confusions",
    ),
    ListedChart(
        "selectivity", "word_labels", "Selectivity by layer", word_labels.selectivity_by_layer,
        _property_views("Selectivity by layer"),
    ),
    ListedChart(
        "compression", "word_labels", "Compression by layer", word_labels.compression_by_layer,
        _compared_property_views("Compression by layer"), "studies",
    ),
    ListedChart(
        "arrival", "word_labels", "The order in which tags, relations and trees arrive",
        word_order.arrival,
    ),
    ListedChart(
        "heads", "attention", "Links found by each attention head", attention.head_grid,
        _relation_views,
    ),
    ListedChart(
        "best-heads", "attention", "The best attention head beside the fixed offset",
        attention.best_heads, table="Each relation's best attention head and fixed offset",
    ),
    ListedChart(
        "all-heads", "attention", "The tree from all attention heads together",
        attention.tree_from_heads, _all_heads_views, "studies",
    ),
    ListedChart(
        "mil", "worms_eye", "MIL by group", mil.mil_by_group, _mil_views,
        table="Paired differences in MIL, with 95% intervals widened for all pairs",
    ),
    ListedChart("mig-share", "worms_eye", "Share of MIG by kind of word", shares_by_group),
    ListedChart("mig", "birds_eye", "Information by layer", mig.mig_by_layer, source="measures"),
    ListedChart(
        "figure-2", "birds_eye", "MIG of syntax and of meaning, as in Hou and Sachan's Figure 2",
        figure_two.figure_two, _figure_two_views, "studies",
    ),
    ListedChart(
        "fair-pair", "birds_eye", "MIG of two kinds of graph on the same sentences",
        syntax_and_meaning.fair_pairs, _fair_pair_views, "studies",
    ),
    ListedChart(
        "across-corpora", "birds_eye", "MIG of gold graphs, each on its own corpus",
        syntax_and_meaning.across_corpora, _corpora_views, "studies",
    ),
    ListedChart(
        "controls", "reliability", "MIG beside its controls", estimator.controls_by_recipe,
        _control_views,
    ),
    ListedChart(
        "sample-size", "reliability", "MIG and its controls by the size of the sample",
        sample_size.by_recipe, _control_views,
    ),
    ListedChart(
        "naming", "reliability", "MIG and its controls, by how nodes are named",
        estimator.controls_by_naming, _naming_views,
    ),
    ListedChart("noise", "reliability", "The estimate as noise is mixed in", estimator.under_noise),
    ListedChart(
        "gaussians", "reliability", "The estimate of known information",
        estimator.known_information,
    ),
    ListedChart(
        "auc-graph", "reliability", "Edges restored from the graph's embedding",
        links.restored_graph,
    ),
    ListedChart(
        "auc-vectors", "reliability", "Edges predicted from word vectors", links.accuracy_by_depth
    ),
    ListedChart(
        "auc-relation", "reliability", "Edges predicted, by relation", links.accuracy_by_relation
    ),
    ListedChart(
        "auc-corrupted", "reliability", "Change in AUC with a relation corrupted",
        links.accuracy_when_corrupted,
    ),
    ListedChart(
        "rewiring", "rewire", "Rewiring", use.rewiring,
        lambda study: _group_views(study, use.REWIRING, "Rewiring"),
        table="Rewiring, at each group's strongest layer",
    ),
    ListedChart(
        "erasing", "rewire", "Erasing", use.erasing,
        lambda study: _group_views(study, use.ERASING, "Erasing"),
        table="Erasing, at each group's strongest layer",
    ),
    ListedChart(
        "pairs", "surprise", "Accuracy on minimal pairs, by phenomenon", pairs.by_phenomenon,
        _pair_views, "studies", table="Accuracy on minimal pairs, with 95% intervals",
    ),
    ListedChart(
        "pairs-beside-uuas", "surprise", "Accuracy on minimal pairs beside the probe's UUAS",
        pairs.beside_uuas, _pair_views, "studies",
    ),
    ListedChart(
        "pairs-difference", "your_study", "The difference between two studies on minimal pairs",
        pairs.difference_by_phenomenon, _pair_difference_views, "studies",
        reading="Left of zero, the second model judges fewer pairs rightly. Whiskers are 95% "
        "intervals.",
    ),
    ListedChart(
        "word-difference", "your_study", "The difference between two studies on word labels",
        word_labels.difference_by_layer, _word_difference_views, "studies",
        reading="Below zero, the second study's probe labels fewer words rightly. Whiskers are 95% "
        "intervals.",
    ),
    ListedChart(
        "both", "your_study", "Two studies by layer", comparison.both_by_layer, source="measures"
    ),
    ListedChart(
        "difference", "your_study", "The difference between two studies",
        comparison.difference_by_layer, _difference_views, "studies",
    ),
    ListedChart(
        "languages", "languages", "UUAS of probes that cross languages", LanguageResults.matrix,
        source="languages",
    ),
    ListedChart(
        "transfer", "languages", "UUAS of a pair of languages by layer", LanguageResults.pair,
        _transfer_views, "languages",
    ),
    ListedChart(
        "own-probes", "languages", "Each language's own scores", LanguageResults.own_scores,
        source="languages", table="Each language's own scores",
    ),
)  # fmt: skip

CHARTS: dict[str, ListedChart] = {chart.name: chart for chart in _BUILT_IN}
