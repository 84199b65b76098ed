"""Words as the treebanks have them, and how a splitter is learned and scored."""

import pytest

from probing.annotate.parser.shipped import MULTILINGUAL
from probing.annotate.parser.splitter import (
    SPLITTERS_FILE,
    load_splitters,
    save_splitters,
    shipped_splitters,
)
from probing.annotate.parser.text import split_sentences
from probing.annotate.parser.tokens import Token, text_of, tokens_of_block, tokens_of_words
from probing.corpus.conll import read_blocks
from probing.corpus.graph import Graph
from probing.corpus.language import Language
from probing.errors import ProbingError
from tools.parser.fit_splitter import fit_splitter
from tools.parser.scores import as_written, score_trees

TOY = Language("xy")


def split(text, code=None, splitters=None):
    found = split_sentences(text, code and Language(code), splitters=splitters)
    return " | ".join(" ".join(word.form for word in words) for words, _ in found)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Im Garten geht er zur Tür.", "In dem Garten geht er zu der Tür ."),
        ("Am 3. Mai kam Dr. Weber. Er ist 30.", "An dem 3. Mai kam Dr. Weber . | Er ist 30 ."),
        ("„Sie schläft noch.“ Dann ging er.", "„ Sie schläft noch . “ | Dann ging er ."),
        ("L'homme parle du chat aux enfants.", "L' homme parle de le chat à les enfants ."),
        ("« Il dort encore. » Elle est partie.", "« Il dort encore . » | Elle est partie ."),
        ("El gato del vecino quiere verlo.", "El gato de el vecino quiere ver lo ."),
        ("O gato do vizinho está na casa.", "O gato de o vizinho está em a casa ."),
        ("وذهب الولد بالسيارة إلى المدرسة.", "و ذهب الولد ب السيارة إلى المدرسة ."),
        ("그는 학생이다. 나는 친구를 만났다.", "그는 학생 이다 . | 나는 친구를 만났다 ."),
        ("我们喜欢这个国家。他写了3本书。", "我们 喜欢 这 个 国家 。 | 他 写 了 3 本 书 。"),
        ("我們喜歡這個國家。他寫了3本書。", "我們 喜歡 這 個 國家 。 | 他 寫 了 3 本 書 。"),
        ("Il gatto del vicino mangia il pesce.", "Il gatto del vicino mangia il pesce ."),
    ],
)
def test_text_is_split_as_its_treebank_is(text, expected):
    assert split(text) == expected


@pytest.mark.parametrize("text", ["我们 喜欢 这个国家 。", "و ذهب الولد بالسيارة ب سرعة ."])
def test_spaces_decide_once_the_writer_has_put_them_in(text):
    assert split(text) == text


def test_each_sentence_is_split_in_its_own_language():
    text = "I'm sure that we can't stay in the house. Wir bleiben heute lieber im Haus."
    assert split(text).split(" | ") == [
        "I 'm sure that we ca n't stay in the house .",
        "Wir bleiben heute lieber in dem Haus .",
    ]


def test_a_close_call_goes_to_a_language_that_the_parser_learned():
    texts = "Кошка спит на диване.", "Котката спи върху дивана и сънува.", "ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ"
    assert [next(split_sentences(text)).language.code for text in texts] == ["ru", "bg", "und"]


def test_no_character_is_lost_and_addresses_stay_whole():
    whole = ["https://a.de/b-c?d=1", "a.b@c.de", "👍🏽", "<b>", "x" * 300]
    text = f"Im {' '.join(whole)} du l'a, del İz q\u0301\u200bx ٣٫٥ ²。«» " + "猫吃鱼" * 50
    for language in shipped_splitters():
        words = [word for found, _ in split_sentences(text, language) for word in found]
        assert text_of(list(tokens_of_words(words))).split() == text.split()
        assert set(whole) <= {word.form for word in words}


def toy_sentence(stem):
    return [
        Token("wa", ("wa",), False),
        Token(stem, (stem,), True),
        Token("zum", ("zu", "dem"), True),
        Token(stem[::-1], (stem[::-1],), False),
        Token(".", (".",), True),
    ]


def test_a_splitter_learns_a_prefix_and_a_contraction_and_survives_saving(tmp_path):
    stems = [a + b + c for a in "bdgk" for b in "eiou" for c in "lmn"]
    save_splitters({TOY: fit_splitter(list(map(toy_sentence, stems)))}, tmp_path)
    splitters = load_splitters(tmp_path)
    assert split("Zum wapurt kel.", TOY.code, splitters) == "Zu dem wa purt kel ."
    (tmp_path / SPLITTERS_FILE).write_bytes(b"\x1f\x8b\x08")
    with pytest.raises(ProbingError, match=SPLITTERS_FILE):
        load_splitters(tmp_path)


def test_the_shipped_splitters_hold_words_and_no_running_text():
    for splitter in shipped_splitters().values():
        assert max(map(len, splitter.weights)) < 60
        assert all(len(word.split()) <= 2 for word in splitter.known)  # `25 000`
    assert sum(file.stat().st_size for file in MULTILINGUAL.folder.iterdir()) < 3_000_000


def test_a_range_is_a_contraction_unless_its_words_spell_it():
    forms = ("1-2", "al"), ("1", "a"), ("2", "el"), ("3-4", "verlo"), ("3", "ver"), ("4", "lo")
    (block,) = read_blocks("".join(f"{id}\t{form}" + "\t_" * 8 + "\n" for id, form in forms))
    assert tokens_of_block(block) == [
        ("al", ("a", "el"), True),
        ("ver", ("ver",), False),
        ("lo", ("lo",), True),
    ]


def test_a_contraction_left_whole_costs_its_words():
    house = Token("Haus", ("Haus",), True)
    gold = as_written(
        Graph.from_heads(["in", "dem", "Haus"], [3, 3, 0]),
        [Token("im", ("in", "dem"), True), house],
    )
    whole = as_written(
        Graph.from_heads(["im", "Haus"], [2, 0]), [Token("im", ("im",), True), house]
    )
    assert score_trees([gold], [gold])["uas"] == 1
    scores = score_trees([gold], [whole])
    assert (scores["words"], scores["uas"]) == (2 / 5, 2 / 5)
