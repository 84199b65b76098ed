"""The Word labels page, without a browser."""

import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from pages.widgets.messages import literal
from probing.folders import APP_ROOT
from probing.study import catalog
from tests.findings.made_studies import small_study
from tests.findings.made_words import word_study
from tests.pages.support import answer

PAGE = str(APP_ROOT / "pages" / "word_labels.py")
MARKUP = "*a* <s>$1"


@pytest.fixture
def made(monkeypatch, tmp_path):
    small_study(tmp_path / "plain", [0.2, 0.6])
    word_study(tmp_path / "words", own=MARKUP)
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path))
    monkeypatch.setattr(catalog, "SHIPPED", tmp_path / "none")


def visit(**query):
    page = AppTest.from_file(PAGE, default_timeout=120)
    page.query_params.update(query)
    assert not page.run().exception
    return page


def test_it_opens_on_the_tags_of_a_study_that_has_them(made):
    page = visit()
    assert "part of speech of 95.0%" in answer(page)
    assert len(page.get("plotly_chart")) == 5
    assert "PROPN" in page.table[1].value.to_csv()


def test_the_address_restores_the_property_or_says_that_it_cannot(made):
    page = visit(property=MARKUP)
    assert any(literal(f"“{MARKUP}” of 96.0%") in each.value for each in page.markdown)
    assert "Does it hold in each language?" in [each.value for each in page.header]
    assert page.table[1].value.iloc[0, 1] == literal("![x](y)")
    assert "not available here" in visit(property="nothing").toast[0].value


def test_it_opens_on_berts_parts_of_speech_and_imports_no_model_library():
    script = f"""
import sys
from streamlit.testing.v1 import AppTest
from tests.pages.support import answer
page = AppTest.from_file({PAGE!r}, default_timeout=120).run()
print(answer(page), sorted({{"torch", "transformers"}} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=APP_ROOT, capture_output=True, text=True
    )
    assert "of BERT-base, a probe reads the part of speech" in done.stdout, done.stderr
    assert done.stdout.strip().endswith("[]")
