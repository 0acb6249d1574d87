"""DET curves on normal-deviate axes, where Gaussian scores give straight lines."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import ndtr, ndtri

from svspec.errors import InputError
from svspec.formats.atomic import replacing
from svspec.text import one_line
from svspec_ref.arrays import Reals
from svspec_ref.backend.error_rates import det_points, equal_error_rate

#: The target and the impostor scores of each curve, by its label.
Curves = Mapping[str, tuple[Reals, Reals]]

_SUFFIXES = (".png", ".svg", ".pdf")
_TICKS = np.array([0.001, 0.01, 0.1, 0.5, 1, 2, 5, 10, 20, 40, 60, 80, 90, 95, 99]) / 100
_LINE_STYLES = ("-", "--", "-.", ":")
# Rates of 0 and 1 lie at infinity, so they are drawn just off the plot.
_OFF_PLOT = 1e-7
# Points closer than this many standard deviations look the same.
_RESOLUTION = 0.002


def det_figure(curves: Curves, title: str = "") -> Figure:
    """Return a figure with one set of DET axes."""
    figure = Figure(figsize=(5.5, 5.5), layout="constrained")
    draw_det(figure.add_subplot(), curves, title)
    return figure


def draw_det(axes: Axes, curves: Curves, title: str = "") -> None:
    """Draw the curves on ``axes``, each with its pooled EER marked and given in the legend."""
    eers, lines, labels = [], [], []
    for index, (label, scores) in enumerate(curves.items()):
        misses, false_alarms = _visible_points(*det_points(*scores))
        eer = equal_error_rate(*scores)
        (line,) = axes.plot(false_alarms, misses, _LINE_STYLES[index % len(_LINE_STYLES)])
        axes.plot(_deviate(eer), _deviate(eer), "o", color=line.get_color(), markersize=4)
        eers.append(eer)
        lines.append(line)
        labels.append(f"{one_line(label)} ({eer:.2%})")

    # From 0.1% to 60%, and wider if an EER would fall near an edge.
    lowest = min([0.001, *(max(eer / 10, _TICKS[0]) for eer in eers if eer > 0)])
    limits = ndtri(lowest), ndtri(0.6 if max(eers) < 0.4 else _TICKS[-1])
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_ticks(ndtri(_TICKS), [f"{100 * tick:g}" for tick in _TICKS], fontsize="small")
    axes.axline((0, 0), slope=1, color="0.7", linewidth=0.6)
    axes.set(xlim=limits, ylim=limits, aspect="equal")
    axes.set(xlabel="False-alarm probability (%)", ylabel="Miss probability (%)")
    axes.grid(color="0.9")
    axes.set_title(one_line(title), parse_math=False)
    legend = axes.legend(lines, labels, title="EER: pooled, interpolated", loc="best")
    for text in legend.get_texts():
        text.set_parse_math(False)


def write_det(path: Path, curves: Curves, title: str = "") -> None:
    """Write the curves to a PNG, SVG or PDF file."""
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(f"{path}: the name of a plot must end in {', '.join(_SUFFIXES)}")
    with replacing(path) as scratch:
        det_figure(curves, title).savefig(scratch, dpi=150)


def _deviate(rates: Reals | float) -> Reals:
    return np.asarray(ndtri(np.clip(rates, _OFF_PLOT, 1 - _OFF_PLOT)))


def _visible_points(misses: Reals, false_alarms: Reals) -> tuple[Reals, Reals]:
    """Return the curve in normal deviates, at even steps along it.

    Tied scores give long straight pieces of the ROC, which bend on these axes, and millions of
    scores give more points than a picture can show. Resampling serves both.
    """
    grid = ndtr(np.arange(ndtri(_OFF_PLOT), -ndtri(_OFF_PLOT), _RESOLUTION))
    along = misses - false_alarms  # rises from point to point
    steps = np.union1d(np.interp(grid, misses, along), np.interp(-grid, -false_alarms, along))
    return _deviate(np.interp(steps, along, misses)), _deviate(
        np.interp(steps, along, false_alarms)
    )
