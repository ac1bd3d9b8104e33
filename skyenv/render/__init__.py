"""Battles told in words."""
