"""`probing cache`."""

from typing import Annotated

from typer import Option

from probing.cli.output import notice, print_table
from probing.encoders.reading import ReadingOptions
from probing.errors import ProbingError, shorten


def cache(
    clear: Annotated[
        bool, Option("--clear", help="Delete the vectors. Studies keep their results.")
    ] = False,
    model: Annotated[list[str] | None, Option(help="Only this model's vectors.")] = None,
) -> None:
    """List or clear the word vectors kept on disk."""
    from probing.encoders.cache import cached_models
    from probing.encoders.names import full_name
    from probing.folders import cache_folder
    from probing.storage import size_text

    models = cached_models()
    for name in model or ():
        if full_name(name) not in {each.name for each in models}:
            raise ProbingError(
                f"No vectors of {shorten(name, 100)} are cached. `probing cache` lists them."
            )
    if model:
        models = [each for each in models if each.name in map(full_name, model)]
    total = size_text(sum(each.bytes for each in models))
    if clear:
        for each in models:
            each.clear()
        notice(f"Cleared {total} from {cache_folder()}.")
        return
    rows = [
        (
            each.name,
            f"{each.revision[:8]} {ReadingOptions.of(each.revision).describe()}".strip(),
            size_text(each.bytes),
        )
        for each in models
    ]
    print_table(("model", "revision", "size"), rows)
    notice(f"{total} in {cache_folder()}. PROBING_CACHE names another folder.")
