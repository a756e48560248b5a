"""The engine's memory. `Model` is fixed for a race; `State` holds all that changes, so a copy is a fork.

Distances run along the road from the start line. Offsets and lanes count to the left of its middle.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.engine.enums import NOBODY, Duty, EventKind, Reason, Task, Trigger
from peloton.engine.params.catalogue import Params
from peloton.engine.records import Float32, Table
from peloton.engine.rider import RiderState

LANE_M = 0.65  # the width that a rider claims
MIDDLE_LANE = 13  # the index of lane 0 in `State.lanes`, which spans a 14 m road, its verges and a margin
SKY_EVERY_S = 60.0
SLOWEST_WITHIN_M = 70.0  # more than a long step covers
MOST_RIDERS = 5000
OPEN_ROAD = MOST_RIDERS  # the slot of the columns that stands for nobody, far up the road

DryAndWet = Annotated[NDArray[np.float32], (np.float32, 2)]
# A fixed length lets the compiler see that two columns never overlap.
Column = Annotated[NDArray[np.float64], (np.float64, MOST_RIDERS + 8)]
Slots = Annotated[NDArray[np.uint32], (np.uint32, MOST_RIDERS + 8)]
Flags = Annotated[NDArray[np.uint8], (np.uint8, MOST_RIDERS + 8)]


class Cell:
    """One step of the course's grid, as a body feels it."""

    road_npkg: float  # gravity and rolling resistance, when it is dry
    crr: float
    north: float  # this and the next: the way that the road points, as a vector of length 1
    east: float
    air_density_kgpm3: float  # on a mild day
    push_frac: float  # of his pace, that a rider in the wind gives on this slope
    limit_mps: DryAndWet  # for the bends ahead
    long_step_limit_mps: DryAndWet  # the same for a step that passes over the cells on either side
    slowest_mps: DryAndWet  # and the least within `SLOWEST_WITHIN_M`
    headway_s: float  # room left to the wheel ahead, on top of a bicycle's length
    shelter_frac: float  # of the usual: less on cobbles and gravel
    grade_frac: float
    edge_lane: int  # the outermost lane, either side
    edge_lane_ahead: int  # the same for the narrowest spot in sight


class Outlook:
    """The same step, as a director reads it in the road book."""

    to_go_s: float  # for a rider alone at effort 1
    climbing_frac: float  # 0 on the flat, 1 where weight is all that counts
    top_s: float  # to the top of this rise; 0 off a rise
    rise_s: float  # from its foot to its top
    stakes: float  # 0 to 1: how far this rise or cobbled sector can decide the race
    coming_stakes: float  # of a rise or a narrow road that is just ahead
    rough_frac: float  # of the power, that cobbles or gravel take
    leg: int  # the row of `Model.chances` that holds from here
    climbing_to_go_frac: float  # the mean of `climbing_frac` from here on
    decisive_s: float  # of climbing that is to come, weighed by its stakes
    steep_to_go_m: float  # steep height that is still to come
    next_sprint_m: float  # the line of the next intermediate sprint; infinity if there is none
    next_summit_m: float  # and the top of the next classified climb
    open_north: float  # this and the next: the mean way of the next kilometres, where they are not steep
    open_east: float
    altitude_frac: float  # of CP, left by the height
    cooler_c: float  # than at the start
    crash_risk: float  # 1 on a dry, flat asphalt road
    puncture_risk: float


class Sky:
    """The weather of one minute."""

    north_mps: float  # this and the next: the wind that a rider feels, as a vector toward where it comes from
    east_mps: float
    temperature_c: float  # at the height of the start
    density_factor: float  # against a mild day
    crr_factor: float
    rain: int  # 0 or 1


class Day:
    """The race that is run today, and how its teams mean to ride it."""

    distance_m: float
    cells_pm: float
    time_trial: bool
    team_trial: bool  # a time trial in which team-mates start together
    mishaps: bool  # crashes and punctures can happen
    one_day: bool  # there are no standings to ride for
    summit_finish: bool
    finish_climbing_frac: float  # of the last metres
    limit_frac: float  # the time limit that riders expect, as a share of the winner's time
    cp_w: float  # this and the next two describe the median rider, to whom efforts refer
    mass_kg: float
    cda_m2: float
    mood: float  # scales the efforts before the finale
    hope: float  # the chance that riders give the break, before the start
    eagerness: float  # 0 when the break only shows itself, 1 when it means to stay away
    haste_frac: float  # below 1 in a short race, where everything takes less time
    judgement: float  # on what the chasers believe that they can take back


class Team:
    """A team. Its riders are `Model.roster[first : first + count]`, in the order of their use."""

    first: int
    count: int
    leader: int  # the rider whom it looks after first
    appetite: float  # on the worth of a win to it today, over the work that one takes
    break_appetite: float  # its wish to have a man in the break
    defends: bool  # it has the overall lead, or the favourite for it
    races_overall: bool  # it has one of the best few


class Columns:
    """What a step needs of the riders on the road, in race order. The names are those of a rider's record."""

    # Laid out when he has steered
    mass_kg: Column
    rough_crr_frac: Column
    extra_crr_frac: Column
    handling: Column
    cp_w: Column
    peak_w: Column
    w_prime_j: Column
    reserve_frac: Column
    line_m: Column
    spacing_m: Column
    next_mark_m: Column
    drag_m2: Column  # his drag for each kg/m³ of air, in his position and his shelter
    wished_w: Column
    by_the_slope_frac: Column  # 1 if that power follows the slope
    least_closing_mps: Column  # on his guide
    most_closing_mps: Column
    most_gain_mps2: Column  # negative while he is stopping
    guide: Slots
    wheel: Slots
    head: Slots

    # Carried from step to step
    distance_m: Column
    speed_mps: Column
    gain_mps: Column  # this and the next two: over the last step
    sideways_m: Column
    refilled_j: Column
    offset_m: Column
    power_w: Column
    brake_w: Column
    w_balance_j: Column
    work_j: Column
    strained: Flags

    # Worked out within a step
    road_npkg: Column
    north: Column
    east: Column
    crr: Column
    headwind_mps: Column
    crosswind_mps: Column
    air_density_kgpm3: Column
    push_frac: Column
    limit_mps: Column
    road_n: Column
    drag_kgpm: Column
    force_n: Column  # that would hold his speed
    stiffness_kgps: Column  # and how much more each m/s gained takes
    coasting_mps: Column
    most_w: Column  # at the rear wheel
    next_mps: Column


class Group:
    """Riders with no real gap among them: `State.order[first : first + count]`."""

    first: int
    count: int
    workers: int
    behind_s: float  # the head of the race; this and the rest are as of the directors' last look
    strength: float  # the mean of its riders' CP, as an effort
    weakest: float  # the least
    strongest: float  # and the most, among those who have something to race for
    fastest: float  # the best `finish` among those
    chance: float  # the sum of theirs
    escapees: int
    captains: int
    contenders: int
    of_the_bunch: int  # riders who were in it at the look before
    cars: int  # that follow it
    to_go_m: float


class Pack:
    """Groups that are near enough to meet soon. They share a clock."""

    first: int  # in the race order
    count: int
    first_group: int
    groups: int
    step_s: float = 1.0  # the length of its last step
    moved_to_s: float  # and when that ends, which may be after the race's own tick
    steered_s: float
    steers_s: float
    finale: bool  # it has a place at stake, and is near the line
    explosive: bool  # somebody in it is attacking, sprinting or stopping


class TeamState:
    """A team's position at the directors' last look."""

    best_group: int  # the first group in which it has a rider
    last_group: int  # and the last
    represented: bool  # it has a man at the head of the race, or a leader ahead of the bunch
    helpers: int  # who are in the bunch, and can still work
    chance: float  # of its leaders in the bunch, times what a win is worth to each
    will: float  # to work for the stage; above 1 it does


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
    regroup: bool  # the race order has changed since the packs were found
    packs: int
    steering_end: int  # in the race order, of the pack that is steering
    thorough: bool  # this look sees to everybody
    thorough_s: float = -np.inf  # when the last such was
    routine_s: float  # and the time between the last two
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
    leaders: int  # those of them who are at the head of the race, or may soon be again
    favourite_ahead: bool
    sprint_frac: float  # the chance of a sprint, on what is left for the bunch
    keenest_will: float
    crew: int  # the helpers of the teams that will work for the stage
    settled: bool  # the break of the day has been let go
    calm: bool  # enough to go back for bottles
    halted: bool
    restart_s: float
    next_halt: int
    fight_from_s: float  # when the fight for the break began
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
    if_dropped: int = NOBODY  # once the trigger has fired, it waits for this rider to be dropped
    if_attacks: int = NOBODY  # or for this one to attack
    target: int = NOBODY  # whom he marks, or waits for
    keep_gap_s: float  # the lead that he allows the head of the race; 0: any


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
    headwind_mps: Float32
    crosswind_mps: Float32
    air_density_kgpm3: Float32
    crr: Float32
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
    sky: Table[Sky]  # minute by minute; the last holds
    marks_m: NDArray[np.float64]  # summits and sprints, then the finish, the end of the run-out, and infinity
    teams: Table[Team]
    keenest: NDArray[np.int32]  # the teams, in the order of their will at the start
    chances: NDArray[np.float64]  # [leg, rider]: of winning, if the race is together at the start of that leg
    sprint_fracs: NDArray[np.float64]  # [leg]: and the chance that it then ends in a sprint
    unled_fracs: NDArray[np.float64]  # [leg]: and that the winner is nobody's leader
    finishers: NDArray[np.int32]  # the riders, in the order of their chances on the last leg
    roster: NDArray[np.int32]
    halts: Table[Halt]  # in the order of the road, and then one at infinity


class State(NamedTuple):
    race: RaceState
    riders: Table[RiderState]
    columns: Columns
    order: NDArray[np.int32]  # those on the road from front to back; from `started` on, those yet to start
    groups: Table[Group]
    packs: Table[Pack]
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
