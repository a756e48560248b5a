"""A pacing plan on one page, and a ride laid over it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from peloton.base.arrays import Floats, smooth
from peloton.base.text import clock, signed_clock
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
from peloton.ride.pacing.review import CAUSES, Review
from peloton.ride.pacing.wording import rough
from peloton.ride.units import METRIC, Units

_EFFORT_EDGES = (0.8, 0.96, 1.04, 1.12)  # of the even power
_EFFORT_COLOURS = ("#bcd7f5", "#dcebd2", "#f4f0c8", "#fbc98a", "#f29b8f")
_CAUSE_COLOURS = dict(zip(CAUSES, (RED, BLUE, "#e08a00", GREEN), strict=True))
_POINTS = 600  # across a strip; anything finer is smoothed away
_LABELS, _HEADROOM = 14, 1.35  # so many fit side by side over a profile, on axes this much higher


def effort_colours(plan: Plan) -> list[str]:
    """A colour for each segment, from blue for easy to red for hard."""
    efforts = [segment.power_w / plan.even_power_w for segment in plan.segments]
    return [_EFFORT_COLOURS[band] for band in np.digitize(efforts, _EFFORT_EDGES)]


def plan_figure(plan: Plan, units: Units = METRIC) -> Figure:
    """Draw a pacing plan on an A4 page: height, power, speed, any wind, and W′ or work along the road."""
    time, low, high = (rough(each, plan.time_s) for each in (plan.time_s, plan.time_low_s, plan.time_high_s))
    facts = [
        f"{units.along(plan.course.distance_m)} {units.length} in about {time} ({low} to {high})",
        f"{plan.normalised_power_w:.0f} W normalised, {plan.intensity:.0%} of FTP",
        f"{plan.work_j / 1000:,.0f} kJ",
        *[f"eat {plan.food_gph:.0f} g an hour"] * bool(plan.food_gph),
        *["leaves a run"] * plan.triathlon,
    ]
    figure, headwind_mps = new_page(f"Pacing: {plan.course.name}", facts), plan.outing.cells.headwind_mps
    windy = bool(headwind_mps.any())
    heights, powers, speeds, *winds, body = strips(figure, 4 + windy, top=0.86, unit=units.length)
    along = plan.course.grid.distance_m[1:] / units.length_m
    _draw_road(heights, plan, units)
    _draw_powers(powers, plan, units)
    powers.axhline(plan.even_power_w, color=INK, linewidth=0.8, linestyle="--")
    title_strip(powers, "Power, W (dashed: the best even power)")
    speeds.plot(along, _smoothed(plan.run.speed_mps, 4 * _POINTS) / units.speed_mps, color=BLUE, linewidth=1)
    speeds.set_ylim(bottom=0)
    title_strip(speeds, f"Speed, {units.speed}")
    for axes in winds:
        axes.fill_between(
            along, _smoothed(headwind_mps, _POINTS) / units.speed_mps, color=FAINT_INK, linewidth=0
        )
        title_strip(axes, f"Headwind as you feel it, {units.speed}")
    if plan.uses_reserve:
        body.plot(along, 100 * plan.w_balance_j / plan.athlete.w_prime_j, color=GREEN, linewidth=1.4)
        body.set(ylim=(0, 108), yticks=(0, 50, 100))
    else:
        body.plot(along, np.cumsum(plan.run.power_w * plan.run.time_s) / 1000, color=GREEN, linewidth=1.4)
    title_strip(body, "W′ left, %" if plan.uses_reserve else "Work done, kJ")
    return figure


def review_figure(review: Review, units: Units = METRIC) -> Figure:
    """Draw a ride over its plan on an A4 page: height, both powers, and the time lost, by its cause."""
    plan, whole = review.plan, review.whole
    facts = [
        f"planned {clock(whole.planned_s)}, ridden {clock(whole.ridden_s)}: {signed_clock(whole.lost_s)}"
    ]
    facts += [f"{cause} {signed_clock(getattr(whole, f'{cause}_s'))}" for cause in CAUSES]
    figure = new_page(f"Review: {plan.course.name}", facts)
    heights, powers, losses = strips(figure, 3, top=0.86, unit=units.length)
    along = review.along_m / units.length_m
    _draw_road(heights, plan, units)
    _draw_powers(powers, plan, units)
    powers.plot(along[1:], _smoothed(review.ridden_w, _POINTS / 2), color=INK, linewidth=0.9)
    title_strip(powers, "Power, W (bars: the plan; line: as ridden)")
    total_s = np.sum(list(review.lost_s.values()), axis=0)
    unit, unit_s = ("Minutes", 60) if np.abs(total_s).max() > 180 else ("Seconds", 1)
    losses.axhline(0, color=INK, linewidth=0.8)
    losses.fill_between(along, total_s / unit_s, color="#cfd8dc", linewidth=0, label="in all")
    for cause, lost_s in review.lost_s.items():
        losses.plot(along, lost_s / unit_s, color=_CAUSE_COLOURS[cause], linewidth=1.5, label=cause)
    losses.legend(loc="lower right", bbox_to_anchor=(1, 0.96), ncols=5, frameon=False, fontsize=9)
    title_strip(losses, f"{unit} behind the plan, and why")
    return figure


def _smoothed(values: Floats, points: float) -> Floats:
    return smooth(values, max(len(values) / points, 0.3))


def _draw_road(axes: Axes, plan: Plan, units: Units) -> None:
    """The profile, with the bends to brake for, and as many splits as fit."""
    grid = plan.course.grid
    along, height = grid.distance_m / units.length_m, grid.height_m / units.height_m
    draw_heights(axes, 1000 * along, height)
    base, top = axes.get_ylim()
    axes.set_yticks([tick for tick in axes.get_yticks() if base < tick < top])
    axes.set_ylim(base, base + _HEADROOM * (top - base))
    title_strip(axes, f"Height, {units.height}" + " (▼: brake)" * bool(plan.bends))
    bends = np.array(plan.turns_m) / units.length_m
    axes.plot(bends, np.interp(bends, along, height), "v", color=RED, markersize=4)
    taken = [-along[-1] / _LABELS / 2, along[-1] * (1 + 1 / _LABELS / 2)]
    for split in sorted(plan.splits[:-1], key=lambda split: (not split.cut_off_s, -(split.takes_s or 0))):
        at = split.distance_m / units.length_m
        axes.axvline(at, ymax=1 / _HEADROOM, color=RED if split.cut_off_s else FAINT_INK, lw=0.6, ls=":")
        if all(abs(at - other) > along[-1] / _LABELS for other in taken):
            taken.append(at)
            words = f"{shortened(split.name, 14)}\n{rough(split.time_s, plan.time_s)}"
            axes.text(at, 0.97, words, transform=axes.get_xaxis_transform(), ha="center", va="top", size=7.5)


def _draw_powers(axes: Axes, plan: Plan, units: Units) -> None:
    for segment, colour in zip(plan.segments, effort_colours(plan), strict=True):
        start, width = segment.start_m / units.length_m, (segment.end_m - segment.start_m) / units.length_m
        axes.bar(start, segment.power_w, width, align="edge", fc=colour, ec=FAINT_INK, lw=0.4)
        if (share := (segment.end_m - segment.start_m) / plan.course.distance_m) > 1 / 90:
            at, turned = (start + width / 2, 0.06 * plan.even_power_w), 90 * (share < 1 / 35)
            axes.text(
                *at, f"{segment.power_w:.0f}", ha="center", va="bottom", size=7.5, rotation=turned, color=INK
            )
