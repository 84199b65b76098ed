"""A page's picture as an SVG file that any program draws alike.

On a page, a picture takes the page's colour. Slide and drawing programs know neither `currentColor`
nor `dominant-baseline`, so here both are worked out, in dark ink on white.
"""

from xml.etree.ElementTree import Element, fromstring

from probing.figures.svg import INK, Markup, document, element, number

_GAP = 16
_MARGIN = 6
_DEFAULT_FONT_SIZE = 16
_CENTRAL_SHIFT = 0.35  # ems from the middle of a line down to its baseline
_KEPT_FROM_ROOT = ("class", "fill", "font-size", "text-anchor")


def standalone_svg(*pictures: Markup, across: bool = False) -> Markup:
    """Join the pictures in one SVG, one under the other or side by side.

    Each picture must come from `probing.figures.svg.document`.
    """
    roots = [fromstring(picture) for picture in pictures]
    left = top = float(_MARGIN)
    width = height = 0.0
    groups = []
    for root in roots:
        kept = {name: root.attrib[name] for name in _KEPT_FROM_ROOT if name in root.attrib}
        group = Element("g", kept, transform=f"translate({number(left)} {number(top)})")
        group.extend(root)
        groups.append(_worked_out(group, INK, _DEFAULT_FONT_SIZE))
        right, bottom = left + float(root.attrib["width"]), top + float(root.attrib["height"])
        width, height = max(width, right + _MARGIN), max(height, bottom + _MARGIN)
        if across:
            left = right + _GAP
        else:
            top = bottom + _GAP
    return document(
        element("rect", width=width, height=height, fill="white"),
        *groups,
        width=width,
        height=height,
        description=" ".join(root.attrib["aria-label"] for root in roots),
    )


def _worked_out(node: Element, colour: str, font_size: float) -> Markup:
    """Write an element and all within it. `colour` and `font_size` are what it inherits."""
    own = dict(node.attrib)
    colour = own.pop("color", colour)
    font_size = float(own.get("font-size", font_size))
    if own.pop("dominant-baseline", None) == "central":
        own["y"] = number(float(own.get("y", 0)) + _CENTRAL_SHIFT * font_size)
    attributes = {name: colour if value == "currentColor" else value for name, value in own.items()}
    content = [node.text]
    for child in node:
        if _tag(child) != "style":
            content += [_worked_out(child, colour, font_size), child.tail]
    return element(_tag(node), *filter(None, content), **attributes)


def _tag(node: Element) -> str:
    """Return the element's name without its namespace."""
    return node.tag.rpartition("}")[2]
