"""Which studies a Trainer's folder makes, and the training step of each."""

import json

import pytest

from probing.study.checkpoints import study_folders, training_step
from tests.study.support import Recorder


def save(folder, weights, **state):
    folder.mkdir(exist_ok=True)
    (folder / "config.json").write_text("{}")
    (folder / "model.safetensors").write_text(weights)
    if state:
        (folder / "trainer_state.json").write_text(json.dumps(state))


@pytest.fixture
def run(tmp_path):
    (tmp_path / "run").mkdir()
    for step in (500, 1000):
        save(tmp_path / "run" / f"checkpoint-{step}", f"after {step}", global_step=step)
    return tmp_path / "run"


def studied(run, **options):
    recorder = Recorder()
    asked = study_folders([str(run)], [], run.parent / "out", "en", recorder, **options)
    return [folder.name for folder in asked], " ".join(recorder.notices)


def test_the_final_model_is_studied_beside_the_checkpoints(run):
    assert studied(run) == (["checkpoint-500", "checkpoint-1000"], "")
    save(run, "after 1200")
    assert studied(run) == (["checkpoint-500", "checkpoint-1000", "final"], "")
    assert studied(run, final_only=True) == (["out"], "")


def test_a_final_model_that_is_a_checkpoint_is_studied_once(run):
    save(run, "after 500", global_step=1000)
    folders, notice = studied(run)
    assert folders == ["checkpoint-500", "checkpoint-1000"]
    assert "has the weights of checkpoint-500" in notice


def test_a_stored_study_of_the_final_model_goes_on(run):
    save(run, "after 1200")
    (run.parent / "out").mkdir()
    (run.parent / "out" / "manifest.json").touch()
    assert studied(run)[0] == ["out"]


def test_checkpoints_borrow_the_tokenizer_of_their_run(run):
    save(run, "after 1200")
    (run / "tokenizer.json").touch()
    (run / "checkpoint-1000" / "tokenizer.json").touch()
    asked = study_folders([str(run)], [], run.parent / "out", "en", Recorder())
    assert [each.tokenizer for each in asked.values()] == [str(run), "", ""]


@pytest.mark.parametrize(
    ("weights", "state", "step"),
    [
        ("after 500", {"global_step": 1000, "best_model_checkpoint": "x/checkpoint-500"}, 500),
        ("after 500", {}, 500),
        ("after 1200", {"global_step": 1200, "best_model_checkpoint": None}, 1200),
        ("after 1200", {"global_step": 1200, "best_model_checkpoint": "x/checkpoint-500"}, 1200),
        ("after 100", {"global_step": 1200, "best_model_checkpoint": "x/checkpoint-100"}, None),
        ("averaged", {"global_step": 1000}, None),
        ("after 1200", {}, None),
    ],
)
def test_the_final_model_has_the_step_of_its_weights(run, weights, state, step):
    save(run, weights, **state)
    assert training_step(str(run)) == step
