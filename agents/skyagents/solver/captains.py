"""Captains who play one solved battle perfectly."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from skyagents.solver.playbook import Playbook
from skyagents.solver.recognition import Marks, marks_of_observations, marks_of_views
from skyenv import MemorylessCaptain, Request, SkyenvError
from skyenv.captain import Actions, Masks, Observations, sample


@dataclass(frozen=True, eq=False, repr=False)
class _Reader:
    book: Playbook
    battle: str

    def odds(self, marks: Marks, masks: Masks) -> NDArray[np.float32]:
        odds, open_ = masks.astype(np.float32), masks.sum(axis=1) > 1
        if not (len(self.book.marks) and self.book.knows(marks[open_]).all()) and open_.any():
            raise SkyenvError(
                f"this perfect captain solved {self.battle}, in which this situation cannot arise; "
                'skyagents.load("perfect", scenario) gives one for another battle'
            )
        odds[open_] = self.book.odds(marks[open_], masks[open_])
        return odds


class PerfectCaptain(_Reader, MemorylessCaptain):
    """For a battle in which the observation holds all that perfect play needs."""

    def probabilities(self, observations: Observations, masks: Masks) -> NDArray[np.float32]:
        return self.odds(marks_of_observations(observations, masks), np.asarray(masks))


class PerfectLookout(_Reader):
    """For the others, which turn on something open but unobserved, such as spare movement."""

    def decide(self, request: Request) -> Actions:
        marks = marks_of_views(request.views(), request.sides)
        return sample(self.odds(marks, request.masks), request.luck)
