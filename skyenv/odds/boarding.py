"""The odds of the two ways to engage: a ram and a grapple."""

from dataclasses import dataclass

from skyenv.engine.state import Step
from skyenv.engine.table import Outcome, What
from skyenv.inputs import whole_number
from skyenv.odds.enumeration import Enumeration, record_of
from skyenv.odds.spread import Spread
from skyenv.odds.staging import (
    Stories,
    amount,
    chance_of,
    chance_of_wreck,
    give,
    ready_to_ram,
    share,
    staged,
)
from skyenv.sheets import limits
from skyenv.sheets.condition import FirstStage
from skyenv.sheets.loading import ScenarioLike
from skyenv.terms import Action


@dataclass(frozen=True)
class RamOdds:
    points: int
    lands: float
    damage: Spread
    """After armor, if it lands; so too for `own_damage`."""
    own_damage: Spread
    wreck: float
    """For one attempt, whether or not it lands; so too for `own_wreck`."""
    own_wreck: float


@dataclass(frozen=True)
class GrappleOdds:
    speed: int
    alongside: float
    engaged: float
    collision: float
    damage: Spread
    """After armor, if they collide; so too for `own_damage`."""
    own_damage: Spread


def ram(scenario: ScenarioLike, points: int = 1) -> RamOdds:
    """A ram with so many spare points of movement, as side 0's only maneuver."""
    points = whole_number(points, "points", 1, 2 * limits.SPEED)
    battle = staged(scenario, FirstStage.MANEUVERS, 0, ready_to_ram(points), {})
    give(battle, 0, [Action.RAM] * points, "has no sails, and cannot ram")
    give(battle, 1, [], "")
    future = Enumeration(battle)
    states = future.until(future.start, lambda state: state.step == Step.RAM)
    landing = {state: p for state, p in states.items() if record_of(state).ships[0].ramming}
    stories = future.stories(landing)
    return RamOdds(
        points=points,
        lands=sum(landing.values()),
        damage=_hull_damage(stories, 1),
        own_damage=_hull_damage(stories, 0),
        wreck=chance_of_wreck(stories, 1),
        own_wreck=chance_of_wreck(stories, 0),
    )


def grapple(scenario: ScenarioLike, speed: int | None = None) -> GrappleOdds:
    """Side 0 comes alongside and throws grapnels, at `speed` or else at the scenario's."""
    own = {} if speed is None else {"speed": whole_number(speed, "speed", 0, 2 * limits.SPEED)}
    battle = staged(scenario, FirstStage.ATTACK, 0, own, {})
    give(battle, 0, [Action.GRAPPLE], "has too few hands, or no sail, to grapple this ship")
    give(battle, 1, [], "")
    future = Enumeration(battle)
    stories = future.stories(future.start)
    collisions = [(story, p) for story, p in stories if story[0].outcome == Outcome.COLLISION]
    states = future.until(
        future.start,
        lambda state: (
            state.step > Step.GRAPNELS
            or (state.step == Step.GRAPNELS and not state.ships[0].party.alongside)
        ),
    )
    return GrappleOdds(
        speed=int(battle.record.ships[0].speed),
        alongside=chance_of(stories, What.ALONGSIDE, 0, Outcome.SUCCESS),
        engaged=share(states, lambda state: state.lines),
        collision=sum(chance for _, chance in collisions),
        damage=_hull_damage(collisions, 1),
        own_damage=_hull_damage(collisions, 0),
    )


def _hull_damage(stories: Stories, side: int) -> Spread:
    return Spread.of((amount(story, side, What.HULL_HIT), chance) for story, chance in stories)
