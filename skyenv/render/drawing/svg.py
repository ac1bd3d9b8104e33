"""The drawing's colors, and its elements. ElementTree keeps users' names as text."""

import re
import unicodedata
from itertools import accumulate
from xml.etree.ElementTree import Element, SubElement

FONT = "Source Sans Pro"
NIGHT, DUSK, SLATE = "#141c2b", "#1d283c", "#34435e"
PAPER, MIST, GOLD = "#f3ecdc", "#9dabc4", "#f0c05a"
EMBER, MOSS = "#ff8a66", "#8fd19e"
SIDES = ("#f0705f", "#4fb8d9")

_NOT_XML = re.compile("[\ufffe\uffff]")


def add(parent: Element, tag: str, text: str = "", /, **attributes: object) -> Element:
    """A new child. `stroke_width=2` is written as `stroke-width="2"`."""
    child = SubElement(parent, tag)
    child.text = _NOT_XML.sub("", text)
    for name, value in attributes.items():
        written = f"{round(value, 2):g}" if isinstance(value, float) else str(value)
        child.set(name.replace("_", "-"), written)
    return child


def panel(root: Element, name: str, x: int, y: int, width: int, height: int) -> Element:
    place = {"x": x, "y": y, "width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
    place["overflow"] = "visible"  # later panels cover any spill, and clipping is slow to draw
    return add(root, "svg", data_panel=name, font_family=f"'{FONT}', Arial, sans-serif", **place)


def box(
    parent: Element, x: float, y: float, width: float, height: float, fill: str, **more: object
) -> None:
    add(parent, "rect", x=x, y=y, width=width, height=height, fill=fill, **more)


def line(parent: Element, path: str, color: str, width: float, **more: object) -> None:
    add(parent, "path", d=path, fill="none", stroke=color, stroke_width=width, **more)


def write(
    parent: Element, x: float, y: float, text: str, size: int, fill: str = PAPER, **more: object
) -> None:
    add(parent, "text", text, x=x, y=y, font_size=size, fill=fill, **more)


def clipped(text: str, letters: float, tail: int = 0) -> str:
    """The text, cut to about the width of so many small letters. It keeps its last `tail`."""
    if sum(map(_width, text)) <= letters:
        return text
    ending = f"…{text[len(text) - tail :]}"
    room = letters - sum(map(_width, ending))
    return text[: sum(width <= room for width in accumulate(map(_width, text)))].rstrip() + ending


def _width(letter: str) -> float:
    if letter in "MWmw" or unicodedata.east_asian_width(letter) in "WF":
        return 1.9
    return 0.6 if letter in " ,.:()'ijlft" else 1.3 if letter.isupper() else 1
