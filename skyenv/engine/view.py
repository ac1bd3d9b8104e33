"""A battle's record with everything hidden from one side taken out."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from skyenv.engine.records import Records, blank, copies, fields_of
from skyenv.engine.state import Orders, WeaponState

_ORDER_FIELDS = tuple(fields_of(Orders))


def views(battles: Records, sides: NDArray[np.int64]) -> Records:
    """Copies of `battles`, each without its dice, or the enemy's orders and concealed weapons."""
    rows = np.arange(len(battles))
    seen, enemies = copies(battles, rows), (rows, 1 - sides)
    ships = seen["ships"]
    seen["seed"] = seen["stream"] = ships["decisions"][enemies] = 0
    # A field at a time, since NumPy is slow to move whole records.
    for field in _ORDER_FIELDS:
        ships["orders"][field][enemies] = 0
    ships["weapons"]["aim"][enemies] = ships["weapons"]["hands"][enemies] = 0
    if len(rows := rows[ships["weapons"]["concealed"][enemies].any(axis=1)]):
        ships[rows, 1 - sides[rows]] = _without_concealed(ships[rows, 1 - sides[rows]])
    return seen


def _without_concealed(ships: Any) -> Any:
    weapons = ships["weapons"]
    hidden = weapons["concealed"] != 0
    weapons[hidden] = blank(WeaponState)
    # Close the gaps, or they would show where the hidden weapons are.
    ships["weapons"] = np.take_along_axis(weapons, hidden.argsort(axis=1, kind="stable"), axis=1)
    ships["weapon_count"] -= hidden.sum(axis=1)
    return ships
