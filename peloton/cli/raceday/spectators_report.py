"""The report of `peloton spectators`, for a person or as JSON."""

import math
from typing import TYPE_CHECKING, Any

from peloton.base.text import clock, percent
from peloton.cli.output import console, json_rows, print_table

if TYPE_CHECKING:
    import pandas as pd

    from peloton.raceday.clocks import DayClock
    from peloton.raceday.spectators.day import Day
    from peloton.raceday.spectators.report import Report

_FEW = 8


def day_facts(day: "Day") -> dict[str, Any]:
    """The people's report, with those of mail and goods inside it."""
    facts = {cargo: (len(report.travellers), _facts(report)) for cargo, report in day.reports.items()}
    people, rest = facts.pop("people")
    others = {cargo: {"consignments": count, **more} for cargo, (count, more) in facts.items()}
    return {
        "people": people,
        **rest,
        "basis": day.basis,
        "mail": others.get("mail"),
        "goods": others.get("goods"),
    }


def _facts(report: "Report") -> dict[str, Any]:
    wait_s = report.travellers["wait_s"].mean()
    return {
        **report.fates,
        "mean_wait_s": None if math.isnan(wait_s) else wait_s,
        "viewing_points": json_rows(report.points),
        "lines": json_rows(report.lines),
        "stops": json_rows(report.stops),
    }


def print_day(day: "Day", day_clock: "DayClock", full: bool) -> None:
    """Print each cargo's fates, and its tables by viewing point, line and stop."""
    told = [(cargo, report) for cargo, report in day.reports.items() if len(report.travellers)]
    console().print(f"The race starts at {day_clock.start:%H:%M}. {day.basis}\n")
    for number, (cargo, report) in enumerate(told):
        count, fates = len(report.travellers), report.fates
        what = "people" if cargo == "people" else f"consignments of {cargo}"
        console().print(
            "\n"
            * bool(number)
            + f"Of {count:,} {what}, {fates['in_time']:,} ({percent(fates['in_time'] / count)}) are there "
            f"before the race. Late: {fates['late']:,}. Left behind: {fates['left_behind']:,}. "
            f"No route: {fates['no_route']:,}.\n"
        )
        _print_points(report.points, day_clock)
        _print_lines(report.lines, full)
        _print_stops(report.stops, full)
    if not full:
        console().print("\n--full lists every line and stop, and -o map.png draws them.")


def _print_points(points: "pd.DataFrame", day_clock: "DayClock") -> None:
    print_table(
        [">km", "first rider", ">stops near", ">in time", ">late", ">left behind", ">no route", ">mean wait"],
        (
            [
                f"{row.distance_m / 1000:.1f}",
                day_clock.early(row.first_rider_s),
                *_counts(row.stops, row.in_time, row.late, row.left_behind, row.no_route),
                _duration(row.mean_wait_s),
            ]
            for row in points.itertuples()
        ),
    )


def _print_lines(lines: "pd.DataFrame", full: bool) -> None:
    if rows := _most("The busiest lines", lines, "boarded", full):
        print_table(
            ["line", "mode", ">trips", ">boarded", ">peak load", ">full trips", ">refusals"],
            (
                [
                    *(row.line, row.mode, *_counts(row.trips, row.boarded)),
                    f"{row.max_load:,} of {row.capacity:,}",
                    *_counts(row.full_trips, row.refusals),
                ]
                for row in rows
            ),
        )
    if rows := _most("Lines held by the closure", lines, "delayed_trips", full):
        print_table(
            ["line", ">trips held", ">longest"],
            ([row.line, f"{row.delayed_trips:,} of {row.trips:,}", clock(row.max_delay_s)] for row in rows),
        )


def _print_stops(stops: "pd.DataFrame", full: bool) -> None:
    for title, column in (
        ("Stops where full vehicles go by", "refusals"),
        ("Stops where some are left behind", "left_behind"),
        ("Stops from which some have no route", "no_route"),
    ):
        if rows := _most(title, stops, column, full):
            print_table(
                [
                    "stop",
                    "at",
                    ">set off",
                    ">no route",
                    ">boarded",
                    ">refusals",
                    ">left behind",
                    ">mean wait",
                ],
                (
                    [
                        *(row.name, f"{row.lat:.5f},{row.lon:.5f}"),
                        *_counts(row.set_off, row.no_route, row.boarded, row.refusals, row.left_behind),
                        _duration(row.mean_wait_s),
                    ]
                    for row in rows
                ),
            )


def _most(title: str, table: "pd.DataFrame", column: str, full: bool) -> list[Any]:
    """The rows with the most of something, once their title is printed."""
    table = table[table[column] > 0].sort_values(column, ascending=False, kind="stable")
    shown = table if full else table[:_FEW]
    if len(table):
        console().print(f"\n{title}" + f" ({len(shown)} of {len(table):,})" * (len(shown) < len(table)))
    return list(shown.itertuples())


def _counts(*counts: int) -> list[str]:
    return [f"{count:,}" for count in counts]


def _duration(time_s: float) -> str:
    return "-" if math.isnan(time_s) else clock(time_s)
