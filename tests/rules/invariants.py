"""What must hold throughout any battle. `check_battle` plays one at random and checks it all."""

from unittest import mock

import numpy as np

from skyenv import Action, Battle, Ending, Role, Tally
from skyenv.engine import single
from skyenv.engine.features import LARGEST, SCALES
from skyenv.engine.table import STEP_EVENTS, TAPE_WINDOW
from skyenv.terms import ARC_COUNT, SIGHT

from .play import EAGER, random_orders

MOST_ORDERS_A_ROUND = 200


def check_battle(scenario, seed, weights=EAGER):
    """Returns the finished battle."""
    battle = Battle(scenario, seed)
    record, moments = battle.record, []

    def remember():
        asked = [side in battle.asked for side in (0, 1)]
        observations, masks = zip(battle.observe(0), battle.observe(1), strict=True)
        moments.append((record.tobytes(), asked, observations, masks))

    for side, order in random_orders(battle, seed, weights):
        remember()
        assert battle.rewards == (0, 0)
        assert len(moments) <= MOST_ORDERS_A_ROUND * battle.round, "the round does not end"
        assert battle.round <= scenario.rounds, "the battle does not end"
        battle.order(side, order)
    remember()

    records, asked, observations, masks = zip(*moments, strict=True)
    records = np.frombuffer(b"".join(records), record.dtype)
    _check_masks(scenario, np.array(asked), np.array(masks))
    _check_observations(np.array(observations))
    _check_counts(records)
    _check_losses(records["ships"])
    _check_engagement(records)
    _check_ending(battle)
    _check_replay_on_tape(battle)
    return battle


def _check_masks(scenario, asked, masks):
    choices = masks.sum(axis=2)
    assert np.isin(masks, (0, 1)).all()
    assert (choices[asked] >= 2).all(), "a choice with one answer was asked"
    assert (choices[~asked] == 1).all()
    assert (masks[..., Action.WAIT] == ~asked).all()
    for side in (0, 1):
        forbidden = [order for order in scenario.sides[side].forbid if order is not Action.WAIT]
        assert not masks[:, side, forbidden].any()


def _check_observations(observations):
    assert (np.abs(observations * SCALES) <= LARGEST).all()  # false for NaN too
    assert np.isin(observations[..., SCALES == 1], (0, 1)).all()


def _check_counts(records):
    ships = records["ships"]
    for name in (
        "sailors",
        "marines",
        "ornithopters",
        "speed",
        "sinking",
        "lead",
        "spare",
        "tally",
    ):
        assert (ships[name] >= 0).all(), name
    for name in ("reloading", "hands", "damage"):
        assert (ships["weapons"][name] >= 0).all(), name
    for sections in (ships["sails"], ships["rudders"]):
        assert (sections["left"] >= 0).all()
        assert (sections["damage"] >= 0).all()
    assert np.isin(ships["facing"], range(ARC_COUNT)).all()
    assert np.isin(records["range"][:-1], range(SIGHT + 1)).all()
    assert (records["lines"] >= 0).all()
    assert (ships["speed"] <= ships["full_speed"]).all()
    assert (ships["speed"][ships["sails"]["left"] == 0] == 0).all()
    assert (ships["advantage"].sum(axis=1) <= 1).all()
    assert (ships["hull"][:-1] >= 0).all(), "a wreck fights on"
    assert ((ships["sailors"] + ships["marines"])[:-1] > 0).all(), "an empty ship fights on"


def _check_losses(ships):
    """Nothing is regained, and every loss is tallied."""
    assert (np.diff(ships["ornithopters"], axis=0) <= 0).all()
    for tally, left in {
        Tally.DAMAGE: ships["hull"],
        Tally.SAILS_LOST: ships["sails"]["left"],
        Tally.RUDDERS_LOST: ships["rudders"]["left"],
        Tally.WEAPONS_LOST: -ships["weapons"]["lost"].sum(axis=2),
        Tally.HANDS_LOST: ships["sailors"] + ships["marines"],
    }.items():
        assert (np.diff(left, axis=0) <= 0).all(), tally
        assert (left + ships["tally"][..., tally] == (left + ships["tally"][..., tally])[0]).all()


def _check_engagement(records):
    bound = records["lines"] > 0
    assert not records["range"][bound].any()
    assert not records["ships"]["speed"][bound].any()
    footholds = records["ships"]["foothold"][:-1].sum(axis=1)
    assert (footholds <= bound[:-1]).all()


def _check_ending(battle):
    scenario, winner = battle.scenario, battle.winner
    assert battle.ending is not Ending.NONE
    stake = 0 if winner is None else getattr(scenario.rewards, battle.ending.name.lower())
    assert battle.rewards == ((-stake, stake) if winner else (stake, -stake))
    assert (battle.ending is Ending.ESCAPE) == (battle.record.range > SIGHT)
    hunted = [side for side in (0, 1) if scenario.sides[side].role is not Role.HUNTER]
    if hunted and battle.ending in (Ending.ESCAPE, Ending.LIMIT):
        assert [winner] == hunted


def _check_replay_on_tape(battle):
    """A tape resolves one step at a time, which also shows how much each step rolls and logs."""
    play = single.play

    def measured_play(battles, tables, *orders):
        status = play(battles, tables, *orders)
        assert tables["logged"][0] < STEP_EVENTS
        assert tables["tape_used"][0] < TAPE_WINDOW
        return status

    with mock.patch.object(single, "play", measured_play):
        replay = Battle(battle.scenario, dice=[e.total for e in battle.events() if e.dice])
        for side, order in battle.history:
            replay.order(side, order)
    assert not replay.dice_left
    assert replay.events() == battle.events()
    assert replay.record.ships.tobytes() == battle.record.ships.tobytes()
