"""Lesson 2: syntax rises and falls through the layers."""

from probing.encoders.names import describe, is_baseline
from probing.figures.lesson_pictures import bars_svg
from probing.findings.names import CHAIN
from probing.findings.peers import by_depth
from probing.findings.structural import score_chart, title_of
from probing.lessons.figures import layer_film, linear_series, plot, score, scored_film
from probing.lessons.material import (
    CHOSEN,
    analysis_of,
    at_best_layer,
    bert,
    curve,
    full_probes,
    peers,
    shared_probes,
    text_of,
    tree_of,
)
from probing.lessons.slide import Asked, Choice, Exercise, Lesson, Picture, Slide, Step
from probing.sentence.result import LayerView
from probing.structural.readers import DEPTH

_MEANINGS = {
    "uuas": "the share of true edges found",
    "dspr": "how well the distances are ordered",
    "root": "how often the root is found",
    "nspr": "how well the depths are ordered",
}
_PLAINLY = {"UUAS": "Edges", "DSpr": "Distances", "NSpr": "Depths"}


def one_sentence(_: Asked) -> Slide:
    return Slide(
        [
            f"BERT rewrites each word's vector {bert().model.layers - 1} times. Each layer has "
            "a probe of its own.",
            "Above the words is the parser's tree, and below them the probe's. **Drag through the "
            "layers**, or press Play.",
            "The tree comes together in the middle layers, and frays again in the last ones.",
        ],
        scored_film(analysis_of("bridge"), from_best=False),
        "An arrow points from a head to its dependent. The bars are this sentence's UUAS at each "
        f"layer. {CHOSEN}",
        words=("root",),
    )


def depths(_: Asked) -> Slide:
    analysis = analysis_of("bridge")
    tree = tree_of("bridge")
    words = analysis.words[:-1]
    true = tree.depths()[:-1]
    ceiling = float(max(analysis.readings[DEPTH.name][:, :-1].max(), true.max()))
    wanted = bars_svg(
        "Depth in the parser's tree", words, list(true), ceiling, [tree.root], (), 90, 0
    )

    def frame(view: LayerView) -> tuple[list[Picture], str]:
        assert view.depths is not None and view.root is not None
        title = f"Squared length in the probe's space, layer {view.layer}"
        read = bars_svg(title, words, list(view.depths[:-1]), ceiling, [view.root], (), 90, 1)
        verdict = "the parser's root" if view.root_is_right else "not the parser's root"
        reading = f"The shortest vector is that of “{words[view.root]}”, {verdict}."
        return [Picture(wanted), Picture(read)], reading

    return Slide(
        [
            "Distances do not say which way is up. A second probe reads each word's **depth** "
            "as the squared length of its vector.",
            "**Drag through the layers.** When do the lower bars take the shape of the upper ones?",
        ],
        layer_film(analysis, frame, from_best=False)._replace(stacked=True),
        CHOSEN,
        words=("depth",),
    )


def a_corpus(asked: Asked) -> Slide:
    measures = {title_of(measure): measure for measure in full_probes().measures}
    choice = Choice.of(asked, "score", "Score", list(measures))._replace(titles=_PLAINLY)
    measure = measures[choice.value]
    probes = full_probes()
    series = curve(bert(), "BERT", probes, measure)
    best = at_best_layer(bert(), probes, measure)
    scores = ", ".join(
        f"{score(measure, point.value)} at layer {point.x}"
        for point in (series.points[0], best, series.points[-1])
    )
    return Slide(
        [
            "One sentence is an anecdote. Here is the score over a whole **treebank**.",
            "**Try each score.** All four make an arch: they rise to the middle layers, and then "
            "fall.",
            "The last layers feed BERT's own task, guessing hidden words. That may be why, but a "
            "probe cannot tell us.",
        ],
        plot(
            score_chart(measure, [series, linear_series(probes, measure)]),
            f"{choice.value} is {_MEANINGS[measure]}: {scores}.",
            "probe depth" if choice.value in ("Root", "NSpr") else "probe paper",
        ),
        "On English web text that the probes did not learn from.",
        choice,
        ("depth", "treebank", CHAIN, *{choice.value} & {"DSpr", "NSpr"}),
    )


def other_models(asked: Asked) -> Slide:
    probes = shared_probes()
    trained = [each for each in peers() if not is_baseline(each.model.name)]
    # Links hold these names.
    names = (describe(each.model.name).removesuffix("-uncased") for each in trained)
    models = dict(zip((name.replace("gpt2", "GPT-2") for name in names), trained, strict=True))
    choice = Choice.of(asked, "model", "Beside BERT", ["nothing", *sorted(models)])
    shown = {"BERT": bert()}
    if choice.value in models:
        shown[choice.value] = models[choice.value]
    series = [by_depth(curve(study, name, probes), study) for name, study in shown.items()]
    peaks = []
    for name, study in shown.items():
        best = at_best_layer(study, probes)
        uuas = score("uuas", best.value)
        last = study.model.layers - 1
        peaks.append(f"{name} scores {uuas} at layer {best.x} of {last}.")
    chart = score_chart(
        "uuas", [*series, linear_series(probes)], "From first layer (0) to last (1)"
    )
    return Slide(
        [
            "In GPT-2 a word's vector never sees the words after it. **Guess** whether it has an "
            "arch too. Then put it beside BERT.",
            "The others are a newer BERT, a larger one, and SmolLM2, which reads as GPT-2 does.",
        ],
        plot(chart, " ".join(peaks)),
        f"To be fair to each, these probes all learned from the same {probes.sentences:,} "
        "sentences, so BERT scores a little less than in the last step. The layers named were the "
        "best on the development sentences.",
        choice,
        ("GPT-2", "development sentences"),
        answer="It has one, though lower.",
    )


def your_turn(_: Asked) -> Slide:
    best = analysis_of("bridge").view().layer
    last = bert().model.layers - 1
    return Slide(
        [
            "Trees are easiest to read from the **middle layers**. The last layer is not the best "
            "one for everything.",
            "A fall says that this probe reads less there, not that the syntax is gone.",
        ],
        [
            Exercise(
                f"Which edges does the probe lose between layer {best} and layer {last}?",
                "Compare the two layers",
                "",
                {"text": text_of("bridge"), "layer": best, "compare_layer": last},
            ),
            Exercise(
                "Not every sentence follows the average. Does this one ever fall?",
                "Open the fox at layer 0",
                "",
                {"text": text_of("fox"), "layer": 0},
            ),
            Exercise(
                "Find “How many dimensions does a tree need?” What is the answer?",
                "Open the treebank's scores",
                "structural_probe",
                {"study": bert().name},
            ),
        ],
    )


LESSON = Lesson(
    "layers",
    "Through the layers",
    (
        Step("One sentence, layer by layer", one_sentence, short=True),
        Step("Which way is up?", depths),
        Step("Syntax rises and falls", a_corpus, short=True),
        Step("Other models", other_models),
        Step("Your turn", your_turn),
    ),
)
