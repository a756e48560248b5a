"""The engine's memory. `Model` is fixed for a race; `State` holds all that changes, so a copy is a fork.

Distances run along the road from the start line. Offsets and lanes count to the left of its middle.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.engine.enums import NOBODY, Duty, EventKind, Reason, Task, Trigger
from peloton.engine.params.catalogue import Params
from peloton.engine.records import Float32, Table
from peloton.engine.rider import RiderState

LANE_M = 0.65  # the width that a rider claims
MIDDLE_LANE = 13  # the index of lane 0 in `State.lanes`, which spans a 14 m road, its verges and a margin


class Cell:
    """One step of the course's grid, as a body feels it."""

    road_npkg: float
    crr: float
    headwind_mps: float
    air_density_kgpm3: float
    limit_mps: float  # for the bends ahead
    push_frac: float  # of his pace, that a rider in the wind gives on this slope
    headway_s: float  # room left to the wheel ahead, on top of a bicycle's length
    crosswind_mps: float  # from the left
    edge_lane: int  # the outermost lane, either side
    edge_lane_ahead: int  # the same for the narrowest spot in sight
    height_m: float  # at the start of the cell
    grade_frac: float


class Outlook:
    """The same step, as a director reads it in the road book."""

    to_go_s: float  # for a rider alone at effort 1
    climbing_frac: float  # 0 on the flat, 1 where weight is all that counts
    top_s: float  # to the top of this rise; 0 off a rise
    rise_s: float  # from its foot to its top
    stakes: float  # 0 to 1: how far this rise or cobbled sector can decide the race
    steep_to_go_m: float  # steep height that is still to come
    next_sprint_m: float  # the line of the next intermediate sprint; infinity if there is none
    next_summit_m: float  # and the top of the next classified climb
    gale_mps: float  # the crosswind over the next kilometres
    air_frac: float  # of CP, left by height and heat
    crash_risk: float  # 1 on a dry, flat asphalt road
    puncture_risk: float


class Day:
    """The race that is run today, and how its teams mean to ride it."""

    distance_m: float
    cells_pm: float
    time_trial: bool
    team_trial: bool  # a time trial in which team-mates start together
    mishaps: bool  # crashes and punctures can happen
    one_day: bool  # there are no standings to ride for
    summit_finish: bool
    limit_frac: float  # the time limit that riders expect, as a share of the winner's time
    cp_w: float  # this and the next two describe the median rider, to whom efforts refer
    mass_kg: float
    cda_m2: float
    mood: float  # scales the efforts before the finale
    openness: float  # 0 when all expect a sprint, 1 when the break has every chance
    eagerness: float  # 0 when the break only shows itself, 1 when it means to stay away
    for_sprinters: bool  # their teams will chase
    for_favourites: bool  # theirs will
    fight_s: float  # for how long every move is chased
    break_size: int  # the most riders whom the bunch will let go
    leash_s: float
    chase_s_per_km: float  # what the chasers believe they can take back
    catch_m: float  # how far from the line they mean to make the catch


class Team:
    """A team. Its riders are `Model.roster[first : first + count]`, in the order of their use."""

    first: int
    count: int
    leader: int  # the rider whom it rides for today
    wants_stage: bool
    wants_sprint: bool
    defends: bool  # it has the overall lead, or the favourite for it
    races_overall: bool  # it has one of the best few


class Group:
    """Riders with no real gap among them: `State.order[first : first + count]`."""

    first: int
    count: int
    workers: int
    behind_s: float  # the head of the race; this and the rest are as of the directors' last look
    strength: float  # the mean of its riders' CP, as an effort
    weakest: float  # and the least
    escapees: int
    captains: int
    contenders: int
    of_the_bunch: int  # riders who were in it at the look before
    cars: int  # that follow it
    to_go_m: float


class TeamState:
    ahead: int  # riders in front of the bunch
    best_group: int  # the first group in which it has a rider


class Car:
    team: int  # NOBODY for neutral service
    duty: Duty
    distance_m: float = -np.inf  # until the first look
    let_through: bool  # to the riders ahead of the bunch
    rider: int = NOBODY  # who has called it


class Halt:
    """If the race gets here after `from_s`, it is stopped `for_s`, or `until_s` if that is sooner."""

    distance_m: float = np.inf
    from_s: float
    for_s: float
    until_s: float


class RaceState:
    seed: np.uint64
    time_s: float
    dt_s: float = 1.0
    next_steer_s: float
    next_look_s: float
    last_look_s: float
    look_s: float  # between the directors' last two looks
    finale: bool  # a group with a place at stake is near the line
    started: int
    on_road: int
    leavers: bool  # somebody may have to be taken off the road
    groups: int
    bunch: int  # the group with the most contenders; NOBODY once they are home
    new_bunch: bool  # the name has just passed to other riders
    lead_cell: int  # the first cell that nobody has reached
    winner_s: float = np.inf
    legs: float = 1.0  # the share of its fresh CP that the field has now
    threat_s: float  # the least deficit in the standings among those ahead of the bunch
    riders_ahead: int
    settled: bool  # the break of the day has been let go
    calm: bool  # enough to go back for bottles
    halted: bool
    restart_s: float
    next_halt: int
    fight_until_s: float
    rule_mishaps: int
    event_rows: int
    sample_rows: int
    sighting_rows: int


class Order:
    """An order from outside. Built-in directors fill in the same fields, with no trigger to wait for."""

    trigger: Trigger
    threshold: float  # seconds of race time, metres of road, or seconds behind the head of the race
    rider: int
    task: Task
    power_w: float  # 0: as he sees fit
    for_s: float
    until_m: float
    until_gap_s: float  # 0: never


class EventRow:
    """One rider's part in an event. A row with `opens` set starts the next event."""

    time_s: float
    distance_m: float
    gap_s: float
    kind: EventKind
    reason: Reason
    rider: int
    count: int
    opens: bool


class Sample:
    """One rider at the end of one step."""

    time_s: float
    distance_m: float
    offset_m: Float32
    speed_mps: Float32
    power_w: Float32
    brake_w: Float32
    cda_m2: Float32
    exposure: Float32
    w_balance_j: Float32
    fuel_frac: Float32
    cell: int  # whose road and air he felt
    rider: int
    group: int
    task: Task
    reason: Reason


class Sighting:
    """One rider at one of the directors' looks, in race order. The commentary is written from these."""

    time_s: float
    distance_m: float
    behind_s: float  # his group, behind the head of the race
    mishap_s: float
    rider: int
    group: int
    task: Task
    reason: Reason
    racing: bool
    pulling: bool
    contender: bool
    in_the_bunch: bool
    new_bunch: bool
    settled: bool


class Model(NamedTuple):
    day: Day
    params: Params
    road: Table[Cell]  # with one flat cell before the start and one after the finish
    outlook: Table[Outlook]  # cell for cell
    marks_m: NDArray[np.float64]  # summits and sprints, then the finish, the end of the run-out, and infinity
    teams: Table[Team]
    roster: NDArray[np.int32]
    halts: Table[Halt]  # in the order of the road, and then one at infinity


class State(NamedTuple):
    race: RaceState
    riders: Table[RiderState]
    order: NDArray[np.int32]  # those on the road from front to back; from `started` on, those yet to start
    groups: Table[Group]
    teams: Table[TeamState]
    cars: Table[Car]
    lanes: NDArray[np.int32]  # while steering: the last rider seen in each lane
    claims: NDArray[np.int32]  # and who is asking to be let into it
    lead_time_s: NDArray[np.float64]  # when the first rider reached each cell
    passed_s: NDArray[np.float64]  # [mark, rider]
    given: NDArray[np.bool_]  # for each order
    events: Table[EventRow]
    samples: Table[Sample]  # empty if nothing is recorded
    sightings: Table[Sighting]  # empty if no story is wanted
