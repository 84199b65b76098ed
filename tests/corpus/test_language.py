import re
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from probing.corpus.conll import write_conllu
from probing.corpus.graph import Graph
from probing.corpus.language import ENGLISH, MANY, UNKNOWN, Language, identify
from probing.errors import ProbingError
from probing.study.parser_trees import with_parser_trees
from probing.study.progress import Reporter
from probing.study.source import load_corpus
from probing.study.store import CorpusCard
from probing.treebank.uploads import uploaded_bank
from probing.treebank.wording import cautions

GERMAN = Language("de")


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Die Eule jagt nachts kleine Mäuse.", "de"),
        ("Der Hund schläft.", "de"),
        ("Le hibou chasse les souris pendant la nuit.", "fr"),
        ("El búho caza ratones por la noche.", "es"),
        ("Сова ночью охотится на мышей.", "ru"),
        ("2个猫头鹰在夜间捕食。", "zh"),
        ("ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ", "und"),
        ("The glorpy wug flurbed a zorb blorply.", "en"),
        ("The café served crème brûlée.", "en"),
        ("Juan Carlos Moreno", "en"),
        ("Both α and β bind.", "en"),
        ("x x x x x", "en"),
        ("", "en"),
    ],
)
def test_a_text_is_english_unless_that_is_ruled_out(text, code):
    assert identify(text.split()).code == code


def test_a_text_keeps_the_expected_language_unless_that_is_ruled_out():
    english, galician = (
        ["The", "owl", "hunts", "mice", "at", "night"],
        ["O", "moucho", "caza", "ratos", "pola", "noite"],
    )
    assert identify(["im", "Haus"], GERMAN) == GERMAN
    assert identify(english, GERMAN) == identify(english, UNKNOWN) == ENGLISH
    assert identify(galician, Language("gl")) == Language("gl")


def test_languages_differ_only_when_that_is_sure():
    pairs = [(GERMAN, ENGLISH), (UNKNOWN, ENGLISH), (UNKNOWN, GERMAN), (MANY, ENGLISH)]
    assert [one.differs_from(other) for one, other in pairs] == [True, True, False, False]


def test_a_user_names_a_language_by_code_tag_or_name():
    assert {Language.chosen(given) for given in ("en", "EN", "en-GB", "English")} == {ENGLISH}
    with pytest.raises(ProbingError, match="'Elvish'"):
        Language.chosen("Elvish")


def test_a_bank_is_identified_by_its_name_or_its_words():
    tree = Graph.from_heads(["Die", "Eule", "jagt", "Mäuse"], [2, 3, 0, 3])
    content = write_conllu(tree).encode()
    assert uploaded_bank("mine.conllu", content).language == load_corpus([tree]).language == "de"
    assert uploaded_bank("gsw_mine-ud-test.conllu", content).language == "gsw"


@pytest.mark.parametrize(("learned", "count"), [("en", 1), ("de", 0)])
def test_a_bank_gets_a_notice_under_probes_of_another_language(learned, count):
    tree = Graph.from_heads(["Die", "Eule", "jagt", "Mäuse"], [2, 3, 0, 3])
    bank = uploaded_bank("mine.conllu", write_conllu(tree).encode())
    corpus = CorpusCard("toy", bank.kind, learned, "ud", "", {}, 1, 1.0, 0)
    said = cautions(bank, corpus, SimpleNamespace(parts=np.array([])))
    assert ["in German" in caution for caution in said] == [True] * count


def test_a_bank_in_another_language_is_not_given_the_parsers_trees(tmp_path):
    (path := tmp_path / "a.amr").write_text(
        "# ::snt Die Eule jagt nachts Mäuse.\n(j / jagen :ARG0 (e / Eule))", encoding="utf-8"
    )
    with pytest.raises(ProbingError, match=r"in German.*--language en"):
        with_parser_trees(load_corpus(path), Reporter())


def test_the_examples_open_without_the_identifier():
    code = """
import sys
from probing.sentence.examples import stored_examples
from probing.sentence.probes import load_probes
from probing.study.choosing import studies_of
from probing.sentence.service import read_typed, ready_analysis
for example in stored_examples():
    given = read_typed(example.text).sentences[0].aligned()
    for one in (given, given.as_text()):
        assert ready_analysis(one, load_probes(studies_of(one.kind)[0])).notes == ()
print(sorted({"py3langid", "spacy", "torch"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def taken_for_english(file, words=None):
    texts = re.findall(r"(?m)^# text = (.*)", file.read_text(encoding="utf-8"))
    return sum(identify(text.split()[:words]) == ENGLISH for text in texts) / len(texts)


def test_false_alarms_are_rare(corpora):
    assert taken_for_english(corpora / "ud-ewt" / "en_ewt-ud-dev.conllu") > 0.999


@pytest.mark.parametrize("code", ["de", "fr", "zh"])
def test_seven_words_tell_another_language(corpora, code):
    assert taken_for_english(corpora / "pud" / f"{code}_pud-ud-test.conllu", 7) < 0.03


@pytest.mark.parametrize("expected", ["en", "zh", "ja"])
@pytest.mark.parametrize(
    ("code", "texts"),
    [
        (
            "ja",
            "首相は来週訪米予定。 国際会議が京都市内で開催。 日本の首都 東京の天気 目的は達成。 "
            "新型ロケット発射実験成功。 私は猫が好きです。 「明日も晴れ」 試合終了後に記者会見。 "
            "薔薇が咲いた。 ありがとう 毎日新聞を読む。 大学入試センター試験 彼女は中国人留学生。",
        ),
        (
            "zh",
            "我喜欢ドラえもん。 我喜歡ドラえもん。 这家店叫优の良品。 我の最爱 他叫さくら。 "
            "昨天看《となりのトトロ》。 她的名字是ゆき。 奈雪の茶今天开业。 日语的「は」是助词。 "
            "這是媽媽の味道。 宇多田ヒカル发布新专辑。 今天去吃すき家。",
        ),
    ],
)
def test_kana_make_a_text_japanese_unless_chinese_only_borrows_them(code, texts, expected):
    found = {text: identify([text], Language(expected)).code for text in texts.split()}
    assert found == dict.fromkeys(found, code)
