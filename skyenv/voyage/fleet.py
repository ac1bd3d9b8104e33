"""Many sailings of one voyage, as arrays."""

import numpy as np
from numpy.typing import NDArray

from skyenv.batch import BattleBatch
from skyenv.captain import Captain, check_captain
from skyenv.engine.maneuvers import unused_slot_bonus
from skyenv.engine.opening import openings
from skyenv.engine.records import Records, blank, copies, draft, pack
from skyenv.engine.seeds import Seeds, draw_variants
from skyenv.engine.state import BattleState
from skyenv.playout import play_out
from skyenv.sheets.deck import Deck, variants_of
from skyenv.sheets.scenario import Scenario
from skyenv.sheets.voyage import VoyageSheet
from skyenv.terms import Ending, Talent
from skyenv.voyage import sailing
from skyenv.voyage.loading import Voyage
from skyenv.voyage.state import NO_SHARD, OURS, Chart, End, Hand, LegState, VoyageState


class Fleet:
    """A sailing for each seed. What befalls one does not depend on the others."""

    def __init__(self, voyage: Voyage, captains: tuple[Captain, Captain], seeds: Seeds) -> None:
        self._meeting = voyage.meeting
        self._captains = check_captain(captains[0]), check_captain(captains[1])
        opening = openings(voyage.meeting).records[0]
        self._charts, self._legs = _chart(voyage, opening), _legs(voyage.sheet)
        crew = _crew(voyage.sheet, opening)
        self._crews = np.tile(crew, (len(seeds), 1))
        self.hands = len(crew)
        self.voyages = blank(VoyageState, len(seeds))
        self.voyages["stream"] = seeds
        for rank in ("sailors", "marines"):
            self.voyages[rank] = opening.ships[OURS][rank]

    @property
    def under_way(self) -> int:
        return int(np.sum(self.voyages["end"] == End.NONE))

    def sail(self, *, one_step: bool = False) -> None:
        """Sail each on until it ends or meets pirates."""
        sailing.sail(self.voyages, self._crews, self._charts, self._legs, one_step)

    def fight(self) -> BattleBatch | None:
        """Fight every meeting that is due, in one batch, and give it if there was one."""
        met = self.voyages["meeting"].nonzero()[0]
        if not len(met):
            return None
        battles = _Meetings(self._meeting, self.voyages[met])
        for _ in play_out(battles, self._captains, np.full(len(met), OURS)):
            pass
        ships = battles.records["ships"][:, OURS]
        left = np.stack([ships["sailors"], ships["marines"]], axis=1)
        sailing.bury(self.voyages, self._crews, met, left)
        self.voyages["end"][met] = _ends(battles, ships["fate"])
        return battles


class _Meetings(BattleBatch):
    """A battle for each voyage, without the hands who are out or have fallen."""

    def __init__(self, meeting: Scenario | Deck, voyages: Records) -> None:
        super().__init__(meeting, len(voyages), autoreset=False)
        seeds = voyages["meeting_seed"].copy()
        drawn = copies(self._openings, draw_variants(seeds, self._bounds))
        self._set_openings(drawn, np.ones(self.size))
        self._slots["first_opening"] = self._slots["last_opening"] = np.arange(self.size)
        ships = self._openings["ships"][:, OURS]
        ships["sailors"], ships["marines"] = voyages["sailors"], voyages["marines"]
        ships["starting_hands"] = voyages["sailors"] + voyages["marines"]
        self.reset(seeds)


def _ends(battles: BattleBatch, fates: NDArray[np.int64]) -> NDArray[np.int64]:
    overrun = (battles.endings == Ending.OBJECTIVE) & (battles.winners != OURS)
    taken = overrun | (fates == Ending.CAPTURE) | (fates == Ending.STRIKE)
    return np.select([fates == Ending.WRECK, taken], [End.WRECKED, End.TAKEN], End.NONE)


def _chart(voyage: Voyage, opening: BattleState) -> Records:
    chart, sheet, ship = draft(Chart), voyage.sheet, opening.ships[OURS]
    chart.seamanship = int(ship.seamanship + unused_slot_bonus(opening, ship, 1))
    chart.navigator = sheet.navigator
    chart.navigation_dice = 3 if Talent.PRACTICAL_ASTRONOMY in voyage.ship.side.talents else 4
    chart.lost_at_dice = sheet.lost_at_dice
    chart.try_nearest_shard = sheet.try_nearest_shard
    chart.healing = sheet.healing
    chart.rules = variants_of(voyage.meeting)[0].rules
    charts = blank(Chart)
    pack(chart, charts[0])
    return charts


def _legs(sheet: VoyageSheet) -> Records:
    legs = blank(LegState, len(sheet.legs))
    for state, leg in zip(legs, sheet.legs, strict=True):
        state.days, state.rest_hours = leg.days, leg.rest_hours
        state.nearest_shard = leg.nearest_shard or NO_SHARD
        own = leg.pirate_chance
        state.pirate_chance = sheet.pirates.chance if own is None else own
    return legs


def _crew(sheet: VoyageSheet, opening: BattleState) -> Records:
    ship = opening.ships[OURS]
    crew = blank(Hand, ship.sailors + ship.marines)
    sailors, marines = crew[: ship.sailors], crew[ship.sailors :]
    sailors["strength"], marines["strength"] = sheet.sailor_strength, sheet.marine_strength
    sailors["native"][: sheet.native_sailors] = marines["native"][: sheet.native_marines] = True
    marines["marine"] = True
    return crew
