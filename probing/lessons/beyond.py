"""Lesson 7: labels, phrases, meaning and other languages, a step each."""

from probing.corpus.language import Language
from probing.corpus.named import NAMED_CORPORA
from probing.corpus.nested import Branch
from probing.encoders.names import LINEAR
from probing.figures.amr_graph import amr_svg
from probing.figures.sentence_tree import phrase_diagram
from probing.findings.names import CHAIN
from probing.findings.points import by_layer
from probing.glossary import glosses
from probing.lessons.figures import bare_tree, both_trees
from probing.lessons.material import (
    CHOSEN,
    analysis_of,
    at_best_layer,
    bert,
    full_probes,
    given,
    phrases_of,
    text_of,
)
from probing.lessons.slide import Asked, Exercise, Film, Frame, Lesson, Picture, Slide, Step
from probing.sentence.examples import examples
from probing.sentence.phrases import PhraseView
from probing.sentence.result import LayerView
from probing.sentence.translations import translated_views
from probing.structural.readers import LABELLED, NEAR
from probing.study.table import select
from probing.study.transfer import CHOSEN_LAYER, OTHERS, shipped_table, trained_on

PHRASES = "Phrases: a simple sentence"
AMRS = ("AMR: negation", "AMR: control")


def labels(_: Asked) -> Slide:
    analysis = analysis_of("fox")
    probes = full_probes()._replace(variant=LABELLED.name)
    frames = []
    for layer in analysis.probes.stacks[LABELLED.name].layers:
        view = analysis.view(layer, LABELLED.name)
        same = list(view.verdicts.values()).count("right")
        count = len(view.verdicts)
        reading = (
            f"Probe and parser agree on the head and relation of {same} of {count} words: "
            f"LAS {same / count:.0%}."
        )
        frames.append(Frame(f"Layer {layer}", [Picture(both_trees(view))], reading))
    best = at_best_layer(bert(), probes, "las")
    (first,) = by_layer(probes.rows(bert(), "las", layer=0))
    return Slide(
        [
            "Edges have names too: *nsubj* marks a subject, and *obj* an object. The **labelled "
            "probe** reads them from an edge's direction in its space.",
            "**Drag through the layers.** Point at a label for its meaning.",
            f"On a treebank its LAS is {best.value:.0%} at layer {best.x}. But it learns much by "
            f"itself: layer 0 has {first.value:.0%}.",
        ],
        Film("Layer", frames),
        CHOSEN,
        words=("labelled probe", "LAS"),
    )


def _bare(part: Branch | int, full_stop: int) -> Branch | int:
    """Return the phrase without the tags and the full stop, which are not scored."""
    if isinstance(part, int):
        return part
    if len(part.words) == 1:
        return part.words[0]
    children = (_bare(child, full_stop) for child in part.children)
    return Branch(part.label, [child for child in children if child != full_stop])


def _phrase_frame(view: LayerView) -> Frame:
    """Give each tree a picture of its own, so that on a phone one goes below the other."""
    assert isinstance(view, PhraseView)
    diagram = phrase_diagram(view)
    pictures = []
    for tree in diagram.trees:
        top = _bare(tree.top, len(diagram.words) - 1)
        assert isinstance(top, Branch)
        pictures.append(Picture(diagram._replace(trees=[tree._replace(top=top)]).svg()))
    reading = (
        f"The probe finds {view.found} of the {len(view.analysis.reference_phrases)} phrases, and "
        f"adds {len(view.parts) - view.found} of its own."
    )
    return Frame(f"Layer {view.layer}", pictures, reading)


def phrases(_: Asked) -> Slide:
    analysis = phrases_of(PHRASES)
    layers = analysis.probes.stacks[analysis.view().variant].layers
    frames = [_phrase_frame(analysis.view(layer)) for layer in layers]
    return Slide(
        [
            "So far we drew dependency trees. One can also nest words in **phrases**: *NP* is "
            "built around a noun, *VP* a verb, and *PP* a preposition. *S* is the sentence.",
            "That is a tree too, so distances and depths can read it. The probe finds phrases, "
            "and does not name them.",
            "**Drag through the layers.**",
        ],
        Film("Layer", frames),
        "These probes learned from biology papers. The given tree is model-labelled.",
        words=("dependency tree", "phrase"),
    )


def meaning(_: Asked) -> Slide:
    frames = []
    for number, title in enumerate(AMRS, start=1):
        graph = given(title).graph
        assert graph
        roles = glosses(dict.fromkeys(edge.label for edge in graph.edges))
        frames.append(Frame(f"Sentence {number}", [Picture(amr_svg(graph))], roles))
    return Slide(
        [
            "An **AMR** draws what a sentence means. Words such as *the* drop out, and each edge "
            "names a role.",
            "**Drag to the second sentence.** The girl both tries and climbs, so two edges reach "
            "her. This graph is no tree.",
            "Distances cannot always hold such a graph. MIG needs no tree, so it can measure one.",
        ],
        Film("Sentence", frames),
        "In *find-01*, the number says which sense of the verb is meant. The graphs are "
        "model-labelled.",
        words=("AMR",),
    )


def languages(_: Asked) -> Slide:
    table = shipped_table()
    layer = int(select(table, CHOSEN_LAYER)["value"].iloc[0])
    scores = select(table, "uuas", setting=None)
    corpora = {Language(NAMED_CORPORA[name].language): name for name in scores["corpus"].unique()}

    views = translated_views(tuple(sorted(corpora, key=lambda language: language.name)))
    setting = trained_on(OTHERS, "")
    found = {}
    frames = []
    for language, view in views.items():
        name = language.name
        corpus = corpora[language]
        unseen = select(
            table, "uuas", corpus=corpus, variant=NEAR.variant, layer=layer, setting=setting
        )
        found[name] = unseen["value"].item()
        chain = select(table, "uuas", corpus=corpus, model=LINEAR)["value"].item()
        reading = (
            f"Shown no {name} tree, a probe finds {found[name]:.0%} of the edges in the {name} "
            f"treebank. The {CHAIN} finds {chain:.0%}."
        )
        tree = bare_tree("The probe's tree", view.analysis.words[:-1], view.edges)
        frames.append(Frame(name, [Picture(tree)], reading))
    return Slide(
        [
            "One BERT learned from many languages at once. If it keeps all their trees in the same "
            "way, one probe should read them all.",
            f"We train a probe on {len(frames) - 1} languages, and test it on another. **Guess** "
            "where it does worst, then drag through the languages.",
        ],
        Film("Language", frames, [frame.label for frame in frames].index("English")),
        "Each sentence says what the English one does, in a model's translation. The trees shown "
        f"are by another probe, which learned from all {len(frames)} languages.",
        answer=f"It carries over well to some, and poorly to others. It finds the fewest edges in "
        f"{min(found, key=found.__getitem__)}.",
    )


def your_turn(_: Asked) -> Slide:
    return Slide(
        [
            "Much of a sentence's structure **can be read** from a model's vectors, and some of "
            "it is **used**.",
            "Whatever the structure, ask of every score: what do the baselines and the controls "
            "get?",
        ],
        [
            Exercise(
                "Type a sentence of your own. Where do the probe and the parser disagree?",
                "Open the fox, with labels",
                "",
                {"text": text_of("fox"), "variant": LABELLED.name},
            ),
            Exercise(
                "Which edge of this AMR does the probe miss? Could any tree hold them all?",
                "Open the climbing girl",
                "",
                {"text": dict(examples())[AMRS[1]]},
            ),
            Exercise(
                "Which language is the best teacher for which?",
                "Open Languages",
                "languages",
                {},
            ),
        ],
    )


LESSON = Lesson(
    "beyond",
    "Other structures",
    (
        Step("Edges have names", labels),
        Step("Phrases inside phrases", phrases),
        Step("A graph of meaning", meaning, short=True),
        Step("Other languages", languages),
        Step("Your turn", your_turn),
    ),
)
