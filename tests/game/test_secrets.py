"""Vary only what is hidden from a side, and all that it is shown must stay the same."""

import pickle

import numpy as np
import pytest

import skyenv
from skyenv import Action, Battle, BattleBatch, RandomCaptain, Stage, What
from tests.rules.table import PASS, WEAPON, Game, armed, galley, scenario, sloop

from .support import AGENTS, SKIRMISH, any_legal, begun, either_seat, fought, make, seated


class Witness(RandomCaptain):
    """Keeps all that it is shown but its luck, which is its own."""

    def __init__(self):
        self.shown = []

    def decide(self, request):
        arrays = request.observations, request.masks, request.first, request.views()
        self.shown.append([array.tobytes() for array in arrays])
        return request.masks.argmax(axis=1)


def shown(battle, side):
    witness = Witness()
    battle.ask(witness, side)
    arrays = *battle.observe(side), battle.view(side)
    texts = battle.tell(side), battle.draw(side), battle.events(side), battle.legal_orders(side)
    return repr(([array.tobytes() for array in arrays], texts, witness.shown))


def test_no_sealed_order_shows_in_a_battle():
    stages = set()
    for seed in range(6):
        battle = fought(seed, picks=0)
        while not battle.over:
            side = battle.asked[seed % len(battle.asked)]
            if len(battle.asked) == 2:
                stages.add(battle.stage(side))
                before = shown(battle, 1 - side)
                for order in battle.legal_orders(side):
                    twin = battle.copy()
                    twin.order(side, order)
                    assert shown(twin, 1 - side) == before
            battle.order(side, battle.ask(RandomCaptain(), side))
    assert stages >= {Stage.STANCE, Stage.MANEUVERS, Stage.BOARDING, Stage.TARGETS}


@pytest.mark.parametrize("flat", [False, True])
def test_the_second_to_move_in_aec_learns_nothing_of_the_first(flat):
    seen = set()
    for order in (Action.CLOSE, Action.TRACK, Action.WITHDRAW, Action.STRIKE):
        env = begun(skyenv.env(SKIRMISH, "ansi", flat=flat))
        env.step(order)
        assert env.agent_selection == "captain_1"
        seen.add(pickle.dumps((env.last(), env.render(1))))
    assert len(seen) == 1


@either_seat
def test_a_pick_in_parallel_shows_nothing_to_one_who_is_still_picking(seat):
    seen = set()
    for order in (Action.EVADE, Action.CLIMB, Action.DONE, Action.STRIKE):
        env = begun(skyenv.parallel_env(SKIRMISH, "ansi"))
        env.step(dict.fromkeys(AGENTS, Action.TRACK))
        result = env.step({AGENTS[seat]: Action.POSITION, AGENTS[1 - seat]: order})
        seen.add(pickle.dumps(([part[AGENTS[seat]] for part in result], env.render(seat))))
    assert len(seen) == 1


@either_seat
def test_a_pick_in_a_batch_shows_nothing_to_one_who_is_still_picking(seat):
    picks = [Action.EVADE, Action.CLIMB, Action.DONE]
    batch = begun(BattleBatch(SKIRMISH, 3), [7] * 3)
    batch.step(np.full((3, 2), Action.TRACK))
    observations, masks, *_ = batch.step([seated(seat, Action.POSITION, pick) for pick in picks])
    for rows in (observations[:, seat], masks[:, seat], batch.views(seat)):
        assert len({row.tobytes() for row in rows}) == 1


@either_seat
def test_a_gymnasium_opponent_is_not_shown_the_learners_pick(seat):
    first, second = Witness(), Witness()
    begun(make(seat=seat, opponent=first)).step(Action.CLOSE)
    begun(make(seat=seat, opponent=second)).step(Action.WITHDRAW)
    assert first.shown[0] == second.shown[0]


@either_seat
def test_the_dice_to_come_show_nowhere(seat):
    assert shown(Battle(SKIRMISH, 1), seat) == shown(Battle(SKIRMISH, 2), seat)
    view = Battle(SKIRMISH, 1).view(seat)
    assert (view.seed, view.stream) == (0, 0)


@either_seat
def test_a_concealed_weapon_shows_nowhere_until_it_fires(seat):
    holds = [(), ("stern petard_launcher concealed",), ("bow catapult concealed",)]
    silent = ["fire", "aim_sails", "aim_weapon", "aim_rudders"]
    enemies = [armed(*hold, "port scorpion", facing="port", forbid=silent) for hold in holds]
    watcher = galley(weapons=[])
    battles = [Battle(scenario(*seated(seat, watcher, each), range=2), 3) for each in enemies]
    rng = np.random.default_rng(0)
    while not battles[0].over and battles[0].round < 5:
        assert len({shown(battle, seat) for battle in battles}) == 1
        side = battles[0].asked[0]
        order = any_legal(battles[0].observe(side)[1], rng)
        for battle in battles:
            battle.order(side, order)


def test_a_hit_on_a_concealed_weapon_is_told_only_to_its_owner():
    game = Game(sloop(), armed("bow catapult concealed", facing="port"))
    battle = game.round("fire", dice=[PASS, *WEAPON, 8]).battle
    assert game.events(What.WEAPON_HIT)
    assert "catapult takes" in battle.tell(1)
    assert "catapult" not in battle.tell(0)


def test_a_concealed_weapon_is_seen_once_it_has_fired():
    game = Game(galley(), armed("bow catapult concealed"))
    assert (game.battle.view(0).ships[1].weapon_count, game.seen(0, "enemy_heaviest")) == (0, 0)
    game.round("", "fire", [16])
    assert (game.battle.view(0).ships[1].weapon_count, game.seen(0, "enemy_heaviest")) == (1, 8)
    assert "catapult" in game.battle.status(0)
