"""Lesson 9: what a model expects, and what a garden path does to its tree."""

from collections.abc import Sequence

from probing.behaviour.garden_paths import CONSTRUCTIONS, NP_Z
from probing.corpus.named import SAP
from probing.figures.across import picture_svg
from probing.figures.arcs import Arc, Diagram, Status, Tree
from probing.figures.word_by_word import SteppedFigure
from probing.findings.garden_paths import BERT, GPT2, shipped_garden_paths
from probing.findings.wording import decimal
from probing.glossary import label_meaning
from probing.lessons.figures import plot
from probing.lessons.material import NEEDS_THE_MODEL
from probing.lessons.slide import Asked, Choice, Exercise, Film, Frame, Lesson, Picture, Slide, Step
from probing.sentence.surprise_examples import (
    GARDEN_PATH,
    NEGATION,
    SurpriseExample,
    example_results,
)
from probing.sentence.surprise_wording import columns_of, steps_reached
from probing.sentence.word_by_word import WordByWord

MODELS = {"BERT": BERT, "GPT-2": GPT2}
KINDS = {construction.title: construction for construction in (NP_Z, *CONSTRUCTIONS)}
NOUN = "song"  # The two readings of the example attach this word differently.
_SENTENCES = ("Without the comma", "With the comma")


def chance_text(bits: float) -> str:
    """Write the probability behind some bits, to two significant digits.

    >>> chance_text(1), chance_text(10)
    ('1 chance in 2', '1 chance in 1,000')
    """
    one_in = float(f"{2**bits:.2g}")
    return f"1 chance in {one_in:,.0f}" if one_in >= 10 else f"1 chance in {one_in:g}"


def _word_at(results: Sequence[WordByWord], column: Sequence[int | None]) -> str:
    pairs = zip(results, column, strict=True)
    return next(result.surprisal.words[place] for result, place in pairs if place is not None)


def bits_of_words(_: Asked) -> Slide:
    results = example_results(GARDEN_PATH, GPT2)
    figure = SteppedFigure(results)
    frames = []
    for number, column in enumerate(figure.columns):
        word = _word_at(results, column)
        readings = []
        for title, result, place in zip(_SENTENCES, results, column, strict=True):
            if place is not None:
                bits = result.surprisal.bits[place]
                readings.append(f"{title}, “{word}” had {chance_text(bits)}: {bits:.1f} bits.")
        pictures = [Picture(figure.bits_svg(side, number)) for side in range(len(results))]
        frames.append(Frame(word, pictures, "\n".join(readings)))
    return Slide(
        [
            "GPT-2 gives each next word a chance. The smaller the chance, the longer the bar: "
            "that is **surprisal**.",
            "The first sentence is a **garden path**. A comma makes its twin plain.",
            "**Drag through the words.** *Choir* surprises in both, but *changed* does so far less "
            "after a comma.",
        ],
        Film("Word", frames, stacked=True),
        words=("GPT-2", "bit", "surprisal", "garden path"),
    )


def _tree_so_far(title: str, result: WordByWord, step: int) -> Picture:
    """Draw the tree after this step. The words to come are dimmed, and the noun's arc is red."""
    noun = result.words.index(NOUN)
    tree = result.steps[step].tree
    arcs = []
    root = None
    for word, (head, label) in enumerate(tree):
        status: Status = "marked" if word == noun else "plain"
        if head >= 0:
            arcs.append(Arc(head, word, status, label))
        elif label:  # Punctuation has no head either, and no label.
            root = word
    unread = frozenset(range(len(tree), len(result.words)))
    newest = frozenset({len(tree) - 1})
    return Picture(
        picture_svg(
            Diagram(result.words, Tree(title, arcs, root), None, idle=unread, marked=newest)
        )
    )


def role_of_noun(result: WordByWord, step: int) -> str:
    """Say what the noun is in the tree after this step."""
    noun = result.words.index(NOUN)
    tree = result.steps[step].tree
    if noun >= len(tree):
        return "still to come"
    head, label = tree[noun]
    if head < 0:
        return "the root"
    if label in ("nsubj", "obj"):
        return f"the {label_meaning(label)} of “{result.words[head]}”"
    return f"under “{result.words[head]}”"


def changing_tree(asked: Asked) -> Slide:
    choice = Choice.of(asked, "model", "The tree in", list(MODELS))
    results = example_results(GARDEN_PATH, MODELS[choice.value])
    columns = columns_of(results)
    frames = []
    for number, column in enumerate(columns):
        sides = list(zip(_SENTENCES, results, steps_reached(columns, number), strict=True))
        readings = [
            f"{title}, “{NOUN}” is {role_of_noun(result, step)}." for title, result, step in sides
        ]
        pictures = [_tree_so_far(*side) for side in sides]
        frames.append(Frame(_word_at(results, column), pictures, "\n".join(readings)))
    return Slide(
        [
            "Now the model gets only the words so far, and the probe reads a tree from them.",
            f"Did the choir sing the {NOUN}? **Guess** what the upper tree will do when the next "
            "verb comes. Then drag on to the end.",
            "**Try GPT-2** too, whose words never see later ones.",
        ],
        Film("Word", frames, [frame.label for frame in frames].index(NOUN), stacked=True),
        "The example was chosen because it shows the point. The probe reads layer "
        f"{results[0].layer}. It learned on whole sentences, so its early trees are rough.",
        choice,
        answer=f"In BERT's tree, *{NOUN}* moves to the new verb as its subject. In GPT-2's it "
        "stays, since an earlier word's vector cannot change.",
    )


def many_paths(asked: Asked) -> Slide:
    choice = Choice.of(asked, "kind", "Garden path", list(KINDS))
    construction = KINDS[choice.value]
    results = shipped_garden_paths()
    exhibit = results.trees(construction)
    effect = results.effect(construction)
    reading = results.recovery(BERT, construction)
    figure = plot(exhibit.chart, reading, "probe labelled")._replace(corpus=SAP)
    return Slide(
        [
            f"One example may be luck. Here are {results.items} like *{construction.example}*",
            f"Without the part in brackets, the second verb costs GPT-2 {decimal(effect.value, 1)} "
            "bits more. Both trees are misled, and **BERT's mostly comes back**.",
            "GPT-2's mostly does not. But its earlier vectors cannot change, so this **does not "
            "show** that the model stays misled.",
        ],
        figure,
        "Bands are 95% intervals. None of this shows that a model reads as people do.",
        choice,
        ("interval",),
    )


def _opening(example: SurpriseExample) -> dict[str, str]:
    return dict(zip(("a", "b"), example.texts, strict=True))


def your_turn(_: Asked) -> Slide:
    return Slide(
        [
            "Surprisal says what a model **expects**. A probe says what can be **read** from it.",
            "A rare word is surprising anywhere, so compare the same word in two sentences that "
            "differ in one point.",
        ],
        [
            Exercise(
                "Write a garden path of your own, and its plain twin. Does the tree come back?",
                "Open the choir",
                "surprise",
                _opening(GARDEN_PATH),
            ),
            Exercise(
                f"{' '.join(NEGATION.texts)} Guess which of the two the model prefers. Then look.",
                "Open the two dogs",
                "surprise",
                _opening(NEGATION),
            ),
        ],
        NEEDS_THE_MODEL,
    )


LESSON = Lesson(
    "surprise",
    "Surprise",
    (
        Step("How unexpected is a word?", bits_of_words, short=True),
        Step("A tree, word by word", changing_tree, short=True),
        Step("Over many garden paths", many_paths, short=True),
        Step("Your turn", your_turn, short=True),
    ),
)
