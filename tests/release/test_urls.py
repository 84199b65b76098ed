"""Every released address still opens its page, and every parameter still changes what is drawn."""

# ruff: noqa: F811
import json
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

import probing
from tests.pipeline_support import GERMAN, de_tiny, pipeline_folder  # noqa: F401
from tests.release.support import (
    BACKGROUND_LOAD,
    FIXTURES,
    MODEL,
    REVISION,
    fetch_model,
    furnish,
    rerun_study,
)

TREES = (FIXTURES / "trees.conllu").read_text(encoding="utf-8").split("\n\n")
EXAMPLES = Path(__file__).parents[2] / "assets" / "examples" / "examples.json"
# An example's analyses are stored, so it needs neither BERT-base nor the parser.
AMR = next(
    text
    for example in json.loads(EXAMPLES.read_bytes())
    if "::snt" in (text := "\n".join(example["lines"]))
)
TREE = "/?" + urlencode({"study": "trees", "text": TREES[1]})
BANK = "/treebank?bank=upload&study=trees"
EWT = "study=ewt-bert-base"

# From an address, each value of the parameter gives a different view. None leaves it out.
PARAMETERS = [
    (TREE, "text", TREES[:2]),
    (TREE, "study", ["trees", "untrained"]),
    (TREE, "layer", ["0", "1"]),
    (TREE, "variant", ["paper", "near"]),
    (TREE, "heads", [None, "3-1-nmod", "3-1-det"]),
    (TREE, "compare", [None, *TREES[2:4]]),
    (TREE + "&layer=1", "compare_layer", [None, "0"]),
    (TREE, "compare_study", [None, "untrained"]),
    (TREE, "lower", [None, "linear", "untrained"]),
    (TREE, "overlay", [None, "untrained"]),
    (TREE + "&layer=1", "overlay_layers", [None, "0"]),
    ("/?" + urlencode({"study": "trees", "text": "\n\n".join(TREES[:3])}), "sentence", ["2", "3"]),
    ("/?" + urlencode({"text": AMR}), "structure", [None, "tree"]),
    ("/?" + urlencode({"study": "graphs", "text": AMR}), "align", [None, "1-0", "1-2-3"]),
    ("/lessons", "lesson",
     ["trees", "layers", "ambiguity", "information", "controls", "use", "beyond"]),
    ("/lessons?lesson=trees", "step", ["1", "2", "6"]),
    ("/lessons?lesson=layers&step=3", "score", ["UUAS", "DSpr", "Root", "NSpr"]),
    ("/lessons?lesson=layers&step=4", "model", [None, "GPT-2", "ModernBERT-base", "bert-large"]),
    ("/lessons?lesson=ambiguity&step=3", "distractors", ["1", "2", "3"]),
    ("/lessons?lesson=ambiguity&step=5", "by", ["Arc length", "Sentence length"]),
    ("/lessons?lesson=information&step=3", "show", ["nats", "MIG"]),
    ("/lessons?lesson=information&step=4", "groups", ["tags", "relations"]),
    ("/lessons?lesson=information&step=5", "groups", ["tags", "relations"]),
    ("/lessons?lesson=controls&step=2", "baseline", [None, "Random LSTM", "No context"]),
    ("/lessons?lesson=controls&step=3", "show",
     ["The paper's recipe", "With controls", "Our recipe, with controls"]),
    ("/lessons?lesson=controls&step=4", "show", ["BERT alone", "Beside five tags"]),
    ("/treebank", "bank", ["ud-ewt", "little-prince", "bio-amr"]),
    ("/treebank?bank=ud-ewt", "study", ["ewt-bert-base", "ewt-gpt2"]),
    ("/treebank?bank=ud-ewt", "layer", ["0", "1"]),
    ("/treebank?bank=ud-ewt", "variant", ["paper", "near"]),
    (BANK, "q", ["maria", "owl*", '"a small"']),
    (BANK, "with", [None, "obl", "obl PROPN"]),
    (BANK, "id", ["toy-1", "toy-2"]),
    (BANK + "&sort=shortest", "min_words", ["8", "10"]),
    (BANK + "&sort=longest", "max_words", ["8", "10"]),
    (BANK, "split", [None, "dev", "test"]),
    (BANK, "sort", ["corpus", "shortest", "longest", "highest", "lowest"]),
    (BANK, "row", ["2", "3"]),
    ("/birds_eye", "study", ["ewt-bert-base", "little-prince-bert-base", "trees"]),
    (f"/birds_eye?{EWT}", "recipe", ["relative", "paper"]),
    ("/birds_eye?study=grown", "sentences", ["20", "39"]),
    ("/birds_eye?study=trees", "show", ["MIG", "nats"]),
    ("/birds_eye?study=trees", "across", ["layer", "depth"]),
    ("/birds_eye?study=trees", "overlay", [None, "ewt-gpt2"]),
    (f"/birds_eye?{EWT}", "baselines", ["true", "false"]),
    ("/worms_eye", "study", ["ewt-bert-base", "trees"]),
    (f"/worms_eye?{EWT}", "recipe", ["relative", "paper"]),
    ("/worms_eye?study=trees", "groups", ["tags", "relations"]),
    ("/worms_eye?study=grown", "layer", ["0", "1"]),
    ("/worms_eye?study=trees&groups=relations", "example", ["det", "nsubj"]),
    ("/structural_probe", "study", ["little-prince-bert-base", "trees"]),
    ("/structural_probe?study=grown", "sentences", ["20", "32"]),
    ("/structural_probe?study=trees", "variant", ["paper", "near"]),
    ("/structural_probe?study=trees", "score", ["UUAS", "DSpr", "Root", "NSpr"]),
    ("/structural_probe?study=trees", "across", ["layer", "depth"]),
    ("/structural_probe?study=trees", "by", ["Relation", "Arc length"]),
    (f"/birds_eye?{EWT}", "figure2", [None, "true"]),
    ("/languages?tested=pud-fi", "trained", ["pud-zh", "pud-de"]),
    ("/languages?trained=pud-zh", "tested", ["pud-fi", "pud-de"]),
    ("/rewire", "layer", ["2", "6"]),
    ("/rewire", "suite", [None, "anaphor_number_agreement"]),
    ("/reliability", "study", ["ewt-bert-base", "trees"]),
    ("/your_study", "view", ["New study", "Results", "Compare", "Open an archive"]),
    ("/your_study?view=Results", "name", ["trees", "graphs"]),
    ("/your_study?view=Compare&second=untrained", "first", ["trees", "grown"]),
    ("/your_study?view=Compare&first=trees", "second", ["untrained", "grown"]),
    ("/your_study?view=Compare&first=trees&second=grown", "measure", ["UUAS", "Root"]),
]  # fmt: skip


@pytest.fixture(scope="module", autouse=True)
def studies(tmp_path_factory):
    """The released ones; `grown`, with second samples and layers; and a baseline, `untrained`."""
    home = furnish(tmp_path_factory.mktemp("urls") / "home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROBING_CACHE", str(home / "cache"))
        patch.setenv("PROBING_STUDIES", str(home / "studies"))
        patch.setenv("PROBING_DATA", str(home / "no corpora"))
        patch.setattr(BACKGROUND_LOAD, lambda: None)
        fetch_model()
        shutil.move(home / "graphs", home / "studies")
        grown = ("--out", shutil.copytree(home / "trees", home / "studies" / "grown"))
        rerun_study(home, "trees", *grown, "--probes", "mil", "--mil-layers", "0")
        rerun_study(
            home, "trees", *grown, "--probes", "paper,mig", "--layers", "1", "--sentences", "20"
        )
        probing.run_study(
            home / "trees.conllu", home / "studies" / "untrained", model=f"untrained:{MODEL}",
            revision=REVISION, probes=["paper", "depth"], layers=1, workers=1,
        )  # fmt: skip
        yield


def visit(address, **changes):
    parts = urlsplit(address)
    query = {k: v for k, v in (dict(parse_qsl(parts.query)) | changes).items() if v is not None}
    page = AppTest.from_string("from app import main\nmain()", default_timeout=600)
    page._page_hash = calc_hash(parts.path[1:])  # as a browser asks; `switch_page` wants a file
    page.query_params.update(query)
    page.run()
    if query.get("bank") == "upload":
        page.file_uploader[0].upload("trees.conllu", (FIXTURES / "trees.conllu").read_bytes()).run()
    assert not page.exception
    assert not page.error
    return page


def drawn(page):
    """The charts, pictures, tables and text, without the controls."""
    return (
        *(chart.proto.spec for chart in page.get("plotly_chart")),
        *(component.proto.json for component in page.get("bidi_component")),
        *(table.value.to_csv() for table in (*page.dataframe, *page.table)),
        *(text.value for text in (*page.title, *page.markdown, *page.caption)),
    )


@pytest.mark.parametrize(
    ("address", "name", "values"),
    PARAMETERS,
    ids=[f"{urlsplit(address).path}?{name}" for address, name, _ in PARAMETERS],
)
def test_a_parameter_chooses_the_view(address, name, values):
    pages = [visit(address, **{name: value}) for value in values]
    assert not [toast.value for page in pages for toast in page.toast]
    assert len(set(map(drawn, pages))) == len(values)


@pytest.mark.parametrize(
    "address",
    [TREE, BANK, "/lessons", "/birds_eye", "/worms_eye", "/structural_probe?study=trees",
     "/reliability", "/your_study?view=Results", "/your_study?view=Compare&first=trees"],
    ids=lambda address: address[:24],
)  # fmt: skip
def test_a_parameter_that_is_not_heeded_leaves_the_view_alone(address):
    """Without this, views could differ by chance, and the test above would prove nothing."""
    assert drawn(visit(address, unknown="1")) == drawn(visit(address))


def test_a_link_chooses_the_reference_parser(de_tiny):
    page = visit("/?study=trees", text=GERMAN, reference=de_tiny)
    assert any(">oa<" in part for part in drawn(page))


@pytest.mark.parametrize(
    ("variables", "is_listed"),
    [
        ({}, True),
        ({"PROBING_SHARED": "1"}, False),
        ({"PROBING_SHARED": "1", "PROBING_ALLOW": "uploads"}, True),
        ({"PROBING_SHARED": "1", "PROBING_OFFER": "graphs,trees"}, True),
    ],
)
def test_variables_decide_who_sees_the_hosts_study(monkeypatch, variables, is_listed):
    own = drawn(visit("/reliability?study=trees"))[0]
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)
    assert (drawn(visit("/reliability?study=trees"))[0] == own) == is_listed
