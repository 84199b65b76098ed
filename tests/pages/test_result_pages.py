"""Bird's Eye, Worm's Eye, Structural probe and Reliability, without a browser."""

import json
import os
import re
import subprocess
import sys

import pytest
from streamlit.testing.v1 import AppTest

from pages.widgets.messages import literal
from probing.findings import mig
from probing.folders import APP_ROOT
from probing.study import catalog
from tests.findings.made_studies import BERT, full_study, make_study, mig_rows, small_study
from tests.pages.support import answer

PAGES = ("birds_eye", "worms_eye", "structural_probe", "reliability")
MODELS_ON_EWT = {
    "ewt-bert-base", "ewt-bert-large", "ewt-gpt2", "ewt-modernbert-base", "ewt-smollm2-135m"
}  # fmt: skip
MARKUP = "![x](y) *a* <s>$2 and $4"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    full_study(folder / "full")
    small_study(folder / "one-layer", [0.1], model=f"embeddings:{BERT}")
    small_study(folder / "other", [0.1, 0.3], model="other")
    full_study(
        folder / "odd *name*", (0.3, 0.4), (MARKUP, "=1"), model=MARKUP, name=MARKUP, graph="amr",
        fingerprint="odd", coverage=0.6,
    )  # fmt: skip
    make_study(folder / "void", [], fingerprint="void")
    return folder


@pytest.fixture
def only_made(made, monkeypatch, tmp_path):
    monkeypatch.setenv("PROBING_STUDIES", str(made))
    monkeypatch.setattr(catalog, "SHIPPED", tmp_path / "none")


def visit(name, **query):
    page = AppTest.from_file(str(APP_ROOT / "pages" / f"{name}.py"), default_timeout=120)
    page.query_params.update(query)
    return rerun(page)


def rerun(page):
    page.run()
    assert not page.exception
    assert page.title
    return page


def lines(page, chart=0):
    spec = json.loads(page.get("plotly_chart")[chart].proto.spec)
    return {trace.get("name") for trace in spec["data"]} - {None}


def markdown(page):
    parts = [each.value for each in (*page.markdown, *page.caption, *page.info, *page.warning)]
    return "\n".join([*parts, *(table.value.to_csv() for table in page.table)])


@pytest.mark.parametrize(("name", "charts"), list(zip(PAGES, (1, 2, 5, 7), strict=True)))
def test_a_page_opens_on_a_result(only_made, name, charts):
    page = visit(name)
    assert page.selectbox(key="study").options == [
        "full",
        "odd *name*",
        "other",
        "void",
        "one-layer",
    ]
    result = "JJ .* more than random words; the model places JJ"
    assert re.search(result if name == "worms_eye" else r"\d\.\d", answer(page))
    assert len(page.get("plotly_chart")) == charts
    for chart in page.get("plotly_chart"):
        is_grid = json.loads(chart.proto.spec)["data"][0]["type"] == "heatmap"
        assert ("Heatmap" if is_grid else "Chart of") in chart.proto.alt
    assert literal("1,000 sentences") in markdown(page)
    assert set(page.dataframe[0].value["study"]) >= {"full"}


@pytest.mark.parametrize("name", PAGES)
def test_a_users_names_stay_text(only_made, name):
    text = markdown(visit(name, study="odd *name*"))
    assert literal(f"{MARKUP} on {MARKUP}, AMR graphs; 60% of nodes") in text
    prose = "\n".join(line for line in text.splitlines() if "<svg" not in line)
    assert "![x]" not in prose
    assert "<s>" not in text


@pytest.mark.parametrize(
    ("name", "probes"),
    [
        *zip(PAGES, ("mig", "mil", "paper,near", "reliability"), strict=True),
        ("word_labels", "words"),
    ],
)
def test_missing_rows_name_the_option_that_adds_them(only_made, name, probes):
    page = visit(name, study="void")
    assert f"`--probes {probes}" in page.info[0].value
    assert not page.get("plotly_chart")


def test_a_small_study_shows_what_it_has(only_made):
    page = visit("structural_probe", study="one-layer")
    assert [each.value.count("--probes diagnostics") for each in page.info] == [1, 1, 1, 1, 0]
    assert "40.0" in answer(page)
    assert "0.10" in answer(visit("birds_eye", study="one-layer"))
    assert "“Like for like” pass" in answer(visit("reliability", study="one-layer"))


def test_the_view_comes_from_the_link(only_made):
    assert "BERT's embeddings" in lines(visit("birds_eye"))
    page = visit("birds_eye", show="nats", overlay="other", baselines="false", all_lines="true")
    assert {"other", "The graph itself", "Pure noise"} <= lines(page)
    assert "BERT's embeddings" not in lines(page)
    paper = visit("birds_eye", recipe="paper")
    assert "controls fail" in answer(paper)
    assert "20 still rising" in markdown(paper)
    relations = visit("worms_eye", groups="relations")
    assert "nsubj" in lines(relations)
    assert "have no shares" not in markdown(relations)
    assert "have no shares" in markdown(visit("worms_eye", recipe="paper"))
    assert "85.0" in answer(visit("structural_probe", variant="near"))


def test_five_lines_open_a_chart_and_the_address_keeps_the_rest(only_made):
    page = visit("birds_eye", overlay="other")
    opening = {"BERT-base", "other", "Tag window", "Position only", "Wrong graph"}
    assert lines(page) == opening
    assert page.toggle(key="all_lines").label == "Show all 6 lines"
    page.toggle(key="all_lines").set_value(True)
    assert lines(rerun(page)) == {*opening, "BERT's embeddings"}
    assert "all_lines" in page.query_params


def test_a_choice_that_the_next_study_lacks_resets(only_made):
    page = visit("birds_eye", recipe="paper", overlay="other")
    page.selectbox(key="study").select("other")
    assert "0.30" in answer(rerun(page))


def test_a_second_visit_computes_nothing(only_made, monkeypatch):
    first = visit("birds_eye")
    monkeypatch.setattr(mig, "by_layer", None)
    assert answer(visit("birds_eye")) == answer(first) != ""


def test_a_study_that_grew_is_read_again_and_a_damaged_one_is_named(
    only_made, monkeypatch, tmp_path
):
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path))
    assert "no study yet" in visit("birds_eye").info[0].value
    make_study(tmp_path / "growing", mig_rows([0.2]))
    assert "0.20" in answer(visit("birds_eye"))
    make_study(tmp_path / "growing", mig_rows([0.2, 0.6]))
    make_study(tmp_path / "broken", [])
    (tmp_path / "broken" / "results.csv").write_text("not,a,table\n")
    page = visit("birds_eye")
    assert "0.60" in answer(page)
    assert "broken is damaged" in page.warning[0].value


@pytest.mark.parametrize("name", PAGES)
def test_a_shipped_study_shows_what_it_has_and_links_to_what_it_lacks(name):
    page, shipped = visit(name), {study.name for study in catalog.shipped_studies()}
    assert shipped > MODELS_ON_EWT
    for study in sorted(shipped):
        page.selectbox(key="study").select(study)
        assert rerun(page).get("plotly_chart") or page.info
        for info in page.info:
            assert "--probes" not in info.value
            key, target = re.search(r"\]\(\?(\w+)=([\w-]+)\)", info.value).groups()
            assert key == "recipe" or target in shipped - {study}
        if name == "structural_probe" and study in MODELS_ON_EWT:
            assert_control_task_and_recall_share_a_sample(page)


def assert_control_task_and_recall_share_a_sample(page):
    text = markdown(page)
    assert set(re.findall(r"were fitted on (\S+) sentences", text)) == {literal("4,000")}
    assert "Arbitrary trees" in lines(page, 1) and "recall \\(Original probe" in text
    assert ":material/warning:" not in text


def test_a_probe_without_a_control_task_links_to_one_and_shows_no_selectivity(only_made):
    page = visit("structural_probe", study="full", variant="near")
    assert "a selectivity of" not in markdown(page)
    assert "no control task for the near-pairs probe on 1,000 sentences" in page.info[0].value
    assert "(?study=full&sentences=1000&variant=paper)" in page.info[0].value


@pytest.mark.parametrize("name", PAGES)
def test_a_page_opens_on_a_study_whose_values_are_all_wrong(only_made, monkeypatch, tmp_path, name):
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path))
    stored = full_study(tmp_path / "wrong").stored_rows
    stored.assign(flag="faulty embedding").to_csv(tmp_path / "wrong" / "results.csv", index=False)
    page = visit(name)
    assert "faulty embedding" in markdown(page)
    assert page.dataframe[0].value["value"].isna().all()


def test_a_control_with_one_option_is_disabled_with_its_reason(only_made):
    page = visit("birds_eye", study="other")
    recipe = next(each for each in page.segmented_control if each.label == "Recipe")
    assert recipe.disabled and "recipe “Like for like” only" in recipe.help


def test_figure_2_runs_to_its_end_so_that_an_early_click_on_save_is_served(monkeypatch):
    stops = []
    monkeypatch.setattr("streamlit.stop", lambda: stops.append(True))
    assert len(visit("birds_eye", figure2="true").get("plotly_chart")) == 2
    assert not stops


@pytest.mark.parametrize("recipe", ["relative", "paper"])
def test_figure_2_has_both_models_and_both_graphs_on_one_scale(recipe):
    page = visit("birds_eye", figure2="true", recipe=recipe, all_lines="true")
    specs = [json.loads(chart.proto.spec) for chart in page.get("plotly_chart")]
    assert specs[0]["layout"]["yaxis"]["range"] == specs[1]["layout"]["yaxis"]["range"]
    for chart in range(2):
        names = {name.rstrip("†") for name in lines(page, chart)}
        assert {"BERT-base", "BERT-large", "spaCy's vectors", "Position only"} < names
    rows = page.dataframe[0].value
    assert (set(rows["variant"]), set(rows["graph"])) == ({recipe}, {"dependency", "amr"})


def test_no_page_imports_a_model_library(made):
    script = f"""
import sys
from streamlit.testing.v1 import AppTest
for name in {PAGES}:
    page = AppTest.from_file({str(APP_ROOT / "pages")!r} + f"/{{name}}.py", default_timeout=120)
    page.query_params["study"] = "full"
    assert page.run().get("plotly_chart") and not page.exception
print(sorted({{"torch", "transformers", "spacy", "gensim"}} & set(sys.modules)))
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=APP_ROOT, capture_output=True, text=True,
        env=os.environ | {"PROBING_STUDIES": str(made)},
    )  # fmt: skip
    assert done.stdout.strip() == "[]", done.stderr
