"""Lesson 6: is the tree only read, or used?"""

from probing.figures.across import picture_svg
from probing.figures.arcs import Diagram
from probing.figures.rewired import chances_svg, rewired_diagram, shift_svg
from probing.findings import use
from probing.interventions.templates import SENTENCES
from probing.lessons.figures import plot
from probing.lessons.material import NEEDS_THE_MODEL, bert
from probing.lessons.slide import Asked, Choice, Exercise, Film, Frame, Lesson, Picture, Slide, Step
from probing.sentence.example_store import missing_example
from probing.sentence.probes import load_probes
from probing.sentence.rewire_examples import EXAMPLES, RewireExample, meaning_of, stored_rewiring
from probing.sentence.rewired import Rewired, chance_text, compared, edited_kind, shares

CONSTRUCTIONS = {
    "One subject, or two": "coordination",
    "Who was sick?": "relative-clause",
    "Visiting relatives": "participle",
}
SUITES = {
    "Across a clause": "distractor_agreement_relative_clause",
    "Next to its subject": "regular_plural_subject_verb_agreement_1",
    "Wore or worn": "irregular_past_participle_verbs",
}
_CHOSEN = "The examples were chosen by running them, to show each outcome."


def readings_of(example: RewireExample) -> list[Rewired]:
    """Return the example's stored rewirings, at the layer whose trees the probe reads best."""
    probes = load_probes(bert())
    edits = example.edits(probes.stacks[edited_kind(probes)].best_layer)
    stored = [stored_rewiring(edit, probes) for edit in edits]
    found = [rewiring for rewiring in stored if rewiring]
    if len(found) < len(edits):
        raise missing_example(f"rewiring of “{example.text}”")
    return found


def change_the_tree(_: Asked) -> Slide:
    frames = []
    results = readings_of(EXAMPLES[0])
    for name, result, other in zip("AB", results, reversed(results), strict=True):
        tree = rewired_diagram(result, meaning_of(result.edit).capitalize(), other, False)
        pictures = [Picture(picture_svg(tree)), Picture(chances_svg(result))]
        reading = f"Of the two verbs, “were” gets {shares(result.after)['were']:.0%}."
        if result.favourite:
            chance = chance_text(result.top_after[result.favourite])
            reading += f" But BERT prefers “{result.favourite}” ({chance}) to both."
        frames.append(Frame(f"Tree {name}", pictures, reading))
    return Slide(
        [
            "A probe can read a tree that the model ignores. To test for use, **change the tree** "
            "and watch the model.",
            "This sentence has two trees. We move BERT's vectors until the probe reads one, and "
            "let BERT fill the blank. That is an **edit**.",
            "**Drag to the other tree.** No word changes, yet *were* becomes more likely.",
        ],
        Film("Tree", frames, stacked=True),
        f"The edit is at layer {results[0].edit.layer}. The next step explains the grey band.",
        words=("edit",),
    )


def any_push(_: Asked) -> Slide:
    frames = []
    for number, example in enumerate(EXAMPLES, start=1):
        first, second = readings_of(example)
        above = rewired_diagram(first, f"Tree A: {meaning_of(first.edit)}", second)
        below = rewired_diagram(second, f"Tree B: {meaning_of(second.edit)}", first).above
        trees = Diagram(above.words, above.above, below, marked=above.marked)
        shift = compared(first, second)[0]
        verdict = (
            f"From A to B, “{shift.word}” goes from {shift.start:.0%} to {shift.end:.0%} of the "
            f"two words: {'beyond' if shift.is_beyond else 'not beyond'} the random edits."
        )
        if second.favourite:
            verdict += f" BERT prefers “{second.favourite}” to both."
        pictures = [Picture(picture_svg(trees)), Picture(shift_svg(shift))]
        frames.append(Frame(f"Sentence {number}", pictures, verdict))
    return Slide(
        [
            "Any push on the vectors moves the prediction a little. So we also make **random "
            "edits**: as large, but along random directions.",
            "An effect counts only if the blue dot is beyond all the grey ones.",
            "**Drag through the sentences.** Sometimes it is, and sometimes nothing happens.",
        ],
        Film("Sentence", frames, stacked=True),
        _CHOSEN,
    )


def many_sentences(asked: Asked) -> Slide:
    choice = Choice.of(asked, "like", "Sentences like", list(CONSTRUCTIONS))
    exhibit = use.rewiring(bert(), CONSTRUCTIONS[choice.value])
    return Slide(
        [
            "One sentence may be luck. Here are many, edited at one layer after another.",
            "The line is how far the tree moves the verb, and the grey is how far random edits do. "
            "**Try each kind of sentence.**",
            "The effect is largest in the middle layers. In the last ones the probe still reads "
            "the new tree, but the verb hardly moves.",
        ],
        plot(exhibit.chart, exhibit.findings[0].text, "probe near"),
        f"A shift of 0.7 in log-odds doubles the odds of *were*. On {SENTENCES} model-labelled "
        "sentences of each kind.",
        choice,
    )


def erase_it(asked: Asked) -> Slide:
    choice = Choice.of(asked, "verb", "The verb", list(SUITES))
    exhibit = use.erasing(bert(), SUITES[choice.value])
    reading = exhibit.findings[0].text.partition(". ")[0].rstrip(".") + "."
    figure = plot(exhibit.chart, reading, "probe near")
    figure.figure.update_yaxes(range=[40, 100])
    return Slide(
        [
            "A second test: **erase** the directions in which the probe reads. BERT must then "
            "choose between *The man who saw the dogs has* and *have*.",
            "Erasing harms it most where the verb is far from its subject. **Try the others.**",
            "So BERT is sensitive to these directions. That is less than parsing: they may hold "
            "more than the tree.",
        ],
        figure,
        "Guessing gets 50%. The pairs are from BLiMP. Each random erasing takes at least as much "
        "from the vectors.",
        choice,
        ("erasing", "BLiMP"),
    )


def your_turn(_: Asked) -> Slide:
    return Slide(
        [
            "**Read** is not **used**. To show use, change the vectors, and compare with random "
            "changes of the same size.",
            "Finding nothing is a result too: the model may have decided by other cues, or at "
            "another layer.",
        ],
        [
            Exercise(
                "Step through the layers. At which does the second tree stop mattering?",
                "Open the two trees",
                "rewire",
                {},
            ),
            Exercise(
                "Here nothing happens. Can another layer, or a stronger edit, change that? What "
                "do the random edits do meanwhile?",
                "Open the stubborn sentence",
                "rewire",
                {"text": EXAMPLES[3].text},
            ),
            Exercise(
                "Write a sentence with two trees that want different words. Predict, and then "
                "give a word another head.",
                "Open another example",
                "rewire",
                {"text": EXAMPLES[1].text},
            ),
        ],
        NEEDS_THE_MODEL,
    )


LESSON = Lesson(
    "use",
    "Read, or used?",
    (
        Step("Change the tree, and watch", change_the_tree, short=True),
        Step("Any push moves something", any_push, short=True),
        Step("Over many sentences", many_sentences),
        Step("Take the tree away", erase_it),
        Step("Your turn", your_turn),
    ),
)
