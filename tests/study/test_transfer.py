"""The table of languages, made from two toy ones."""

import hashlib
import io
from dataclasses import replace

import pandas as pd
import pytest

from probing.corpus.conll import write_conllu
from probing.corpus.named import NAMED_CORPORA, NamedCorpus, RemoteFile
from probing.errors import ProbingError
from probing.study import transfer
from probing.study.evaluation import Evaluation
from probing.study.run import Hardware
from probing.study.settings import Settings
from probing.study.store import Study
from probing.study.table import COLUMNS, select
from probing.study.transfer_run import Transfer
from tests.study.support import Recorder, run
from tests.support import toy_graphs

SPLITS = (("train", 0, 20), ("dev", 20, 24), ("test", 24, 32))
NUMBERS = ["layer", "value"]


@pytest.fixture
def twins(tmp_path, monkeypatch):
    """A named corpus of two parts. The second spells the first's words backwards."""
    monkeypatch.setenv("PROBING_DATA", str(tmp_path))
    (tmp_path / "twins").mkdir()
    files = []
    for code, step in (("en", 1), ("fi", -1)):
        graphs = [replace(g, words=tuple(w[::step] for w in g.words)) for g in toy_graphs(32)]
        content = "".join(map(write_conllu, graphs)).encode()
        (tmp_path / "twins" / f"{code}.conllu").write_bytes(content)
        files.append(RemoteFile("all", f"{code}.conllu", hashlib.sha256(content).hexdigest()))
        part = NamedCorpus("", (files[-1],), code, SPLITS, part_of="twins")
        monkeypatch.setitem(NAMED_CORPORA, f"twins-{code}", part)
    monkeypatch.setitem(NAMED_CORPORA, "twins", NamedCorpus("", tuple(files), "mul", SPLITS * 2))


def test_each_cell_is_what_evaluate_gives(twins, tmp_path, command, monkeypatch):
    monkeypatch.setattr("probing.structural.fit._LEAST_STEPS", 100)
    joint = run("twins", tmp_path / "joint", Settings(probes=("near",), layers=(1, 2)))
    made = Transfer(joint, tmp_path / "work", 1, Hardware("cpu", 1), Recorder()).table()
    transfer.write_table(made, transfer.table_path())
    table = transfer.shipped_table()
    assert select(table, "chosen_layer")["value"].item() == joint.best_layer("near")

    work = {path.name: Study(path) for path in (tmp_path / "work").glob("twins*")}
    sources = {
        "": work["twins-fi"],
        "trained_on=twins-en": work["twins-en"],
        "trained_on=all": joint,
        "trained_on=others": work["twins-without-fi"],
    }
    for setting, study in sources.items():
        direct = Evaluation(study, "twins-fi", ["near"], device="cpu").run(Recorder())
        cells = select(table, "uuas", variant="near", corpus="twins-fi", setting=setting)
        assert cells[NUMBERS].to_numpy(float) == pytest.approx(
            select(direct, "uuas", variant="near")[NUMBERS].to_numpy(float), abs=1e-5
        )
        assert cells.eval("low < value < high").all()
    assert work["twins-without-fi"].corpus.fingerprint == work["twins-en"].corpus.fingerprint
    assert select(table, "mig", corpus="twins-fi")["layer"].item() == joint.best_layer("near")

    printed = pd.read_csv(io.StringIO(command("results", "--csv").out))
    assert (tuple(printed), len(printed)) == (COLUMNS, len(made))
    assert "Finnish" in command("results", transfer.NAME).out


def test_a_damaged_table_is_refused():
    transfer.table_path().parent.mkdir()
    transfer.table_path().write_bytes(b"\x1f\x8b cut")
    with pytest.raises(ProbingError, match="Install Parsescope again"):
        transfer.shipped_table()
