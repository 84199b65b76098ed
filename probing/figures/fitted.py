"""A sentence's pictures, laid out for the width that a page has for them."""

from collections.abc import Sequence
from typing import NamedTuple

from probing.figures.across import Across
from probing.figures.down import Down
from probing.figures.plate import Plate
from probing.figures.svg import Markup, joined

SMALLEST = 0.75  # A picture that would have to shrink further runs down the page instead.


class Fitted(NamedTuple):
    """One picture for each layer. The layers share most of their pieces, which are held once."""

    pieces: list[Markup]
    layers: list[list[int]]  # the numbers of each layer's pieces, in order
    least_room: float  # With less than this, the words run down the page.
    is_down: bool

    def svg(self, index: int = 0) -> Markup:
        return joined(self.pieces[number] for number in self.layers[index])


def fitted(plates: Sequence[Plate], room: float, is_low: bool = False) -> Fitted:
    """Draw one sentence's plates for a width of `room` pixels, in the one direction that suits.

    A picture that `is_low` has its keys beside it, if its words run across.
    """
    across = Across(plates, is_low)
    least_room = across.width * SMALLEST
    is_down = room < least_room
    layout = Down(plates, room) if is_down else across
    numbers: dict[Markup, int] = {}
    layers = [
        [numbers.setdefault(piece, len(numbers)) for piece in layout.pieces(index)]
        for index in range(len(plates))
    ]
    return Fitted(list(numbers), layers, least_room, is_down)
