"""`probing stimuli`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from probing.cli.files import LanguageOption, read_input
from probing.cli.output import notice
from probing.collector import collect_seldom
from probing.corpus.language import Language
from probing.errors import ProbingError

_MODEL_HELP = "A decoder or a masked model: a name or a folder. Default: the study's, or GPT-2."
_WORDS_HELP = (
    "In place of [marks]: a column that holds a region's words, or the number of a word. Words "
    "are counted between spaces, from 0. Repeat it for each region."
)
_CONTRAST_HELP = "Two conditions to compare, as FIRST-SECOND. Repeat it for more."
_STUDY_HELP = "The study whose probe gives the distance between two regions. Default: the model's."


def stimuli(
    file: Annotated[
        Path, Argument(help="A CSV or TSV with item, condition and sentence, or - for stdin.")
    ],
    model: Annotated[str | None, Option(help=_MODEL_HELP)] = None,
    words: Annotated[list[str] | None, Option(metavar="COLUMN", help=_WORDS_HELP)] = None,
    contrast: Annotated[list[str] | None, Option(help=_CONTRAST_HELP)] = None,
    study: Annotated[str | None, Option(help=_STUDY_HELP)] = None,
    as_csv: Annotated[bool, Option("--csv", help="Tidy rows, with one value in each.")] = False,
    summary_csv: Annotated[
        bool, Option("--summary-csv", help="The differences between conditions, unrounded.")
    ] = False,
    figure: Annotated[
        Path | None, Option(help="Save the chart of surprisal, as .pdf, .svg, .png or .html.")
    ] = None,
    language: LanguageOption = None,
    device: Annotated[str, Option(help="auto, cpu, cuda or mps.")] = "auto",
) -> None:
    """Compare conditions over a table of items, whose critical words are marked as [word]."""
    if as_csv and summary_csv:
        raise ProbingError("Give --csv or --summary-csv, and not both.")
    collect_seldom()
    from probing.behaviour.stimuli_table import read_stimuli, sheet_of_text

    sheet = sheet_of_text(read_input(file), "The input" if str(file) == "-" else file.name)
    table = read_stimuli(sheet, words or (), Language.chosen(language))

    from tqdm import tqdm

    from probing.exports.results import PICTURES
    from probing.exports.stimuli import StimuliResult
    from probing.findings.stimuli import words_taken
    from probing.sentence.experiments import run_experiment
    from probing.study.catalog import find_study
    from probing.study.table import to_csv

    if figure and figure.suffix[1:].lower() not in PICTURES:
        raise ProbingError(f"End the name of --figure with one of: .{', .'.join(PICTURES)}.")
    with tqdm(total=len(table.rows), unit=" sentences", leave=False, disable=None) as bar:
        experiment = run_experiment(
            table,
            model,
            study=find_study(study) if study else None,
            contrasts=contrast or (),
            device=device,
            on_progress=lambda done: bar.update(done - bar.n),
        )
    result = StimuliResult(experiment)
    for note in result.notes:
        notice(note)
    if as_csv or summary_csv:
        for line in words_taken(experiment):
            notice(line)
        print(to_csv(result.table if as_csv else result.summary), end="")
    else:
        print(result)
    if figure:
        notice(f"Saved {result.figure().save(figure)}")
