"""A sentence's UUAS at every layer, as a strip of bars to stand on a slider.

Places are shares of the width, the first and the last at the very ends, as a slider's stops are.
"""

from collections.abc import Mapping

from probing.figures.palette import GREY
from probing.figures.svg import FONT, Markup, element, number

_TOP, _BAR = 2, 14


def uuas_strip(
    uuas: Mapping[int, float],
    chosen: int,
    linear: float,
    colour: str,
    title: str = "UUAS",
    tallest: float = 38,
) -> Markup:
    """Draw a bar for each layer's score, and the baseline's score `linear` as a dashed line."""
    foot, width = _TOP + tallest, min(_BAR, 260 / len(uuas))
    bars = []
    for place, (layer, score) in enumerate(uuas.items()):
        x = f"{number(100 * place / max(len(uuas) - 1, 1))}%"
        height = max(score * tallest, 1)
        bars.append(
            element(
                "g",
                element("title", f"Layer {layer}: {title} {score:.0%}"),
                element(
                    "rect",
                    x=x,
                    y=_TOP,
                    width=width,
                    height=tallest,
                    rx=2,
                    fill=GREY,
                    opacity=0.13,
                ),
                element(
                    "rect",
                    x=x,
                    y=foot - height,
                    width=width,
                    height=height,
                    rx=2,
                    fill=colour,
                    opacity=1 if layer == chosen else 0.42,
                    class_="score",
                ),
                transform=f"translate({number(-width / 2)} 0)",
                class_="bar chosen" if layer == chosen else "bar",
                data_layer=layer,
            )
        )
    y = foot - linear * tallest
    baseline = element(
        "line",
        x1=0,
        x2="100%",
        y1=y,
        y2=y,
        stroke="currentColor",
        stroke_dasharray="3 3",
        opacity=0.6,
        pointer_events="none",
    )
    scores = ", ".join(f"layer {layer} {score:.0%}" for layer, score in uuas.items())
    return element(
        "svg",
        *bars,
        baseline,
        xmlns="http://www.w3.org/2000/svg",
        width="100%",
        height=foot,
        overflow="visible",
        role="img",
        aria_label=f"This sentence's {title}: {scores}. Word order alone gives {linear:.0%}.",
        font_family=FONT,
        class_="strip",
    )
