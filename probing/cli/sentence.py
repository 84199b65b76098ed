"""`probing sentence`."""

import json
import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from probing.cli.files import GraphOption, LanguageOption, nothing_read, read_input
from probing.cli.output import notice, notice_skipped, print_table
from probing.collector import collect_seldom
from probing.corpus.language import Language, prepare_to_identify
from probing.corpus.reading import Skipped
from probing.errors import ProbingError
from probing.limits import MAX_TYPED_CHARACTERS
from probing.output_folder import OutputFolder

if TYPE_CHECKING:
    from probing.sentence.labels_alone import Labeller
    from probing.sentence.phrases import PhraseView
    from probing.sentence.probes import ProbeSet
    from probing.sentence.result import LayerView
    from probing.sentence.sentences import Sentence


def sentence(
    text: Annotated[str | None, Argument(help="Text, CoNLL-U, PENMAN or brackets.")] = None,
    file: Annotated[Path | None, Option(help="The same from a file, or - for stdin.")] = None,
    as_json: Annotated[bool, Option("--json", help="One JSON object a sentence.")] = False,
    model: Annotated[
        str | None,
        Option(help="A model that some study has probes for, or the folder of --study's model."),
    ] = None,
    study: Annotated[str | None, Option(help="A study's name or folder.")] = None,
    layer: Annotated[int | None, Option(help="Default: the best on dev.")] = None,
    variant: Annotated[
        str | None, Option(help="paper (the default), near, labelled or attention.")
    ] = None,
    properties: Annotated[
        str, Option(help="Also label each word, such as upos,Number. Pictures show the first.")
    ] = "",
    reference: Annotated[
        str | None, Option(help="A spaCy pipeline to split and parse text, in place of ours.")
    ] = None,
    out: Annotated[
        Path | None, Option(help="A folder for the figures, their data and the trees.")
    ] = None,
    formats: Annotated[
        str, Option(help="For --out, such as svg,png,tex,csv,conllu,penman,mrg,json. Default: all.")
    ] = "",
    language: LanguageOption = None,
    graph: GraphOption = None,
) -> None:
    """Read each sentence's tree out of a model's vectors, and score it against the reference."""
    if (text is None) == (file is None):
        raise ProbingError('Give either a text or --file, as in: probing sentence "Owls hunt."')
    if formats and not out:
        raise ProbingError("--formats chooses the files for --out. Add --out and a folder.")
    collect_seldom()
    prepare_to_identify()
    from probing.exports.files import chosen_formats, sentence_contents
    from probing.sentence.labels_alone import Labeller, has_labels_alone
    from probing.sentence.languages import splitting_note
    from probing.sentence.notes import margins_of, source_note
    from probing.sentence.probes import language_of_study, probes_for
    from probing.sentence.run import analyse_all
    from probing.sentence.sentences import (
        check_kind_is_learned,
        check_pipeline_is_used,
        read_sentences,
    )
    from probing.study.catalog import find_study

    wanted = chosen_formats(formats)
    given = read_input(file) if file else text or ""
    limit = None if file else MAX_TYPED_CHARACTERS
    chosen = Language.chosen(language)
    opened = None if study is None else find_study(study)
    expected = language_of_study(opened)
    sentences, skipped = read_sentences(given, limit, reference, chosen, expected, graph)
    source = file or Path("the text")
    if not sentences:
        raise nothing_read(source, skipped)
    check_pipeline_is_used(sentences[0], reference)
    names = list(filter(str.strip, properties.split(",")))
    if opened and not (out or variant) and has_labels_alone(opened):
        for unread in skipped:
            notice_skipped(unread)
        labeller = Labeller(opened, names, layer, model)
        _print_labels_alone(labeller, sentences, as_json)
        return
    probes = probes_for(sentences, graph, opened, model)
    check_kind_is_learned(graph, probes.study, probes.corpus.formalism)
    layer, variant = probes.choose(layer, variant)
    probes = probes.asking(names, layer, variant)
    folders = _output_folders(out, file, len(sentences)) if out else []
    if folders:
        _check_folders(folders, sentences, probes, layer, variant, wanted)
    about_probes = source_note(probes.corpus) or margins_of(probes, variant)
    if about_probes:
        notice(about_probes)
    for unread in skipped:
        notice_skipped(unread)
    noted: set[str] = set()
    refused: list[Skipped] = []
    written = 0
    for number, result in enumerate(analyse_all(sentences, probes), start=1):
        if isinstance(result, Skipped):
            refused.append(result)
            if len(sentences) > 1:
                notice_skipped(result)
            continue
        view = result.view(layer, variant)
        record = view.as_dict()
        notes = list(view.notes)
        notes += filter(None, [splitting_note(result.sentence, probes)])
        if out:
            contents, about_files = sentence_contents(view, wanted)
            paths = folders[number - 1].write(contents)
            record["files"] = list(map(str, paths))
            notes += about_files
            written += len(paths)
        for note in notes:
            if note not in noted:
                noted.add(note)
                where = f" (First at line {result.sentence.line}.)" if len(sentences) > 1 else ""
                notice(note + where)
        if as_json:
            print(json.dumps(record))
        else:
            _print_view(view)
    if len(refused) == len(sentences):
        raise nothing_read(source, refused)
    if out:
        noun = "file" if written == 1 else "files"
        notice(f"Wrote {written:,} {noun} to {out}.")


def _print_labels_alone(
    labeller: "Labeller", sentences: Sequence["Sentence"], as_json: bool
) -> None:
    from probing.sentence.labels_alone import MAY_LACK_NOTE

    for sentence in sentences:
        reason = sentence.aligned().refusal()
        if reason and len(sentences) > 1:
            notice_skipped(Skipped(sentence.line, reason))
            continue
        words, labels = labeller.label(sentence)
        if as_json:
            record = {"words": words, "probe_properties": labels, "layers": labeller.layers}
            print(json.dumps(record | {"line": sentence.line, "model": labeller.model.name}))
        else:
            headings = [f"{name}, layer {layer}" for name, layer in labeller.layers.items()]
            columns = [[label or "" for label in column] for column in labels.values()]
            print_table(["word", *headings], zip(words, *columns, strict=True))
            print()
    if labeller.was_unsure:
        notice(MAY_LACK_NOTE)


def _output_folders(out: Path, file: Path | None, count: int) -> list[OutputFolder]:
    """Return a folder for each sentence: `out` for one, and numbered ones in it for several."""
    inputs = _files_read(file)
    if count == 1:
        return [OutputFolder(out, inputs)]
    digits = max(3, len(str(count)))
    return [OutputFolder(out / f"{number:0{digits}}", inputs) for number in range(1, count + 1)]


def _files_read(file: Path | None) -> list[os.stat_result]:
    if file is None:
        return []
    if str(file) != "-":
        return [file.stat()]
    try:
        return [os.fstat(sys.stdin.fileno())]  # the shell may have opened a file for it
    except OSError:  # standard input is no file when another program calls this command
        return []


def _check_folders(
    folders: Sequence[OutputFolder],
    sentences: Sequence["Sentence"],
    probes: "ProbeSet",
    layer: int,
    variant: str,
    formats: Collection[str],
) -> None:
    """Refuse before the first file is written, whichever sentence would replace a user's file.

    Only its analysis tells which files a sentence gives. So those whose folders hold anything of
    the user's are analysed here, and once more when they are written, which keeps memory flat.
    """
    from probing.exports.files import sentence_contents
    from probing.sentence.run import analyse_all

    if len(folders) == 1:
        return  # writing checks its own folder first
    places = [place for place, folder in enumerate(folders) if not folder.holds_only_ours()]
    results = analyse_all([sentences[place] for place in places], probes)
    for place, result in zip(places, results, strict=True):
        if not isinstance(result, Skipped):
            contents, _ = sentence_contents(result.view(layer, variant), formats)
            folders[place].check(contents)


def _print_view(view: "LayerView") -> None:
    from probing.findings.names import probe_in_prose
    from probing.sentence.notes import is_only_a_tree
    from probing.sentence.phrases import PhraseView

    analysis = view.analysis
    score = f"No {analysis.measure.title}"
    if view.score is not None:
        tally = view.outcome if analysis.unverified_reference else view.tally
        score = f"{analysis.measure.title} {view.score:.2f} ({tally})"
    if view.attachment:
        score += ", UAS {:.2f}, LAS {:.2f}".format(*view.attachment)
    print(" ".join(analysis.words))
    where = view.place if view.by_layer else "all layers"
    print(f"{score}: {analysis.probes.study}, {where}, {probe_in_prose(view.variant)}")
    if is_only_a_tree(analysis.sentence, analysis.probes.corpus):
        print(f"This tree only links words, and is no {analysis.formalism.noun}.")
    for labels in view.asked_labels:
        if labels.tally:
            print(f"{labels.title}, layer {labels.layer}: {labels.tally}")
    if isinstance(view, PhraseView):
        tables = [_phrase_columns(view)]
        if view.asked_labels:
            tables.append({"word": _numbered_words(view)} | _label_columns(view))
    else:
        tables = [_word_columns(view) | _label_columns(view)]
    for columns in tables:
        print_table(list(columns), zip(*columns.values(), strict=True))
        print()


def _numbered_words(view: "LayerView") -> list[str]:
    return [f"{place} {view.analysis.words[place]}" for place in view.analysis.places]


def _label_columns(view: "LayerView") -> dict[str, list[str]]:
    """Return a column for each property. A label that differs is followed by the reference's."""
    columns = {}
    for labels in view.asked_labels:
        cells = []
        for word in view.analysis.places:
            cell = labels.labels[word] or ""
            if word in labels.differing:
                cell += f" ({view.analysis.origin}: {labels.reference[word]})"
            elif labels.having[word] == "maybe":
                cell += " (if any)"
            cells.append(cell)
        columns[f"probe {labels.name}"] = cells
    return columns


def _phrase_columns(view: "PhraseView") -> dict[str, list[str]]:
    """Return the columns of a table with a row for each phrase of either tree."""
    trees = {"probe": view.parts}
    if view.analysis.reference:
        trees = {"reference": view.analysis.reference_phrases} | trees
    in_either = {phrase for tree in trees.values() for phrase in tree}
    phrases = sorted(in_either, key=lambda phrase: (phrase[0], -len(phrase)))
    words = view.analysis.words
    columns = {"phrase": [" ".join(words[place] for place in phrase) for phrase in phrases]}
    for who, tree in trees.items():
        columns[f"in {who}"] = ["yes" if phrase in tree else "no" for phrase in phrases]
    return columns


def _word_columns(view: "LayerView") -> dict[str, list[str]]:
    """Return the columns of a table with a row for each word, numbered from 0 as in the JSON."""
    analysis, reference = view.analysis, view.analysis.reference
    names = _numbered_words(view)
    heads: list[list[str]] = [[] for _ in names]
    probed: list[list[str]] = [[] for _ in names]
    if reference:
        root = reference.anchor_of_node.get(reference.root)
        if root is not None:
            heads[root].append("root")
        for head, dependent, label in reference.anchor_edges():
            heads[dependent].append(f"{names[head]} ({label})")
    faults = {"wrong": "wrong", "mislabelled": "mislabelled"}
    if analysis.unverified_reference:
        faults = {"wrong": "differs", "mislabelled": "label differs"}
    if view.root is not None:
        is_astray = view.verdicts.get(view.root) == "wrong"
        probed[view.root].append(f"root ({faults['wrong']})" if is_astray else "root")
    for head, dependent in view.arcs:
        verdict = view.verdicts.get(dependent, "right")
        about = ", ".join(filter(None, (view.label(dependent), faults.get(verdict))))
        probed[dependent].append(f"{names[head]} ({about})" if about else names[head])
    columns = {"word": names}
    if reference:
        columns[f"{analysis.origin} head"] = [", ".join(cell) for cell in heads]
    probe_title = "probe link" if view.root is None else "probe head"
    columns[probe_title] = [", ".join(cell) for cell in probed]
    if reference:
        columns["depth"] = [str(depth) for depth in reference.depths()]
    if view.depths is not None:
        columns["probe depth"] = [f"{depth:.2f}" for depth in view.depths]
    return columns
