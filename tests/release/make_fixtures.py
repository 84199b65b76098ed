"""Write `fixtures/` with the code of a release: python tests/release/make_fixtures.py CHECKOUT

The committed ones are from commit 67cdb6f. They stand for what users have on their disks, so a test
that fails on them is mended in the product, never by writing them again.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FIXTURES = Path(__file__).resolve().parent / "fixtures"
MODEL = "google/bert_uncased_L-2_H-128_A-2"
_OTHER_RECIPES = (
    "--probes mig,mil,reliability --recipes paper,deepwalk+contrastive,offsets+additive"
)
# What follows `probing study`, less the model and the folder.
STUDIES = {
    "trees": "trees.conllu --probes paper,near,depth,diagnostics,mig,mil,reliability "
    "--recipes relative --layers 0,1 --repeats 1",
    "graphs": "graphs.amr --probes paper,depth,mig,mil --recipes relative --layers 1 --repeats 2 "
    "--seed 3 --sentences 20 --mi-sentences 24 --relations arg,op",
    "trees-recipes": f"trees.conllu {_OTHER_RECIPES} --layers 1 --repeats 1",
    "graphs-recipes": f"graphs.amr {_OTHER_RECIPES} --layers 1 --repeats 1",
}
# The first is left to the aligner, and the second brings its alignments.
_AMRS = (
    "# ::snt The {0} {1} does not want to {2} the {3}.\n"
    "(w / want-01 :polarity - :ARG0 (a / {1} :mod (m / {0})) "
    ":ARG1 (v / {2}-01 :ARG0 a :ARG1 (b / {3})))",
    "# ::tok {0} {1}s and {3}s {2} Maria .\n"
    "(v / {2}-01~e.4 :ARG0 (c / and~e.2 :op1 (a / {1}~e.1 :mod (m / {0}~e.0)) :op2 (b / {3}~e.3)) "
    ':ARG1 (p / person :name (n / name :op1 "Maria"~e.5)))',
)
_SLOTS = (
    ("small", "old", "quiet", "clever"),
    ("owl", "cat", "dog", "king"),
    ("see", "follow", "paint", "find"),
    ("bird", "girl", "horse", "boy"),
)


def toy_amrs(count):
    rng = random.Random(0)
    return "".join(
        f"# ::id toy-{n}\n{_AMRS[n % 2].format(*map(rng.choice, _SLOTS))}\n\n" for n in range(count)
    )


def command(*words):
    done = subprocess.run(
        [sys.executable, "-m", "probing", *words], check=True, stdout=subprocess.PIPE
    )
    return done.stdout


def write_all(root):
    from probing.study.archive import pack
    from probing.study.jobs import start_job
    from probing.study.settings import Settings
    from probing.study.store import Study
    from probing.study.uploads import Upload
    from tests.support import toy_conllu

    (root / "trees.conllu").write_text(toy_conllu(40))
    (root / "graphs.amr").write_text(toy_amrs(26))
    (root / "printed").mkdir()
    for name, options in STUDIES.items():
        folder = f"recipes/{name}" if "recipes" in name else name
        command("study", *options.split(), "--model", MODEL, "--workers", "1", "--out", folder)
        (root / "printed" / f"{name}.csv").write_bytes(command("results", folder, "--csv"))
    (root / "graphs.zip").write_bytes(pack(Study(root / "graphs")))
    shutil.rmtree(root / "graphs")

    # A job that is cancelled between its probe and its MIG.
    upload = Upload("trees.conllu", (root / "trees.conllu").read_bytes())
    job = start_job("stopped", [upload], MODEL, Settings(probes=("paper", "mig"), layers=(2,)))
    table = job.study_folder / "results.csv"
    while not (table.exists() and "split=dev" in table.read_text()):
        assert job.status().state == "running", job.status()
        time.sleep(0.005)
    job.cancel()
    assert job.status().state == "stopped"

    # A link holds a whole path. The tests put their own folder in place of ROOT.
    for link in list((root / "studies" / ".links").iterdir()):
        if json.loads(link.read_text())["folder"] == str(root / "trees"):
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
