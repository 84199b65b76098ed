import json
import sys

import pytest

import probing
from probing.cli import main
from tests.pipeline_support import GERMAN, WORDS, pipeline_folder  # noqa: F401
from tests.sentence_support import AMR, BARE_AMR, CONLLU, own_studies  # noqa: F401
from tests.support import TINY_BERT

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("own_studies")]


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["probing", "sentence", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return run


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def test_text_gives_one_object_a_sentence(run):
    status, output, _ = run("Owls hunt at night. Hello", "--json")
    first, second = records(output)
    assert (status, first["words"]) == (0, ["Owls", "hunt", "at", "night", "."])
    assert first["reference_edges"] == first["probe_edges"] == [[0, 1], [1, 3], [2, 3]]
    assert (first["reference_depths"], len(first["probe_depths"])) == ([1, 0, 2, 1, 1], 5)
    assert (first["uuas"], first["study"], first["variant"]) == (1, "ewt-bert-base", "paper")
    assert (second["words"], second["uuas"]) == (["Hello"], None)


def test_a_file_keeps_its_order_and_reports_what_it_skips(run, tmp_path):
    file = tmp_path / "gold.conllu"
    file.write_text(CONLLU + CONLLU.replace("\t0\t", "\t9\t") + CONLLU.replace("Owls", "Cats"))
    status, output, notices = run(
        "--file", file, "--json", "--study", "tiny", "--layer", 1, "--variant", "near"
    )
    assert [(r["words"][0], r["layer"], r["variant"], r["reference"]) for r in records(output)] == [
        ("Owls", 1, "near", "gold"),
        ("Cats", 1, "near", "gold"),
    ]
    assert (status, notices.count("Skipped line 7")) == (0, 1)


def test_an_amr_file_is_aligned_and_read_by_amr_probes(run, tmp_path):
    (tmp_path / "bank.txt").write_text(f"{BARE_AMR}\n\n{AMR}")
    _, output, notices = run("--file", tmp_path / "bank.txt", "--json")
    (record,) = records(output)
    assert record["study"] == "little-prince-bert-base"
    assert record["reference_edges"] == [[1, 2], [1, 4], [2, 4]]
    assert "Skipped line 1: the graph has no sentence" in notices


def test_a_model_finds_its_study(run):
    assert records(run(CONLLU, "--json", "--model", TINY_BERT)[1])[0]["model"] == TINY_BERT


def test_the_readable_form_has_a_row_a_word(run):
    lines = [" ".join(line.split()) for line in run("Owls hunt at night.")[1].splitlines()]
    assert lines[1].startswith("UUAS 1.00 (agrees with the parser on 3 of 3 edges): ewt-bert-base")
    assert lines[3].startswith("0 Owls 1 hunt (nsubj) 1 hunt 1 ")


def test_a_bad_byte_in_an_argument_is_shown_as_one(run):
    _, output, _ = run(CONLLU.replace("mice", "m\udcffce"), "--json", "--study", "tiny")
    assert records(output)[0]["words"][2] == "m\ufffdce"


def test_a_note_is_given_once(run):
    _, output, notices = run("Eulen jagen. Mäuse fliehen.", "--study", "german")
    assert (output.count("No UUAS"), notices.count("stands alone")) == (2, 1)


def test_a_spacy_pipeline_is_the_reference(run, pipeline_folder):  # noqa: F811
    _, output, notices = run(GERMAN, "--json", "--study", "tiny", "--reference", pipeline_folder)
    (record,) = records(output)
    assert (record["words"], record["pipeline"]) == (WORDS, str(pipeline_folder))
    assert record["reference_edges"] == [[0, 1], [1, 2], [2, 3]]
    assert ("follows TIGER" in notices, "is for German" in notices) == (True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either a text or --file"),
        (["Hi", "--file", "x"], "Give either a text or --file"),
        ([" "], "holds no sentence"),
        (["--file", "no-such-file"], "Cannot read no-such-file"),
        (["owl " * 201], "over the limit of 200"),
        (["Hi", "--layer", "13"], "no `paper` probe at layer 13"),
        (["Hi", "--variant", "depth"], "Choose from: paper, near"),
        (["Hi", "--study", "nothing"], "There is no study 'nothing'"),
        (["Hi", "--model", "nobody/unknown"], "No study has dependency probes"),
        (["Hi", "--study", "arrays"], "your own vectors"),
        (["Hi", "--reference", "xx_gone"], "is not installed"),
        ([CONLLU, "--reference", "xx_gone"], "brings its own reference"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, message):
    status, output, notices = run(*arguments)
    assert (status, output, len(notices.splitlines())) == (1, "", 1)
    assert message in notices


def test_out_takes_every_file_of_one_sentence(run, tmp_path):
    status, output, notices = run(CONLLU, "--study", "tiny", "--out", tmp_path / "new", "--json")
    charts = ("depths", "reference-distances", "probe-distances")
    names = {f"{chart}.{end}" for chart in charts for end in ("svg", "png", "csv")}
    names |= {"tree.svg", "tree.png", "tree.tex", "reference.conllu", "probe.conllu"}
    files = {path.name: path for path in (tmp_path / "new").glob("[!.]*")}
    assert (status, set(files)) == (0, {*names, "sentence.json"})
    (record,) = records(output)
    assert set(record.pop("files")) == set(map(str, files.values()))
    assert json.loads(files["sentence.json"].read_text()) == record
    assert files["depths.png"].read_bytes().startswith(b"\x89PNG")
    assert "Wrote 15 files" in notices


def test_several_sentences_get_numbered_folders_and_a_refused_one_keeps_its_number(run, tmp_path):
    run(f"{AMR}\n{BARE_AMR}\n\n{AMR}", "--out", tmp_path, "--formats", "penman, TEX")
    written = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("[!.]*.*"))
    assert written == [f"{n}/{f}" for n in ("001", "003") for f in ("reference.penman", "tree.tex")]


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_users_file_in_a_later_folder_stops_the_first_from_being_written(run, tmp_path):
    mine = tmp_path / "002" / "tree.tex"
    mine.parent.mkdir()
    mine.write_text("mine")
    words = f"{CONLLU}\n{CONLLU}", "--study", "tiny", "--out", tmp_path, "--formats", "tex,json"
    status, output, notices = run(*words)
    assert (status, output, files_under(tmp_path)) == (1, "", {mine: b"mine"})
    assert "tree.tex" in notices
    mine.rename(mine.with_name("notes.tex"))
    assert [run(*words, "--layer", layer)[0] for layer in (0, 1)] == [0, 0]
    assert json.loads((tmp_path / "002" / "sentence.json").read_text())["layer"] == 1


@pytest.mark.parametrize("way", ["name", "symlink_to", "hardlink_to", "stdin"])
def test_the_input_is_never_replaced_though_we_wrote_it(run, tmp_path, monkeypatch, way):
    options = "--study", "tiny", "--out", tmp_path / "work", "--formats", "conllu"
    run(CONLLU, *options)
    ours = given = tmp_path / "work" / "probe.conllu"
    if way.endswith("link_to"):
        given = tmp_path / "link.conllu"
        getattr(given, way)(ours)
    before = files_under(tmp_path)
    with ours.open() as file:
        monkeypatch.setattr("sys.stdin", file)
        status, _, notices = run("--file", "-" if way == "stdin" else given, *options)
    assert (status, files_under(tmp_path)) == (1, before)
    assert "probe.conllu is the input" in notices


def test_a_saved_sentence_does_not_say_where_its_pipeline_is(run, tmp_path, pipeline_folder):  # noqa: F811
    options = "--study", "tiny", "--reference", pipeline_folder, "--formats", "json,conllu,svg,tex"
    run(" ".join(WORDS), *options, "--out", tmp_path / "out")
    saved = b"".join(files_under(tmp_path / "out").values()).decode()
    assert f".../{pipeline_folder.name}" in saved
    assert str(pipeline_folder.parent) not in saved


def test_what_a_study_cannot_give_is_left_out_and_said(run, tmp_path):
    _, _, notices = run(CONLLU, "--study", "partial", "--out", tmp_path, "--formats", "csv")
    stems = {path.stem for path in tmp_path.glob("[!.]*")}
    assert stems == {"reference-distances", "probe-distances"}
    assert "no depth probe" in notices


@pytest.mark.parametrize(
    ("out", "formats", "message"),
    [
        ("", "svg", "Add --out"),
        ("folder", "pdf", "There is no format 'pdf'"),
        ("folder", "penman", "has no penman file"),
        ("taken", "tex", "Cannot write"),
    ],
)
def test_files_that_cannot_be_written_get_one_message(run, tmp_path, out, formats, message):
    (tmp_path / "taken").touch()
    where = ["--out", tmp_path / out] if out else []
    status, output, notices = run(CONLLU, "--study", "tiny", "--formats", formats, *where)
    assert (status, output, message in notices.splitlines()[-1]) == (1, "", True)


def test_the_language_is_identified_or_given_or_that_of_the_study(run):
    def probed(*words):
        return json.loads(run(*words, "--json")[1])

    assert probed(GERMAN, "--study", "tiny")["uuas"] is None
    assert probed(GERMAN, "--study", "tiny", "--language", "en")["reference"] == "parser"
    assert probed("im Haus", "--study", "german")["words"] == ["in", "dem", "Haus"]


def test_plain_text_under_amr_probes_is_said_to_give_no_amr(run):
    _, output, notices = run("Owls hunt at night.", "--graph", "amr")
    assert "This tree only links words, and is no AMR." in output
    assert "does not turn text into AMR graphs" in " ".join(notices.split())
    with pytest.warns(UserWarning, match="This tree is no AMR"):
        probed = probing.probe_sentence("Owls hunt at night.", graph="amr")
    assert probed.notes[0].startswith("This tree is no AMR.")
    assert "no AMR" not in "".join(run(AMR, "--graph", "amr")[1:])


def test_a_study_of_trees_does_not_answer_when_an_amr_is_asked_for(run):
    status, output, errors = run("Owls hunt.", "--graph", "amr", "--study", "tiny")
    assert status and not output
    assert "learned dependency trees, and AMR graphs are asked for" in " ".join(errors.split())
    with pytest.raises(probing.ProbingError, match="AMR graphs are asked for"):
        probing.probe_sentence("Owls hunt.", graph="amr", study="tiny")
