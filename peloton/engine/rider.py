"""A rider in the engine. His fields are grouped by who may write them, and a test holds every module to that.

Data flows down the page: an order becomes a wish, a wish a line, and a line becomes motion.
"""

import numpy as np

from peloton.engine.enums import NOBODY, Aim, Mishap, Priority, Reason, Stance, Status, Task


class Traits:
    """Who he is. Written before the start, and by nothing in the engine."""

    bib: int
    team: int
    body_kg: float
    mass_kg: float  # with the bicycle
    road_cda_m2: float
    trial_cda_m2: float
    extra_crr_frac: float  # how much worse his tyres roll than the usual ones
    handling: float = 1.0  # scales his speed in bends
    fresh_cp_w: float  # with the day's form
    fresh_peak_w: float
    w_prime_j: float
    fragility: float = 1.0
    rough_crr_frac: float  # and how much more cobbles and gravel cost him than others
    positioning: float  # -1 to 1: his skill at finding wheels in a bunch
    deficit_s: float = np.inf  # in the standings
    kick: float  # his sprint on the flat, in standard deviations of the field
    finish: float  # the logarithm of his power for today's last metres
    jersey_wish: float  # those in a break with the most of it race for the mountain points
    break_appetite: float  # 1 is keen; in a time trial, how much he cares
    worth: float  # of a win to him, against one to a stage hunter
    timing: float  # 0 to 1: from sprinting late to sprinting early
    captain: bool  # his team rides for him, and he does not work for it
    for_overall: bool  # he fights for every second, wherever he is
    sprinter: bool  # he contests bunch sprints
    hunts_points: bool  # and intermediate ones


class Progress:
    """Whether he is in the race, and where. Written by `groups`."""

    status: Status
    start_s: float
    finish_s: float = np.nan
    next_mark: int  # the next line at which he is timed
    next_mark_m: float
    slot: int  # his position in the race order
    group: int
    place: int  # within the group, from 0


class Fatigue:
    """What the day has done to him. Written by `riders/fatigue`."""

    cp_w: float
    peak_w: float
    strength: float  # his CP, as an effort
    unit_w: float  # his power at effort 1, here
    fuel_j: float
    wear_j: float  # the work done, with hard work counting for more
    counted_s: float  # when he was last charged
    freshness: float = 1.0
    counted_work_j: float  # the part of `work_j` that fuel has paid for


class Trouble:
    """His last crash or puncture. Written by `incidents`."""

    mishap: Mishap
    mishap_s: float = -np.inf  # when it came
    served_s: float  # when a car reached him after it
    stop_s: float  # for how much longer it holds him
    rule_company: np.uint64  # bit k: he was in the group that had the kth mishap of the last 3 km
    rule_mishap: int  # the first of them that held him up, from 1


class Standing:
    """What the directors make of him. Written by `tactics`."""

    contender: bool  # one of the favourites, who is still in contention
    escapee: bool  # is, or is trying to be, in the break
    done: bool  # has given up on the day
    sprint_rank: int = NOBODY  # among those of his group who will contest the finish, from 0
    poised: bool  # for an attack that a user has ordered
    from_break: bool
    been_away: bool  # he was from the break, until he was caught
    in_the_bunch: bool
    attacked_s: float = -np.inf
    with_leaders_m: float  # where he was last at the head of the race
    behind_leaders_m: float  # and where he last was not
    most_exposure: float = 1.0  # less among the team cars


class Orders:
    """What he has been told. Written by `orders`."""

    task: Task
    reason: Reason  # for the story alone: no rule reads it
    priority: Priority
    effort: float  # 0: as he sees fit
    ordered_w: float  # if above 0, the power that a user asked for
    until_s: float  # the order stands until then
    until_m: float  # or until there
    until_gap_s: float  # or, if a user gave it, until his group is this near the head of the race
    due: bool  # he is seen to at this look
    mate: int = NOBODY  # whose wheel he looks for


class Wish:
    """How he means to carry that out. Written by `riders/wishes`."""

    stance: Stance
    pull_w: float  # his power when he has nobody to follow
    exact: bool  # it is held whatever the slope
    offer: float  # `pull_w` as an effort
    turn_s: float  # the length of his pulls; 0 if he pulls until he is passed
    surge_w: float  # the most that he gives to follow
    reserve_frac: float  # of W′, that he will not spend
    move_up_frac: float  # and below which he stays where he is
    wished_place: int
    wished_for: Task  # the task that all this was worked out for
    jitter: float  # 0 to 1, drawn afresh a few times a minute


class Line:
    """Whom he follows, and where on the road. Written by `riders/steering` and `riders/lanes`."""

    aim: Aim
    steered_s: float
    steers_s: float  # if nothing changes round him, he does not look round before this
    guide: int = NOBODY  # from whom he takes his speed
    wheel: int = NOBODY  # next ahead in his lane
    head: int = NOBODY  # who sets the pace of his group
    spacing_m: float  # wished, behind his guide
    urge_mps: float  # how much faster than his guide he wants to go, when he is not holding station
    lane: int
    line_m: float  # the offset that he is steering for
    cda_m2: float  # in his present position
    exposure: float = 1.0
    yield_place: int  # he lets others by until he is this far back
    pulled_s: float  # on the front; negative once he has stepped aside


class Motion:
    """Where he is, and what he gave to get there. Written by `riders/columns`."""

    distance_m: float
    speed_mps: float
    gain_mps: float  # over the last tick of the clock
    offset_m: float
    power_w: float
    brake_w: float
    w_balance_j: float
    work_j: float
    strained: bool  # he wanted more power than he would give


class RiderState(Traits, Progress, Fatigue, Trouble, Standing, Orders, Wish, Line, Motion):
    """All of that, as one record."""
