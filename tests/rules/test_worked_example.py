"""The chase told in "Battle Beyond the Shards", with dice that give its told results.

Its damage figures are taken as raw rolls. The told ranges need three maneuvers that it does not
tell, marked below; and where it breaks its own rules, the rules win.
"""

from skyenv import Battle, Stage, What

from .table import FAIL, FIRST_WINS, HULL, PASS, SECOND_WINS, TIE, Game

COME_ABOUT = "turn_port turn_port"


def test_the_redolent_runs_down_the_manta_ray():
    game = Game(battle=Battle("manta-ray", dice=[2]))
    redolent, manta_ray = game.first, game.second
    assert (game.record.range, game.both("speed")) == (10, (2, 0))

    game.round(
        "close range_6 accelerate accelerate",
        "withdraw accelerate accelerate accelerate",
        [*FIRST_WINS, *[PASS] * 6],
    )
    assert game.checks(What.MANEUVER) == ["3/14"] * 2 + ["3/12"] * 3
    assert game.checks(What.RUDDER_TEST) == ["3/12"]
    assert (game.record.range, game.both("speed")) == (6, (4, 3))
    assert (game.loaded(0), game.loaded(1)) == (0, 0)

    game.round(
        "close range_3 fire fire",
        "withdraw evade evade evade",
        [*FIRST_WINS, PASS, PASS, PASS, FAIL, PASS, *HULL, 12, FAIL],
    )
    assert game.checks(What.SHOT) == ["3/9"] * 2  # told as 10, with +2 for a Size of 2
    assert (game.record.range, manta_ray.hull, game.loaded(1)) == (3, 59, 0)

    game.round(
        f"close range_1 {COME_ABOUT} fire fire",
        "withdraw evade evade roll",
        [*FIRST_WINS, *[PASS] * 6, 5, *HULL, 12, 7, 6, 2, 17],
    )
    assert (game.record.range, manta_ray.hull, game.loaded(1)) == (1, 59, 0)
    assert (manta_ray.sails.left, manta_ray.speed) == (1, 2)

    game.round(
        f"close heave_to {COME_ABOUT} fire fire",
        "withdraw evade roll",
        [*SECOND_WINS, *[PASS] * 5, FAIL, FAIL],
    )
    assert "accelerate" not in game.offered(1, Stage.MANEUVERS)  # told, but past her damaged MA
    assert (game.record.range, game.both("speed")) == (1, (3, 2))

    # Untold: the Redolent heaves to, and the Manta Ray dives.
    game.round("close range_0 heave_to grapple", "withdraw dive fire", [*TIE, PASS, PASS, FAIL, 15])
    assert (game.record.range, game.record.lines, redolent.speed) == (0, 0, 2)

    # Untold: the Redolent accelerates.
    game.round(
        f"close accelerate {COME_ABOUT} fire fire",
        "withdraw range_3 roll evade",
        [*SECOND_WINS, *[PASS] * 3, FAIL, PASS, PASS, *HULL, 14, PASS, *HULL, 11],
    )
    assert (game.record.range, manta_ray.hull, game.loaded(1)) == (3, 50, 0)

    game.round(
        "close range_0 heave_to grapple",
        "withdraw hold hold_fire",
        [*FIRST_WINS, PASS, 8, *[PASS] * 4, FAIL, FAIL],
    )
    assert game.checks(What.GRAPNEL) == ["3/11"] * 6
    assert (game.record.range, game.record.lines, game.battle.over) == (0, 4, False)
    assert (manta_ray.hull, manta_ray.sails.left, redolent.hull) == (50, 1, 126)
