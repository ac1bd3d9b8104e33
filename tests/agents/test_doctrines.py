"""The scripted captains: lawful, blind to what is hidden, true to their names and unchanged."""

import os
import pickle
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

from skyagents.captains.doctrines import DOCTRINES, Doctrine
from skyagents.captains.doctrines.standing_orders import next_order
from skyagents.captains.doctrines.tempers import TEMPERS
from skyenv import Action, Battle, BattleBatch, Captain, RandomCaptain, Scenario, SkyenvError, Tally
from skyenv.engine.features import situations_of

PLAYTHROUGHS = Path(__file__).with_name("playthroughs")

each_doctrine = pytest.mark.parametrize("name", DOCTRINES)


def ship(kind: str, role: str = "hunter", **details: Any) -> dict[str, Any]:
    return {"ship": kind, "role": role, **details}


def scenario(first: dict[str, Any], second: dict[str, Any], **details: Any) -> Scenario:
    return Scenario.model_validate({"sides": [first, second], **details})


RAID = scenario(
    ship("galley", name="Pirate"),
    ship("galley", "quarry", name="Merchant", speed=1, marines=6),
    range=7,
)


def fight(setting: Scenario, first: Captain, second: Captain, battles: int) -> NDArray[np.float64]:
    """Side 0's tallies, [battles, Tally]. A masked order raises."""
    batch = BattleBatch(setting, battles, seed=1, strict=True, autoreset=False)
    batch.reset()
    totals, live = np.zeros((battles, len(Tally))), np.arange(battles)
    while len(live):
        orders = [batch.ask(first, 0, slots=live), batch.ask(second, 1, slots=live)]
        done = batch.step(np.stack(orders, axis=1), slots=live)[3]
        totals[live] += batch.tallies[live, 0].tolist()
        live = live[~done]
    return totals


@each_doctrine
@pytest.mark.parametrize("role", ["hunter", "quarry", "guard"])
@pytest.mark.parametrize(
    ("own", "enemy", "setting"),
    [
        ("ornithopter", "sloop", "sky"),
        ("sloop", "man_o_war", "sky"),
        ("galley", "galley", "sea"),
        ("frigate", "frigate", "sky"),
        ("man_o_war", "ornithopter", "sky"),
        ("man_o_war", "frigate", "sea"),
    ],
)
def test_orders_are_legal_for_any_ship_and_role(
    name: str, role: str, own: str, enemy: str, setting: str
) -> None:
    battle = scenario(ship(own, role), ship(enemy), setting=setting)
    fight(battle, Doctrine(name), RandomCaptain(), 8)
    fight(battle, Doctrine(name), Doctrine(name), 8)


@each_doctrine
def test_orders_are_legal_whatever_is_forbidden(name: str) -> None:
    rng = np.random.default_rng(0)
    orders = [order.name.lower() for order in Action if order is not Action.WAIT]
    for role in ["hunter", "quarry", "guard"] * 6:
        own, enemy = (rng.choice(orders, 10, replace=False).tolist() for _ in range(2))
        battle = scenario(ship("frigate", role, forbid=own), ship("galley", forbid=enemy), range=4)
        fight(battle, Doctrine(name), Doctrine(name), 8)


@pytest.fixture(scope="module")
def deeds() -> dict[str, NDArray[np.float64]]:
    """Each doctrine's mean tallies as the pirate."""
    return {
        name: fight(RAID, Doctrine(name), Doctrine("runner"), 400).mean(0) for name in DOCTRINES
    }


@pytest.mark.parametrize(
    ("name", "deed"), [("boarder", Tally.GRAPPLES), ("gunner", Tally.SHOTS), ("rammer", Tally.RAMS)]
)
def test_each_uses_its_tactic_more_than_the_others_do(
    deeds: dict[str, NDArray[np.float64]], name: str, deed: Tally
) -> None:
    assert max(DOCTRINES, key=lambda each: deeds[each][deed]) == name


def test_the_boarder_grapples_where_the_rammer_rams(deeds: dict[str, NDArray[np.float64]]) -> None:
    assert deeds["boarder"][Tally.GRAPPLES] > 3 * deeds["boarder"][Tally.RAMS]
    assert deeds["boarder"][Tally.BOARDINGS] > 0
    assert deeds["rammer"][Tally.RAMS] > deeds["rammer"][Tally.GRAPPLES]


def test_the_runner_gives_the_most_of_its_maneuvers_to_speed_and_evasion() -> None:
    flight = [Action.ACCELERATE, Action.DIVE, Action.EVADE]
    shares = {}
    for name in DOCTRINES:
        batch = BattleBatch(RAID, 100, seed=1, strict=True)
        batch.reset()
        counts = np.zeros(len(Action))
        for _ in range(100):
            orders = np.stack([batch.ask(Doctrine("gunner"), 0), batch.ask(Doctrine(name), 1)], 1)
            counts += np.bincount(orders[:, 1], minlength=len(Action))
            batch.step(orders)
        shares[name] = counts[flight].sum() / counts[Action.ACCELERATE : Action.DONE].sum()
    assert max(shares, key=shares.__getitem__) == "runner"


def test_a_boarder_launches_ornithopters_when_it_may_not_grapple() -> None:
    battle = scenario(ship("frigate", forbid=["grapple"]), ship("galley", "guard"), range=0)
    assert fight(battle, Doctrine("boarder"), RandomCaptain(), 20)[:, Tally.RAIDS].any()


def seal_orders(battle: Battle, side: int, captain: Captain) -> list[Action]:
    """All that a side orders before the dice are rolled or the other side is waited for."""
    given, begun = [], len(battle.events())
    while side in battle.asked and len(battle.events()) == begun:
        given.append(battle.ask(captain, side))
        battle.order(side, given[-1])
    return given


@each_doctrine
def test_sealed_enemy_orders_change_nothing(name: str) -> None:
    battle, captain = Battle(RAID, seed=3), Doctrine(name)
    while not battle.over:
        if battle.asked == (0, 1):
            for sealed in battle.legal_orders(1):
                twin = battle.copy()
                twin.order(1, sealed)
                assert twin.ask(captain, 0) == battle.ask(captain, 0)
        side = battle.asked[0]
        battle.order(side, battle.ask(captain, side))


@each_doctrine
def test_concealed_weapons_and_the_seed_change_nothing(name: str) -> None:
    hidden = [{"kind": "petard_launcher", "arc": "port", "concealed": True}] * 2
    plans = []
    for seed, weapons in enumerate([[], hidden]):
        merchant = ship(
            "galley", "quarry", facing="port", weapons=weapons, forbid=["close", "withdraw"],
            customizations=["concealed_weapons"],
        )  # fmt: skip
        pirate = ship("galley", speed=2, forbid=["close", "withdraw"])
        battle = Battle(scenario(pirate, merchant, range=2), seed)
        plans.append(seal_orders(battle, 0, Doctrine(name)))
    assert len(plans[0]) > 1
    assert plans[0] == plans[1]


@each_doctrine
def test_probabilities_decide_and_plain_python_agree(name: str) -> None:
    captain, batch = Doctrine(name), BattleBatch(RAID, 8, seed=2, strict=True)
    observations, masks = batch.reset()
    for _ in range(100):
        orders = np.stack([batch.ask(captain, side) for side in (0, 1)], axis=1)
        for side in (0, 1):
            odds = captain.probabilities(observations[:, side], masks[:, side])
            assert np.array_equal(odds, np.eye(len(Action))[orders[:, side]])
            seen = situations_of(observations[:, side])[0]
            legal = sum(1 << int(order) for order in masks[0, side].nonzero()[0])
            assert next_order(TEMPERS[name], seen, legal) == orders[0, side]
        observations, masks, _, _ = batch.step(orders)


def test_a_doctrine_can_be_pickled() -> None:
    assert pickle.loads(pickle.dumps(Doctrine("rammer"))) == Doctrine("rammer")


def test_an_unknown_name_is_refused() -> None:
    with pytest.raises(SkyenvError, match="use one of boarder, gunner, rammer, runner"):
        Doctrine("admiral")


def test_arrays_of_the_wrong_shape_are_refused() -> None:
    observations, masks = (rows[:, 0] for rows in BattleBatch(RAID, 3, seed=0).reset())
    for wrong in [
        (observations[0], masks[0]),
        (observations[:, 1:], masks),
        (observations, masks[1:]),
        (observations, masks[:, 1:]),
    ]:
        with pytest.raises(SkyenvError, match="shape"):
            Doctrine("gunner").probabilities(*wrong)


def playthrough(name: str, seed: int) -> str:
    """The doctrine against itself: each round's orders, and how the ships stood after it."""
    battle, captain = Battle(RAID, seed), Doctrine(name)
    lines = [f"Seed {seed}"]
    while not battle.over:
        number, hexes = battle.round, battle.record.range
        given: tuple[list[str], list[str]] = [], []
        while not battle.over and battle.round == number:
            side = battle.asked[0]
            order = battle.ask(captain, side)
            given[side].append(order.name.lower())
            battle.order(side, order)
        lines.append(f"Round {number}, from range {hexes}")
        for called, now, orders in zip(battle.names, battle.record.ships, given, strict=True):
            state = f"hull {now.hull}, sails {now.sails.left}, hands {now.sailors + now.marines}"
            lines.append(f"  {called:9}{', '.join(orders) or '-'} ({state})")
    winner = "nobody" if battle.winner is None else battle.names[battle.winner]
    return "\n".join([*lines, f"{battle.ending.name.title()}: {winner} wins", ""])


@each_doctrine
def test_playthrough_is_unchanged(name: str) -> None:
    golden = PLAYTHROUGHS / f"{name}.txt"
    played = "\n".join(playthrough(name, seed) for seed in range(3))
    if os.environ.get("SKYENV_UPDATE") == "1":
        PLAYTHROUGHS.mkdir(exist_ok=True)
        golden.write_text(played, encoding="utf-8")
    assert played == golden.read_text(encoding="utf-8"), (
        f"The {name} plays differently. The doctrines are the yardstick, so a changed doctrine "
        "must beat the version it replaces. If it does, or if the rules changed, regenerate the "
        "playthrough with SKYENV_UPDATE=1."
    )
