import json
from urllib.parse import parse_qsl

import pytest
from streamlit.testing.v1 import AppTest

from pages.widgets.treebank import preview, sources
from probing.encoders import pool
from probing.errors import ProbingError
from probing.sentence import run
from tests.pages.support import assert_defaults_are_values
from tests.pages.test_sentence import link, said
from tests.sentence_support import AMR, CONLLU
from tests.support import toy_conllu
from tests.treebank.support import TEST, TRAIN, conllu, sampled  # noqa: F401

pytestmark = pytest.mark.usefixtures("sampled")

SCRIPT = """
import streamlit as st
from probing.folders import APP_ROOT
st.navigation([st.Page(APP_ROOT / "pages" / name) for name in ("treebank.py", "sentence.py")]).run()
"""


@pytest.fixture
def no_model(monkeypatch):
    """Every load fails, as with no network and an empty cache. It gives the attempts."""
    attempts = []

    def fail(loading, warm_up):
        attempts.append(loading.card.name)
        raise ProbingError("There is no network.")

    monkeypatch.setattr(pool.Loading, "_load", fail)
    monkeypatch.setattr(run.MODELS, "_held", {})
    return attempts


def visit(**link):
    page = AppTest.from_string(SCRIPT, default_timeout=120)
    page.query_params.update(link)
    return rerun(page)


def rerun(page_or_widget):
    page = page_or_widget.run()
    assert not page.exception
    return page


def upload(text, name="mine.conllu", **link):
    return rerun(visit(bank="upload", **link).file_uploader[0].upload(name, text.encode()))


def component(page, name):
    found = [one for one in page.get("bidi_component") if one.proto.component_name == name]
    return json.loads(found[0].proto.json) if found else None


def rows(page):
    return component(page, "treebank_rows")["rows"]


def pictures(page):
    return "".join(component(page, "sentence_pictures")["pictures"])


def test_it_opens_on_stored_scores_and_the_gold_tree_with_no_model(corpora, no_model):
    page = visit()
    assert "16,622 sentences. UUAS" in said(page.markdown)
    assert {(row["split"], row["uuas"]) for row in rows(page)[:5]} == {("Test", 1)}
    assert "Gold tree" in pictures(page)
    assert "need BERT-base. There is no network." in said(page.warning)
    page = rerun(page.selectbox("treebank_split").select("Training"))
    assert {(row["split"], row["seen"]) for row in rows(page)} == {("Training", True)}
    assert "flattering" in said(page.markdown)
    assert len(no_model) == 1
    rerun(page.button("treebank_retry").click())
    assert len(no_model) == 2


def test_a_missing_corpus_is_downloaded_only_by_its_button(tmp_path, monkeypatch):
    asked = []

    def fetch(name, progress):
        asked.append(name)
        raise ProbingError("Could not download it.")

    monkeypatch.setenv("PROBING_DATA", str(tmp_path))
    monkeypatch.setattr(sources, "fetch_files", fetch)
    page = visit(bank="ud-ewt")
    assert "18 MB" in said(page.info)
    assert "CC BY-SA 4.0" in said(page.info)
    assert page.get("plotly_chart")
    assert not asked
    page = rerun(page.button("treebank_download").click())
    assert (asked, said(page.error)) == (["ud-ewt"], "Could not download it.")
    monkeypatch.setenv("PROBING_SHARED", "1")
    page = visit(bank="ud-ewt")
    assert not page.button
    assert "cannot download" in said(page.caption)


def test_a_downloaded_corpus_opens_at_once(corpora, tmp_path, monkeypatch, no_model):
    def fetch(name, progress):
        progress("a file", 5, 10)
        (tmp_path / name).symlink_to(corpora / name)

    monkeypatch.setenv("PROBING_DATA", str(tmp_path))
    monkeypatch.setattr(sources, "fetch_files", fetch)
    page = rerun(visit(bank="bio-amr", split="test").button("treebank_download").click())
    assert "100 of 1,000 sentences match. UUAS" in said(page.markdown)


def test_the_link_holds_the_search_and_the_selection():
    given = {"q": "the", "with": "amod", "min_words": "7", "sort": "longest", "layer": "1"}
    page = upload(conllu(TEST), **given)
    assert link(page) == given | {"bank": "upload"}
    listed = rows(page)
    assert 1 < len(listed) < len(TEST)
    assert f"{len(listed)} of 20 sentences match" in said(page.markdown)
    page = upload(conllu(TEST), **given, row=str(listed[-1]["number"]))
    assert component(page, "treebank_rows")["chosen"] == listed[-1]["number"]
    assert f"finds {listed[-1]['detail']} edges" in said(page.caption)
    assert "Probe, layer 1" in pictures(page)
    page = rerun(page.text_input("treebank_words").input("nothing"))
    assert "No sentence matches" in said(page.info)
    assert link(page) == given | {"bank": "upload", "q": "nothing"}


def test_a_browser_that_missed_the_first_run_still_gets_the_links_values(corpora, no_model):
    page = visit(bank="bio-amr", q="the", split="training", sort="corpus", row="900")
    in_popovers = {f"treebank_{name}" for name in ("study", "variant", "layer")}
    assert_defaults_are_values(page, sent_on_every_run=in_popovers)


def test_a_link_that_makes_no_sense_shows_the_defaults():
    nonsense = dict.fromkeys(("study", "variant", "sort", "split", "max_words"), "<b>")
    page = upload(conllu(TEST), **nonsense, layer="99", row="99")
    assert "'row=99'" in said(page.toast)
    assert link(page) == {"bank": "upload"}
    assert len(rows(page)) == 20


def test_scoring_on_request_sorts_the_bank_and_counts_what_it_refused():
    page = upload(conllu(TRAIN), sort="lowest")
    assert {row["detail"] for row in rows(page)} == {"not scored"}
    assert "word pieces" in said(page.error)
    page = rerun(page.button("treebank_score").click())
    ranked = [row["uuas"] for row in rows(page) if row["uuas"] is not None and row["length"] > 6]
    assert ranked == sorted(ranked)
    assert len(set(ranked)) > 1
    assert [row["detail"] for row in rows(page)[-8:]] == ["cannot be scored"] * 8
    assert "mine.conllu, line 1: the sentence has" in said(page.text)
    assert "training sentences (Next-word chain" in said(page.markdown)
    assert "treebank_score" not in [button.key for button in page.button]


def test_an_upload_is_its_visitors_alone_and_its_faults_are_told():
    page = upload(CONLLU + CONLLU.replace("\t0\t", "\t9\t"), study="sampled")
    assert "1 read, 1 skipped" in said(page.caption)
    assert "line 7: word 2 ('hunt') has the head '9'" in said(page.text)
    assert [row["split"] for row in rows(page)] == ["New"]
    assert component(visit(**link(page)), "treebank_rows") is None
    page = rerun(page.button("treebank_close").click())
    page = rerun(page.file_uploader[0].upload("notes.txt", b"Owls hunt."))
    assert "Nothing could be read from notes.txt. Line 1" in said(page.error)


def test_a_shared_server_scores_in_smaller_portions(monkeypatch, no_model):
    assert upload(toy_conllu(60)).button("treebank_score").label == "Score 60"
    monkeypatch.setenv("PROBING_SHARED", "1")
    assert upload(toy_conllu(60)).button("treebank_score").label == "Score 50"


def test_an_unaligned_amr_is_aligned_and_said_to_be(no_model):
    page = upload(AMR + "\n(s / sleep-01)\n", "mine.amr")
    assert "1 came unaligned" in said(page.caption)
    assert "want-01" in pictures(page)
    assert rows(page)[1]["words"] == ["(a graph with no sentence)"]


@pytest.mark.parametrize("longest_typed", [20_000, 100])
def test_a_sentence_too_long_for_a_link_still_opens(monkeypatch, longest_typed):
    monkeypatch.setattr(preview, "MAX_TYPED_CHARACTERS", longest_typed)
    text = "".join(f"{n + 1}\tcafé{n}\t_\tNOUN\t_\t_\t{n}\tdep\t_\t_\n" for n in range(120))
    page = upload(text, study="sampled", layer="1")
    before = link(page)
    page = rerun(page.button("treebank_open").click())
    assert link(page) == before  # Back returns to this address.
    [followed] = page.get("page_link")  # as the page's script does
    page._page_hash = followed.proto.page_script_hash
    page.query_params = dict(parse_qsl(followed.proto.query_string))
    page = rerun(page)
    assert page.title[0].value.startswith("Is this sentence's tree")
    assert all(part in pictures(page) for part in ("Gold tree", "café119", "Probe, layer 1"))
    assert "text" not in link(page)
