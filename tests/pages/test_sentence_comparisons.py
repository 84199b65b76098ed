"""Baselines, overlays, the geometry view and other parsers on the Sentence page."""

import json

import pytest

from probing.encoders import downloads, pool
from probing.sentence import run
from tests.pages.support import answer, open_details
from tests.pages.test_sentence import (  # noqa: F401
    link,
    loaded_model,
    move_to_layer,
    pictures,
    rerun,
    said,
    visit,
)
from tests.pipeline_support import GERMAN, de_tiny, pipeline_folder  # noqa: F401
from tests.sentence_support import AMR, CONLLU, own_studies  # noqa: F401

pytestmark = pytest.mark.usefixtures("own_studies")
# Two nodes that share three others: no points have these distances.
KNOTTED = """# ::tok a b c d e
(a / and~e.0 :op1 (b / bat~e.1 :mod (e / eel~e.4))
  :op2 (c / cat~e.2 :mod e) :op3 (d / dog~e.3 :mod e))
"""


def curves(page):
    return [trace["name"] for trace in json.loads(page.get("plotly_chart")[0].proto.spec)["data"]]


def planes(page):
    components = {each.proto.component_name: each.proto for each in page.get("bidi_component")}
    return json.loads(components["sentence_planes"].json)


def test_a_study_with_no_distance_probe_is_not_offered():
    page = visit(study="no-probes")
    assert page.selectbox[0].options[0] == "BERT-base, English web text"
    assert {"tiny", "no-probes"} & set(page.selectbox[0].options) == {"tiny"}
    assert "'study=no-probes'" in said(page.toast)


def test_the_lower_tree_is_a_baselines_and_the_url_restores_it():
    page = visit(text=CONLLU, study="tiny", layer="1")
    page = rerun(page.menu_button(key="sentence_lower").click_index(3))
    assert link(page)["lower"] == "untrained"
    assert "untrained bert_uncased_L-2_H-128_A-2, layer 1" in pictures(page)[0]
    assert "baseline untrained" in answer(page)
    assert "random weights" in said(page.caption)
    assert "no other baseline" not in said(page.caption)
    assert pictures(visit(**link(page))) == pictures(page)


def test_an_amr_has_linear_and_is_told_how_to_add_the_others():
    page = visit(text=AMR, lower="linear")
    assert "Next-word chain baseline" in pictures(page)[1]
    assert "baseline Next-word chain" in answer(page) and "UUAS 67%" in answer(page)
    assert "with `proj0`" in said(page.caption)
    assert "no baseline of this corpus" in said(visit(lower="untrained").toast)


def test_several_models_and_layers_are_overlaid_with_one_in_memory(monkeypatch):
    text = CONLLU.replace("mice", "voles")
    page = visit(
        text=text, study="tiny", layer="1", overlay="untrained,gone", overlay_layers="0,x,7"
    )
    assert [name.rpartition(", ")[2] for name in curves(page)[1:3]] == ["layer 1", "layer 0"]
    assert curves(page)[3].startswith("untrained")
    assert (link(page)["overlay"], link(page)["overlay_layers"]) == ("untrained", "0")
    monkeypatch.setattr(run, "read_vectors", None)
    page = rerun(page.multiselect(key="sentence_layers_overlaid").set_value([0, 2]))
    assert (len(curves(page)), link(page)["overlay_layers"]) == (6, "0,2")


def test_an_overlay_downloads_nothing_unasked_and_a_missing_one_spoils_no_other(monkeypatch):
    visit(text=CONLLU, study="tiny", overlay="untrained")
    asked = []
    monkeypatch.setattr(pool, "load_encoder", lambda name, revision: asked.append(name))
    monkeypatch.setattr(downloads, "_size_on_hub", lambda name, revision: 17_000_000)
    page = visit(text=CONLLU, study="tiny", overlay="remote,uninstalled,untrained")
    assert (asked, len(curves(page))) == ([], 4)
    assert said(page.info) == "nobody/not-downloaded has to be downloaded first: 17 MB."
    assert "python -m spacy download xx_gone" in said(page.error)


def test_the_geometry_holds_every_layer_and_says_when_no_embedding_is_exact(monkeypatch):
    page = open_details(visit(), "geometry")
    with monkeypatch.context() as patch:
        patch.setattr("probing.figures.sentence_geometry.geometry_of", None)
        page = move_to_layer(page, 3)
    shown = planes(page)
    assert (shown["layer"], [len(panel["frames"]) for panel in shown["panels"]]) == (3, [13, 13, 1])
    assert "No points have exactly" not in said(page.caption)
    page = open_details(visit(text=KNOTTED), "geometry")
    assert planes(page)["panels"][2]["frames"][0]["title"] == "The nearest embedding of the graph"
    assert "No points have exactly" in said(page.caption)


@pytest.mark.usefixtures("de_tiny")
def test_an_installed_pipeline_gives_another_language_its_reference():
    page = visit(text=GERMAN, study="german")
    assert "no reference" in answer(page)
    page = rerun(page.radio[0].set_value("de_tiny"))
    assert "Eule to Die (nk" in pictures(page)[0]
    assert link(page)["reference"] == "de_tiny"
    assert (len(page.warning), "follows TIGER" in said(page.warning)) == (1, True)
    page = rerun(page.file_uploader[0].upload("prose.txt", b"Eule bzw. Maus"))
    assert "“Eule bzw. Maus”" in pictures(page)[0]  # our rules would split off that dot


def test_a_link_cannot_name_a_pipelines_folder(pipeline_folder):  # noqa: F811
    page = visit(reference=str(pipeline_folder))
    assert (link(page), "Parser&#x27;s tree" in pictures(page)[0]) == ({}, True)
    assert "No spaCy pipeline" in said(page.toast)
