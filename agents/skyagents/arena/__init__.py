"""Matches between captains, and their statistics."""
