"""The numbers of what happens to a race: mishaps, cars and stoppages."""

from peloton.engine.params.declaring import Span, param

_TALLY = "set for 1 to 3 crashes, 5 to 10 fallers and 3 to 10 punctures a stage, which are estimates"
_UCI = "UCI convoy guidelines"


class Mishaps:
    """Crashes and punctures."""

    crash_every_s: float = param(2.2e6, 1e4, 1e9, "Of one rider's time", _TALLY)
    puncture_every_s: float = param(6e5, 1e3, 1e9, "Of one rider's time", _TALLY)
    rough_crash_factor: float = param(5, 1, 30, "On cobbles and gravel")
    cobbles_puncture_factor: float = param(15, 1, 100, "On cobbles")
    gravel_puncture_factor: float = param(20, 1, 100, "On gravel")
    wet_crash_factor: float = param(2.2, 1, 10, "In the rain")
    wet_puncture_factor: float = param(1.5, 1, 10, "In the rain")
    uphill_safer_frac: float = param(0.8, 0, 1, "Of the risk of a crash, that a climb takes away")
    nerves_factor: float = param(8, 1, 30, "On that risk, in a bunch in its last kilometres", _TALLY)
    nerves_to_go_m: Span = param((12_000, 2000), 0, 50_000, "Nerves grow over this stretch")
    nerves_riders: Span = param((15, 60), 2, 200, "And with the size of the group")
    rides_it_home_m: float = param(500, 0, 3000, "Nobody stops for a puncture this near the line")
    pile_up_m: float = param(12, 0, 50, "Behind a faller, others may come down")
    pile_up_lanes: int = param(2, 0, 10, "And so far to each side")
    pile_up_frac: float = param(0.3, 0, 1, "Of those, who do", _TALLY)
    blocked_m: float = param(400, 0, 1000, "Behind a pile-up, riders count as held up")
    injury_frac: float = param(0.09, 0, 1, "Of fallers, who abandon", "set by Haeberle et al. (2018)")
    down_s: Span = param((15, 70), 1, 600, "On the ground after a crash")
    wheel_change_s: Span = param((10, 22), 1, 300, "Once the car is there")
    limping_effort: float = param(0.3, 0.1, 1, "On a flat tyre")
    limping_s: float = param(40, 0, 120, "By then he stops, off the road or not")
    helpers_back_riders: int = param(2, 0, 7, "Who wait for their leader")
    helpers_within_m: float = param(600, 0, 3000, "If they are no further ahead")
    helpers_wait_s: float = param(180, 30, 600, "And for no longer")
    too_late_to_wait_m: float = param(6000, 0, 30_000, "Nobody waits this near the line")
    broom_wagon_factor: float = param(5, 1.5, 10, "Times the median rider's time: it takes a rider in")
    broom_wagon_s: float = param(600, 0, 3600, "And this much more")


class Convoy:
    """The cars that follow the race, and going back to them for bottles."""

    move_up_s: float = param(60, 20, 180, "The gap that lets team cars into it", _UCI)
    pulled_out_s: float = param(30, 10, 120, "And at which they are pulled out", _UCI)
    neutral_frac: float = param(0.5, 0.1, 1, "Of those gaps, for the neutral car")
    left_behind_s: float = param(90, 30, 600, "A car stays with a rider this far behind the bunch")
    first_car_m: float = param(25, 10, 100, "Behind the last rider")
    bumpers_m: float = param(7, 5, 20, "Between standing cars")
    headway_s: float = param(0.6, 0.2, 2, "And more between moving ones")
    alongside_m: float = param(6, 2, 15, "Behind a rider whom it serves")
    in_reach_m: float = param(30, 15, 60, "From here it can serve him")
    hurry_mps: Span = param((18, 11), 5, 35, "Its top speed, on the flat and on a climb")
    overtaking_mps: float = param(4, 1, 10, "Faster than the riders, at least")
    own_car_worth_m: float = param(500, 0, 2000, "He lets a nearer car go by for his own")
    longest_wait_s: float = param(150, 30, 600, "By then somebody at the roadside has found him a wheel")
    one_pack_m: float = param(60, 10, 200, "Cars do not come between groups that are nearer")
    fills_the_road_riders: int = param(30, 5, 100, "Cars cannot pass a bunch of this size")
    feeds_from_m: float = param(30_000, 0, 100_000, "No feeding from cars before this", "UCI 2.3.027")
    feeds_to_go_m: float = param(20_000, 0, 50_000, "Nor this near the line", "UCI 2.3.027")
    thirst_s: float = param(1800, 300, 1e6, "The mean wait before a team sends for bottles")
    errand_s: float = param(420, 120, 900, "The longest that each leg of that may take")
    errand_fresh_frac: float = param(0.9, 0, 1, "Of W′, in the one who is sent")
    errand_move_up_frac: float = param(0.6, 0, 1, "Of W′, that he needs to come back up")
    quiet_effort: float = param(1.05, 0.5, 1.5, "Nobody is sent when the pace is higher")
    quiet_ahead_m: float = param(3000, 0, 10_000, "Nor when the road has something at stake this soon")
    last_places: int = param(5, 1, 15, "He drops back to these")
    delivered_places: int = param(30, 5, 80, "And has delivered once he is this far up")


class Stoppages:
    """A race that is stopped short of a closed road."""

    warning_s: float = param(26, 12, 60, "Before the place; longer than the directors' look")
    short_of_m: float = param(40, 20, 200, "And room to brake")
    roll_off_s: float = param(24, 5, 120, "After the restart, before the directors have a say")
    roll_off_effort: float = param(0.9, 0.3, 1.2, "And the pace until then")
