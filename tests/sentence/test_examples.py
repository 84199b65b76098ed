import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from probing.folders import APP_ROOT
from probing.sentence import examples as module
from probing.sentence.example_store import ExampleStore
from probing.sentence.examples import ANALYSES, examples, stored_analysis, stored_examples
from probing.sentence.probes import choose_probes
from probing.sentence.service import read_typed
from tools.examples import live_analyses

pytestmark = pytest.mark.slow

REBUILD = "run `python -m tools.examples`"
FIRST_VISIT = """
import sys
from streamlit.testing.v1 import AppTest
from pages.widgets.sentence import waiting
from probing.sentence.examples import examples
from tests.pages.support import answer

waiting.load_default_model = lambda: None
for example in examples()[0], examples()[-1]:
    page = AppTest.from_string("from app import main\\nmain()", default_timeout=120)
    page.query_params["text"] = example.text
    assert "%" in answer(page.run()) and not page.exception
page = AppTest.from_string("from app import main\\nmain()", default_timeout=120)
page.query_params["property"] = "upos"
assert any("Part of speech:" in caption.value for caption in page.run().caption)
assert not {"torch", "transformers", "spacy"} & set(sys.modules)
"""


@pytest.mark.parametrize("example", stored_examples(), ids=lambda example: example.title)
def test_the_stored_analysis_equals_a_live_one(example):
    analyses = live_analyses(example)
    assert read_typed(example.text).sentences[0].aligned() == analyses[0].sentence
    for live in analyses:
        stored = stored_analysis(live.sentence, live.probes)
        assert stored, REBUILD
        assert stored.reference == live.reference, REBUILD
        assert stored.word_labels == live.word_labels, REBUILD
        np.testing.assert_allclose(stored.raw, live.raw, rtol=2e-3, atol=2e-3)
        for kind, readings in live.readings.items():
            np.testing.assert_allclose(stored.readings[kind], readings, rtol=2e-3, atol=2e-3)


def test_the_page_opens_with_no_model_library():
    environment = os.environ | {"HF_HUB_OFFLINE": "1"}
    subprocess.run([sys.executable, "-c", FIRST_VISIT], cwd=APP_ROOT, env=environment, check=True)


def test_other_probes_or_a_damaged_file_give_no_stored_analysis(tmp_path, monkeypatch):
    sentence = read_typed(examples()[0].text).sentences[0]
    probes = choose_probes("dependency", None, None)
    assert stored_analysis(sentence, probes)
    assert not stored_analysis(sentence, replace(probes, key="refitted"))
    (tmp_path / "cut").write_bytes(ANALYSES.path.read_bytes()[:500])
    monkeypatch.setattr(module, "ANALYSES", ExampleStore(tmp_path / "cut", ANALYSES.version))
    assert not stored_analysis(sentence, probes)
