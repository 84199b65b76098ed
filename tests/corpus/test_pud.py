"""The parallel corpora: one text in twelve languages, so one split."""

from collections import Counter, defaultdict

import pytest

from probing.corpus.named import LISTED_CORPORA, NAMED_CORPORA, PUD, parts_of
from probing.study.source import load_corpus


@pytest.fixture(scope="module")
def joint(corpora):
    return load_corpus(PUD)


@pytest.mark.parametrize("seed", [0, 7])
def test_no_translation_of_a_held_out_sentence_is_trained_on(joint, seed):
    splits_of_id = defaultdict(list)
    for split, places in joint.split(seed).order.items():
        for place in places:
            splits_of_id[joint.graphs[place].id].append(split)
    assert Counter(map(tuple, splits_of_id.values())) == {
        ("train",) * 12: 680, ("dev",) * 12: 120, ("test",) * 12: 200,
    }  # fmt: skip


def test_a_language_is_its_part_of_the_joint_corpus(joint):
    assert (joint.language, joint.skipped) == ("mul", ())
    for index, (language, name) in list(enumerate(parts_of(PUD).items()))[::5]:
        part, places = load_corpus(name), slice(1000 * index, 1000 * (index + 1))
        assert (name, part.language) == (f"pud-{language.code}", language.code)
        assert (part.graphs, part.splits) == (joint.graphs[places], joint.splits[places])


def test_each_language_comes_from_its_own_repository():
    (german,) = NAMED_CORPORA["pud-de"].files
    assert german.address.endswith("/UD_German-PUD/1e408181737116e59ed73f78927666cf677d1dc2")
    assert german in NAMED_CORPORA[PUD].files


def test_menus_offer_the_whole_and_not_its_twelve_parts():
    assert [name for name in LISTED_CORPORA if name.startswith(PUD)] == [PUD]
