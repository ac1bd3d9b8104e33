"""The one drawing of a battle: an SVG of four panels, each of which can also stand alone."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, tostring

from skyenv.events import Event
from skyenv.render.drawing import card, sky, tale
from skyenv.render.drawing.svg import add, panel
from skyenv.render.scene import Scene
from skyenv.render.status import status

WIDTH, HEIGHT = sky.WIDTH, sky.HEIGHT + card.HEIGHT + tale.HEIGHT


def draw(scene: Scene, events: Sequence[Event]) -> str:
    root = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
    root.attrib |= {"width": str(WIDTH), "height": str(HEIGHT), "viewBox": f"0 0 {WIDTH} {HEIGHT}"}
    add(root, "desc", "\n".join(status(scene)))
    sky.draw(panel(root, "sky", 0, 0, sky.WIDTH, sky.HEIGHT), scene)
    for side, ship in enumerate(scene.ships):
        place = side * card.WIDTH, sky.HEIGHT, card.WIDTH, card.HEIGHT
        card.draw(panel(root, f"ship-{side}", *place), ship, side)
    names = [ship.name for ship in scene.ships]
    tale.draw(panel(root, "tale", 0, HEIGHT - tale.HEIGHT, WIDTH, tale.HEIGHT), events, names)
    return tostring(root, "unicode")
