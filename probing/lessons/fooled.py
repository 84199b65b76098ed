"""Lesson 5: how a probe can fool you."""

from dataclasses import replace

from probing.encoders.names import LINEAR, describe, is_baseline
from probing.findings.exhibit import Series
from probing.findings.names import CHAIN
from probing.findings.points import highest
from probing.findings.structural import score_chart
from probing.findings.wording import decimal
from probing.lessons.figures import both_trees, linear_series, outcome, plot, score, showing
from probing.lessons.information import mig_exhibit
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
)
from probing.lessons.slide import Asked, Choice, Exercise, Film, Frame, Lesson, Picture, Slide, Step
from probing.sentence.baselines import linear_tree
from probing.study.table import POSITION, TAG_WINDOW, WRONG_GRAPH

_BASELINES = {
    "untrained": ("Untrained BERT", "BERT before it learned anything"),
    "proj0": ("Random LSTM", "Fixed word vectors through a random LSTM"),
    "embeddings": ("No context", "One fixed vector for each word"),
}


def word_order(_: Asked) -> Slide:
    frames = []
    for name in ("dogs", "owls", "bridge", "fox"):
        view = analysis_of(name).view()
        chain = linear_tree(view)
        reading = f"The {CHAIN} {outcome(chain.view)}. The probe has {view.uuas:.0%}."
        picture = Picture(both_trees(replace(chain.view, depths=None), chain.title))
        frames.append(Frame(f"{len(view.analysis.words) - 1} words", [picture], reading))
    linear = linear_series(full_probes()).points[0].value
    return Slide(
        [
            f"A full score, and no model earned it. The **{CHAIN}** joins each word to the next.",
            "**Drag to longer sentences.** Many edges join neighbours, so the chain finds "
            f"{linear:.0%} of a treebank's edges.",
            "Knowing no grammar does not mean scoring zero. Always ask what a **baseline** "
            "would score.",
        ],
        Film("Sentence", frames),
        CHOSEN,
        words=("baseline",),
    )


def the_probe_learns(asked: Asked) -> Slide:
    probes = shared_probes()
    offered = {}
    studies = [each for each in peers() if is_baseline(each.model.name)]
    for kind, (name, what) in _BASELINES.items():
        model_names = (kind, f"{kind}:{bert().model.name}")
        study = next((each for each in studies if each.model.name in model_names), None)
        if study:
            offered[name] = study, what
    # The options keep their spelling, because a slide's address holds them.
    titles = {name: describe(study.model.name) for name, (study, _) in offered.items()}
    choice = Choice.of(asked, "baseline", "Baseline", list(offered))._replace(titles=titles)
    study, what = offered[choice.value]
    linear = linear_series(probes)
    series = [
        curve(bert(), "BERT", probes),
        curve(study, titles[choice.value], probes),
        linear,
    ]
    own, other = (score("uuas", at_best_layer(each, probes).value) for each in (bert(), study))
    figure = plot(
        score_chart("uuas", series),
        f"{what}: {other}. The chain has {score('uuas', linear.points[0].value)}, and BERT {own}.",
    )
    figure.figure.update_yaxes(range=[0, 100])
    return Slide(
        [
            "The probe is trained on trees, so it may learn some grammar by itself.",
            f"Give it a BERT that was **never trained**, and it still beats the {CHAIN}. "
            "**Try each baseline.**",
            "Credit BERT only with the gap above them. In the middle layers it is wide. At layer "
            "0, a random LSTM does about as well.",
        ],
        figure,
        f"All probes learned from the same {probes.sentences:,} sentences. Each score is at the "
        "layer that was best on the development sentences.",
        choice,
        ("LSTM", "embedding"),
    )


def _top(series: Series) -> str:
    best = highest(series.points)
    assert best
    return decimal(best.value)


def a_failed_control(asked: Asked) -> Slide:
    views = {
        "The paper's recipe": ("paper", False),
        "With controls": ("paper", True),
        "Our recipe, with controls": ("relative", True),
    }
    choice = Choice.of(asked, "show", "Show", list(views))
    recipe, controlled = views[choice.value]
    exhibit = mig_exhibit(recipe)
    chart = showing(exhibit.chart, [POSITION, WRONG_GRAPH] if controlled else [])
    model, *controls = map(_top, chart.series)
    reading = f"BERT reaches {model}. Does it hold nearly the whole tree?"
    if controls:
        reading = (
            f"BERT reaches {model}, position only {controls[0]}, and the wrong graph {controls[1]}."
        )
    return Slide(
        [
            "Here is MIG for trees, by the recipe of the paper that proposed it. It looks great.",
            "**Add the controls.** A word's *position* alone earns most of that score. So does "
            "BERT against *another sentence's* tree.",
            "On our trees, that recipe fails its controls. **Ours** holds position fixed, and both "
            "fall to zero.",
        ],
        plot(chart, reading, f"recipe {recipe}"),
        "The paper is Hou and Sachan (2021), who had far more sentences. The band shows how "
        "unsure a score is, and a hollow point is a doubtful one.",
        choice,
        ("recipe",),
    )


def shallow_cues(asked: Asked) -> Slide:
    choice = Choice.of(asked, "show", "Show", ["BERT alone", "Beside five tags"])
    exhibit = mig_exhibit("relative")
    beside = choice.value != "BERT alone"
    controls = []
    if beside:
        controls.append(TAG_WINDOW)
    chart = showing(exhibit.chart, controls)
    reading = f"BERT's best layer has MIG {_top(chart.series[0])}."
    if beside:
        reading += f" The five tags have {_top(chart.series[1])}."
    figure = plot(chart, reading, "recipe relative")
    figure.figure.update_yaxes(range=[0, 1])
    return Slide(
        [
            "Our recipe passes its controls. But a score may still come from **shallow cues**, "
            "such as the kinds of word nearby.",
            "Replace each vector by **five tags**: the word's own, and two on each "
            "side. **Guess** their score, then look.",
        ],
        figure,
        "The tags are the treebank's gold ones, which BERT is not given. Other pages call this "
        "the tag window.",
        choice,
        ("gold", "tag window"),
        answer="They beat every layer. So this score is no proof that BERT holds more of the tree "
        "than nearby tags give away.",
    )


def your_turn(_: Asked) -> Slide:
    study = {"study": bert().name}
    return Slide(
        [
            "Ask three things of any probe. What does **no model** score? What can **the probe "
            "learn by itself**? Would a **shallow cue** do as well?",
            "And even a sound probe shows only that structure *can be read* from the vectors, not "
            "that the model *uses* it. The next lesson tests that.",
        ],
        [
            Exercise(
                f"Can you write a sentence of eight words on which the {CHAIN} scores 100%?",
                "Open the chain's tree",
                "",
                {"text": text_of("dogs"), "lower": LINEAR},
            ),
            Exercise(
                "Under “Is it the model, or the probe?”, the probe is trained on arbitrary trees. "
                "How much can it learn by heart?",
                "Open the control task",
                "structural_probe",
                study,
            ),
            Exercise(
                "Both recipes pass the check with noise. Which checks tell them apart?",
                "Open Reliability",
                "reliability",
                study,
            ),
        ],
        words=("control task",),
    )


LESSON = Lesson(
    "controls",
    "How a probe fools you",
    (
        Step("Word order alone scores well", word_order, short=True),
        Step("The probe learns too", the_probe_learns, short=True),
        Step("Is a high score enough?", a_failed_control, short=True),
        Step("Is passing the controls enough?", shallow_cues, short=True),
        Step("Your turn", your_turn),
    ),
)
