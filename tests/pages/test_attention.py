"""The Attention page, without a browser."""

import json
import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from probing.folders import APP_ROOT
from probing.study import catalog
from tests.findings.made_attention import attention_study
from tests.findings.made_studies import small_study
from tests.pages.support import answer

PAGE = str(APP_ROOT / "pages" / "attention.py")


@pytest.fixture
def made(monkeypatch, tmp_path):
    attention_study(tmp_path / "with *heads*", model="<b>mine")
    small_study(tmp_path / "plain", [0.2, 0.6])
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path))
    monkeypatch.setattr(catalog, "SHIPPED", tmp_path / "none")


def visit(**query):
    page = AppTest.from_file(PAGE, default_timeout=120)
    page.query_params.update(query)
    assert not page.run().exception
    return page


def traces(page, chart):
    return json.loads(page.get("plotly_chart")[chart].proto.spec)["data"]


def test_it_opens_on_the_commonest_relation_of_a_study_with_attention(made):
    page = visit()
    assert "<b>mine finds 80% of the links for the relation obj (object)" in answer(page)
    assert traces(page, 0)[0]["z"] == [[90, 10, 10], [10, 10, 80]]
    link = "(./?study=with+%2Aheads%2A&variant=attention)"
    assert any(link in each.value for each in page.markdown)
    assert any("only leftward" in each.value for each in page.caption)


def test_the_address_restores_the_relation_or_says_that_it_cannot(made):
    assert "60% of the links for the relation det" in answer(visit(relation="det"))
    page = visit(relation="nothing")
    assert "not available here" in page.toast[0].value
    assert "obj (object)" in answer(page)


def test_a_study_without_attention_is_told_how_to_get_it(made):
    page = visit(study="plain")
    assert "Add `--probes attention`" in page.info[0].value
    assert not page.get("plotly_chart")


def test_a_shipped_study_without_attention_points_to_one_with_it():
    assert "(?study=ewt-" in visit(study="ewt-bert-large").info[0].value


def test_the_tree_stands_beside_the_probes_and_the_controls_of_its_sample():
    def uuas(name, **columns):
        rows = catalog.find_study(name).select("uuas", sentences=4000, **columns)
        return pytest.approx(100 * rows["value"].item())

    attention, probes, controls = traces(visit(study="ewt-gpt2"), 2)
    assert attention["x"][0] == uuas("ewt-gpt2", variant="attention")
    assert probes["name"] == "From the vectors of GPT-2"
    assert controls["x"] == [
        uuas("ewt-untrained-bert-base", variant="attention"),
        uuas("ewt-gpt2", model="linear"),
    ]


def test_the_page_imports_no_model_library():
    script = f"""
import sys
from streamlit.testing.v1 import AppTest
page = AppTest.from_file({PAGE!r}, default_timeout=120).run()
print(len(page.get("plotly_chart")), sorted({{"torch", "transformers"}} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=APP_ROOT, capture_output=True, text=True
    )
    assert done.stdout.strip() == "3 []", done.stderr
