"""Battles told in words and drawn."""
