"""Lesson 4: what MIG and MIL measure."""

from functools import cache

from probing.birdseye.offsets import offset_embedding
from probing.birdseye.perturb import Group
from probing.birdseye.variables import WIDTH
from probing.corpus.graph import Graph
from probing.figures.across import picture_svg
from probing.figures.lesson_pictures import bars_svg
from probing.figures.perturbed_nodes import perturbed_diagram
from probing.figures.svg import Markup
from probing.findings import mig, mil
from probing.findings.example import example_for
from probing.findings.exhibit import Exhibit
from probing.findings.points import highest
from probing.findings.wording import decimal, listed
from probing.glossary import glosses
from probing.lessons.figures import bare_tree, plot, sample, showing
from probing.lessons.material import bert, tree_of
from probing.lessons.slide import Asked, Choice, Exercise, Film, Frame, Lesson, Picture, Slide, Step
from probing.study.table import LOWER_BOUND, UPPER_BOUND

_RECIPE = "relative"
_OWN, _OTHER = "telescope", "one distractor"  # These two sentences are of one length.
_FAMILIES = ("tags", "relations")


@cache
def mig_exhibit(recipe: str, nats: bool = False) -> Exhibit:
    view = mig.View(recipe, mig.mig_samples(bert(), recipe)[0], nats)
    return mig.mig_by_layer(bert(), [], view)


@cache
def _mil_exhibit(family: str) -> Exhibit:
    panel = mil.mil_panels(bert(), _RECIPE)[family]
    return mil.mil_by_group(bert(), panel, mil.mil_layers(bert(), panel)[-1])


def _place_bars(title: str, tree: Graph, word: int) -> Markup:
    """Draw a word's embedding, with each number under the word that it is about."""
    row = offset_embedding(tree)[word]
    values = [float(row[(other - word) % WIDTH]) for other in range(len(tree.words))]
    return bars_svg(title, tree.words, values, 0.75, [word], height=75)


def a_place_as_numbers(_: Asked) -> Slide:
    tree = tree_of(_OWN)
    words = tree.words
    edges = [(head, dependent) for head, dependent, _ in tree.edges]
    drawn = bare_tree("The sentence's tree", words, edges)
    frames = []
    for word, form in enumerate(words[:-1]):
        lit = [(word,), *(edge for edge in edges if word in edge)]
        bars = _place_bars(f"Z of “{form}”", tree, word)
        offsets = ", ".join(f"{other - word:+}" for other in tree.neighbours[word])
        reading = f"The edges of “{form}” go to the words at {offsets.replace('-', '−')} from it."
        frames.append(Frame(form, [Picture(drawn, lit), Picture(bars)], reading))
    return Slide(
        [
            "The structural probe bets on one shape: distances. The **Bird's Eye** probe asks "
            "only how much a word's vector tells us about its place in the graph.",
            "So it turns that place into numbers, ***Z***: high for the word's neighbours, lower "
            "two edges away, and 0 beyond.",
            "**Drag through the words.**",
        ],
        Film("Word", frames, start=1, stacked=True),
        "*Z* is made from the tree alone, with no model. The tree is our parser's.",
        words=("graph", "Bird's Eye"),
    )


def a_matching_game(_: Asked) -> Slide:
    own, other = tree_of(_OWN), tree_of(_OTHER)
    frames = [
        Frame(
            form,
            [
                Picture(_place_bars(f"The right Z, of word {word + 1}", own, word)),
                Picture(
                    _place_bars(f"A wrong Z, of word {word + 1} in another sentence", other, word)
                ),
            ],
            f"From BERT's vector for “{form}” alone, the critic must pick the upper row.",
        )
        for word, form in enumerate(own.words[:-1])
    ]
    return Slide(
        [
            "The **critic** gets a word's vector and several *Z*s, with no words on them. It must "
            "pick the right one.",
            "The wrong ones come from the same position in other sentences, so counting words is "
            "no help.",
            "The better it does, the more **mutual information** vector and graph share. **Drag:** "
            "where do the rows look alike?",
        ],
        Film("Word", frames, start=3, stacked=True),
        "The critic sees the numbers counted from the word's own position.",
        words=("mutual information", "critic"),
    )


def the_scale(asked: Asked) -> Slide:
    choice = Choice.of(asked, "show", "Show", ["nats", "MIG"])
    in_nats = choice.value == "nats"
    exhibit = mig_exhibit(_RECIPE, in_nats)
    series = {each.subject: each for each in exhibit.chart.series}
    model = exhibit.chart.series[0]
    best = highest(model.points)
    bounds = []
    assert best
    reading = f"On that scale, layer {best.x} has MIG {decimal(best.value)}."
    if in_nats:
        bounds = [UPPER_BOUND, LOWER_BOUND]
        top, bottom = (decimal(series[name].points[0].value) for name in bounds)
        reading = (
            f"Noise gives {bottom} nats, layer {best.x} gives {decimal(best.value)}, and the graph "
            f"itself {top}."
        )
    figure = plot(showing(exhibit.chart, bounds), reading, "recipe relative")
    if not in_nats:
        figure.figure.update_yaxes(range=[0, 1])
    return Slide(
        [
            "Here is the critic's result at each layer. For scale, it plays twice more: with "
            "**pure noise** for vectors, and with **the graph itself**.",
            "**Switch to MIG.** It calls the first 0 and the second 1. The arch of lesson 2 is "
            "back, by another method.",
        ],
        figure,
        "A better critic might find more, so MIG is not a percentage of the syntax. "
        + sample(exhibit),
        choice,
        ("nat", "noise", "MIG"),
    )


def damage(asked: Asked) -> Slide:
    choice = Choice.of(asked, "groups", "Groups", _FAMILIES)
    panel = mil.mil_panels(bert(), _RECIPE)[choice.value]
    frames = []
    for point in _mil_exhibit(choice.value).chart.series[0].points:
        example = example_for(bert().corpus, Group(panel.family, str(point.x)))
        hit = listed(f"“{example.words[word]}”" for word in sorted(example.perturbed))
        reading = (
            f"{glosses([str(point.x)])} Here that damages {hit}.\n"
            f"Over the treebank, its MIL is {decimal(point.value)}."
        )
        drawing = picture_svg(perturbed_diagram(example))
        frames.append(Frame(str(point.x), [Picture(drawing)], reading))
    return Slide(
        [
            "To find which words carry the information, the **Worm's Eye** damages, or *perturbs*, "
            "one group: it gives them wrong *Z*s. Then the critic plays again.",
            "**MIL** is 0 if nothing is lost, and 1 if all is. **Drag through the groups.**",
        ],
        Film("Group", frames),
        f"In each group {panel.budget:,} words are damaged; for a relation, those at both its "
        "ends. The example is model-labelled: a language model drew its tree.",
        choice,
        ("relation", "tag", "MIL", "Worm's Eye"),
    )


def against_random_words(asked: Asked) -> Slide:
    choice = Choice.of(asked, "groups", "Groups", _FAMILIES)
    exhibit = _mil_exhibit(choice.value)
    groups, (random,) = (series.points for series in exhibit.chart.series)
    top = groups[0]
    return Slide(
        [
            "It is tempting to rank the groups, and to say that BERT cares most about the first.",
            "As a **control**, damage as many words picked at random. They cost more than any "
            "group does.",
            "Here no kind of word matters more than words at large. The ranking says "
            "little about what BERT favours.",
        ],
        plot(
            exhibit.chart,
            f"The highest group, {top.x}, loses {decimal(top.value)}. Random words lose "
            f"{decimal(random.value)}.",
            "recipe relative",
        ),
        f"A dot is one try of the critic, and a box holds the middle half. {sample(exhibit)} "
        + glosses(str(point.x) for point in groups),
        choice,
        ("control",),
    )


def your_turn(_: Asked) -> Slide:
    study = {"study": bert().name}
    return Slide(
        [
            "**MIG** places a layer between noise and the graph itself. **MIL** is the share lost "
            "when part of the graph is damaged.",
            "Neither means much alone. Read each beside its control.",
        ],
        [
            Exercise(
                "Find “Syntax beside semantics”. Do the vectors hold more of a sentence's tree, or "
                "of its AMR?",
                "Open the Bird's Eye",
                "birds_eye",
                study,
            ),
            Exercise(
                "Does any relation stand above random words? Then find “What each kind of "
                "word holds”: which words does BERT place best?",
                "Open the Worm's Eye",
                "worms_eye",
                study | {"groups": "relations"},
            ),
        ],
        words=("semantics", "AMR"),
    )


LESSON = Lesson(
    "information",
    "Measuring information",
    (
        Step("A place in a graph, as numbers", a_place_as_numbers, short=True),
        Step("Information is a matching game", a_matching_game, short=True),
        Step("MIG: from noise to the graph itself", the_scale, short=True),
        Step("MIL: damage a part", damage, short=True),
        Step("No group beats random words", against_random_words, short=True),
        Step("Your turn", your_turn),
    ),
)
