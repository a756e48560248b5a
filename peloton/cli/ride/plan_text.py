"""A pacing plan, printed for a person."""

import numpy as np

from peloton.base.text import counted, listed
from peloton.cli.output import print_table
from peloton.cli.ride.prose import print_warnings, say, wind_words
from peloton.ride.model.bodies import best_hour_w
from peloton.ride.pacing.bends import Bend, in_stretches, slowest
from peloton.ride.pacing.plan import MANY_SEGMENTS, Plan
from peloton.ride.pacing.splits import Split
from peloton.ride.pacing.spread import BREEZE_MPS
from peloton.ride.pacing.wording import amount, closing, rough, signed_amount, time_of_day
from peloton.ride.units import Units

_LONG_S = 9000.0  # a plan this long may well have a run after it
_OTHER_MASS_FRAC, _NOTHING_FRAC = 0.01, 0.0005
_CAUSES = {  # of doubt, that a rider can do something about
    "cda": "your CdA",
    "crr": "your tyres",
    "mass": "your mass",
    "handling": "your descending",
    "wind": "the wind",
    "power": "the power that you hold",
}


def print_plan(plan: Plan, units: Units, raced_s: float | None) -> None:
    """Print the segments, then whatever the day calls for, and last the result and its doubts."""
    _print_heading(plan, units)
    _print_segments(plan, units)
    if plan.bends:
        print("\nBrake:")
        print_table([">", "", ""], (_braking_row(stretch, units) for stretch in in_stretches(plan.bends)))
    if len(plan.splits) > 1 or plan.splits[-1].cut_off_s:
        _print_splits(plan, units)
    if plan.food_gph:
        _print_hours(plan, units)
    if plan.starts:
        _print_starts(plan, units)
    _print_result(plan, units, raced_s)
    print_warnings(plan.warnings)


def _print_heading(plan: Plan, units: Units) -> None:
    course, athlete, air = plan.course, plan.athlete, plan.outing.air.at(0)
    changes = any(np.ptp(np.asarray(column, dtype=float)) for column in plan.outing.air)
    print(
        f"{course.name}: {units.along(course.distance_m)} {units.length}, "
        f"{course.ascent_m / units.height_m:,.0f} {units.height} of climbing; "
        f"{units.warmth(float(air.temperature_c))}, {'rain' if air.rain else 'dry'}, "
        + wind_words(float(air.wind_mps), float(air.wind_from_deg), units)
        + (f" at {plan.start_time:%H:%M}" if plan.start_time else " at the start" * changes)
        + ", then as forecast" * changes
    )
    position = "time-trial" if plan.position == "tt" else "road"
    climbing = f" (climbing as {athlete.climbing_mass_kg / units.mass_kg:.0f})" * (
        abs(athlete.mass_frac - 1) > _OTHER_MASS_FRAC
    )
    print(
        f"FTP {best_hour_w(athlete):.0f} W, CP {athlete.cp_w:.0f} W, W′ {athlete.w_prime_j / 1000:.0f} kJ, "
        f"{round(athlete.total_mass_kg / units.mass_kg, 1):g} {units.mass}{climbing}, Crr {athlete.crr:.4f}, "
        f"CdA {plan.outing.body.cda_m2:.3f} m² in the {position} position\n"
    )


def _print_segments(plan: Plan, units: Units) -> None:
    headings = [f">From {units.length}", ">to", "", ">", ">Power", f">{units.speed}", ">Clock"]
    headings += [">W′ left"] * plan.uses_reserve
    rows = (
        [
            units.along(each.start_m),
            units.along(each.end_m),
            each.terrain,
            f"{each.grade_frac:z.1%}",
            f"{each.power_w:.0f} W",
            units.pace((each.end_m - each.start_m) / each.riding_s),
            rough(plan.clock_at_s(each.end_m), plan.time_s),
            f"{each.w_balance_j / plan.athlete.w_prime_j:.0%}",
        ][: len(headings)]
        for each in plan.segments
    )
    print_table(headings, rows)
    if len(plan.segments) > MANY_SEGMENTS:
        say(
            "As a rule:",
            ", ".join(f"{slope} {power_w:.0f} W" for slope, power_w in plan.rule_w.items()) + ".",
        )


def _braking_row(stretch: list[Bend], units: Units) -> list[str]:
    first, worst = stretch[0], slowest(stretch)
    speeds = f"from {units.pace(worst.approach_mps)} to {units.pace(worst.speed_mps)} {units.speed}"
    downhill = " downhill" * (2 * sum(bend.downhill for bend in stretch) > len(stretch))
    if len(stretch) == 1:
        return [f"{units.length} {units.along(first.distance_m)}", first.name + downhill, speeds]
    return [
        f"{units.length} {units.along(first.brake_m)}–{units.along(stretch[-1].distance_m)}",
        counted(len(stretch), "bend") + downhill,
        f"slowest: the {worst.name} at {units.along(worst.distance_m)}, {speeds}",
    ]


def _print_splits(plan: Plan, units: Units) -> None:
    def remark(split: Split) -> str:
        if split.takes_s:
            return f"takes {amount(split.takes_s)} at {split.power_w:.0f} W"
        if split.cut_off_s:
            closes = closing(split.cut_off_s, plan.start_time, plan.time_s)
            spare_s = split.cut_off_s - split.time_s
            return f"closes at {closes}: {amount(spare_s)} {'in hand' if spare_s >= 0 else 'too late'}"
        return f"stop for {amount(split.stop_s)}" if split.stop_s else ""

    start = plan.start_time
    rows = (
        [
            each.name,
            units.along(each.distance_m),
            rough(each.time_s, plan.time_s),
            f"{rough(each.time_low_s, plan.time_s)}–{rough(each.time_high_s, plan.time_s)}",
            *([time_of_day(start, each.time_s)] if start else []),
            remark(each),
        ]
        for each in plan.splits
    )
    print()
    print_table(["Split", f">{units.length}", ">Clock", ">9 days in 10", *[">At"] * bool(start), ""], rows)


def _print_hours(plan: Plan, units: Units) -> None:
    rows = (
        [
            rough(hour.end_s, plan.time_s),
            units.along(hour.end_m),
            units.warmth(hour.temperature_c),
            f"{units.pace(hour.headwind_mps)} {units.speed}",
            f"{hour.work_j / 1000:.0f} kJ",
            f"{round(hour.burnt_g, -1):.0f} g",
            f"{5 * round(hour.eat_g / 5)} g",
        ]
        for hour in plan.hours
    )
    print()
    print_table([">Hour to", f">{units.length}", ">Air", ">Headwind", ">Work", ">Burns", ">Eat"], rows)
    say(
        f"Take {plan.food_gph:.0f} g of carbohydrate an hour from the start,",
        f"{round(sum(hour.eat_g for hour in plan.hours), -1):.0f} g in all. Try it in training first.",
    )


def _print_starts(plan: Plan, units: Units) -> None:
    best_s = min(each.time_s for each in plan.starts)
    rows = (
        [
            f"{each.start:%a %H:%M}",
            units.warmth(each.temperature_c),
            f"{units.pace(each.headwind_mps)} {units.speed}",
            "best" if each.time_s == best_s else signed_amount(each.time_s - best_s),
        ]
        for each in plan.starts
    )
    print()
    print_table(["Start", ">Air", ">Headwind", ">Time"], rows)
    say(f"The best start is {plan.start_time:%H:%M}, and this plan is for that.")


def _print_result(plan: Plan, units: Units, raced_s: float | None) -> None:
    time, low, high = (rough(each, plan.time_s) for each in (plan.time_s, plan.time_low_s, plan.time_high_s))
    stops = f" with {amount(plan.stopped_s)} of stops" * bool(plan.stopped_s)
    causes = [_CAUSES[cause] for cause in plan.doubt_s if cause in _CAUSES]
    print()
    say(
        f"About {time}{stops}, and from {low} to {high} on nine days in ten.",
        f"Least sure are {listed(causes[:2])}.",
        f"Ridden in the race engine, it takes {rough(raced_s, plan.time_s)}." if raced_s else "",
    )
    if plan.breeze_s:
        least, most = map(signed_amount, plan.breeze_s)
        breeze = f"{units.pace(BREEZE_MPS)} {units.speed}"
        say(
            f"That is in calm air. A wind of {breeze} changes it by {least} to {most},",
            "depending on its side: give --wind or --forecast.",
        )
    speed = units.pace(plan.course.distance_m / (plan.time_s - plan.stopped_s), 1)
    saved_s = plan.even_time_s - plan.time_s
    say(
        f"{speed} {units.speed} for {plan.mean_power_w:.0f} W and {plan.work_j / 1000:,.0f} kJ;",
        f"{plan.normalised_power_w:.0f} W normalised, {plan.intensity:.0%} of your FTP.",
        f"That saves {amount(saved_s)} on an even {plan.even_power_w:.0f} W." * (saved_s >= 1),
    )
    if margins := plan.margin_fracs:
        may_run = plan.position == "tt" or plan.time_s > _LONG_S
        say(
            f"You could ride it{', and then run,' * plan.triathlon} even if your CP were",
            f"{margins['cp_w']:.0%} lower and your W′ {margins['w_prime_j']:.0%} lower.",
            "If a run follows, add --triathlon." * (may_run and not plan.triathlon),
        )
    worth_s = plan.worth_s
    say(
        f"Here 1 {units.mass} less is worth {amount(worth_s['one_kg'] * units.mass_kg)},",
        f"10 W more {amount(worth_s['ten_w'])}, and 0.01 m² less {amount(worth_s['hundredth_m2'])}.",
    )


def print_setups(plans: list[Plan], units: Units, *, by_goal: bool) -> None:
    """Print set-ups side by side, each against the first. For a goal time it is the power that differs."""
    first = plans[0]

    def column(plan: Plan) -> list[str]:
        body = plan.outing.body
        yawed = float(np.interp(plan.yaw_deg, np.arange(len(body.yaw_factors)), body.yaw_factors))
        changes = [
            plan.time_s - first.time_s,
            *(plan.terrain_s[key] - was_s for key, was_s in first.terrain_s.items()),
        ]
        return [
            f"{body.cda_m2:.3f}",
            f"{body.cda_m2 * yawed:.3f}",
            f"{plan.athlete.crr:.4f}",
            f"{plan.athlete.total_mass_kg / units.mass_kg:.1f}",
            f"{plan.normalised_power_w:.0f}",
            rough(plan.time_s, first.time_s),
            *("" if plan is first else signed_amount(change_s) for change_s in changes),
        ]

    titles = [
        "CdA, m²",
        f"at the usual yaw here, {first.yaw_deg:.0f}°",
        "Crr",
        f"Mass, {units.mass}",
        "Normalised power, W",
    ]
    titles += ["Time", "against the first", "on climbs", "on the flat", "on descents"]
    rows = [list(row) for row in zip(titles, *map(column, plans), strict=True)]
    if not any(plan.athlete.yaw_factors for plan in plans):
        del rows[1]
    print()
    print_table(["Set-up", *(f">{number + 1}" for number in range(len(plans)))], rows)
    costs = [plan.normalised_power_w if by_goal else plan.time_s for plan in plans]
    best, runner_up = np.argsort(costs)[:2]
    lead = costs[runner_up] - costs[best]
    by = f"{lead:.1f} W" if by_goal else amount(lead)
    clear = lead > _NOTHING_FRAC * costs[best]
    say(
        f"Set-up {best + 1} is the best here, by {by}." if clear else "There is nothing between the best two."
    )
