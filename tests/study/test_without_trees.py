import random

import pytest

from probing import run_study
from tests.support import TINY_BERT

WORDS = {
    "D": ["the", "a", "every", "some"],
    "A": ["old", "small", "happy", "green", "quiet"],
    "N": ["dog", "teacher", "river", "house", "child", "owl"],
    "V": ["sees", "finds", "likes", "follows"],
}


@pytest.fixture
def tagged(tmp_path):
    choose = random.Random(0).choice
    sentences = ["".join(f"{choose(WORDS[tag])}\t{tag}\n" for tag in "DANVDN") for _ in range(60)]
    path = tmp_path / "tagged.tsv"
    path.write_text("word\tclass\n" + "\n".join(sentences))
    return path


def test_a_file_of_words_and_tags_is_studied_with_no_options(tagged, tmp_path):
    with pytest.warns(UserWarning, match="has no (trees|universal)"):
        study = run_study(tagged, tmp_path / "study", model=TINY_BERT, layers=[0], workers=1)
    rows = study.results
    assert set(rows["group"]) == {"class"}
    accuracy = rows.query("measure == 'word_accuracy' and control == '' and setting == ''")
    assert accuracy["value"].item() > 0.9
