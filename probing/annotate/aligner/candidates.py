"""The runs of words that could express each node, judged by spelling alone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from probing.annotate.aligner import english, lexicon
from probing.annotate.aligner.english import DERIVED, PART, SAME, SIMILAR
from probing.annotate.aligner.graph_index import GraphIndex
from probing.corpus.function_words import FUNCTION_WORDS

_CUE = 0.7
_CUE_STEP = 0.02  # the cost of each place down a list of cues
_NOT_SPELLING = re.compile(r"</?[\w-]+( [^<>]*)?>|[\W_]")  # markup and punctuation
_LONGEST_NAME = 16
_FRAME = re.compile(r".*-91|.*-(entity|quantity)|amr-.*|multi-sentence")


class Candidate(NamedTuple):
    words: tuple[int, ...]
    strength: float
    is_shared: bool = False  # one part of a word, which other nodes may take too


def candidates(view: GraphIndex, node: int) -> list[Candidate]:
    """Return the strongest candidate for each run of words, in word order."""
    if view.is_constant(node):
        found = _constant(view, node)
    elif view.name_parts(node):
        found = _name(view.words, [view.labels[part] for part in view.name_parts(node)])
    else:
        found = _concept(view, node)
    ranked = sorted(found, key=lambda candidate: candidate.strength)
    return sorted({candidate.words: candidate for candidate in ranked}.values())


def cued(words: list[str], cues: Sequence[str], strength: float = _CUE) -> Iterator[Candidate]:
    """Yield each run of words that matches a cue. A cue is weaker the later it is listed."""
    for rank, cue in enumerate(cues):
        first, *rest = cue.split()
        for start, word in enumerate(words):
            end = start + 1 + len(rest)
            if first in english.lemmas(word) and words[start + 1 : end] == rest:
                yield Candidate(tuple(range(start, end)), strength - _CUE_STEP * rank)


def is_frame(label: str) -> bool:
    """Whether the concept is one of AMR's own terms, which no word spells."""
    return bool(_FRAME.fullmatch(label))


def spelling(text: str) -> str:
    return _NOT_SPELLING.sub("", text)


def _concept(view: GraphIndex, node: int) -> Iterator[Candidate]:
    words, label, lemma = view.words, view.labels[node], view.lemma(node)
    if label in lexicon.PRONOUNS:
        forms = lexicon.PRONOUNS[label]
        for index, word in enumerate(words):
            if word in forms and (word != "'s" or words[index - 1] == "let"):
                yield Candidate((index,), SAME)
        return
    if label == "amr-unknown" and view.role(node) == "polarity":
        yield from cued(words, ["?"])
        return
    if label == "cause-01" and any(
        view.labels[n] == "amr-unknown" for n in view.children(node, "ARG0")
    ):
        return
    yield from cued(words, lexicon.CUES.get(label, ()))
    if not view.predicates(node):
        yield from cued(words, lexicon.NEARBY_CUES.get(label, ()), PART)
    if is_frame(label) and label != "include-91":
        return
    for index, word in enumerate(words):
        strength = english.likeness(lemma, word)
        if strength:
            yield Candidate((index,), strength)
        elif "".join(words[index : index + 2]) == lemma:  # any more
            yield Candidate((index, index + 1), SAME)
        elif english.likeness(lemma, english.without_negation(word)) >= SIMILAR:
            yield Candidate((index,), DERIVED if _is_under_negation(view, node) else PART)
        elif english.is_part(lemma, word):
            yield Candidate((index,), PART, is_shared=True)
    if "-" in lemma.strip("-"):
        yield from _phrase(words, [part for part in lemma.split("-") if part])


def _is_under_negation(view: GraphIndex, node: int) -> bool:
    """`unbelievable` negates the `possible-01` above `believe-01`."""
    return view.is_negated(node) or any(view.is_negated(head) for _, head in view.incoming[node])


def _phrase(words: list[str], parts: list[str]) -> Iterator[Candidate]:
    """Find `give-up` as `gave up`, `gave it up` or `giveup`, and more weakly as one part alone."""
    content = [part for part in parts if part not in FUNCTION_WORDS] or parts
    for start, word in enumerate(words):
        strength = english.likeness("".join(parts), spelling(word))
        if strength:
            yield Candidate((start,), strength if strength >= DERIVED else PART)
        if english.likeness(parts[0], word) >= DERIVED:
            ahead = range(start + 1, min(start + 2 * len(parts), len(words)))
            run = [start, *(index for index in ahead if spelling(words[index]))][: len(parts)]
            pairs = zip(parts, run, strict=False)
            if len(run) == len(parts) and all(english.likeness(p, words[i]) for p, i in pairs):
                yield Candidate(tuple(run), SAME + 0.1)
        for rank, part in enumerate(content):
            if english.likeness(part, word) >= DERIVED:
                yield Candidate((start,), PART if rank else DERIVED)


def _constant(view: GraphIndex, node: int) -> Iterator[Candidate]:
    words, label, role = view.words, view.labels[node], view.role(node)
    if role == "wiki" or any(node in view.name_parts(head) for _, head in view.incoming[node]):
        return
    value = english.digits_value(label)
    if role == "polarity":
        for candidate in cued(words, lexicon.NEGATIONS, SAME):
            # `never` is also `ever`, and `cannot` also `possible-01`.
            is_fused = words[candidate.words[0]] not in ("not", "n't", "no", "without")
            yield Candidate(candidate.words, max(candidate.strength, 0.9), is_fused)
    elif role == "polite":
        yield from cued(words, ["please", "kindly"])
    elif role == "mode":
        yield from cued(words, {"expressive": ["!"], "interrogative": ["?"]}.get(label, []))
    elif value is not None:
        yield from _number(words, value)
        yield from cued(words, lexicon.NUMBER_CUES.get(label, ()))
        if role == "month" and value in range(1, 13):
            month = lexicon.MONTHS[int(value) - 1]
            yield from cued(words, [month, month[:3], month[:3] + "."], SAME)
    else:
        yield from _name(words, [label])
        yield from cued(words, lexicon.NUMBER_CUES.get(label, ()))
        clock = re.fullmatch(r"([0-9]{1,2}):[0-9]{2}", label)
        if clock:
            yield from _number(words, int(clock[1]) % 12 or 12)


def _number(words: list[str], value: float) -> Iterator[Candidate]:
    for start, word in enumerate(words):
        for end, found in english.numbers_at(words, start):
            if found == value:
                yield Candidate(tuple(range(start, end)), SAME + 0.01 * (end - start - 1))
        # Dates, ranges and units are often one word: 2024-05-17, 5-10, 20mg.
        if value in map(float, re.findall(r"[0-9]+(?:\.[0-9]+)?", word)):
            yield Candidate((start,), PART, is_shared=True)


def _name(words: list[str], parts: list[str]) -> Iterator[Candidate]:
    """Find a name however the sentence cuts it, and also its adjective, initials or one word."""
    target = spelling("".join(parts))
    spelled = [spelling(word) for word in words]
    if not target:
        yield from (Candidate((index,), SAME) for index, w in enumerate(words) if w in parts)
        return
    yield from cued(words, lexicon.NAME_FORMS.get(" ".join(parts), ()), DERIVED)
    initials = "".join(part[:1] for part in parts) if len(parts) > 1 else None
    for start, word in enumerate(spelled):
        if not word:
            continue
        ahead = range(start, min(start + _LONGEST_NAME, len(words)))
        run = [index for index in ahead if spelled[index]]
        text = ""
        for length, index in enumerate(run, start=1):
            text += spelled[index]
            if text.removesuffix("s") == target or text == target:
                yield Candidate(tuple(run[:length]), SAME + 0.1)
            if not target.startswith(text):
                break
        if word == initials or (len(parts) == 1 and english.likeness(target, word)):
            yield Candidate((start,), SIMILAR)
        elif word in map(spelling, parts) and word not in FUNCTION_WORDS:
            yield Candidate((start,), PART)
        elif len(target) > 2 and (target in word or english.shared_start(target, word) >= 3):
            yield Candidate((start,), PART if target in word else PART - 0.1, is_shared=True)
