"""Experiments on a table of stimuli: reading it, its values, and their paired differences."""

import io

import numpy as np
import pandas as pd
import pytest
import transformers
from scipy import stats
from typer.testing import CliRunner

import probing
from probing import hosting
from probing.behaviour.stimuli_contrasts import choose_contrasts
from probing.behaviour.stimuli_sample import sample_csv
from probing.behaviour.stimuli_table import read_stimuli, sheet_of_frame, sheet_of_text
from probing.cli import commands
from probing.encoders.loading import load_encoder
from probing.errors import ProbingError
from probing.sentence.experiments import run_experiment
from probing.server.uploads import uploaded_sheet
from tests.behaviour.test_surprisal import plain_masked_bits
from tests.support import TINY_BERT, toy_graphs

HEADER = "item,condition,sentence"
VERBS = f"""{HEADER}
007,bad,The owls [hunts] at night.
007,good,The owls [hunt] at night.
NA,good,"Often, the lamp [flickers]."
NA,bad,"Often, the lamp [flicker]."
1.0,bad,Our dogs [sleeps] here.
1.0,good,Our dogs [sleep] here.
"""


def read(text, *columns):
    return read_stimuli(sheet_of_text(text, "items.csv"), columns)


def regions_of(sentence, cell=None):
    frame = pd.DataFrame({"item": 1, "condition": ["a", "b"], "sentence": sentence, "word": cell})
    row = read_stimuli(sheet_of_frame(frame), [] if cell is None else ["word"]).rows[0]
    return row.typed.text, [row.typed.text[start:end] for start, end in row.regions]


def error_of(call, *arguments, **options):
    with pytest.raises(ProbingError) as caught:
        call(*arguments, **options)
    return str(caught.value)


@pytest.fixture
def verbs(tmp_path):
    (tmp_path / "verbs.csv").write_text(VERBS, encoding="utf-8")
    return tmp_path / "verbs.csv"


@pytest.fixture
def shared(monkeypatch):
    monkeypatch.setattr(hosting, "_ask", lambda: hosting.Permissions(shared=True))


@pytest.mark.parametrize(
    ("sentence", "cell", "text", "regions"),
    [
        ("If it [rains], we [stay in].", None, "If it rains, we stay in.", ["rains", "stay in"]),
        ("If it [rains,] we stay.", None, "If it rains, we stay.", ["rains,"]),
        (r"Owls \[sic\] [can't].", None, "Owls [sic] can't.", ["can't"]),
        ("Zoe\u0308 [hunts].", None, "Zoë hunts.", ["hunts"]),
        ("If it rains, we stay.", 2, "If it rains, we stay.", ["rains"]),
        ("If it rains, we can't.", 4.0, "If it rains, we can't.", ["can't"]),
        ("If it rains, we stay.", "rains,", "If it rains, we stay.", ["rains,"]),
        ("The other saw the owl.", "the", "The other saw the owl.", ["the"]),
        ("The owl saw it.", "the owl", "The owl saw it.", ["The owl"]),
    ],
)
def test_a_region_holds_what_was_marked_or_named(sentence, cell, text, regions):
    assert regions_of(sentence, cell) == (text, regions)


@pytest.mark.parametrize(
    ("sentence", "cell", "reason"),
    [
        ("Owls [hunt]ed.", None, "cuts a word. Mark all of 'hunted'"),
        ("Owls [] hunt.", None, "holds no word"),
        ("Owls] hunt.", None, "closes no mark"),
        ("[Owls [hunt]].", None, "inside another mark"),
        ("We saw the saw.", "saw", "'saw' stands 2 times"),
        ("Owls hunted.", "hunt", "'hunt' is not a word of the sentence"),
        ("Owls hunt.", 2, "from 0, so the last one here is 1"),
        ("Owls hunt.", -1, "there is no word -1"),
        ("Owls [hunt].", 1, "Use one or the other"),
        ("We saw 2 owls.", 2, "could mean that word or a position"),
    ],
)
def test_an_unclear_region_is_refused(sentence, cell, reason):
    assert reason in error_of(regions_of, sentence, cell)


def test_all_faults_are_named_with_their_lines_before_a_model_loads(tmp_path):
    rows = [
        "1,a,Owls [hunt].",
        "1,b,Owls [hunts.",
        "2,a,Dogs [bark].",
        "3,a,Cats [purr].",
        "3,a,Cats [purrs].",
        "3,b,",
        "4,a,Bees [hum].",
        "4,b,[Bees] [hums].",
        "4,B,Bees [hums].",
        "5,a,Now, bees [hum].",
        ",b,Ants [march].",
    ]
    (tmp_path / "t.csv").write_text("\n".join([HEADER, *rows]))
    message = error_of(probing.run_stimuli, tmp_path / "t.csv", model=tmp_path / "no-model")
    starts = [
        "Nothing was run, since the table has 8 faults.",
        "Line 3: the mark before 'hunts.' is not closed.",
        "Line 4: item '2' has no row for the condition 'b'.",
        "Line 6: item '3' already has the condition 'a', in line 5.",
        "Line 7: the sentence is empty.",
        "Line 9: the sentence has 2 marks, and others have 1.",
        "Line 10: only 1 of the 4 items has the condition 'B'.",
        "Line 11: the row has 4 cells",
        "Line 12: the item is empty.",
    ]
    for line, start in zip(message.split("\n"), starts, strict=True):
        assert line.startswith(start)


def test_a_table_that_is_no_experiment_says_why():
    assert "no column 'condition'" in error_of(read, "item,cond,sentence\n1,a,Owls hunt.")
    assert "no column 'verb'" in error_of(read, VERBS, "verb")
    assert "2 columns named 'item'" in error_of(read, f"{HEADER},Item\n1,a,Owls hunt.,2")
    assert "no header" in error_of(read, "Owls hunt.")
    assert "no rows" in error_of(read, HEADER)
    assert "nothing to compare" in error_of(read, f"{HEADER}\n1,a,Owls hunt.")


def test_a_spreadsheet_and_a_frame_read_as_the_clean_file_does():
    frame = pd.read_csv(io.StringIO(VERBS), dtype=str, keep_default_na=False)
    saved = "My items;;\r\n\r\n" + frame.rename(columns=str.title).to_csv(sep=";") + ";;;\r\n"
    clean = [row[1:] for row in read(VERBS).rows]
    assert read(VERBS).items == ["007", "NA", "1.0"]
    assert [row[1:] for row in read(saved).rows] == clean
    for given in (frame, frame.set_index(["item", "condition"])):
        assert [row[1:] for row in read_stimuli(sheet_of_frame(given)).rows] == clean


def test_contrasts_follow_the_names_or_are_given():
    assert choose_contrasts(["a", "b", "c"]) == [("a", "b"), ("a", "c")]
    assert choose_contrasts(["x_1", "y_1", "x_2", "y_2"]) == [("x_1", "x_2"), ("y_1", "y_2")]
    assert choose_contrasts(["x_1", "y_1", "x_2"]) == [("x_1", "y_1"), ("x_1", "x_2")]
    assert choose_contrasts(["+wh", "-wh"], ["-wh - +wh"]) == [("-wh", "+wh")]
    assert choose_contrasts(["1", "2"], [(2, 1)]) == [("2", "1")]
    assert "two of: 'a, b'" in error_of(choose_contrasts, ["a", "b"], ["a-c"])


def test_values_and_intervals_are_those_of_transformers_and_scipy(verbs):
    model = transformers.AutoModelForMaskedLM.from_pretrained(TINY_BERT)
    tokenizer = transformers.AutoTokenizer.from_pretrained(TINY_BERT)
    whole, at_verb = {"bad": [], "good": []}, {"bad": [], "good": []}
    for _, condition, sentence in pd.read_csv(verbs).itertuples(index=False):
        before, verb, after = sentence.replace("]", "[").split("[")
        bits = plain_masked_bits(model, tokenizer, before + verb + after)
        start = len(tokenizer.tokenize(before))
        whole[condition].append(bits.sum())
        at_verb[condition].append(bits[start : start + len(tokenizer.tokenize(verb))].sum())

    result = probing.run_stimuli(verbs, model=TINY_BERT)
    for row, plain in zip(result.summary.itertuples(), (whole, at_verb), strict=True):
        test = stats.ttest_rel(plain["bad"], plain["good"])
        expected = (*test.confidence_interval(), test.pvalue, np.mean(plain["bad"]))
        assert (row.low, row.high, row.p, row.mean_first) == pytest.approx(expected, abs=1e-3)
    preferred = np.less(whole["bad"], whole["good"]).sum()
    assert f"prefers “bad” in {preferred} of 3 items and “good” in {3 - preferred}." in str(result)
    assert "Region 1 is “hunts” or “hunt” in item 007" in str(result)


def test_the_command_prints_the_rows_that_python_saves(verbs, tmp_path):
    run = CliRunner().invoke(commands, ["stimuli", str(verbs), "--model", TINY_BERT, "--csv"])
    assert run.stdout.startswith(
        "item,condition,measure,region,layer,value,text\n007,bad,surprisal,,,"
    )
    assert "\nNA,good,surprisal,1,," in run.stdout
    assert "pseudo-surprisal" in run.stderr
    saved = probing.run_stimuli(verbs, model=TINY_BERT).save(tmp_path / "rows.csv")
    assert saved.read_text(encoding="utf-8") == run.stdout


def test_one_item_with_odd_names_draws_itself_as_text(tmp_path):
    frame = pd.DataFrame({"item": 1, "condition": ["<b>", "=$x$"], "sentence": "Owls  [hunt]."})
    with pytest.warns(UserWarning, match="position 0 and 1 more: the sentence has a double space"):
        result = probing.run_stimuli(frame, model=TINY_BERT)
    assert result.summary["low"].isna().all()
    page = result._repr_html_()
    assert "<b>" not in page
    assert "data:image/png" in page
    assert "neither in 1" in page
    assert "&lt;b&gt; − =$x$" in result.save(tmp_path / "chart.svg").read_text(encoding="utf-8")


@pytest.mark.slow
def test_two_regions_get_the_distance_of_the_models_probe(tmp_path):
    sentences = ["[The owls] often [hunt].", "The [owls] [hunt] often."]
    frame = pd.DataFrame({"item": 1, "condition": ["far", "near"], "sentence": sentences})
    with pytest.warns(UserWarning, match="No study has distance probes"):
        assert set(probing.run_stimuli(frame, model=TINY_BERT).table["measure"]) == {"surprisal"}

    study = probing.run_study(
        toy_graphs(40), tmp_path / "s", model=TINY_BERT, probes=["paper"], workers=1, progress=False
    )
    table = probing.run_stimuli(frame, study=study).table
    far = table[(table["measure"] == "distance") & (table["condition"] == "far")]
    assert list(far["layer"]) == [0, 1, 2]
    [vectors] = load_encoder(TINY_BERT).encode([["The", "owls", "often", "hunt", "."]])
    for layer, probe in study.probes("paper").items():
        points = (vectors[layer] * probe.scale) @ probe.matrix.astype(float).T
        to_verb = np.square(points[:2] - points[3]).sum(axis=1)
        assert far["value"].iloc[layer] == pytest.approx(to_verb.mean(), rel=1e-3)


def table_of(items, sentence):
    rows = [f"{item},{condition},{sentence}" for item in range(items) for condition in "ab"]
    return "\n".join([HEADER, *rows])


@pytest.mark.usefixtures("shared")
def test_a_shared_server_refuses_too_much_work():
    def run(text):
        return run_experiment(read(text), TINY_BERT)

    assert len(uploaded_sheet("t.csv", table_of(200, "Owls hunt.").encode()).table.rows) == 400
    assert "402 sentences" in error_of(uploaded_sheet, "t.csv", table_of(201, "Hi.").encode())
    assert "2,001 lines" in error_of(uploaded_sheet, "t.csv", table_of(1000, "Hi.").encode())
    assert "limit of 1 MB" in error_of(uploaded_sheet, "t.csv", b"x" * 2**21)
    assert "Line 2: the sentence has 65 word pieces" in error_of(run, table_of(1, "dog " * 65))
    assert "about 29 sentences of this length" in error_of(run, table_of(20, "dog " * 40))


def test_the_sample_is_a_whole_experiment():
    sample = read(sample_csv())
    assert (len(sample.items), sample.conditions, sample.region_count) == (
        10,
        ["no comma", "comma"],
        2,
    )
