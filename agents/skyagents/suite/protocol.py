"""What the benchmark plays. A change to any of it needs a new version, which a test enforces."""

from dataclasses import dataclass

from skyenv.envs.two_captains import TwoCaptainsEnv

PERFECT = "perfect"


@dataclass(frozen=True)
class Versions:
    """Results compare only where all three agree."""

    suite: str
    """Of the scenarios, the games and their seeds."""
    rules: str
    """The environment's id."""
    opponents: str


@dataclass(frozen=True)
class Suite:
    versions: Versions
    exact: str
    """The scenario that is solved. Perfect play is the one opponent there."""
    scenarios: tuple[str, ...]
    opponents: tuple[str, ...]
    games: int
    """Against each opponent in each scenario. Perfect play gets as many as they do together."""


STANDARD = Suite(
    Versions(suite="1", rules=str(TwoCaptainsEnv.metadata["name"]), opponents="1"),
    exact="skirmish",
    scenarios=("raid", "blockade", "duel", "open-skies", "held-out"),
    opponents=("random", "boarder", "gunner", "rammer", "runner", "admiral"),
    games=1000,
)
