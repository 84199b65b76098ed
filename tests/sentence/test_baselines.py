"""Baselines, overlays, menus and notes, with no model."""

import json
from dataclasses import replace

import pytest

from probing.corpus.graph import Graph
from probing.figures.palette import model_colour
from probing.figures.sentence_charts import depth_figure
from probing.sentence.baselines import baseline_tree, depth_curve, linear_tree
from probing.sentence.menus import of_same_corpus, probe_menu
from probing.sentence.notes import mismatches
from probing.sentence.pipelines import Pipeline
from probing.study import catalog
from probing.study.store import MANIFEST, Study
from tests.sentence_support import exact_analysis

TREE = Graph.from_heads(
    ["Owls", ",", "hunt", "at", "night"], [3, 3, 0, 5, 3], ["nsubj", "punct", "root", "case", "obl"]
)


def under(model, sentences):
    analysis = exact_analysis(TREE)
    probes = analysis.probes
    stack = probes.stacks["paper"]._replace(sentences=sentences, test_uuas={0: 0.4, 1: 0.6})
    card = replace(probes.model, name=model)
    return replace(
        analysis, probes=replace(probes, model=card, stacks={"paper": stack, "depth": stack})
    )


def test_linear_joins_neighbours_across_punctuation():
    view = exact_analysis(TREE).view()
    linear = linear_tree(view).view
    assert linear.arcs == [(0, 2), (2, 3), (3, 4)]
    assert (linear.uuas, view.uuas) == (pytest.approx(2 / 3), 1)


def test_a_baseline_follows_the_layer_and_says_what_makes_the_comparison_uneven():
    view = under("a/model", 12_544).view(0)
    tree = baseline_tree(view, under("untrained", 4000))
    assert (tree.title, tree.view.uuas) == ("Untrained BERT, layer 0", pytest.approx(2 / 3))
    assert "random weights" in tree.explanation
    assert "60.0% at layer 1, its best" in tree.explanation
    assert "12,544 sentences for model; 4,000 sentences for Untrained BERT" in tree.explanation
    even = baseline_tree(replace(view, layer=9, variant="paper"), under("proj0", 12_544))
    assert (even.view.layer, "unequal" in even.explanation) == (1, False)


def test_overlays_keep_their_models_colour_and_layers_differ_by_more_than_colour():
    view = under("a/<s>", 1).view()
    curves = [depth_curve(view.analysis, 0), depth_curve(under("openai-community/gpt2", 1))]
    _, main, layer, gpt2, _ = depth_figure(view, curves).data
    assert (main.name, gpt2.name) == ("&lt;s&gt;, layer 1", "GPT-2, layer 1")
    assert (layer.y, gpt2.y) == ((0, 1, 2, 3, 4), (1, 1, 0, 2, 1))
    assert gpt2.line.color == model_colour("openai-community/gpt2")
    assert layer.line.dash == "dash"


def test_the_menu_has_models_then_baselines_then_the_users_studies(tmp_path, monkeypatch):
    manifest = json.loads((catalog.SHIPPED / "ewt-bert-base" / MANIFEST).read_bytes())
    monkeypatch.setattr(catalog, "SHIPPED", tmp_path.resolve() / "shipped")

    def study(folder, model, **corpus):
        (tmp_path / folder).mkdir(parents=True)
        cards = {
            "model": manifest["model"] | {"name": model},
            "corpus": manifest["corpus"] | corpus,
        }
        (tmp_path / folder / MANIFEST).write_text(json.dumps(manifest | cards))
        return Study(tmp_path / folder)

    studies = [
        study("shipped/a", "google-bert/bert-base-uncased"),
        study("shipped/b", "untrained:google-bert/bert-base-uncased"),
        study("shipped/c", "spacy:en_core_web_lg"),
        study("shipped/d", "answerdotai/ModernBERT-base"),
        study("own/mine", "proj0", fingerprint="other"),
    ]
    assert list(probe_menu(studies).items()) == [
        ("a", "BERT-base, English web text"),
        ("d", "ModernBERT-base, English web text"),
        ("b", "Baseline: Untrained BERT, English web text"),
        ("c", "Baseline: spaCy's vectors, English web text"),
        ("mine", "mine"),
    ]
    assert of_same_corpus(studies[0], studies) == studies[1:4]


@pytest.mark.parametrize(
    ("pipeline", "probes", "warnings"),
    [
        (("en", "ud"), ("en", "ud"), []),
        (("de", "tiger"), ("und", "tiger"), []),
        (("en", "clearnlp"), ("en", "ud"), ["follows ClearNLP, and these probes learned UD"]),
        (("fr", "ud"), ("en", "ud"), ["is for French, and these probes learned English"]),
        (("de", "other"), ("en", "ud"), ["is for German", "follows an unknown scheme"]),
        (("en", "other"), ("en", "other"), ["fit no scheme"]),
    ],
)
def test_a_pipeline_of_another_scheme_or_language_is_warned_of(pipeline, probes, warnings):
    corpus = replace(exact_analysis(TREE).probes.corpus, language=probes[0], scheme=probes[1])
    found = mismatches(Pipeline("stock", *pipeline), corpus)
    assert all(part in note for part, note in zip(warnings, found, strict=True))
