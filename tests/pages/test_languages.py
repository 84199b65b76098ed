"""The Languages page and the shipped results behind it, without a browser."""

import json
import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from probing.corpus.language import Language
from probing.corpus.named import PUD, parts_of
from probing.figures.transfer import pair_edges
from probing.findings.languages import LanguageResults
from probing.folders import APP_ROOT
from probing.sentence.translations import translated_views
from probing.study.catalog import find_study
from probing.study.table import select
from probing.study.transfer import JOINT_STUDY, shipped_table
from tests.pages.support import answer

PAGE = str(APP_ROOT / "pages" / "languages.py")


def visit(**query):
    page = AppTest.from_file(PAGE, default_timeout=120)
    page.query_params.update(query)
    page.run()
    assert not page.exception
    return page


def traces(page, chart):
    return json.loads(page.get("plotly_chart")[chart].proto.spec)["data"]


def test_the_shipped_table_agrees_with_the_joint_study():
    table, joint = shipped_table(), find_study(JOINT_STUDY)
    layer = joint.best_layer("near")
    assert select(table, "chosen_layer")["value"].item() == layer
    scores = joint.sentence_scores("near", layer, joint.probe_sentences("near"))
    for index, name in enumerate(parts_of(PUD).values()):
        own = scores["sentence"] // 1000 == index
        cell = select(table, "uuas", corpus=name, setting="trained_on=all", layer=layer)
        pooled = scores["found"][own].sum() / scores["edges"][own].sum()
        assert cell["value"].item() == pytest.approx(pooled, abs=1e-5)


def test_a_link_restores_a_pair_and_shows_its_stored_scores():
    page = visit(trained="pud-zh", tested="pud-fi")
    rows = select(shipped_table(), "uuas", corpus="pud-fi", setting="trained_on=pud-zh")
    [curve] = [each for each in traces(page, 1) if each.get("name") == "Trained on Chinese"]
    assert curve["y"] == pytest.approx((100 * rows.sort_values("layer")["value"]).tolist())
    assert {"Chinese", "Finnish"} < {each.get("name") for each in traces(page, 2)}
    assert [len(row) for row in traces(page, 0)[0]["z"]] == [12] * 15


@pytest.mark.parametrize("trained", ["all", "others", "pud-en"])
def test_a_pair_of_one_language_still_shows_two_sentences(trained):
    page = visit(trained=trained, tested="pud-en")
    names = {each.get("name") for each in traces(page, 2)}
    assert len(names & {language.name for language in parts_of(PUD)}) == 2


def test_the_answer_follows_the_scores():
    table = shipped_table().copy()
    shipped = LanguageResults(table).matrix().answer.text
    assert shipped in answer(visit())
    table.loc[table["setting"] == "trained_on=others", "value"] = 0.1
    changed = LanguageResults(table).matrix().answer.text
    assert changed.startswith("Not in this model")
    assert "finds 10%" in changed


def test_both_sentences_have_a_point_for_each_edge():
    views = translated_views([Language("ar"), Language("de")])
    counts = pair_edges(views)["language"].value_counts()
    for language, view in views.items():
        assert counts[language.name] == view.analysis.scored.sum() - 1


def test_the_page_loads_no_model():
    code = (
        "import sys; from streamlit.testing.v1 import AppTest;"
        f"page = AppTest.from_file({PAGE!r}, default_timeout=120).run();"
        "assert not page.exception and len(page.get('plotly_chart')) == 3;"
        "assert not {'torch', 'transformers', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True, cwd=APP_ROOT)
