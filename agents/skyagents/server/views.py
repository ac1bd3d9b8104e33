"""A battle as the player may know it."""

from enum import Enum

from skyagents.server.encounter import Encounter
from skyagents.server.messages import Happening, OpenOrder, Question, Result, View
from skyagents.table.advice import asked_about
from skyenv import Battle, Event, Outcome, Stage
from skyenv.engine.state import NOBODY
from skyenv.render.orders import MEANINGS, prompt
from skyenv.render.words import sentence, tell_ending
from skyenv.situation import situation_of


def view_of(encounter: Encounter, since: int) -> View:
    now, side = encounter.standing, encounter.side
    battle = now.battle
    events = enumerate(battle.events(side)[since:], since)
    return View(
        id=encounter.id,
        scenario=encounter.scenario,
        side=side,
        opponent=encounter.opponent,
        turn=now.turn,
        scene=battle.scene(side),
        events=[_happening(number, event, battle.names) for number, event in events],
        question=None if battle.over else _question(battle, side),
        result=_result(battle) if battle.over else None,
    )


def _happening(number: int, event: Event, names: tuple[str, str]) -> Happening:
    subject, is_a_check = event.subject, event.outcome is not Outcome.NONE
    return Happening(
        number=number,
        round=event.round,
        side=event.side,
        what=event.what.name.lower(),
        subject=subject.name.lower() if isinstance(subject, Enum) else subject,
        dice=event.thrown,
        needs=event.skill + event.modifier if is_a_check else None,
        total=event.total,
        outcome=event.outcome.name.lower() if is_a_check else None,
        text=sentence(event, names).strip(),
    )


def _question(battle: Battle, side: int) -> Question:
    stage, observation = battle.stage(side), battle.observe(side)[0]
    return Question(
        stage=stage.name.lower(),
        text=prompt(observation),
        weapon=asked_about(battle, side) if stage is Stage.TARGETS else None,
        orders=[OpenOrder(order=o.name, meaning=MEANINGS[o]) for o in battle.legal_orders(side)],
        situation=situation_of(observation),
    )


def _result(battle: Battle) -> Result:
    winner = NOBODY if battle.winner is None else battle.winner
    return Result(
        winner=battle.winner,
        ending=battle.ending.name.lower(),
        rewards=battle.rewards,
        text=tell_ending(battle.ending, winner, battle.names),
        seed=str(battle.seed),
    )
