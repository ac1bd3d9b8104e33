"""The odds of the Captain contest, and of a maneuver."""

from dataclasses import dataclass

from skyenv.engine.state import Step
from skyenv.engine.table import What
from skyenv.errors import SkyenvError
from skyenv.inputs import whole_number
from skyenv.odds.enumeration import Enumeration, record_of
from skyenv.odds.spread import Spread
from skyenv.odds.staging import chance_to_pass, give, ready_to_ram, staged
from skyenv.render.orders import MANEUVERS
from skyenv.sheets import limits
from skyenv.sheets.condition import FirstStage
from skyenv.sheets.fields import match_name
from skyenv.sheets.loading import ScenarioLike
from skyenv.terms import Action

_MOST_SLOTS = limits.HANDLING + limits.PRESSING


@dataclass(frozen=True)
class ContestOdds:
    position: int
    advantage: float
    tie: float
    enemy_advantage: float
    closes: Spread
    """Hexes that side 0 may close."""
    opens: Spread
    """Hexes that side 1 may open."""


@dataclass(frozen=True)
class ManeuverOdds:
    slots: int
    dice: int
    needs: int
    success: float
    all_succeed: float
    """The chance that every slot does."""


def contest(scenario: ScenarioLike, *, position: int = 0, enemy_position: int = 0) -> ContestOdds:
    """Side 0 closes and side 1 withdraws, after so many Positions each."""
    first, second = (
        {"role": "hunter", "condition": {"position": whole_number(n, "position", 0, _MOST_SLOTS)}}
        for n in (position, enemy_position)
    )
    battle = staged(scenario, FirstStage.STANCE, 1, first, second)
    for side, stance in enumerate((Action.CLOSE, Action.WITHDRAW)):
        give(battle, side, [stance], "has no sails, and can only track")
    future = Enumeration(battle)
    states = future.until(future.start, lambda state: state.step != Step.STANCE)
    ships = [(record_of(state).ships, chance) for state, chance in states.items()]
    return ContestOdds(
        position=position,
        advantage=sum(p for (own, _), p in ships if own.advantage),
        tie=sum(p for (own, enemy), p in ships if not (own.advantage or enemy.advantage)),
        enemy_advantage=sum(p for (_, enemy), p in ships if enemy.advantage),
        closes=Spread.of((own.lead, p) for (own, _), p in ships),
        opens=Spread.of((enemy.lead, p) for (_, enemy), p in ships),
    )


def maneuver(scenario: ScenarioLike, name: str, slots: int = 1, *, shed: int = 1) -> ManeuverOdds:
    """Side 0's maneuver as the last of so many slots. Heave to sheds `shed` points of speed."""
    name = match_name(name, MANEUVERS, "maneuver")
    order, slots = MANEUVERS[name], whole_number(slots, "slots", 1, _MOST_SLOTS)
    picks = whole_number(shed, "shed", 1, 2 * limits.SPEED) if order is Action.HEAVE_TO else 1
    ship = ready_to_ram(1) | ({"speed": 0} if order is Action.ACCELERATE else {})
    battle = staged(scenario, FirstStage.MANEUVERS, 0, ship, {})
    give(
        battle,
        0,
        [Action.EVADE] * (slots - 1) + [order] * picks,
        f"cannot {name.replace('_', ' ')}{f' by {picks}' * (picks > 1)} in slot {slots}"
        + " at sea" * battle.record.at_sea,
    )
    give(battle, 1, [], "")

    future = Enumeration(battle)
    states = future.until(future.start, lambda state: state.cursor == slots - 1)
    flawless = {s: p for s, p in states.items() if record_of(s).ships[0].evasions == slots - 1}
    stories = future.stories(states)
    checks = (event for story, _ in stories for event in story if event.what == What.MANEUVER)
    if (check := next(checks, None)) is None:
        raise SkyenvError(f"{battle.ships[0].title} always fails its test of extended rudders")
    return ManeuverOdds(
        slots=slots,
        dice=check.dice,
        needs=check.skill + check.modifier,
        success=chance_to_pass(stories, What.MANEUVER),
        all_succeed=chance_to_pass(future.stories(flawless), What.MANEUVER),
    )
