"""`probing lessons`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from probing.cli.output import notice


def lessons(
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write.")],
    server: Annotated[
        str, Option(metavar="URL", help='A running dashboard, for the buttons of "Your turn".')
    ] = "",
) -> None:
    """Write the lessons as a site that needs no server and no network."""
    from probing.lessons.site import INDEX, write_site
    from probing.storage import absolute, size_text

    files = write_site(absolute(out), server)
    size = size_text(sum(file.stat().st_size for file in files))
    notice(f"Wrote {size}. Open the page below, or copy its whole folder to a web host.")
    print(absolute(out) / INDEX)
