from pathlib import Path

import pytest

import skyagents
from skyenv import Battle, IllegalOrderError

from .agents import HOME, Disobeys, OneAtATime, Raises, Tires


def fault_of(agent, scenario="raid", cores=1):
    with pytest.raises(skyagents.CaptainFaultError) as caught:
        skyagents.tournament(["gunner", agent, "random"], scenario, 40, cores=cores)
    return caught.value


@pytest.mark.parametrize("scenario", ["raid", "open-skies"])
@pytest.mark.parametrize(
    ("agent", "error"), [(Raises, RuntimeError), (Disobeys, IllegalOrderError)]
)
def test_the_saved_battle_brings_the_fault_again(agent, error, scenario):
    fault = fault_of(agent, scenario)
    assert fault.captain == agent.__name__ and fault.isolated and fault.saved.orders
    assert fault.opponent == "gunner" and "SlipError" not in fault.trace
    with pytest.raises(error):
        Battle.from_json(fault.saved.model_dump_json()).ask(agent(), fault.side)


def test_a_fault_of_memory_is_found_at_the_decision_that_brings_it():
    fault = fault_of(Tires)
    assert (fault.side, fault.isolated) == (1, True)
    assert sum(side == 1 for side, _ in fault.saved.orders) == 8


def test_a_fault_that_needs_a_batch_is_not_blamed_on_one_battle():
    fault = fault_of(OneAtATime)
    assert not fault.isolated and "one battle alone" in str(fault)


def test_a_worker_reports_the_same_fault(recwarn):
    alone, shared = fault_of(Raises), fault_of(Raises, cores=2)
    assert (str(alone), alone.saved) == (str(shared), shared.saved)
    assert "lost its bearings" in shared.trace and not recwarn.list


@pytest.mark.parametrize("agent", ["Raises", "Disobeys", "Quits"])
def test_the_command_saves_the_battle_and_scores_nothing(skyenv, agent):
    Path("fault-1.json").write_text("mine")
    status, printed, _ = skyenv(f"tournament {HOME}:{agent} random --games 40 --json")
    assert f"{agent} is not scored" in status and "replay fault-2.json" in status and not printed
    assert Path("fault-1.json").read_text() == "mine" and not list(Path("runs").iterdir())
    assert not skyenv("replay fault-2.json")[0]
