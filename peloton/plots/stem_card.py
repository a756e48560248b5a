"""A pacing plan as a card to tape to the stem."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from peloton.plots.common.style import FAINT_INK, INK, RED, shortened
from peloton.plots.pacing import effort_colours
from peloton.ride.pacing.bends import in_stretches, slowest
from peloton.ride.pacing.plan import HILL_FRAC, MANY_SEGMENTS, Plan
from peloton.ride.pacing.wording import amount, closing, rough
from peloton.ride.units import METRIC, Units

_CARD_MM, _HEAD_MM, _MARGIN_MM, _MM_AN_INCH = 34.0, 14.0, 3.0, 25.4
_POWER_MM, _NOTE_MM = 5.0, 3.4  # the heights of the two kinds of row
_ROWS_MM = 90.0  # with the head, the length of a stem
_PLACE_MM, _WORDS_MM, _WATTS_MM, _TIME_MM = 10.0, 11.0, 22.8, 33.2  # where the columns are


class _Row(NamedTuple):
    """A power with its slope's sign for `words`; or, with no `watts`, a note."""

    distance_m: float
    words: str
    time: str
    paper: str
    ink: str = INK
    watts: str = ""

    @property
    def height_mm(self) -> float:
        return _POWER_MM if self.watts else _NOTE_MM


def card_figure(plan: Plan, units: Units = METRIC) -> Figure:
    """Draw a plan's powers, braking and splits, in the order of the road.

    Printed at full size it is 34 mm wide. A long plan runs on in further strips, to cut and stack, and
    ends with a short one that gives a power for each kind of slope.
    """
    columns = _in_strips(sorted(_rows(plan, units), key=lambda row: row.distance_m))
    ruled = len(plan.segments) > MANY_SEGMENTS
    width_mm = (len(columns) + ruled) * (_CARD_MM + _MARGIN_MM) + _MARGIN_MM
    card_mm = _HEAD_MM + max(sum(row.height_mm for row in rows) for rows in columns)
    figure = Figure(
        figsize=(width_mm / _MM_AN_INCH, (card_mm + 2 * _MARGIN_MM) / _MM_AN_INCH), facecolor="white"
    )
    axes = figure.add_axes(
        (0, 0, 1, 1), xlim=(-_MARGIN_MM, width_mm - _MARGIN_MM), ylim=(card_mm + _MARGIN_MM, -_MARGIN_MM)
    )
    axes.set_axis_off()
    for column, rows in enumerate(columns):
        left_mm, top_mm = column * (_CARD_MM + _MARGIN_MM), _HEAD_MM
        axes.add_patch(Rectangle((left_mm, 0), _CARD_MM, card_mm, fill=False, linewidth=0.5, zorder=3))
        _draw_head(axes, left_mm, plan, units)
        for right_mm, heading in ((_PLACE_MM, units.length), (_WATTS_MM, "watts"), (_TIME_MM, "at")):
            axes.text(left_mm + right_mm, _HEAD_MM - 1, heading, size=6, ha="right", color=FAINT_INK)
        for row in rows:
            _draw_row(axes, left_mm, top_mm, row, units)
            top_mm += row.height_mm
    if ruled:
        _draw_rule(axes, len(columns) * (_CARD_MM + _MARGIN_MM), plan, units)
    return figure


def _rows(plan: Plan, units: Units) -> Iterator[_Row]:
    for split in plan.splits:
        at = rough(split.time_s, plan.time_s)
        if split.cut_off_s:
            yield _Row(
                split.distance_m,
                "cut-off",
                closing(split.cut_off_s, plan.start_time, plan.time_s),
                INK,
                "white",
            )
        elif split.stop_s:
            yield _Row(split.distance_m, f"stop {amount(split.stop_s).replace(' min', '′')}", at, "white")
        elif split.kind in ("aid", "lap") and split.time_s < plan.time_s:
            yield _Row(split.distance_m, "aid" if split.kind == "aid" else split.name.lower(), at, "white")
    for segment, colour in zip(plan.segments, effort_colours(plan), strict=True):
        sign = "▲" if segment.grade_frac > HILL_FRAC else "▼" * (segment.grade_frac < -HILL_FRAC)
        at = rough(plan.clock_at_s(segment.start_m), plan.time_s)
        yield _Row(segment.start_m, sign, at, colour, watts=f"{segment.power_w:.0f}")
    for stretch in in_stretches(plan.bends):
        words = f"brake×{len(stretch)}" if len(stretch) > 1 else f"brake {stretch[0].letter}"
        speed = f"{units.pace(slowest(stretch).speed_mps)} {units.speed}"
        yield _Row(stretch[0].brake_m, words, speed, RED, "white")


def _in_strips(rows: list[_Row]) -> list[list[_Row]]:
    """Share the rows evenly among as few strips as will hold them."""
    total_mm = sum(row.height_mm for row in rows)
    count, above_mm = math.ceil(total_mm / _ROWS_MM), 0.0
    columns: list[list[_Row]] = [[] for _ in range(count)]
    for row in rows:
        columns[int(count * (above_mm + row.height_mm / 2) / total_mm)].append(row)
        above_mm += row.height_mm
    return columns


def _draw_head(axes: Axes, left_mm: float, plan: Plan, units: Units) -> None:
    low, high = (rough(each, plan.time_s) for each in (plan.time_low_s, plan.time_high_s))
    axes.text(left_mm + 1, 3.4, shortened(plan.course.name, 22), size=6.5, weight="bold")
    axes.text(
        left_mm + 1, 6.4, f"{units.along(plan.course.distance_m)} {units.length}, {low}–{high}", size=6.5
    )
    food = f", eat {plan.food_gph:.0f} g/h" * bool(plan.food_gph)
    axes.text(left_mm + 1, 9.4, f"NP {plan.normalised_power_w:.0f} W{food}", size=6.5)


def _draw_rule(axes: Axes, left_mm: float, plan: Plan, units: Units) -> None:
    height_mm = _HEAD_MM + _POWER_MM * len(plan.rule_w)
    axes.add_patch(Rectangle((left_mm, 0), _CARD_MM, height_mm, fill=False, linewidth=0.5))
    _draw_head(axes, left_mm, plan, units)
    axes.text(left_mm + 1, _HEAD_MM - 1, "as a rule, in watts", size=6, color=FAINT_INK)
    for number, (slope, power_w) in enumerate(plan.rule_w.items()):
        middle_mm = _HEAD_MM + (number + 0.5) * _POWER_MM
        axes.text(left_mm + 1, middle_mm, slope, size=8.5, va="center")
        axes.text(
            left_mm + _TIME_MM, middle_mm, f"{power_w:.0f}", size=11, weight="bold", ha="right", va="center"
        )


def _draw_row(axes: Axes, left_mm: float, top_mm: float, row: _Row, units: Units) -> None:
    axes.add_patch(Rectangle((left_mm, top_mm), _CARD_MM, row.height_mm, fc=row.paper, ec="white", lw=0.5))
    cells = (
        (_PLACE_MM, units.along(row.distance_m), 8.5 if row.watts else 6.5, "right", "normal"),
        (_WORDS_MM, row.words, 6.5, "left", "normal"),
        (_WATTS_MM, row.watts, 11, "right", "bold"),
        (_TIME_MM, row.time, 6.5 if row.watts else 6, "right", "normal"),
    )
    middle_mm = top_mm + 0.56 * row.height_mm
    for at_mm, text, size, side, weight in cells:
        axes.text(
            left_mm + at_mm, middle_mm, text, size=size, weight=weight, ha=side, va="center", color=row.ink
        )
