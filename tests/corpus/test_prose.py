"""What is not prose is never parsed as prose, whether or not its notation has a name."""

import random

import pytest

from probing.corpus.formats import is_prose, read_graphs
from probing.corpus.reading import read_text
from probing.sentence.sentences import read_sentences

NAMED = [
    ("#NEXUS\nBEGIN TREES;\n  TREE one = [&R] ((owl,hawk),crow);\nEND;", "nexus", "NEXUS"),
    ("#BOS 7\nUhus  NN  --  SB  500\nrufen  VVFIN  --  HD  500\n#EOS 7", "negra", "Negra export"),
    (
        "#SDP 2015\n#20001\n1\tBats\tbat\tNNS\t-\t-\t_\tARG1\n2\tfly\tfly\tVBP\t+\t+\tv\t_",
        "sdp",
        "SDP",
    ),
    ("#1\n1\tBats\tbat\tNNS\t-\t-\tARG1\n2\tfly\tfly\tVBP\t+\t+\t_", "sdp", "SDP"),
    ('{"id": "1", "flavor": 0, "framework": "dm", "nodes": [], "edges": []}', "mrp", "MRP"),
    ("id,text\n1,Bats fly at dusk.\n2,Owls do too.", "table", "a table,"),
    ("id;text\n1;Bats fly, at dusk.", "table", "a table,"),
    ('"id","text"\n"1","Bats fly, at dusk."', "table", "a table,"),
    ("item, condition, sentence\n1, high, Bats fly at dusk.", "table", "a table,"),
    ("My items\n\nItem no,Full text\n1,Bats fly at dusk.\n2,Owls do too.", "table", "a table,"),
    ("1,high,Bats fly at dusk.\n1,low,Owls do not fly.", "table", "a table,"),
    ("sentence\tlabel\nBats fly at dusk.\t1", "table", "a table,"),
    (
        "item\tkind\tsentence\tword\n1\thigh\tBats fly at dusk.\tfly\n2\tlow\tOwls do too.\tdo",
        "table",
        "a table,",
    ),
    ("s1\tBats fly at dusk.\ns2\tOwls do too.", "table", "a table,"),
    ("| id | text |\n| --- | --- |\n| 1 | Bats fly at dusk. |", "table", "a table,"),
    ("sentence\nBats fly at dusk.\nOwls do too.", "table", "a table with a header"),
]
NAMELESS = [
    "fly(bats,at(dusk))",
    "S(NP(bats), VP(fly, PP(at, dusk)))",
    "[[the bat] [flies [at dusk]]]",
    "{{the bat} {flies {at dusk}}}",
    "S -> NP VP\nNP -> Det N\nVP -> 'fly'",
    "Bats NNS B-NP O\nfly VBP B-VP O\n. . O O",
    'b1 REF x1\nb1 bat "n.01" x1 % Bats [0...4]\nb1 Agent e1 x1 % fly [5...8]',
    '"<Bats>"\n\t"bat" N NOM PL @SUBJ #1->2\n"<fly>"\n\t"fly" V PRES @FMV #2->0',
    "^Bats/bat<n><pl>$ ^fly/fly<vblex><pres>$",
    "fly\n├── bats\n└── dusk\n    └── at",
    "Bats|bat|NNS fly|fly|VBP low|low|RB",
    "{e2:\n _1:udef_q<0:4>[BV x3]\n x3:_bat_n_1<0:4>[]\n e2:_fly_v_1<5:9>[ARG1 x3]\n}",
    "Bats\nfly\nlow\n.\n\nOwls\nhunt\n.",
    "Bats 2 nsubj\nfly 0 root",
    "(fly, nsubj, bats)\n(fly, advmod, low)",
    "T1\tPER 0 4\tMaria\nR1\tnsubj Arg1:T2 Arg2:T1",
    "[NP The bat] [VP flies] [PP at dusk] .",
    "Bats_NOUN fly_VERB",
    "exists x.(bat(x) & fly(x))",
    "0 1 0\n1 0 1\n0 1 0",
    "item,condition,sentence,word1,word2",
    "def fly(bat):\n    bat.height = 3\n    return bat_of(bat)",
    '<s id="1"><w pos="NNS">Bats</w> <w pos="VBP">fly</w></s>',
]
PROSE = [
    "AT&T says 3 < 5, <b>ok</b>, <s>, $2 and $4, 50% a_b, ![x](y), [SEP]",
    "Well, owls hunt.\nYes, they do.\nNo, they sleep.",
    "Hello, world\nGoodbye, moon",
    "1,000 owls came.\n2,000 bats left.",
    "The owl ( a bird ) said `` who '' -- twice , he/she says .",
    "* Feed the owls\n* Clean the cage\n* Rest",
    "> Owls hunt\n> Bats fly",
    "# Owls\n\nThey hunt **at night**, see https://example.org/a_b?c=d or ask a_b@example.org.",
    "OWLS HUNT AT NIGHT\nBATS DO TOO",
    "Owls   hunt\tat    night.",
    "The keys to the cabinet ___ here",
    "The\nThe old\nThe old man",
    "Who did you see _ ?",
    "and/or",
    "?!",
    "Owls (a bird) and bats (a mammal) both hunt moths (an insect) at night.",
    "Yes\nNo\nMaybe",
    "他来了,我走了。\n天黑了,灯亮了。",
    "猫头鹰(一种鸟)在夜里捕食,蝙蝠(不是鸟)也一样[1]。",
    "राम घर गया| सीता गई| वे आए|\nहम गए| तुम आए| वह गई|",
    "वह आया |\nहम गए |",
    "(He left (early) and she (Ann) stayed behind with all of the other guests of the house.)",
]


@pytest.mark.parametrize(("text", "name", "title"), NAMED)
def test_a_notation_is_named_rightly(text, name, title):
    sentences, [skipped] = read_sentences(text)
    assert (sentences, read_graphs(text).format) == ([], name)
    assert f"this is {title}" in skipped.reason


@pytest.mark.parametrize("text", NAMELESS)
def test_a_notation_with_no_name_is_refused_too(text):
    sentences, [skipped] = read_sentences(text)
    assert sentences == []
    assert "does not read" in skipped.reason or "is not prose, since" in skipped.reason


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_prose(text):
    assert is_prose(text)


def texts_of(path):
    lines = read_text(path).splitlines()
    return [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]


def test_the_sentences_of_twelve_languages_and_of_the_web_are_prose(corpora):
    rng = random.Random(0)
    for path in [*sorted(corpora.glob("pud/*.conllu")), corpora / "ud-ewt/en_ewt-ud-dev.conllu"]:
        texts = texts_of(path)
        starts = rng.sample(range(len(texts)), 100)
        for text in ("\n".join(texts[start : start + rng.choice([1, 2, 5])]) for start in starts):
            assert is_prose(text), text
