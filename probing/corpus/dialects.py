"""From the leaves that a treebank writes to the words of its sentences.

    (NN (owl))    owl/NN    (N-N Uglan-ugla)         three ways to write a word
    (ID A,1.1)    (CODE <P_2>)    (-DFL- E_S)        notes, which are no words
    (NP *T*-1)    (C 0)    (-NONE- *)                empty elements, which are none either

One leaf cannot show its layout, since `TCP/IP` and `e-mail` are words. The whole file decides.

A historical treebank is known by clauses such as `IP-MAT`. There, `LB` nodes, every starred leaf
and every `0` are dropped too, except under a tag of numerals, symbols, foreign words or
punctuation, and a word loses the `$` or `@` at its edge. In a treebank of speech, the words under
`EDITED` were spoken, and stay. Discontinuous brackets and tagged morphemes are refused by name.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from probing.corpus.punctuation import PUNCTUATION_TAGS
from probing.corpus.reading import SentenceError
from probing.errors import shorten

WRAPPERS = ("", "ROOT", "TOP")
DISCONTINUOUS = (
    "these are discontinuous brackets (discbracket), whose leaves are numbered, and Parsescope "
    "does not read them. Convert the tree to Penn-style brackets, with its words in order."
)
_USUAL_SHARE = 0.9  # of the leaves must have a layout, since real files have a few slips
_NOTE = re.compile(r"CODE|CODING(-.*)?|METADATA")
_EMPTY_TAGS = ("-NONE-", "-DFL-")
_HISTORICAL_CLAUSE = re.compile(r"IP-(MAT|SUB|INF)|CP-(REL|THT|QUE)")
_TRACE = re.compile(
    r"\*(T|ICH|EXP|RNR|PPA|NOT|PRO|OP|CL|U|0|\?|pro|con|exp|arb)\*|\*([^*]+\*)?[-=]\d+(=\d+)?"
)
_STARRED = re.compile(r"\*((?![LR]RB)[^*]+\*)?")
_EMPTY_PHRASE = re.compile(r"NP(-.+)?|.+-\d+")
_ZERO_WORD = re.compile(r"(C|COMP|SBAR|WH?(NP|PP|QP|ADJP|ADVP))(-.+)?")
_LITERAL_TAG = re.compile(r"(NUM|CD|CARD|LS|SYM|FW|PUNC).*")
_TAGGED = re.compile(r"(?P<word>.*[^\\])(/(?P<tag>[^/]+)|_(?P<capitals>[^_a-z0-9][^_a-z]*))")
_MORPHEMES = re.compile(r"/[A-Z]+\+.")
_NUMBERED = re.compile(r"\d+=.+")
_EDITORS_SIGN = re.compile(r"^[$@](?=[^\W\d])|(?<=[^\W\d])[$@]$")


@dataclass
class Bracket:
    """A pair of brackets as it is written. The steps below change it in place."""

    label: str
    children: "list[Bracket | str]"
    line: int


@dataclass
class WrittenTree:
    top: Bracket
    line: int
    id: str = ""


def remove_notes(tree: WrittenTree) -> bool:
    """Take out the ID and the editors' notes, and return whether the tree holds anything else."""
    top = tree.top
    ids = [each for each in _brackets(top) if each.label == "ID" and _is_innermost(each)]
    for bracket in ids:
        text = " ".join(map(str, bracket.children))
        # Elsewhere ID may be a tag, as of an identifier in a program.
        is_outermost = top.label in WRAPPERS and any(bracket is child for child in top.children)
        if is_outermost or (len(ids) == 1 and re.search(r"\d", text)):
            tree.id, bracket.label = text, "CODE"
    had_children = bool(top.children)
    _remove_notes_below(top)
    return not _NOTE.fullmatch(top.label) and (bool(top.children) or not had_children)


def make_leaves_words(trees: Sequence[WrittenTree]) -> None:
    """Leave only words at the leaves of one file's trees. `check_leaves` finds what is left."""
    brackets = [bracket for tree in trees for bracket in _brackets(tree.top)]
    labels = {bracket.label for bracket in brackets}
    is_historical = any(map(_HISTORICAL_CLAUSE.match, labels))
    _unwrap_bracketed_words(brackets)
    _split_off_tags(brackets)
    for tree in trees:
        _remove_empty_elements(tree.top, is_historical)
    brackets = [bracket for tree in trees for bracket in _brackets(tree.top)]
    if _have_lemmas(_leaves(brackets), is_historical):
        _rewrite_leaves(brackets, _without_lemma)
    if is_historical:
        # They mark where a written word was split or emended.
        _rewrite_leaves(brackets, lambda leaf: _EDITORS_SIGN.sub("", leaf))


def check_leaves(tree: WrittenTree) -> None:
    """Refuse a tree whose leaves are still not its words."""
    if not tree.top.children:
        raise SentenceError(tree.line, "the tree has only empty elements. Give it a word.")
    brackets = list(_brackets(tree.top))
    for bracket in brackets:
        if not bracket.children:
            raise wordless(bracket)
    leaves = _leaves(brackets)
    if all(map(_NUMBERED.fullmatch, leaves)) or (len(leaves) > 2 and has_only_places(tree.top)):
        raise SentenceError(tree.line, DISCONTINUOUS)
    if sum(bool(_MORPHEMES.search(leaf)) for leaf in leaves) > len(leaves) / 4:
        raise SentenceError(
            tree.line,
            "the leaves are tagged morphemes (stem/TAG+ending/TAG), which Parsescope does not "
            "read. Write each word as the sentence has it, as in (NN owls).",
        )


def has_only_places(top: Bracket) -> bool:
    """Whether the leaves are the numbers from 0 on, which stand for words given elsewhere."""
    leaves = _leaves(_brackets(top))
    return set(leaves) == {str(place) for place in range(len(leaves))}


def wordless(bracket: Bracket) -> SentenceError:
    return SentenceError(
        bracket.line,
        f"{shorten(f'({bracket.label})')} has no word. Write a label and then its words, "
        "as in (NN owl), and -LRB- or -RRB- for a bracket that is a word.",
    )


def is_empty_element(leaf: str, label: str, is_historical: bool = False) -> bool:
    """Whether a leaf under this label is a trace or an unspoken word, though not under -NONE-."""
    if leaf != "0" and not leaf.startswith("*"):
        return False
    if _TRACE.fullmatch(leaf):
        return True
    if label in PUNCTUATION_TAGS or _LITERAL_TAG.fullmatch(label):
        return False
    if leaf == "0":
        return is_historical or bool(_ZERO_WORD.fullmatch(label))
    return bool(_STARRED.fullmatch(leaf) and (is_historical or _EMPTY_PHRASE.fullmatch(label)))


def _unwrap_bracketed_words(brackets: Sequence[Bracket]) -> None:
    """Turn (NN (owl)) into (NN owl), if that is how most words are written."""
    innermost = [bracket for bracket in brackets if _is_innermost(bracket)]
    holders = [bracket for bracket in brackets if _holds_one_bare_bracket(bracket)]
    if len(holders) <= len(innermost) / 2:
        return
    if all(bracket.label.isupper() for bracket in innermost):
        return  # These are tags whose words are missing.
    tags = {bracket.label for bracket in holders}
    for bracket in brackets:
        for place, child in enumerate(bracket.children):
            if isinstance(child, str) or not _is_innermost(child) or child.label in tags:
                continue
            if len(bracket.children) == 1:
                # A word may have several parts there, as (NNP (New York)) does.
                bracket.children[place] = " ".join(map(str, [child.label, *child.children]))
            elif not child.children and is_empty_element(child.label, bracket.label, True):
                child.label = "-NONE-"


def _holds_one_bare_bracket(bracket: Bracket) -> bool:
    if len(bracket.children) != 1:
        return False
    [only] = bracket.children
    return isinstance(only, Bracket) and not only.children


def _split_off_tags(brackets: Sequence[Bracket]) -> None:
    """Turn owl/NN and owl_NN into (NN owl), if that is how the words are written."""
    leaves = [leaf for leaf in _leaves(brackets) if not is_empty_element(leaf, "", True)]
    matches = [_TAGGED.fullmatch(leaf) for leaf in leaves if "/" in leaf or "_" in leaf]
    tags = [match["tag"] or match["capitals"] for match in matches if match]
    if len(tags) < max(2, _USUAL_SHARE * len(leaves)):
        return
    has_untagged_leaves = any(len(each.children) > 1 and _leaves([each]) for each in brackets)
    if not has_untagged_leaves and not any(tag.isupper() for tag in tags):
        return
    for bracket in brackets:
        for place, child in enumerate(bracket.children):
            match = _TAGGED.fullmatch(child) if isinstance(child, str) else None
            if match:
                tag = match["tag"] or match["capitals"]
                bracket.children[place] = Bracket(tag, [match["word"]], bracket.line)


def _remove_empty_elements(bracket: Bracket, is_historical: bool) -> bool:
    """Return whether the bracket stays. One that was written with no word stays, to be refused."""
    if bracket.label in _EMPTY_TAGS or (is_historical and bracket.label == "LB"):
        bracket.children = []  # LB is a break between the lines of a manuscript.
        return False
    if not bracket.children:
        return True
    kept: list[Bracket | str] = []
    for child in bracket.children:
        if isinstance(child, str):
            stays = not is_empty_element(child, bracket.label, is_historical)
        else:
            stays = _remove_empty_elements(child, is_historical)
        if stays:
            kept.append(child)
    bracket.children = kept
    return bool(kept)


def _have_lemmas(leaves: Sequence[str], is_historical: bool) -> bool:
    """Whether the leaves are word-lemma pairs, as in the Icelandic treebank."""
    pairs = [leaf for leaf in leaves if "-" in leaf[1:-1]]
    if len(pairs) < max(2, _USUAL_SHARE * len(leaves)):
        return False
    alike = sum(f"-{leaf[0]}".lower() in leaf[1:].lower() for leaf in pairs)
    return is_historical or alike > max(2, len(pairs) / 2)


def _without_lemma(leaf: str) -> str:
    hyphens = [place for place in range(1, len(leaf) - 1) if leaf[place] == "-"]
    if not hyphens:
        return leaf
    if len(hyphens) % 2:
        # A word with hyphens of its own has as many in its lemma.
        return leaf[: hyphens[len(hyphens) // 2]]
    restarts = [place for place in hyphens if leaf[place + 1].lower() == leaf[0].lower()]
    return leaf[: (restarts or hyphens)[-1]]


def _remove_notes_below(bracket: Bracket) -> None:
    """Take out the notes, and the brackets that held nothing else."""
    kept: list[Bracket | str] = []
    for child in bracket.children:
        if isinstance(child, Bracket):
            if _NOTE.fullmatch(child.label):
                continue
            if child.children:
                _remove_notes_below(child)
                if not child.children:
                    continue
        kept.append(child)
    bracket.children = kept


def _rewrite_leaves(brackets: Iterable[Bracket], rewrite: Callable[[str], str]) -> None:
    for bracket in brackets:
        bracket.children = [
            rewrite(child) if isinstance(child, str) else child for child in bracket.children
        ]


def _brackets(top: Bracket) -> Iterator[Bracket]:
    waiting = [top]
    while waiting:
        bracket = waiting.pop()
        yield bracket
        for child in reversed(bracket.children):
            if isinstance(child, Bracket):
                waiting.append(child)


def _leaves(brackets: Iterable[Bracket]) -> list[str]:
    return [child for bracket in brackets for child in bracket.children if isinstance(child, str)]


def _is_innermost(bracket: Bracket) -> bool:
    return Bracket not in map(type, bracket.children)
