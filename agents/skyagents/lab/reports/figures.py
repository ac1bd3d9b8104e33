"""A study's charts, as SVG."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from skyagents.charts import SIDE_COLORS, chart, draw_cross_table, label, svg_of
from skyagents.lab.balance import Balance
from skyagents.lab.compare import Comparison
from skyagents.lab.estimates import Estimate
from skyagents.lab.prices import HARMS, MATTERS
from skyagents.lab.reports.findings import ENDINGS
from skyagents.lab.tactics import Tactics

WIDTH = 9.5
_GREY, _FAINT = "#8a94a3", "#d9dee6"
_SELDOM = 0.05


def prices(study: Tactics) -> str:
    """Price and use side by side, since the one is not the other."""
    with chart(WIDTH, 6.2) as figure:
        panels = figure.subplots(1, 4, width_ratios=[3, 1.2, 3, 1.2])
        panels[2].sharex(panels[0])
        for side, (worth, use) in enumerate(panels.reshape(2, 2)):
            own = [each for each in study.prices if each.side == side and each.usable]
            own.sort(key=lambda each: -each.price)
            colors = [SIDE_COLORS[side] if p.verdict in (MATTERS, HARMS) else _GREY for p in own]
            _dots(worth, [p.order for p in own], [Estimate(p.price, p.ci95) for p in own], colors)
            worth.axvline(0, color=_GREY, linewidth=0.8)
            worth.set(title=label(study.balance.sides[side].ship), xlabel="price: score lost")
            _bars(use, [each.battles_with_it for each in own])
            use.set(ylim=worth.get_ylim(), yticks=[], xlabel="battles with it")
        return svg_of(figure)


def endings(balances: Sequence[Balance], names: Sequence[str]) -> str:
    with chart(WIDTH, 1.4 + 0.3 * len(names)) as figure:
        axes, left = figure.subplots(), np.zeros(len(names))
        for number, name in enumerate(ENDINGS.values()):
            if (shares := np.array([each.endings[number].share.value for each in balances])).any():
                bars = axes.barh(
                    range(len(names)), shares, left=left, color=f"C{number}", label=name
                )
                texts = [f"{share:.0%}" * bool(share >= _SELDOM) for share in shares]
                axes.bar_label(bars, texts, label_type="center", color="white")
                left += shares
        axes.set_yticks(range(len(names)), map(label, names))
        axes.set(xlim=(0, 1), ylim=(len(names) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(loc="outside lower center", ncols=4)
        return svg_of(figure)


def cross_table(study: Tactics) -> str:
    names, sides = study.dominance.captains, study.balance.sides
    scores = np.reshape([cell.score for cell in study.dominance.cross_table], (len(names), -1))
    with chart(WIDTH, 5) as figure:
        draw_cross_table(axes := figure.subplots(), scores, names, names)
        axes.set(ylabel=f"as {label(sides[0].ship)}", xlabel=f"as {label(sides[1].ship)}")
        return svg_of(figure)


def course(study: Tactics) -> str:
    rounds = [each.round for each in study.course]
    with chart(WIDTH, 2.6) as figure:
        left, right = figure.subplots(1, 2)
        for axes, title, estimates in (
            (left, "Mean range", [each.range for each in study.course]),
            (right, "Battles still being fought", [each.still_fighting for each in study.course]),
        ):
            values, low, high = _columns(estimates)
            axes.plot(rounds, values, marker=".", color=SIDE_COLORS[1])
            axes.fill_between(rounds, low, high, color=SIDE_COLORS[1], alpha=0.2, linewidth=0)
            axes.set(title=title, xlabel="round", ylim=(0, None))
            axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        right.yaxis.set_major_formatter(PercentFormatter(1))
        return svg_of(figure)


def habits(study: Tactics, side: int) -> str:
    """A row for each order that is ever a fair share of its stage's picks."""
    own = [habit for habit in study.habits if habit.side == side]
    given = {habit.order for habit in own if habit.share >= _SELDOM}
    rows = [price for price in study.prices if price.side == side and price.order in given]
    orders, stages = [row.order for row in rows], np.array([row.stage for row in rows])
    with chart(WIDTH, 1.2 + 0.22 * len(orders)) as figure:
        panels = figure.subplots(1, 2, width_ratios=[2, 3], sharey=True)
        for axes, by in zip(panels, ("range", "round"), strict=True):
            places = sorted({habit.at for habit in study.habits if habit.by == by}) or [0]
            shares = np.full((max(1, len(orders)), len(places)), np.nan)
            for habit in own:
                if habit.by == by and habit.order in given:
                    shares[orders.index(habit.order), places.index(habit.at)] = habit.share
            shades = ("Oranges", "Blues")[side]
            cells = axes.imshow(shares, shades, vmin=0, vmax=1, aspect="auto", interpolation="none")
            ticks = range(0, len(places), 1 + len(places) // 16)
            axes.set_xticks(ticks, [str(places[tick]) for tick in ticks])
            axes.set(xlabel=by, facecolor=_FAINT)
            for row in np.flatnonzero(stages[1:] != stages[:-1]):
                axes.axhline(row + 0.5, color="black", linewidth=0.8)
        panels[0].set_yticks(range(len(orders)), orders)
        panels[0].set_title(label(study.balance.sides[side].ship))
        figure.colorbar(cells, format=PercentFormatter(1), label="of the stage's picks", aspect=30)
        return svg_of(figure)


def scores(study: Comparison) -> str:
    sides = [row.balance.sides[0] for row in study.scenarios]
    names = [row.scenario for row in study.scenarios]
    with chart(WIDTH, 1 + 0.3 * len(names)) as figure:
        estimates = [Estimate(side.score, side.ci95) for side in sides]
        _dots(axes := figure.subplots(), names, estimates, [SIDE_COLORS[0]] * len(names))
        axes.axvline(0.5, color=_GREY, linewidth=0.8)
        axes.set(xlim=(0, 1), xlabel="side 0's score")
        return svg_of(figure)


def _dots(
    axes: Axes, names: Sequence[str], estimates: Sequence[Estimate], colors: Sequence[str]
) -> None:
    values, low, high = _columns(estimates)
    rows = np.arange(len(names))
    axes.hlines(rows, low, high, list(colors), linewidth=2)
    axes.scatter(values, rows, 22, list(colors), zorder=3)
    axes.set_yticks(rows, map(label, names))
    axes.set_ylim(max(1, len(names)) - 0.5, -0.5)
    axes.grid(axis="y", color=_FAINT, linewidth=0.5)
    axes.set_axisbelow(True)


def _bars(axes: Axes, shares: Sequence[Estimate]) -> None:
    values, low, high = _columns(shares)
    axes.barh(range(len(values)), values, color=_FAINT)
    axes.hlines(range(len(values)), low, high, _GREY)
    axes.set_xticks([0, 1], ["0", "all"])
    axes.set_xlim(0, 1)


def _columns(estimates: Sequence[Estimate]) -> np.ndarray:
    return np.reshape([(value, *ci95) for value, ci95 in estimates], (-1, 3)).T
