"""What the Sentence page shows first: the answer and the picture, at every layer if it can."""

from typing import NamedTuple

from probing.bounded_cache import BoundedCache
from probing.figures.fitted import Fitted, fitted
from probing.figures.plate import Depths, Picture, plate_of
from probing.figures.sentence_contrast import contrast_diagram
from probing.figures.sentence_tree import picture_of
from probing.findings.exhibit import Answer
from probing.sentence.answer import sentence_answer
from probing.sentence.outcome import SentenceOutcome
from probing.sentence.result import LayerView


class Stage(NamedTuple):
    layers: list[int]  # those that have been drawn
    answers: list[Answer]  # one for each of them
    pictures: list[Fitted]  # one, or two to compare


# A move to another layer reruns the page, and a class opens the same example: neither draws again.
_stages: BoundedCache[Stage] = BoundedCache(room=128)


def stage_of(outcome: SentenceOutcome, room: float) -> Stage:
    """Return the stage for a width of `room` pixels. Visitors share it, so do not change it.

    A comparison or a baseline is drawn at the chosen layer alone, as is a reader of attention.
    """
    view = outcome.view
    if outcome.compared:
        sides = [fitted([plate_of(picture)], room) for picture in pictures_of(outcome)]
        return Stage([view.layer], [outcome.answer], sides)
    if outcome.baseline or not view.by_layer:
        depths = _depths(outcome.drawn[0], "baseline" if outcome.baseline else "probe")
        plate = plate_of(pictures_of(outcome)[0], depths)
        return Stage([view.layer], [outcome.answer], [fitted([plate], room, is_low=True)])
    return _stages.get((view.analysis, view.variant, room), lambda: _at_every_layer(view, room))


def pictures_of(outcome: SentenceOutcome) -> list[Picture]:
    """Return the one or two pictures of the chosen layer, as they are downloaded."""
    if outcome.compared:
        return [contrast_diagram(side) for side in outcome.compared]
    if outcome.baseline:
        return [picture_of(outcome.baseline.view, outcome.baseline.title)]
    return [picture_of(outcome.view)]


def _at_every_layer(view: LayerView, room: float) -> Stage:
    probes = view.analysis.probes
    layers = [
        layer
        for layer in probes.stacks[view.variant].layers
        if all(layer in labels.by_layer for labels in probes.asked)
    ]
    views = [view.analysis.view(layer, view.variant) for layer in layers]
    plates = [plate_of(picture_of(each), _depths(each)) for each in views]
    answers = [sentence_answer(each) for each in views]
    return Stage(layers, answers, [fitted(plates, room, is_low=True)])


def _depths(view: LayerView, reader: str = "probe") -> Depths | None:
    if view.depths is None:
        return None
    places, reference = view.analysis.places, view.analysis.reference
    read = dict(zip(places, view.depths.tolist(), strict=True))
    given = dict(zip(places, reference.depths().tolist(), strict=True)) if reference else {}
    shallowest = view.shallowest
    return Depths(read, given, None if shallowest is None else places[shallowest], reader)
