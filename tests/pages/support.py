"""Checks that hold on more than one page."""

import json
import re


def stage(page):
    """What the Sentence page sends for its answer and its layer control, or None."""
    for component in page.get("bidi_component"):
        if component.proto.id.endswith("sentence_pictures"):
            return json.loads(component.proto.json)["stage"]
    return None


def answer(page):
    """The sentence that a page opens on, with its limit. Empty if there is none."""
    sent = stage(page)
    if sent:
        return " ".join(sent["answers"][sent["drawn"].index(sent["layer"])])
    bold = (each.value for each in page.markdown if re.match(r"\*\*[^*]+\.\*\*", each.value))
    return next(bold, "").replace("\\", "")


def open_details(page, *names):
    """Open details of the Sentence page. AppTest cannot click on an expander."""
    page.session_state["sentence_opened_details"].update(dict.fromkeys(names, True))
    assert not page.run().exception
    return page


def assert_defaults_are_values(page, sent_on_every_run=()):
    """What a browser shows if the run that set a widget was cut short."""
    defaults = {}
    for widget in (*page.text_area, *page.text_input, *page.toggle):
        defaults[widget.key] = widget.proto.default, widget.value
    for widget in page.selectbox:
        default = widget.proto.default if widget.proto.HasField("default") else None
        defaults[widget.key] = default, widget.index
    for widget in (*page.multiselect, *page.button_group):
        defaults[widget.key] = list(widget.proto.default), list(widget.indices)
    for widget in page.select_slider:
        defaults[widget.key] = int(widget.options[int(widget.proto.default[0])]), widget.value
    wrong = {key: pair for key, pair in defaults.items() if pair[0] != pair[1]}
    assert defaults
    assert not wrong.keys() - sent_on_every_run, wrong
