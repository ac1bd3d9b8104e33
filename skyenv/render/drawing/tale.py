"""The panel that tells the latest events, with their dice."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from skyenv.engine.table import What
from skyenv.events import Event
from skyenv.render.drawing.sky import WIDTH
from skyenv.render.drawing.svg import GOLD, NIGHT, PAPER, box, clipped, write
from skyenv.render.words import sentence

HEIGHT = 128
_LINES, _MOST_DICE = 6, 8


def draw(panel: Element, events: Sequence[Event], names: Sequence[str]) -> None:
    box(panel, 0, 0, WIDTH, HEIGHT, NIGHT)
    short = [clipped(name, 24, tail=6) for name in names]
    for row, event in enumerate(events[-_LINES:]):
        y, told = 21 + 19 * row, sentence(event, short)
        fill = GOLD if event.what is What.ENDING else PAPER
        write(panel, 28 if told.startswith(" ") else 14, y, clipped(told.strip(), 82), 14, fill)
        dice = event.thrown if len(event.thrown) <= _MOST_DICE else ()
        for n, die in enumerate(dice):
            x = WIDTH - 12 - 18 * (len(dice) - n)
            box(panel, x, y - 13, 16, 16, PAPER, rx=3)
            write(panel, x + 8, y, str(die), 13, NIGHT, text_anchor="middle", font_weight=600)
