"""Lesson 1: a tree is a table of distances, and squared distances can hold one exactly."""

import math
from itertools import combinations

import numpy as np

from probing.figures.lesson_pictures import bars_svg, table_svg, umbrella_svg
from probing.figures.sentence_geometry import geometry_figure
from probing.findings.wording import counted
from probing.lessons.figures import bare_tree, outcome
from probing.lessons.material import (
    CHOSEN,
    NEEDS_THE_MODEL,
    analysis_of,
    bert,
    full_probes,
    text_of,
    tree_of,
)
from probing.lessons.slide import Asked, Exercise, Film, Frame, Lesson, Picture, Planes, Slide, Step
from probing.structural.structures import Links

_HEAD = "catch"
_SISTERS = ("Owls", "mice", "night")
_SISTERS_APART = 2
_ANGLES = range(30, 121, 5)  # three rods can be no further apart than flat


def table_of_paths(_: Asked) -> Slide:
    analysis = analysis_of("owls")
    steps = tree_of("owls").distances()
    words = analysis.words[:-1]
    edges = analysis.reference_edges
    tree = bare_tree("The sentence's tree", words, edges)
    cells = {}
    frames = []
    for a, b in combinations(range(len(words)), 2):
        cells[a, b] = f"{steps[a, b]:.0f}"
        between = set(np.flatnonzero(steps[a] + steps[b] == steps[a, b]))
        path = [edge for edge in edges if between.issuperset(edge)]
        table = table_svg("Edges between two words", words, cells, [(a, b)])
        reading = f"From “{words[a]}” to “{words[b]}” the path has {counted(len(path), 'edge')}."
        pictures = [Picture(tree, [(a,), (b,), *path]), Picture(table)]
        frames.append(Frame(f"{words[a]} – {words[b]}", pictures, reading))
    return Slide(
        [
            "A language model turns each word into a vector. Is the sentence's grammar in there?",
            "Grammar joins words in a **tree**. Vectors have no edges, but they have distances. "
            "So does a tree: count the edges between two words.",
            "**Drag the slider** to fill in the table. No edge is lost: the edges are the 1s.",
        ],
        Film("Pair of words", frames, start=2),
        words=("edge", "tree", "vector", "language model"),
    )


def umbrella(angle: float) -> np.ndarray:
    """Return three vectors of length 1, each at `angle` degrees to the other two."""
    drop = math.sqrt(max(2 * math.cos(math.radians(angle)) + 1, 0) / 3)
    around = np.radians([190, 70, 310])
    reach = math.sqrt(1 - drop**2)
    return np.column_stack([reach * np.cos(around), reach * np.sin(around), np.full(3, drop)])


def _umbrella_film(power: int, start: int) -> Film:
    measure = "Distance" if power == 1 else "Squared distance"
    frames = []
    for angle in _ANGLES:
        tips = umbrella(angle)
        apart = float(np.linalg.norm(tips[0] - tips[1]) ** power)
        verdict = "too near" if apart < _SISTERS_APART else "too far"
        if math.isclose(apart, _SISTERS_APART):
            verdict = "exactly the tree's"
        elif angle == _ANGLES[-1] and apart < _SISTERS_APART:
            verdict = "still too near, and it opens no further"
        values = [_SISTERS_APART, apart]
        bars = bars_svg(f"{measure} between sisters", ["in the tree", "in space"], values, 3, [1])
        pictures = [Picture(umbrella_svg(_HEAD, _SISTERS, tips)), Picture(bars)]
        frames.append(Frame(f"{angle}°", pictures, f"{measure} {apart:.2f}: {verdict}."))
    return Film("Angle between the edges", frames, _ANGLES.index(start))


def plain_distance(_: Asked) -> Slide:
    return Slide(
        [
            "Can points in space have a tree's distances? Take the head *catch*. Its three "
            f"dependents, the sisters, must be 1 from it and {_SISTERS_APART} from each other.",
            "**Open the umbrella**, and try to push the sisters that far apart.",
        ],
        _umbrella_film(power=1, start=60),
        "Page Down and Page Up move between steps, and so does a presenter's clicker.",
        words=("head", "dependent"),
        answer="It cannot be done, even in a space with more directions than ours. Each sister "
        "would have to lie exactly opposite both of the others.",
    )


def squared_distance(_: Asked) -> Slide:
    return Slide(
        [
            "Plain distance failed, so measure the **squared** distance: the distance times "
            "itself. Each edge is still 1.",
            "**Guess** the angle at which the sisters fit too. Then drag to find it.",
        ],
        _umbrella_film(power=2, start=60),
        words=("syntax",),
        answer="It is a right angle, by Pythagoras: 1²\u00a0+\u00a01²\u00a0=\u00a02.\n\n"
        "This works for any tree. Set all the edges at right angles, each in a direction of its "
        "own, and squared distances count edges. So vectors *could* hold syntax.",
    )


def the_probe(_: Asked) -> Slide:
    analysis = analysis_of("owls")
    figure = geometry_figure(analysis, "paper")
    readings = []
    for layer in figure.layers:
        raw = analysis.counts(Links(analysis.raw[layer, None], analysis.scored[None]))[0].share
        readings.append(
            f"At layer {layer}, joining the nearest words gives {raw:.0%} of the parser's edges in "
            f"the raw vectors, and {analysis.view(layer).uuas:.0%} in the probe's space."
        )
    panels = [
        panel._replace(frames=[frame._replace(note="") for frame in panel.frames])
        for panel in figure.panels[:2]
    ]
    rank = analysis.probes.stacks["paper"].weights.shape[-1]
    return Slide(
        [
            f"BERT gives each word {bert().model.width} numbers at each layer. The **structural "
            f"probe** is a matrix, a table of numbers, that turns them into {rank}.",
            f"It learns from {full_probes().sentences:,} other sentences and their trees. BERT "
            "does not change.",
            "**Play the layers.** Lines are edges.",
        ],
        Planes(figure._replace(panels=panels), analysis.view().layer, readings),
        "Seen flat like this, words that look close may be far apart.",
        words=("BERT", "layer", "probe", "structural probe", "parser"),
    )


def back_to_a_tree(_: Asked) -> Slide:
    view = analysis_of("owls").view()
    words = view.analysis.words[:-1]
    title = f"The probe at layer {view.layer}"
    cells = {pair: f"{view.distances[pair]:.1f}" for pair in combinations(range(len(words)), 2)}
    # The edges stand in the order in which Kruskal's algorithm finds them.
    edges = sorted(view.edges, key=view.distances.__getitem__)
    frames = []
    for count in range(len(edges) + 1):
        reading = "No edge yet. Which two words are nearest?"
        if count:
            a, b = edges[count - 1]
            reading = f"Join “{words[a]}” and “{words[b]}”, at {cells[a, b]}."
        if count == len(edges):
            reading += f" The probe {outcome(view)}."
        tree = Picture(bare_tree("The probe's tree", words, edges[:count]))
        table = Picture(table_svg(title, words, cells, edges[:count]))
        frames.append(Frame(counted(count, "edge"), [tree, table], reading))
    return Slide(
        [
            "Here is the first step's table again, now **read from BERT**. The numbers are rough.",
            "**Add the edges one by one.** Always join the nearest two words, unless that closes a "
            "loop.",
            "That gives a spanning tree. Its score is called **UUAS**.",
        ],
        Film("Edges drawn", frames),
        CHOSEN,
        words=("spanning tree", "UUAS"),
    )


def your_turn(_: Asked) -> Slide:
    return Slide(
        [
            "A tree is a table of distances, and **squared** distances can match it exactly.",
            "The probe looks for a view of the vectors in which they nearly do. A spanning "
            "tree then turns distances back into edges.",
        ],
        [
            Exercise(
                "Under Distances, where do the two tables differ most? Then type a sentence of "
                "your own.",
                "Open the owls",
                "",
                {"text": text_of("owls")},
            ),
            Exercise(
                "Does the probe need to know the words? Swap them for nonsense, and see which "
                "edges change.",
                "Compare with a nonsense twin",
                "",
                {"text": text_of("fox"), "compare": text_of("nonsense")},
            ),
        ],
        NEEDS_THE_MODEL,
    )


LESSON = Lesson(
    "trees",
    "Trees as distances",
    (
        Step("A tree is a table of distances", table_of_paths, short=True),
        Step("Can plain distance hold a tree?", plain_distance, short=True),
        Step("Can squared distance?", squared_distance, short=True),
        Step("A probe looks for that space", the_probe, short=True),
        Step("From distances back to a tree", back_to_a_tree, short=True),
        Step("Your turn", your_turn),
    ),
)
