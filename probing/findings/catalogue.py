"""Every chart of a study's results, listed once. Pages, reports and `study.figure` draw from here.

To add a chart, write a function that returns an `Exhibit`, and list it in `_BUILT_IN`. From outside
the package, call `register`.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from probing.errors import ProbingError, shorten
from probing.findings import (
    attention,
    chart_views,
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
from probing.findings.chart_views import ChartView
from probing.findings.exhibit import Exhibit
from probing.findings.languages import LanguageResults
from probing.findings.shares import shares_by_group
from probing.findings.wording import slug

# A chart is made of one study, of all the studies at hand, or of the Languages page's results.
# A chart of "measures" shows any measure by layer. A report draws it for every measure, with all
# of its studies side by side, and names it after the measure, as in `uuas-paper`.
Source = Literal["study", "studies", "languages", "measures"]


@dataclass(frozen=True)
class ListedChart:
    """A chart in the catalogue. Most need only the first four fields."""

    name: str  # lower-case words with hyphens; its figures in a report start with this
    page: str  # the name of its page's file, such as `reliability`
    title: str
    make: Callable[..., Any]  # returns an exhibit, or None if the data are missing
    views: Callable[[Any], Iterable[ChartView]] = chart_views.only_view  # takes what `source` names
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


_BUILT_IN = (
    ListedChart(
        "scores", "structural_probe", "Scores by layer", structural.scores_by_layer,
        source="measures",
    ),
    ListedChart(
        "paper-against-near", "structural_probe", "The two distance probes",
        diagnostics.paper_against_near, chart_views.loss_views,
    ),
    ListedChart(
        "cross-validation", "structural_probe", "Cross-validated scores by layer",
        folds.over_folds, chart_views.fold_views,
        table="Cross-validated scores at the chosen layers",
    ),
    ListedChart(
        "rank", "structural_probe", "The probe's rank", diagnostics.by_rank, chart_views.rank_views
    ),
    ListedChart(
        "control-task", "structural_probe", "Real against arbitrary trees",
        diagnostics.control_task, chart_views.control_task_views,
    ),
    ListedChart(
        "confusions", "structural_probe", "Wrong relations", diagnostics.confusions,
        chart_views.confusion_views, table="The commonest wrong relations",
    ),
    ListedChart("recall", "structural_probe", "Recall", recall.recall_by, chart_views.recall_views),
    ListedChart(
        "nonsense", "structural_probe", "Real against nonsense words", diagnostics.nonsense_words,
        chart_views.control_task_views,
    ),
    ListedChart(
        "length", "treebank", "The probe's score by sentence length",
        diagnostics.score_by_length, chart_views.length_views,
    ),
    ListedChart(
        "words", "word_labels", "Word labels by layer", word_labels.accuracy_by_layer,
        chart_views.compared_property_views("Accuracy by layer"), "studies",
        table="Scores of word labels by layer",
    ),
    ListedChart(
        "word-languages", "word_labels", "Word labels in each language", word_labels.by_language,
        chart_views.property_views("Accuracy in each language"), table="Accuracy in each language",
    ),
    ListedChart(
        "hard-words", "word_labels", "Accuracy on hard words", word_labels.hard_words,
        chart_views.compared_property_views("Accuracy where the commonest label is wrong"),
        "studies",
    ),
    ListedChart(
        "word-confusions", "word_labels", "Confused word labels", word_labels.confusions,
        chart_views.property_views("The commonest confusions"), table="The commonest confusions",
    ),
    ListedChart(
        "selectivity", "word_labels", "Selectivity by layer", word_labels.selectivity_by_layer,
        chart_views.property_views("Selectivity by layer"),
    ),
    ListedChart(
        "compression", "word_labels", "Compression by layer", word_labels.compression_by_layer,
        chart_views.compared_property_views("Compression by layer"), "studies",
    ),
    ListedChart(
        "arrival", "word_labels", "The order in which tags, relations and trees arrive",
        word_order.arrival,
    ),
    ListedChart(
        "heads", "attention", "Links found by each attention head", attention.head_grid,
        chart_views.relation_views,
    ),
    ListedChart(
        "best-heads", "attention", "The best attention head beside the fixed offset",
        attention.best_heads, table="Each relation's best attention head and fixed offset",
    ),
    ListedChart(
        "all-heads", "attention", "The tree from all attention heads together",
        attention.tree_from_heads, chart_views.all_heads_views, "studies",
    ),
    ListedChart(
        "mil", "worms_eye", "MIL by group", mil.mil_by_group, chart_views.mil_views,
        table="Paired differences in MIL, with 95% intervals widened for all pairs",
    ),
    ListedChart("mig-share", "worms_eye", "Share of MIG by kind of word", shares_by_group),
    ListedChart("mig", "birds_eye", "Information by layer", mig.mig_by_layer, source="measures"),
    ListedChart(
        "figure-2", "birds_eye", "MIG of syntax and of meaning, as in Hou and Sachan's Figure 2",
        figure_two.figure_two, chart_views.figure_two_views, "studies",
    ),
    ListedChart(
        "fair-pair", "birds_eye", "MIG of two kinds of graph on the same sentences",
        syntax_and_meaning.fair_pairs, chart_views.fair_pair_views, "studies",
    ),
    ListedChart(
        "across-corpora", "birds_eye", "MIG of gold graphs, each on its own corpus",
        syntax_and_meaning.across_corpora, chart_views.corpora_views, "studies",
    ),
    ListedChart(
        "controls", "reliability", "MIG beside its controls", estimator.controls_by_recipe,
        chart_views.control_views,
    ),
    ListedChart(
        "sample-size", "reliability", "MIG and its controls by the size of the sample",
        sample_size.by_recipe, chart_views.control_views,
    ),
    ListedChart(
        "naming", "reliability", "MIG and its controls, by how nodes are named",
        estimator.controls_by_naming, chart_views.naming_views,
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
        lambda study: chart_views.group_views(study, use.REWIRING, "Rewiring"),
        table="Rewiring, at each group's strongest layer",
    ),
    ListedChart(
        "erasing", "rewire", "Erasing", use.erasing,
        lambda study: chart_views.group_views(study, use.ERASING, "Erasing"),
        table="Erasing, at each group's strongest layer",
    ),
    ListedChart(
        "pairs", "surprise", "Accuracy on minimal pairs, by phenomenon", pairs.by_phenomenon,
        chart_views.pair_views, "studies", table="Accuracy on minimal pairs, with 95% intervals",
    ),
    ListedChart(
        "pairs-beside-uuas", "surprise", "Accuracy on minimal pairs beside the probe's UUAS",
        pairs.beside_uuas, chart_views.pair_views, "studies",
    ),
    ListedChart(
        "pairs-difference", "your_study", "The difference between two studies on minimal pairs",
        pairs.difference_by_phenomenon, chart_views.pair_difference_views, "studies",
        reading="Left of zero, the second model judges fewer pairs rightly. Whiskers are 95% "
        "intervals.",
    ),
    ListedChart(
        "word-difference", "your_study", "The difference between two studies on word labels",
        word_labels.difference_by_layer, chart_views.word_difference_views, "studies",
        reading="Below zero, the second study's probe labels fewer words rightly. Whiskers are 95% "
        "intervals.",
    ),
    ListedChart(
        "both", "your_study", "Two studies by layer", comparison.both_by_layer, source="measures"
    ),
    ListedChart(
        "difference", "your_study", "The difference between two studies",
        comparison.difference_by_layer, chart_views.difference_views, "studies",
    ),
    ListedChart(
        "languages", "languages", "UUAS of probes that cross languages", LanguageResults.matrix,
        source="languages",
    ),
    ListedChart(
        "transfer", "languages", "UUAS of a pair of languages by layer", LanguageResults.pair,
        chart_views.transfer_views, "languages",
    ),
    ListedChart(
        "own-probes", "languages", "Each language's own scores", LanguageResults.own_scores,
        source="languages", table="Each language's own scores",
    ),
)  # fmt: skip

CHARTS: dict[str, ListedChart] = {chart.name: chart for chart in _BUILT_IN}
