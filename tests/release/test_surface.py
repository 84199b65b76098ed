"""Today's commands, outputs and Python names include those that the released user docs show."""

import inspect
import json
import re
import runpy
import sys
import tomllib
from pathlib import Path
from pkgutil import resolve_name

import pytest

import probing
from probing import cli
from tests.release import surface
from tests.release.support import move_in

ROOT = Path(__file__).parents[2]
RELEASED = json.loads(Path(__file__).with_name("surface.json").read_bytes())


@pytest.fixture
def home(tmp_path, monkeypatch):
    return move_in(surface.furnish_both(tmp_path / "home"), monkeypatch)


def missing(value, names):
    return [name for name in names.split() if not hasattr(value, name)]


def lost(part, today):
    return {
        name: gone
        for name, released in RELEASED[part].items()
        if (gone := sorted(set(released) - set(today.get(name, ()))))
    }


@pytest.mark.parametrize("name", RELEASED["signatures"])
def test_a_released_call_binds_as_it_did(name):
    today, released = surface.signature_of(name), RELEASED["signatures"][name]
    named = {each.strip("*="): each for each in released if not each.startswith("**")}
    placed = [key for key, each in named.items() if not each.startswith("*")]
    assert list(today.bind_partial(*placed).arguments) == placed
    today.bind(**named)
    today.bind(**{key: each for key, each in named.items() if not each.endswith("=")})


def test_results_keep_their_documented_attributes(home):
    study = probing.open_study(home / "later" / "newer")
    graph = probing.read_corpus(home / "later" / "trees.conllu")[0]
    result = probing.probe_sentence(graph, study=study)
    rewired = probing.rewire_sentence(
        surface.BLANKED, [2, 4, 4, 0, 4], ["was", "were"], study=study
    )
    assert issubclass(probing.ProbingError, Exception)
    assert not missing(study, "results select figure table")
    assert not missing(graph, "words nodes edges root")
    assert not missing(result, "words layer uuas uuas_by_layer bracket_f1 notes _repr_svg_")
    assert not missing(rewired, "before after verdict to_dict")
    assert not missing(study.table("scores"), "save")
    figure = study.figure("uuas")
    assert not missing(figure, "plotly matplotlib table")
    inspect.signature(figure.save).bind("uuas.pdf", width=3.2, caption=False)


def test_run_study_takes_its_settings_as_keywords(home):
    study = probing.run_study(
        home / "trees.conllu", home / "new", model="linear", preset="quick", seed=2,
        probes=["paper"], layers=[0], sentences=20, mi_sentences=20, recipes=["relative"],
        repeats=1, mil_layers=[0], tags=["NOUN"], relations=["det"], language="de", device="cpu",
        workers=1, progress=False, rank=8, step=3,
    )  # fmt: skip
    manifest = json.loads((home / "new" / "manifest.json").read_bytes())
    assert (manifest["seed"], manifest["rank"], manifest["step"]) == (2, 8, 3)
    assert manifest["corpus"]["language"] == "de"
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


def test_the_aligner_scores_a_file_as_a_program(home, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["aligner", str(home / "graphs.amr")])
    runpy.run_module("probing.annotate.aligner", run_name="__main__")
    assert "13 graphs scored" in capsys.readouterr().out


def test_the_script_and_the_make_targets_remain():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert resolve_name(project["scripts"]["probing"]) is cli.main
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(encoding="utf-8"), re.MULTILINE)
    assert set(targets) >= {"run", "test", "check", "bench", "studies"}


def test_the_released_example_of_the_parser_still_binds():
    """tests/test_docs.py runs today's example, which needs BERT-base."""
    from probing.annotate.parser.reference import ReferenceParser
    from probing.encoders.loading import load_encoder

    parser = ReferenceParser.load()
    inspect.signature(load_encoder).bind(parser.card.name, parser.card.revision)
    inspect.signature(parser.parse).bind("words", "vectors")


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
