"""The model that a study gets when none is named, and the refusal of one that cannot read."""

import pytest

import probing
from probing.encoders import choosing
from probing.encoders.choosing import model_for, unreadable_share
from probing.encoders.loading import load_encoder
from probing.encoders.names import DEFAULT_MODEL, MULTILINGUAL_MODEL
from probing.errors import ProbingError
from probing.study.checkpoints import study_folders
from probing.study.progress import Reporter
from tests.study.support import command, home, lab
from tests.support import TINY_BERT, toy_conllu

__all__ = ["command", "home", "lab"]
SMALL = ["--probes", "depth", "--layers", "1", "--rank", "2", "--workers", "1"]
KEYWORDS = {"probes": ["depth"], "layers": [1], "rank": 2, "workers": 1, "progress": False}


@pytest.fixture
def unreadable(tmp_path):
    """A corpus whose every second word is in a script that English BERT lacks."""
    rows = [line.split("\t") for line in toy_conllu(40).splitlines()]
    for number, row in enumerate(rows):
        if row[0].isdigit() and int(row[0]) % 2:
            row[1] = "鸮" + chr(0x9E00 + number)
    path = tmp_path / "zh_toy-ud-test.conllu"
    path.write_text("\n".join(map("\t".join, rows)) + "\n", encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("language", "asked", "model"),
    [
        ("en", None, DEFAULT_MODEL),
        ("en-GB", None, DEFAULT_MODEL),
        *((language, None, MULTILINGUAL_MODEL) for language in ("zh", "de", "mul", "und")),
        ("zh", "untrained", f"untrained:{MULTILINGUAL_MODEL}"),
        ("zh", "proj0", f"proj0:embeddings:{MULTILINGUAL_MODEL}"),
        ("zh", "decay0:embeddings", f"decay0:embeddings:{MULTILINGUAL_MODEL}"),
        ("zh", f"untrained:{DEFAULT_MODEL}", f"untrained:{DEFAULT_MODEL}"),
        ("zh", "gpt2", "gpt2"),
    ],
)
def test_the_default_follows_the_language(language, asked, model):
    assert model_for(language, asked) == model


def test_the_command_and_python_take_that_default(command, tmp_path, monkeypatch):
    monkeypatch.setattr(choosing, "MULTILINGUAL_MODEL", TINY_BERT)
    corpus = tmp_path / "de_toy-ud-test.conllu"
    corpus.write_text(toy_conllu(40))

    assert command("study", corpus, "--out", tmp_path / "a", *SMALL).status == 0
    assert probing.open_study(tmp_path / "a").model.name == TINY_BERT
    baseline = probing.run_study(corpus, tmp_path / "b", model="untrained", **KEYWORDS)
    assert baseline.model.name == f"untrained:{TINY_BERT}"


@pytest.mark.parametrize("prefix", ["", "untrained:", "proj0:embeddings:"])
def test_a_model_that_cannot_read_the_corpus_is_refused(unreadable, tmp_path, prefix):
    with pytest.raises(ProbingError, match=r"cannot read zh_toy.*allow_unknown_words=True"):
        probing.run_study(unreadable, tmp_path / "out", model=prefix + TINY_BERT, **KEYWORDS)
    assert not (tmp_path / "out").exists()


def test_only_letters_count_as_unread(tiny_encoder, tmp_path):
    assert unreadable_share(tiny_encoder, [["owls🦉", "鸮", "🦉", "hunt", "mice"]]) == 0.25
    (tmp_path / "table.txt").write_text("owls 1 2\n")
    table = load_encoder(f"static:{tmp_path / 'table.txt'}")
    assert unreadable_share(table, [["Owls", "hunt", "."]]) == 0.5


def test_a_stored_study_keeps_its_model_and_needs_no_insisting(command, unreadable, tmp_path):
    asked = "study", unreadable, "--out", tmp_path / "out", *SMALL
    assert command(*asked, "--model", TINY_BERT, "--allow-unknown-words").status == 0
    status, _, err = command(*asked, "--layers", "2")

    study = probing.open_study(tmp_path / "out")
    assert (status, study.model.name, study.probe_layers("depth")) == (0, TINY_BERT, [1, 2])
    assert "cannot read" in err


def test_a_stored_baseline_of_english_bert_keeps_its_folder(tmp_path):
    def folders():
        asked = study_folders(["untrained", "a/b"], [], tmp_path, "zh", Reporter())
        return [folder.name for folder in asked]

    assert folders() == ["untrained-google-bert-bert-base-multilingual-cased", "a-b"]
    stored = tmp_path / "untrained-google-bert-bert-base-uncased"
    stored.mkdir()
    (stored / "manifest.json").touch()
    assert folders() == [stored.name, "a-b"]


def test_evaluate_refuses_a_corpus_that_the_model_cannot_read(command, lab, unreadable):
    asked = "evaluate", lab.base.folder, unreadable, "--probes", "paper", "--layers", "1"
    assert "--allow-unknown-words" in command(*asked).refusal()
    assert command(*asked, "--allow-unknown-words").status == 0
