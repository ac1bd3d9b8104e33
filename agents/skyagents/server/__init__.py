"""The HTTP API, and the page to play on."""
