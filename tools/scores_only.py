"""Delete the probes of one sample, and keep their scores: python -m tools.scores_only STUDY SIZE"""

import shutil
import sys
from pathlib import Path

from probing.study.store import Study
from probing.study.writer import write_manifest


def keep_scores_only(folder: Path, sentences: int) -> None:
    study = Study(folder)
    sizes = sorted({*study.scores_only, sentences})
    write_manifest(folder, study.manifest | {"scores_only": sizes})
    probes = folder / "probes" / str(sentences)
    if probes.exists():
        shutil.rmtree(probes)


if __name__ == "__main__":
    keep_scores_only(Path(sys.argv[1]), int(sys.argv[2]))
