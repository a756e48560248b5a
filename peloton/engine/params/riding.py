"""The numbers of riding: bodies, the road, following a wheel, and moving about in a group."""

from peloton.engine.params.declaring import BY_EYE, Span, param
from peloton.physics.physiology import ELITE_RECOVERY

_POSITIONS = "after Barry et al. (2015) and Merkes et al. (2019)"


class Clock:
    """How often things are worked out."""

    fine_from_m: float = param(600, 0, 5000, "Steps are half a second from this far before the line")
    steer_steps: int = param(3, 1, 6, "Between a rider's looks round him")
    finale_steer_steps: int = param(2, 1, 6, "The same in the finale")
    calm_step_s: float = param(3, 1, 4, "The step of a pack in which nothing sudden is going on")
    sharp_bend_mps: float = param(3, -30, 10, "A bend that takes this much speed away is sudden")
    reach_mps: float = param(2, 0, 10, "A group may go this much faster before the next look")
    wake_m: float = param(45, 0, 100, "And feels another from this far behind")
    unsettled_s: float = param(
        12, 0, 60, "Between the looks round of one who holds his place, but not his lane"
    )
    lively_frac: float = param(0.04, 0, 1, "With more of a pack leaving it, all look round that often")
    stirring_frac: float = param(0.005, 0, 1, "With more than this, which is anybody in a usual field")
    stirring_steer_s: float = param(6, 1, 24, "They look round this often")
    calm_steer_s: float = param(12, 1, 30, "The same in a pack that nobody is leaving")
    settled_s: float = param(48, 0, 120, "And, on average, for one who sits undisturbed on a steady wheel")
    routine_s: float = param(46, 0, 120, "One who just sits in is seen to this seldom")
    busy_places: int = param(12, 0, 5000, "But those at the front of a group at every look")
    look_s: float = param(12, 5, 30, "Between the directors' looks")
    calm_look_s: float = param(24, 5, 30, "The same while the bunch is calm")
    finale_look_s: float = param(4, 1, 5, "The same in the finale")
    finale_m: float = param(4000, 1000, 20_000, "The finale starts this far from the line")
    sprint_m: float = param(700, 300, 1000, "From here the directors look every second")


class Body:
    """How bodies differ from day to day, and what a rider will ask of his."""

    form_sd_frac: float = param(0.02, 0, 0.1, "The spread of CP from day to day, if his own is not given")
    bad_day_frac: float = param(0.05, 0, 0.5, "Of days that are bad")
    bad_day_loss_frac: float = param(0.05, 0, 0.3, "Of CP, lost on a bad day")
    fragility_sd_frac: float = param(0.15, 0, 0.35, "The spread of how fast riders wear")
    handling_sd_frac: float = param(0.02, 0, 0.1, "The spread of their speed in bends")
    recovery_factor: float = param(
        ELITE_RECOVERY, 1, 3, "On Skiba's refilling of W′", "Bartram et al. (2018)"
    )
    usual_frac: float = param(0.65, 0.3, 1, "Of CP: in a bunch race, harder work than this wears him faster")
    hard_wear_factor: float = param(2, 0, 6, "Times the share of CP beyond that")
    spent_frac: float = param(0.85, 0.5, 1, "Of CP, given by one who has dipped into his reserve")
    surge_factor: float = param(1.9, 1.1, 3, "Times CP, to hold a wheel or to move up")
    cobbles_frac: float = param(0.42, 0, 0.8, "Of what cobbles add to rolling, that the best is spared")
    cobbles_mass_factor: float = param(0.7, 0, 1, "That loss for each kilogram falls as mass to this")


class Position:
    """Drag area, against that of the racing position."""

    tops_factor: float = param(1.2, 1, 1.5, "With the hands on the tops", _POSITIONS)
    tops_mps: Span = param((10, 6), 0, 15, "He sits up as he slows over these speeds")
    tuck_factor: float = param(0.85, 0.6, 1, "In a tuck", _POSITIONS)
    tuck_mps: Span = param((14, 18), 8, 25, "He tucks as he gathers these speeds")
    tuck_grade_frac: Span = param((-0.01, -0.04), -0.1, 0, "And as the road falls so")
    sprint_factor: float = param(1.03, 0.8, 1.3, "Out of the saddle in a sprint", _POSITIONS)
    trial_factor: float = param(0.698, 0.55, 1, "On a time-trial bicycle", "fitted to Tour time trials")


class Road:
    """What the road asks of a rider."""

    asphalt_crr: float = param(0.0033, 0.002, 0.008, "On dry asphalt", "near Martin et al. (1998)")
    verge_m: float = param(0.25, 0, 0.6, "Kept between a rider's line and the edge")
    narrowing_seen_m: float = param(150, 20, 500, "How far ahead he sees the road narrow")
    headway_s: Span = param((0.03, 0.12), 0, 0.5, "Left to the wheel ahead, on the level and downhill")
    rough_shelter_frac: float = param(0.45, 0, 1, "Of his shelter, left where each must pick his own line")
    descent_grade_frac: float = param(0.05, 0.01, 0.15, "From this slope down a road is a full descent")
    easing_factor: float = param(6, 0, 15, "Times the gradient of a descent: the power that a leader saves")
    most_easing_frac: float = param(0.5, 0, 0.9, "And the most that he saves")
    pushing_factor: float = param(4, 0, 10, "Times the extra gradient of a ramp: the power that he adds")
    most_pushing_frac: float = param(0.1, 0, 0.3, "And the most that he adds or saves")
    gale_over_m: float = param(2000, 200, 10_000, "Directors judge the crosswind over this much road")


class Following:
    """Holding a wheel. The gains keep a line of riders from turning into an accordion."""

    copied_frac: float = param(0.8, 0, 1, "Of the guide's acceleration", BY_EYE)
    speed_gain_ps: float = param(0.45, 0.1, 1, "Acceleration for each m/s too slow", BY_EYE)
    most_speed_gain_frac: float = param(0.9, 0.5, 1, "Of that shortfall, made up in one long step")
    gap_gain_ps: float = param(0.14, 0.02, 0.4, "Closing speed for each metre too far back", BY_EYE)
    most_closing_mps: float = param(1.8, 0.5, 4, "When he closes a gap")
    most_opening_mps: float = param(0.35, 0.1, 1, "When he opens one")
    over_the_head_mps: float = param(3, 1, 6, "Nobody pedals to go this much faster than the front rider")
    reaction_s: float = param(1, 0.5, 2, "Kept in hand behind a wheel")
    stopping_mps2: float = param(5, 2, 6, "Hard braking")
    sideways_mps: float = param(1.4, 0.5, 2.5, "Across the road")
    swung_off_frac: float = param(0.55, 0.2, 0.9, "Of his pull, given by one who lets the others by")


class Sight:
    """What a rider sees, and the shelter that he finds."""

    ahead_m: float = param(30, 10, 60, "How far he looks for a way through")
    foresight_s: float = param(2, 0, 5, "He judges a gap as it will be this much later")
    cut_in_s: float = param(1, 0.3, 3, "Room for the difference in speed, when changing lane")
    behind_factor: float = param(3, 1, 6, "Times the room that he needs: how far back he looks")
    positioning_frac: float = param(0.12, 0, 0.4, "Less exposure in a bunch, for the best at positioning")
    bunch_riders: int = param(15, 2, 60, "In a smaller group there is no fight for it")
    flank_m: float = param(6, 0, 12, "A rider in the next lane shelters him from within this far ahead")
    flank_saving_frac: float = param(0.15, 0, 0.4, "Of that rider's saving", "set by the field's mean power")
    lee_flank_factor: float = param(4, 0, 10, "Times the yaw: how fast a flank to leeward stops helping")
    across_mps: Span = param((6.5, 9.5), 0, 15, "Slower than this, on a pass, nobody rides across the wind")
    most_yaw_tan: float = param(1, 0.5, 2, "No wake lies further across the road")
    least_airspeed_mps: float = param(1, 0.5, 3, "In slower air there is no wake to speak of")


class Steering:
    """Choosing whom to follow, and when to move up or drop back."""

    on_the_wheel_m: float = param(2.1, 1.9, 3, "Between centres, at a crawl", BY_EYE)
    on_the_hip_m: float = param(1.2, 0.5, 2, "Behind a guide in another lane", BY_EYE)
    own_wheel_m: float = param(10, 3, 30, "A wheel in his lane guides him from within this far", BY_EYE)
    upwind_wheel_m: float = param(4, 2, 10, "And in an echelon, one in the next lane")
    tow_m: float = param(9, 3, 20, "He takes a team-mate's wheel from within this far")
    losing_it_m: float = param(2.5, 1, 10, "A strained rider this far off the wheel is given up on")
    closing_in_mps: float = param(0.2, 0, 1, "Unless he is this much faster than it")
    slipping_mps: float = param(0.4, 0.1, 2, "So is one this much slower, when he is near his reserve")
    near_reserve_frac: float = param(0.15, 0, 0.5, "Of W′: what near means")
    moving_up_frac: float = param(0.09, 0.02, 0.2, "Faster than the group, to move up", BY_EYE)
    hurrying_frac: float = param(0.15, 0.02, 0.3, "The same in the finale")
    least_pace_mps: float = param(5, 0, 10, "A slower group is passed as if it went this fast")
    given_way_m: float = param(8, 3, 40, "A follower who drifts back opens no more of a gap than this")
    drifting_mps: float = param(0.9, 0.3, 2, "Slower than the group, to drop back", BY_EYE)
    keeps_going_frac: float = param(0.1, 0, 0.3, "More of W′, that he spends once he is moving up")
    slack_places: int = param(3, 0, 20, "That he loses before he moves up, and half his wished place")
    stronger_factor: float = param(1.07, 1, 1.3, "A worker takes over from one whom he can beat by this")
    rotation_riders: int = param(9, 2, 20, "The most who take turns")
    lets_in_mps: float = param(1.2, 0, 3, "Nobody makes room for one who is this much slower")
    room_made_m: float = param(1, 0, 3, "For one who is let in")
    sway_m: float = param(0.18, 0, 0.3, "Within his lane", BY_EYE)


class Lanes:
    """Choosing a line across the road."""

    echelon_yaw_tan: float = param(0.21, 0.1, 0.6, "From 12° of yaw the shelter is beside the wheel ahead")
    easy_gap_m: float = param(1.8, 1.3, 3, "Between centres, for a change of lane", BY_EYE)
    squeeze_gap_m: float = param(1.35, 1.2, 2, "For one that cannot wait", BY_EYE)
    blocked_m: float = param(7, 3, 15, "A slower wheel this near is in his way")
    slower_mps: float = param(0.3, 0, 1, "What slower means, to one who is fading")
    slower_frac: float = param(0.9, 0.5, 1, "And to one who is moving up, of the speed that he gains")
    lane_cost_m: float = param(1.5, 0.2, 5, "Of open road, that it is worth to cross one more lane")
    lane_cost_exposure: float = param(0.08, 0, 0.3, "And of shelter")
    open_road_m: float = param(20, 5, 30, "The front rider picks his line with this much clear")
    in_the_wind_exposure: float = param(0.68, 0.5, 0.95, "With more, he looks for shelter")
    shelter_pays_mps: float = param(9, 4, 14, "From this speed a fading rider does so too")
    near_mate_m: float = param(8, 2, 20, "He joins a team-mate's lane from within this far")
    yield_mps: float = param(1, 0, 3, "Nobody makes room once he is this much slower than the front")
    stays_in_the_gutter_frac: float = param(0.85, 0, 1, "Of riders; the others start another echelon")
    tense_effort: Span = param((0.85, 1.45), 0.3, 2.5, "The bunch strings out over these paces", BY_EYE)
    tense_mps: Span = param((6, 11), 0, 20, "And these speeds", BY_EYE)
    line_riders: int = param(8, 1, 20, "Workers in single file, at an easy pace")
    line_mps: Span = param((4, 9), 0, 15, "They form that file over these speeds")
    strung_out_riders: float = param(10, 0, 60, "More in that file, when the pace is flat out")
    arrow_places: float = param(1.5, 0.5, 10, "Times the square of the lanes that the bunch spreads", BY_EYE)
    tense_arrow_places: float = param(5, 0, 20, "And so many more when it is strung out", BY_EYE)
    spills_lanes: float = param(0.3, 0, 1, "Added before that spread is rounded down")
    off_the_road_s: float = param(120, 30, 300, "After a mishap he may be on the verge for this long")
