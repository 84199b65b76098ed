"""Every Python example in the README and the docs runs. A page's examples share their names."""

import re
import shutil
import textwrap
from pathlib import Path

import pytest
from plotly.basedatatypes import BaseFigure

import probing
from probing.corpus.nested import words_under
from tests.sentence_support import AMR
from tests.study.support import lab as lab
from tests.support import TINY_BERT, toy_conllu

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
_EXAMPLE = re.compile(r"^ *```(?:python|py)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
TEXTS = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")))
}
# The reader's own files, as the examples call them.
INPUTS = {"treebank.conllu": toy_conllu(60), "graphs.amr": AMR}
# Tiny models stand in for those that are too slow for a test. A longer name comes first.
STAND_INS = {
    "distilbert/distilbert-base-uncased-finetuned-sst-2-english": "tuned-model",
    "distilbert/distilbert-base-uncased": TINY_BERT,
}


def check_api(names):
    assert "Owls hunt at night" in Path("owls", "tree.svg").read_text(encoding="utf-8")
    assert len(names["scores"]) == 60
    assert set(names["uuas"]["layer"]) == {0, 1, 2}
    assert names["mine"].model.name == "vectors:my-model"
    assert {"difference", "low", "high"} < set(names["difference"].dropna(axis=1))


def check_amr(names):
    assert names["graph"].nodes[1].words == (0, 1)
    assert "want-01" in names["picture"]


def check_parser(names):
    assert names["tree"].words[names["tree"].root] == "hunt"


def check_structures(names):
    tree = names["tree_of"]("x = f(a + b)")
    assert words_under(tree)[len(tree.words) :] == [tuple(range(8)), (2, 3, 4, 5, 6, 7), (4, 5, 6)]
    scores = names["trained"].select("bracket_f1", model=None).set_index("model")["value"]
    assert scores[names["tiny"]] > max(scores["right-branching"], scores["left-branching"])


def check_your_study(names):
    assert Path("difference.pdf").read_bytes().startswith(b"%PDF")
    assert "mean of 3 seeds" in Path("difference.tex").read_text(encoding="utf-8")
    gaps = names["report"].table("difference").cells.set_index("Layer")
    assert list(gaps) == ["Tuned − DistilBERT", "Untrained − DistilBERT"]
    assert list(gaps.index) == ["0", "1", "2", "Best"]


CHECKS = {
    "docs/your-study.md": check_your_study,
    "docs/structures.md": check_structures,
    "docs/api.md": check_api,
    "docs/amr.md": check_amr,
    "docs/parser.md": check_parser,
}


@pytest.mark.parametrize(
    "page", sorted({page for page, text in TEXTS.items() if _EXAMPLE.search(text)} | CHECKS.keys())
)
def test_the_examples_run(page, tmp_path, monkeypatch, lab):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path / "studies"))
    for name, content in INPUTS.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    shown, names, text = [], {}, TEXTS[page]
    for name, stand_in in STAND_INS.items():
        text = text.replace(f'"{name}"', f'"{stand_in}"')
    if '"tuned-model"' in text:
        shutil.copytree(lab.tuned_model, "tuned-model")
    monkeypatch.setattr(BaseFigure, "show", lambda figure, *_, **__: shown.append(figure))
    for example in _EXAMPLE.finditer(text):
        # Padded, so that a traceback gives the page's own line.
        code = "\n" * text.count("\n", 0, example.start(1)) + textwrap.dedent(example[1])
        exec(compile(code, ROOT / page, "exec"), names)
    assert names.keys() - {"__builtins__"}
    assert all(figure.data for figure in shown)
    if check := CHECKS.get(page):
        check(names)


def test_the_api_reference_names_everything_public():
    assert [name for name in probing.__all__ if f"`{name}" not in TEXTS["docs/api.md"]] == []
