"""`probing check`, `parse` and `align`."""

import io
import json
import subprocess
import sys

import pytest

import probing
from probing.corpus.conll import read_conll
from probing.folders import APP_ROOT
from probing.server.uploads import Upload, inspect_uploads
from tests.sentence_support import CONLLU, MARKUP
from tests.study.support import command
from tests.support import toy_conllu, toy_graphs

pytestmark = pytest.mark.slow

__all__ = ["command"]

BAD_HEAD = "1\tZoë\t_\tX\t_\t_\t9\tdep\t_\t_\n\n"
AMR = "# ::snt Owls hunt .\n(h / hunt-01 :ARG0 (o / owl))\n\n"


def test_check_prints_one_object(command, tmp_path):
    (path := tmp_path / "named-wrongly.amr").write_text(BAD_HEAD + toy_conllu(3), "utf-8")
    status, out, err = command("check", path, "--json")
    assert (status, err) == (0, "")
    report, words = json.loads(out), sum(len(graph.words) for graph in toy_graphs(3))
    [skipped] = report.pop("skipped")
    assert report.pop("graph") == "dependency"
    assert list(report.pop("properties")) == ["upos", "xpos", "deprel"]
    assert report == {"format": "conllu", "sentences": 3, "words": words, "edges": words - 3}
    assert (skipped["line"], list(skipped)) == (1, ["line", "reason"])
    assert f"skipped: 1\n  line 1: {skipped['reason']}" in command("check", path).out


def test_check_and_an_upload_skip_what_a_study_skips(command, tmp_path):
    def chain(words):
        return {"words": words, "edges": [[place, place + 1] for place in range(len(words) - 1)]}

    lines = [chain([f"w{number}", "b", "c"]) for number in range(30)]
    lines += [chain(["a"] * 200), chain(["b"] * 201), {"words": ["a", "b"], "edges": []}]
    lines += [{"words": ["a", "b"], "edges": [[0, 1]] * 2001}, {"words": ["a"], "edges": [[0, 9]]}]
    path = tmp_path / "own.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))

    report = json.loads(command("check", path, "--json").out)
    [upload] = inspect_uploads([Upload(path.name, path.read_bytes())]).files
    study = probing.run_study(
        path, tmp_path / "study", model="linear", probes=["depth"], workers=1, progress=False
    )

    skipped = [(each["line"], each["reason"]) for each in report["skipped"]]
    assert [line for line, _ in skipped] == [32, 33, 34, 35]
    assert (report["sentences"], report["words"], report["edges"]) == (31, 290, 259)
    assert (upload.sentences, upload.words, upload.skipped) == (31, 290, skipped)
    assert sorted((each["line"], each["reason"]) for each in study.manifest["skipped"]) == skipped


def test_check_skips_an_amr_that_cannot_be_aligned(command, tmp_path):
    path = tmp_path / "bank.amr"
    path.write_text(AMR + "# ::snt Zzz qqq\n(h / hunt-01 :ARG0 (o / owl))\n\n(o / owl)\n")
    report = json.loads(command("check", path, "--json").out)
    assert report["sentences"] == 1
    unaligned, wordless = (each["reason"] for each in report["skipped"])
    assert "no node is aligned" in unaligned
    assert "no sentence" in wordless


def test_check_reads_standard_input(command, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(AMR.encode("utf-16"))))
    assert json.loads(command("check", "-", "--json").out)["format"] == "penman"


def test_check_reports_and_fails_when_nothing_could_be_read(command, tmp_path):
    (path := tmp_path / "bad.conllu").write_text(BAD_HEAD, "utf-8")
    output = command("check", path, "--json")
    assert "Line 1" in output.refusal()
    assert json.loads(output.out)["sentences"] == 0


@pytest.mark.parametrize("name", ["check", "align"])
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "Cannot read"),
        (b"", "Nothing could be read"),
        (b"Just prose.", "Nothing could be read"),
        (b"(a / cut-01 :ARG0", "Line 1"),
        (b"caf\xe9", "line 1: byte 0xE9"),
        (b"\x1f\x8b\x08", "gzip"),
    ],
)
def test_a_bad_file_gets_one_message(command, tmp_path, name, content, message):
    path = tmp_path / "input"
    if content is not None:
        path.write_bytes(content)
    assert message in command(name, path).refusal()


def test_align_prints_only_penman_on_standard_output(command, tmp_path):
    (path := tmp_path / "in.amr").write_text(AMR + "# ::snt Cut\n(c / cut-01 :ARG0\n")
    status, out, err = command("align", path)
    assert status == 0
    assert all(piece in out for piece in ("::tok Owls hunt .", "hunt-01~e.1", "owl~e.0"))
    assert "Skipped line" in err
    assert "Graphs aligned: 1." in err
    assert "Skipped" not in out


def test_align_says_that_a_tree_needs_none(command, tmp_path):
    (path := tmp_path / "trees.conllu").write_text(CONLLU)
    assert "a file in CoNLL-U" in command("align", path).refusal()


def test_parse_keeps_what_was_typed_and_its_output_loads(command, tmp_path):
    lines = [
        MARKUP,
        "Zoë can\u2019t hu\u00adnt \ufffd 🦉",
        '# _ " ","',
        "the the the",
        "البومة",
        "?!",
    ]
    (path := tmp_path / "notes.txt").write_text("\n\n".join(lines), "utf-16", newline="\r\n")
    status, out, err = command("parse", path, "--language", "en")
    reading = read_conll(out)
    assert (status, reading.skipped, "Skipped" in err) == (0, [], False)
    assert ["".join(g.words) for g in reading.graphs] == [line.replace(" ", "") for line in lines]


def test_parse_gives_heads_to_bare_words_and_counts_what_it_skips(command, tmp_path):
    def bare(*words):
        return "".join(f"{n}\t{word}" + "\t_" * 8 + "\n" for n, word in enumerate(words, 1)) + "\n"

    (path := tmp_path / "words").write_text(bare(*["owl"] * 201) + bare("New York", "sleeps"))
    status, out, err = command("parse", path)
    (tree,) = read_conll(out).graphs
    assert (status, tree.words, tree.root) == (0, ("New York", "sleeps"), 1)
    assert "Skipped line 1: the sentence has 201 words" in err


def test_parse_leaves_out_a_stray_language_and_does_not_call_its_trees_gold(command, tmp_path):
    german = "Die Eule jagt nachts Mäuse."
    (path := tmp_path / "in").write_text("The owl hunts mice. " * 10 + f"\n\n{german}", "utf-8")
    _, out, err = command("parse", path)
    assert [graph.origin for graph in read_conll(out).graphs] == ["parser"] * 10
    assert "Skipped line 3: the sentence is taken to be in German" in err
    rows = "".join(f"{word}\t{n}\n" for n, word in enumerate(german.split(), 1))
    path.write_text(f"# global.columns = FORM ID\n# tree_origin = gold\n{rows}", "utf-8")
    assert read_conll(command("parse", path)[1]).graphs[0].root == 2  # by the multilingual parser
    (tree,) = read_conll(command("parse", path, "--language", "en")[1]).graphs
    assert (tree.words, tree.origin) == (tuple(german.split()), "parser")
    path.write_text("(S (NP Owls) (VP hunt))")
    assert "constituency" in command("parse", path).refusal()


def test_check_loads_no_heavy_library(tmp_path):
    (path := tmp_path / "toy.conllu").write_text(toy_conllu(1))
    words = [sys.executable, "-X", "importtime", "-m", "probing", "check", path]
    result = subprocess.run(words, capture_output=True, text=True, cwd=APP_ROOT, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "transformers", "pandas", "spacy", "streamlit"}
