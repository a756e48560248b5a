"""A field test on one page: each run's CdA, and its virtual elevation."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from peloton.base.arrays import Floats
from peloton.plots.common.style import (
    BLUE,
    FAINT_INK,
    GREEN,
    INK,
    RED,
    new_page,
    quiet_axes,
    shortened,
    strips,
    title_strip,
)
from peloton.ride.aero.field_test import AeroRun, AeroTest

_COLOURS = (BLUE, RED, GREEN, "#e08a00", "#8e44ad", "#008b99")
_LEAST_RELIEF_M = 2.0


def aero_figure(test: AeroTest) -> Figure:
    """Draw a field test on an A4 page.

    With its own CdA, a good run's virtual elevation lies on the road. With the first set-up's, a faster run
    sinks below it.
    """
    first = next(iter(test.setups))
    facts = [
        f"{each.verdict}: {each.cda_m2:+.4f} ± {each.high_m2 - each.cda_m2:.4f} m²"
        for each in test.differences[:1]
    ]
    figure = new_page("Field test", [fact[:110] for fact in (*facts, f"Crr {test.crr:.4f}")])
    colours = {setup: _COLOURS[number % len(_COLOURS)] for number, setup in enumerate(test.setups)}
    _draw_cdas(figure.add_axes((0.07, 0.69, 0.89, 0.17)), test, colours)
    heights, drifts = strips(figure, 2, top=0.59, unit="km")
    for number, run in enumerate(test.runs, 1):
        colour = colours[run.setup]
        heights.plot(*_broken(run, run.height_m), color="#b0bac2", linewidth=3, zorder=1)
        heights.plot(*_broken(run, run.virtual_m), color=colour, linewidth=1)
        drifts.plot(*_broken(run, run.drift_m), color=colour, linewidth=1.4)
        end = run.along_m[-1, 1] / 1000, run.drift_m[-1, 1]
        drifts.annotate(
            str(number), end, (3, 0), textcoords="offset points", color=colour, size=9, va="center"
        )
    drifts.axhline(0, color=INK, linewidth=0.8)
    for axes in (heights, drifts):
        low_m, high_m = axes.get_ylim()
        axes.set_ylim(min(low_m, -_LEAST_RELIEF_M), max(high_m, _LEAST_RELIEF_M))
    title_strip(heights, "Virtual elevation with each run's own CdA, m (grey: the road; gaps: no pedalling)")
    title_strip(
        drifts,
        f"Its height above the road with the CdA of {shortened(first, 30)}, m: a run with less drag sinks",
    )
    return figure


def _draw_cdas(axes: Axes, test: AeroTest, colours: dict[str, str]) -> None:
    for setup, cda_m2 in test.setups.items():
        axes.axhline(cda_m2, color=colours[setup], linewidth=0.8, linestyle="--")
    for number, run in enumerate(test.runs, 1):
        axes.plot(number, run.cda_m2, "o", color=colours[run.setup])
        axes.annotate(
            f"{run.cda_m2:.4f}",
            (number, run.cda_m2),
            (0, 6),
            textcoords="offset points",
            ha="center",
            size=8,
            color=INK,
        )
    width = max(120 // len(test.runs), 5)
    labels = [f"{number}\n{shortened(run.setup, width)}" for number, run in enumerate(test.runs, 1)]
    axes.set_xticks(range(1, len(test.runs) + 1), labels, color=FAINT_INK)
    cdas_m2 = [run.cda_m2 for run in test.runs]
    room_m2 = max(0.3 * np.ptp(cdas_m2), 0.003)
    axes.set(xlim=(0.5, len(test.runs) + 0.5), ylim=(min(cdas_m2) - room_m2, max(cdas_m2) + room_m2))
    quiet_axes(axes)
    title_strip(axes, "CdA of each run, m² (dashed: the mean of its set-up)")


def _broken(run: AeroRun, values: Floats) -> tuple[Floats, Floats]:
    """Kilometres and values for one line through a run's stretches, broken where they do not meet."""
    gaps = 2 * (1 + np.flatnonzero(run.along_m[1:, 0] > run.along_m[:-1, 1]))
    return np.insert(run.along_m.ravel() / 1000, gaps, np.nan), np.insert(values.ravel(), gaps, np.nan)
