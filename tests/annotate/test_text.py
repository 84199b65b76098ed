import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from probing.annotate.parser import words as word_rules
from probing.annotate.parser.text import split_sentences, split_text
from probing.corpus.conll import read_conll
from probing.corpus.graph import Graph
from probing.corpus.language import ENGLISH, Language
from probing.corpus.reading import read_text
from probing.errors import ProbingError
from probing.limits import MAX_TYPED_CHARACTERS
from tools.parser.scores import running_text, score_trees


def shown(text):
    return " | ".join(" ".join(words) for words in split_text(text))


@pytest.mark.parametrize("text", ["", "   ", "\n\n\t\r\n", "\u00a0\u3000", " \u200b \ufeff"])
def test_nothing_gives_no_sentences(text):
    assert split_text(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Owls", "Owls"),
        ("?!", "?!"),
        (", ; .", ", ; ."),
        ("Zoë re-read O'Neill's e-mails.", "Zoë re-read O'Neill 's e-mails ."),
        ("A well-known non-profit, 10-15 more-so", "A well - known non-profit , 10 - 15 more - so"),
        ("I can't, cannot and WON'T", "I ca n't , can not and WO N'T"),
        ("“It’s Zoë’s,” we’d say", "“ It ’s Zoë ’s , ” we ’d say"),
        ("Owls, bats, etc. hunt (mice, etc.)", "Owls , bats , etc. hunt ( mice , etc. )"),
        ("No!! Really?! Wait... what", "No !! | Really ?! | Wait ... what"),
        ("Owls🦉hunt 👍🏽 👩\u200d🔬🇳🇿 ❤️", "Owls 🦉 hunt 👍🏽 👩\u200d🔬 🇳🇿 ❤️"),
        ("owls—and/or bats--fly", "owls — and / or bats -- fly"),
        ("Pay $1,200.50 by 5pm, or 3.5%.", "Pay $ 1,200.50 by 5 pm , or 3.5 % ."),
        ("Call 555-123-4567 or a-b@example.org.", "Call 555-123-4567 or a-b@example.org ."),
        ("See https://example.org/a-b/?c=d.", "See https://example.org/a-b/?c=d ."),
        ("the the the", "the the the"),
        (
            "AT&T says 3 < 5, <b>ok</b>, <s>, $2 and $4, 50% a_b, ![x](y), [SEP]",
            "AT&T says 3 < 5 , <b> ok </b> , <s> , $ 2 and $ 4 , "
            "50 % a_b , ! [ x ] ( y ) , [ SEP ]",
        ),
    ],
)
def test_words_are_split_as_in_the_treebank(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Owls  hunt\nat\r\nnight.   Bats\tdo too.", "Owls hunt at night . | Bats do too ."),
        ("A title\n\nOwls hunt", "A title | Owls hunt"),
        ("A title\r\n \r\nOwls hunt", "A title | Owls hunt"),
        (
            'He left. "Why?" she asked. "No." So it is.',
            'He left . | " Why ? " she asked . | " No . " | So it is .',
        ),
        ("Dr. J. Smith saw the U.S. Senate.", "Dr. J. Smith saw the U.S. Senate ."),
        ("She is in the U.S. He is not.", "She is in the U.S . | He is not ."),
        ("Is it in the U.S.? So am I. Good.", "Is it in the U.S. ? | So am I . | Good ."),
        ("'It is 3 ft. in D.C.' We left.", "' It is 3 ft. in D.C. ' | We left ."),
        ("Use plan B. Then wait.", "Use plan B . | Then wait ."),
        ("We saw owls, bats, etc.", "We saw owls , bats , etc ."),
        (
            "1. Owls hunt at No. 10. (Bats do.) Yes",
            "1 . Owls hunt at No . 10 . | ( Bats do . ) | Yes",
        ),
        ("Great! :) Thanks. 🦉 Bye", "Great ! :) | Thanks . 🦉 | Bye"),
        ("owls hunt. bats fly.They do", "owls hunt . | bats fly . | They do"),
        ("猫头鹰在夜里捕猎。它们很安静。", "猫头鹰 在 夜里 捕猎 。 | 它们 很 安静 。"),
        ("هل تصطاد البومة؟ نعم.", "هل تصطاد البومة ؟ | نعم ."),
    ],
)
def test_sentences(text, expected):
    assert shown(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Kim et al. found it in Eq. 3 and Thm. 2.", "Kim et al. found it in Eq. 3 and Thm . 2 ."),
        ("Ask Kim et al. They know.", "Ask Kim et al . | They know ."),
        ("Come at 3 p.m. His bus is late.", "Come at 3 p.m . | His bus is late ."),
        ("It fell in 1453.[2][a] War ended.", "It fell in 1453 . [ 2 ] [ a ] | War ended ."),
        ("To do:\n1. Feed owls\n2. Rest", "To do : | 1 . Feed owls | 2 . Rest"),
        ("To do: 1. Feed owls 2. Rest", "To do : | 1 . Feed owls | 2 . Rest"),
        ("a. The owl hunts.\nb. It sleeps.", "a. The owl hunts . | b. It sleeps ."),
        ("- feed the owls\n- rest", "- feed the owls | - rest"),
        ("Owls hunt mice\nBats eat moths", "Owls hunt mice | Bats eat moths"),
        ("Owls hunt\nBats fly\nMice hide.", "Owls hunt | Bats fly | Mice hide ."),
        ("the owl hunts\nthe bat flies", "the owl hunts | the bat flies"),
        ("Night life\nThe owl hunts.", "Night life | The owl hunts ."),
        ("Last year we saw\nParis by night.", "Last year we saw Paris by night ."),
        ("```text\nOwls hunt.\n```", "Owls hunt ."),
        ("We flew to\nParis", "We flew to Paris"),
        ("The owl hunts\nmice at night", "The owl hunts mice at night"),
        ("It is on page\n12. Then stop.", "It is on page 12 . | Then stop ."),
    ],
)
def test_abbreviations_lists_and_lines_are_cut_where_a_reader_would(text, expected):
    assert shown(text) == expected


def with_languages(*arguments, **options):
    split = split_sentences(*arguments, **options)
    return [(" ".join(word.form for word in words), language.code) for words, language in split]


def test_english_rules_split_english_only():
    german = "Wir sind am 3. Mai im Nord-Haus bzw. im Garten. Gut so."
    assert with_languages(german) == [
        ("Wir sind an dem 3. Mai in dem Nord - Haus bzw. in dem Garten .", "de"),
        ("Gut so .", "de"),
    ]
    assert with_languages("im Haus", expected=Language("de")) == [("in dem Haus", "de")]
    assert with_languages("im Haus", Language("nl")) == [("im Haus", "nl")]
    assert with_languages("Wir sind heute im Haus", ENGLISH) == [("Wir sind heute i m Haus", "en")]


def test_each_sentence_of_a_mixed_text_has_its_own_language():
    english = "The owls can't see the mice that are hiding in the barn."
    found = with_languages(f"{english} Wir sind heute im Haus. {english}")
    assert [code for _, code in found] == ["en", "de", "en"]
    assert (found[1][0], "ca n't" in found[2][0]) == ("Wir sind heute in dem Haus .", True)


def test_invisible_characters_make_no_words_and_break_none():
    text = "Owls \u200b hu\u00adnt \ufffd mi\u200bce\x00now.\u200b \udc80"
    assert shown(text) == "Owls hu\u00adnt \ufffd mi\u200bce now . | \ufffd"


@given(
    st.text(
        st.sampled_from("aB1 \n.!?'\"-,(<>/…’。🦉é") | st.characters(categories=["L", "P", "S"])
    )
)
def test_every_visible_character_is_kept_in_order(text):
    sentences = split_text(text)
    words = [word for sentence in sentences for word in sentence]
    assert all(sentences)
    assert all(word.split() == [word] for word in words)
    assert "".join(words) == "".join(unicodedata.normalize("NFC", text).split())


def test_the_limit():
    text = "a " * (MAX_TYPED_CHARACTERS // 2)
    assert len(split_text(text)[0]) == MAX_TYPED_CHARACTERS // 2
    with pytest.raises(ProbingError, match="20,001 characters, over the limit of 20,000"):
        split_text(text + "b")
    assert split_text(text + "b", limit=None)[0][-1] == "b"


@pytest.mark.parametrize("unit", ["a", "(", ".", "a.", "a-", "'s", "a@", "\u200b)", ". ", "🦉"])
def test_one_endless_run_loses_nothing(unit):
    text = unit * (MAX_TYPED_CHARACTERS // len(unit))
    sentences = split_text(text)
    assert "".join(map("".join, sentences)).count(unit.strip()[-1]) == len(text) // len(unit)


def test_threads_get_their_own_words_and_the_tokenizer_keeps_none():
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(shown, [f"Owl{n} can't. " * 30 for n in range(40)]))
    assert results == [" | ".join([f"Owl{n} ca n't ."] * 30) for n in range(40)]
    assert "Owl7" not in word_rules._tokenizer().vocab.strings


def test_importing_the_parser_imports_no_heavy_library():
    modules = ", ".join(
        f"probing.annotate.parser.{name}" for name in ("files", "spacy_pipeline", "text")
    )
    code = (
        f"import sys, {modules}; probing.encoders.downloads.installed_pipelines(); "
        "print(sorted({'spacy', 'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_agreement_with_the_treebank(corpora):
    conllu = read_text(corpora / "ud-ewt" / "en_ewt-ud-dev.conllu")
    ours = [Graph(words, (), (), 0) for words in split_text(running_text(conllu), limit=None)]
    scores = score_trees(read_conll(conllu).graphs, ours)
    assert scores["words"] > 0.99
    assert scores["sentences"] > 0.85
