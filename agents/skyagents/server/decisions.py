"""For a frontend with its own rules: a situation in, an order out."""

import random

from fastapi import APIRouter

from skyagents.server.messages import CaptainOffered, Decision, Query
from skyagents.server.offer import Offer, offered
from skyagents.server.refusals import Refusal, refusal
from skyenv import Action, MemorylessCaptain
from skyenv.captain import sample
from skyenv.situation import QUESTIONS, by_order, mask_of, observation_of


def routes(offer: Offer) -> APIRouter:
    router = APIRouter(tags=["captains"])

    @router.get("/captains")
    async def captains() -> list[CaptainOffered]:
        """The captains on offer."""
        return [
            CaptainOffered(name=name, decides=isinstance(captain, MemorylessCaptain))
            for name, captain in offer.captains.items()
        ]

    @router.post("/captains/{name}/decide")
    async def decide(name: str, query: Query) -> Decision:
        """One order for a situation of your own game. Nothing is kept."""
        captain = offer.captains[offered(offer.captains, name, "path.name", 404)]
        if not isinstance(captain, MemorylessCaptain):
            raise refusal(422, "path.name", f"{name} needs a whole battle; start one at /battles")
        situation = vars(query.situation)
        _check_stage(situation, query.legal)
        mask = mask_of(query.legal)
        chances = captain.probabilities(observation_of(situation)[None], mask[None])[0]
        order = sample(chances, random.random() if query.luck is None else query.luck)
        return Decision(order=Action(int(order)).name, probabilities=by_order(chances, mask))

    return router


def _check_stage(situation: dict[str, int], legal: list[Action]) -> None:
    """A network would answer a muddled question without complaint."""
    flags = [flag for flag in QUESTIONS if situation[flag]]
    if len(flags) != 1:
        raise refusal(422, "body.situation", f"exactly one of {', '.join(QUESTIONS)} must be 1")
    fitting = QUESTIONS[flags[0]]
    if strays := [(n, order) for n, order in enumerate(legal) if order not in fitting]:
        faults = ((("body", "legal", n), f"{o.name} is no answer to {flags[0]}") for n, o in strays)
        raise Refusal(422, faults)
