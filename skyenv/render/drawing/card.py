"""The panel that gives one ship's figures, arcs and weapons."""

from collections import Counter
from xml.etree.ElementTree import Element

from skyenv.render.drawing import svg
from skyenv.render.drawing.svg import EMBER, GOLD, MIST, PAPER, SLATE, add, box, clipped, write
from skyenv.render.scene import Gauge, ShipScene, WeaponScene
from skyenv.terms import Arc, counted

WIDTH, HEIGHT = 360, 264
_LEFT, _RIGHT = 14, WIDTH - 14
_BAR, _MOST_SEGMENTS, _WEAPON_ROWS = 170, 12, 6
_CONDITIONS = {"loaded": svg.MOSS, "reloading": MIST, "wrecked": EMBER}
_STANCES = {"close": "closing", "track": "tracking", "withdraw": "withdrawing"}
_FATES = {"escape": "escaped", "capture": "taken", "strike": "struck", "wreck": "wrecked"}


def draw(panel: Element, ship: ShipScene, side: int) -> None:
    color = svg.SIDES[side]
    box(panel, 0, 0, WIDTH, HEIGHT, svg.DUSK, stroke=svg.NIGHT, stroke_width=2)
    box(panel, 0, 0, WIDTH, 4, color)
    write(panel, _LEFT, 29, clipped(ship.name, 19, tail=6), 19, font_weight=600)
    kind = f"{clipped(ship.ship_class, 13)}, {ship.role}"
    write(panel, _RIGHT, 29, kind, 13, MIST, text_anchor="end")
    gauges = {
        "Hull": Gauge(max(0, ship.hull.left), ship.hull.whole),
        "Sails": ship.sails,
        "Rudders": ship.rudders,
        "Hands": Gauge(ship.sailors + ship.marines, ship.starting_hands),
    }
    for row, (label, gauge) in enumerate(gauges.items()):
        _gauge(panel, 50 + 17 * row, label, gauge, color)
    write(panel, _LEFT, 122, clipped(_figures(ship), 56), 13, MIST)
    write(panel, _LEFT, 139, clipped(", ".join(_notes(ship)).capitalize(), 56), 13, GOLD)
    _arcs(add(panel, "g", transform="translate(62 202)"), ship, color)
    _weapons(panel, ship)


def _gauge(panel: Element, y: int, label: str, gauge: Gauge, color: str) -> None:
    write(panel, _LEFT, y, label, 13, MIST)
    segments = gauge.whole if gauge.whole <= _MOST_SEGMENTS else 1
    box(panel, 74, y - 9, _BAR, 9, SLATE)
    box(panel, 74, y - 9, _BAR * gauge.left / gauge.whole, 9, color)
    if notches := "".join(f"M{74 + _BAR * n // segments} {y - 9}v9" for n in range(1, segments)):
        svg.line(panel, notches, svg.DUSK, 2)
    write(panel, _RIGHT, y, str(gauge), 14, text_anchor="end")


def _figures(ship: ShipScene) -> str:
    crew = f"{counted(ship.sailors, 'sailor')}, {counted(ship.marines, 'marine')}"
    return f"Speed {ship.speed} · H{ship.handling} · AD{ship.armor} · {crew}"


def _notes(ship: ShipScene) -> list[str]:
    if ship.fate:
        return [_FATES[ship.fate]]
    hidden = sum(weapon.concealed and weapon.condition != "wrecked" for weapon in ship.weapons)
    notes = {
        **dict.fromkeys(ship.conditions, True),
        _STANCES.get(ship.stance or "", ""): ship.stance,
        "advantage": ship.advantage,
        "climbed": ship.climbed,
        "dived": ship.dived,
        "rolled": ship.rolled,
        f"evading {ship.evasions}": ship.evasions,
        f"{counted(hidden, 'weapon')} concealed": hidden,
        counted(ship.ornithopters, "ornithopter"): ship.ornithopters,
    }
    return [note for note, holds in notes.items() if holds]


def _arcs(group: Element, ship: ShipScene, color: str) -> None:
    """From above, with the arc that bears lit, and a dot for each weapon."""
    for arc in Arc:
        quarter = add(group, "g", transform=f"rotate({90 * arc})")
        bears = arc.name.lower() == ship.facing
        shade = {"fill": color, "fill_opacity": 0.55} if bears else {"fill": svg.NIGHT}
        add(quarter, "path", d="M0 0L-36-36A51 51 0 0 1 36-36z", stroke=SLATE, **shade)
        mounted = [weapon for weapon in ship.weapons if weapon.arc == arc.name.lower()]
        spacing = min(11, 48 / max(1, len(mounted)))
        for n, weapon in enumerate(mounted):
            x, fill = spacing * (n - (len(mounted) - 1) / 2), _CONDITIONS[weapon.condition]
            add(quarter, "circle", cx=x, cy=-38, r=4, fill=fill, stroke=svg.NIGHT)
    add(group, "path", d="M0-27C13-12 11 12 8 24H-8C-11 12-13-12 0-27z", fill=PAPER)


def _weapons(panel: Element, ship: ShipScene) -> None:
    write(panel, 122, 161, f"The {ship.facing} arc bears", 13, font_weight=600)
    alike = Counter(sorted(ship.weapons, key=lambda weapon: weapon.arc != ship.facing))
    listed = list(alike)[: _WEAPON_ROWS - (len(alike) > _WEAPON_ROWS)]
    for row, weapon in enumerate(listed):
        _weapon(panel, 177 + 15 * row, weapon, alike[weapon], weapon.arc == ship.facing)
    if unlisted := len(ship.weapons) - sum(alike[weapon] for weapon in listed):
        write(panel, 122, 177 + 15 * len(listed), f"and {unlisted} more", 12, MIST)
    elif not listed:
        write(panel, 122, 177, "No weapon in sight", 12, MIST)


def _weapon(panel: Element, y: int, weapon: WeaponScene, count: int, bears: bool) -> None:
    label = f"{f'{count} ' * (count > 1)}{weapon.arc} {weapon.kind}"
    fill = GOLD if weapon.concealed else PAPER if bears else MIST
    write(panel, 122, y, clipped(label, 26), 12, fill)
    power = f"{weapon.dice}d at {weapon.min_range}-{weapon.max_range}"
    told = power if weapon.condition == "loaded" else weapon.condition
    write(panel, _RIGHT, y, told, 12, _CONDITIONS[weapon.condition], text_anchor="end")
