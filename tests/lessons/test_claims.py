"""What each lesson says in words, held to the shipped assets. If one fails, rewrite the step."""

import re

import numpy as np
import pytest

from probing.birdseye.offsets import offset_embedding
from probing.encoders.names import LINEAR, is_baseline
from probing.findings.heads import head_findings
from probing.findings.mil import mil_by_group, mil_panels
from probing.findings.points import paired
from probing.lessons import beyond, material
from probing.lessons.course import Place, slide_at
from probing.lessons.material import analysis_of, bert, text_of, tree_of
from probing.lessons.trees import umbrella
from probing.structural.structures import Links
from probing.study.catalog import find_study

MIDDLE = range(4, 10)
DISTRACTED = ("one distractor", "two distractors", "three distractors")


def slide(lesson, step, **asked):
    return slide_at(Place(lesson, step), asked)


def readings(lesson, step, **asked):
    return {frame.label: frame.reading for frame in slide(lesson, step, **asked).figure.frames}


def means(measure, study=None, **columns):
    """By layer, straight from the results table."""
    rows = (study or bert()).select(measure, **{"variant": "paper"} | columns)
    return rows.fillna({"layer": 0}).groupby("layer")["value"].mean().to_numpy()


def is_arch(scores, by=0.03):
    inside = 0.25 <= np.argmax(scores) / (len(scores) - 1) <= 0.75
    return inside and max(scores) > max(scores[0], scores[-1]) + by


def joined(name, layer=None):
    view = analysis_of(name).view(layer)
    return {frozenset(view.analysis.words[word] for word in edge) for edge in view.edges}


def head_of(name, word):
    tree = tree_of(name)
    return next(tree.words[head] for head, child, _ in tree.edges if tree.words[child] == word)


def test_the_umbrella_is_part_of_the_owls_tree():
    assert {head_of("owls", word) for word in ("Owls", "mice", "night")} == {"catch"}
    assert readings("trees", 1)["small – at"].endswith("has 4 edges.")


@pytest.mark.parametrize("angle", [30, 90, 120])
def test_the_umbrellas_rods_have_length_1_and_the_angle_asked_for(angle):
    products = umbrella(angle) @ umbrella(angle).T
    np.testing.assert_allclose(
        products, np.where(np.eye(3), 1, np.cos(np.radians(angle))), atol=1e-9
    )


def test_only_squared_distance_fits_the_tree_and_only_at_a_right_angle():
    assert all("too near" in reading for reading in readings("trees", 2).values())
    assert readings("trees", 2)["120°"].startswith(f"Distance {3**0.5:.2f}")
    assert [angle for angle, said in readings("trees", 3).items() if "exactly" in said] == ["90°"]


def test_the_probes_space_holds_the_owls_tree_and_the_raw_one_does_not():
    analysis, view = analysis_of("owls"), analysis_of("owls").view()
    assert view.uuas == 1
    assert (
        analysis.counts(Links(analysis.raw[view.layer, None], analysis.scored[None]))[0].share < 0.5
    )


def test_the_planes_have_a_reading_for_each_layer():
    planes, scores = slide("trees", 4).figure, analysis_of("owls").scores_by_layer("paper")
    assert len(set(scores.values())) > 1
    for layer, said in zip(planes.figure.layers, planes.readings, strict=True):
        assert f"layer {layer}," in said and f"{scores[layer]:.0%} in the probe's" in said


def test_the_edges_are_added_nearest_first():
    added = list(readings("trees", 5).values())[1:]
    distances = [float(said.split(", at ")[1][:3]) for said in added]
    assert distances == sorted(distances) and len(distances) == 5
    assert distances[0] == round(
        float(analysis_of("owls").view().distances[:6, :6][np.triu_indices(6, 1)].min()), 1
    )


def test_the_bridge_comes_together_and_frays_and_the_fox_never_falls():
    bridge, fox = (
        list(analysis_of(n).scores_by_layer("paper").values()) for n in ("bridge", "fox")
    )
    assert np.mean(bridge[5:8]) > 0.1 + max(np.mean(bridge[:3]), np.mean(bridge[-3:]))
    assert analysis_of("bridge").view().uuas == 1 > bridge[-1]
    assert fox == sorted(fox) and fox[-1] == 1


def test_the_depths_take_the_trees_shape_in_the_middle():
    errors = np.abs(analysis_of("bridge").readings["depth"] - tree_of("bridge").depths())[:, :-1]
    assert errors.mean(axis=1).argmin() in MIDDLE


@pytest.mark.parametrize("measure", ["uuas", "dspr", "root", "nspr"])
def test_all_four_scores_rise_to_the_middle_and_fall(measure):
    assert is_arch(means(measure))


def test_gpt2_has_a_lower_arch_and_the_shared_sample_costs_bert_a_little():
    size = material.shared_probes().sentences
    own, gpt2 = means("uuas", sentences=size), means("uuas", find_study("ewt-gpt2"), sentences=size)
    best = find_study("ewt-gpt2").best_layer("paper", size)
    assert is_arch(gpt2) and (gpt2 < own).all()
    assert 0 < means("uuas").max() - own.max() < 0.05
    assert (
        f"GPT-2 scores {100 * gpt2[best]:.1f}" in slide("layers", 4, model="GPT-2").figure.reading
    )


def test_every_trained_model_is_on_offer():
    trained = [each for each in material.peers() if not is_baseline(each.model.name)]
    assert len(slide("layers", 4).choice.options) == 1 + len(trained) > 1


def test_one_word_moves_the_edge_at_the_best_layer():
    assert {"saw", "telescope"} in joined("telescope")
    assert {"sailor", "beard"} in joined("beard")
    assert (head_of("telescope", "telescope"), head_of("beard", "beard")) == ("saw", "sailor")
    distances = analysis_of("telescope").view().distances
    assert 0 < distances[6, 3] - distances[6, 1] < 0.2, "a thin margin"


def test_the_chopsticks_land_on_the_pizza_though_some_layers_have_both_right():
    assert {"pizza", "chopsticks"} in joined("chopsticks")
    assert {"pizza", "mushrooms"} in joined("mushrooms")
    assert any(said.count("As the parser") == 2 for said in readings("ambiguity", 2).values())


@pytest.mark.parametrize(
    ("step", "wanted"),
    [
        (1, {"telescope": "saw", "beard": "sailor"}),
        (2, {"chopsticks": "ate", "mushrooms": "pizza"}),
    ],
)
def test_an_attachment_is_right_only_if_no_other_word_of_the_phrase_reaches_out(step, wanted):
    for layer, said in enumerate(readings("ambiguity", step).values()):
        for line, (noun, head) in zip(said.splitlines(), wanted.items(), strict=True):
            outward = [edge for edge in joined(noun, layer) if len(edge & {"with", "a", noun}) == 1]
            assert line.startswith("As the") == (outward == [{head, noun}]), (layer, noun)


@pytest.mark.parametrize(("count", "name"), list(enumerate(DISTRACTED, 1)))
def test_the_verb_leaves_the_distractors_for_its_subject(count, name):
    assert tree_of(name).upos.count("NOUN") == 1 + count
    said = list(readings("ambiguity", 3, distractors=str(count)).values())
    assert said[0].endswith("a distractor.")
    assert all(each.endswith("“keys”: its subject.") for each in said[MIDDLE.start :])


def test_the_probe_does_not_notice_broken_agreement():
    assert analysis_of("disagreement").view().edges == analysis_of("one distractor").view().edges


def test_centre_embedding_defeats_the_probe_and_not_the_parser():
    heads = [head_of("two clauses", word) for word in ("dog", "cat", "mouse", "chased", "bit")]
    assert heads == ["chased", "bit", "ran", "cat", "mouse"]
    assert max(analysis_of("two clauses").scores_by_layer("paper").values()) < 0.6
    assert {"mouse", "ran"} in joined("no clause") - joined("two clauses")


def test_the_probe_misses_most_long_edges_and_still_beats_linear():
    linear, probe = (np.array(trace.y) for trace in slide("ambiguity", 5).figure.figure.data)
    assert (probe[:3] > 50).all() and (probe[-3:] < 50).all()
    assert (probe[1:] > linear[1:]).all() and linear[0] == 100


def test_z_is_high_for_neighbours_lower_two_edges_away_and_0_beyond():
    tree = tree_of("telescope")
    assert len(tree.words) == len(tree_of("one distractor").words)
    for word, (row, steps) in enumerate(zip(offset_embedding(tree), tree.distances(), strict=True)):
        values = np.roll(row, word)[: len(steps)]
        assert values[steps == 1].min() > values[steps == 2].max()
        assert ((values > 0) == (steps <= 2)).all()


def test_mig_is_an_arch_between_noise_and_the_graph_itself():
    nats, mig = (means(measure, variant="relative") for measure in ("mi", "mig"))
    low, high = (means("mi", variant="relative", control=f"{s}-bound") for s in ("lower", "upper"))
    np.testing.assert_allclose((nats - low) / (high - low), mig, atol=0.01)
    assert is_arch(mig)
    assert (
        f"layer {mig.argmax()} has MIG {mig.max():.2f}"
        in slide("information", 3, show="MIG").figure.reading
    )


@pytest.mark.parametrize("family", ["tags", "relations"])
def test_random_words_cost_more_than_any_group(family):
    exhibit = mil_by_group(bert(), mil_panels(bert(), "relative")[family], 12)
    groups, (random,) = (series.points for series in exhibit.chart.series)
    assert all(paired(random, group, len(groups)).low > 0 for group in groups)
    assert "is above" in exhibit.findings[0].text, "some groups differ from one another"
    said = readings("information", 4, groups=family)
    assert all(said[group.x].endswith(f"{group.value:.2f}.") for group in groups)


def test_linear_is_perfect_on_the_dogs_and_worse_on_longer_sentences():
    scores = [analysis_of(name).baseline_counts.share for name in ("dogs", "owls", "bridge", "fox")]
    assert scores[0] == 1 > max(scores[1:])
    assert f"{means('uuas', model=LINEAR, variant=None)[0]:.0%} of" in slide("controls", 1).text[1]


def test_untrained_bert_beats_linear_and_a_random_lstm_matches_layer_0():
    size = material.shared_probes().sentences
    own = means("uuas", sentences=size)
    untrained, lstm, static = (
        means("uuas", find_study(f"ewt-{name}"), sentences=size)
        for name in ("untrained-bert-base", "proj0-bert-embeddings", "bert-embeddings")
    )
    assert untrained.min() > means("uuas", model=LINEAR, variant=None)[0]
    assert own[MIDDLE].min() > 0.15 + max(untrained.max(), lstm[0], static[0])
    assert lstm[0] == pytest.approx(own[0], abs=0.02)
    assert len(slide("controls", 2).choice.options) == 3


def test_the_papers_recipe_fails_its_controls_on_trees_and_ours_passes():
    model, position, wrong = (means("mig", control=c) for c in ("", "position", "wrong-graph"))
    assert model.max() > 0.85
    assert model.max() > position[0] > 0.75 * model.max() < wrong.max()
    amr = find_study("bio-amr-bert-base")
    own, position = (means("mig", amr, control=control) for control in ("", "position"))
    assert position[0] < 0.3 * own.max() and (own < model).all()
    for control in ("position", "wrong-graph"):
        assert np.abs(means("mig", variant="relative", control=control)).max() < 0.005


def test_five_tags_beat_every_layer():
    model, tags = (means("mig", variant="relative", control=c) for c in ("", "tag-window"))
    assert tags[0] > model.max()
    assert (
        f"tags have {tags[0]:.2f}" in slide("controls", 4, show="Beside five tags").figure.reading
    )


def test_the_labelled_probe_learns_much_at_layer_0_and_more_in_the_middle():
    las = means("las", variant="labelled")
    assert 0.5 < las[0] < las.max() - 0.2
    assert f"layer 0 has {las[0]:.0%}" in slide("beyond", 1).text[-1]


def test_the_phrase_pictures_hold_what_their_reading_counts():
    for frame in slide("beyond", 2).figure.frames:
        given, probed = (str(picture.svg) for picture in frame.pictures)
        found, wanted, added = map(int, re.findall(r"\d+", frame.reading))
        assert given.count('"arc found"') == probed.count('"arc right"') == found
        assert (given.count('"arc missed"'), probed.count('"arc wrong"')) == (wanted - found, added)


def test_two_edges_reach_the_girl():
    graph = material.given(beyond.AMRS[1]).graph
    heads = {graph.nodes[h].label for h, d, _ in graph.edges if graph.nodes[d].label == "girl"}
    assert heads == {"try-01", "climb-01"}


def test_a_probe_carries_over_well_to_some_languages_and_poorly_to_others():
    scores = (re.findall(r"(\d+)%", said) for said in readings("beyond", 4).values())
    gains = [int(probe) - int(linear) for probe, linear in scores]
    assert min(gains) < 10 and max(gains) > 30
    said = readings("beyond", 4)
    worst = min(said, key=lambda language: int(re.search(r"(\d+)%", said[language])[1]))
    assert slide("beyond", 4).answer.endswith(f"{worst}.")


def test_train_is_a_noun_at_first_and_a_verb_from_the_layer_that_the_answer_names():
    turn = int(re.search(r"From layer (\d+) on", slide("tags", 1).answer)[1])
    said = list(readings("tags", 1).values())
    assert turn > 0 and all(each.endswith("a noun.") for each in said[:turn])
    assert all(each.endswith("a verb.") for each in said[turn:])


def test_most_tags_need_no_model_and_the_hard_ones_need_context():
    tags = {"variant": "words", "group": "upos", "setting": ""}
    probe = means("word_accuracy", **tags)
    (commonest,) = means("word_accuracy", **tags | {"variant": None}, control="commonest-label")
    assert 0.8 < commonest < probe.min() and probe.max() > 0.95
    opening = slide("tags", 2)
    assert f"{commonest:.0%}" in opening.answer
    assert [series.name for series in opening.figure.chart.series] == ["BERT"]
    first, *_, best = map(
        int, re.findall(r"(\d+)%", slide("tags", 2, show="Hard words").figure.reading)
    )
    assert best > first + 30


def test_relations_have_attention_heads_of_their_own_and_none_finds_the_tree():
    heads = head_findings(bert().results)
    assert len({heads[relation].best for relation in ("obj", "nsubj")}) == 2
    assert heads["obj"].accuracy > 0.5 > heads["all"].grid.max()
    assert (
        f"{heads['obj'].best} finds {heads['obj'].accuracy:.0%}" in slide("tags", 3).figure.reading
    )


def test_every_sentence_ends_in_the_full_stop_that_the_figures_leave_out():
    for name, _ in material.lesson_examples():
        assert analysis_of(name).scored.tolist() == [True] * len(text_of(name).split()) + [False]
