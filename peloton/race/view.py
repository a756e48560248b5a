"""What a team car knows: its own riders' legs, and of the others what television shows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from peloton.course.climbs import Climb
from peloton.race.engine.codes import Status, Task
from peloton.race.engine.layout import State
from peloton.race.weather import Conditions

if TYPE_CHECKING:
    from peloton.race.scenario import Scenario


@dataclass(frozen=True)
class GroupView:
    """Riders who are together, from front to back. `behind_s` is the gap to the head of the race."""

    bibs: tuple[int, ...]
    behind_s: float
    to_go_m: float


@dataclass(frozen=True)
class RiderView:
    """`reserve_frac` is what is left of W′, and `on_orders` says whether an order from the car is running."""

    bib: int
    name: str
    role: str | None
    group: GroupView
    distance_m: float
    to_go_m: float
    speed_mps: float
    cp_w: float
    reserve_frac: float
    task: str
    on_orders: bool


@dataclass(frozen=True)
class RaceView:
    """One moment of a race. `riders` are those of `team` who are still racing, in the order of the field.

    `groups` run from front to back, and `bunch` is the one with most of the favourites. `climbs` are those
    whose top the team's first rider has yet to pass.
    """

    scenario: "Scenario"
    team: str
    time_s: float
    weather: Conditions
    riders: tuple[RiderView, ...]
    groups: tuple[GroupView, ...]
    bunch: GroupView
    climbs: tuple[Climb, ...]


def view_of(scenario: "Scenario", state: State, weather: Conditions, team: str) -> RaceView | None:
    """None if the team has nobody on the road."""
    riders, course, time_s = state.riders, scenario.course, float(state.race.time_s)
    racing = riders["status"] == Status.RACING
    own = np.flatnonzero(racing & (scenario.field._columns["team"] == team)).tolist()
    if not own:
        return None
    on_road = state.order[: state.race.on_road]
    on_road = on_road[racing[on_road]]
    groups, weights = {}, {}
    for members in np.split(on_road, np.flatnonzero(np.diff(riders["group"][on_road])) + 1):
        front_m, number = float(riders["distance_m"][members[0]]), int(riders["group"][members[0]])
        cell = max(round(front_m / course.grid.step_m) + 1, 0)
        leads = (number == 0 and state.race.winner_s > time_s) or cell >= state.race.lead_cell
        behind_s = 0.0 if leads else max(time_s - float(state.lead_time_s[cell]), 0.0)
        groups[number] = GroupView(
            tuple(riders["bib"][members].tolist()), behind_s, course.distance_m - front_m
        )
        weights[number] = (riders["contender"][members].sum(), len(members))
    views = []
    for index in own:
        row, rider = riders[index : index + 1][0], scenario.field.riders[index]
        running = row["until_s"] > time_s and row["until_m"] > row["distance_m"]
        views.append(
            RiderView(
                bib=rider.bib,
                name=rider.name,
                role=rider.role,
                group=groups[int(row["group"])],
                distance_m=float(row["distance_m"]),
                to_go_m=course.distance_m - float(row["distance_m"]),
                speed_mps=float(row["speed_mps"]),
                cp_w=float(row["cp_w"]),
                reserve_frac=float(row["w_balance_j"] / row["w_prime_j"]),
                task=Task(row["task"]).name.lower(),
                on_orders=bool(row["commanded"] and running),
            )
        )
    first_m = max(view.distance_m for view in views)
    return RaceView(
        scenario=scenario,
        team=team,
        time_s=time_s,
        weather=weather.at(time_s),
        riders=tuple(views),
        groups=tuple(groups.values()),
        bunch=groups[max(weights, key=weights.__getitem__)],
        climbs=tuple(climb for climb in course.climbs if climb.end_m > first_m),
    )
