"""Which vectors a parser reads, and how wide its layers are."""

from dataclasses import dataclass
from typing import Any

from probing.encoders.protocol import ModelCard


@dataclass(frozen=True)
class Wiring:
    card: ModelCard
    layers: tuple[int, ...] = (5, 8)
    width: int = 256
    state_width: int = 128
    dropout: float = 0.2

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Wiring":
        fields = dict(stored)
        return cls(ModelCard(**fields.pop("card")), tuple(fields.pop("layers")), **fields)

    @property
    def inputs(self) -> int:
        return len(self.layers) * self.card.width
