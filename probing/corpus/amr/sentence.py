"""A graph's sentence: splitting it into words, supplying it, and correcting an alignment."""

import re
from collections.abc import Iterable
from dataclasses import replace

from probing.corpus.graph import Graph
from probing.corpus.reading import is_punctuation, normalised
from probing.errors import ProbingError, shorten

_TOKEN = re.compile(r'(?:<[\w:-]+(?: [\w:-]+="[^"<>]*")+ ?/?>|\S)+')
# Other marks belong to a word even at its edge: -5, #1, @-@, <i>.
_OPENING = re.compile(r"[\"“‘„«(\[{¿¡$£€]|'(?!(?i:s|m|d|re|ve|ll|em|\d\ds?)\b)")
_CLOSING = frozenset("\"”’'»)]},;:!?.…%")
_DASH = re.compile(r"(—|--+|\.{3,}|…)")
_ABBREVIATION = re.compile(r"([A-Za-z]\.){2,}|(?i:mrs?|ms|dr|prof|st|vs|etc|fig|al)\.|[A-HJ-Z]\.")
_UNSPLIT = re.compile(r"\w[,;?!](\s|$)")
_CLITIC = re.compile(r"(?i)(?<=.)(n['’]t|['’](s|m|d|re|ve|ll)|(?<=^can)not)$")


def split_tokens(sentence: str) -> tuple[str, ...]:
    """Return the words that alignments count, which are what stands between spaces.

    A tag with attributes, `<xref rid="F2">`, is one word. ISI's alignments count it so, and cutting
    it at its spaces would shift every later alignment onto the wrong word.
    """
    return tuple(_TOKEN.findall(" ".join(normalised(sentence).split())))


def split_words(sentence: str) -> tuple[str, ...]:
    """Punctuation and clitics become words, unless the sentence is already split that way."""
    chunks = split_tokens(sentence)
    if len(chunks) > 1 and is_punctuation(chunks[-1]) and not _UNSPLIT.search(sentence):
        return chunks
    return tuple(word for chunk in chunks for word in _split_chunk(chunk))


def has_alignment(graph: Graph) -> bool:
    return any(node.words for node in graph.nodes)


def with_sentence(graph: Graph, sentence: str) -> Graph:
    """Return the graph over this sentence. Any markers count the words between spaces."""
    words = split_tokens(sentence) if has_alignment(graph) else split_words(sentence)
    if not words:
        raise ProbingError("The sentence is empty. Type the sentence that the graph stands for.")
    for node in graph.nodes:
        _check_words(node.label, node.words, len(words))
    return replace(graph, words=words)


def with_node_words(graph: Graph, node: int, words: Iterable[int]) -> Graph:
    """Return the graph with one node aligned to these words, or unaligned if there are none."""
    if not 0 <= node < len(graph.nodes):
        raise ProbingError(f"There is no node {node}. Choose from 0 to {len(graph.nodes) - 1}.")
    chosen = tuple(sorted(set(words)))
    _check_words(graph.nodes[node].label, chosen, len(graph.words))
    nodes = list(graph.nodes)
    nodes[node] = nodes[node]._replace(words=tuple(map(int, chosen)))
    return replace(graph, nodes=tuple(nodes), alignment="corrected")


def _check_words(label: str, words: tuple[int, ...], length: int) -> None:
    for word in words:
        if word not in range(length):
            way_out = f"Words are numbered 0 to {length - 1}" if length else "Give it first"
            raise ProbingError(
                f"{shorten(label)} is aligned to word {word}, which the sentence lacks. {way_out}."
            )


def _split_chunk(chunk: str) -> list[str]:
    if is_punctuation(chunk) or " " in chunk:
        return [chunk]
    return [word for part in _DASH.split(chunk) if part for word in _split_edges(part)]


def _split_edges(part: str) -> list[str]:
    if _DASH.fullmatch(part):
        return [part]
    start, end = 0, len(part)
    while start < end and _OPENING.match(part, start):
        start += 1
    while start < end and part[end - 1] in _CLOSING:
        end -= 1
    if _ABBREVIATION.fullmatch(part, start, end + 1) or (
        part[end : end + 1] == ")" and "(" in part[start:end]
    ):
        end += 1
    word = part[start:end]
    clitic = _CLITIC.search(word)
    cut = clitic.start() if clitic else len(word)
    return [*part[:start], *filter(None, (word[:cut], word[cut:])), *part[end:]]
