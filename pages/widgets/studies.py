"""Choosing a study, and other choices that live in the URL."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import streamlit as st

from pages.widgets.access import permissions
from pages.widgets.links import linked, linked_menu
from pages.widgets.messages import literal
from probing.birdseye.recipes import recipe_in_prose, recipe_title
from probing.bounded_cache import BoundedCache
from probing.encoders.names import is_baseline
from probing.errors import ProbingError
from probing.findings.names import probe_title, study_menu
from probing.glossary import TERMS, explained
from probing.measures import Measure
from probing.structural.readers import READERS
from probing.study.catalog import all_studies
from probing.study.store import MANIFEST, RESULTS, Study
from probing.study.table import POSITION, TAG_WINDOW, WRONG_GRAPH, control_title

Arguments = ParamSpec("Arguments")
T = TypeVar("T")

_studies: BoundedCache[Study] = BoundedCache(room=64)
_answers: BoundedCache[Any] = BoundedCache(room=256)

_LAST_STUDY = "last_study"
RECIPES_EXPLAINED = (
    f"{explained('recipe')} *{recipe_title('paper')}* follows Hou and Sachan's code, on a "
    f"smaller sample. *{recipe_title('relative')}* is ours: it gives no credit for knowing where "
    "in its sentence a word stands."
)
POSITION_AND_WRONG_GRAPH = (
    f"Two controls should score 0: *{control_title(POSITION)}* knows just where a word stands, and "
    f"*{control_title(WRONG_GRAPH)}* uses another sentence's graph."
)
CONTROLS_EXPLAINED = (
    f"{POSITION_AND_WRONG_GRAPH} *{control_title(TAG_WINDOW)}* is what the nearby parts of speech "
    "alone score."
)
_ACROSS_HELP = (
    "**depth** shows each layer as a share of its model's depth, so that models with different "
    "numbers of layers line up."
)


def open_studies() -> tuple[Study, ...]:
    """Return every study that can be read, with the models before the baselines.

    An unchanged study is the same object on every run. With no study at all, the page stops.
    """
    catalog = all_studies()
    studies = []
    problems = list(catalog.problems)
    for listed in catalog.studies:
        try:
            studies.append(_with_results(listed))
        except ProbingError as error:
            problems.append(permissions().redact(error))
    for problem in problems:
        st.warning(literal(problem), icon=":material/warning:")
    if not studies:
        st.info("There is no study yet. Run one on the page *Your study*, or with `probing study`.")
        st.stop()
    return tuple(sorted(studies, key=lambda study: is_baseline(study.model.name)))


def remembered(
    function: Callable[Arguments, T], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> T:
    """Return `function(...)`, computed once for all visitors. Do not change the result."""
    key = function, args, tuple(kwargs.items())
    return _answers.get(key, lambda: function(*args, **kwargs))


def choose_study(studies: Sequence[Study], measure: str) -> Study:
    """Show the Study menu, and return the chosen study.

    The menu opens on the study chosen on another page, or else the first with rows of `measure`.
    """
    names = [study.name for study in studies]
    has_rows = [bool((study.results["measure"] == measure).any()) for study in studies]
    first = has_rows.index(True) if any(has_rows) else 0
    page, last = st.session_state.get(_LAST_STUDY, (measure, None))
    # A run that was cut short may leave the menu's value behind, so the page is asked too.
    has_arrived = page != measure or "study" not in st.session_state
    if has_arrived and "study" not in st.query_params and last in names:
        st.query_params["study"] = last
    name = linked_menu(
        "Study",
        "study",
        names,
        first,
        format_func=study_menu(studies).__getitem__,
        width=420,
        label_visibility="collapsed",
    )
    st.session_state[_LAST_STUDY] = measure, st.query_params.get("study")
    return studies[names.index(name)]


def show_origin(study: Study) -> None:
    """Say so if a parser, and not people, made the trees that the study is scored against."""
    note = study.corpus.origin_note()
    if note:
        st.caption(note)


def choose(
    label: str,
    options: Sequence[str],
    key: str,
    help: str | None = None,
    alone: str = "",
    default: str = "",
    **look: Any,
) -> str:
    """Show a row of options that is tied to the URL, and return the chosen one.

    The options must be names of our own, which Markdown cannot harm. If there is only one, `alone`
    says why. Without a `default`, the first is chosen.
    """
    chosen, wiring = linked(key, options, default or options[0])
    is_alone = len(options) < 2
    if is_alone:
        help = "\n\n".join(filter(None, (alone or "This study offers no other.", help)))
    st.segmented_control(
        label,
        options,
        default=chosen,
        required=True,
        help=help,
        disabled=is_alone,
        **wiring,
        **look,
    )
    return chosen


def choose_sample(label: str, sizes: Sequence[int], help: str | None = None) -> int:
    """Offer the sizes from small to large. The first of `sizes` is the default."""
    alone = "This study measured this on one sample only."
    options = list(map(str, sorted(sizes)))
    return int(choose(label, options, "sentences", help, alone, default=str(sizes[0])))


def choose_recipe(recipes: Sequence[str]) -> str:
    alone = f"This study was run under recipe {recipe_in_prose(recipes[0])} only."
    return choose("Recipe", recipes, "recipe", RECIPES_EXPLAINED, alone, format_func=recipe_title)


def about_probes(names: Sequence[str]) -> str:
    kinds = (f"*{probe_title(name)}* {READERS[name].description}" for name in names)
    return "\n\n".join((explained("probe"), *kinds))


def about_measures(measures: Sequence[Measure]) -> str:
    """Return the glossary's text for each measure. A measure that it lacks explains itself."""
    terms = {name.lower(): name for name in TERMS if name != "root"}  # a word, and not its score
    return "\n\n".join(
        explained(terms[each.title.lower()]) if each.title.lower() in terms else each.meaning
        for each in measures
    )


def choose_depth_axis() -> bool:
    return choose("Across", ["layer", "depth"], "across", _ACROSS_HELP) == "depth"


def _stamp(folder: Path) -> tuple[int, ...]:
    files = (folder / MANIFEST, folder / RESULTS)
    return tuple(file.stat().st_mtime_ns for file in files if file.exists())


def _with_results(study: Study) -> Study:
    def read() -> Study:
        _ = study.results  # a damaged table shows itself here, and takes no other study down
        return study

    return _studies.get((study.folder, study.name, _stamp(study.folder)), read)
