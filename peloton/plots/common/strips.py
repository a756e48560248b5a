"""A page of strips that share one axis along the road."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from peloton.base.arrays import Floats
from peloton.plots.common.style import FAINT_INK, INK, plain_text, quiet_axes, shortened

RED, BLUE, GREEN = "#d3222a", "#2a6fdb", "#1b8a3c"


def new_page(title: str, facts: list[str]) -> Figure:
    """An A4 page on its side."""
    figure = Figure(figsize=(11.69, 8.27), facecolor="white")
    figure.text(0.07, 0.945, shortened(title, 60), size=20, weight="bold", color=INK)
    figure.text(0.07, 0.912, plain_text("   ·   ".join(facts)), size=11, color=FAINT_INK)
    return figure


def strips(figure: Figure, count: int, *, top: float, unit: str) -> list[Axes]:
    layout = {"left": 0.07, "right": 0.96, "top": top, "bottom": 0.06, "hspace": 0.085 * count}
    axes: list[Axes] = list(figure.subplots(count, sharex=True, squeeze=False, gridspec_kw=layout)[:, 0])
    for strip in axes:
        quiet_axes(strip)
        strip.margins(x=0)
        strip.yaxis.set_major_locator(MaxNLocator(3 if count > 3 else 5))
    axes[-1].xaxis.set_major_formatter(StrMethodFormatter("{x:g} " + unit))
    return axes


def label(axes: Axes, text: str) -> None:
    axes.set_title(text, loc="left", size=9, color=INK, pad=3)


def draw_heights(axes: Axes, distance_m: Floats, height_m: Floats) -> None:
    relief_m = max(float(np.ptp(height_m)), 60.0)  # so that a flat road looks flat
    base_m = height_m.min() - 0.1 * relief_m
    axes.fill_between(distance_m / 1000, base_m, height_m, color="#cfd8dc", linewidth=0)
    axes.plot(distance_m / 1000, height_m, color=INK, linewidth=1)
    axes.set_ylim(base_m, base_m + 1.2 * relief_m)
    label(axes, "Height, m")
