import subprocess
import sys

import numpy as np
import pytest

import probing
from probing.folders import APP_ROOT
from tests.pipeline_support import GERMAN, pipeline_folder  # noqa: F401
from tests.sentence_support import BARE_AMR, CONLLU
from tests.support import exact_embedding, toy_graphs

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PROBING_STUDIES", str(tmp_path / "studies"))


def test_importing_the_package_loads_nothing_heavy():
    check = "import probing, sys; assert not {'numpy', 'pandas', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=APP_ROOT, check=True)
    assert not hasattr(probing, "no_such_name")


def test_a_result_moves_between_layers_and_shows_itself():
    result = probing.probe_sentence(CONLLU, variant="near")
    moved = result.at(layer=0)
    assert (moved.to_dict()["variant"], moved.uuas) == ("near", result.uuas_by_layer[0])
    assert "Probe, layer 0" in moved._repr_svg_()
    assert moved.tree_svg() in moved._repr_html_()


def test_saving_warns_of_a_character_that_the_png_lacks(tmp_path, no_fonts):
    result = probing.probe_sentence(CONLLU.replace("mice", "mice猫"))
    with pytest.warns(UserWarning, match="has 猫, so a PNG shows boxes"):
        assert tmp_path / "out" / "tree.png" in result.save("out", "png")


def test_saving_replaces_its_own_file_until_the_user_edits_it():
    result = probing.probe_sentence(CONLLU)
    result.save("out", "tex")
    [tree] = result.at(layer=0).save("out", "tex")
    tree.write_text("edited")
    with pytest.raises(probing.ProbingError, match=r"were changed: tree\.tex\."):
        result.save("out", "tex,json")
    assert tree.read_text() == "edited"
    assert not tree.with_name("sentence.json").exists()


def test_own_vectors_serve_a_study_and_then_a_sentence():
    graphs = toy_graphs(30)
    vectors = [exact_embedding(graph, 20) for graph in graphs]
    study = probing.run_study(graphs, "exact", vectors=vectors, probes="paper", workers=1)
    result = probing.probe_sentence(graphs[0], study="exact", vectors=vectors[0])
    assert result.words == graphs[0].words
    assert result.to_dict()["model"] == "vectors:exact"
    with pytest.raises(probing.ProbingError, match="no depth probe"):
        result.depth_figure()
    with pytest.raises(probing.ProbingError, match=r"needs \(1, \d+, 20\)"):
        probing.probe_sentence(graphs[0], study=study, vectors=vectors[0][:, :9])


@pytest.mark.parametrize("progress", [True, False])
def test_a_study_shows_its_progress_unless_told_not_to(capsys, progress):
    graphs = toy_graphs(30)
    vectors = [exact_embedding(graph, 20) for graph in graphs]
    probing.run_study(graphs, "out", vectors=vectors, probes="depth", workers=1, progress=progress)
    output, shown = capsys.readouterr()
    assert (output, "Disk: about" in shown, "%" in shown) == ("", progress, progress)


def test_under_an_english_study_another_language_has_no_score_unless_overruled():
    english = {"study": "ewt-bert-base"}
    with pytest.warns(UserWarning, match="in German"):
        assert probing.probe_sentence(GERMAN, **english).uuas is None
    with pytest.warns(UserWarning, match="in German"):
        assert [one.uuas for one in probing.probe_sentences(GERMAN, **english)] == [None]
    overruled = probing.probe_sentence(GERMAN, language="en")
    assert (overruled.to_dict()["reference"], overruled.notes) == ("parser", ())


def own_warnings(warned):
    """The collector may warn at any moment of a socket that an earlier test left open."""
    return [warning for warning in warned if warning.category is UserWarning]


def test_a_pipeline_of_another_language_and_scheme_is_used_with_a_warning(pipeline_folder):  # noqa: F811
    with pytest.warns(UserWarning, match="is for German|follows TIGER") as warned:
        result = probing.probe_sentence(GERMAN, reference=pipeline_folder)
    assert tuple(str(warning.message) for warning in own_warnings(warned)) == result.notes
    assert result.to_dict()["reference_depths"] == [2, 1, 0, 1, 1]


def test_nothing_is_skipped_in_silence(tmp_path):
    text = CONLLU + CONLLU.replace("\t0\t", "\t9\t")
    (tmp_path / "bad.conllu").write_text(text)
    with pytest.warns(UserWarning, match="bad.conllu, line 7"):
        assert len(probing.read_corpus("bad.conllu")) == 1
    with pytest.warns(UserWarning, match="Skipped line 1: the graph has no sentence"):
        assert list(probing.probe_sentences(BARE_AMR)) == []


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: probing.probe_sentence(""), "Nothing could be read"),
        (lambda: probing.probe_sentence(CONLLU * 2), "holds 2 sentences"),
        (lambda: probing.probe_sentence(["Owls", "hunt"]), "Give one string"),
        (lambda: probing.probe_sentence(CONLLU, vectors=np.ones((13, 4, 768))), "other vectors"),
        (lambda: probing.probe_sentence(CONLLU).graph_svg(), "Only an AMR"),
        (lambda: probing.run_study("ud-ewt", "out", layer=3), "no setting 'layer'"),
        (lambda: probing.open_study("nothing"), "There is no study"),
    ],
)
def test_misuse_is_explained(call, message):
    with pytest.raises(probing.ProbingError, match=message):
        call()


def test_each_string_of_a_list_gives_one_result_in_its_place():
    amr = "# ::snt The owl sleeps.\n(s / sleep-01 :ARG0 (o / owl))"
    refused = {1: " \n", 4: CONLLU * 2, 6: "owl " * 201, 7: BARE_AMR}
    texts = ["The old man the", "Owls hunt. Bats\n\nfly.", amr, CONLLU, "boats"]
    for index, text in refused.items():
        texts.insert(index, text)
    with pytest.warns(UserWarning, match="gives None") as warned:
        results = list(probing.probe_sentences(iter(texts)))
    assert [one and " ".join(one.words) for one in results] == [
        "The old man the", None, "Owls hunt . Bats fly .", "The owl sleeps .", None,
        " ".join(probing.probe_sentence(CONLLU).words), None, None, "boats",
    ]  # fmt: skip
    assert [str(each.message).split()[4] for each in own_warnings(warned)] == list(
        map(str, refused)
    )
    assert {each.filename for each in own_warnings(warned)} == {__file__}
    assert results[3].to_dict()["graph"] == "amr"
    assert results[5].uuas == probing.probe_sentence(CONLLU).uuas


def test_a_string_that_the_chosen_study_cannot_read_keeps_its_place():
    with pytest.warns(UserWarning, match="index 0 gives None: The probes of ewt-bert-base learned"):
        first, second = probing.probe_sentences(
            ["(S (NP Owls) (VP hunt))", "Owls hunt."], study="ewt-bert-base"
        )
    assert (first, second.words) == (None, ("Owls", "hunt", "."))


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (["Owls hunt.", float("nan")], {}, "index 1 is of type float"),
        ({"a": "Owls hunt."}, {}, "Give its values"),
        (["Owls hunt."], {"layer": 99}, "layer"),
        (["Owls hunt.", ""], {"vectors": []}, "sentence at index 1"),
    ],
)
def test_a_fault_of_the_call_is_raised_for_a_list(source, options, message):
    with pytest.raises(probing.ProbingError, match=message):
        list(probing.probe_sentences(source, **options))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: probing.probe_sentence(3), "source cannot be of type int. Give text"),
        (lambda: probing.probe_sentences("Hi", language=3), "language cannot be of type int"),
        (lambda: probing.open_study(None), "study cannot be of type NoneType. Give a study"),
        (lambda: probing.compare_studies(1, 2), "study cannot be of type int"),
        (lambda: probing.read_corpus(None), "Give a name, a path or graphs"),
        (lambda: probing.run_study("a", 3), "out cannot be of type int. Give a folder's path"),
        (lambda: probing.run_study("a", "b", workers="2"), "workers .* Give a whole number"),
        (lambda: probing.run_study("a", "b", step=1.0), "step cannot be of type float"),
        (lambda: probing.evaluate("a", "b", allow_unknown_words="no"), "Give True or False"),
    ],
)
def test_an_argument_of_another_type_is_refused_by_name(call, message):
    with pytest.raises(probing.ProbingError, match=message):
        call()
