"""Published figures compare only while a version means one thing.

If a test here fails, undo the change, or else raise that version in `suite/protocol.py` (for the
rules, the environment's id), add its digest below, and measure the baselines again.
"""

import hashlib
from functools import cache

import numpy as np
import pytest

import skyagents
import skyenv
from skyagents.arena.pairings import pairing_seed
from skyagents.captains import roster
from skyagents.suite.protocol import STANDARD
from skyenv.engine.seeds import spread_seed
from skyenv.sheets.deck import variants_of

RELEASED = {
    ("suite", "1"): "ca38d721a42e1df1",
    ("rules", "skyenv/battle-v0"): "41d5b2edcd69dde2",
    ("opponents", "1"): "fcff53be8cfd76c0",
}
SCENARIOS = (STANDARD.exact, *STANDARD.scenarios)


@cache
def random_play(scenario):
    """For each step: observations, masks and rewards."""
    batch, random, steps = skyenv.BattleBatch(scenario, 64, seed=0), skyenv.RandomCaptain(), []
    batch.reset()
    for _ in range(300):
        steps.append(batch.step(np.stack([batch.ask(random, side) for side in (0, 1)], 1))[:3])
    return steps


def suite():
    yield SCENARIOS, STANDARD.games, spread_seed(pairing_seed(0, 1), 2).tolist()
    for scenario in map(skyenv.load_scenario, SCENARIOS):
        yield [round(chance, 12) for chance in getattr(scenario, "chances", ())]
        yield from (each.model_dump_json(exclude_defaults=True) for each in variants_of(scenario))


def rules():
    for scenario in SCENARIOS:
        yield from (array.tobytes() for step in random_play(scenario) for array in step)


def opponents():
    for name in STANDARD.opponents:
        yield name
        if name in roster.ROSTER:  # its arithmetic differs a little between processors
            yield roster.file_of(name).read_bytes()
            continue
        for scenario in STANDARD.scenarios:
            observations, masks, _ = map(np.concatenate, zip(*random_play(scenario), strict=True))
            asked = masks[..., skyenv.Action.WAIT] == 0
            yield skyagents.load(name).probabilities(observations[asked], masks[asked]).tobytes()


@pytest.mark.parametrize("parts", [suite, rules, opponents])
def test_nothing_changes_without_a_new_version(parts):
    digest = hashlib.sha256()
    for part in parts():
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    version = parts.__name__, getattr(STANDARD.versions, parts.__name__)
    assert digest.hexdigest()[:16] == RELEASED.get(version), __doc__
