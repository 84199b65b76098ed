"""`--probes use`, against one plain forward pass for each sentence."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModelForMaskedLM, AutoTokenizer

from probing.errors import ProbingError
from probing.findings import use
from probing.interventions import templates
from probing.interventions.erasing import erasers
from probing.interventions.rewiring import Rewirer
from probing.study.settings import Settings
from tests.study.support import Recorder, contents, copy_of, run
from tests.support import TINY_BERT, toy_conllu, toy_graphs

pytestmark = pytest.mark.slow

NOUNS = ("dog", "boy", "key", "car", "girl", "book")
PAIRS = [
    (f"The {noun}{ending} {middle}_ here.", *verbs)
    for noun in NOUNS
    for middle in ("", "near the river ")
    for ending, verbs in (("s", ("are", "is")), ("", ("is", "are")))
]


@pytest.fixture(scope="module", autouse=True)
def few_sentences():
    with pytest.MonkeyPatch.context() as patch:
        for module in (templates, use):
            patch.setattr(module, "SENTENCES", 3)
        # As the plain model runs, whatever the processor.
        patch.setattr("probing.encoders.onednn.multiply_in", lambda dtype, model: None)
        yield


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("use")
    lines = [
        {"sentence_good": text.replace("_", good), "sentence_bad": text.replace("_", bad)}
        for text, good, bad in [*PAIRS, ("Dogs _.", "bark", "is barks")]
    ]
    (folder / "mine.jsonl").write_text("\n".join(map(json.dumps, lines)))
    (folder / "toy.conllu").write_text(toy_conllu(80))
    settings = Settings(probes=("use",), layers=(0, 1), pairs=(str(folder / "mine.jsonl"),))
    return folder / "toy.conllu", settings


@pytest.fixture(scope="module")
def study(inputs):
    corpus, settings = inputs
    return run(corpus, corpus.parent / "study", settings)


@pytest.fixture(scope="module")
def plain():
    """The log-odds of one word against another, with `edit` on the text's pieces at layer 1."""
    model = AutoModelForMaskedLM.from_pretrained(TINY_BERT)
    tokenizer = AutoTokenizer.from_pretrained(TINY_BERT)

    def odds(text, first, second, edit=lambda states: states):
        def hook(block, inputs, output):
            output[0, 1:-1] = torch.from_numpy(edit(output[0, 1:-1].numpy()))

        ids = tokenizer(text, return_tensors="pt").input_ids
        with torch.no_grad(), model.bert.encoder.layer[0].register_forward_hook(hook):
            logits = model(ids).logits[ids == tokenizer.mask_token_id][0]
        one, other = logits[tokenizer.convert_tokens_to_ids([first, second])]
        return float(one - other)

    return odds


def value(study, measure, **columns):
    return study.select(measure, **columns)["value"].item()


def test_erasing_gives_the_plain_accuracies(study, plain, tiny_encoder):
    graphs = toy_graphs(80)
    train = [graphs[place].words for place in study.splits()["train"]]
    vectors = np.concatenate(tiny_encoder.encode(train), axis=1)[1].astype(np.float16)
    eraser = erasers(study.probes("near")[1], vectors, seed=0)[0]
    untouched, erased = (
        np.array([plain(text.replace("_", "[MASK]"), *verbs, *edit) > 0 for text, *verbs in PAIRS])
        for edit in ((), (eraser.apply,))
    )
    change, here = erased * 1.0 - untouched, {"group": "mine", "layer": 1}
    assert change.any() and value(study, "pairs", group="mine") == len(PAIRS)
    assert [
        value(study, "pair_accuracy", group="mine"),
        value(study, "pair_accuracy", setting="erased", **here),
        value(study, "pair_change_error", **here),
    ] == pytest.approx([untouched.mean(), erased.mean(), change.std(ddof=1) / 24**0.5], abs=1e-4)
    controls = study.select("pair_accuracy", setting="erased", control="random-subspace", **here)
    assert list(controls["repeat"]) == list(range(5))
    gap = erased.mean() - controls["value"].mean()
    assert value(study, "pair_gap", **here) == pytest.approx(gap, abs=1e-4)


def test_rewiring_gives_the_plain_effect(inputs, plain, tmp_path, monkeypatch):
    # Near its goal Adam follows the signs of tiny errors, which a state's last bit can turn.
    monkeypatch.setattr("probing.interventions.rewiring._STEPS", 5)
    study = run(inputs[0], tmp_path, inputs[1])
    probe = study.probes("near")[1]
    rewirer = Rewirer(probe.matrix * probe.scale)

    def odds(tree):
        text = " ".join(tree.words).replace("___", "[MASK]")
        return plain(text, "were", "was", lambda h: h + rewirer.moves(h, tree.distances())[0])

    effects = [
        odds(i.plural) - odds(i.singular) for i in templates.items(templates.CONSTRUCTIONS[0])
    ]
    here = {"group": "coordination", "layer": 1}
    assert value(study, "rewire_effect", **here) == pytest.approx(np.mean(effects), abs=0.003)
    assert np.abs(effects).mean() > 0.03
    assert len(study.select("rewire_effect", control="random-subspace", **here)) == 12


def test_the_probe_reads_the_tree_that_an_edit_aimed_at(study):
    assert value(study, "edits_read", group="coordination", layer=1) == 1


def test_it_resumes_and_says_which_pairs_it_cannot_use(study, inputs, tmp_path):
    corpus, settings = inputs
    copy, said = copy_of(study, tmp_path / "copy"), Recorder()
    assert contents(run(corpus, copy.folder, settings, reporter=said)) == contents(study)
    assert not said.shares
    assert any("Of 25 pairs in 'mine', 24 can be used" in text for text in said.notices)
    grown = run(corpus, copy.folder, replace(settings, layers=(2,)))
    assert [each.layer for each in use.layers_of(grown, use.ERASING, "mine")] == [0, 1, 2]
    assert len(use.use_notes(grown)) == 5


def test_a_model_with_no_head_is_refused_before_anything_is_written(inputs, tmp_path):
    corpus, settings = inputs
    with pytest.raises(ProbingError, match="no trained head"):
        run(corpus, tmp_path / "out", settings, model=f"untrained:{TINY_BERT}")
    assert not (tmp_path / "out").exists()
    with pytest.raises(ProbingError, match="Add --probes use"):
        replace(settings, probes=("near",))


@pytest.mark.parametrize(
    ("accuracy", "gap", "side"), [(0.1, -0.4, 1), (0.9, 0.4, -1), (0.5, -0.4, 0), (0.1, -0.22, 0)]
)
def test_beyond_needs_both_the_range_and_the_widened_interval(study, tmp_path, accuracy, gap, side):
    """With 24 pairs and an error of 0.1, an interval reaches 0.207, or 0.24 for two layers."""
    made = copy_of(study, tmp_path / "made")
    rows = made.stored_rows
    for measure, number in (
        ("pair_accuracy", accuracy),
        ("pair_gap", gap),
        ("pair_gap_error", 0.1),
    ):
        rows.loc[rows["measure"] == measure, "value"] = number
    rows.loc[rows["control"] == "random-subspace", "value"] = 0.4 + rows["repeat"] / 20
    layers = use.layers_of(made, use.ERASING, "mine")
    assert [each.side for each in layers] == [side, side]
    assert layers[0].gap.high == pytest.approx(gap + 0.207, abs=1e-3)
    assert ("layers 0 and 1" in use.erasing(made, "mine").findings[0].text) == (side == 1)
