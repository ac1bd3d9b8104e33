"""The shipyard's figures: what a new hull gets, and what each customization does and costs."""

from typing import Annotated

from skyenv.sheets.fields import Sheet, Within

Percent = Annotated[int, Within(0, 100)]
Cost = Annotated[int, Within(0, 1000)]
Points = Annotated[int, Within(0, 4)]


class Yard(Sheet):
    """The `[shipyard]` table."""

    strength_per_hex: Annotated[int, Within(1, 15)] = 3
    """ST for each hex of deck and hold, where a hull gives none."""
    armor_per_size: Annotated[int, Within(0, 20)] = 4
    """AD for each Size, where a hull gives none."""
    additional_sails_speed: Points = 1
    """MA that Additional Sails add."""
    additional_sails_percent: Percent = 50
    """Sail sections that they add."""
    armor_plate_percent: Percent = 25
    """AD that each layer of Armor Plate adds."""
    sturdy_hull_percent: Percent = 10
    """ST that each layer of Sturdy Hull adds."""
    layer_handling: Points = 1
    """Handling lost for each layer of either past its first."""
    ram_handling: Points = 1
    """Handling lost to a Ram."""
    concealment_hexes: Points = 1
    """Further hexes that a concealed weapon takes."""
    hand_hexes: Annotated[int, Within(1, 4)] = 1
    """Hexes of Expanded Crew Quarters for a hand."""
    passenger_hexes: Annotated[int, Within(1, 4)] = 2
    """Hexes of them for a passenger."""
    additional_sails_cost: Cost = 25
    """The cost of Additional Sails. Each cost is a percentage of the class's base cost."""
    armor_plate_cost: Cost = 10
    """Of each layer of Armor Plate."""
    concealed_weapons_cost: Cost = 0
    """Of Concealed Weapons."""
    expanded_crew_quarters_cost: Cost = 0
    """Of Expanded Crew Quarters."""
    extended_rudders_cost: Cost = 10
    """Of Extended Rudders."""
    ram_cost: Cost = 10
    """Of a Ram."""
    sturdy_hull_cost: Cost = 10
    """Of each layer of Sturdy Hull."""
