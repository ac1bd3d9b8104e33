"""A captain's exact distance from perfect play, or else a battle in which its odds are at fault."""

from dataclasses import dataclass, replace
from typing import Any

from skyagents.arena.entrants import Entrant
from skyagents.arena.faults import CaptainFaultError, what_it_raised
from skyagents.arena.pairings import Pairing, quietly
from skyagents.solver import Solution
from skyagents.solver.policies import check_odds_are_known, checked_odds
from skyenv import Captain, Request, SkyenvError, random_orders
from skyenv.captain import Actions

AUDITS = 100_000
"""Battles in which to look for a fault that the solver has met."""


def best_responses(entrant: Entrant, solution: Solution) -> tuple[float, float] | None:
    """None for a captain who does not give its odds."""
    with quietly():
        captain = entrant.muster(solution.scenario)
        try:
            check_odds_are_known(captain)
        except SkyenvError:
            return None
        try:
            return solution.best_responses(captain)
        except (Exception, SystemExit) as error:
            cause, _ = what_it_raised(error)
            _audit(entrant, solution)
            raise SkyenvError(
                f"{entrant.name} is not scored: asked for its probabilities in all the states of "
                f"{solution.scenario.name}, {cause}. No battle is saved, since it did not fail "
                f"again in {AUDITS:,} random ones."
            ) from error


def _audit(entrant: Entrant, solution: Solution) -> None:
    """The solver's states come with no dice that lead to them, so a battle must be looked for."""
    audited = _AuditedEntrant(entrant.name, entrant.source)
    try:
        Pairing(audited, Entrant("random", "random"), solution.scenario, AUDITS, 0).play()
    except CaptainFaultError as fault:
        raise replace(fault, cause=f"asked for its probabilities, {fault.cause}") from None


@dataclass(frozen=True)
class _Audited:
    """Checks a captain's odds, but sails at random, to reach states that it would avoid."""

    captain: Any

    def decide(self, request: Request) -> Actions:
        checked_odds(self.captain, request.observations, request.masks)
        return random_orders(request.masks, request.luck)


class _AuditedEntrant(Entrant):
    def muster(self, scenario: Any) -> Captain:
        return _Audited(super().muster(scenario))
