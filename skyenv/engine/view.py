"""A battle's record with everything hidden from one side taken out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.records import Records, blank
from skyenv.engine.state import Orders, WeaponState


def views(battles: Records, sides: NDArray[np.int64]) -> Records:
    """Copies of `battles`, each without its dice, or the enemy's orders and concealed weapons."""
    seen = battles.copy()
    seen["seed"] = seen["stream"] = 0
    rows = np.arange(len(seen))
    enemies = seen["ships"][rows, 1 - sides]
    enemies["orders"] = blank(Orders)
    enemies["decisions"] = 0
    _hide_weapons(enemies)
    seen["ships"][rows, 1 - sides] = enemies
    return seen


def _hide_weapons(ships: Any) -> None:
    weapons = ships["weapons"]
    hidden = weapons["concealed"] != 0
    weapons["aim"] = weapons["hands"] = 0
    weapons[hidden] = blank(WeaponState)
    # Close the gaps, or they would show where the hidden weapons are.
    ships["weapons"] = np.take_along_axis(weapons, hidden.argsort(axis=1, kind="stable"), axis=1)
    ships["weapon_count"] -= hidden.sum(axis=1)
