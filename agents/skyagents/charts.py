"""What every chart shares: its look, and that users' names stay plain text in it."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

SIDE_COLORS = ("#c2572b", "#2b6cb0")
_LONGEST_LABEL = 36
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",  # the reader's own fonts then draw any script
    "svg.hashsalt": "skyenv",
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
}


@contextmanager
def chart(width: float, height: float) -> Iterator[Figure]:
    """A figure of so many inches. Draw it, and call `svg_of`, inside the block."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure((width, height), layout="constrained")


def svg_of(figure: Figure) -> str:
    """An `<svg>` element, which serves as a file or inside a page."""
    written = io.StringIO()
    figure.savefig(
        written, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    return written.getvalue()[written.getvalue().index("<svg") :]


def label(name: str) -> str:
    """A name that leaves room for the chart. Paths differ at their ends, so the end is kept."""
    return name if len(name) <= _LONGEST_LABEL else f"…{name[1 - _LONGEST_LABEL :]}"


def draw_cross_table(
    axes: Axes, scores: NDArray[np.float64], rows: Sequence[str], columns: Sequence[str]
) -> None:
    """Each row's score against each column. A NaN leaves its cell empty."""
    axes.pcolormesh(scores, cmap="RdBu_r", vmin=0, vmax=1, edgecolors="white")
    axes.set_xticks(np.arange(len(columns)) + 0.5, map(label, columns), rotation=30, ha="right")
    axes.set_yticks(np.arange(len(rows)) + 0.5, map(label, rows))
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    for row, column in np.argwhere(~np.isnan(scores)):
        score = scores[row, column]
        ink = "white" if abs(score - 0.5) > 0.3 else "black"
        axes.text(column + 0.5, row + 0.5, f"{score:.2f}", ha="center", va="center", color=ink)
