"""A pacing plan as a page, and as a card for the stem."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from peloton.base.arrays import smooth
from peloton.base.text import KMH_PER_MPS, clock
from peloton.plots.common.style import (
    BLUE,
    FAINT_INK,
    GREEN,
    INK,
    RED,
    draw_heights,
    new_page,
    shortened,
    strips,
    title_strip,
)
from peloton.ride.pacing.plan import Plan

_EFFORT_EDGES = (0.8, 0.96, 1.04, 1.12)  # of the even power
_EFFORT_COLOURS = ("#bcd7f5", "#dcebd2", "#f4f0c8", "#fbc98a", "#f29b8f")
_CARD_MM, _ROW_MM, _HEAD_MM, _MARGIN_MM, _MM_AN_INCH = 34.0, 5.0, 12.0, 3.0, 25.4
_CARD_ROWS = 18  # 10 cm, the length of a stem


def _colours(plan: Plan) -> list[str]:
    efforts = [segment.power_w / plan.even_power_w for segment in plan.segments]
    return [_EFFORT_COLOURS[band] for band in np.digitize(efforts, _EFFORT_EDGES)]


def plan_figure(plan: Plan) -> Figure:
    """Draw a pacing plan on an A4 page: height, power, speed and W′ along the road."""
    grid, length_m = plan.course.grid, plan.course.distance_m
    facts = [
        f"{length_m / 1000:.1f} km in {clock(plan.time_s)}",
        f"{KMH_PER_MPS * length_m / plan.time_s:.1f} km/h",
        f"{plan.normalised_power_w:.0f} W normalised",
        f"{clock(plan.even_time_s - plan.time_s)} faster than an even {plan.even_power_w:.0f} W",
    ]
    figure = new_page(f"Pacing: {plan.course.name}", facts)
    heights, powers, speeds, reserves = strips(figure, 4, top=0.86, unit="km")
    draw_heights(heights, grid.distance_m, grid.height_m)
    turns_m = np.array(plan.turns_m)
    if turns_m.size:
        tops_m = np.interp(turns_m, grid.distance_m, grid.height_m)
        heights.plot(turns_m / 1000, tops_m, "v", color=RED, markersize=5, label="dead turn or hairpin")
        heights.legend(loc="lower right", bbox_to_anchor=(1, 0.92), frameon=False, fontsize=9)
    for segment, colour in zip(plan.segments, _colours(plan), strict=True):
        start_km, width_km = segment.start_m / 1000, (segment.end_m - segment.start_m) / 1000
        powers.bar(start_km, segment.power_w, width_km, align="edge", fc=colour, ec=FAINT_INK, lw=0.4)
        if width_km > length_m / 1000 / 90:
            at = start_km + width_km / 2, 0.06 * plan.even_power_w
            turned = 90 * (width_km < length_m / 1000 / 35)
            powers.text(
                *at, f"{segment.power_w:.0f}", ha="center", va="bottom", size=7.5, rotation=turned, color=INK
            )
    powers.axhline(plan.even_power_w, color=INK, linewidth=0.8, linestyle="--")
    title_strip(powers, "Power, W (dashed: the best even power)")
    km = grid.distance_m[1:] / 1000
    speeds.plot(
        km, KMH_PER_MPS * smooth(plan.run.speed_mps, max(len(km) / 2000, 0.3)), color=BLUE, linewidth=1
    )
    speeds.set_ylim(bottom=0)
    title_strip(speeds, "Speed, km/h")
    reserves.plot(km, plan.w_balance_j / 1000, color=GREEN, linewidth=1.4)
    reserves.set_ylim(0, 1.08 * plan.athlete.w_prime_j / 1000)
    title_strip(reserves, "W′ left, kJ")
    return figure


def card_figure(plan: Plan) -> Figure:
    """Draw a pacing plan as a card to tape to the stem.

    Printed at full size it is 34 mm wide. A long plan runs on in further strips, to cut and stack.
    """
    count = len(plan.segments)
    columns = -(-count // _CARD_ROWS)
    rows = -(-count // columns)
    width_mm = columns * (_CARD_MM + _MARGIN_MM) + _MARGIN_MM
    height_mm = _HEAD_MM + rows * _ROW_MM + 2 * _MARGIN_MM
    figure = Figure(figsize=(width_mm / _MM_AN_INCH, height_mm / _MM_AN_INCH), facecolor="white")
    axes = figure.add_axes(
        (0, 0, 1, 1), xlim=(-_MARGIN_MM, width_mm - _MARGIN_MM), ylim=(height_mm - _MARGIN_MM, -_MARGIN_MM)
    )
    axes.set_axis_off()
    for column in range(columns):
        left_mm = column * (_CARD_MM + _MARGIN_MM)
        axes.add_patch(
            Rectangle((left_mm, 0), _CARD_MM, height_mm - 2 * _MARGIN_MM, fill=False, linewidth=0.5, zorder=3)
        )
        axes.text(left_mm + 1, 3.6, shortened(plan.course.name, 22), size=6.5, weight="bold")
        axes.text(
            left_mm + 1, 6.8, f"{plan.course.distance_m / 1000:.1f} km in {clock(plan.time_s)}", size=6.5
        )
        for right_mm, heading in ((10.5, "from km"), (22.0, "watts"), (33.0, "at")):
            axes.text(left_mm + right_mm, _HEAD_MM - 1, heading, size=6, ha="right", color=FAINT_INK)
    time_s = 0.0
    for number, (segment, colour) in enumerate(zip(plan.segments, _colours(plan), strict=True)):
        left_mm, top_mm = number // rows * (_CARD_MM + _MARGIN_MM), _HEAD_MM + number % rows * _ROW_MM
        axes.add_patch(Rectangle((left_mm, top_mm), _CARD_MM, _ROW_MM, fc=colour, ec="white", lw=0.5))
        cells = (
            (10.5, f"{segment.start_m / 1000:.1f}", 9),
            (22.0, f"{segment.power_w:.0f}", 11),
            (33.0, clock(time_s), 6.5),
        )
        for right_mm, text, size in cells:
            weight, middle_mm = "bold" if size > 10 else "normal", top_mm + 0.56 * _ROW_MM
            axes.text(left_mm + right_mm, middle_mm, text, size=size, weight=weight, ha="right", va="center")
        time_s += segment.time_s
    return figure
