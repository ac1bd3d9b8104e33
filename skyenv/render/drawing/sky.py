"""The panel that shows the two ships across the range."""

from xml.etree.ElementTree import Element

from skyenv.render.drawing import profile
from skyenv.render.drawing.svg import GOLD, NIGHT, PAPER, add, box, line, write
from skyenv.render.scene import Scene, ShipScene
from skyenv.terms import SIGHT

WIDTH, HEIGHT = 720, 280
_MIDDLE, _DECK, _HEX = WIDTH // 2, 172, 29
_AIR = ("#27406e", "#6f8fbf", "#f2c9a0")
_CLOUD = "M0 0a14 14 0 0 1 16-18a24 24 0 0 1 44-8a18 18 0 0 1 30 8a12 12 0 0 1 14 18z"
_SHARD = "M0 0l14-6 22 1 12-4 22 3 10 6-9 12-8 3-7 18-9 7-6 20-8-22-11-8-5-14-9-4z"


def draw(panel: Element, scene: Scene) -> None:
    _backdrop(panel, scene)
    gap = (SIGHT if scene.range < 0 else scene.range) * _HEX + 12
    for side, ship in enumerate(scene.ships):
        _place(panel, ship, side, gap, scene.at_sea)
    for n in range(min(scene.lines, 5)):
        rope = f"M{_MIDDLE - 52 + 7 * n} {_DECK - 8}q45 {10 + 7 * n} {104 - 14 * n} 0"
        line(panel, rope, GOLD, 1.5)
    if scene.at_sea:
        swell = f"M0 {_DECK + 18}" + "q15-7 30 0t30 0" * (WIDTH // 60) + f"V{HEIGHT}H0z"
        add(panel, "path", d=swell, fill="#1f5479", opacity=0.9)
    _ruler(panel, scene.range)
    write(panel, _MIDDLE, 32, scene.heading, 23, text_anchor="middle", font_weight=600)


def _backdrop(panel: Element, scene: Scene) -> None:
    air = add(add(panel, "defs"), "linearGradient", id="skyenv-air", x2=0, y2=1)
    for stop, color in enumerate(_AIR):
        add(air, "stop", offset=stop / (len(_AIR) - 1), stop_color=color)
    box(panel, 0, 0, WIDTH, HEIGHT, "url(#skyenv-air)")
    if not scene.at_sea:
        for place in ("translate(40 62) scale(.7)", "translate(610 50) scale(.5)"):
            add(panel, "path", d=_SHARD, transform=place, fill="#33497a", opacity=0.6)
    for x, y, scale in ((60, 258, 1.7), (330, 104, 0.8), (520, 266, 2.0), (700, 130, 0.6)):
        drifted = (x + 200 - 17 * scale * scene.round) % (WIDTH + 200) - 200
        place = f"translate({drifted:.0f} {y}) scale({scale})"
        add(panel, "path", d=_CLOUD, transform=place, fill="#fff", opacity=0.25)


def _place(panel: Element, ship: ShipScene, side: int, gap: int, at_sea: bool) -> None:
    scale = min(0.6 + 0.05 * ship.size, 0.95)
    inward = 1 - 2 * side
    x = _MIDDLE - inward * (gap / 2 + scale * profile.HALF_LENGTH)
    y, tilt = _DECK + 20 * (ship.dived - ship.climbed), 7 * (ship.dived - ship.climbed)
    if ship.fate == "wreck" or ship.sinking:
        y, tilt = _DECK + 22, 20
    heading = -inward if ship.stance == "withdraw" else inward
    height = scale * (0.8 if ship.rolled else 1)
    place = f"translate({x:.0f} {y}) scale({heading * scale:.2f} {height:.2f}) rotate({tilt})"
    profile.draw(add(panel, "g", transform=place), ship, side, at_sea)


def _ruler(panel: Element, hexes: int) -> None:
    y = HEIGHT - 21
    for n in range(SIGHT + 1):
        x, here = _MIDDLE + 31 * (n - SIGHT // 2), n == hexes
        fill = {"fill": GOLD} if here else {"fill": NIGHT, "opacity": 0.55}
        add(panel, "path", d=f"M{x} {y - 16}l14 8v16l-14 8-14-8v-16z", **fill)
        write(panel, x, y + 6, str(n), 17, NIGHT if here else PAPER, text_anchor="middle")
