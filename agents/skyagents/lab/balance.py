"""Who wins a trial under strong play, how, and how soon."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skyagents.arena.match import name_and_role
from skyagents.lab.estimates import Estimate, Pooled
from skyagents.lab.measuring.adaptation import Arrays
from skyagents.lab.measuring.fighting import Finish
from skyenv import Deck, Scenario
from skyenv.sheets.deck import variants_of


@dataclass(frozen=True)
class SideScore:
    side: int
    ship: str
    role: str
    score: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Ended:
    """Each is a share of all the battles."""

    ending: str
    share: Estimate
    won_by_side_0: Estimate
    won_by_side_1: Estimate


@dataclass(frozen=True)
class Balance:
    house_rules: list[str]
    games: int
    sides: list[SideScore]
    rounds: Estimate
    endings: list[Ended]


def balance_of(scenario: Scenario | Deck, parts: Sequence[Arrays], trial: int) -> Balance:
    score = Pooled.scores(parts)[trial]
    rounds, finishes, wins = (
        Pooled.of(parts, key)[trial] for key in ("rounds", "finishes", "wins")
    )
    return Balance(
        house_rules=_house_rules(scenario),
        games=games_of(parts, trial),
        sides=[
            SideScore(side, *name_and_role(scenario, side), *score.for_side(side).estimate())
            for side in range(2)
        ],
        rounds=rounds.estimate(1, np.inf),
        endings=[
            Ended(
                each.name.lower(), finishes[each].estimate(),
                wins[each, 0].estimate(), wins[each, 1].estimate(),
            )
            for each in Finish
        ],
    )  # fmt: skip


def _house_rules(scenario: Scenario | Deck) -> list[str]:
    rule_sets = dict.fromkeys(variant.rules for variant in variants_of(scenario))
    changes = (rules.model_dump(mode="json", exclude_defaults=True) for rules in rule_sets)
    return sorted({f"{key} = {json.dumps(each[key])}" for each in changes for key in each})


def games_of(parts: Sequence[Arrays], trial: int) -> int:
    return sum(int(part["games"][trial]) for part in parts)
