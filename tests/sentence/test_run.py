"""With the real models: the default one, and the tiny BERT for a user's studies."""

import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from probing.corpus.reading import Skipped
from probing.encoders.pool import DEFAULT_CARD
from probing.encoders.transformer import TransformerEncoder
from probing.errors import ProbingError
from probing.sentence.models import MODELS
from probing.sentence.probes import choose_probes
from probing.sentence.run import analyse, analyse_all
from probing.sentence.sentences import Sentence, read_sentences
from probing.sentence.service import read_typed, remembered_analysis
from probing.study.choosing import studies_of
from tests.sentence_support import AMR, BARE_AMR, CONLLU, MARKUP, own_studies  # noqa: F401
from tests.support import TINY_BERT

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("own_studies")]


def only(text):
    (sentence,) = read_typed(text).sentences
    return sentence


def probed(text, study=None):
    sentence = only(text)
    return analyse(sentence, choose_probes(sentence.kind, study, None))


@pytest.fixture
def passes(monkeypatch):
    """The model of each forward pass from now on."""
    for card in (DEFAULT_CARD, choose_probes("dependency", "tiny", None).model):
        MODELS.start(card).encoder()
    seen, encode = [], TransformerEncoder.encode

    def counted(self, sentences):
        seen.append(self.card.name)
        return encode(self, sentences)

    monkeypatch.setattr(TransformerEncoder, "encode", counted)
    return seen


def test_one_forward_pass_feeds_the_parser_and_every_probe(passes):
    analysis = probed("The small dog chased a red ball.")
    views = [analysis.view(layer, variant) for layer in range(13) for variant in ("paper", "near")]
    assert passes == [DEFAULT_CARD.name]
    assert analysis.origin == "parser"
    assert analysis.reference_edges == [(0, 2), (1, 2), (2, 3), (3, 6), (4, 6), (5, 6)]
    assert analysis.view().uuas >= 5 / 6
    assert len({view.distances.tobytes() for view in views}) == 26


def test_another_model_is_judged_by_the_parser_on_its_own_vectors(passes):
    analysis = probed("A baker found the old lamp.", "tiny")
    assert passes == [TINY_BERT, DEFAULT_CARD.name]
    assert analysis.reference.root == 2


def test_a_corrected_alignment_needs_no_forward_pass(passes):
    sentence = only(AMR.replace("boy", "goat")).aligned()
    probes = choose_probes("amr", None, None)
    assert (sentence.alignment, analyse(sentence, probes).places) == ("aligner", [1, 2, 4])
    assert analyse(sentence.corrected(1, [0]), probes).places == [0, 2, 4]
    assert len(passes) == 1


def test_taking_every_word_away_does_not_bring_the_aligner_back():
    sentence = only(AMR).aligned()
    for node in range(3):
        sentence = sentence.corrected(node, [])
    with pytest.raises(ProbingError, match="No node is aligned"):
        analyse(sentence, choose_probes("amr", None, None))


@pytest.mark.parametrize("text", ["", "  \n\t ", "\u200b"])
def test_blank_text_has_no_sentence(text):
    assert read_typed(text) == ([], [])


@pytest.mark.parametrize("text", ["Owls", "...", "?!", "Go!"])
def test_a_sentence_with_no_edge_has_no_score_and_no_nan(text):
    record = probed(text).view().as_dict()
    assert (record["uuas"], record["probe_edges"]) == (None, [])
    json.dumps(record, allow_nan=False)


def test_sentences_are_split_and_whitespace_is_no_word():
    sentences = read_typed("Owls   hunt\nat night.  Mice\thide.\n\n").sentences
    assert [" ".join(one.words) for one in sentences] == ["Owls hunt at night .", "Mice hide ."]


@pytest.mark.parametrize("text", ["Zoë re-read O'Neill's “e-mails” 🦉 and can't stop", MARKUP])
def test_every_word_shown_has_a_vector_of_its_own(text):
    view = probed(text).view()
    words = view.analysis.words
    assert "".join(words) == text.replace(" ", "")
    assert view.distances.shape == (len(words), len(words))
    assert (view.distances + np.eye(len(words))).min() > 0


@pytest.mark.parametrize("mark", ["\u200b", "\u00ad", "\ufffd"])
def test_words_after_an_invisible_character_keep_their_vectors(mark):
    clean, marked = (probed(f"Barn ow{m}ls hunt mice.").view() for m in ("", mark))
    assert np.allclose(marked.distances[-3:, -3:], clean.distances[-3:, -3:], atol=1e-3)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("猫头鹰在夜间捕食。", "Chinese"),
        ("البومة تصطاد في الليل", "Arabic"),
        ("Die Eule jagt Mäuse.", "German"),
    ],
)
def test_another_language_gets_a_notice_and_no_score(text, name):
    analysis = probed(text)
    assert (analysis.reference, analysis.view().uuas) == (None, None)
    assert f"in {name}, and these probes are for English" in analysis.notes[0]
    assert probed("Zoë ate a crème brûlée.").notes == ()


@pytest.mark.parametrize("study", ["german", "little-prince-bert-base"])
def test_typed_text_stands_alone_under_a_study_of_another_language_or_scheme(study):
    view = probed("Eulen jagen nachts Mäuse.", study).view()
    assert (view.analysis.reference, view.uuas, len(view.edges)) == (None, None, 3)
    assert "to have a reference" in view.notes[-1]


def test_gold_is_a_reference_in_any_language():
    analysis = probed(CONLLU, "german")
    assert (analysis.origin, analysis.reference_edges) == ("gold", [(0, 1), (1, 2)])
    (note,) = analysis.notes
    assert "in English, and these probes are for German" in note


def test_a_study_with_one_variant_some_layers_and_no_depth_probe_still_draws_a_tree():
    view = probed(CONLLU, "partial").view()
    assert (view.variant, view.root, len(view.edges)) == ("near", None, 2)
    assert list(view.analysis.scores_by_layer("near")) == [0, 2]
    assert "no depth probe" in view.notes[0]


@pytest.mark.parametrize(
    ("text", "study", "message"),
    [
        ("owl " * 201, None, "201 words, over the limit of 200"),
        ("owl " * 5001, None, "20,004 characters, over the limit of 20,000"),
        (BARE_AMR, None, "has no sentence"),
        (AMR, "tiny", "learned dependency trees, and the input holds AMR"),
        (CONLLU, "arrays", r"your own vectors .* \(mine\)"),
        (CONLLU, "parsed", "cannot read a whole sentence"),
    ],
    ids=["words", "characters", "no sentence", "wrong kind", "own vectors", "parsed"],
)
def test_refusals_come_before_any_model_loads(text, study, message, monkeypatch):
    monkeypatch.setattr("probing.encoders.pool.Loading", None)
    monkeypatch.setattr(MODELS, "_held", {})
    with pytest.raises(ProbingError, match=message):
        probed(text, study)


def test_too_many_pieces_are_refused_before_the_model_runs(passes):
    with pytest.raises(ProbingError, match="takes at most 512"):
        probed("zqxjkvzqxj " * 150)
    assert passes == []


def test_probes_refuse_another_model_by_name():
    with pytest.raises(ProbingError, match=f"fitted to {TINY_BERT} and cannot read .*bert-base"):
        choose_probes("dependency", "tiny", "bert-base-uncased")


def test_own_studies_are_offered_after_the_default_but_not_parsed_ones():
    names = [study.name for study in studies_of("dependency")]
    assert names[0] == "ewt-bert-base"
    assert "tiny" in names
    assert not {"parsed", "little-prince-bert-base"} & set(names)


def test_batches_keep_their_order_and_equal_single_sentences(monkeypatch):
    monkeypatch.setattr("probing.sentence.run._SENTENCES_PER_BATCH", 2)
    probes = choose_probes("dependency", "tiny", None)
    sentences = read_sentences("Owls hunt mice at night. Mice hide. Why do they run?").sentences
    results = list(
        analyse_all([*sentences[:1], Sentence(("a",) * 201, line=9), *sentences[1:]], probes)
    )
    skipped = results.pop(1)
    assert isinstance(skipped, Skipped)
    assert skipped.line == 9
    for sentence, result in zip(sentences, results, strict=True):
        alone = analyse(sentence, probes)
        assert result.reference == alone.reference
        assert np.allclose(result.readings["near"], alone.readings["near"], atol=1e-3)


def test_visitors_at_once_each_get_their_own_tree():
    probes = choose_probes("dependency", None, None)
    sentences = [only(f"The {'very ' * count}old cat sleeps here.") for count in range(6)]
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(lambda sentence: remembered_analysis(sentence, probes), sentences))
    for ours, alone in zip(together, analyse_all(sentences, probes), strict=True):
        assert ours.reference == alone.reference
        assert np.allclose(ours.readings["paper"], alone.readings["paper"], atol=1e-2)
