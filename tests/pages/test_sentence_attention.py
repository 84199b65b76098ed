"""Attention for one sentence: on the Sentence page, in the command and in the API."""

import json
import re
import shutil

import pytest

import probing
from probing.encoders.transformer import TransformerEncoder
from probing.errors import ProbingError
from probing.findings.heads import head_findings
from tests.pages.support import answer, assert_defaults_are_values, stage
from tests.pages.test_sentence import link, loaded_model, pictures, rerun, said, visit  # noqa: F401
from tests.sentence_support import CONLLU, own_studies  # noqa: F401
from tests.support import TINY_BERT, toy_graphs

ASKED = {"text": CONLLU, "study": "heads", "variant": "attention"}


@pytest.fixture(scope="module", autouse=True)
def study(own_studies):  # noqa: F811
    folder = own_studies / "heads"
    probes = ["paper", "depth", "attention"]
    yield probing.run_study(toy_graphs(1000), folder, model=TINY_BERT, probes=probes, workers=1)
    shutil.rmtree(folder)


def component(page, key):
    [found] = [each for each in page.get("bidi_component") if each.proto.id.endswith(key)]
    return json.loads(found.proto.json)


def head_on_show(page):
    grid = component(page, "sentence_head_grid")
    return re.search(r'aria-selected="true"[^>]*data-head="([\d-]+)"', grid)[1]


def test_attention_is_a_probe_with_no_layer_distances_or_geometry(study):
    page = visit(text=CONLLU, study="heads", layer="1")
    page = rerun(page.button_group(key="sentence_variant").set_value("attention"))
    assert link(page) == ASKED and not page.toast
    assert "Probe, attention" in pictures(page)[0]
    probed = probing.probe_sentence(CONLLU, study=study, variant="attention")
    assert "from the model's attention" in answer(page)
    assert f"UUAS {probed.uuas:.0%}" in answer(page)
    assert [each.value for each in page.subheader] == ["One attention head at a time"]
    assert "layers" not in stage(page)
    assert not re.search(r"[Ll]ayer \d", answer(page) + said(page.caption) + pictures(page)[0])
    assert "no explanation of a prediction" in said(page.caption)
    assert_defaults_are_values(page)


def test_a_relation_goes_to_its_best_head_and_both_live_in_the_url(study):
    found = head_findings(study.results)
    assert head_on_show(visit(**ASKED)) == str(found["all"].best)
    other = "1-1" if str(found["det"].best) != "1-1" else "1-2"
    page = visit(**ASKED, head=other)
    assert (head_on_show(page), link(page)["head"]) == (other, other)
    page = rerun(page.selectbox(key="sentence_relation").set_value("det"))
    assert head_on_show(page) == str(found["det"].best)
    assert link(page) == ASKED | {"relation": "det"}
    assert "has no det edge" in said(page.markdown)


def test_leaving_attention_drops_the_head_quietly_and_a_bad_link_is_reported():
    page = visit(**ASKED, head="2-2", relation="det")
    page = rerun(page.selectbox(key="sentence_study").set_value("tiny"))
    assert link(page) == {"text": CONLLU, "study": "tiny"} and not page.toast
    assert "Attention heads" not in page.button_group(key="sentence_variant").options
    page = visit(**ASKED, head="0-1", relation="owl", layer="2")
    assert link(page) == ASKED
    for lost in ("head=0-1", "relation=owl", "layer=2"):
        assert lost in said(page.toast)


def test_a_correction_rescores_the_heads():
    page = visit(**ASKED, relation="det", heads="1-3-det")
    assert re.search(r"with the corrected tree on [01] of 1 det edge", said(page.markdown))


def test_attention_stands_beside_another_sentence_or_a_baseline():
    page = visit(**ASKED, compare=CONLLU.replace("mice", "rats"))
    assert ["Probe, attention" in picture for picture in pictures(page)] == [True, True]
    assert "Next-word chain" in answer(visit(**ASKED, lower="linear"))
    assert "reads every layer at once. Choose" in said(visit(**ASKED, compare_layer="1").caption)


def test_attention_is_computed_only_when_asked_for_and_then_once(monkeypatch):
    attended = []
    attend = TransformerEncoder.attend

    def counting(encoder, sentences):
        attended.append(sentences)
        return attend(encoder, sentences)

    monkeypatch.setattr(TransformerEncoder, "attend", counting)
    page = visit(text=CONLLU.replace("mice", "voles"), study="heads")
    assert not attended
    page = rerun(page.button_group(key="sentence_variant").set_value("attention"))
    rerun(page.selectbox(key="sentence_relation").set_value("det"))
    assert len(attended) == 1


def test_the_api_moves_between_a_layer_and_attention(study, tmp_path):
    at_layer = probing.probe_sentence(CONLLU, study=study, layer=1)
    probed = at_layer.at(variant="attention")
    assert len(probed.to_dict()["probe_edges"]) == 2
    assert probed.uuas_by_layer == {}
    assert ", attention, UUAS" in repr(probed)
    assert probed.at(variant="paper").layer == probing.probe_sentence(CONLLU, study=study).layer
    with pytest.raises(ProbingError, match="reads no vectors"):
        probed.distance_figures()
    with pytest.raises(ProbingError, match="all layers at once"):
        probed.at(layer=1)
    saved = probed.save(tmp_path / "out", "svg,conllu")
    assert {path.name for path in saved} == {"tree.svg", "reference.conllu", "probe.conllu"}
    assert not any("layer" in path.read_text() for path in saved)
