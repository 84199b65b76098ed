"""The keys of a sentence's picture: a title, and a sample of each mark with its meaning."""

from functools import lru_cache
from typing import NamedTuple

from probing.figures.arcs import LOOKS, MEANINGS, Guesses, Status, Tree, cross, halo
from probing.figures.depth_plot import read_line, reference_line, ring
from probing.figures.palette import PROBE, VERMILION
from probing.figures.phrase_trees import SIGNS
from probing.figures.plate import AnyTree, Depths, Plate
from probing.figures.svg import Markup, centred_text, element, number, text_width

KEY_SIZE, KEY_LINE, SAMPLE = 13, 18, 26
_GAP, _AFTER_TITLE, _MARK = 10, 18, 16
_DEPTH_SAMPLES = {
    "reference": reference_line([(_MARK / 2, 0)]),
    "read": read_line([(_MARK / 2, 0)]),
    "ring": ring((_MARK / 2, 0)),
}


class Entry(NamedTuple):
    text: str
    sample: Markup = Markup("")  # drawn rightwards from (0, 0)
    indent: float = 0  # the room for the sample
    name: str | None = None  # the class of its text

    @property
    def width(self) -> float:
        return self.indent + text_width(self.text, KEY_SIZE)


class Key(NamedTuple):
    title: str
    entries: tuple[Entry, ...] = ()

    @property
    def row_width(self) -> float:
        """The width that it needs on one line."""
        return self._title_width + sum(entry.width + _GAP for entry in self.entries)

    @property
    def column_width(self) -> float:
        """The width that it needs with each entry on a line of its own."""
        return max([text_width(self.title, KEY_SIZE), *(entry.width for entry in self.entries)])

    def height(self, width: float) -> float:
        places = self._places(width)
        return KEY_LINE + (places[-1][1] if places else 0)

    def drawn(self, x: float, y: float, width: float = float("inf")) -> Markup:
        """Draw it from (x, y), the middle of its first line, and wrap it at `width`.

        With a width of 0, each entry has a line of its own.
        """
        return _drawn(self, x, y, width)

    @property
    def _title_width(self) -> float:
        return text_width(self.title, KEY_SIZE) + _AFTER_TITLE

    def _places(self, width: float) -> list[tuple[float, float]]:
        places = []
        x, y = self._title_width, 0.0
        for entry in self.entries:
            if x + entry.width > width:
                x, y = 0, y + KEY_LINE
            places.append((x, y))
            x += entry.width + _GAP
        return places


def keys_of(plate: Plate) -> dict[str, Key]:
    """Return the keys that a plate needs, each under the name of the part that it explains."""
    keys = {}
    if plate.first:
        keys["first"] = _tree_key(plate.first, bool(plate.diagram.changed_tags))
    if plate.second:
        keys["second"] = _tree_key(plate.second)
    if plate.diagram.guesses:
        keys["guesses"] = _guess_key(plate.diagram.guesses)
    if plate.depths:
        keys["depths"] = _depth_key(plate.depths)
    return keys


def _tree_key(tree: AnyTree, is_retagged: bool = False) -> Key:
    if isinstance(tree, Tree):
        statuses = {arc.status for arc in tree.arcs}
        is_changed = is_retagged or any(arc.changed for arc in tree.arcs)
    else:
        statuses = set(tree.statuses.values())
        is_changed = bool(tree.changed)
    # A key that names both of a pair stays the same from layer to layer.
    for pair in ({"found", "missed"}, {"right", "wrong"}):
        if statuses & pair:
            statuses |= {status for status in MEANINGS if status in pair}
    sample_of = _arc_sample if isinstance(tree, Tree) else _phrase_sample
    entries = [
        Entry(tree.meanings[status], sample_of(status), SAMPLE + 6)
        for status in MEANINGS
        if status in statuses
    ]
    if is_changed:
        entries.append(Entry("changed", halo("M", 4, 0, "h", SAMPLE - 8), SAMPLE + 6))
    return Key(tree.title, tuple(entries))


def _depth_key(depths: Depths) -> Key:
    marks = {"reference": "reference"} if depths.reference else {}
    marks["read"] = depths.reader
    if depths.shallowest is not None:
        marks["ring"] = "shallowest"
    entries = (Entry(text, _DEPTH_SAMPLES[mark], _MARK + 4) for mark, text in marks.items())
    return Key("Depth", tuple(entries))


def _guess_key(guesses: Guesses) -> Key:
    entries = [Entry(guesses.tally, name="tally")] if guesses.tally else []
    for guess, meaning in guesses.legend:
        colour = VERMILION if guess.differs else PROBE
        sample = centred_text(guess.text, 6, 0, fill=colour, font_weight=700)
        entries.append(Entry(meaning, sample, 17))
    return Key(guesses.title, tuple(entries))


@lru_cache(maxsize=256)
def _drawn(key: Key, x: float, y: float, width: float) -> Markup:
    parts = [centred_text(key.title, x, y, text_anchor="start", font_weight=600, class_="title")]
    for entry, (right, down) in zip(key.entries, key._places(width), strict=True):
        left, line = x + right, y + down
        parts += [
            element("g", entry.sample, transform=f"translate({number(left)} {number(line)})"),
            centred_text(
                entry.text, left + entry.indent, line, text_anchor="start", class_=entry.name
            ),
        ]
    return element("g", *parts, class_="key", font_size=KEY_SIZE)


@lru_cache
def _arc_sample(status: Status) -> Markup:
    look = LOOKS[status]
    if status != "wrong":
        return look.group(look.line("M", 0, 0, "h", SAMPLE), class_=status)
    ends = look.line("M", 0, 0, "h", 4, "m", 18, 0, "h", 4)
    return look.group(ends, cross(SAMPLE / 2, 0), class_=status)


@lru_cache
def _phrase_sample(status: Status) -> Markup:
    if not SIGNS[status]:
        return _arc_sample(status)
    sign = centred_text(SIGNS[status].strip(), SAMPLE / 2, 0, font_size=20, font_weight=600)
    return LOOKS[status].group(sign, class_=status)
