"""The first thing that the Sentence page shows: the answer, the layer control and the picture."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.widgets.sentence.pictures import Edits, mount, room_of
from pages.widgets.sentence.tree_editor import TreeEditor
from probing.encoders.names import BASELINE_RULES, describe
from probing.figures.palette import model_colour
from probing.figures.sentence_stage import Stage, stage_of
from probing.figures.sentence_strip import uuas_strip
from probing.figures.svg import Markup
from probing.findings.exhibit import Answer
from probing.glossary import meaning
from probing.sentence.outcome import SentenceOutcome
from probing.sentence.result import LayerView

_KEY = "sentence_pictures"
_TALLEST_BAR = 28


def show_stage(
    outcome: SentenceOutcome,
    on_layer: Callable[[int], None],
    *,
    editor: TreeEditor | None = None,
    graph: Markup | None = None,
    on_align: Callable[[Any], None] | None = None,
) -> None:
    """Show the answer and the layer control on one row, and under them the picture.

    Call it once in a run, in every state, and always at the same place in the page: it loses the
    keyboard's focus if an element comes or goes before it in its own container.

    `outcome` is of the layer that the page has chosen. When the visitor has rested on another,
    `on_layer` gets it, before the run in which the address and the rest of the page catch up.

    - A probe's tree, phrases, word labels: all layers are sent, and the browser changes the
      picture and the answer at once. The depth plot is part of the picture.
    - Compare, or a baseline: the control moves at once, and the picture follows with that run.
    - A reader of attention, or a study of one layer: a note stands in the control's place.
    - Correcting: pass the `editor` while it is switched on, and its `clicked` gets the clicks.
      Its `guide` and its `form` are the page's to show.
    - An AMR: pass its drawing as `graph`, which stands beside the picture, and as `on_align`
      what gets a click on a node and then on a word. Pass neither under Compare.

    The picture shrinks to fit the window's height less `--above-picture`, 240px unless the page's
    styles set it. `pictures_of`, in figures/sentence_stage.py, gives the pictures to download.
    """
    view = outcome.view
    stage = stage_of(outcome, room_of(_KEY))
    shown = stage.layers.index(view.layer)
    edits = None
    if editor:
        tags = editor.tags if _shows_tags(outcome.drawn[0]) else None
        edits = Edits(editor.clicked, editor.labels, tags)
    elif on_align:
        edits = Edits(on_align)

    def moved() -> None:
        layer = _last_move().get("layer")
        if isinstance(layer, int) and layer in view.analysis.probes.stacks[view.variant].layers:
            on_layer(layer)

    mount(
        _KEY,
        [*([graph] if graph else []), *stage.pictures],
        shown=shown,
        edits=edits,
        counterparts=outcome.compared[0].counterpart if outcome.compared else None,
        stage=_drawn_layers(stage) | _control(view),
        on_move=moved,
    )


def _last_move() -> dict[str, Any]:
    move = st.session_state.get(_KEY, {}).get("move")
    return move if isinstance(move, dict) else {}


def _drawn_layers(stage: Stage) -> dict[str, Any]:
    drawn = {"drawn": stage.layers, "answers": [_answer(each) for each in stage.answers]}
    if len(stage.layers) == 1:
        return drawn
    [picture] = stage.pictures
    return drawn | {"pieces": picture.pieces, "piecesByLayer": picture.layers}


def _answer(answer: Answer) -> list[str]:
    return [answer.text, answer.limit.text]


def _control(view: LayerView) -> dict[str, Any]:
    """Return what the layer control shows, or the note that stands in its place."""
    analysis = view.analysis
    stack = analysis.probes.stacks[view.variant]
    control: dict[str, Any] = {"layer": view.layer, "heard": _last_move().get("serial")}
    if not view.by_layer:
        return control | {"note": "This probe reads every layer at once."}
    if len(stack.layers) == 1:
        return control | {"note": f"This study has probes at layer {view.layer} only."}
    control["layers"] = list(stack.layers)
    control["help"] = (
        f"Layer: {meaning('layer')} Over many sentences, layer {stack.best_layer} is the best."
    )
    scores = analysis.scores_by_layer(view.variant)
    if len(scores) == len(stack.layers):
        title, colour = analysis.measure.title, model_colour(analysis.probes.model.name)
        floor = analysis.baseline_counts.share or 0
        control["strip"] = uuas_strip(scores, view.layer, floor, colour, title, _TALLEST_BAR)
        control["help"] += (
            f" Each bar is this sentence's {title} at one layer, with punctuation left out. The "
            f"dashed line is {describe(analysis.baseline)}, which "
            f"{BASELINE_RULES[analysis.baseline]}."
        )
    return control


def _shows_tags(view: LayerView) -> bool:
    """Whether tags stand under the words, and not the reference's labels of another kind."""
    return not any(each.tally for each in view.asked_labels if each.name != "upos")
