"""Lesson 8: besides trees, one can read a word's tag, and see where its attention goes."""

from functools import cache

from probing.figures.lesson_pictures import tags_svg
from probing.findings import word_labels
from probing.findings.attention import head_grid
from probing.findings.heads import RelationHeads, head_findings
from probing.findings.word_curves import word_curves
from probing.glossary import glosses, label_meaning
from probing.lessons.figures import plot, showing
from probing.lessons.material import NEEDS_THE_MODEL, TAGS, bert, tagged
from probing.lessons.slide import Asked, Choice, Exercise, Film, Frame, Lesson, Picture, Slide, Step
from probing.structural.heads import ALL
from probing.structural.words import HARD_ACCURACY, WORD_ACCURACY
from probing.study.table import COMMONEST_LABEL

SENTENCE = "The old train the young."
HARD_WORD = "train"
_RELATIONS = {"obj": "Objects", "nsubj": "Subjects", ALL: "All edges"}


def a_tag_in_context(_: Asked) -> Slide:
    analysis = tagged(SENTENCE)
    words = analysis.words[:-1]
    place = words.index(HARD_WORD)
    frames = []
    as_verb = []
    for layer, tags in analysis.word_labels[TAGS].items():
        picture = tags_svg(f"The probe's tags at layer {layer}", words, tags[:-1], place)
        reading = f"At layer {layer} the probe calls “{HARD_WORD}” a {label_meaning(tags[place])}."
        frames.append(Frame(f"Layer {layer}", [Picture(picture)], reading))
        if tags[place] == "VERB":
            as_verb.append(layer)
    seen = sorted({tag for tags in analysis.word_labels[TAGS].values() for tag in tags[:-1]})
    return Slide(
        [
            "A probe can also read a **word label**, such as a tag or a grammatical feature. This "
            "one reads each word's tag from that word's vector alone.",
            f"Is the probe right about *{HARD_WORD}*? **Guess** whether it will change its mind, "
            "then drag through the layers.",
        ],
        Film("Layer", frames),
        "The sentence was chosen because it shows the point. " + glosses(seen),
        words=("grammatical feature", "word label"),
        answer=f"Old people train young ones, so *{HARD_WORD}* is a verb. At layer 0 its vector "
        f"has seen no other word. From layer {as_verb[0]} on, the probe has it right.",
    )


def many_tags(asked: Asked) -> Slide:
    choice = Choice.of(asked, "show", "Show", ["BERT alone", "With the baseline", "Hard words"])
    curves = word_curves(bert(), TAGS)
    exhibit = word_labels.accuracy_by_layer(bert(), TAGS, [])
    assert curves and exhibit
    best = curves.at_best(WORD_ACCURACY.name)
    hard = curves.at_best(HARD_ACCURACY.name)
    commonest = curves.commonest().value
    reading = f"At layer {best.x} the probe tags {best.value:.0%} of the words rightly."
    controls = []
    if choice.value == "With the baseline":
        controls.append(COMMONEST_LABEL)
        reading += f" The commonest label gets {commonest:.0%}."
    elif choice.value == "Hard words":
        exhibit = word_labels.hard_words(bert(), TAGS, [])
        assert exhibit
        reading = (
            f"Of the hard words, layer 0 gets {curves.points(HARD_ACCURACY.name)[0].value:.0%}, "
            f"and layer {hard.x} gets {hard.value:.0%}."
        )
    figure = plot(showing(exhibit.chart, controls), reading, "probe words")
    figure.figure.update_yaxes(range=[0, 100])
    return Slide(
        [
            "Here a probe reads each word's **tag**, over a treebank. It is nearly always right.",
            "**Guess** what you would score with no model, by giving each word its commonest "
            "label. Then add that baseline.",
        ],
        figure,
        f"The probes learned from {curves.sentences:,} other sentences.",
        choice,
        ("commonest label", "hard word"),
        answer=f"You would score {commonest:.0%}, so most words need no model. **Try the hard "
        "words**, of which that baseline gets none.",
    )


@cache
def _heads() -> dict[str, RelationHeads]:
    return head_findings(bert().results)


def attention_heads(asked: Asked) -> Slide:
    choice = Choice.of(asked, "relation", "Edges", list(_RELATIONS))._replace(titles=_RELATIONS)
    heads = _heads()[choice.value]
    exhibit = head_grid(bert(), choice.value)
    assert exhibit
    reading = (
        f"Attention head {heads.best} finds {heads.accuracy:.0%}, and the best fixed offset "
        f"{heads.offset_accuracy:.0%}."
    )
    figure = plot(exhibit.chart, reading, "probe attention")
    # All the grids share one scale of colours, so that a paler one is a worse one.
    figure.figure.update_traces(zmin=0, zmax=100)
    return Slide(
        [
            "Each cell is an **attention head**, with the percentage of edges in which one word "
            "looks most at the other.",
            "One finds most objects. **Guess:** can one find the whole tree?",
        ],
        figure._replace(alt="A grid of BERT's attention heads, with a row for each layer."),
        "Where a model looks does not explain what it predicts.",
        choice,
        ("attention", "attention head", "fixed offset"),
        answer="No. Another is best at subjects, and the best of all finds only "
        f"{_heads()[ALL].accuracy:.0%} of all edges.",
    )


def your_turn(_: Asked) -> Slide:
    study = {"study": bert().name}
    return Slide(
        [
            "Tags and trees **can be read** from a model's vectors, and some relations from where "
            "its words look.",
            "Whatever is read, ask two things. What do the **baselines** and the controls get? "
            "And does the model **use** it?",
        ],
        [
            Exercise(
                "Write a sentence in which one word is first a noun and then a verb. From which "
                "layer does the probe tell them apart?",
                "Open the old train",
                "",
                {"text": SENTENCE, "property": TAGS, "layer": 0},
            ),
            Exercise(
                "Which tags does the probe confuse most? Then choose a grammatical feature.",
                "Open Word labels",
                "word_labels",
                study,
            ),
            Exercise(
                "For which relations does the best attention head do little more than a fixed "
                "offset?",
                "Open Attention",
                "attention",
                study,
            ),
        ],
        NEEDS_THE_MODEL,
        words=("grammatical feature", "word label"),
    )


LESSON = Lesson(
    "tags",
    "Tags, and where words look",
    (
        Step("A noun, or a verb?", a_tag_in_context),
        Step("How hard is tagging?", many_tags, short=True),
        Step("Where do words look?", attention_heads, short=True),
        Step("Your turn", your_turn, short=True),
    ),
)
