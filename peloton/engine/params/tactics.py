"""The numbers of racing: the fight for the break, the chase, climbs, attacks and the sprint.

`tasks.py` says what an effort is. The *stakes* of a rise run from 0 to 1: how far it can decide the race.
"""

from peloton.engine.params.declaring import Span, param


class Situation:
    """Telling the groups apart."""

    gap_s: float = param(2, 0.5, 5, "This much open road parts two groups")
    gap_m: float = param(6, 2, 20, "With this much more")
    out_of_contention_s: float = param(240, 30, 1200, "Behind the bunch, a contender is one no longer")
    incumbency_riders: float = param(1.5, 0, 5, "More contenders, that another group needs to be the bunch")
    with_the_leaders_s: float = param(5, 1, 30, "So near the head of the race is with it")
    one_break_s: float = param(25, 0, 120, "A break that attacks itself is still one, within this")
    decisive_stakes: float = param(0.35, 0.05, 0.9, "A rise that matters this much is raced")
    steep_frac: float = param(0.5, 0.1, 0.9, "From this share of climbing, each rides his own pace on it")


class Wind:
    """Racing in a crosswind, as it is felt at the rider."""

    nervous_mps: Span = param((2, 3.5), 0, 10, "Leaders want to be further forward")
    gale_mps: float = param(3.3, 0, 10, "It is worth attacking in")
    strong_mps: Span = param((3.3, 4.6), 0, 12, "Over these the pace of an echelon rises to flat out")
    least_effort: float = param(1.15, 0.8, 1.5, "From this")
    spell_s: float = param(600, 120, 3000, "Teams try it in spells")
    spells_frac: Span = param((0.3, 0.9), 0, 1, "For so much of the time: far from the line, and near it")
    spells_to_go_m: Span = param((110_000, 50_000), 0, 300_000, "What far and near mean")
    saved_for_m: float = param(600, 0, 5000, "With this much steep gain to come, nobody spends a team on it")
    worth_splitting_frac: float = param(0.25, 0, 1, "Of the field; a smaller bunch is left alone")


class Opening:
    """The fight for the break. A move is chased while the objections to it add up to more than 1."""

    attack_s: float = param(60, 10, 600, "The mean wait for a move, when appetites at the front add up to 1")
    least_wait_s: float = param(45, 15, 200, "And the least mean wait")
    follow_frac: float = param(0.55, 0.05, 1, "Times his appetite: the chance that a rider goes with it")
    reach_places: int = param(45, 10, 100, "From so far back")
    rest_s: float = param(400, 60, 2000, "Before the same rider tries again")
    missed_factor: float = param(0.9, 0, 5, "Times its appetite: the objection of a team that has missed it")
    patience_s: float = param(1100, 100, 5000, "In this time that fades to 1/e")
    size_riders: Span = param((4, 12), 1, 60, "Teams that want the stage object to a move as it grows so")
    control_patience_s: float = param(2200, 200, 10_000, "In this time that fades to 1/e")
    usual_teams: int = param(25, 5, 100, "With more, most miss every move, and each leaves it to the others")
    flag_s: float = param(200, 0, 1000, "Every move is chased for so long after the start")
    usual_day_s: float = param(12_000, 1000, 30_000, "In a shorter race all these times shrink")
    established_s: float = param(
        50, 20, 200, "A lead that ends the fight; twice that, if there are objections"
    )
    away_s: float = param(20, 5, 60, "Those with less are not named as part of the break")
    too_late_s: float = param(1500, 0, 5000, "To go, less a deciding climb: attacks are for the win")
    again_s: float = param(4500, 1500, 20_000, "To go: a catch before this starts the fight again")
    blocking_effort: float = param(0.55, 0.3, 1, "While the break is let go")
    restless_effort: float = param(1, 0.6, 1.4, "Between attacks")
    closing_effort: float = param(1.25, 0.9, 1.6, "On a move that is not to stay")
    closing_gain_ps: float = param(0.008, 0, 0.03, "And more for each second of its lead")


class Chase:
    """Controlling the gap."""

    flat_out_effort: float = param(1.42, 1, 2, "In short turns, with helpers to burn")
    cruising_effort: float = param(0.85, 0.5, 1.2, "With nobody ahead")
    burn_factor: float = param(1.03, 0.9, 1.3, "On what helpers could keep up, since they need not finish")
    tired_break_frac: float = param(
        0.97, 0.7, 1.1, "Of its flat-out pace, that a break is thought to have left"
    )
    least_gain_frac: float = param(
        0.025, 0.005, 0.1, "Seconds a second, that chasers always hope to take back"
    )
    horizon_s: float = param(2600, 600, 8000, "For how long they can chase flat out, which sets the leash")
    least_leash_s: float = param(140, 30, 400, "A shorter one only invites new attacks")
    loose_leash_s: float = param(400, 100, 1500, "The lead that is allowed when no team wants the stage")
    loose_effort: Span = param((1.05, 0.97), 0.7, 1.4, "The most that is given to hold it: flat, and uphill")
    leash_factor: Span = param((0.7, 1.3), 0.3, 2, "Either wanders between these")
    leash_wanders_s: float = param(1800, 300, 5000, "Once in so long")
    margin_s: float = param(500, 0, 1500, "Before the line, by when they mean to have made the catch")
    classic_margin_s: float = param(3200, 0, 8000, "The same in a one-day race, whose finale starts far out")
    climb_trust_frac: float = param(
        0.6, 0, 1.5, "Of what their leader should gain uphill, that they count on"
    )
    threat_frac: float = param(0.8, 0.3, 1, "Of a rider's deficit, that the race leader's team lets him have")
    harmless_s: float = param(240, 60, 1000, "On the road it lets one who is no rival have at least this")
    in_reach_spm: float = param(0.015, 0.005, 0.04, "At a stretch the bunch takes back so much")
    in_reach_s: float = param(12, 0, 60, "And this much more")
    correction_s: float = param(600, 120, 1500, "Over which chasers mean to set the gap right")
    correction_frac: Span = param((-0.12, 0.2), -0.5, 0.5, "By riding at most this much slower or faster")
    power_law_factor: Span = param((2.7, 1.1), 1, 3, "Power grows as speed to this: on the flat, and uphill")
    least_effort: float = param(0.7, 0.3, 1, "The break is never supposed to ride easier")
    bargain_factor: float = param(3, 1, 10, "On a team's will, when little is left to take back")
    bargain_to_go_s: Span = param((5000, 2500), 0, 10_000, "That comes into view over these times to go")
    bargain_frac: Span = param((0.05, 0.02), 0, 0.2, "And as the gap falls to these shares of them")
    free_ride_frac: float = param(0.45, 0, 1, "A team with less of the keenest's will leaves the leash to it")
    keen_factor: float = param(3, 1, 20, "One with this much will gives the chase a third man")
    split_riders: int = param(10, 3, 50, "So many who are ahead by accident are chased flat out")
    pressing_m: float = param(
        70_000, 0, 200_000, "From here a classic's bunch keeps as many from coming back"
    )
    pressing_s: float = param(50, 0, 300, "While they are this near")
    run_in_m: Span = param(
        (70_000, 4000), 0, 200_000, "The fight for position lifts the pace over this stretch"
    )
    rolling_in_effort: float = param(0.95, 0.5, 1.3, "To this only, when the stage is lost")
    approach_effort: float = param(1.5, 0.8, 2, "Times its stakes: the pace before a rise or a narrow road")


class Work:
    """Who takes the wind for the bunch."""

    most_riders: int = param(9, 2, 20, "On the front at once")
    run_in_riders: int = param(6, 2, 20, "The same when it is only for position")
    least_riders: int = param(3, 1, 6, "With fewer, on the flat, any team lends one")
    start_frac: float = param(0.7, 0.2, 1, "Of W′, that a helper needs to start")
    go_on_frac: float = param(0.4, 0.1, 0.9, "And to go on")
    last_turn_frac: float = param(0.25, 0.05, 0.8, "And to go on in the finale, or at his limit")
    last_turns_m: float = param(25_000, 0, 100_000, "What the finale is, for that")
    at_his_limit_frac: float = param(0.9, 0.6, 1.1, "Of CP, and what his limit is")
    overreach_factor: float = param(1.08, 0.9, 1.3, "Times CP: nobody is sent to ride harder")
    near_places: float = param(30, 10, 200, "At a high pace he must be this near the front to get there")
    near_effort: Span = param((0.9, 1.2), 0.3, 2, "What a high pace is")
    sheltered_frac: Span = param(
        (0.6, 0.97), 0.3, 1, "Of the pace, that he needs on average: flat, and uphill"
    )
    long_pull_s: Span = param((120, 400), 0, 2000, "Uphill that holds only on a rise this long")
    train_frac: float = param(0.93, 0.8, 1, "Of the pace on a pass, that will do if no helper has more")
    train_until_s: float = param(700, 0, 3000, "Until the top is this near")
    idle_frac: float = param(0.85, 0.5, 1, "Of the pace, ridden by one who finds himself on the front")
    roll_in_m: float = param(14_000, 0, 50_000, "From here, one whose work is done does not hold on")
    second_wind_m: float = param(30_000, 0, 100_000, "Further out he recovers in an easy bunch")
    shirking_frac: float = param(0.85, 0.5, 1, "Of their pace, ridden by rivals who do not trust each other")
    leaders_riders: int = param(4, 1, 10, "Of whom so many take turns")
    watching_frac: Span = param((0.95, 0.99), 0.8, 1, "Of their best uphill: with nobody to chase, and with")
    pressed_s: float = param(120, 0, 600, "A rider ahead who is this near in the standings must be chased")


class Climbs:
    """The pace uphill, and letting it go."""

    easy_effort: float = param(0.93, 0.6, 1.2, "On a climb that decides nothing")
    decisive_frac: float = param(0.93, 0.75, 1.05, "Of the best leader's CP, on one that decides the race")
    gentle_frac: float = param(0.55, 0, 1, "Of its stakes, that sprinters' teams take away by riding gently")
    classic_punch_factor: float = param(
        4, 1, 8, "On what W′ adds on a short rise that decides a one-day race"
    )
    worth_it_s: Span = param((120, 900), 0, 3000, "With the stage gone, only a climb this long is raced")
    chasing_effort: float = param(0.08, 0, 0.3, "The most that a chase adds uphill")
    lazy_frac: float = param(0.9, 0.6, 1, "Of that pace, at the least, where nothing is at stake")
    mood_frac: float = param(0.5, 0, 1, "Of the day's mood, that shows uphill")
    long_s: Span = param((900, 2400), 0, 5000, "A climb this long is too much for some, whatever its stakes")
    let_go_frac: float = param(0.9, 0.6, 1, "Of CP: a rider with no stake lets a harder pace go")
    let_go_s: float = param(100, 20, 600, "The mean wait before he admits it, at the highest stakes")
    kept_frac: float = param(0.4, 0, 0.9, "Of W′, that he will not spend to reach the top")


class Breakaway:
    """Riding ahead of the bunch."""

    flat_frac: float = param(0.61, 0.3, 1, "Of its flat-out pace, before its finale")
    eager_gain_frac: float = param(0.44, 0, 1, "How much harder it rides when it has hope")
    climb_frac: float = param(1.02, 0.7, 1.2, "The share on climbs, before a cap at 1")
    hopeless_climb_frac: float = param(0.92, 0.7, 1, "Of that, when it has no hope")
    few_frac: float = param(0.85, 0.5, 1, "The least for one alone, who must ride harder to go at all")
    few_riders: Span = param((4, 1), 1, 10, "That sets in at these sizes")
    across_factor: float = param(1.08, 1, 1.3, "Harder, for a group that is trying to get across")
    across_s: float = param(120, 0, 600, "To one that is this near")
    finale_s: Span = param((4200, 1200), 0, 10_000, "To go: the pace rises to flat out")
    doomed_frac: float = param(0.92, 0.7, 1, "Of flat out: with no hope somebody always shirks")
    selective_frac: float = param(0.85, 0, 1, "On a long climb: from its mean rider's pace toward its best's")
    selective_riders: Span = param((4, 14), 1, 50, "The more so, the more passengers it has")
    hesitation_frac: float = param(
        0.77, 0.5, 1, "Of the pace: in the finale no chaser will tow a rival across"
    )
    hesitation_m: Span = param((50_000, 25_000), 0, 150_000, "That sets in over this stretch")
    cat_and_mouse_frac: float = param(0.7, 0.4, 1, "Of the pace, while the leaders watch each other")
    cat_and_mouse_m: float = param(1500, 0, 5000, "From this far out")
    cat_and_mouse_s: float = param(15, 0, 120, "If they have this much in hand")
    workers_riders: int = param(14, 2, 40, "The most who take turns")
    empty_frac: float = param(0.25, 0, 0.8, "Of W′: with less he skips his turns")
    saving_frac: float = param(0.65, 0, 0.9, "A leader does so with less than this, while climbs are to come")
    saving_s: Span = param((0, 100), 0, 1000, "So much climbing that matters")
    passenger_frac: float = param(0.85, 0.5, 1, "Of the pace, ridden by a passenger who is left on the front")
    own_pace_frac: float = param(0.985, 0.9, 1, "Of his best, on the climb that decides")
    company_frac: float = param(0.33, 0, 2, "More riders, for whom it is worth waiting with hours to go")
    company_s: float = param(120, 0, 400, "If they are this near")
    safe_s: float = param(30, 0, 200, "And have this much on the bunch")
    waiting_frac: float = param(0.75, 0.4, 1, "Of the pace on the flat, while they come across")
    drifted_effort: float = param(0.55, 0.3, 1, "Of those who are off the front by accident")
    split_pays_s: float = param(2400, 0, 10_000, "To go: from here teams make use of such a split")


class Attacks:
    """Attacking for the win, and following."""

    climb_s: float = param(90, 20, 600, "The mean wait near the top of a rise that decides")
    climb_stakes: Span = param((0.22, 0.75), 0, 1, "Attacks set in as a rise matters so")
    top_s: Span = param((1500, 300), 0, 4000, "And as its top nears")
    early_frac: float = param(0.08, 0, 1, "Of that rate, far from the top")
    held_frac: float = param(0.45, 0.05, 1, "Of it, while a team sets the pace")
    classic_factor: float = param(1.6, 0.5, 5, "On it in a one-day race")
    late_s: float = param(130, 20, 1000, "The mean wait on any road, in the last kilometres")
    late_m: Span = param((45_000, 3000), 0, 150_000, "That sets in, as a square, over this stretch")
    favourites_m: Span = param((90_000, 30_000), 0, 200_000, "A favourite's urge grows over this stretch")
    pair_m: float = param(10_000, 0, 50_000, "Two need each other until here")
    crowd_factor: float = param(3, 1, 10, "On that wait in a large group, which is hard to leave")
    crowd_riders: Span = param((20, 60), 2, 200, "What large means")
    sprint_day_frac: float = param(0.75, 0, 1, "Of attacks from the bunch, that a likely sprint puts off")
    classic_sprint_frac: float = param(0.6, 0, 1, "Of that, in a one-day race, where all have to try")
    too_late_m: float = param(800, 200, 2000, "From here all wait for the sprint")
    hunted_spm: float = param(0.003, 0, 0.01, "A break with a smaller lead for what is left keeps working")
    last_throw_m: float = param(25_000, 0, 60_000, "Though from here somebody may go alone")
    last_throw_s: float = param(600, 60, 5000, "With this mean wait")
    hopeless_s: float = param(45, 0, 300, "Further behind the lead, only leaders race each other")
    long_rise_s: float = param(400, 0, 3000, "With the stage gone they do so only on a rise this long")
    strength_odds_factor: float = param(
        25, 0, 80, "Uphill, 1% less power than the best takes so many % off his urge"
    )
    rough_factor: float = param(8, 0, 20, "Power that goes into cobbles selects so much more than uphill")
    fresh_frac: Span = param((0.4, 0.9), 0, 1, "Of W′: his urge grows over these")
    waits_frac: float = param(0.85, 0, 1, "Of it, given up by the fastest of the group on a flat road")
    slower_frac: Span = param((-0.06, 0), -0.3, 0.1, "And by others, as their finish nears his")
    outsider_frac: float = param(0.55, 0, 1, "Of it, in a free rider of the bunch")
    from_places: int = param(30, 5, 80, "Nobody attacks from further back")
    between_s: float = param(45, 10, 300, "From one move to the next")
    rest_s: float = param(150, 30, 900, "Before the same rider goes again")
    attack_s: float = param(40, 15, 120, "The length of an attack")
    to_the_top_s: float = param(300, 0, 900, "This near the top of a rise that decides, it lasts until there")
    hurried_frac: float = param(0.85, 0.5, 1.2, "Of the usual time, that he takes to get there")
    mark_s: float = param(55, 15, 150, "And of following one")
    able_frac: float = param(0.35, 0, 0.9, "Of W′, to follow")
    mark_frac: float = param(0.6, 0, 1, "Of a dangerous man's rivals follow at once; the rest look round")
    classic_mark_frac: float = param(0.4, 0, 1, "The same where nobody has a place overall to defend")
    harmless_frac: float = param(0.15, 0, 1, "Of that, when he has next to none of the group's chances")
    dangerous_frac: Span = param((0, 0.12), 0, 1, "The shares of them that make him dangerous")
    outclassed_frac: float = param(0.07, 0, 0.3, "Uphill, one who is this much weaker does not try")


class Dropped:
    """Riding behind the bunch."""

    hope_spm: float = param(0.0025, 0, 0.01, "The gap that is worth chasing, for each metre to go")
    hope_s: Span = param((8, 200), 0, 600, "And its least and most")
    hard_day_frac: float = param(0.15, 0, 1, "Of that, left where the race is on and no sprint is expected")
    race_is_on_m: Span = param((10_000, 50_000), 0, 200_000, "It is not yet on, this far out")
    opening_factor: float = param(2, 1, 5, "On it before the break has gone, as the bunch will ease")
    workers_riders: int = param(8, 2, 20, "The most who take turns; fewer make no echelon")
    uphill_frac: float = param(0.95, 0.8, 1, "Of flat out, in a chase uphill")
    fight_s: float = param(60, 0, 300, "A leader fights on within this of the bunch")
    fight_spm: float = param(0.004, 0, 0.02, "And so much more for each metre to go")
    alone_riders: int = param(6, 1, 20, "In a smaller group he takes the wind himself")
    empty_frac: float = param(0.3, 0, 0.8, "Of W′: with less a rider sits on")
    convoy_s: float = param(100, 0, 300, "The team cars stretch this far behind the head of the bunch")
    convoy_m: float = param(8000, 0, 30_000, "Until they are pulled out, this near the line")
    convoy_exposure: float = param(0.6, 0.3, 1, "Of one who rides from bumper to bumper")
    excused_s: float = param(600, 0, 2000, "After a mishap he may do so even where the race is on")
    climb_effort: float = param(0.8, 0.5, 1, "The gruppetto's on a climb")
    own_legs_frac: float = param(0.6, 0, 1, "How far that follows its riders' strength")
    weakest_frac: float = param(0.98, 0.8, 1.1, "Of its weakest rider's CP, at the most")
    flat_effort: float = param(1, 0.6, 1.3, "The gruppetto's on the flat")
    flat_frac: float = param(0.85, 0.5, 1, "Of its flat-out pace, at the most")
    rolling_in_frac: float = param(0.65, 0.4, 1, "Of that, with the finish near")
    rolling_in_m: Span = param((30_000, 10_000), 0, 100_000, "What near means")
    classic_factor: float = param(1.22, 1, 1.6, "On its pace in a one-day race, with no tomorrow to save for")
    wait_s: float = param(30, 0, 200, "It waits for a larger group this near, and further by its hope")
    wait_riders: int = param(15, 2, 60, "Or for any of this size")
    waiting_frac: Span = param((0.7, 0.88), 0.4, 1, "Of its pace meanwhile: on the flat, and uphill")
    limit_frac: float = param(0.85, 0.5, 1, "Of the time limit, that it means to use at most")
    limit_law_factor: float = param(1.6, 1, 3, "Power grows as speed to this, over a mixed road")
    climb_off_s: float = param(2500, 200, 100_000, "In a classic, the mean wait before a beaten rider stops")
    beaten_s: float = param(90, 20, 900, "He is beaten this far behind the bunch")
    rides_in_m: float = param(15_000, 0, 60_000, "From here he may as well finish")


class Sprint:
    """The last kilometres."""

    launch_s: Span = param((10, 15), 5, 40, "From the line", "Kittel's 7 to 17 s (van Erp et al. 2021)")
    uphill_factor: float = param(1.8, 1, 4, "Times as long a sprint, uphill")
    launch_places: int = param(30, 5, 80, "Nobody sprints from further back")
    from_m: float = param(14_000, 3000, 40_000, "Fast men and their trains start to move up")
    in_play_s: float = param(25, 0, 120, "In a group this near the head of the race")
    in_play_spm: float = param(0.012, 0, 0.03, "And so much more for each metre to go")
    flat_enough_m: float = param(150, 0, 1000, "With more steep gain to come there are no trains")
    fast_men_riders: int = param(22, 5, 40, "Who fight for position; the others stay out of it")
    safe_riders: int = param(45, 10, 200, "In a larger group one who rides for the standings does so too")
    uphill_frac: float = param(0.4, 0, 1, "Unless the finish has this share of climbing")
    trains_teams: int = param(4, 0, 10, "The best sprinters, who have a train")
    train_riders: int = param(2, 1, 5, "In it")
    lead_out_m: Span = param((2200, 400), 200, 6000, "Over this stretch the trains take over, and wind up")
    lead_out_effort: Span = param((1.45, 2), 1.2, 3, "From the first of these to the second")
    lead_out_riders: int = param(3, 1, 8, "Who are at it at once, one behind the other")
    hunt_places: int = param(20, 3, 80, "They are found among the first so many")
    last_man_m: float = param(800, 300, 3000, "A sprinter's last man waits until here")
    delivery_m: float = param(150, 50, 400, "Where he swings off")
    spent_frac: Span = param(
        (0.17, 0.35), 0, 1, "Of W′: a man swings off with the first, and needs the second"
    )
    swung_off_effort: float = param(1.2, 0.4, 1.5, "His pace after that")
