"""Four scripted captains: the boarder, the gunner, the rammer and the runner.

They share their seamanship and differ in a `Temper`. They see only the observation and the mask.
"""

from skyagents.captains.doctrines.doctrine import DOCTRINES, Doctrine

__all__ = ["DOCTRINES", "Doctrine"]
