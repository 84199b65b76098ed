"""A page's picture as an SVG file that any program draws alike.

On a page, a picture has a style sheet and takes the page's colour. Slide and drawing programs
read little CSS, so here each rule is written out on its elements, in dark ink on white.
"""

from xml.etree.ElementTree import fromstring

from cssselect2 import ElementWrapper, Matcher, compile_selector_list
from tinycss2 import parse_blocks_contents, parse_stylesheet, serialize

from probing.figures.svg import INK, Markup, document, element, number

_GAP = 16
_MARGIN = 6
_CENTRAL_SHIFT = 0.35  # ems from the middle of a line down to its baseline
_INHERITED = {"color": INK, "font-size": "16", "dominant-baseline": "auto"}
_SPELLED_OUT = ("color", "dominant-baseline")


def standalone_svg(*pictures: Markup, across: bool = False) -> Markup:
    """Join the pictures in one SVG, one under the other or side by side.

    Each picture must come from `probing.figures.svg.document`.
    """
    roots = [ElementWrapper.from_xml_root(fromstring(picture)) for picture in pictures]
    sizes = [root.etree_element.attrib for root in roots]
    left = top = float(_MARGIN)
    width = height = 0.0
    groups = []
    for root, size in zip(roots, sizes, strict=True):
        matcher = _style_rules(root)
        kept = {name: size[name] for name in ("class", "font-size", "text-anchor") if name in size}
        if size.get("fill") == "currentColor":
            kept["fill"] = INK
        inherited = _INHERITED | {"font-size": size.get("font-size", _INHERITED["font-size"])}
        place = f"translate({number(left)} {number(top)})"
        groups.append(element("g", *_content(root, matcher, inherited), transform=place, **kept))
        right, bottom = left + float(size["width"]), top + float(size["height"])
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
        description=" ".join(size["aria-label"] for size in sizes),
    )


def _style_rules(root: ElementWrapper) -> Matcher:
    sheet = "".join(style.etree_element.text or "" for style in root.query_all("style"))
    matcher = Matcher()
    for rule in parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule":
            declared = parse_blocks_contents(rule.content, skip_comments=True, skip_whitespace=True)
            values = {each.lower_name: serialize(each.value).strip() for each in declared}
            for selector in compile_selector_list(rule.prelude):
                matcher.add_selector(selector, values)
    return matcher


def _content(node: ElementWrapper, matcher: Matcher, inherited: dict[str, str]) -> list[str]:
    children = [child for child in node.iter_children() if child.local_name != "style"]
    content = [node.etree_element.text]
    for child in children:
        content += [_written_out(child, matcher, inherited), child.etree_element.tail]
    return list(filter(None, content))


def _written_out(node: ElementWrapper, matcher: Matcher, inherited: dict[str, str]) -> Markup:
    own = dict(node.etree_element.attrib)
    for *_, values in matcher.match(node):  # the most specific rule comes last
        own |= values
    inherited = {name: own.get(name, value) for name, value in inherited.items()}
    attributes: dict[str, str | float] = {
        name: inherited["color"] if value == "currentColor" else value
        for name, value in own.items()
        if name not in _SPELLED_OUT
    }
    if node.local_name == "text" and inherited["dominant-baseline"] == "central":
        size = float(inherited["font-size"].removesuffix("px"))
        attributes["y"] = float(own.get("y", 0)) + _CENTRAL_SHIFT * size
    return element(node.local_name, *_content(node, matcher, inherited), **attributes)
