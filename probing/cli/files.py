"""`probing check`, `parse` and `align`: a file in, text out."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from probing.cli.output import notice, notice_skipped
from probing.corpus.language import Language
from probing.corpus.properties import properties_in
from probing.corpus.reading import Reading, Skipped, decode, read_text, unpacked
from probing.errors import ProbingError, shorten

_VALUES_SHOWN = 4
_File = Annotated[Path, Argument(help="A file, or - for standard input.")]
LanguageOption = Annotated[
    str | None, Option(help="The text's ISO 639 code, such as en. Default: identified.")
]
GraphOption = Annotated[
    str | None, Option(help="The kind of graph to read, such as enhanced for CoNLL-U's DEPS.")
]


def read_input(file: Path) -> str:
    if str(file) != "-":
        return read_text(file)
    return decode(unpacked(sys.stdin.buffer.read(), "The input"), "The input")


def nothing_read(file: Path, skipped: list[Skipped]) -> ProbingError:
    why = f"Line {skipped[0].line}: {skipped[0].reason}" if skipped else "It holds no sentence."
    return ProbingError(f"Nothing could be read from {file}. {why}")


def check(
    file: Annotated[Path, Argument(help="A file, a folder as for study, or - for standard input.")],
    as_json: Annotated[bool, Option("--json", help="One JSON object.")] = False,
    graph: GraphOption = None,
) -> None:
    """Read a corpus, and say what a study would use and what it would skip. No model is loaded.

    --json prints format, graph, the counts sentences, words and edges, properties, and skipped,
    which lists each line with its reason. The counts are of the sentences that a study can use, and
    the command fails only if there is none. A sentence that is too long for a model is found only
    by the study.
    """
    from probing.formalisms import formalism_named, read_for_study, remarks_on
    from probing.study.samples import usable_part

    paths = [file]
    if file.is_dir():
        from probing.study.source import corpus_files

        paths = [path for _, path in corpus_files(file)[0]]
    whole = Reading("")
    skipped = []
    kinds_read: dict[str, None] = {}
    for path in paths:
        reading = read_for_study(read_input(path), graph)
        if reading.graphs or not whole.format:
            whole.format = reading.format
        kinds_read |= dict.fromkeys(each.kind for each in reading.graphs)
        reading = usable_part(reading)
        whole.graphs += reading.graphs
        whole.skipped += reading.skipped
        where = {"file": path.relative_to(file).as_posix()} if path != file else {}
        skipped += [where | each._asdict() for each in reading.skipped]
    kinds = ", ".join(kinds_read)
    summary = whole.summary() | {"skipped": skipped, "graph": kinds}
    if not any(formalism_named(kind).has_structure for kind in kinds_read):
        summary["edges"] = 0
    properties = properties_in(whole.graphs)
    if as_json:
        sizes = {
            name: {"words": values.total(), "values": len(values)}
            for name, values in properties.items()
        }
        print(json.dumps(summary | {"properties": sizes}, ensure_ascii=False))
    else:
        for name, value in ({"graph": kinds} | summary | {"skipped": len(skipped)}).items():
            print(f"{name}: {value}")
        for each in skipped:
            where_from = f"{each['file']}, " if "file" in each else ""
            print(f"  {where_from}line {each['line']}: {each['reason']}")
        _print_properties(properties)
    for remark in remarks_on(whole.graphs):
        notice(remark)
    if not whole.graphs:
        raise nothing_read(file, whole.skipped)


def _print_properties(properties: dict[str, Counter[str]]) -> None:
    if properties:
        print(f"properties: {len(properties)}")
    for name, values in properties.items():
        commonest = [shorten(value, 20) for value, _ in values.most_common(_VALUES_SHOWN)]
        more = len(values) - len(commonest)
        rest = f" and {more:,} more" if more else ""
        print(f"  {name}, on {values.total():,} of the words: {', '.join(commonest)}{rest}")


def parse(file: _File, language: LanguageOption = None) -> None:
    """Print CoNLL-U from the reference parser. Given CoNLL-U, it keeps the sentences and words."""
    text = read_input(file)
    chosen = Language.chosen(language)
    if not text.strip():
        raise nothing_read(file, [])
    from probing.annotate.parser.files import choose_parser, parse_file_text
    from probing.annotate.parser.reference import shipped_parser

    which, notes = choose_parser(text, chosen)
    for note in notes:
        notice(note)
    parser = shipped_parser(which)
    parsed = 0
    skipped = []
    for result in parse_file_text(text, parser.encoder(), parser, chosen):
        if isinstance(result, Skipped):
            skipped.append(result)
            notice_skipped(result)
        else:
            parsed += 1
            sys.stdout.write(result)
    if not parsed:
        raise nothing_read(file, skipped)


def align(file: _File) -> None:
    """Print a PENMAN file with ::tok and ~e.N markers added. Given alignments are kept."""
    from probing.annotate.aligner.files import align_text

    result = align_text(read_input(file))
    if not result.aligned + result.given:
        raise nothing_read(file, result.skipped)
    sys.stdout.write(result.text)
    for skipped in result.skipped:
        notice_skipped(skipped)
    notice(f"Graphs aligned: {result.aligned:,}. With alignments of their own: {result.given:,}.")
