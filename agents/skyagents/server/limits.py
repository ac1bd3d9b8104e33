"""The most that the server takes on. Its table in docs/server.md is made from these lines."""

BODY_BYTES = 100_000  # Bytes in a request's body
OPEN_BATTLES = 1000  # Battles kept at once
IDLE_SECONDS = 3600  # Seconds for which an untouched battle keeps its place on a full server
SEARCHED_ROUNDS = 100  # Rounds in an inline scenario against a search, or any captain with memory
FAULTS = 20  # Faults listed in one refusal
