"""A captain that needs no training: it imagines the battle's futures from its own side's view."""

from skyagents.captains.search.captain import Search

__all__ = ["Search"]
