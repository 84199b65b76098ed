"""Every file that a probed sentence gives. Each is built, and its writer imported, on demand."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from probing.corpus.formats import NOTATIONS
from probing.encoders.names import describe
from probing.errors import ProbingError, shorten
from probing.exports.notation import probe_conllu, written_reference
from probing.exports.png import font_note, to_png
from probing.figures.across import picture_svg
from probing.figures.amr_graph import amr_svg, why_not_drawn
from probing.figures.arcs import Diagram
from probing.figures.phrase_trees import PhraseDiagram
from probing.figures.sentence_tree import Picture, picture_of
from probing.figures.svg import Markup
from probing.public_names import public_name
from probing.sentence.phrases import PhraseView
from probing.sentence.result import LayerView
from probing.validation import plain

MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "tex": "application/x-tex",
    "csv": "text/csv",
    "json": "application/json",
}


class File(NamedTuple):
    stem: str
    format: str
    build: Callable[[], str | bytes]
    svg: Callable[[], Markup] | None = None  # for a PNG, what it is a picture of

    @property
    def name(self) -> str:
        return f"{self.stem}.{self.format}"


def sentence_files(view: LayerView, diagrams: Sequence[Picture]) -> list[File]:
    """List the files of a sentence's pictures and structures. The `diagrams` share a file."""
    analysis = view.analysis
    reference = analysis.reference
    files = pictured("tree", lambda: _standalone(*(picture_svg(diagram) for diagram in diagrams)))
    files.append(File("tree", "tex", partial(_tikz, diagrams)))
    formalism = analysis.sentence.formalism
    if reference and formalism.layout == "graph" and not why_not_drawn(reference):
        files += pictured("graph", lambda: _standalone(amr_svg(reference)))
    if reference and formalism.notations:
        suffix = formalism.notations[0].suffixes[0]
        files.append(File("reference", suffix, partial(written_reference, analysis)))
    if isinstance(view, PhraseView):
        notation = analysis.formalism.notations[0]
        files.append(File("probe", notation.suffixes[0], lambda: notation.write(view.tree)))
    elif formalism.is_tree:
        files.append(File("probe", "conllu", partial(probe_conllu, view)))
    return [*files, File("sentence", "json", partial(_public_json, view))]


def _public_json(view: LayerView) -> str:
    """Return what `probing sentence --json` does, less the folders of its model and pipeline."""
    model = view.analysis.probes.model
    pipeline = view.analysis.sentence.pipeline
    names = {"model": model.name}
    if pipeline:
        names["pipeline"] = pipeline.name
    notes = list(view.notes)
    for name in names.values():
        notes = [note.replace(name, public_name(name)) for note in notes]
    public = {field: public_name(name) for field, name in names.items()}
    return json.dumps(view.as_dict() | public | {"notes": notes})


def chosen_formats(formats: str | Iterable[str] | None) -> Collection[str]:
    """Check names of formats, given in a list or in one string with commas. No name means all."""
    names = formats.split(",") if isinstance(formats, str) else plain(formats) or ()
    chosen = [name.strip().lower() for name in names if name.strip()]
    known = [*MEDIA_TYPES, *(notation.suffixes[0] for notation in NOTATIONS.values())]
    unknown = [name for name in chosen if name not in known]
    if unknown:
        raise ProbingError(
            f"There is no format {shorten(unknown[0])}. Choose from: {', '.join(known)}."
        )
    return chosen or known


def sentence_contents(
    view: LayerView, formats: Collection[str]
) -> tuple[dict[str, str | bytes], list[str]]:
    """Return the content of each file by its name, and notes on what the files show."""
    files = sentence_files(view, [picture_of(view)])
    if not {"svg", "png", "csv"}.isdisjoint(formats):
        files += _chart_files(view)
    wanted = [file for file in files if file.format in formats]
    if not wanted:
        offered = ", ".join(dict.fromkeys(file.format for file in files + _chart_files(view)))
        raise ProbingError(
            f"This sentence has no {' or '.join(formats)} file. Choose from: {offered}."
        )
    contents = {file.name: file.build() for file in wanted}
    notes = [font_note(file.svg() for file in wanted if file.svg)]
    if view.analysis.reference and view.analysis.sentence.formalism.layout == "graph":
        notes.append(why_not_drawn(view.analysis.reference))
    return contents, list(filter(None, notes))


def _chart_files(view: LayerView) -> list[File]:
    from probing.exports.tables import depth_table, distance_table
    from probing.exports.word_charts import depth_svg, heatmap_svg
    from probing.figures.sentence_charts import HEATMAP_TITLES, distance_maps
    from probing.study.table import to_csv

    def charted(stem: str, draw: Callable[[], Markup], table: Callable) -> list[File]:
        return [*pictured(stem, draw), File(stem, "csv", lambda: to_csv(table()))]

    if not view.by_layer:
        return []  # The charts are of one layer's vectors.
    where = f"{describe(view.analysis.probes.model.name)}, layer {view.layer}"
    files = []
    if view.depths is not None:
        draw = partial(depth_svg, view, f"Depth in {where}")
        files += charted("depths", draw, partial(depth_table, view))
    for name in distance_maps(view)[0]:
        title = HEATMAP_TITLES[name]
        if name == "probe":
            title += f" in {where}"
        draw = partial(heatmap_svg, view, name, title)
        files += charted(f"{name}-distances", draw, partial(distance_table, view, name))
    return files


def pictured(stem: str, draw: Callable[[], Markup]) -> list[File]:
    """Return an SVG file and a PNG file of one picture, which is drawn at most once."""
    drawn = cache(draw)
    return [File(stem, "svg", drawn), File(stem, "png", lambda: to_png(drawn()), drawn)]


def _standalone(*pictures: Markup) -> Markup:
    from probing.exports.standalone import standalone_svg

    return standalone_svg(*pictures)


def _tikz(diagrams: Sequence[Picture]) -> str:
    from probing.exports.forest import forest_document
    from probing.exports.tikz import tikz_document

    trees = [each for each in diagrams if isinstance(each, PhraseDiagram)]
    if trees:
        return forest_document(trees)
    return tikz_document([each for each in diagrams if isinstance(each, Diagram)])
