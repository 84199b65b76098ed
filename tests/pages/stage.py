"""The Sentence page's answer and layer control, which a component shows."""

import json


def stage(page):
    """What `show_stage` sent, or an empty dict. Its `layer` is the one on show."""
    for component in page.get("bidi_component"):
        if component.proto.component_name == "sentence_pictures":
            return json.loads(component.proto.json)["stage"] or {}
    return {}


def staged_answer(page):
    """The answer on show with its limit, written as `support.answer` gives other pages' answers."""
    sent = stage(page)
    if not sent:
        return ""
    text, limit = sent["answers"][sent["drawn"].index(sent["layer"])]
    return f"**{text}** {limit}"
