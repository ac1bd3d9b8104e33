"""A ship seen from the side, with its bow to the right and its deck at the origin."""

import math
from xml.etree.ElementTree import Element

from skyenv.render.drawing.svg import GOLD, PAPER, SIDES, add, line
from skyenv.render.scene import Gauge, ShipScene

HALF_LENGTH = 92
_TIMBER, _TAR = "#6b4429", "#33200f"
_HULL = "M-84-20h30l4 12H52l6-7h26C76 14 54 30 26 32H-42C-68 30-80 8-84-20z"
_FLAME = "M0 0c-13-6-9-18-3-26c0 7 4 8 5 2c1-5 0-9 3-14c3 10 14 28-5 38z"
_MOST_SAILS, _MOST_RUDDERS = 9, 3
_BREACHES = ((-30, 14), (34, 10), (-60, 2), (4, 22), (58, 4))


def draw(group: Element, ship: ShipScene, side: int, at_sea: bool) -> None:
    _rig(group, ship, SIDES[side])
    for n, whole in enumerate(_pieces(ship.rudders, _MOST_RUDDERS)):
        fin = f"M{-72 + 12 * n} {10 + 8 * n}l-24 {8 + 3 * n} 8 10 24-13z"
        add(group, "path", d=fin, **_canvas(whole, SIDES[side]))
    add(group, "path", d=_HULL, fill=_TIMBER, stroke=_TAR, stroke_width=2)
    line(group, "M-78 2H77", SIDES[side], 4)
    line(group, "M-71 14H66M-58 24H50", _TAR, 1, opacity=0.5)
    for x in range(-74, -56, 7):
        add(group, "circle", cx=x, cy=-11, r=2, fill=GOLD)
    if not at_sea:
        add(group, "path", d="M-26 31h52L8 46h-28z", fill=PAPER, stroke=_TAR, opacity=0.85)
    lost = 1 - max(0, ship.hull.left) / ship.hull.whole
    for x, y in _BREACHES[: math.ceil(lost * len(_BREACHES))]:
        add(group, "path", d=f"M{x} {y}l4-6 3 3 6-3-1 6 3 4-7 1-4 3z", fill="#170d05")
    for x, y in ((-34, -12), (6, -44), (30, -10)) if ship.on_fire else ():
        add(group, "path", d=_FLAME, transform=f"translate({x} {y})", fill="#ff7a2f", stroke=GOLD)


def _rig(group: Element, ship: ShipScene, color: str) -> None:
    sails = _pieces(ship.sails, _MOST_SAILS)
    masts = math.ceil(len(sails) / 3) if len(sails) > 4 else math.ceil(len(sails) / 2)
    tiers = math.ceil(len(sails) / masts)
    height = 84 / max(2, tiers)
    top = -24 - height * tiers
    places = [46 * (mast - (masts - 1) / 2) for mast in range(masts)]
    stays = f"M-82-20L{places[0]:g} {top:g}M{places[-1]:g} {top:g}L{HALF_LENGTH} -22"
    line(group, stays, _TAR, 0.8)
    line(
        group,
        f"M70-13L{HALF_LENGTH}-22" + "".join(f"M{x:g}-6V{top - 12:g}" for x in places),
        _TAR,
        3,
    )
    for n, whole in enumerate(sails):
        tier, mast = divmod(n, masts)
        half, drop = 20 - 3 * tier, height - 4
        x, y = places[mast] - half, -16 - height * (tier + 1)
        belly = f"M{x:g} {y:g}h{2 * half}q9 {drop / 2:g} 1 {drop:g}h{-2 * half}"
        add(group, "path", d=f"{belly}q7 {-drop / 2:g} -1 {-drop:g}z", **_canvas(whole, PAPER))
    flag = "#fff" if ship.fate in ("strike", "capture") else color
    add(group, "path", d=f"M{places[0]:g} {top - 13:g}l-28 6 28 6z", fill=flag)


def _pieces(gauge: Gauge, most: int) -> list[bool]:
    """Whether each piece is whole. Past `most`, one is drawn for several."""
    drawn = min(gauge.whole, most)
    return [n < drawn * gauge.left / gauge.whole for n in range(drawn)]


def _canvas(whole: bool, color: str) -> dict[str, object]:
    if whole:
        return {"fill": color, "stroke": _TAR}
    return {"fill": "none", "stroke": _TAR, "stroke_dasharray": "2 4", "opacity": 0.6}
