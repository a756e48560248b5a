"""The engine's memory. `Model` is fixed for a race; `State` holds all that changes, so a copy is a fork.

Distances run along the road from the start line. Offsets and lanes count to the left of its middle.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.race.engine.codes import NOBODY, Aim, Duty, Happening, Stance, Status, Task, Trigger, Why, Zone
from peloton.race.engine.records import Float32, Table
from peloton.race.engine.tuning import Tuning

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
    sting_to_go_m: float  # steep height that is still to come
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


class Squad:
    """A team. Its riders are `Model.roster[first : first + size]`, in the order in which they are used up."""

    first: int
    size: int
    leader: int  # the rider whom it rides for today
    wants_stage: bool
    wants_sprint: bool
    defends: bool  # it has the overall lead, or the favourite for it
    races_overall: bool  # it has one of the best few


class RiderState:
    """A rider. Fields that every step reads come first, so that they share cache lines."""

    # Motion
    distance_m: float
    speed_mps: float
    gain_mps: float  # over the last step
    offset_m: float
    line_m: float  # the offset that he is steering for
    mass_kg: float  # with the bicycle
    cda_m2: float  # in his present position
    exposure: float = 1.0
    most_exposure: float = 1.0  # less among the team cars
    power_w: float
    brake_w: float
    next_mark_m: float
    extra_crr_frac: float  # how much worse his tyres roll than the usual ones
    handling: float = 1.0  # scales his speed in bends

    # Body
    cp_w: float  # now
    peak_w: float
    w_prime_j: float
    w_balance_j: float
    work_j: float

    # Wish
    pull_w: float  # his power when he has nobody to follow
    surge_w: float  # the most that he gives to follow
    reserve_frac: float  # of W′, that he will not spend
    move_up_frac: float  # and below which he stays where he is
    spacing_m: float  # wished, behind his guide
    urge_mps: float  # how much faster than his guide he wants to go, when he is not holding station
    guide: int = NOBODY  # from whom he takes his speed
    wheel: int = NOBODY  # next ahead in his lane
    head: int = NOBODY  # who sets the pace of his group
    lane: int
    aim: Aim
    stance: Stance
    strained: bool  # he wanted more power than he would give
    exact: bool  # `pull_w` is held whatever the slope
    wished_place: int
    yield_place: int  # he lets others by until he is this far back
    mate: int = NOBODY  # whose wheel he looks for
    offer: float  # `pull_w` as an effort
    turn_s: float  # the length of his pulls; 0 if he pulls until he is passed
    pulled_s: float
    whim: float  # 0 to 1, drawn afresh a few times a minute

    # Place in the race
    group: int
    place: int  # within the group, from 0
    status: Status
    next_mark: int

    # Order
    task: Task
    why: Why
    effort: float  # 0: as he sees fit
    ordered_w: float  # if above 0, the power that a user asked for
    until_s: float  # the order stands until then
    until_m: float  # or until there
    until_gap_s: float  # or, if a user gave it, until his group is this near the head of the race
    poised: bool  # for an attack that a user has ordered
    commanded: bool  # by a user, so that no director overrules it

    # Who he is
    bib: int
    team: int
    body_kg: float
    road_cda_m2: float
    trial_cda_m2: float
    fresh_cp_w: float  # with the day's form
    fresh_peak_w: float
    fragility: float = 1.0
    start_s: float
    deficit_s: float = np.inf  # in the standings
    kick: float  # his sprint, in standard deviations of the field
    jersey_wish: float  # those in a break with the most of it race for the mountain points
    keenness: float  # 0 to 1: his wish to be in the break
    timing: float  # 0 to 1: from sprinting late to sprinting early
    contender: bool  # for the overall classification
    captain: bool  # rides for a result of his own
    sprinter: bool  # the fastest of his team

    # What the day has done to him
    fuel_j: float
    counted_work_j: float  # the part of `work_j` that fuel has paid for
    unit_w: float  # his power at effort 1, here
    escapee: bool  # is, or is trying to be, in the break
    done: bool  # has given up on the day
    from_break: bool
    in_the_bunch: bool
    with_leaders_m: float  # where he was last at the head of the race
    behind_leaders_m: float  # and where he last was not
    attacked_s: float = -np.inf
    stop_s: float  # for how much longer a mishap holds him
    mishap_s: float = -np.inf  # when the last one came
    served_s: float  # when a car reached him after it
    rule_company: np.uint64  # bit k: he was in the group that had the kth mishap of the last 3 km
    rule_mishap: int  # the first of them that held him up, from 1
    finish_s: float = np.nan
    zone: Zone  # as last told
    zone_now: Zone
    zone_since_s: float


class Group:
    """Riders with no real gap among them: `State.order[first : first + size]`."""

    first: int
    size: int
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


class SquadState:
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
    told_why: Why  # the bunch's reason to ride, as last told
    told_why_s: float = -np.inf
    told_gap_m: float
    told_gruppetto: bool
    told_last_km: bool
    told_sprint: bool
    told_favourite: bool
    event_rows: int
    sample_rows: int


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
    kind: Happening
    why: Why
    rider: int
    count: int
    notable: bool  # he rides for a result of his own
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
    why: Why


class Model(NamedTuple):
    day: Day
    tuning: Tuning
    road: Table[Cell]  # with one flat cell before the start and one after the finish
    outlook: Table[Outlook]  # cell for cell
    marks_m: NDArray[np.float64]  # summits and sprints, then the finish, the end of the run-out, and infinity
    squads: Table[Squad]
    roster: NDArray[np.int32]
    halts: Table[Halt]  # in the order of the road, and then one at infinity


class State(NamedTuple):
    race: RaceState
    riders: Table[RiderState]
    order: NDArray[np.int32]  # those on the road from front to back; from `started` on, those yet to start
    groups: Table[Group]
    squads: Table[SquadState]
    cars: Table[Car]
    lanes: NDArray[np.int32]  # while steering: the last rider seen in each lane
    claims: NDArray[np.int32]  # and who is asking to be let into it
    lead_time_s: NDArray[np.float64]  # when the first rider reached each cell
    passed_s: NDArray[np.float64]  # [mark, rider]
    given: NDArray[np.bool_]  # for each order
    events: Table[EventRow]
    samples: Table[Sample]  # empty if nothing is recorded
