"""The most that the server takes on. Its table in docs/server.md is made from these lines."""

BODY_BYTES = 100_000  # Bytes in a request's body
OPEN_BATTLES = 1000  # Battles kept at once
IDLE_SECONDS = 3600  # Seconds for which an untouched battle keeps its place on a full server
INLINE_ROUNDS = 100  # Rounds in an inline scenario
INLINE_SIZE = 20  # Size of a ship in one
INLINE_HANDS = 200  # Sailors and marines on such a ship
THINKING_SECONDS = 10  # Seconds that the opponent may think over one request in one
FAULTS = 20  # Faults listed in one refusal
