"""How alike a word and a concept are: inflection, derivation, compounds and numbers."""

import gzip
import json
import re
from functools import cache, lru_cache
from importlib.resources import files

from probing.annotate.aligner import lexicon
from probing.corpus.function_words import FUNCTION_WORDS

SAME, INFLECTED, DERIVED, SIMILAR, PART = 1.0, 0.95, 0.8, 0.6, 0.5

_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ed", ""), ("ed", "e"), ("ied", "y"), ("ing", ""),
    ("ing", "e"), ("men", "man"),
)  # fmt: skip
_SUFFIX = re.compile(
    r"(ly|ally|ness|ment|ance|ence|ancy|ency|ant|ent|ation|ition|ion|ative|ive|ity|ty|able|ible|ably"
    r"|ibly|ful|less|ous|ious|ish|ist|ism|ical|ic|al|ial|ar|ary|ory|ery|er|or|est|ure|age|ize|ise"
    r"|ify|ate|en|th|ship|hood|dom|ing|ed|y|e)$"
)
_NEGATIVE_PREFIX = re.compile(r"(un|in|im|il|ir|dis|non-?|a(?=[a-z]{5}))(.{3,})")
_DIGITS = re.compile(r"[-+−]?([0-9]{1,3}(,[0-9]{3})+|[0-9]*)(\.[0-9]+)?")
_AFTER_DIGITS = re.compile(r"(?<=[0-9])(st|nd|rd|th|s|%)$")


@cache
def _lemma_tables() -> list[dict[str, list[str]]]:
    """Read spaCy's lemma tables from their files, since importing spaCy would import torch."""

    def load(name: str) -> dict:
        path = files("spacy_lookups_data") / "data" / f"en_lemma_{name}.json.gz"
        return json.loads(gzip.decompress(path.read_bytes()))

    return [{word: [lemma] for word, lemma in load("lookup").items()}, *load("exc").values()]


@lru_cache(maxsize=50_000)
def lemmas(word: str) -> frozenset[str]:
    """Every lemma that a lower-case word may have, since its part of speech is unknown."""
    found = {lemma for table in _lemma_tables() for lemma in table.get(word, ())}
    if not found and word not in FUNCTION_WORDS:
        stems = [word.removesuffix(old) + new for old, new in _ENDINGS if word.endswith(old)]
        found = {stem for stem in stems if len(stem) > 2}
    return frozenset({word, *found})


@lru_cache(maxsize=50_000)
def stems(word: str) -> frozenset[str]:
    """The word less up to two derivational suffixes, so that `anxiously` meets `anxiety`."""
    found = set(lemmas(word))
    for _ in range(2):
        for form in list(found):
            for start in range(max(3, len(form) - 5), len(form)):
                if _SUFFIX.match(form, start):
                    stem = form[:start]
                    found.add(stem)
                    if stem[-1] == stem[-2]:
                        found.add(stem[:-1])
                    if stem[-1] == "i":
                        found.add(stem[:-1] + "y")
    return frozenset(found)


@lru_cache(maxsize=200_000)
def likeness(concept: str, word: str) -> float:
    """Rate from 0 to `SAME` how like a concept, less its sense number, a lower-case word is."""
    if concept == word:
        return SAME
    if concept in lemmas(word):
        return INFLECTED
    if not lemmas(word).isdisjoint(lexicon.RELATIVES.get(concept, ())):
        return DERIVED
    if word in FUNCTION_WORDS or concept in FUNCTION_WORDS:
        return 0.0
    shared = shared_start(concept, word)
    roots = stems(concept) & stems(word) if shared >= 2 else frozenset()
    if roots:
        # A short root is common by chance: `pal-ate` and `pal-e`.
        is_plain = concept in roots or concept.removesuffix("e") in roots or word in roots
        return DERIVED if is_plain or max(map(len, roots)) > 3 else PART
    if shared >= 4 and shared >= 0.6 * min(len(concept), len(word)):
        return SIMILAR + 0.1 * shared / max(len(concept), len(word))
    if concept.startswith(("en", "em", "in")) and len(concept) > 5 and concept[2:] in stems(word):
        return SIMILAR  # endanger, danger
    return 0.0


def shared_start(one: str, other: str) -> int:
    """Count the characters that the two words have in common at their start."""
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(one), len(other)))


def without_negation(word: str) -> str:
    """Return `happy` for `unhappy` and `use` for `useless`, or "" if there is no such affix."""
    match = _NEGATIVE_PREFIX.fullmatch(word)
    if match:
        return match[2]
    return word[: word.rindex("less")] if "less" in word[3:] else ""


def is_part(concept: str, word: str) -> bool:
    """Whether the concept is one part of a compound: `lamp` and `light` of `lamplighter`."""
    parts = re.split(r"[-/–_]", word)
    if len(parts) > 1:
        return any(likeness(concept, part) >= SIMILAR for part in parts if part)
    if len(concept) < 3 or len(word) < len(concept) + 2 or concept in FUNCTION_WORDS:
        return False
    root = concept.removesuffix("e") if len(concept) > 4 else concept
    if len(concept) == 3:
        return len(word) >= 6 and any(
            lemma.startswith(root) or lemma.endswith(root) for lemma in lemmas(word)
        )
    return root in word


def digits_value(word: str) -> float | None:
    word = _AFTER_DIGITS.sub("", word)
    if not _DIGITS.fullmatch(word) or not word[-1:].isdigit():
        return None
    return float(word.replace(",", "").replace("−", "-"))


def numbers_at(words: list[str], start: int) -> list[tuple[int, float]]:
    """Each number that begins at `start`, with where it ends: `two`, `two hundred`, ..."""
    found: list[tuple[int, float]] = []
    total = group = 0.0
    for end in range(start + 1, min(start + 24, len(words)) + 1):
        word = words[end - 1]
        if found and word in ("-", "@-@", ",", "and"):
            continue
        for part in [word] if digits_value(word) is not None else word.split("-"):
            scale = lexicon.SCALES.get(part.removesuffix("s").removesuffix("th"))
            value = lexicon.NUMBERS.get(part, None if found else digits_value(part))
            if scale == 100:
                group = (group or 1) * scale
            elif scale:
                total, group = total + (group or 1) * scale, 0
            elif value is not None and group % (10 if value < 10 else 100) == 0:
                group += value
            else:
                return found
        found.append((end, total + group))
    return found
