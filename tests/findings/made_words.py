"""Studies of word labels whose scores are made by rule: 2,000 test words, of which 400 are hard."""

import numpy as np

from probing.study.scores_file import scores_bytes
from probing.study.store import scores_file
from probing.study.table import Row
from probing.study.word_files import commonest_stem, confusion_setting, file_stem, word_setting
from tests.findings.made_studies import TEST_SENTENCES, make_study, structural_rows

WORDS = 10  # in each sentence
TAGS = (0.82, 0.95, 0.96, 0.9)
RELATIONS = (0.6, 0.7, 0.85, 0.86)
CONTROL = 0.6


def word_rows(folder, name, test, dev=None, size=1000, hidden=None, control=CONTROL):
    """Return the rows of one property, and write the scores behind them."""
    row = Row(size, "word_accuracy", 0, "words", word_setting(hidden), group=name)
    rows = []
    if not hidden:
        counts = {"length": _right(1), "labelled": _right(1), "hard": _right(1) - _right(0.8)}
        _save(folder / scores_file(size, commonest_stem(name), 0), counts)
        rows += [
            row._replace(control="commonest-label", value=0.8),
            row._replace(measure="labelled_words", value=2000),
            row._replace(measure="hard_words", value=400),
        ]
    for layer, (score, on_dev) in enumerate(zip(test, dev or test, strict=True)):
        hard_right = np.maximum(_right(score) - _right(0.8), 0)
        own = {"right": _right(score), "hard_right": hard_right, "control_right": _right(control)}
        _save(folder / scores_file(size, file_stem(name, hidden), layer), own)
        here = row._replace(layer=layer)
        rows += [
            here._replace(value=score),
            here._replace(value=on_dev, setting=word_setting(hidden, "dev")),
            here._replace(value=control, control="arbitrary-labels"),
            here._replace(measure="hard_accuracy", value=hard_right.sum() / 400),
            here._replace(measure="selectivity", value=score - control),
            here._replace(measure="compression", value=10 * score),
        ]
    return rows


def confusion_rows(name, layer, counts):
    row = Row(1000, "word_confusion", 0, "words", group=name, layer=layer)
    return [row._replace(setting=confusion_setting(*pair), value=n) for pair, n in counts.items()]


def language_rows(name, layer, code, score, commonest):
    row = Row(1000, "word_accuracy", score, "words", word_setting(language=code), group=name)
    return [
        row._replace(layer=layer),
        row._replace(control="commonest-label", value=commonest),
        row._replace(measure="labelled_words", value=1000),
    ]


def tag_study(folder, test=TAGS, size=1000, name="upos", **cards):
    return make_study(folder, word_rows(folder, name, test, size=size), layers=len(test), **cards)


def word_study(folder, own="mine", **cards):
    """Dev chooses layer 1 for the tags, though layer 2 is better on test."""
    rows = [
        *word_rows(folder, "upos", TAGS, dev=(0.8, 0.97, 0.96, 0.9)),
        *word_rows(folder, "upos", (0.83, 0.955, 0.96, 0.9), hidden=50, control=0.85),
        *confusion_rows("upos", 1, {("ADJ", "VERB"): 10, ("PROPN", "NOUN"): 40}),
        *word_rows(folder, "deprel", RELATIONS),
        *word_rows(folder, own, TAGS),
        *confusion_rows(own, 2, {("a;b=c", "![x](y)"): 20}),
        *language_rows(own, 2, "de", 0.9, 0.6),
        *language_rows(own, 2, "fi", 0.95, 0.96),
        *structural_rows(folder, (0.5, 0.55, 0.6, 0.8)),
    ]
    return make_study(folder, rows, **cards)


def _right(share):
    """Count each sentence's right words. A higher share keeps those of a lower one."""
    places = np.random.default_rng(0).permutation(TEST_SENTENCES * WORDS).reshape(-1, WORDS)
    return (places < round(share * places.size)).sum(axis=1).astype(float)


def _save(path, arrays):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(scores_bytes(arrays, range(TEST_SENTENCES)))
