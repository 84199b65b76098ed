"""`python -m probing.annotate.aligner FILE...` scores the aligner on files that have alignments."""

import argparse
import sys

from probing.annotate.aligner.scoring import score_aligner
from probing.corpus.amr.sentence import has_alignment
from probing.corpus.formats import read_file
from probing.errors import ProbingError

_MEASURES = ("precision", "recall", "f1", "agreement", "coverage")


def report(path: str) -> str:
    reading = read_file(path)
    graphs = [
        g for g in reading.graphs if g.nodes[g.root].variable and g.words and has_alignment(g)
    ]
    if not graphs:
        raise ProbingError(
            f"{path} has no aligned AMR to score against. Give one with ~e.N markers."
        )
    left_out = len(reading.graphs) - len(graphs) + len(reading.skipped)
    lines = [
        f"{path}: {len(graphs)} graphs scored, {left_out} unaligned or unreadable",
        " " * 10 + "".join(f"{name:>11}" for name in ("nodes", "given", *_MEASURES)),
    ]
    for name, score in score_aligner(graphs).items():
        shares = "".join(f"{getattr(score, measure):11.3f}" for measure in _MEASURES)
        lines.append(f"{name:10}{score.nodes:11}{score.given:11}{shares}")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m probing.annotate.aligner", description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE")
    try:
        for path in parser.parse_args().files:
            print(report(path))
    except ProbingError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
