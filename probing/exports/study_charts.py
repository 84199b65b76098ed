"""The result pages' charts that are of one study, by the names that a report gives them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from probing.exports.provenance import slug
from probing.findings import diagnostics, estimator, links, mil, structural, use
from probing.findings.exhibit import Exhibit
from probing.findings.shares import shares_by_group
from probing.structural.readers import PAPER, tree_readers
from probing.study.store import Study

_RELIABILITY = {
    "noise": ("The estimate as noise is mixed in", estimator.under_noise),
    "gaussians": ("The estimate of known information", estimator.known_information),
    "auc-graph": ("Edges restored from the graph's embedding", links.restored_graph),
    "auc-vectors": ("Edges predicted from word vectors", links.accuracy_by_depth),
    "auc-relation": ("Edges predicted, by relation", links.accuracy_by_relation),
    "auc-corrupted": ("Change in AUC with a relation corrupted", links.accuracy_when_corrupted),
}


class Offer(NamedTuple):
    """A chart that a report can make of one study."""

    name: str
    title: str
    make: Callable[[], Exhibit | None]  # None if the study did not measure it
    table: str = ""  # the title of the exhibit's own table, if that says more than its points


def offers(study: Study) -> Iterator[Offer]:
    yield from _of_probes(study)
    for recipe in mil.mil_recipes(study):
        for groups, panel in mil.mil_panels(study, recipe).items():
            for layer in reversed(mil.mil_layers(study, panel)):
                yield Offer(
                    f"mil-{slug(recipe)}-{slug(groups)}-layer-{layer}",
                    f"MIL of {groups} at layer {layer}",
                    partial(mil.mil_by_group, study, panel, layer),
                    "Paired differences in MIL, with 95% intervals widened for all pairs",
                )
    yield Offer("mig-share", "Share of MIG by kind of word", partial(shares_by_group, study))
    for recipe, exhibit in estimator.controls_by_recipe(study).items():
        yield Offer(
            f"controls-{slug(recipe)}", "MIG beside its controls", partial(_as_made, exhibit)
        )
    for place, (title, exhibit) in enumerate(estimator.controls_by_naming(study).items(), 1):
        yield Offer(f"naming-{place}", f"MIG and its controls. {title}", partial(_as_made, exhibit))
    for name, (title, make) in _RELIABILITY.items():
        yield Offer(name, title, partial(make, study))
    for name, experiment, of_group in (
        ("rewiring", use.REWIRING, use.rewiring),
        ("erasing", use.ERASING, use.erasing),
    ):
        for place, group in enumerate(use.groups_in(study, experiment)):
            table_title = f"{name.capitalize()}, at each group's strongest layer"
            yield Offer(
                f"{name}-{slug(group)}",
                f"{name.capitalize()}: {use.title_of(group)}",
                partial(of_group, study, group),
                table_title if place == 0 else "",
            )


def _of_probes(study: Study) -> Iterator[Offer]:
    sizes: dict[str, int] = {}
    for kind in tree_readers():
        size = study.probe_sentences(kind)
        if size:
            sizes[kind] = size
    if not sizes:
        return
    formalism = study.corpus.formalism
    distance = study.readers[PAPER.name].chooser.name
    fitted = [structural.Probes(size, kind, formalism) for kind, size in sizes.items()]

    def largest(
        check: Callable[..., Exhibit | None], probes: structural.Probes, **of: str
    ) -> Callable[[], Exhibit | None]:
        return partial(diagnostics.on_largest_sample, study, probes, partial(check, **of))

    near = largest(diagnostics.paper_against_near, fitted[0], measure=distance)
    yield Offer("paper-against-near", "The two distance probes", near)
    if formalism.has_phrases:
        return
    yield Offer(
        "rank", "The probe's rank", largest(diagnostics.by_rank, fitted[0], measure=distance)
    )
    for probes in fitted:
        measure = study.readers[probes.variant].chooser.name
        make = largest(diagnostics.control_task, probes, measure=measure)
        yield Offer(f"control-task-{probes.variant}", "Real against arbitrary trees", make)
        if study.readers[probes.variant].parses:
            make = largest(diagnostics.confusions, probes)
            yield Offer(f"confusions-{probes.variant}", "", make, "The commonest wrong relations")
    for name, title in diagnostics.SLICES.items():
        make = largest(diagnostics.recall_by, fitted[0], name=name)
        yield Offer(f"recall-{slug(name)}", f"Recall by {title.lower()}", make)


def _as_made(exhibit: Exhibit) -> Exhibit:
    return exhibit
