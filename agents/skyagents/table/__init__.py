"""Play at a real table: people who give orders and throw dice, saves, and advice."""
