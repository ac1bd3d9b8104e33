"""For a frontend with no rules: battles that are played here."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import APIRouter, Query, Response

from skyagents.server.encounter import Encounter, Standing
from skyagents.server.inline import inline_scenario
from skyagents.server.messages import GivenOrder, Hint, NewBattle, Odds, ScenarioOffered, View
from skyagents.server.offer import Offer, offered
from skyagents.server.refusals import refusal
from skyagents.server.register import Register
from skyagents.server.views import view_of
from skyagents.table.advice import chances_of
from skyenv import SCENARIOS, Battle, Deck, Scenario
from skyenv.inputs import check_seed
from skyenv.odds.orders import order_odds
from skyenv.sheets.deck import variants_of
from skyenv.sheets.loading import summary_of

ADVISER = "admiral"


def routes(offer: Offer) -> APIRouter:
    router, register = APIRouter(tags=["battles"]), Register()
    # A search must not hold up other requests, and a captain with memory may not be thread-safe.
    chartroom = ThreadPoolExecutor(max_workers=1)
    listed = [_listed(name, scenario) for name, scenario in offer.scenarios.items()]

    def under_way(battle: str) -> tuple[Standing, int]:
        encounter = register.find(battle)
        if (now := encounter.standing).battle.over:
            raise refusal(409, "path.battle", "the battle is over")
        return now, encounter.side

    @router.get("/scenarios")
    async def scenarios() -> list[ScenarioOffered]:
        """The scenarios on offer."""
        return listed

    @router.post("/battles", status_code=201)
    async def start(wanted: NewBattle | None = None) -> View:
        """Start a battle, and get your first question."""
        encounter = await asyncio.to_thread(_begin, offer, wanted or NewBattle())
        register.add(encounter)
        try:
            async with encounter.lock:
                await encounter.play(None, chartroom)
        except Exception:
            register.remove(encounter)
            raise
        return view_of(encounter, 0)

    @router.get("/battles/{battle}")
    async def view(battle: str, since: Annotated[int, Query(ge=0)] = 0) -> View:
        """The battle as it stands, with its events from number `since`."""
        async with (encounter := register.find(battle)).lock:  # an order may be under way
            return view_of(encounter, since)

    @router.post("/battles/{battle}/orders")
    async def order(battle: str, given: GivenOrder) -> View:
        """Give one order. The answer has the events that followed it, and your next question."""
        async with register.find(battle).lock:
            encounter = register.find(battle)  # it may have been deleted during the wait
            if encounter.is_new(given.turn, given.order):
                await encounter.play(given.order, chartroom)
            return view_of(encounter, encounter.standing.told[given.turn])

    @router.get("/battles/{battle}/odds")
    async def odds(battle: str) -> Odds:
        """The exact odds of each legal order, from what your side can see."""
        now, side = under_way(battle)
        found = await asyncio.to_thread(order_odds, now.battle, side)
        return Odds(turn=now.turn, odds={order.name: chances for order, chances in found.items()})

    @router.get("/battles/{battle}/hint")
    async def hint(battle: str) -> Hint:
        """What the admiral would order in your place."""
        now, side = under_way(battle)
        chances = chances_of(now.battle, offer.captains[ADVISER], side) or {}
        return Hint(
            turn=now.turn, order=max(chances, key=chances.__getitem__), probabilities=chances
        )

    @router.get("/battles/{battle}/drawing", response_class=_Drawing)
    async def drawing(battle: str) -> str:
        """The battle as your side sees it, as SVG."""
        encounter = register.find(battle)
        return encounter.standing.battle.draw(encounter.side)

    @router.get("/battles/{battle}/save")
    async def save(battle: str) -> Response:
        """Once it is over: the whole battle, secrets and all, for `skyenv replay`."""
        if not (fought := register.find(battle).standing.battle).over:
            raise refusal(409, "path.battle", "a save holds the enemy's secrets; finish the battle")
        return Response(fought.to_json(), media_type="application/json")

    @router.delete("/battles/{battle}", status_code=204)
    async def delete(battle: str) -> None:
        """Give up a battle's place."""
        async with register.find(battle).lock:
            register.remove(register.find(battle))

    return router


class _Drawing(Response):
    media_type = "image/svg+xml"


def _listed(name: str, scenario: Scenario | Deck) -> ScenarioOffered:
    ships = {
        tuple(f"{ship.name} ({ship.side.role.name.lower()})" for ship in map(each.ship, range(2)))
        for each in variants_of(scenario)
    }
    # The comments in a user's own file may give its secrets away.
    summary = summary_of(name) if name in SCENARIOS else None
    return ScenarioOffered(
        name=name, summary=summary, sides=[*ships.pop()] if len(ships) == 1 else None
    )


def _begin(offer: Offer, wanted: NewBattle) -> Encounter:
    opponent = offered(offer.captains, wanted.opponent, "body.opponent")
    captain, seed = offer.captains[opponent], check_seed(wanted.seed)
    if isinstance(given := wanted.scenario, str):
        scenario = offer.scenarios[name := offered(offer.scenarios, given, "body.scenario")]
    else:
        scenario = inline_scenario(given, offer.scenarios, seed)
        name = scenario.name
    start = Standing(Battle(scenario, seed))
    return Encounter(start, name, wanted.side, opponent, captain, isinstance(given, dict))
