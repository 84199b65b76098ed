"""`probing results` and `probing compare`."""

import math
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from probing.cli.output import notice, print_table
from probing.errors import ProbingError

if TYPE_CHECKING:
    from probing.study.store import Study

_Csv = Annotated[bool, Option("--csv", help="Every value, one a row, as CSV.")]


def results(
    study: Annotated[
        str | None, Argument(help="A study's folder or name. Default: the shipped ones.")
    ] = None,
    csv: _Csv = False,
) -> None:
    """Print a study's results."""
    import pandas as pd

    from probing.study.catalog import find_study, shipped_studies
    from probing.study.table import to_csv

    studies = [find_study(study)] if study is not None else shipped_studies()
    if not studies:
        raise ProbingError("This installation ships no study. Give a study's folder or name.")
    for each in studies:
        if not each.finished:
            notice(f"The study {each.name} is unfinished. Run its command again to complete it.")
    if csv:
        sys.stdout.write(to_csv(pd.concat([each.results for each in studies])))
        return
    for each in studies:
        print_summary(each)


def compare(
    first: Annotated[str, Argument(help="A study's folder or name.")],
    second: Annotated[str, Argument(help="Another study of the same corpus.")],
    csv: _Csv = False,
) -> None:
    """Print the second study minus the first by layer, with paired 95% intervals."""
    from probing.findings.verdict import verdict
    from probing.study.catalog import find_study
    from probing.study.compare import compare_studies
    from probing.study.table import to_csv

    studies = find_study(first), find_study(second)
    table = compare_studies(*studies)
    if csv:
        sys.stdout.write(to_csv(table))
    else:
        print_table(
            list(table.columns), [list(map(_cell, row)) for row in table.itertuples(index=False)]
        )
        print("", f"Did {studies[1].name} lose structure?", *verdict(*studies), sep="\n")


def print_summary(study: "Study") -> None:
    from probing.findings.mig import failed_controls
    from probing.findings.summary import summarise
    from probing.study.catalog import all_studies

    summary = summarise(study, all_studies().studies)
    print(f"{study.name}: {study.model.name} on {study.corpus.name}")
    for table in summary.tables:
        print()
        header = [str(table.index.name), *table.columns]
        print_table(header, [[str(row[0]), *map(_cell, row[1:])] for row in table.itertuples()])
    print("", *failed_controls(study), *summary.notes, "", sep="\n")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:z.3f}"
    return str(value)
