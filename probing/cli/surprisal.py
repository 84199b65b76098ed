"""`probing surprisal`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from probing.cli.files import LanguageOption, nothing_read, read_input
from probing.cli.output import notice, notice_skipped, print_table
from probing.collector import collect_seldom
from probing.corpus.language import Language
from probing.corpus.reading import Skipped
from probing.encoders.names import DEFAULT_DECODER
from probing.errors import ProbingError

if TYPE_CHECKING:
    from probing.behaviour.surprisal import Surprisal


def surprisal(
    text: Annotated[str | None, Argument(help="Plain text. Each sentence is read alone.")] = None,
    file: Annotated[Path | None, Option(help="The same from a file, or - for stdin.")] = None,
    model: Annotated[
        str, Option(help="A decoder, or a masked model for pseudo-surprisal: a name or a folder.")
    ] = DEFAULT_DECODER,
    as_json: Annotated[bool, Option("--json", help="One JSON object a sentence.")] = False,
    as_csv: Annotated[bool, Option("--csv", help="One row a word.")] = False,
    language: LanguageOption = None,
    device: Annotated[str, Option(help="auto, cpu, cuda or mps.")] = "auto",
) -> None:
    """Say how many bits each word surprises a model by."""
    if (text is None) == (file is None):
        raise ProbingError('Give either a text or --file, as in: probing surprisal "Owls hunt."')
    if as_json and as_csv:
        raise ProbingError("Give --json or --csv, and not both.")
    collect_seldom()
    from probing.annotate.parser.words import check_typed_length
    from probing.exports.surprisals import word_table
    from probing.sentence.surprised import score_sentences, sentences_of_text
    from probing.study.table import to_csv

    check_typed_length(text or "")
    given = read_input(file) if file else text or ""
    sentences = sentences_of_text(given, Language.chosen(language))
    refused: list[Skipped] = []
    for_table = []
    noted = set()
    for result in score_sentences(sentences, model, device=device):
        if isinstance(result, Skipped):
            refused.append(result)
            if len(sentences) > 1:
                notice_skipped(result)
            continue
        for note in result.notes:
            if note not in noted:
                noted.add(note)
                notice(note)
        if as_csv:
            for_table.append(result)
        elif as_json:
            print(json.dumps(result.to_dict()))
        else:
            _print_words(result)
    if len(refused) == len(sentences):
        raise nothing_read(file or Path("the text"), refused)
    if as_csv:
        print(to_csv(word_table(for_table)), end="")


def _print_words(result: "Surprisal") -> None:
    print(result.text)
    rows = [(word, f"{bits:.2f}") for word, bits in zip(result.words, result.bits, strict=True)]
    print_table(["word", "bits"], rows)
    print(f"{result.title} in all: {result.total:.2f} bits")
    print()
