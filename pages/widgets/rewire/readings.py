"""One sentence under two trees, each of which the visitor can re-attach."""

from functools import partial
from typing import Any

import streamlit as st

from pages.widgets.answers import show_answer
from pages.widgets.messages import literal
from pages.widgets.rewire.choices import READINGS, RewireChoices
from pages.widgets.sentence.pictures import show_pictures
from pages.widgets.sentence.tree_editor import head_menus
from pages.widgets.sentence.waiting import model_is_ready
from pages.widgets.turns import in_turn
from probing.encoders.pool import DEFAULT_CARD
from probing.errors import ProbingError
from probing.figures.rewired import chances_svg, rewired_diagram, shift_svg
from probing.findings.exhibit import Answer, Finding
from probing.sentence.blanks import Edit, carried_heads, checked_candidates, heads_of, is_rewording
from probing.sentence.corrections import with_head
from probing.sentence.probes import ProbeSet
from probing.sentence.rewire_examples import meaning_of
from probing.sentence.rewire_service import ready_rewiring, remembered_rewiring, typed_words
from probing.sentence.rewired import Rewired, compared, starting_heads
from probing.storage import digest

_REFUSAL = "rewire_refused_edit"
_UNLABELLED = {"dep": "dep"}  # the picture edits a tree only if it has labels to offer


def rewired_readings(choices: RewireChoices, probes: ProbeSet, layer: int) -> list[Rewired] | None:
    """Return the sentence rewired to each reading, or None if the page says what it awaits."""
    words = typed_words(choices.text)
    candidates = checked_candidates(choices.candidates)
    choices.earlier = {
        name: tree for name, tree in choices.earlier.items() if is_rewording(tree.words, words)
    }
    if choices.example:  # it was typed, as when a changed word is changed back
        for name, tree in choices.earlier.items():
            own = choices.chosen_heads[name]
            carried = carried_heads(tree, words, own)
            if carried != own:
                choices.heads[name] = carried
    if len(choices.chosen_heads) < len(READINGS):
        if not model_is_ready(DEFAULT_CARD, "rewire_download_parser"):
            return None
        parsed = starting_heads(words)
        kept = {name: carried_heads(tree, words, parsed) for name, tree in choices.earlier.items()}
        choices.heads = dict.fromkeys(READINGS, parsed) | kept | choices.heads
    choices.earlier = {}
    heads = choices.chosen_heads
    edits = [Edit(words, heads[name], candidates, layer, choices.strength) for name in READINGS]

    def rewire() -> list[Rewired]:
        return [ready_rewiring(edit, probes) or remembered_rewiring(edit, probes) for edit in edits]

    if all(ready_rewiring(edit, probes) for edit in edits):
        return rewire()
    if not model_is_ready(probes.model, "rewire_download"):
        return None
    return in_turn(rewire, "rewire")


def show_readings(choices: RewireChoices, results: list[Rewired]) -> None:
    shift, verdict = compared(*results)
    # Messages come and go in here, so that the trees under them stay mounted and keep the focus.
    with st.container(gap="xsmall"):
        for note in results[0].notes:
            st.warning(literal(note), icon=":material/info:")
        with st.grid(2, min_column_width=420, gap="small"):
            show_answer(Answer(verdict, Finding("One sentence proves little.")))
            show_pictures(shift_svg(shift), key="rewire_shift")
        refusal = st.session_state.pop(_REFUSAL, None)
        if refusal:
            st.error(literal(f"{refusal} The tree is unchanged."), icon=":material/block:")
    with st.grid(2, min_column_width=420, gap="small"):
        for name, result, other in zip(READINGS, results, reversed(results), strict=True):
            with st.container(gap="xsmall"):
                _show_reading(choices, name, result, other)
    st.caption(
        "An *edit* moves one layer's vectors until the probe reads the upper tree, and lets the "
        "model run on. A *random edit* is as large and aims at the same tree, but along random "
        "directions. Each is made for both trees, so a grey dot is one of them going from A to B. "
        "By luck alone, one edit in thirteen beats the other twelve. The bars are chances out of "
        "all the words that the model knows. The dots measure the word whose share changes most, "
        "out of the words compared."
    )
    sentence = digest(results[0].edit.words)
    with st.expander("Re-attach with menus, or move the root"):
        for name, result in zip(READINGS, results, strict=True):
            with st.container(horizontal=True, vertical_alignment="bottom"):
                st.markdown(f"**Tree {name}**", width="content")
                head_menus(
                    result.edit.tree,
                    f"rewire_word_{name}_{sentence}",
                    f"rewire_head_{name}_{sentence}",
                    partial(_attach, choices, name, result.edit),
                )


def _show_reading(choices: RewireChoices, name: str, result: Rewired, other: Rewired) -> None:
    def clicked(request: dict[str, Any]) -> None:
        if "head" in request:
            _attach(choices, name, result.edit, int(request["word"]), int(request["head"]))

    title = ": ".join(filter(None, (f"Tree {name}", meaning_of(result.edit))))
    show_pictures(
        rewired_diagram(result, title, other),
        chances_svg(result),
        labels=_UNLABELLED,
        on_edit=clicked,
        key=f"rewire_tree_{name}",
    )
    lines = (
        f"Likeliest {when}: " + ", ".join(f"{word} {chance:.0%}" for word, chance in top.items())
        for when, top in (("before", result.top_before), ("after", result.top_after))
    )
    st.caption(literal("\n".join(lines)))


def _attach(choices: RewireChoices, name: str, edit: Edit, word: int, head: int | None) -> None:
    try:
        # After a run that was cut short, the last sentence's menus may still report.
        if edit.words == typed_words(choices.text):
            choices.heads[name] = heads_of(with_head(edit.tree, word, head))
    except ProbingError as error:
        st.session_state[_REFUSAL] = str(error)
