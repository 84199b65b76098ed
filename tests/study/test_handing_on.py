"""What is made to be handed on holds no corpus text and no path, and still works."""

import base64
import io
import json
import re
import shutil
import zipfile

import pandas as pd
import pytest
from pypdf import PdfReader
from safetensors import safe_open
from safetensors.numpy import load_file, save_file
from streamlit.testing.v1 import AppTest

import probing
from probing import hosting
from probing.errors import ProbingError
from probing.folders import APP_ROOT
from probing.hosting import Permissions
from probing.public_names import public_name
from probing.server.archive import pack, unpack
from probing.study.compare import compare_studies
from probing.study.public import message_for_visitor
from probing.study.store import Study
from tests.study.support import ONE_PROBE, command, copy_of, home, lab, run
from tests.support import toy_conllu

pytestmark = pytest.mark.slow

__all__ = ["command", "home", "lab"]

SECRET = "s3cret"
SENTENCE = toy_conllu(1, seed=5)
PROBE = "probes/20/paper-1.safetensors"


@pytest.fixture(scope="module")
def place(lab, tmp_path_factory):
    """A model and a separate tokenizer, under a name that a shell and a URL would both quote."""
    place = tmp_path_factory.mktemp("host") / f"my, {SECRET} work"
    for name in ("tuned", "pieces"):
        shutil.copytree(lab.tuned_model, place / name)
    return place


@pytest.fixture(scope="module")
def fresh(place):
    corpus = place / "trees.conllu"
    corpus.write_text(toy_conllu(40) + f"1\tOwls\t_\t_\t_\t_\t{SECRET}\troot\t_\t_\n")
    with pytest.warns(UserWarning, match="[Ss]kipped"):
        return probing.run_study(
            corpus, place / "mine", model=place / "tuned", tokenizer=place / "pieces",
            probes=["paper"], layers=[1], sentences=20, workers=1, progress=False,
        )  # fmt: skip


@pytest.fixture(scope="module")
def released(fresh, place):
    """The study as release 4ce2290 stored it, with paths in its probe, and a run with --pairs."""
    folder = copy_of(fresh, place / "released").folder
    with safe_open(folder / PROBE, framework="np") as file:
        about = json.loads(file.metadata()["probe"])
    about |= {"model": fresh.model.name, "revision": fresh.model.revision}
    save_file(load_file(folder / PROBE), folder / PROBE, {"probe": json.dumps(about)})
    manifest = json.loads((folder / "manifest.json").read_text())
    pairs = f" --pairs '{place}/a.jsonl,{place}/b.jsonl'"
    manifest["runs"].append({"command": manifest["runs"][0]["command"] + pairs})
    assert SECRET in manifest["skipped"][0]["reason"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    return Study(folder)


def readable(name, content):
    """The file's name and bytes, with whatever is compressed or encoded in it."""
    parts = [name.encode(), content]
    parts += map(base64.b64decode, re.findall(rb'base64,([\w+/=]+)"', content))
    if name.endswith(".pdf"):
        pdf = PdfReader(io.BytesIO(content))
        parts.append(f"{dict(pdf.metadata)} {pdf.pages[0].extract_text()}".encode())
    return b"\n".join(parts)


def leaks(files):
    assert files
    return [name for name, content in files.items() if SECRET.encode() in readable(name, content)]


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize(
    ("name", "public"),
    [
        ("proj0:static:/a b/c/glove.txt", "proj0:static:.../glove.txt"),
        ("vectors:~/a/b.hdf5", "vectors:.../b.hdf5"),
        (r"C:\Users\ann\tuned", ".../tuned"),
        (r"elmo:\\server\ann\weights", "elmo:.../weights"),
        ("untrained:owner/model", "untrained:owner/model"),
        (".../run/checkpoint-5", ".../run/checkpoint-5"),
    ],
)
def test_public_names(name, public):
    assert public_name(name) == public


def test_a_probe_file_and_an_archive_hold_no_path_and_no_corpus_text(fresh, released):
    assert not leaks({PROBE: (fresh.folder / PROBE).read_bytes()})
    with zipfile.ZipFile(io.BytesIO(pack(released))) as archive:
        assert not leaks({name: archive.read(name) for name in archive.namelist()})


def test_packing_does_not_pass_a_damaged_probe_off_as_whole(released, tmp_path):
    study = copy_of(released, tmp_path / "damaged")
    content = (study.folder / PROBE).read_bytes()
    (study.folder / PROBE).write_bytes(content[:-8] + b"12345678")
    with pytest.raises(ProbingError, match="damaged or foreign probe"):
        unpack(pack(study))


def test_a_report_and_a_sentences_files_hold_neither(released, place, tmp_path):
    namesake = copy_of(released, place / "again" / "released")
    probing.Report([released, namesake]).save(tmp_path / "report", "scores,uuas-paper")
    assert not leaks(files_in(tmp_path / "report"))
    probing.probe_sentence(SENTENCE, study=released).save(
        tmp_path / "one", "svg,tex,csv,conllu,json"
    )
    assert not leaks(files_in(tmp_path / "one"))


def test_a_report_replaces_its_own_files_and_not_the_users(fresh, command, tmp_path):
    paper = tmp_path / "paper"
    paper.mkdir()
    (paper / "tables.tex").write_text("my tables")
    words = "report", fresh.folder, "--out", paper, "--only", "scores", "--formats"
    assert "tables.tex" in command(*words, "tex").refusal()
    assert files_in(paper) == {"tables.tex": b"my tables"}
    (paper / "tables.tex").unlink()
    assert [command(*words, formats).status for formats in ("tex", "tex,csv")] == [0, 0]


def test_an_opened_archive_is_whole_and_reads_its_model_wherever_that_is(released, place, tmp_path):
    opened = unpack(pack(released))
    assert opened.stored_rows.equals(released.stored_rows)
    assert set(compare_studies(released, opened)["difference"]) == {0}
    for ask in (
        probing.probe_sentence,
        lambda _, study: probing.evaluate(study, place / "trees.conllu"),
    ):
        with pytest.raises(ProbingError, match=r"where its model \.\.\./tuned is.*--model"):
            ask(SENTENCE, study=opened)
    moved = shutil.copytree(place / "tuned", tmp_path / "renamed")
    with pytest.raises(ProbingError, match="where its tokenizer pieces is"):
        probing.probe_sentence(SENTENCE, study=opened, model=moved)
    shutil.copytree(place / "pieces", tmp_path / "pieces")
    there = probing.probe_sentence(SENTENCE, study=released).to_dict()
    here = probing.probe_sentence(SENTENCE, study=opened, model=moved).to_dict()
    assert here == there | {"model": str(moved)}

    weights = load_file(moved / "model.safetensors")
    save_file({name: -array for name, array in weights.items()}, moved / "model.safetensors")
    with pytest.raises(ProbingError, match=r"fitted to \.\.\./tuned and cannot read"):
        probing.probe_sentence(SENTENCE, study=opened, model=moved)


def test_an_opened_archive_evaluates_and_resumes_with_its_model(fresh, place, command, tmp_path):
    opened, corpus = unpack(pack(fresh)), tmp_path / "other.conllu"
    corpus.write_text(toy_conllu(12, seed=9))
    model = "--model", place / "tuned"
    there = command("evaluate", fresh.folder, corpus, "--csv")
    here = command("evaluate", opened.folder, corpus, "--csv", *model)
    scores = [
        pd.read_csv(io.StringIO(each.out)).query("measure == 'uuas'") for each in (here, there)
    ]
    assert scores[0]["value"].tolist() == scores[1]["value"].tolist() != []
    assert "another checkpoint" not in here.err
    options = "--tokenizer", place / "pieces", "--out", opened.folder, "--workers", 1
    asked = "--probes", "paper", "--layers", 1, "--sentences", 20
    assert command("study", place / "trees.conllu", *model, *options, *asked).status == 0
    assert Study(opened.folder).stored_rows.equals(fresh.stored_rows)


def test_opened_checkpoints_still_make_a_training_curve(lab, tmp_path):
    opened = []
    for step in (5, 10):
        model = shutil.copytree(lab.tuned_model, tmp_path / "run" / f"checkpoint-{step}")
        opened.append(unpack(pack(run(lab.corpus, tmp_path / str(step), ONE_PROBE, model))))
    assert [pool.label for pool in probing.Report(opened).pools] == ["run, step 5", "run, step 10"]


def test_a_visitor_may_open_such_an_archive_and_is_told_no_path(released, home, monkeypatch):
    copy_of(released, home / "offered")
    visitor = Permissions(True, frozenset({"studies"}), ("offered",), True, "ann")
    monkeypatch.setattr(hosting, "_ask", lambda: visitor)
    assert probing.open_study(unpack(pack(released)).name).model.name == ".../tuned"
    message = f"{released.model.name} with {released.model.reading.tokenizer} takes 512 pieces."
    assert message_for_visitor(message) == ".../tuned with .../pieces takes 512 pieces."


def shown_to_a_visitor(page_name, **link):
    """All that the page sends to the browser, with its tables and the data of its charts."""
    script = f"""
from pathlib import Path
import streamlit as st
from pages.widgets.messages import errors_shown
pages = Path({str(APP_ROOT / "pages")!r}).glob("*.py")
with errors_shown():
    st.navigation([st.Page(page, default=page.stem == {page_name!r}) for page in pages]).run()
"""
    page = AppTest.from_string(script, default_timeout=120)
    page.query_params.update(link)
    assert not page.run().exception
    sent = [each.proto.SerializeToString() for each in page.main if getattr(each, "proto", None)]
    return b"".join(sent).replace(b"\\", b"")


def test_the_pages_of_an_offered_study_show_neither(released, home, monkeypatch):
    monkeypatch.setenv("PROBING_SHARED", "1")
    monkeypatch.setenv("PROBING_OFFER", "offered,gone")
    monkeypatch.setattr("pages.widgets.sentence.waiting.load_default_model", lambda: None)
    copy_of(released, home / "offered")
    manifest = copy_of(released, home / "gone").folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace("/tuned", "/deleted"))
    for page_name, link, expected in (
        ("your_study", {"view": "Results", "name": "offered"}, b"--pairs PAIRS"),
        ("structural_probe", {"study": "offered"}, b".../tuned"),
        ("sentence", {"study": "gone", "text": SENTENCE}, b"reads .../deleted, which is not"),
    ):
        shown = shown_to_a_visitor(page_name, **link)
        assert expected in shown
        assert SECRET.encode() not in shown, page_name
