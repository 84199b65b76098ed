"""Figures that several lessons use."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from probing.encoders.names import LINEAR, describe
from probing.figures.across import picture_svg
from probing.figures.arcs import Arc, Diagram, Tree
from probing.figures.lesson_charts import enlarged
from probing.figures.palette import model_colour
from probing.figures.results import result_figure
from probing.figures.sentence_strip import uuas_strip
from probing.figures.sentence_tree import tree_diagram
from probing.figures.svg import Markup
from probing.findings.exhibit import Chart, Exhibit, Series
from probing.findings.peers import LAYER_AXIS
from probing.findings.points import point_of
from probing.findings.structural import Probes, score_text
from probing.lessons.material import bert
from probing.lessons.slide import Film, Frame, Picture, Plot
from probing.sentence.result import Analysis, LayerView
from probing.structural.readers import all_measures


def layer_film(
    analysis: Analysis, frame: Callable[[LayerView], tuple[Sequence[Picture], str]], from_best: bool
) -> Film:
    """Make a film with a frame for each layer. `frame` gives a layer's pictures and reading."""
    stack = analysis.probes.stacks["paper"]
    frames = [Frame(f"Layer {layer}", *frame(analysis.view(layer))) for layer in stack.layers]
    return Film("Layer", frames, stack.layers.index(stack.best_layer) if from_best else 0)


def scored_film(analysis: Analysis, from_best: bool) -> Film:
    """Make a film of the two trees at each layer, with the sentence's scores on the slider."""
    scores = analysis.scores_by_layer("paper")
    linear = analysis.baseline_counts.share or 0
    colour = model_colour(analysis.probes.model.name)

    def frame(view: LayerView) -> tuple[list[Picture], str]:
        return [Picture(both_trees(view))], f"At layer {view.layer} the probe {outcome(view)}."

    film = layer_film(analysis, frame, from_best)
    strips = [uuas_strip(scores, layer, linear, colour) for layer in scores]
    frames = [each._replace(strip=strip) for each, strip in zip(film.frames, strips, strict=True)]
    return film._replace(frames=frames)


def both_trees(view: LayerView, lower_title: str = "") -> Markup:
    """Draw the reference tree and the probe's as the Sentence page does.

    What is not scored is left out: the full stop, the tags, and labels that the probe cannot read.
    """
    diagram = tree_diagram(view, lower_title)
    assert diagram.above
    arcs = [arc for arc in diagram.above.arcs if arc.status != "unscored"]
    if not view.parse:
        arcs = [arc._replace(label="") for arc in arcs]
    return picture_svg(
        Diagram(diagram.words[:-1], diagram.above._replace(arcs=arcs), diagram.below)
    )


def score(measure: str, value: float) -> str:
    """Write a score as text, with a per cent sign if its measure is a share."""
    text = score_text(measure, value)
    return f"{text}%" if all_measures()[measure].is_share else text


def outcome(view: LayerView) -> str:
    return f"{view.outcome}: UUAS {view.uuas:.0%}"


def bare_tree(title: str, words: Sequence[str], edges: Collection[tuple[int, int]]) -> Markup:
    """Draw a tree with no labels, no directions and no marks of right or wrong."""
    arcs = [Arc(left, right, "plain", directed=False) for left, right in edges]
    return picture_svg(Diagram(words, None, Tree(title, arcs, None)))


def plot(chart: Chart, reading: str, method: str = "probe paper") -> Plot:
    if chart.x_title == LAYER_AXIS:
        chart = replace(chart, x_title="Layer")
    names = ", ".join(series.name for series in chart.series)
    alt = f"Chart of {chart.y_title}: {names}."
    return Plot(enlarged(result_figure(chart)), alt, reading, chart, bert().corpus.name, method)


def showing(chart: Chart, controls: Sequence[str]) -> Chart:
    """Keep only the model's series, which is called BERT, and those of these controls."""
    by_subject = {each.subject: each for each in chart.series}
    model = replace(chart.series[0], name="BERT")
    return replace(chart, series=[model, *(by_subject[control] for control in controls)])


def sample(exhibit: Exhibit) -> str:
    return f"On {exhibit.rows['sentences'].iloc[0]:,} sentences of English web text."


def linear_series(probes: Probes, measure: str = "uuas") -> Series:
    rows = bert().select(measure, model=LINEAR, sentences=probes.sentences)
    return Series(describe(LINEAR), LINEAR, [point_of(rows)], "baseline", flat=True)
