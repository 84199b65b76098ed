"""Write `fixtures-4ce2290/` with the code of that release.

    python -m tests.release.make_fixtures_4ce2290 CHECKOUT

The files stand for what users have on their disks, so a test that fails on them is mended in the
product, never by writing them again.
"""

import json
import os
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from tests.release.make_fixtures import MODEL, command

FIXTURES = Path(__file__).resolve().parent / "fixtures-4ce2290"
# What follows `probing study`, less the model and the folder.
STUDIES = {
    "newer": "trees.conllu --probes near,labelled,depth,mig,mig_share,mil,use --pairs pairs.jsonl "
    "--layers 1 --repeats 1 --rank 16 --step 500",
    "phrases": "phrases.mrg --probes near,depth --layers 1 --rank 16 --pooling first --seed 2",
    "copies": "copies.conllu --probes paper,depth,mig --layers 1 --repeats 1 --rank 16",
}
_NOUNS = ("owl", "cat", "dog", "king", "bird", "girl", "horse", "boy")
_ADJECTIVES = ("small", "old", "quiet", "clever")
_VERBS = ("saw", "followed", "painted", "found")


def toy_brackets(count: int) -> str:
    """Return phrase trees that are made by rule, one a line."""
    rng = random.Random(0)

    def noun_phrase() -> str:
        adjectives = "".join(f"(JJ {word}) " for word in rng.sample(_ADJECTIVES, rng.randrange(3)))
        return f"(NP (DT the) {adjectives}(NN {rng.choice(_NOUNS)}))"

    return "".join(
        f"(S {noun_phrase()} (VP (VBD {rng.choice(_VERBS)}) {noun_phrase()}) (. .))\n"
        for _ in range(count)
    )


def toy_pairs() -> str:
    """Return two suites of minimal pairs. Only one says whether a prefix decides its pairs."""
    lines = []
    for noun in _NOUNS:
        pair = {"sentence_good": f"The {noun} was old.", "sentence_bad": f"The {noun} were old."}
        lines.append(pair | {"UID": "verbs", "one_prefix_method": True})
        lines.append({"sentence_good": f"This {noun} ran.", "sentence_bad": f"These {noun} ran."})
    return "".join(json.dumps(line) + "\n" for line in lines)


def documents_with_copies(conllu: str) -> str:
    """Return documents of five sentences, in which the first half of the sentences come twice."""
    sentences = conllu.strip().split("\n\n")
    copies = [sentence.replace("toy-", "copy-") for sentence in sentences[: len(sentences) // 2]]
    text = ""
    for place, sentence in enumerate(sentences + copies):
        if place % 5 == 0:
            text += f"# newdoc id = document-{place // 5}\n"
        text += sentence + "\n\n"
    return text


def write_all(root: Path) -> None:
    from probing.server.archive import pack
    from probing.server.jobs import start_job
    from probing.server.uploads import Upload
    from probing.study.settings import Settings
    from probing.study.store import Study
    from tests.support import toy_conllu

    (root / "trees.conllu").write_text(toy_conllu(40, seed=1))
    (root / "copies.conllu").write_text(documents_with_copies(toy_conllu(40, seed=2)))
    (root / "phrases.mrg").write_text(toy_brackets(30))
    (root / "pairs.jsonl").write_text(toy_pairs())
    (root / "printed").mkdir()
    for name, options in STUDIES.items():
        command("study", *options.split(), "--model", MODEL, "--workers", "1", "--out", name)
        (root / "printed" / f"{name}.csv").write_bytes(command("results", name, "--csv"))
    (root / "phrases.zip").write_bytes(pack(Study(root / "phrases")))
    shutil.rmtree(root / "phrases")

    # A job that is cancelled between its probe and its MIG.
    upload = Upload("trees.conllu", (root / "trees.conllu").read_bytes())
    settings = Settings(probes=("labelled", "mig"), layers=(1,), rank=16)
    job = start_job("stopped", [upload], MODEL, settings)
    table = job.study_folder / "results.csv"
    while not (table.exists() and "split=dev" in table.read_text()):
        assert job.status().state == "running", job.status()
        time.sleep(0.005)
    job.cancel()
    assert job.status().state == "stopped"

    # A link holds a whole path. The tests put their own folder in place of ROOT.
    for link in (root / "studies" / ".links").iterdir():
        if json.loads(link.read_text())["folder"] == str(root / "newer"):
            (root / "link.json").write_text(link.read_text().replace(str(root), "ROOT"))
    shutil.rmtree(root / "studies" / ".links")


if __name__ == "__main__":
    checkout = str(Path(sys.argv[1]).resolve())
    sys.path.insert(0, checkout)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        os.environ["PYTHONPATH"] = checkout
        os.environ["PROBING_CACHE"] = str(root / "cache")
        os.environ["PROBING_STUDIES"] = str(root / "studies")
        os.chdir(root)
        write_all(root)
        shutil.rmtree(FIXTURES, ignore_errors=True)
        shutil.copytree(root, FIXTURES, ignore=shutil.ignore_patterns(".lock", "*.partial"))
