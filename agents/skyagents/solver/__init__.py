"""Solves small battles exactly, and measures how far a captain is from perfect play."""

from skyagents.solver.solution import Solution, is_cached, solve

__all__ = ["Solution", "is_cached", "solve"]
