"""Rewirings for the page, the command and the API: stored, remembered, or else computed."""

from collections.abc import Iterable
from pathlib import Path

from probing.bounded_cache import BoundedCache
from probing.formalisms import DEPENDENCY
from probing.sentence import blanks
from probing.sentence.blanks import Edit
from probing.sentence.probes import ProbeSet, choose_probes
from probing.sentence.rewire_examples import EXAMPLES, stored_rewiring
from probing.sentence.rewired import Rewired, edited_kind, rewire
from probing.study.store import Study

_rewirings: BoundedCache[Rewired] = BoundedCache(room=512)


def rewire_sentence(
    text: str,
    heads: str | Iterable[int],
    candidates: str | Iterable[str] = (),
    *,
    layer: int | None = None,
    strength: float = 1.0,
    study: Study | str | Path | None = None,
    model: str | None = None,
) -> Rewired:
    """Edit a layer until the probe reads the tree `heads`, and let the model fill the blank, `___`.

    `heads` are as in CoNLL-U: 1 is the first word, and 0 marks the root. The blank is a word.
    `candidates` are the words whose chances are wanted: by default, the two likeliest.
    """
    words, strength = blanks.words_around_blank(text), blanks.checked_strength(strength)
    asked = words, blanks.checked_heads(words, heads), blanks.checked_candidates(candidates)
    probes = choose_probes(DEPENDENCY.name, study, model)
    return rewire(Edit(*asked, probes.choose(layer, edited_kind(probes))[0], strength), probes)


def typed_words(text: str) -> tuple[str, ...]:
    """An example's words are known: splitting them would import spaCy."""
    known = (example.words for example in EXAMPLES if example.text == text.strip())
    return next(known, None) or blanks.words_around_blank(text)


def ready_rewiring(edit: Edit, probes: ProbeSet) -> Rewired | None:
    """If it needs no model."""
    return stored_rewiring(edit, probes) or _rewirings.find((edit, probes.key))


def remembered_rewiring(edit: Edit, probes: ProbeSet) -> Rewired:
    """Shared by all visitors, so do not change it."""
    return _rewirings.get((edit, probes.key), lambda: rewire(edit, probes))
