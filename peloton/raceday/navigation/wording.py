"""Guidance in the words that the terminal and the window share."""

from peloton.base.text import KMH_PER_MPS, clock, distance, later
from peloton.raceday.navigation.actions import Action
from peloton.raceday.navigation.navigator import Guidance
from peloton.raceday.navigation.tracking import State


def how_far(action: Action) -> str:
    """The distance to an action, to the nearest 10 m, which is all that a fix is good for."""
    return "now" if action.distance_m < 10 else distance(round(action.distance_m, -1))


def to_go(now: Guidance) -> str:
    """The distance and the time that are left."""
    if now.arrived:
        return "arrived"
    if now.remaining_m is None or now.remaining_s is None:
        return "" if now.lat is None else "no open route from here"
    return f"{distance(round(now.remaining_m, -1))} and {clock(now.remaining_s)} to go"


def whereabouts(now: Guidance) -> str:
    """The car's speed and road, after the time of day if there is a race."""
    if now.speed_mps is None:
        return ""
    driving = f"{now.speed_mps * KMH_PER_MPS:.0f} km/h" + (f" on {now.road}" if now.road else "")
    return f"{moment(now)}, {driving}" if now.race_start else driving


def race_clock(now: Guidance) -> str:
    """The start and how long since or until it, so that a driver can see that it was given right."""
    if now.race_time_s is None:
        return ""
    minutes, start = round(abs(now.race_time_s) / 60), f"{now.race_start:%H:%M}"
    length = f"{minutes // 60} h " * (minutes >= 60) + f"{minutes % 60} min"
    if not minutes:
        return f"the race is starting, at {start}"
    return (
        f"the race starts in {length}, at {start}"
        if now.race_time_s < 0
        else f"the race started {length} ago, at {start}"
    )


def moment(now: Guidance) -> str:
    """The time of day when there is a race, and else the time since the first fix."""
    if now.race_time_s is None or now.race_start is None:
        return clock(now.time_s)
    return f"{later(now.race_start, now.race_time_s):%H:%M:%S}"


def warning(now: Guidance, trouble: str = "") -> str:
    """What is wrong with the fix or the receiver; empty while all is well."""
    state = "" if now.state == State.ON_ROAD else now.state.value
    if now.state == State.RECKONING:
        state += f" for {clock(now.without_fix_s)}"
    return "; ".join(filter(None, [state, trouble]))
