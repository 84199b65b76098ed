"""An experiment on the visitor's own table of stimuli. It lives in their session alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from pages.widgets.access import permissions
from pages.widgets.answers import TONES, show_answer
from pages.widgets.downloads import download_button
from pages.widgets.exhibits import show_drawn, show_findings, show_table
from pages.widgets.messages import errors_shown, literal
from pages.widgets.sentence.waiting import model_is_ready
from pages.widgets.uploads import upload_megabytes
from probing.behaviour.experiment import Experiment
from probing.behaviour.stimuli_contrasts import Contrast, usual_contrasts
from probing.behaviour.stimuli_limits import SHARED_LIMIT
from probing.behaviour.stimuli_sample import SAMPLE_NAME, sample_csv
from probing.behaviour.stimuli_table import Sheet, Stimuli
from probing.errors import ProbingError
from probing.exports.results import ResultFigure
from probing.exports.stimuli import StimuliResult
from probing.figures.results import result_figure
from probing.findings.names import model_title
from probing.findings.stimuli import words_taken
from probing.findings.wording import slug
from probing.sentence.experiments import NEEDS_TWO_REGIONS, run_experiment, studies_for_stimuli
from probing.server.uploads import largest_table, upload_turn, uploaded_sheet, uploaded_stimuli
from probing.study.store import Study
from probing.study.table import to_csv

_LEAST_HEIGHT = 300  # pixels
_MOST_CONDITIONS_IN_MENU = 16  # The menu lists every ordered pair of them.
_HOW_TO = (
    "Bring a CSV or TSV table with the columns `item`, `condition` and `sentence`. An *item* is "
    "one sentence in several versions, and each version is a *condition*. Put brackets around the "
    "words that matter, as in `The owls [hunt].` Each pair of brackets is a *region*."
)
_WORD_COLUMNS_HELP = (
    "For a table with no brackets. Each column gives one region, by its words or by a word's "
    "number. Words are counted between spaces, from 0."
)
_READING_SURPRISAL = (
    "A dot is the first condition minus the second, as a mean over the items. Its line is the 95% "
    "interval: if that crosses 0, other items like these might show no difference."
)
_READING_DISTANCE = (
    "The probe guesses how many steps of the sentence's tree lie between the two regions. Above 0, "
    "it puts them further apart in the first condition. The band is the 95% interval. This shows "
    "what can be read from the model, and not what the model uses."
)


@dataclass
class _Visit:
    file_id: str = ""
    sheet: Sheet | None = None  # of the file in the uploader
    waiting: Stimuli | None = None  # asked for, and not yet run
    experiment: Experiment | None = None
    runs: int = 0

    def forget_result(self) -> None:
        self.waiting = None
        self.experiment = None


@st.fragment
def show_stimuli() -> None:
    visit = st.session_state.setdefault("stimuli_visit", _Visit())
    st.header("Run your own experiment", anchor="stimuli")
    st.markdown(_HOW_TO)
    with st.container(key="stimuli"), errors_shown():
        file = _ask_for_file(visit)
        studies = {study.name: study for study in studies_for_stimuli()}
        menus = st.container(horizontal=True)
        name = menus.selectbox(
            "Model for the experiment",
            list(studies),
            format_func=lambda name: model_title(studies[name].model.name),
            key="stimuli_study",
            persist_state="session",
            on_change=visit.forget_result,
            width=260,
        )
        buttons = st.container(horizontal=True)
        runs_file = buttons.button("Run the experiment", type="primary", disabled=not file)
        runs_sample = buttons.button("Try a sample", help="Ten garden paths, written by a model.")
        with buttons:
            download_button("Download the sample", SAMPLE_NAME, sample_csv)
        if runs_sample:
            visit.forget_result()
            visit.waiting = uploaded_stimuli(uploaded_sheet(SAMPLE_NAME, sample_csv().encode()))
        elif file:
            sheet = _sheet_of(file, visit)
            with menus:
                word_columns = _ask_for_word_columns(sheet, visit)
            if runs_file:
                visit.forget_result()
                visit.waiting = uploaded_stimuli(sheet, word_columns)
        if visit.waiting:
            _run(visit, visit.waiting, studies[name])
        if visit.experiment:
            _show_result(visit.experiment, visit.runs)


def _ask_for_file(visit: _Visit) -> UploadedFile | None:
    file = st.file_uploader(
        "Your table of stimuli",
        key="stimuli_file",
        max_upload_size=upload_megabytes(largest_table()),
        on_change=visit.forget_result,
    )
    limit = SHARED_LIMIT if permissions().shared else ""
    st.caption(f"The table is not saved, nobody else sees it, and no link carries it. {limit}")
    return file


def _sheet_of(file: UploadedFile, visit: _Visit) -> Sheet:
    if visit.sheet is None or visit.file_id != file.file_id:
        visit.sheet = uploaded_sheet(file.name, file.getvalue())
        visit.file_id = file.file_id
    return visit.sheet


def _ask_for_word_columns(sheet: Sheet, visit: _Visit) -> list[str]:
    if not sheet.other_columns:
        return []
    return st.multiselect(
        "Columns that name the regions",
        sheet.other_columns,
        placeholder="None: use the brackets",
        help=_WORD_COLUMNS_HELP,
        key=f"stimuli_words_{visit.file_id}",
        on_change=visit.forget_result,
        width=340,
    )


def _run(visit: _Visit, stimuli: Stimuli, study: Study) -> None:
    """Run the experiment. It still waits if a click cuts it short or a download needs consent."""
    total = len(stimuli.rows)
    bar = st.empty()

    def show_progress(done: int) -> None:
        bar.progress(done / total, f"The model has read {done:,} of {total:,} sentences.")

    try:
        if model_is_ready(study.model, f"stimuli_download_{study.name}"):
            show_progress(0)
            visit.experiment = run_experiment(
                stimuli, study=study, on_progress=show_progress, turn=upload_turn
            )
            visit.waiting = None
            visit.runs += 1
    except ProbingError:
        visit.waiting = None
        raise
    finally:
        bar.empty()


def _show_result(experiment: Experiment, run: int) -> None:
    answer = st.container()
    contrasts = _ask_for_contrasts(experiment.stimuli.conditions, run)
    result = StimuliResult(replace(experiment, contrasts=contrasts))
    with answer:
        show_answer(result.figure().exhibit.answer, key="answer_of_stimuli")
        if experiment.stimuli.region_count:
            st.caption(literal("\n".join(words_taken(experiment))))
        for note in result.notes:
            # The visitor chose a model, and did not ask for a distance.
            if note != NEEDS_TWO_REGIONS or experiment.stimuli.region_count > 2:
                st.markdown(TONES["warning"] + literal(note))
    _show_figure(result.figure(), _READING_SURPRISAL)
    if experiment.probe:
        st.subheader("How far apart does the probe put the two regions?", anchor=False)
        _show_figure(result.figure("distance"), _READING_DISTANCE)
    stem = slug(Path(experiment.stimuli.sheet.name).stem) or "stimuli"
    with st.expander(f"Data: all {len(result.table):,} values, with the words measured"):
        st.dataframe(result.table, hide_index=True, placeholder="", alt="The experiment's values")
    row = st.container(horizontal=True)
    with row.container(width="content"):
        download_button("Download every value", f"{stem}-values.csv", lambda: to_csv(result.table))
    with row.container(width="content"):
        download_button(
            "Download the differences", f"{stem}-differences.csv", lambda: to_csv(result.summary)
        )


def _ask_for_contrasts(conditions: Sequence[str], run: int) -> list[Contrast]:
    usual = usual_contrasts(conditions)
    if not 2 < len(conditions) <= _MOST_CONDITIONS_IN_MENU:
        return usual
    every = [Contrast(*pair) for pair in permutations(conditions, 2)]
    chosen = st.multiselect("Conditions to compare", every, usual, key=f"stimuli_contrasts_{run}")
    return chosen or usual


def _show_figure(figure: ResultFigure, reading: str) -> None:
    exhibit = figure.exhibit
    chart = result_figure(exhibit.chart)
    if exhibit.chart.kind == "dots":  # Each row has its name beside it.
        chart.update_layout(showlegend=False, height=max(chart.layout.height, _LEAST_HEIGHT))
    drawn, words = st.columns([2, 1], gap="medium")
    with drawn:
        show_drawn(chart, exhibit, figure.name, figure.source)
    with words:
        show_findings(exhibit.findings)
        st.caption(f"{reading}\n\n{literal(exhibit.sample)}")
    show_table(exhibit.table, f"{figure.title}, as a table")
