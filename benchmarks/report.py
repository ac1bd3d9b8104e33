"""Prints tables as the manual has them."""

from collections.abc import Iterable, Sequence

from skyagents.arena.match import MatchResult


def table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n{title}\n\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)


def scored(result: MatchResult) -> str:
    return f"{result.score:.3f} ±{(result.ci95[1] - result.ci95[0]) / 2:.3f}"


def rounded(figure: float) -> str:
    """To three digits."""
    return f"{float(f'{figure:.3g}'):,.10g}"
