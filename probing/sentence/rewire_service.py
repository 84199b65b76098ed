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
    words = blanks.words_around_blank(text)
    strength = blanks.checked_strength(strength)
    checked_heads = blanks.checked_heads(words, heads)
    checked_candidates = blanks.checked_candidates(candidates)
    probes = choose_probes(DEPENDENCY.name, study, model)
    layer, _ = probes.choose(layer, edited_kind(probes))
    return rewire(Edit(words, checked_heads, checked_candidates, layer, strength), probes)


def typed_words(text: str) -> tuple[str, ...]:
    """Return the text's words. An example's are looked up, since splitting would import spaCy."""
    known = (example.words for example in EXAMPLES if example.text == text.strip())
    return next(known, None) or blanks.words_around_blank(text)


def ready_rewiring(edit: Edit, probes: ProbeSet) -> Rewired | None:
    """Return the rewiring if it is stored or remembered, and so needs no model."""
    return stored_rewiring(edit, probes) or _rewirings.find((edit, probes.key))


def remembered_rewiring(edit: Edit, probes: ProbeSet) -> Rewired:
    """Compute the rewiring once. All visitors share the result, so do not change it."""
    return _rewirings.get((edit, probes.key), lambda: rewire(edit, probes))
