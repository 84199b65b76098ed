"""The `probing` command. Results go to standard output; progress and notices to standard error.

Each command imports the engine only when it runs, so `--help` and `check` answer at once.
"""

import io
import os
import sys
from typing import Annotated

import typer

from probing.cli import (
    app,
    cache,
    files,
    lessons,
    report,
    results,
    rewire,
    sentence,
    stimuli,
    study,
    surprisal,
)
from probing.cli.output import notice
from probing.cli.repeats import Command
from probing.errors import ProbingError

commands = typer.Typer(
    help="See what language models know of linguistic structure.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
commands.command(
    cls=Command, context_settings={"allow_extra_args": True, "ignore_unknown_options": True}
)(app.app)
for command in (
    lessons.lessons,
    files.check,
    sentence.sentence,
    surprisal.surprisal,
    stimuli.stimuli,
    rewire.rewire,
    files.parse,
    files.align,
    study.study,
    results.results,
    report.report,
    results.compare,
    results.evaluate,
    study.transfer,
    cache.cache,
):
    commands.command(cls=Command)(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"Parsescope {version('parsescope')}")
        raise typer.Exit


@commands.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        commands(prog_name="probing")
    except ProbingError as error:
        notice(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        where = f" ({error.filename})" if error.filename else ""
        notice(
            f"Error: {error.strerror or error}{where}. Mend that and run the same command again."
        )
        # Python would otherwise fail again at exit, flushing to a full disk or a closed pipe.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
