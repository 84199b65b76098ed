"""Gather what a Hugging Face Space needs to build the image, in a folder to upload."""

import argparse
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# A Space reads its settings from the top of its README. The project's own shows images from docs/.
_README = """\
---
title: Parsescope
sdk: docker
app_port: 8501
---

Parsescope shows what language models know of linguistic structure.
"""


def files_of_image(root: Path) -> list[Path]:
    """Return the files that `.dockerignore` lets into the image, which it lists after a `!`."""
    rules = (root / ".dockerignore").read_text(encoding="utf-8").split()
    allowed = [root / rule.removeprefix("!") for rule in rules if rule.startswith("!")]
    paths = [path for top in allowed for path in (top, *top.rglob("*"))]
    files = [path.relative_to(root) for path in paths if path.is_file()]
    return [file for file in files if "__pycache__" not in file.parts]


def gather(folder: Path, root: Path = ROOT) -> None:
    for file in (Path("Dockerfile"), Path(".dockerignore"), *files_of_image(root)):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(root / file, folder / file)
    (folder / "README.md").write_text(_README, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="A folder that does not exist yet.")
    folder = parser.parse_args().folder
    if folder.exists():
        parser.error(f"{folder} exists. Name a new folder, so that nothing else is uploaded.")
    gather(folder)
    print(f"Now run: hf upload OWNER/SPACE {folder} . --repo-type space")
