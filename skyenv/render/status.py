"""A scene in words."""

from collections.abc import Iterator

from skyenv.render.scene import Scene, ShipScene, WeaponScene


def status(scene: Scene) -> Iterator[str]:
    yield scene.heading
    for ship in scene.ships:
        yield f"{ship.name} ({ship.role}): {_condition(ship)}"
        if ship.weapons:
            yield "  " + "; ".join(map(_weapon, ship.weapons))


def _condition(ship: ShipScene) -> str:
    return ", ".join([
        f"hull {ship.hull}",
        f"sails {ship.sails}",
        f"rudders {ship.rudders}",
        f"speed {ship.speed}",
        f"handling {ship.handling}",
        f"sailors {ship.sailors}",
        f"marines {ship.marines}",
        f"{ship.facing} bearing",
        *[f"ornithopters {ship.ornithopters}"] * bool(ship.ornithopters),
        *ship.conditions,
    ])  # fmt: skip


def _weapon(weapon: WeaponScene) -> str:
    return f"{weapon.arc} {weapon.kind} {weapon.condition}{' (concealed)' * weapon.concealed}"
