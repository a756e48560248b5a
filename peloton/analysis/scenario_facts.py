"""What a batch's odds and report say of its scenario: plain facts that are stored with the rows."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from peloton.analysis.checkpoints import Place, Stretch, checkpoints, stretches
from peloton.base.text import clock, listed, percent
from peloton.course.course import Course
from peloton.formats.common.documents import Checked
from peloton.race.scenario import Scenario
from peloton.race.setup.roles import choose_roles

_MOST_POINTS = 1200


@dataclass(frozen=True)
class Profile:
    """The heights of the road that is raced, as fine as a picture needs, and its named summits."""

    distance_m: list[float]
    height_m: list[float]
    summits: list[Place]

    @classmethod
    def of(cls, course: Course, from_m: float) -> "Profile":
        """Take the profile of a course from `from_m` on."""
        ahead = np.flatnonzero(course.grid.distance_m >= from_m)
        ahead = ahead[:: len(ahead) // _MOST_POINTS + 1]
        summits = [Place(one.end_m, one.name) for one in course.climbs if one.name and one.end_m > from_m]
        return cls(
            course.grid.distance_m[ahead].tolist(), course.grid.height_m[ahead].round(1).tolist(), summits
        )


@dataclass(frozen=True)
class ScenarioFacts(Checked):
    """What the odds and the report need of a scenario. A batch file of version 1 gives only a name."""

    name: str
    distance_m: float | None = None
    profile: Profile | None = None
    start_time: datetime.time | None = None
    time_trial: bool = False
    mid_race: bool = False
    facts: tuple[str, ...] = ()
    checkpoints: tuple[Place, ...] = ()
    stretches: tuple[Stretch, ...] = ()
    deficits_s: tuple[float, ...] = ()  # in the morning's standings, in the order of the bibs

    @classmethod
    def of(cls, scenario: Scenario) -> "ScenarioFacts":
        """Gather the facts of a scenario."""
        course, by_bib = scenario.course, np.argsort(scenario.field.columns["bib"])
        return cls(
            name=course.name,
            distance_m=course.distance_m,
            profile=Profile.of(course, scenario.from_m),
            start_time=scenario.start_time,
            time_trial=bool(scenario.time_trial),
            mid_race=bool(scenario.situation),
            facts=tuple(_facts(scenario)),
            checkpoints=tuple(checkpoints(course, scenario.from_m)),
            stretches=tuple(stretches(course)),
            deficits_s=tuple(choose_roles(scenario).deficit_s[by_bib].tolist()) if scenario.standings else (),
        )


def _facts(scenario: Scenario) -> Iterator[str]:
    """What the odds take as given."""
    weather = scenario.weather
    yield f"{scenario.course.distance_m / 1000:.1f} km"
    yield f"{scenario.course.ascent_m:,.0f} m of climbing"
    yield f"{len(scenario.field.riders)} riders"
    if scenario.time_trial:
        yield "a team time trial" if scenario.team_trial else "a time trial"
    if scenario.stage is not None:
        yield f"stage {scenario.stage}" + f" of {scenario.stages}" * bool(scenario.stages)
    if scenario.start_time:
        yield f"start at {scenario.start_time:%H:%M}"
    if scenario.situation:
        yield f"joined with {scenario.situation.to_go_m / 1000:g} km to go"
        for group in scenario.situation.groups:
            side = "ahead of" if group.lead_s > 0 else "behind"
            yield f"{len(group.bibs)} at {clock(abs(group.lead_s))} {side} the bunch"
    spans = {
        "wind {} m/s": weather.wind_mps,
        "wind from {}°": weather.wind_from_deg,
        "{} °C": weather.temperature_c,
    }
    given = [
        words.format(" to ".join(f"{end:.3g}" for end in (span if isinstance(span, tuple) else (span,))))
        for words, span in spans.items()
        if span is not None
    ]
    if weather.rain is not None:
        given.append({0.0: "dry", 1.0: "rain"}.get(weather.rain, f"a {percent(weather.rain)} chance of rain"))
    yield from given
    if len(given) <= len(spans):
        yield f"{'other ' * bool(given)}weather {'as forecast' if weather.hourly else 'drawn for each race'}"
    if scenario.standings:
        yield "with the overall standings"
    ordered = {order.bib for order in scenario.orders}
    if teams := sorted(
        {*(r.team or r.name for r in scenario.field.riders if r.bib in ordered), *scenario.directors}
    ):
        yield f"orders for {listed(teams)}"
