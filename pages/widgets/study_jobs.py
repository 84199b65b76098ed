"""The studies that were started from the page: plan, progress, cancel and resume."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st

from pages.widgets.messages import errors_shown, for_visitor, literal
from pages.widgets.study_form import return_to_form
from pages.widgets.study_tabs import RESULTS, show_next
from probing.server.jobs import Job, JobStatus, list_jobs
from probing.study.owners import may_change
from probing.study.progress import time_left_text

_SECONDS_BETWEEN_LOOKS = 1.0
_BADGES = {
    "running": ":blue-badge[:material/autorenew: Running]",
    "finished": ":green-badge[:material/check: Finished]",
    "stopped": ":orange-badge[:material/pause: Stopped]",
    "failed": ":red-badge[:material/error: Failed]",
}


def show_jobs() -> None:
    states = {job: job.status().state for job in list_jobs()}
    running = "running" in states.values()
    st.fragment(_show_cards, run_every=_SECONDS_BETWEEN_LOOKS if running else None)(states)


def _show_cards(states: Mapping[Job, str]) -> None:
    statuses = {job: job.status() for job in list_jobs()}
    if {job: status.state for job, status in statuses.items()} != states:
        st.rerun()  # The whole page reruns, since its lists and the need to poll have changed.
    for job, status in statuses.items():
        with st.container(border=True), errors_shown():
            _show_card(job, status)


def _show_card(job: Job, status: JobStatus) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(job.name)}** &nbsp; {_BADGES[status.state]}", width="stretch")
        action = _offer_actions(job, status) if may_change(job.folder) else None
    if action:
        action()
        st.rerun()
    if status.state == "running":
        left = f": {status.share:.0%}, {time_left_text(status.seconds_left)}" if status.plan else ""
        st.progress(status.share, literal(status.stage + left))
    elif status.state == "stopped":
        st.progress(status.share, "Cancelled, or ended by the system. Finished work is kept.")
    elif status.state == "failed":
        st.error(literal(for_visitor(status.error)), icon=":material/error:")
    if status.plan or status.notices:
        label = "Plan and notes" if status.notices else "Plan"
        with st.expander(label, icon=":material/checklist:", key=f"plan {job.name}"):
            st.text(for_visitor("\n".join([*status.plan, "", *status.notices]).strip()))
    if status.state == "running":
        st.caption("It goes on if you reload or close this page.")


def _offer_actions(job: Job, status: JobStatus) -> Callable[[], None] | None:
    """Show a job's buttons, and return the action of the one that was pressed, if any."""

    def button(label: str, icon: str, primary: bool = False) -> bool:
        key = f"{label} {job.name}"
        return st.button(
            label, key, icon=f":material/{icon}:", type="primary" if primary else "secondary"
        )

    def open_results() -> None:
        job.discard()
        show_next(link={"view": RESULTS, "name": job.name})

    if status.state == "running":
        return job.cancel if button("Cancel", "pause") else None
    if status.state == "finished":
        return open_results if button("See the results", "arrow_forward", primary=True) else None
    action: Callable[[], None] | None = None
    # A study that failed before any work will fail again as it is, unless the network was at fault.
    may_edit = status.state == "failed" and bool(job.asked)
    was_refused = may_edit and not job.has_begun
    if may_edit and button("Change the settings", "edit", primary=was_refused):
        action = partial(return_to_form, job)
    if button("Try again" if was_refused else "Resume", "play_arrow", primary=not was_refused):
        action = job.resume
    with st.popover("Discard", icon=":material/delete:", key=f"discard {job.name}"):
        st.write("This deletes the work so far, and Parsescope's copy of the uploaded files.")
        return job.discard if button("Discard for good", "delete") else action
