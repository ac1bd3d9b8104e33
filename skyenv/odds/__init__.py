"""Exact odds, found by running the engine on every way that the dice can fall.

In each question, side 0 of a scenario acts against side 1.
"""

from skyenv.odds.boarding import GrappleOdds, RamOdds, grapple, ram
from skyenv.odds.gunnery import ShotOdds, shot, shots
from skyenv.odds.sailing import ContestOdds, ManeuverOdds, contest, maneuver
from skyenv.odds.spread import Spread

__all__ = [
    "ContestOdds",
    "GrappleOdds",
    "ManeuverOdds",
    "RamOdds",
    "ShotOdds",
    "Spread",
    "contest",
    "grapple",
    "maneuver",
    "ram",
    "shot",
    "shots",
]
