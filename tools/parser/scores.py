"""Attachment scores, with the treebank's words or with our own.

A word is known by the characters it covers, spaces left out, as in the CoNLL 2018 shared task. A
predicted word is right if a gold word covers the same ones, and attached if its head does too.
Each score is an F1, which with gold words is the plain accuracy. UAS and LAS leave out words whose
gold tag is punctuation (for a word that gold lacks, whose predicted tag is). LAS drops
subtypes, as a probe's LAS does, so `nmod:poss` matches `nmod`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from probing.annotate.parser.tokens import Token
from probing.corpus.conll import Block, read_blocks
from probing.corpus.graph import NO_TAG, Graph
from probing.corpus.reading import SentenceError

_Span = tuple[int, int]
_ABOVE_ROOT = (-1, -1)
_SHARES = 5  # odd, so that half of `im` is not `i`


class _Word(NamedTuple):
    upos: str
    head: _Span | None
    label: str


def score_trees(gold: Sequence[Graph], predicted: Sequence[Graph]) -> dict[str, float]:
    """Score two analyses of the same text by `words`, `sentences`, `upos`, `uas` and `las`."""
    if _characters(gold) != _characters(predicted):
        raise ValueError("The gold and the predicted trees are of different texts.")
    gold_words, gold_sentences = _by_span(gold)
    words, sentences = _by_span(predicted)
    pairs = [(gold_words[span], word) for span, word in words.items() if span in gold_words]
    attached = [
        (wanted, found)
        for wanted, found in pairs
        if wanted.upos != "PUNCT" and wanted.head == found.head
    ]
    right_tags = sum(wanted.upos == found.upos for wanted, found in pairs)
    right_relations = sum(_relation(wanted) == _relation(found) for wanted, found in attached)
    scored = sum(word.upos != "PUNCT" for word in gold_words.values())
    scored += sum(gold_words.get(span, word).upos != "PUNCT" for span, word in words.items())
    return {
        "words": _f1(len(pairs), len(gold_words) + len(words)),
        "sentences": _f1(len(gold_sentences & sentences), len(gold) + len(predicted)),
        "upos": _f1(right_tags, len(gold_words) + len(words)),
        "uas": _f1(len(attached), scored),
        "las": _f1(right_relations, scored),
    }


def running_text(conllu: str) -> str:
    """The text that a treebank annotates: sentences run on, with a blank line at a paragraph."""
    parts = []
    for block in read_blocks(conllu):
        if not isinstance(block, Block):
            raise SentenceError(*block)
        if opens_paragraph(block):
            parts.append("\n\n")
        parts.append(_sentence_text(block))
    return "".join(parts).strip()


def opens_paragraph(block: Block) -> bool:
    return any(comment.startswith(("# newpar", "# newdoc")) for comment in block.comments)


def as_written(graph: Graph, tokens: Iterable[Token]) -> Graph:
    """For `score_trees`: its words become the characters that they cover in the text.

    A contraction's words share its characters, so each character is there several times over.
    One that is left whole, or taken apart where gold has it whole, matches no gold word.
    """
    forms: list[str] = []
    for token in tokens:
        if "".join(token.words) == token.typed:  # as in `verlo`, so each word has its own letters
            forms += [_stretched(word) for word in token.words]
            continue
        stretched = _stretched(token.typed)
        ends = [len(stretched) * part // len(token.words) for part in range(len(token.words) + 1)]
        forms += [stretched[start:stop] for start, stop in pairwise(ends)]
    return replace(graph, words=tuple(forms))


def _stretched(text: str) -> str:
    return "".join(character * _SHARES for character in "".join(text.split()))


def _sentence_text(block: Block) -> str:
    joined: set[int] = set()  # the words with no space after them
    for row in block.rows:
        if "." not in row.id:
            ids = [int(number) for number in row.id.split("-")]
            joined.update(range(ids[0], ids[-1]))
            if "SpaceAfter=No" in row.misc.split("|") and ids[0] <= ids[-1]:
                joined.add(ids[-1])
    return "".join(row.form if int(row.id) in joined else row.form + " " for row in block.word_rows)


def _characters(graphs: Sequence[Graph]) -> str:
    return "".join("".join(word for graph in graphs for word in graph.words).split())


def _by_span(graphs: Sequence[Graph]) -> tuple[dict[_Span, _Word], set[_Span]]:
    words: dict[_Span, _Word] = {}
    sentences: set[_Span] = set()
    end = 0
    for graph in graphs:
        spans = []
        for word in graph.words:
            start, end = end, end + len("".join(word.split()))
            spans.append((start, end))
        sentences.add((spans[0][0], end))
        arcs = {dependent: (spans[head], label) for head, dependent, label in graph.edges}
        if graph.nodes:
            arcs[graph.root] = (_ABOVE_ROOT, "root")
        for index, span in enumerate(spans):
            upos = graph.upos[index] if graph.upos else NO_TAG
            words[span] = _Word(upos, *arcs.get(index, (None, "")))
    return words, sentences


def _relation(word: _Word) -> str:
    return word.label.split(":")[0]


def _f1(matched: int, gold_and_predicted: int) -> float:
    return 2 * matched / gold_and_predicted if gold_and_predicted else 0.0
