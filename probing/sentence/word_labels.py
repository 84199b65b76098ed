"""One property's labels for a sentence: the probe's at one layer, beside the reference's."""

from dataclasses import dataclass, replace
from functools import cached_property

from probing.corpus.properties import Labels, property_title
from probing.findings.wording import counted
from probing.sentence.carriers import Having
from probing.sentence.word_probes import LabelsByLayer


@dataclass(frozen=True, eq=False)
class LabelView:
    name: str  # of the property
    layer: int
    by_layer: LabelsByLayer  # for every word, even one that cannot have the property
    having: list[Having]
    reference: Labels
    agreement_only: bool  # The reference may itself be wrong.

    @property
    def title(self) -> str:
        return property_title(self.name)

    @cached_property
    def labels(self) -> Labels:
        """The probe's label for each word, or None for a word that lacks the property."""
        pairs = zip(self.by_layer[self.layer], self.having, strict=True)
        return tuple(None if has == "no" else label for label, has in pairs)

    @cached_property
    def differing(self) -> frozenset[int]:
        """The words to which the reference gives another label."""
        return frozenset(
            word
            for word, label in enumerate(self.reference)
            if label not in (None, self.labels[word])
        )

    @property
    def tally(self) -> str:
        """How many of the reference's labels the probe matches, or "" if it has none."""
        whole = sum(label is not None for label in self.reference)
        if not whole:
            return ""
        verdict = "agrees on" if self.agreement_only else "right on"
        return f"{verdict} {whole - len(self.differing)} of {counted(whole, 'word')}"

    def at(self, layer: int) -> "LabelView":
        return replace(self, layer=layer)
