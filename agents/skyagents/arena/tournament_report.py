"""A tournament's chart and its spreadsheet."""

import csv
import io
import textwrap

import numpy as np

from skyagents import charts
from skyagents.arena.tournament import TournamentResult
from skyagents.files import as_cell


def as_chart(result: TournamentResult) -> str:
    """SVG: the cross-table, the ratings and the mixture, on one row for each captain."""
    order, count = result.ranking, len(result.captains)
    ranked = [result.captains[place] for place in order]
    names = [standing.name for standing in ranked]
    scores = np.array(result.scores)[np.ix_(order, order)]
    np.fill_diagonal(scores, np.nan)
    ratings, rows = np.array([each.rating for each in ranked]), np.arange(count) + 0.5
    notes = "\n".join(textwrap.fill(note, 100) for note in result.notes)
    widths = [max(2.4, 0.55 * count), 2.6, 1.6]
    longest = max(len(charts.label(name)) for name in names)
    height = 1.6 + 0.4 * count + 0.045 * longest + 0.2 * len(notes.splitlines())
    with charts.chart(sum(widths) + 0.8 + 0.09 * longest, height) as figure:
        table, rating, mixture = figure.subplots(1, 3, width_ratios=widths)
        charts.draw_cross_table(table, scores, names, names)
        table.set_title("Row's score against column")
        reaches = [each.ci95[1] - each.rating for each in ranked]
        rating.axvline(0, color="0.85", linewidth=1)
        rating.errorbar(ratings, rows, xerr=reaches, fmt="o", markersize=4, capsize=4, color="0.15")
        rating.set_title("Rating, with 95% interval")
        shares = [each.equilibrium for each in ranked]
        bars = mixture.barh(rows, shares, 0.6, color=charts.SIDE_COLORS[1])
        mixture.bar_label(bars, [f"{share:.0%}" for share in shares], padding=3)
        mixture.set(title="Equilibrium share", xlim=(0, 1.35), xticks=[])
        mixture.spines["bottom"].set_visible(False)
        for axes in (rating, mixture):
            axes.set(ylim=(count, 0), yticks=[])
        scenario = charts.label(result.scenario)
        figure.suptitle(f"{scenario}: {result.games:,} games a pairing, seed {result.seed}")
        if notes:
            figure.supxlabel(notes, fontsize="small")
        return charts.svg_of(figure)


def as_csv(result: TournamentResult) -> str:
    """A row for each pairing."""
    written = io.StringIO()
    sheet = csv.writer(written)
    sheet.writerow(["first", "second", "games", "wins", "draws", "losses", "score", "low", "high"])
    for each in result.pairings:
        counts = each.games, each.wins, each.draws, each.losses
        sheet.writerow([*map(as_cell, (each.first, each.second)), *counts, each.score, *each.ci95])
    return written.getvalue()
