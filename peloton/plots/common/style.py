"""What all figures share: colours, the page, plain axes, and saving."""

import textwrap
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator

from peloton.base.arrays import Floats
from peloton.base.files import PICTURES, FilePath, require_output, whole_file
from peloton.base.text import clock

INK, FAINT_INK, RULE = "#1d2330", "#667085", "#d9dde5"
RED, BLUE, GREEN = "#d3222a", "#2a6fdb", "#1b8a3c"

_DOTS_PER_INCH = 150
_TIME_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 36_000)


def plain_text(text: str) -> str:
    """Escape a user's text, so that matplotlib does not read `$...$` as a formula."""
    return text.replace("$", r"\$")


def shortened(text: str, width: int) -> str:
    """Cut a user's text to `width` letters, at a word if possible, and escape it."""
    return plain_text(text if len(text) <= width else textwrap.wrap(text, width - 1)[0] + "…")


def quiet_axes(axes: Axes) -> None:
    """Give axes faint rules across, and no frame but the base line."""
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.spines["bottom"].set_color(INK)
    axes.tick_params(colors=FAINT_INK, labelsize=9, left=False)
    axes.grid(axis="y", color=RULE, linewidth=0.6)
    axes.set_axisbelow(True)


def clock_ticks(axis: Axis) -> None:
    """Mark round durations, as h:mm:ss, on an axis of seconds that has been drawn on."""
    axis.set_major_locator(MultipleLocator(time_step_s(float(np.ptp(axis.get_view_interval())), 7)))
    axis.set_major_formatter(FuncFormatter(lambda time_s, _: clock(time_s)))


def share_ticks(axis: Axis) -> None:
    """Mark percentages on an axis that runs from 0 to 1."""
    axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.3g}%"))


def time_step_s(span_s: float, most_steps: int) -> int:
    """Choose the shortest round duration that covers a span in `most_steps` or fewer."""
    return next(step_s for step_s in _TIME_STEPS_S if span_s <= most_steps * step_s)


def new_page(title: str, facts: list[str], left: float = 0.07) -> Figure:
    """Start an A4 page on its side, with a title and a line of facts `left` of its width from the edge."""
    figure = Figure(figsize=(11.69, 8.27), facecolor="white")
    figure.text(left, 0.945, shortened(title, 60), size=20, weight="bold", color=INK)
    figure.text(left, 0.912, plain_text("   ·   ".join(facts)), size=11, color=FAINT_INK)
    return figure


def footnote(figure: Figure, text: str, left: float) -> None:
    """Write a line of small print at the foot of a page, `left` of its width from the edge."""
    figure.text(left, 0.012, plain_text(text), size=7, color=FAINT_INK)


def strips(figure: Figure, count: int, *, top: float, unit: str) -> list[Axes]:
    """Stack `count` axes below `top`, a share of the page's height. They share one axis, marked in `unit`."""
    layout = {"left": 0.07, "right": 0.96, "top": top, "bottom": 0.06, "hspace": 0.085 * count}
    axes: list[Axes] = list(figure.subplots(count, sharex=True, squeeze=False, gridspec_kw=layout)[:, 0])
    for strip in axes:
        quiet_axes(strip)
        strip.margins(x=0)
        strip.yaxis.set_major_locator(MaxNLocator(3 if count > 3 else 5))
    axes[-1].xaxis.set_major_formatter("{x:g} " + unit)
    return axes


def title_strip(axes: Axes, text: str) -> None:
    """Write a small title over the left of a strip."""
    axes.set_title(text, loc="left", size=9, color=INK, pad=3)


def draw_heights(axes: Axes, distance_m: Floats, height_m: Floats) -> None:
    """Draw the profile of a road on a strip whose axis is in kilometres."""
    relief_m = max(float(np.ptp(height_m)), 60.0)  # so that a flat road looks flat
    base_m = height_m.min() - 0.1 * relief_m
    axes.fill_between(distance_m / 1000, base_m, height_m, color="#cfd8dc", linewidth=0)
    axes.plot(distance_m / 1000, height_m, color=INK, linewidth=1)
    axes.set_ylim(base_m, base_m + 1.2 * relief_m)
    title_strip(axes, "Height, m")


@contextmanager
def letters_may_be_missing() -> Iterator[None]:
    """Draw with no warning for a letter that the font lacks. A picture shows a box for it."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def save_figure(figure: Figure, path: FilePath) -> None:
    """Write a figure whole, in the format that the extension names."""
    ending = Path(path).suffix.lower()
    require_output(Path(path), PICTURES)
    with whole_file(path) as draft, matplotlib.rc_context({"pdf.fonttype": 42}), letters_may_be_missing():
        figure.savefig(draft, format=ending[1:], dpi=_DOTS_PER_INCH)
