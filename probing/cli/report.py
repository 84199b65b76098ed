"""`probing report`."""

import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from probing.cli.output import notice
from probing.errors import ProbingError


def report(
    studies: Annotated[
        list[str],
        Argument(
            help="Studies' folders or names, or a folder of studies. As NAME=STUDY, those of one "
            "NAME make one series."
        ),
    ],
    out: Annotated[Path, Option(help="The folder for index.html and the files.")],
    only: Annotated[str, Option(help="Starts of results' names, such as scores,uuas,mig.")] = "",
    formats: Annotated[str, Option(help="Of svg, png, pdf, html, csv, tex. Default: all.")] = "",
) -> None:
    """Write studies' figures and tables, with their intervals, for a paper."""
    from probing.exports.report import Report

    named: dict[str, list[str]] = {}
    for given in studies:
        name, _, study = given.partition("=")
        is_named = study and not os.path.exists(given)  # noqa: PTH110
        named.setdefault(name if is_named else "", []).append(study if is_named else given)
    if "" in named and len(named) > 1:
        raise ProbingError(f"{named[''][0]} has no name. Give NAME=STUDY for all, or for none.")
    index, *files = Report(named.get("") or named).save(out, only, formats)
    notice(f"Wrote {len(files):,} files beside:")
    print(index)
