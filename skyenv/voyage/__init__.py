"""Voyages between the shards: navigation, fatigue and meetings with pirates."""

from skyenv.voyage.loading import Voyage, load_voyage
from skyenv.voyage.log import VoyageLog, sail_one
from skyenv.voyage.prospects import Estimate, Prospects, sail_many
from skyenv.voyage.state import End

__all__ = [
    "End",
    "Estimate",
    "Prospects",
    "Voyage",
    "VoyageLog",
    "load_voyage",
    "sail_many",
    "sail_one",
]
