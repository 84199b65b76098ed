"""The options under which each chart of the catalogue is drawn where nobody chooses them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from probing.birdseye.recipes import RECIPES
from probing.corpus.language import ENGLISH
from probing.corpus.properties import property_title
from probing.findings import (
    attention,
    comparison,
    estimator,
    figure_two,
    mil,
    pairs,
    syntax_and_meaning,
    use,
    word_labels,
)
from probing.findings.languages import LanguageResults
from probing.findings.names import model_title
from probing.findings.peers import sample_sizes, share_sentences
from probing.findings.structural import Probes
from probing.findings.wording import slug
from probing.structural.readers import PAPER, tree_readers
from probing.structural.recall import slicing_of
from probing.study.best_layer import choose_layer
from probing.study.cross_validation import cross_validations
from probing.study.store import Study
from probing.study.word_differences import shared_properties
from probing.study.word_results import properties_of


class ChartView(NamedTuple):
    """One choice of a chart's options, for where nobody chooses them, as in a report."""

    arguments: tuple[Any, ...]  # for the chart's `make`
    suffix: str = ""  # follows the chart's name, and tells its views apart
    title: str = ""  # stands in place of the chart's title
    fallbacks: Sequence[tuple[Any, ...]] = ()  # arguments to try in turn while nothing is drawn
    part: str = ""  # the key of the exhibit to take, if `make` returns a dict of them
    with_table: bool = True  # False if an earlier view has the same table


def only_view(source: object) -> list[ChartView]:
    return [ChartView((source,))]


def _fitted(study: Study) -> list[Probes]:
    """Return each probe of the study that draws a tree, on its largest sample."""
    fitted = []
    for name in tree_readers():
        size = study.probe_sentences(name)
        if size and study.readers[name].by_layer:
            fitted.append(Probes(size, name, study.corpus.formalism))
    return fitted


def _fitted_to_links(study: Study) -> list[Probes]:
    return [] if study.corpus.formalism.has_phrases else _fitted(study)


def _on_any_sample(study: Study, probes: Probes, *options: str) -> ChartView:
    """Return the view of a probe's check on the largest sample that has it."""
    sizes = sample_sizes(study.select("test_sentences", sentences=None)) or [probes.sentences]
    largest, *smaller = [(study, probes._replace(sentences=size), *options) for size in sizes]
    return ChartView(largest, fallbacks=smaller)


def loss_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted(study)[:1]:
        yield _on_any_sample(study, probes, study.readers[PAPER.name].chooser.name)


def rank_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted_to_links(study)[:1]:
        yield _on_any_sample(study, probes, study.readers[PAPER.name].chooser.name)


def control_task_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted(study):
        measure = study.readers[probes.variant].chooser.name
        yield _on_any_sample(study, probes, measure)._replace(suffix=probes.variant)


def confusion_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted_to_links(study):
        if study.readers[probes.variant].parses:
            yield _on_any_sample(study, probes)._replace(suffix=probes.variant)


def recall_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted(study)[:1]:
        for name, title in slicing_of(study.corpus.formalism).slices:
            view = _on_any_sample(study, probes, name)
            yield view._replace(suffix=slug(name), title=f"Recall by {title.lower()}")


def length_views(study: Study) -> Iterator[ChartView]:
    for probes in _fitted(study)[:1]:
        layer = choose_layer(study, probes.variant, probes.sentences).layer
        yield ChartView((study, probes.variant, layer, probes.sentences))


def fold_views(study: Study) -> Iterator[ChartView]:
    for name, validation in cross_validations(study).items():
        yield ChartView((study, name), name, f"{validation.reader.title}, cross-validated")


def relation_views(study: Study) -> Iterator[ChartView]:
    for relation in attention.relations_of(study):
        title = f"Links found by each attention head: {attention.relation_title(relation)}"
        yield ChartView((study, relation), slug(relation), title)


def all_heads_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    for study in studies:
        if attention.relations_of(study):
            yield ChartView((study, studies), slug(study.name) if len(studies) > 1 else "")


def property_views(title: str) -> Callable[[Study], Iterator[ChartView]]:
    """Return a function that lists a view for each of a study's properties of words."""

    def views(study: Study) -> Iterator[ChartView]:
        taken = set()
        for number, name in enumerate(properties_of(study), 1):
            suffix = slug(name)
            # A user's `case` may stand beside the feature `Case`.
            if not suffix or suffix in taken:
                suffix = slug(f"{name} {number}")
            taken.add(suffix)
            yield ChartView((study, name), suffix, f"{title}: {property_title(name)}")

    return views


def compared_property_views(title: str) -> Callable[[Sequence[Study]], Iterator[ChartView]]:
    """Return likewise for a chart that draws each study's peers beside it."""

    def views(studies: Sequence[Study]) -> Iterator[ChartView]:
        probed = list(filter(properties_of, studies))
        for study in probed:
            for view in property_views(title)(study):
                suffix = f"{view.suffix}-{slug(study.name)}" if len(probed) > 1 else view.suffix
                _, name = view.arguments
                for size in word_labels.compared_samples(study, name, studies)[:1]:
                    yield ChartView((study, name, studies, size), suffix, view.title)

    return views


def word_difference_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    probed = list(filter(properties_of, studies))
    for second in probed[1:]:
        first = probed[0]
        if share_sentences(first, second) and first.model.layers == second.model.layers:
            for name in shared_properties(first, second):
                title = f"{property_title(name)}: accuracy of {second.name} minus {first.name}"
                yield ChartView((first, second, name), slug(f"{name} {second.name}"), title)


def mil_views(study: Study) -> Iterator[ChartView]:
    for recipe in mil.mil_recipes(study):
        for groups, panel in mil.mil_panels(study, recipe).items():
            for layer in reversed(mil.mil_layers(study, panel)):
                yield ChartView(
                    (study, panel, layer),
                    f"{slug(recipe)}-{slug(groups)}-layer-{layer}",
                    f"MIL of {groups} at layer {layer}",
                )


def control_views(study: Study) -> list[ChartView]:
    return [ChartView((study,), slug(recipe), part=recipe) for recipe in RECIPES]


def naming_views(study: Study) -> Iterator[ChartView]:
    for number, naming in enumerate(estimator.NAMINGS, 1):
        yield ChartView((study,), str(number), f"MIG and its controls. {naming}", part=naming)


def group_views(study: Study, experiment: use.Experiment, title: str) -> Iterator[ChartView]:
    for place, group in enumerate(use.groups_in(study, experiment)):
        own_title = f"{title}: {use.title_of(group)}"
        yield ChartView((study, group), slug(group), own_title, with_table=place == 0)


def figure_two_views(studies: Sequence[Study]) -> list[ChartView]:
    return [ChartView((studies, recipe), recipe) for recipe in figure_two.RECIPES]


def fair_pair_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    for recipe in RECIPES:
        for trees, other in syntax_and_meaning.fair_partners(studies, recipe):
            formalism = other.corpus.formalism
            yield ChartView(
                (other, (trees,), recipe),
                f"{recipe}-{slug(other.name)}",
                f"MIG of dependency trees and {formalism.title} on the same sentences",
                part=formalism.noun,
            )


def corpora_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    by_model: dict[tuple[str, str], Study] = {}
    for study in studies:
        by_model.setdefault((study.model.name, study.model.revision), study)
    for recipe in RECIPES:
        for study in by_model.values():
            suffix = f"{recipe}-{slug(model_title(study.model.name))}"
            yield ChartView((study, studies, recipe), suffix)


def difference_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    for first, second, table in comparison.against_the_first(studies):
        for title, rows in comparison.by_measure(table).items():
            method = slug(f"{rows['measure'].iloc[0]} {rows['variant'].iloc[0]}")
            yield ChartView(
                (first, second, rows),
                f"{method}-{slug(second.name)}",
                f"{title} of {second.name} minus {first.name}",
            )


def pair_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    groups = pairs.on_the_same_pairs(studies)
    for group in groups:
        yield ChartView((group,), slug(group[0].name) if len(groups) > 1 else "")


def pair_difference_views(studies: Sequence[Study]) -> Iterator[ChartView]:
    judged = list(filter(pairs.has_pairs, studies))
    for second in judged[1:]:
        title = f"Accuracy on minimal pairs of {second.name} minus {judged[0].name}"
        yield ChartView((judged[0], second), slug(second.name), title)


def transfer_views(results: LanguageResults) -> Iterator[ChartView]:
    english = results.name_of(ENGLISH)
    for name, language in results.languages.items():
        title = f"UUAS in {language.name} by layer"
        yield ChartView((results, english, name), f"english-to-{slug(language.name)}", title)
