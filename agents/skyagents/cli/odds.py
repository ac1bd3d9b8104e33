"""`skyenv odds`"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from skyagents.cli.options import SHIP_FORMS, Json

if TYPE_CHECKING:
    from skyenv import Scenario
    from skyenv.odds import Spread

RAM_POINTS = 4

Own = Annotated[str | None, Argument(metavar="SHIP", help=f"The ship that acts. {SHIP_FORMS}")]
Target = Annotated[str | None, Argument(metavar="TARGET", help=f"The other ship. {SHIP_FORMS}")]
Rules = Annotated[
    str | None,
    Option(
        "--scenario",
        metavar="NAME|FILE",
        help="Gives the rules, and side 0 and side 1 for a ship that is not named.",
    ),
]
Columns = Mapping[str, Callable[[Any], str]]

odds = typer.Typer(
    help="Exact odds of a shot, a contest, a maneuver, a ram or a grapple.", no_args_is_help=True
)


@odds.command()
def shot(
    weapon: Annotated[str, Argument(metavar="WEAPON", help="Its kind, such as scorpion.")],
    target: Target = None,
    hexes: Annotated[
        int | None, Option("--range", metavar="N", help="One range, with a chart; by default all.")
    ] = None,
    evasions: Annotated[int, Option(metavar="N", help="The target's successful Evades.")] = 0,
    aim: Annotated[str, Option(metavar="AT", help="none, sails, weapon or rudders.")] = "none",
    climbed: Annotated[bool, Option("--climbed", help="The attacker has climbed.")] = False,
    dived: Annotated[bool, Option("--dived", help="The target has dived.")] = False,
    rolled: Annotated[bool, Option("--rolled", help="The target has rolled.")] = False,
    attacker: Annotated[
        str | None, Option(metavar="SHIP", help="Gives the gunners, and weapons of its own.")
    ] = None,
    gunnery: Annotated[int | None, Option(metavar="IQ", help="The gunners' IQ.")] = None,
    scenario: Rules = None,
    as_json: Json = False,
) -> None:
    """One shot at each range: the chance to hit, the damage after armor, and what it takes."""
    from skyenv.odds import gunnery as questions

    # A Man O War has the hands for any weapon, and an attacker's class makes no other difference.
    if attacker or scenario:
        pair = _pair(scenario, attacker, target, gunnery=gunnery)
    else:
        pair = _pair(None, "man_o_war", target, gunnery=gunnery, name="The attacker")
    name, kind = questions.weapon_named(pair, weapon)
    state = {"climbed": climbed, "dived": dived, "rolled": rolled}
    ranges = range(kind.min_range, kind.max_range + 1) if hexes is None else [hexes]
    rows = questions.shots(
        pair, name, ranges, aim=aim, evasions=evasions, climbed=climbed, dived=dived, rolled=rolled
    )
    columns: Columns = {
        "range": lambda row: str(row.range),
        "needs": lambda row: str(row.needs),
        "hit": lambda row: _percent(row.hit),
        "a hit does": lambda row: _spread(row.damage_of_a_hit),
        "hull": lambda row: f"{row.hull_damage.mean:.1f}",
        "sail": lambda row: _percent(row.sail),
        "weapon": lambda row: _percent(row.weapon),
        "rudder": lambda row: _percent(row.rudder),
        **({"fire": lambda row: _percent(row.fire)} if kind.incendiary else {}),
    }
    terms = [f"evasions {evasions}", f"aim {aim}", *(key for key in state if state[key])]
    _report(
        f"{name.replace('_', ' ').capitalize()} ({kind.dice}d) at {_described(pair, 1)}\n"
        f"Gunners' IQ {pair.sides[0].gunnery}, {', '.join(terms)}",
        rows,
        columns,
        "A hit does: damage after armor to whatever it strikes, as mean (10th-90th percentile).\n"
        "For each shot, hit or miss: the mean damage to the hull, and the chance to take a part.",
        as_json,
        None if hexes is None else ("damage of a hit", rows[0].damage_of_a_hit),
    )


@odds.command()
def contest(
    ship: Own = None,
    target: Target = None,
    captain: Annotated[int | None, Option(metavar="N", help="SHIP's Captain skill.")] = None,
    speed: Annotated[int | None, Option(metavar="N", help="SHIP's speed.")] = None,
    enemy_captain: Annotated[int | None, Option(metavar="N", help="TARGET's skill.")] = None,
    enemy_speed: Annotated[int | None, Option(metavar="N", help="TARGET's speed.")] = None,
    enemy_position: Annotated[int, Option(metavar="N", help="TARGET's Positions.")] = 0,
    scenario: Rules = None,
    as_json: Json = False,
) -> None:
    """The Captain contest as SHIP closes and TARGET withdraws, for each number of Positions."""
    from skyenv.odds import sailing

    enemy = {"captain": enemy_captain, "speed": enemy_speed}
    pair = _pair(scenario, ship, target, enemy, captain=captain, speed=speed)
    rows = [
        sailing.contest(pair, position=position, enemy_position=enemy_position)
        for position in range(pair.ship(0).handling + 1)
    ]
    columns: Columns = {
        "positions": lambda row: str(row.position),
        "advantage": lambda row: _percent(row.advantage),
        "tie": lambda row: _percent(row.tie),
        "enemy's": lambda row: _percent(row.enemy_advantage),
        "may close": lambda row: _moves(row.closes),
        "enemy may open": lambda row: _moves(row.opens),
    }
    _report(
        f"{_under_way(pair, 0)}, closes\n{_under_way(pair, 1)}, withdraws",
        rows,
        columns,
        "May close or open: the chance of any lead, and the mean lead in hexes.",
        as_json,
    )


@odds.command()
def maneuver(
    name: Annotated[str, Argument(metavar="MANEUVER", help="Such as evade or heave_to.")],
    ship: Own = None,
    shed: Annotated[int, Option(metavar="N", help="Points of speed, for heave_to.")] = 1,
    seamanship: Annotated[int | None, Option(metavar="N", help="The captain's.")] = None,
    scenario: Rules = None,
    as_json: Json = False,
) -> None:
    """A maneuver as the last of a round's, for each number of slots used."""
    from skyenv import SkyenvError
    from skyenv.odds import sailing

    pair = _pair(scenario, ship, None if scenario else "galley", seamanship=seamanship)
    rows = [sailing.maneuver(pair, name, 1, shed=shed)]
    with suppress(SkyenvError):  # the engine says when the slots have run out
        while True:
            rows.append(sailing.maneuver(pair, name, len(rows) + 1, shed=shed))
    columns: Columns = {
        "slots": lambda row: str(row.slots),
        "roll": lambda row: f"{row.dice}d against {row.needs}",
        "succeeds": lambda row: _percent(row.success),
        "all succeed": lambda row: _percent(row.all_succeed),
    }
    title = f"{name.replace('_', ' ').capitalize()} by {_described(pair, 0)}"
    _report(title, rows, columns, "Slots past Handling are pressed.", as_json)


@odds.command()
def ram(
    ship: Own = None,
    target: Target = None,
    points: Annotated[
        int | None, Option(metavar="N", help="Spare points, with a chart; by default 1 to 4.")
    ] = None,
    seamanship: Annotated[int | None, Option(metavar="N", help="The captain's.")] = None,
    scenario: Rules = None,
    as_json: Json = False,
) -> None:
    """A ram as SHIP's only maneuver, for each number of spare points of movement."""
    from skyenv.odds import boarding

    pair = _pair(scenario, ship, target, seamanship=seamanship)
    each = range(1, RAM_POINTS + 1) if points is None else [points]
    rows = [boarding.ram(pair, spare) for spare in each]
    columns: Columns = {
        "points": lambda row: str(row.points),
        "lands": lambda row: _percent(row.lands),
        "target takes": lambda row: _spread(row.damage),
        "rammer takes": lambda row: _spread(row.own_damage),
        "wrecks target": lambda row: _percent(row.wreck),
        "rammer": lambda row: _percent(row.own_wreck),
    }
    _report(
        f"{_described(pair, 0)} rams\n{_described(pair, 1)}",
        rows,
        columns,
        "Takes: damage after armor if the ram lands, as mean (10th-90th percentile).",
        as_json,
        None if points is None else ("damage to the target", rows[0].damage),
    )


@odds.command()
def grapple(
    ship: Own = None,
    target: Target = None,
    captain: Annotated[int | None, Option(metavar="N", help="SHIP's Captain skill.")] = None,
    scenario: Rules = None,
    as_json: Json = False,
) -> None:
    """Coming alongside and making the lines fast, at each of SHIP's speeds."""
    from skyenv.engine.opening import openings
    from skyenv.engine.ship import top_speed
    from skyenv.odds import boarding

    pair = _pair(scenario, ship, target, captain=captain)
    fastest = top_speed(openings(pair).records[0].ships[0])
    rows = [boarding.grapple(pair, speed) for speed in range(fastest + 1)]
    columns: Columns = {
        "speed": lambda row: str(row.speed),
        "alongside": lambda row: _percent(row.alongside),
        "engaged": lambda row: _percent(row.engaged),
        "collision": lambda row: _percent(row.collision),
        "own damage": lambda row: _spread(row.own_damage),
        "target's": lambda row: _spread(row.damage),
    }
    _report(
        f"{_described(pair, 0)}, Captain {pair.sides[0].captain}, grapples\n{_under_way(pair, 1)}",
        rows,
        columns,
        "Damage: after armor if they collide, as mean (10th-90th percentile).",
        as_json,
    )


def _pair(
    scenario: str | None,
    ship: str | None,
    target: str | None,
    enemy: Mapping[str, object] | None = None,
    **own: object,
) -> "Scenario":
    """The two ships under the rules, with those of their keys changed that are not None."""
    from skyenv import SkyenvError
    from skyenv.odds.staging import fixed
    from skyenv.sheets.loading import load_with_ships

    if scenario is None and None in (ship, target):
        raise SkyenvError("name the ships, or give a --scenario that has them")
    named = {side: {"ship": name} for side, name in enumerate((ship, target)) if name is not None}
    changes = [
        {key: value for key, value in side.items() if value is not None}
        for side in (own, enemy or {})
    ]
    return fixed(load_with_ships(scenario or "duel", named, changes))


def _described(pair: "Scenario", side: int) -> str:
    from skyenv.render.sheet import headline

    return f"{pair.ship(side).title} ({headline(pair.ship(side))})"


def _under_way(pair: "Scenario", side: int) -> str:
    from skyenv.engine.opening import openings
    from skyenv.terms import counted

    ship = openings(pair).records[0].ships[side]
    escorts = f", {counted(ship.escorts, 'escort')}" if ship.escorts else ""
    return f"{_described(pair, side)}, Captain {ship.captain}, speed {ship.speed}{escorts}"


def _report(
    title: str,
    rows: Sequence[Any],
    columns: Columns,
    key: str,
    as_json: bool,
    charted: tuple[str, "Spread"] | None = None,
) -> None:
    from skyagents.cli.output import histogram, show, show_json, table

    if as_json:
        show_json({"question": title.replace("\n", "; "), "rows": [vars(row) for row in rows]})
        return
    cells = ([cell(row) for cell in columns.values()] for row in rows)
    show(f"{title}\n", table(list(columns), cells), f"\n{key}")
    if charted and charted[1]:
        show("", histogram(*charted))


def _percent(chance: float) -> str:
    return "<0.1%" if 0 < chance < 0.0005 else f"{round(chance, 9):.1%}"


def _spread(spread: "Spread") -> str:
    return f"{spread.mean:.1f} ({spread.quantile(0.1)}-{spread.quantile(0.9)})" if spread else "-"


def _moves(lead: "Spread") -> str:
    return f"{_percent(lead.at_least(1))}, {lead.mean:.2f}"
