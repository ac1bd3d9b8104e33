"""Self-play training with MaskablePPO. All but the recipe needs the `train` extra."""
