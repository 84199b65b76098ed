"""The Worm's Eye's answer in one sentence: which words matter most, and which are known best."""

import math
from collections.abc import Mapping, Sequence

from probing.birdseye.recipes import recipe_in_prose
from probing.findings.controls import judge_controls
from probing.findings.exhibit import Answer, Finding, Point
from probing.findings.mig import mig_rows
from probing.findings.points import by_layer, point_of
from probing.findings.shares import DISTANCES, Shares, usual_shares
from probing.findings.wording import counted, listed, marked
from probing.glossary import label_meaning
from probing.study.intervals import Interval
from probing.study.store import Study
from probing.study.table import POSITION, WRONG_GRAPH

_MOST_NAMES = 3


def control_warning(study: Study, recipe: str, sentences: int) -> Finding | None:
    """Warn if MIG fails its controls. MIL and the shares rest on the same estimate."""
    rows = mig_rows(study, recipe)
    rows = rows[rows["sentences"] == sentences]
    own, position, wrong = (rows[rows["control"] == name] for name in ("", POSITION, WRONG_GRAPH))
    verdict = judge_controls(by_layer(own), [point_of(position)], by_layer(wrong))
    if verdict.word == "outdated":
        return verdict.finding
    if verdict.word != "fail":
        return None
    text = (
        f"Recipe {recipe_in_prose(recipe)} fails its MIG controls on these "
        f"{counted(sentences, 'sentence')}, so what is measured here need not be structure."
    )
    return Finding(text, "warning")


def answer_with_mil(
    groups: Sequence[Point],
    over_random: Mapping[str, Interval],
    shares: Shares | None,
    layer: int,
    sentences: int,
    noun: str,
) -> Answer:
    """Answer from the groups' MIL, and from their shares if the same layer and sample has them.

    `over_random` holds each group's MIL minus that of random words. `noun` is the kind of graph.
    """
    above = {name for name, gap in over_random.items() if gap.low > 0}
    costly = [_named(str(point.x), point) for point in groups if point.x in above]
    if costly:
        verb = "matters" if len(costly) == 1 else "matter"
        if len(costly) > _MOST_NAMES:
            costly[2:] = [f"{len(costly) - 2} more kinds"]
        text = f"{listed(costly)} {verb} more than random words"
    elif not over_random:
        text = "this study cannot say which kinds of word matter most"
    elif _untested(over_random):
        text = "one repeat is too few to tell which kinds of word matter most"
    else:
        text = "no kind of word here is shown to matter more than random words"
    limit = "it was not tested which kinds the model knows best"
    names = [str(point.x) for point in groups]
    known = _how_well_known(shares, layer, names, noun) if shares else None
    if known:
        clause, limit = known
        text += f"; {clause}"
    return _answer(layer, text, sentences, limit)


def answer_without_mil(study: Study) -> Answer | None:
    """Answer from the shares alone, at their best layer. Return None if no share is defined."""
    shares = usual_shares(study)
    layer = shares.best_layer if shares else None
    if shares is None or layer is None:
        return None
    known = _how_well_known(shares, layer, list(shares.families), study.corpus.formalism.noun)
    untested = "this study has too little to tell which kinds of word the model knows best"
    text, limit = known or (untested, "no kind has the two repeats that a test needs")
    answer = _answer(layer, text, shares.sentences, limit)
    warning = control_warning(study, shares.recipe, shares.sentences)
    return answer._replace(limit=warning or answer.limit)


def _answer(layer: int, text: str, sentences: int, limit: str) -> Answer:
    sample = counted(sentences, "sentence")
    return Answer(f"At layer {layer}, {text}.", Finding(f"On these {sample}, {limit}."))


def _how_well_known(
    shares: Shares, layer: int, names: Sequence[str], noun: str
) -> tuple[str, str] | None:
    """Return a clause on these kinds' shares and one on its limit, or None if none is tested.

    Of the kinds that differ from all words, the clause names the highest and the lowest.
    """
    gaps = {name: gap for name, gap in shares.over_all_words(layer).items() if name in names}
    if _untested(gaps):
        return None
    points = shares.at(layer)
    rising = sorted(gaps, key=lambda name: gaps[name].value)
    best = next((name for name in reversed(rising) if gaps[name].low > 0), None)
    worst = next((name for name in rising if gaps[name].high < 0), None)

    def kind(name: str) -> str:
        named = _named(name, points[name])
        return f"words with the {named}" if shares.families[name] == DISTANCES else named

    limit = "some words may simply be easier to place"
    if best:
        clause = f"the model places {kind(best)} in the {noun} better than average"
        if worst:
            clause += f", and {kind(worst)} worse"
        over_tags = shares.over_tag_window(layer)
        if best in over_tags and not over_tags[best].low > 0:
            limit = "a guess from nearby parts of speech may do just as well"
    elif worst:
        clause = f"the model places {kind(worst)} in the {noun} worse than average"
    else:
        clause = "the model is not shown to place any kind here better or worse than average"
        limit = "more repeats might show a difference"
    return clause, limit


def _untested(gaps: Mapping[str, Interval]) -> bool:
    return all(math.isnan(gap.low) for gap in gaps.values())


def _named(name: str, point: Point) -> str:
    meaning = label_meaning(name)
    return f"{marked(name, point)} ({meaning})" if meaning else marked(name, point)
