"""The comparisons behind docs/findings.md. Name one: rules, classes, fittings or hulls."""

from itertools import product
from pathlib import Path

import typer
from report import table

from skyagents.cli.output import progress_bar
from skyagents.lab.compare import compare
from skyagents.lab.parts import Effort
from skyagents.lab.reports.findings import figure
from skyagents.lab.reports.writing import write_report
from skyagents.lab.sweeps import Sweep
from skyenv import Scenario, odds
from skyenv.sheets.classes import WEAPONS

CLASSES = "sloop", "galley", "frigate", "man_o_war"
RULES = {
    "rules.climb_bonus": (0, 12),
    "rules.ram_dice": (5, 2),
    "rules.aim_sails_penalty": (6,),
    "rules.ram_from_range_zero_only": (True,),
    "rules.armor_stops_rams": (False,),
    "rules.pressing": ("extra_checks",),
    "rules.accelerate_past_damage": (True,),
    "rules.criticals": (False,),
    "rules.size_bonus_on_aimed_fire": (False,),
    "rules.weapon_crew_damage": ("each",),
    "rules.collision_speed": ("relative",),
    "rules.grapnels_hold_a_round": (True,),
    "rules.waves": (4,),
    "rules.marine_bonus": (0,),
    "rules.hold_bonus": (3,),
    "rewards.strike": (1.0,),
    "rounds": (15,),
}
SCORPIONS = [{"kind": "scorpion", "arc": arc} for arc in ("starboard", "port")]
FITTINGS = {
    **{
        name: {"customizations": [name]}
        for name in ("additional_sails", "armor_plate", "extended_rudders", "ram", "sturdy_hull")
    },
    "concealed_weapons": {"customizations": ["concealed_weapons"]},
    "quarters for 6 marines": {"customizations": ["expanded_crew_quarters"], "marines": 18},
    "captain 13": {"captain": 13},
    "an escort": {"escorts": 1},
}


def rules():
    yield "raid", "raid"
    for field, values in RULES.items():
        yield from ((Sweep("raid", field).label(v), Sweep("raid", field).load(v)) for v in values)


def classes():
    """The hunted ship is just getting under way, or a quarry would simply leave."""
    for role, hunter, hunted in product(("quarry", "guard"), CLASSES, CLASSES):
        sides = [{"ship": hunter}, {"ship": hunted, "role": role, "speed": 1}]
        yield f"{hunter} v {hunted} {role}", Scenario(sides=sides)


def fittings():
    """Two like galleys, with few enough weapons that they could be concealed."""
    galley = {"ship": "galley", "weapons": SCORPIONS}
    hunter, quarry = galley, galley | {"role": "quarry", "speed": 1}
    yield "plain", Scenario(sides=[hunter, quarry])
    for name, change in FITTINGS.items():
        yield f"hunter: {name}", Scenario(sides=[hunter | change, quarry])
        yield f"quarry: {name}", Scenario(sides=[hunter, quarry | change])


def hulls() -> None:
    """Exact, for one unaimed shot at range 1 by gunners of IQ 12."""

    def cell(weapon: str, hull: str) -> str:
        damage = odds.shot(
            Scenario(sides=[{"ship": "galley"}, {"ship": hull}]), weapon, 1
        ).hull_damage
        return f"{damage.at_least(1):.1%}; {damage.mean:.2f}"

    rows = ([weapon, *(cell(weapon, hull) for hull in CLASSES)] for weapon in WEAPONS)
    table("The chance of harming the hull; the mean harm", ["weapon", *CLASSES], rows)


def main(
    study: str, effort: float = 1, seed: int = 101, cores: int = 2, out: Path = Path("runs")
) -> None:
    if study == "hulls":
        return hulls()
    scenarios = list({"rules": rules, "classes": classes, "fittings": fittings}[study]())
    with progress_bar(study, 1) as progress:
        found = compare(
            scenarios, Effort(effort, seed=seed, cores=cores), lambda done: progress(completed=done)
        )
    write_report(found, out / f"{study}.html")
    rows = (
        [
            row.scenario,
            figure(row.balance.sides[0].score, row.balance.sides[0].ci95),
            figure(*row.difference, "+z.2f"),
            row.verdict,
        ]
        for row in found.scenarios
    )
    table(study, ["scenario", "side 0's score", "difference", "verdict"], rows)


if __name__ == "__main__":
    typer.run(main)
