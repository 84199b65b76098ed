"""Lesson 3: ambiguity, agreement across a distractor, and sentences that the probe gets wrong."""

from dataclasses import replace

from probing.figures.lesson_pictures import bars_svg
from probing.findings.exhibit import Chart, Point
from probing.findings.names import CHAIN
from probing.findings.recall import recall_by
from probing.findings.wording import named_layers
from probing.lessons.figures import bare_tree, layer_film, plot, scored_film
from probing.lessons.material import (
    CHOSEN,
    NEEDS_THE_MODEL,
    analysis_of,
    bert,
    full_probes,
    text_of,
    tree_of,
)
from probing.lessons.slide import Asked, Choice, Exercise, Film, Lesson, Picture, Slide, Step
from probing.sentence.result import LayerView
from probing.structural.decode import Pair
from probing.structural.recall import OF_EDGES

_DISTRACTORS = {"1": "one distractor", "2": "two distractors", "3": "three distractors"}
_SUBJECT = "keys"
_VERB = "look"


def _attachment(view: LayerView) -> tuple[list[Pair], bool]:
    """Return the edges that join “with…” to earlier words, and whether they are the parser's."""
    start = view.analysis.words.index("with")
    drawn, wanted = (
        [(a, b) for a, b in edges if a < start <= b]
        for edges in (view.edges, view.analysis.reference_edges)
    )
    return drawn, drawn == wanted


def _pair_film(*names: str) -> Film:
    def frame(first: LayerView) -> tuple[list[Picture], str]:
        pictures = []
        readings = []
        for view in (analysis_of(name).view(first.layer) for name in names):
            words = view.analysis.words[:-1]
            edges, agrees = _attachment(view)
            tree = bare_tree(f"Probe, layer {view.layer}", words, view.edges)
            pictures.append(Picture(tree, [(len(words) - 1,), *edges]))
            joins = ", ".join(f"“{words[a]}” joins “{words[b]}”" for a, b in edges)
            readings.append(f"{'As' if agrees else 'Unlike'} the parser: {joins}.")
        return pictures, "\n".join(readings)

    return layer_film(analysis_of(names[0]), frame, from_best=True)._replace(stacked=True)


def _agreeing_at(*names: str) -> str:
    layers = analysis_of(names[0]).probes.stacks["paper"].layers
    return named_layers(
        [
            layer
            for layer in layers
            if all(_attachment(analysis_of(name).view(layer))[1] for name in names)
        ]
    )


def one_word(_: Asked) -> Slide:
    return Slide(
        [
            "You see *with a telescope*, but it is the sailor who comes *with a beard*. Only the "
            "last word tells the two trees apart.",
            "**Drag through the layers**, and watch where that word attaches.",
            f"Probe and parser agree on both only at {_agreeing_at('telescope', 'beard')}.",
        ],
        _pair_film("telescope", "beard"),
        "The pair was chosen because it works, and many do not. The sailor might also "
        "hold the telescope, but one tree shows one reading.",
    )


def a_failure(_: Asked) -> Slide:
    best = analysis_of("chopsticks").view().layer
    return Slide(
        [
            "The same test, on another pair. Chopsticks are for eating with, and mushrooms are on "
            "the pizza.",
            f"**Here the probe fails.** At layer {best}, its best, it puts the chopsticks on the "
            "pizza too.",
            f"It agrees with the parser on both at {_agreeing_at('chopsticks', 'mushrooms')}. "
            "Why not report one of those?",
        ],
        _pair_film("chopsticks", "mushrooms"),
        "The best layer was chosen beforehand, on the treebank's development sentences.",
        words=("development sentences",),
        answer="Among so many layers, one is often right by chance.",
    )


def agreement(asked: Asked) -> Slide:
    choice = Choice.of(asked, "distractors", "Distractors", list(_DISTRACTORS))
    name = _DISTRACTORS[choice.value]
    analysis = analysis_of(name)
    words = analysis.words[:-1]
    subject, verb = words.index(_SUBJECT), words.index(_VERB)
    rivals = [
        word for word, tag in enumerate(tree_of(name).upos) if tag == "NOUN" and word != subject
    ]
    ceiling = float(analysis.readings["paper"][:, verb, :-1].max())

    def frame(view: LayerView) -> tuple[list[Picture], str]:
        row = view.distances[verb, :-1]
        title = f"The probe's squared distance from “{_VERB}”"
        nearest = min([subject, *rivals], key=row.__getitem__)
        role = "its subject" if nearest == subject else "a distractor"
        bars = bars_svg(title, words, list(row), ceiling, [subject], rivals, digits=1)
        return [Picture(bars)], f"The noun nearest the verb is “{words[nearest]}”: {role}."

    return Slide(
        [
            f"*{_VERB.title()}* agrees with *{_SUBJECT}*, though *cabinet* stands closer.",
            "**Drag up from layer 0.** At first the verb is nearest to a distractor. From the "
            "middle layers on, it is nearest to its subject.",
            "**Add distractors.** It still is.",
        ],
        layer_film(analysis, frame, from_best=False),
        "The subject's bar is solid, and a distractor's is dashed. The sentences were chosen to "
        "illustrate, and are no sample.",
        choice,
        ("agreement", "distractor"),
    )


def centre_embedding(_: Asked) -> Slide:
    analysis = analysis_of("two clauses")
    most = max(analysis.scores_by_layer("paper").values())
    return Slide(
        [
            "The dog chased the cat, the cat bit the mouse, and the mouse ran away. Nested like "
            "this, it is hard for people too.",
            f"**Try any layer: the probe fails.** None has more than {most:.0%} of the parser's "
            "edges.",
            "This picture cannot say whether the failure is BERT's or the probe's.",
        ],
        scored_film(analysis, from_best=True),
        CHOSEN,
    )


def long_edges(asked: Asked) -> Slide:
    slices = {title: name for name, title in (OF_EDGES.length, OF_EDGES.sentence)}
    choice = Choice.of(asked, "by", "Edges found, by", list(slices))
    choice = choice._replace(titles={OF_EDGES.length.title: "Edge length"})
    exhibit = recall_by(bert(), full_probes(), slices[choice.value])
    assert exhibit
    probe, *_, linear = exhibit.chart.series
    groups = [str(point.x).split()[0] for point in probe.points]

    def placed(points: list[Point]) -> list[Point]:
        return [point._replace(x=place) for place, point in enumerate(points)]

    series = [
        replace(probe, name="Probe", points=placed(list(probe.points))),
        replace(linear, points=placed(list(linear.points))),
    ]
    chart = Chart(
        "lines",
        series,
        f"{choice.title(choice.value)} in words",
        "Edges found (%)",
        list(enumerate(groups)),
        percent=True,
        from_zero=True,
    )
    first, last = (f"{probe.points[i].value:.0%} at length {groups[i]}" for i in (0, -1))
    return Slide(
        [
            "Chosen examples can show anything, so count over a whole treebank.",
            "An edge is long if its words stand far apart. The probe finds most short edges, and "
            "**misses most long ones**, which are what makes syntax interesting.",
            f"Still, at every length over 1 it beats the {CHAIN}. **Try long sentences** too.",
        ],
        plot(chart, f"Of the true edges, the probe finds {first}, and {last}."),
        f"At layer {full_probes().best_layer(bert(), 'uuas')}, on English web text that the probe "
        "did not learn from.",
        choice,
    )


def your_turn(_: Asked) -> Slide:
    return Slide(
        [
            "One word can move an edge, and a verb can find its subject across other nouns.",
            "But the probe also fails, most of all on long edges. Try several sentences before "
            "you believe one.",
        ],
        [
            Exercise(
                "See which edges one word changes. Then write a pair of your own: does it work?",
                "Compare telescope and beard",
                "",
                {"text": text_of("telescope"), "compare": text_of("beard")},
            ),
            Exercise(
                "Break the agreement. Does the probe notice that the sentence is wrong?",
                "Compare look and looks",
                "",
                {"text": text_of("one distractor"), "compare": text_of("disagreement")},
            ),
            Exercise(
                "Take the cat and the dog away. Does the mouse find its verb again?",
                "Compare the two mice",
                "",
                {"text": text_of("two clauses"), "compare": text_of("no clause")},
            ),
        ],
        NEEDS_THE_MODEL,
    )


LESSON = Lesson(
    "ambiguity",
    "Hard sentences",
    (
        Step("One word moves an edge", one_word, short=True),
        Step("But not always", a_failure, short=True),
        Step("Agreement across a distractor", agreement),
        Step("Where the probe gets lost", centre_embedding),
        Step("Long edges are hard", long_edges),
        Step("Your turn", your_turn),
    ),
)
