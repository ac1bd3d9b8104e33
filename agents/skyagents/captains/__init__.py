"""Captains to play against."""
