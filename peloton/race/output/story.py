"""The engine's events, put into words."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.text import KMH_PER_MPS, clock, listed
from peloton.course.climbs import Climb
from peloton.course.course import Course
from peloton.course.diversion import longer
from peloton.engine.enums import EventKind, Reason
from peloton.engine.records import Table
from peloton.engine.rider import RiderState
from peloton.engine.tactics.sprint import BUNCH_SIZE
from peloton.race.output.commentary import Commentary
from peloton.race.output.headlines import Editor, Event
from peloton.race.riders.rider import Rider
from peloton.race.scenario import Scenario
from peloton.race.setup.start import marks_m

EVENT_COLUMNS = ("time_s", "distance_m", "kind", "bibs", "text", "headline")

_TEMPO_TEXTS = {
    Reason.TO_KEEP_THE_BREAK_ON_A_LEASH: "{team} take control of the bunch, {gap} behind the break",
    Reason.TO_THIN_OUT_THE_GROUP: "{team} lift the pace{where}; {count} are left in {bunch}",
    Reason.TO_SPLIT_THE_RACE_IN_THE_WIND: "{team} put the bunch in the gutter in the crosswind",
}
_LATE_CLIMB_M = 25_000.0  # from the line, within which a small climb is news
_SUMMIT_FINISH_M = 1000.0
_IN_SIGHT_S = 20.0
_SMALL_BUNCH = 40  # fewer than this are the favourites' group


def find_events(
    scenario: Scenario, riders: Table[RiderState], rows: NDArray[np.void], sightings: NDArray[np.void]
) -> list[Event]:
    """List what the engine did and what the commentary saw, in the order of time."""
    done = [
        Event.of(
            scenario,
            first,
            EventKind(first["kind"]),
            parts["rider"],
            riders["captain"],
            first["gap_s"],
            first["count"],
        )
        for parts in np.split(rows, np.flatnonzero(rows["opens"]))[1:]
        for first in parts[:1]
    ]
    opening = next((event for event in done if event.kind == EventKind.SPRINT), None)
    done = [event for event in done if event.kind != EventKind.SPRINT or event is opening]
    return sorted([*done, *Commentary(scenario, riders).follow(sightings)], key=lambda event: event.time_s)


def word_events(
    scenario: Scenario, events: list[Event], passed_s: Floats, results: pd.DataFrame
) -> pd.DataFrame:
    """Put events into words, with the lines crossed and the finish: a row for each, in the order of time."""
    official_gaps_s = results.set_index("bib")["gap_s"].dropna().to_dict()
    told, editor = [], Editor(scenario.course.distance_m, time_trial=scenario.time_trial)
    for event in events:
        if event.kind == EventKind.FAVOURITE:  # as on the result sheet
            event = replace(event, gap_s=official_gaps_s.get(event.riders[0].bib, event.gap_s))
        text = _sentence(event, _where(scenario, event.distance_m))
        kind, bibs = event.kind.name.lower(), [rider.bib for rider in event.riders]
        if event.kind == EventKind.ABANDON and bibs[0] in official_gaps_s:  # he fell in the last 3 km
            kind, text = "placed_last", f"{_named(event.riders[0])} cannot go on, but keeps his group's time"
        told.append((event.time_s, event.distance_m, kind, bibs, text, editor.is_headline(event)))
    if scenario.time_trial:
        told += _best_times(scenario, passed_s, results)
    else:
        told += _lines_crossed(scenario, passed_s)
    told += _finish(scenario, passed_s, results)
    return pd.DataFrame(sorted(told, key=lambda row: row[0]), columns=list(EVENT_COLUMNS))


def _title(climb: Climb, course: Course) -> str:
    if not climb.name and course.distance_m - climb.end_m < _SUMMIT_FINISH_M:
        return "final climb"
    return climb.name or f"{'HC' if climb.category == 'HC' else 'category ' + climb.category} climb"


def _where(scenario: Scenario, distance_m: float) -> str:
    climbs = (climb for climb in scenario.course.climbs if climb.start_m <= distance_m <= climb.end_m)
    return next((f" on the {_title(climb, scenario.course)}" for climb in climbs), "")


def _named(rider: Rider) -> str:
    return f"{rider.name} ({rider.team})" if rider.team else rider.name


def _sentence(event: Event, where: str) -> str:
    first, size, count, gap = event.riders[0], len(event.riders), event.count, clock(event.gap_s)
    who = _named(first) if size == 1 else listed([rider.name for rider in event.riders])
    s, is_, has = ("s", "is", "has") if size == 1 else ("", "are", "have")
    bunch = "the bunch" if count >= _SMALL_BUNCH else "the favourites' group"
    match event.kind:
        case EventKind.ATTACK:
            followers = listed([rider.name for rider in event.riders[1:]], 3)
            chased = f"; {followers} {'goes' if size == 2 else 'go'} with the move" if followers else ""
            behind = f", {gap} behind the lead" if event.gap_s >= _IN_SIGHT_S else ""
            return f"{_named(first)} attacks{where}{behind}{chased}"
        case EventKind.CLEAR if count:
            return f"{who} ride{s} away from the favourites{where}, with {count} still ahead"
        case EventKind.CLEAR:
            return f"{who} {is_} clear{where}, by {gap}"
        case EventKind.BREAK:
            return f"The bunch lets {'one rider' if size == 1 else f'a break of {size}'} go: {who}"
        case EventKind.JOIN if size >= count:
            return f"{who} take{s} the lead{where}"
        case EventKind.JOIN:
            return f"{who} reach{'es' * (size == 1)} the front{where}, where there are now {count}"
        case EventKind.GAP:
            return f"{who if size <= 3 else f'The {size} in front'} lead{s} {bunch} of {count} by {gap}"
        case EventKind.CHASE:
            return f"{first.team or first.name} take up the chase, {gap} behind"
        case EventKind.TEMPO:
            return _TEMPO_TEXTS[event.reason].format(
                team=first.team or first.name, gap=gap, where=where, count=count, bunch=bunch
            )
        case EventKind.CATCH:
            return f"{who} {is_} caught{where}" + ("" if count else "; nobody is left in front")
        case EventKind.SPLIT:
            names = listed([rider.name for rider in event.notable], 3)
            caught_out = f" ({names} among them)" if names else ""
            left = f"{count} {'is' if count == 1 else 'are'} left"
            return f"The bunch splits{where}: {size} lose contact{caught_out}, and {left}"
        case EventKind.DROP:
            return f"{who} {is_} dropped from the lead{where}"
        case EventKind.CRACK:
            return f"{who} {has} lost contact with {bunch}{where}"
        case EventKind.RETURN:
            return f"{who} {is_} back in {bunch}"
        case EventKind.GRUPPETTO:
            return f"A gruppetto of {count} has formed, {gap} down"
        case EventKind.CRASH:
            return f"Crash{where}: {who} {is_} down"
        case EventKind.PUNCTURE:
            return f"{who} punctures{where}"
        case EventKind.ABANDON:
            return f"{who} abandons"
        case EventKind.CLIMB_OFF:
            return f"{who} climbs off, {gap} down"
        case EventKind.LAST_KM if event.gap_s:
            return f"Flamme rouge: {who} lead{s} by {gap}"
        case EventKind.LAST_KM:
            return (
                f"Flamme rouge: {who} leads a group of {count}"
                if count > 1
                else f"Flamme rouge: {who} is alone"
            )
        case EventKind.FAVOURITE:
            return f"{who} is the first of the favourites home, {gap} down"
        case EventKind.HALT:
            return f"The road is closed ahead{where}: the race is stopped for {gap}"
        case EventKind.RESTART:
            return "The road is open, and the race is restarted with its gaps"
        case EventKind.SPRINT:
            return f"{who} opens the sprint"


def _first_three(passed_s: Floats) -> list[int]:
    return [index for index in np.argsort(passed_s, kind="stable")[:3].tolist() if passed_s[index] > 0]


def _lines_crossed(scenario: Scenario, passed_s: Floats) -> Iterator[tuple[Any, ...]]:
    course, riders = scenario.course, scenario.field.riders
    for line_m, times_s in zip(marks_m(course), passed_s, strict=False):
        if not (first := _first_three(times_s)):
            continue
        head = (float(times_s[first[0]]), line_m)
        who, bibs = _named(riders[first[0]]), [riders[index].bib for index in first]
        for climb in (climb for climb in course.climbs if climb.end_m == line_m):
            size = f"{(climb.end_m - climb.start_m) / 1000:.1f} km at {climb.grade_frac:.1%}"
            great = climb.category in ("HC", "1", "2") or course.distance_m - line_m < _LATE_CLIMB_M
            yield *head, "summit", bibs, f"{who} is first over the {_title(climb, course)} ({size})", great
        for sprint in (sprint for sprint in course.sprints if sprint.distance_m == line_m):
            yield *head, "intermediate_sprint", bibs, f"{who} is first at the sprint ({sprint.name})", True


def _by_bib(scenario: Scenario, passed_s: Floats) -> dict[int, float]:
    """The race clock at which each rider crossed the finish line."""
    finish_s = passed_s[len(marks_m(scenario.course))].tolist()
    return {rider.bib: time_s for rider, time_s in zip(scenario.field.riders, finish_s, strict=True)}


def _entrants(scenario: Scenario, home: pd.DataFrame) -> pd.DataFrame:
    """In a team time trial, the first rider of each team stands for it, under its name."""
    if not scenario.team_trial:
        return home
    return home.assign(name=home["team"].where(home["team"] != "", home["name"])).drop_duplicates("name")


def _best_times(scenario: Scenario, passed_s: Floats, results: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    home = results.assign(clock_s=results["bib"].map(_by_bib(scenario, passed_s))).dropna(subset="time_s")
    home = home.sort_values("clock_s")
    home = _entrants(scenario, home)
    for row in home[home["time_s"] <= home["time_s"].cummin()].itertuples():
        text = f"{row.name} sets the best time so far, {clock(row.time_s)}"
        yield row.clock_s, scenario.course.distance_m, "best_time", [row.bib], text, True


def _finish(scenario: Scenario, passed_s: Floats, results: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    home = results[results["status"] == "finished"]
    if home.empty:
        return
    home = _entrants(scenario, home)
    winner, distance_m, clock_s = home.iloc[0], scenario.course.distance_m, _by_bib(scenario, passed_s)
    front = int((home["gap_s"] == 0).sum())
    beaten = listed(home["name"].iloc[1 : min(max(front, 2), 3)].tolist())
    if len(home) == 1:
        how = "finishes"
    elif scenario.time_trial or front == 1:
        margin = f"{clock(home['gap_s'].iloc[1])} ahead of {beaten}"
        how = f"wins {'' if scenario.time_trial else 'alone, '}{margin},"
    else:
        how = f"wins {'the bunch sprint' if front >= BUNCH_SIZE else f'a sprint of {front}'} from {beaten},"
    who = next(_named(rider) for rider in scenario.field.riders if rider.bib == winner["bib"])
    who = winner["name"] if scenario.team_trial else who
    speed_kmh = distance_m / winner["time_s"] * KMH_PER_MPS
    time_s = np.nanmax([*clock_s.values()]) if scenario.time_trial else clock_s[winner["bib"]]
    text = f"{who} {how} in {clock(winner['time_s'])} ({speed_kmh:.1f} km/h)"
    yield float(time_s), distance_m, "finish", home["bib"].iloc[:3].tolist(), text, True


def with_detours(events: pd.DataFrame, course: Course, lead_time_s: Floats) -> pd.DataFrame:
    """The story, with a line for each time that the head of the race turns off its planned road."""
    told: list[tuple[object, ...]] = [
        (
            lead_time_s[cell],
            one.start_m,
            "detour",
            [],
            f"The race is sent round {one.closure}: {longer(one.extra_m)}",
            True,
        )
        for one in course.diversions
        if lead_time_s[cell := max(round(one.start_m / course.grid.step_m), 0) + 1] > 0
    ]
    if not told:
        return events
    told_too = pd.concat([events, pd.DataFrame(told, columns=events.columns)])
    return told_too.sort_values("time_s", kind="stable", ignore_index=True)
