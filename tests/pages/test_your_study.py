"""The Your study page, without a browser."""

import json
import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from pages.widgets.messages import literal
from probing.findings.verdict import verdict
from probing.folders import APP_ROOT
from probing.server.archive import pack
from probing.server.job_process import run_job
from probing.server.jobs import list_jobs, start_job
from probing.server.uploads import Upload
from probing.study import catalog
from probing.study.settings import Settings
from tests.study.support import copy_of, home, idle_jobs, lab, ruin
from tests.support import TINY_BERT, toy_conllu

__all__ = ["home", "idle_jobs", "lab"]

# The other pages are only named, for the links to them.
SCRIPT = f"""
from pathlib import Path
import streamlit as st
pages = Path({str(APP_ROOT / "pages")!r}).glob("*.py")
st.navigation([st.Page(page, default=page.stem == "your_study") for page in pages]).run()
"""
MARKUP = "![x](y) *a* <b>$2"
BAD_HEAD = "1\tx\t_\tX\t_\t_\t9\tdep\t_\t_\n\n"


def rerun(page):
    page.run()
    assert not page.exception
    return page


def visit(**query):
    page = AppTest.from_string(SCRIPT, default_timeout=120)
    page.query_params.update(query)
    return rerun(page)


def button(page, label):
    [found] = [each for each in page.button if each.label == label]
    return found


def press(page, label):
    button(page, label).click()
    return rerun(page)


def upload(page, name="toy.conllu", text=toy_conllu(30)):  # noqa: B008
    page.file_uploader(key="corpus_files").upload(name, text.encode())
    return rerun(page)


def texts(elements):
    return " ".join(element.value for element in elements)


def test_the_page_imports_no_model_library():
    code = f"import runpy; runpy.run_path({str(APP_ROOT / 'pages' / 'your_study.py')!r})"
    words = [sys.executable, "-X", "importtime", "-c", code]
    result = subprocess.run(words, capture_output=True, text=True, cwd=APP_ROOT, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "probing.server.jobs" in imported
    assert not imported & {"torch", "transformers", "spacy", "gensim"}


def test_nothing_starts_without_a_corpus():
    assert button(visit(), "Start the study").disabled


def test_an_upload_shows_what_was_read_and_skipped():
    page = upload(visit(), f"{MARKUP}.conllu", BAD_HEAD + toy_conllu(30))
    counts = {metric.label: metric.value for metric in page.metric}
    assert (counts["Sentences read"], counts["Skipped"]) == ("30", "1")
    assert f"{MARKUP}.conllu, line 1: " in texts(page.text)
    assert not button(page, "Start the study").disabled


@pytest.mark.parametrize("text", [MARKUP, "PK\x03\x04"])
def test_an_unreadable_upload_is_refused_as_text(text):
    page = upload(visit(), f"{MARKUP}.txt", text)
    assert literal(MARKUP) in page.error[0].value
    assert button(page, "Start the study").disabled


def test_bad_layers_or_a_bad_name_start_nothing(idle_jobs):
    page = upload(visit())
    page.text_input(key="layers").set_value("top")
    assert "not a layer" in rerun(page).error[0].value
    assert button(page, "Start the study").disabled
    page.text_input(key="layers").set_value("")
    page.text_input(key="study_name").set_value("../up")
    assert "cannot name a study" in press(rerun(page), "Start the study").error[0].value
    assert not idle_jobs


def test_a_layer_that_the_model_lacks_starts_nothing(idle_jobs, tmp_path):
    page = upload(visit())
    page.text_input(key="layers").set_value("12-13")
    assert "has no layer 13" in rerun(page).error[0].value
    assert button(page, "Start the study").disabled
    (tmp_path / "config.json").write_text('{"n_layer": 6}')
    page.selectbox(key="study_model").select("Another model, or your own…")
    rerun(page).text_input(key="own_model").set_value(str(tmp_path))
    refusal = press(rerun(page), "Start the study").error[0].value
    assert refusal.endswith(literal("has no layer 12. Choose from 0 (the embeddings) to 6."))
    assert not list_jobs()


def test_a_refused_study_returns_to_the_form_with_its_settings(idle_jobs):
    settings = Settings(seed=3, probes=("words",), layers=(1,), properties=("Case",))
    job = start_job("mine", [Upload("toy.conllu", toy_conllu(30).encode())], TINY_BERT, settings)
    run_job(job)
    page = visit(view="Results")
    assert {"Try again", "Resume"} & {each.label for each in page.button} == {"Try again"}
    press(page, "Change the settings")
    assert (list_jobs(), "Case" in texts(page.warning)) == ([], True)
    press(upload(page), "Start the study")
    [again] = list_jobs()
    assert (again.name, again.asked["model"]) == ("mine", TINY_BERT)
    assert (Settings(**again.asked["settings"]), len(page.warning)) == (settings, 0)


def test_start_cancel_resume_and_see_the_results(idle_jobs, monkeypatch):
    monkeypatch.setattr("probing.structural.fit._LEAST_STEPS", 1)  # No score is looked at.
    page = upload(visit())
    page.selectbox(key="study_model").select(TINY_BERT)
    page.multiselect(key="measures").select("Structural probes")
    page.text_input(key="layers").set_value("1")
    page.number_input(key="seed").set_value(3)
    press(rerun(page), "Start the study")
    [job] = list_jobs()
    assert job.name == "toy-bert_uncased_L-2_H-128_A-2"
    assert Settings(**job.asked["settings"]) == Settings(
        "quick", 3, ("paper", "near", "labelled", "depth"), (1,)
    )

    page = visit()  # a reload
    assert "Running" in texts(page.markdown)
    assert "Stopped" in texts(press(page, "Cancel").markdown)
    assert "Running" in texts(press(page, "Resume").markdown)
    run_job(job)
    press(rerun(page), "See the results")
    assert page.selectbox(key="name").value == job.name
    assert "UUAS, layer 1" in [metric.label for metric in page.metric]
    assert list_jobs() == []


def test_the_form_asks_for_word_labels(idle_jobs):
    page = upload(visit())
    page.multiselect(key="measures").select("Word labels")
    rerun(page).multiselect(key="properties").select("deprel")
    page.number_input(key="hidden_units").set_value(50)
    press(rerun(page), "Start the study")
    asked = Settings(**list_jobs()[0].asked["settings"])
    assert asked == Settings(probes=("words",), properties=("deprel",), hidden_units=50)


def test_a_failed_study_says_why_and_can_be_discarded(idle_jobs, tmp_path):
    page = upload(visit())
    page.selectbox(key="study_model").select("Another model, or your own…")
    rerun(page).text_input(key="own_model").set_value(f"{tmp_path}/{MARKUP}")
    press(rerun(page), "Start the study")
    run_job(list_jobs()[0])
    assert literal(MARKUP) in rerun(page).error[0].value
    assert not press(page, "Discard for good").error
    assert list_jobs() == []


def test_a_public_corpus_starts_by_name(idle_jobs):
    page = visit()
    page.segmented_control(key="corpus_way").set_value("A public corpus")
    rerun(page).radio(key="named_corpus").set_value("little-prince")
    press(rerun(page), "Start the study")
    assert list_jobs()[0].asked["corpus"] == "little-prince"


def test_results_link_to_the_other_pages(lab, home):
    copy_of(lab.base, home / "a")
    copy_of(lab.tuned, home / "b")
    page = visit(view="Results", name="b")
    uuas = lab.tuned.select("uuas", variant="paper", layer=1)["value"].item()
    assert (page.metric[0].label, page.metric[0].value) == ("UUAS, layer 1", f"{uuas:.1%}")
    links = [link.proto for link in page.get("page_link")]
    assert [link.query_string for link in links] == ["study=b"] * 6
    assert [link.label for link in links if link.disabled] == ["Word labels", "Attention"]


def test_deleting_needs_a_confirmation_and_spares_shipped_studies(lab, home):
    copy_of(lab.base, catalog.SHIPPED / "shipped")
    mine = copy_of(lab.base, home / "mine")
    page = visit(view="Results")
    assert mine.folder.exists()
    press(page, "Delete for good")
    assert not mine.folder.exists()
    assert page.selectbox(key="name").value == "shipped"
    assert "Delete for good" not in [each.label for each in page.button]


def test_an_archive_opens_once_and_a_damaged_one_is_refused(lab, home):
    page, data = visit(view="Open an archive"), pack(lab.base)
    page.file_uploader(key="archive_0").upload("cut.zip", data[:-100])
    assert "damaged" in rerun(page).error[0].value
    page.file_uploader(key="archive_0").set_value(("base.zip", data, "application/zip"))
    assert rerun(rerun(page)).selectbox(key="name").options == ["base"]


def test_a_damaged_study_hides_no_other_and_can_be_deleted(lab, home):
    ruin(copy_of(lab.base, home / "a"), "results.csv")
    ruin(copy_of(lab.base, home / "b"), "manifest.json")
    copy_of(lab.base, home / "c")
    page = visit(view="Results")
    assert "damaged" in page.error[0].value
    assert "damaged" in page.warning[0].value
    assert press(page, "Delete for good").selectbox(key="name").options == ["c"]


def test_comparing(lab, home):
    copy_of(lab.base, home / "base")
    assert "Study the base model and the tuned one" in visit(view="Compare").info[0].value
    copy_of(lab.tuned, home / "tuned")
    page = visit(view="Compare", first="base", second="tuned", measure="MIG relative")
    assert literal(verdict(lab.base, lab.tuned).answer) in texts(page.markdown)
    assert "lower at layer 2" in texts(page.markdown)
    assert len(page.get("plotly_chart")) == 2
    assert "paired by repeat" in texts(page.caption)
    page.selectbox(key="first").select("tuned")
    assert "higher at layer 2" in texts(rerun(page).markdown)


@pytest.fixture
def shipped(home, monkeypatch):
    monkeypatch.setattr(catalog, "SHIPPED", APP_ROOT / "assets" / "studies")


def test_models_of_unequal_depth_are_drawn_whole_and_not_subtracted(shipped):
    page = visit(view="Compare", first="ewt-bert-base", second="ewt-bert-large")
    [chart] = page.get("plotly_chart")
    _, large, base = json.loads(chart.proto.spec)["data"]
    assert (base["x"], large["x"]) == (list(range(13)), list(range(25)))
    same_depth = visit(view="Compare", first="ewt-bert-base", second="ewt-gpt2")
    drawn = [chart.key for chart in same_depth.get("plotly_chart")]
    assert drawn == [
        "figure-both-uuas",
        "figure-difference-uuas",
        "figure-pairs-difference-ewt-gpt2",
    ]


def test_results_warn_of_a_recipe_whose_controls_fail(shipped):
    assert "recipe “As published”" in texts(visit(view="Results", name="ewt-bert-base").warning)


def test_the_model_follows_the_corpus_language_until_one_is_chosen(idle_jobs):
    page = upload(visit(), "de_gsd-ud-train.conllu")
    press(page, "Start the study")
    assert list_jobs()[0].asked["model"] == "google-bert/bert-base-multilingual-cased"
    page.segmented_control(key="corpus_way").set_value("A public corpus")
    assert rerun(page).selectbox(key="study_model").value == "google-bert/bert-base-uncased"
    page.radio(key="named_corpus").set_value("pud")
    assert "multilingual" in rerun(page).selectbox(key="study_model").value
    page.selectbox(key="study_model").select(TINY_BERT)
    rerun(page).radio(key="named_corpus").set_value("ud-ewt")
    assert rerun(page).selectbox(key="study_model").value == TINY_BERT


def test_a_typed_name_outlasts_what_happens_to_other_jobs(idle_jobs):
    page = press(upload(visit()), "Start the study")
    page.text_input(key="study_name").set_value("as typed")
    press(press(rerun(page), "Cancel"), "Start the study")
    assert "as typed" in [job.name for job in list_jobs()]
