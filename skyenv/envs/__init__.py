"""Thin adapters from the engine to PettingZoo and Gymnasium. They hold no rules."""
