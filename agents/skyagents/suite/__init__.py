"""The benchmark: a fixed suite of scenarios and opponents, and what is made of its scores."""
