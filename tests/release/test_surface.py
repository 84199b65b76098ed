"""Today's commands, outputs and Python names include those of the release."""

# ruff: noqa: F811
import ast
import inspect
import json
import re
import tomllib
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name

import pytest

import probing
from probing import cli
from tests.release import surface
from tests.release.support import home  # noqa: F401

ROOT = Path(__file__).parents[2]
RELEASED = json.loads(Path(__file__).with_name("surface.json").read_bytes())


def lost(part, today):
    return {
        name: gone
        for name, released in RELEASED[part].items()
        if (gone := sorted(set(released) - set(today.get(name, ()))))
    }


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_a_released_call_binds_as_it_did(name):
    today, released = inspect.signature(resolve_name(name)), RELEASED["signatures"][name]
    named = {each.strip("*="): each for each in released if not each.startswith("**")}
    placed = [key for key, each in named.items() if not each.startswith("*")]
    assert list(today.bind_partial(*placed).arguments) == placed
    today.bind(**named)
    today.bind(**{key: each for key, each in named.items() if not each.endswith("=")})


def test_public_types_keep_their_attributes(home):
    assert not lost("attributes", surface.attributes(home))


def test_a_node_and_an_edge_unpack_as_they_did():
    from probing.corpus.graph import Edge, Node

    assert [*Node("owl"), *Edge(1, 0, "nsubj")] == ["owl", (), "", 1, 0, "nsubj"]


def test_run_study_takes_its_settings_as_keywords(home):
    study = probing.run_study(
        home / "trees.conllu", home / "new", model="linear", preset="quick", seed=2,
        probes=["paper"], layers=[0], sentences=20, mi_sentences=20, recipes=["relative"],
        repeats=1, mil_layers=[0], tags=["NOUN"], relations=["det"], language="de", device="cpu",
        workers=1, progress=False,
    )  # fmt: skip
    assert (study.seed, study.corpus.language) == (2, "de")
    assert list(study.select("uuas")["sentences"]) == [20]


def test_commands_keep_their_options_and_require_no_others():
    today = surface.options()
    for name, released in RELEASED["options"].items():
        now, then = (
            {form.removesuffix(surface.REQUIRED): form.endswith(surface.REQUIRED) for form in forms}
            for forms in (today[name], released)
        )
        assert now.keys() >= then.keys(), name
        assert all(then.get(form) for form, required in now.items() if required), name


def test_outputs_keep_their_fields_and_columns(home):
    assert not lost("outputs", surface.outputs(home))
    today = surface.headers(home)
    for name, columns in RELEASED["headers"].items():
        assert today[name][: len(columns)] == columns, name


def test_modules_that_run_keep_their_options():
    assert not lost("modules", surface.modules())


@pytest.mark.parametrize(
    "name",
    [
        "probing.analysis.examples",
        "probing.analysis.flattery",
        "probing.banks.roster",
        "tests.exports.check_tikz",
    ],
)
def test_a_module_that_writes_files_still_runs_as_a_program(name):
    """Running these would rewrite the assets, or need TeX."""
    source = Path(resolve_name(name).__file__)
    if source.name == "__init__.py":
        assert find_spec(f"{name}.__main__")
    else:
        statements = ast.parse(source.read_text(encoding="utf-8")).body
        tests = [ast.unparse(each.test) for each in statements if isinstance(each, ast.If)]
        assert "__name__ == '__main__'" in tests


def test_the_script_and_the_make_targets_remain():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert resolve_name(project["scripts"]["probing"]) is cli.main
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(targets) >= {"run", "test", "check", "bench", "studies"}


def test_the_released_examples_of_inner_modules_give_what_they_did(home):
    from probing.annotate.aligner import align
    from probing.annotate.parser.text import split_text
    from probing.corpus.amr import with_node_words, write_penman
    from probing.corpus.formats import read_file
    from probing.figures.amr_graph import amr_svg
    from probing.figures.results import result_figure
    from probing.findings.mig import View, mig_by_layer
    from probing.study.catalog import find_study

    graph = with_node_words(align(read_file(str(home / "graphs.amr")).graphs[0]), 1, [0, 1])
    assert "~e.0,1" in write_penman(graph)
    assert "want-01" in amr_svg(graph)
    assert list(split_text("Owls can't hunt.")[0]) == ["Owls", "ca", "n't", "hunt", "."]
    exhibit = mig_by_layer(study := find_study("trees"), [], View("relative", 39))
    assert any(finding.text for finding in exhibit.findings)
    curves = [list(trace.y) for trace in result_figure(exhibit.chart).data if trace.y is not None]
    assert pytest.approx(list(study.select("mig")["value"])) in curves


@pytest.mark.parametrize(
    ("corpus", "file"),
    [
        ("ud-ewt", "en_ewt-ud-train.conllu"),
        ("little-prince", "amr-bank-struct-v3.0.txt"),
        ("bio-amr", "alignment-release-dev-bio.txt"),
    ],
)
def test_a_named_corpus_is_looked_for_where_it_was(tmp_path, monkeypatch, corpus, file):
    monkeypatch.setenv("PROBING_DATA", str(tmp_path))
    monkeypatch.setattr("pooch.retrieve", lambda *_, **__: pytest.fail("It would be downloaded."))
    (path := tmp_path.resolve() / corpus / file).parent.mkdir()
    path.write_text("Not what its checksum says.")
    with pytest.raises(probing.ProbingError, match=re.escape(str(path))):
        probing.read_corpus(corpus)
