"""The captain named "perfect"."""

from functools import cached_property

from numpy.typing import ArrayLike

from skyenv import Captain, Request
from skyenv.sheets.loading import ScenarioLike

HOME = "skirmish"


class Perfect:
    """Unless `load` is told the scenario, it plays the built-in one that can be solved."""

    def of(self, scenario: ScenarioLike) -> Captain:
        from skyagents.solver import solve  # SciPy is slow to import

        return solve(scenario).captain

    def decide(self, request: Request) -> ArrayLike:
        return self._at_home.decide(request)

    @cached_property
    def _at_home(self) -> Captain:
        return self.of(HOME)
