"""`probing results`, `probing compare` and `probing evaluate`."""

import math
import sys
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from probing.cli.output import notice, print_table
from probing.errors import ProbingError

if TYPE_CHECKING:
    import pandas as pd

    from probing.study.evaluation import Evaluation
    from probing.study.store import Study

_Csv = Annotated[bool, Option("--csv", help="Every value, one a row, as CSV.")]


def results(
    study: Annotated[
        str | None, Argument(help="A study's folder or name. Default: the shipped ones.")
    ] = None,
    csv: _Csv = False,
    intervals: Annotated[
        bool, Option("--intervals", help="With --csv: add low and high, as charts draw them.")
    ] = False,
) -> None:
    """Print a study's results."""
    import pandas as pd

    from probing.study import transfer
    from probing.study.catalog import find_study, shipped_studies
    from probing.study.intervals import with_repeat_intervals
    from probing.study.table import COLUMNS, to_csv

    if intervals and not csv:
        raise ProbingError("--intervals adds two columns to --csv. Give both.")
    by_language = study in (None, transfer.NAME) and transfer.table_path().exists()
    if study is None:
        studies = shipped_studies()
    elif by_language:
        studies = []
    else:
        studies = [find_study(study)]
    if not studies and not by_language:
        raise ProbingError("This installation ships no study. Give a study's folder or name.")
    for each in studies:
        if not each.finished:
            notice(f"The study {each.name} is unfinished. Run its command again to complete it.")
    if csv:
        tables = [_with_intervals(each) if intervals else each.results for each in studies]
        if by_language:
            tables.append(with_repeat_intervals(transfer.shipped_table()))
        table = pd.concat(tables)
        sys.stdout.write(to_csv(table if intervals else table[list(COLUMNS)]))
        return
    for each in studies:
        print_summary(each)
    if by_language:
        _print_languages(transfer.shipped_table())


def _with_intervals(study: "Study") -> "pd.DataFrame":
    from probing.study.cross_validation import with_fold_intervals
    from probing.study.intervals import with_intervals
    from probing.study.word_results import with_word_intervals

    table = with_intervals(study.results, study.sentence_scores)
    return with_word_intervals(with_fold_intervals(table, study), study)


def compare(
    first: Annotated[str, Argument(help="A study's folder or name, or a folder of its seeds.")],
    second: Annotated[str, Argument(help="Another study of the same corpus.")],
    csv: _Csv = False,
) -> None:
    """Print the second study minus the first by layer, with paired 95% intervals."""
    from probing.exports.runs import side_of
    from probing.findings.comparison import with_titles
    from probing.findings.verdict import question, verdict
    from probing.structural.words import WORDS
    from probing.study.compare import compare_studies
    from probing.study.table import to_csv

    studies = side_of(first), side_of(second)
    table = compare_studies(*studies)
    are_single = all(len(side.studies) == 1 for side in studies)
    if not are_single:
        notice("Word labels and minimal pairs are compared between single studies only.")
    if csv:
        sys.stdout.write(to_csv(table))
    else:
        by_layer = with_titles(table.dropna(subset="layer"))
        if not by_layer.empty:
            rows = by_layer.itertuples(index=False)
            print_table(list(table.columns), [list(map(_cell, row)) for row in rows])
            if (table["variant"][by_layer.index] != WORDS.variant).any():
                print("", question(*studies), *verdict(*studies), sep="\n")
        if are_single:
            _print_pair_differences(studies[0].lead, studies[1].lead)


def _print_pair_differences(first: "Study", second: "Study") -> None:
    from probing.findings.pairs import difference_by_phenomenon, differences
    from probing.study.pair_results import PairedAccuracy

    exhibit = difference_by_phenomenon(first, second)
    if not exhibit:
        return
    rows = [[title, *map(_cell, each)] for title, each in differences(first, second).items()]
    print()
    print_table(["minimal pairs", *PairedAccuracy._fields], rows)
    print("", *(finding.text for finding in exhibit.findings), exhibit.sample, sep="\n")


def evaluate(
    study: Annotated[str, Argument(help="A study's folder or name.")],
    corpus: Annotated[
        str,
        Argument(help="A file, scored whole; or a name or a folder of splits, on its test split."),
    ],
    csv: _Csv = False,
    probes: Annotated[str, Option(help="Such as near,depth. Default: all of the study's.")] = "",
    layers: Annotated[str, Option(help="Such as 0,4-8. Default: all of the study's.")] = "",
    model: Annotated[
        str | None, Option(help="Another checkpoint of the same architecture, to read instead.")
    ] = None,
    revision: Annotated[str | None, Option(help="Another revision of a hub model.")] = None,
    device: Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")] = "auto",
    allow_unknown_words: Annotated[
        bool,
        Option("--allow-unknown-words", help="Score a corpus even if the model cannot read it."),
    ] = False,
    against: Annotated[
        str | None,
        Option(help="A study of this corpus, whose own probe is compared on the same sentences."),
    ] = None,
) -> None:
    """Score a study's stored probes on another corpus, with nothing refitted."""
    from probing.study.catalog import find_study
    from probing.study.evaluation import Evaluation
    from probing.study.progress import TerminalReporter
    from probing.study.settings import parse_layers, parse_names
    from probing.study.table import to_csv

    asked = Evaluation(
        find_study(study),
        corpus,
        parse_names(probes),
        parse_layers(layers),
        model,
        revision,
        device,
        allow_unknown_words,
    )
    if against is not None:
        _print_transfer_against(asked, corpus, find_study(against), csv)
        return
    with closing(TerminalReporter()) as reporter:
        table = asked.run(reporter)
    if csv:
        sys.stdout.write(to_csv(table))
        return
    from probing.findings.evaluation import evaluation_tables, introduce_evaluation

    print(*introduce_evaluation(asked.study, table), sep="\n")
    for each in evaluation_tables(asked.study, table):
        print()
        print_table(list(each.columns), each.to_numpy().tolist())


def _print_transfer_against(asked: "Evaluation", corpus: str, own: "Study", csv: bool) -> None:
    from probing.exports.transfer_or_training import TransferComparison
    from probing.study.progress import TerminalReporter
    from probing.study.table import to_csv
    from probing.study.transfer_or_training import compare_transfer

    if asked.layers or asked.model or asked.revision or len(asked.probes) > 1:
        raise ProbingError(
            "--against compares one probe, on its own model and at its best layer on dev. Leave "
            "out --layers, --model and --revision, and give --probes one name at most."
        )
    probe = asked.probes[0] if asked.probes else None
    with closing(TerminalReporter()) as reporter:
        result = compare_transfer(
            asked.study, own, corpus, reporter, probe, asked.device, asked.allow_unknown_words
        )
    comparison = TransferComparison(result)
    if csv:
        sys.stdout.write(to_csv(comparison.rows))
        return
    cells = comparison.table().cells
    print(comparison.verdict, "", sep="\n")
    print_table(list(cells.columns), cells.to_numpy().tolist())
    print("", "In brackets are 95% intervals.", *comparison.notes, sep="\n")


def _print_languages(table: "pd.DataFrame") -> None:
    from probing.findings.languages import LanguageResults
    from probing.study.transfer import NAME

    results = LanguageResults(table)
    print(f"{NAME}: {results.model} on each language", "", sep="\n")
    own = results.own_table()
    print_table(list(own.columns), own.to_numpy().tolist())
    print("", results.own_caption(), *(text for text, _ in results.matrix().findings), sep="\n")


def print_summary(study: "Study") -> None:
    from probing.findings.mig import failed_controls
    from probing.findings.pairs import pair_notes, pair_table
    from probing.findings.summary import summarise, would_gain_from_folds
    from probing.findings.use import use_notes
    from probing.findings.word_tables import printed_tables
    from probing.study.catalog import all_studies

    summary = summarise(study, all_studies().studies)
    print(f"{study.name}: {study.model.name} on {study.corpus.name}")
    for table in (*summary.tables, pair_table(study)):
        if table.empty:
            continue
        print()
        # A probe's or recipe's title stands under its heading, which keeps the table narrow.
        headings = [column.removesuffix(")").partition(" (") for column in table.columns]
        header = [str(table.index.name), *(heading for heading, _, _ in headings)]
        titles = ["", *(title.removesuffix(" probe") for _, _, title in headings)]
        rows = [[str(row[0]), *map(_cell, row[1:])] for row in table.itertuples()]
        print_table(header, [titles, *rows] if any(titles) else rows)
    for heading, table in printed_tables(study):
        print("", heading, sep="\n")
        print_table(list(table.columns), table.to_numpy().tolist())
    notes = [*failed_controls(study), *summary.notes, *use_notes(study), *pair_notes(study)]
    if would_gain_from_folds(study):
        notes.append("To cross-validate, run the study's command again with --folds 5.")
    print("", *notes, "", sep="\n")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:z.3f}"
    return str(value)
